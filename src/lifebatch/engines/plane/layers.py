"""Grids to and from the layers in which trees cross to HashLife's C, which hashlife.h explains.

The leaves of our trees are 8x8. The C's are 16x16 bits, or 4x4 states.
"""

import numpy as np

from lifebatch.core.cells import Grid, Ints
from lifebatch.core.cells.quadtree import Quadtree, numbered
from lifebatch.core.cells.state_trees import grid_of_states, tree_of_states
from lifebatch.core.cells.tree_store import TreeStore, canonical_tree

Layers = tuple[bytes, ...]

LOWEST_ROOT = 5
LEAF_BYTES = 32
STATES_IN_A_LEAF = 16


def bit_layers(grid: Grid) -> Layers:
    tree = canonical_tree(grid.store, LOWEST_ROOT)
    lowest, *higher = tree.branches
    quarters = tree.leaves[lowest[1:]].view(np.uint8).reshape(-1, 2, 2, 8)
    return quarters.swapaxes(2, 3).tobytes(), *map(_layer_of, higher)


def grid_of_bit_layers(layers: Layers) -> Grid:
    squares, *higher = layers
    quarters = np.frombuffer(squares, np.uint8).reshape(-1, 2, 8, 2).swapaxes(2, 3)
    leaves = np.frombuffer(bytes(8) + quarters.tobytes(), np.uint64)
    # Each square has four leaves of its own, but an empty leaf must be node 0.
    lowest = np.append([0, 0, 0, 0], np.arange(1, len(leaves)) * (leaves[1:] != 0))
    branches = [lowest.reshape(-1, 4), *map(_branches_of, higher)]
    return Grid(TreeStore.centred(Quadtree(leaves, branches)))


def state_layers(grid: Grid) -> Layers:
    tree = tree_of_states(grid, LOWEST_ROOT)
    quarters = tree.leaves.view(np.uint32).reshape(-1, 2, 4, 2).swapaxes(2, 3)
    distinct, numbers = numbered(quarters.reshape(-1, 4))
    leaves = np.pad(distinct[1:].view(np.uint8), ((0, 0), (0, LEAF_BYTES - STATES_IN_A_LEAF)))
    return leaves.tobytes(), *map(_layer_of, (numbers.reshape(-1, 4), *tree.branches))


def grid_of_state_layers(layers: Layers) -> Grid:
    leaves, lowest, *higher = layers
    quarters = np.frombuffer(bytes(LEAF_BYTES) + leaves, np.uint8).reshape(-1, LEAF_BYTES)
    squares = quarters[_branches_of(lowest), :STATES_IN_A_LEAF].reshape(-1, 2, 2, 4, 4)
    return grid_of_states(squares.swapaxes(2, 3).reshape(-1, 64), list(map(_branches_of, higher)))


def _layer_of(branches: Ints) -> bytes:
    """A layer leaves out the empty node."""
    return branches[1:].astype(np.uint32).tobytes()


def _branches_of(layer: bytes) -> Ints:
    return np.frombuffer(bytes(16) + layer, np.uint32).astype(np.int64).reshape(-1, 4)
