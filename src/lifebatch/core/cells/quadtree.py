"""Quadtrees as arrays, and the ways to make one from another without expanding it.

A node of level ``n`` is a square of side ``2**n``. Level 3 is the leaves: 8x8 cells in a word,
a byte for each row. Each higher level is an array with a row of four children (north-west,
north-east, south-west, south-east) for each node, indexing the level below. At every level node 0
is the empty one. The root is the last node of the top level.

The trees made here are canonical: the same square of cells gives the same arrays.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifebatch.core.cells.store import Ints, Runs, Words

Table = NDArray[Any]

LEAF_LEVEL = 3
EACH_ROW = 0x0101010101010101


class Quadtree(NamedTuple):
    leaves: Words
    branches: Sequence[Ints]

    @property
    def level(self) -> int:
        return LEAF_LEVEL + len(self.branches)

    @property
    def root(self) -> int:
        return len(self.branches[-1] if self.branches else self.leaves) - 1

    def children(self, level: int) -> Ints:
        return self.branches[level - LEAF_LEVEL - 1]


def from_spans(spans: Runs, leaves: Words) -> Quadtree:
    """The tree centred on 0,0 in which each span, counted in leaves, is filled with one leaf.

    Spans stay spans at every level, so a long line costs no more than a short one.
    """
    distinct, nodes = numbered(leaves.reshape(-1, 1))
    branches = []
    x = spans.x
    y = spans.y
    end = x + spans.length
    # Climbs until all that is left lies in the four nodes round the origin, at -1 and 0.
    while len(x) and max(end.max() - 1, y.max(), ~x.min(), ~y.min()) > 0:
        # The even columns of a span are west children, and the odd ones east.
        firsts = np.concatenate((x + 1, x)) >> 1
        ends = np.concatenate((end + 1, end)) >> 1
        kept = np.flatnonzero(ends > firsts)
        source = kept % len(x)
        children = np.zeros((len(kept), 4), np.int64)
        quadrant = 2 * (y[source] & 1) + kept // len(x)
        children[np.arange(len(kept)), quadrant] = nodes[source]
        spans, children = overlaid(
            Runs(firsts[kept], y[source] >> 1, (ends - firsts)[kept]), children
        )
        level, nodes = numbered(children)
        branches.append(level)
        x = spans.x
        y = spans.y
        end = x + spans.length
    root = np.zeros((1, 4), np.int64)
    for column in (x, end - 1):
        root[0, 2 * (y + 1) + (column + 1)] = nodes
    return Quadtree(distinct.reshape(-1), [*branches, numbered(root)[0]])


def overlaid(spans: Runs, values: Table) -> tuple[Runs, Table]:
    """Spans that do not overlap, each with the sum of the rows of values that lay over it."""
    x = np.concatenate((spans.x, spans.x + spans.length))
    y = np.tile(spans.y, 2)
    order = np.lexsort((x, y))
    x = x[order]
    y = y[order]
    sums = np.cumsum(np.concatenate((values, -values))[order], axis=0)
    at = np.flatnonzero((x[1:] > x[:-1]) & (y[1:] == y[:-1]))
    at = at[sums[at].any(axis=1)]
    return Runs(x[at], y[at], x[at + 1] - x[at]), sums[at]


def window(tree: Quadtree, x: int, y: int, level: int) -> Quadtree:
    """The square of a level whose corner is at x,y from the tree's own, inside the tree or not.

    Each of its nodes lies across a 2x2 block of the tree's nodes, at the same offset.
    """
    while tree.level < level:
        taller = np.array([[0, 0, 0, 0], [tree.root, 0, 0, 0]])
        tree = Quadtree(tree.leaves, [*tree.branches, taller])

    def split(blocks: Ints, level: int) -> Ints:
        half = 1 << (level - 1)
        below = tree.children(level)[blocks].reshape(-1, 2, 2, 2, 2)
        below = below.transpose(0, 1, 3, 2, 4).reshape(-1, 4, 4)
        left = (x // half) & 1
        top = (y // half) & 1
        parts = np.stack(
            [below[:, j : j + 2, i : i + 2] for j in (top, top + 1) for i in (left, left + 1)], 1
        )
        # A neighbour that the square does not reach must not make equal nodes look different.
        if x % half == 0:
            parts[..., :, 1] = 0
        if y % half == 0:
            parts[..., 1, :] = 0
        return parts.reshape(-1, 4)

    def leaf(blocks: Ints) -> Words:
        north = tree.leaves[blocks[:, :2]]
        south = tree.leaves[blocks[:, 2:]]
        west, east = (north >> 8 * (y % 8) | south << 8 * (7 - y % 8) << 8).T
        kept = np.uint64(EACH_ROW * (0xFF >> x % 8))
        cells: Words = (west >> x % 8) & kept | (east << 8 - x % 8) & ~kept
        return cells

    block = [_node_at(tree, (x >> level) + i, (y >> level) + j, level) for j, i in np.ndindex(2, 2)]
    return _derived(block, level, split, leaf)


def zipped(trees: Sequence[Quadtree], leaf: Callable[..., Table]) -> Quadtree:
    """Trees over the same square as one. ``leaf`` may give a row for each leaf, not only a word."""

    def split(rows: Ints, level: int) -> Ints:
        below = [tree.children(level)[nodes] for tree, nodes in zip(trees, rows.T, strict=True)]
        return np.stack(below, axis=2).reshape(-1, len(trees))

    def leaves(rows: Ints) -> Table:
        return leaf(*(tree.leaves[nodes] for tree, nodes in zip(trees, rows.T, strict=True)))

    return _derived([tree.root for tree in trees], trees[0].level, split, leaves)


def _derived(
    root: list[int], level: int, split: Callable[[Ints, int], Ints], leaf: Callable[[Ints], Words]
) -> Quadtree:
    """A tree whose nodes are each decided by a row of other trees' nodes.

    ``split`` gives the four rows below each row, and ``leaf`` the cells for a row of leaves.
    Equal rows are followed once, which is why nothing is expanded.
    """
    rows = np.array([root])
    links = []
    for current in range(level, LEAF_LEVEL, -1):
        rows, link = distinct_rows(split(rows, current))
        links.append(link.reshape(-1, 4))
    cells = leaf(rows)
    leaves, nodes = numbered(cells.reshape(len(rows), -1))
    branches = []
    for link in reversed(links):
        children, nodes = numbered(nodes[link])
        branches.append(children)
    return Quadtree(leaves.reshape(-1, *cells.shape[1:]), branches)


def _node_at(tree: Quadtree, column: int, row: int, level: int) -> int:
    depth = tree.level - level
    if column >> depth or row >> depth:
        return 0
    node = tree.root
    for bit in reversed(range(depth)):
        quadrant = 2 * (row >> bit & 1) + (column >> bit & 1)
        node = int(tree.children(level + bit + 1)[node, quadrant])
    return node


def distinct_rows(rows: Table) -> tuple[Table, Ints]:
    """As ``np.unique(rows, axis=0, return_inverse=True)``, which is several times slower."""
    order = np.lexsort(rows.T[::-1])
    ordered = rows[order]
    fresh = np.ones(len(rows), np.bool_)
    fresh[1:] = (ordered[1:] != ordered[:-1]).any(axis=1)
    inverse = np.empty(len(rows), np.int64)
    inverse[order] = np.cumsum(fresh) - 1
    return ordered[fresh], inverse


def numbered(rows: Table) -> tuple[Table, Ints]:
    """A level of distinct nodes, the empty one first, and each row's number in it."""
    level, numbers = distinct_rows(np.concatenate((np.zeros((1, rows.shape[1]), rows.dtype), rows)))
    return level, numbers[1:]


def turned(tree: Quadtree, turn: Callable[[Table], Table]) -> Quadtree:
    """``turn`` rearranges the last two axes of an array, which are rows and columns."""
    cells = np.unpackbits(tree.leaves.view(np.uint8), bitorder="little").reshape(-1, 8, 8)
    leaves = np.packbits(turn(cells).reshape(-1), bitorder="little").view(np.uint64)
    return Quadtree(leaves, [turn(each.reshape(-1, 2, 2)).reshape(-1, 4) for each in tree.branches])
