"""The next generation of a printed board."""

from functools import lru_cache

import numpy as np

from lifebatch.checking.printed.layouts import Board
from lifebatch.core import Box, Topology
from lifebatch.core.cells import BitStore, Grid
from lifebatch.engines import Resources, new_engine
from lifebatch.engines.base import Engine
from lifebatch.patterns import Rule

EDGES = ("wrap", "dead")


def grid_of(board: Board) -> Grid:
    words = np.frombuffer(board.cells, np.uint64).reshape(board.height, -1)
    return Grid(BitStore(words, Box(0, 0, board.width, board.height)))


def following(board: Board, rule: Rule, edges: str) -> bytes:
    """As packed words, like the board's own cells."""
    engine, box = _engine(rule, edges, board.width, board.height)
    engine.load(grid_of(board))
    engine.advance(1)
    return engine.snapshot().packed(box).tobytes()


@lru_cache(maxsize=32)
def _engine(rule: Rule, edges: str, width: int, height: int) -> tuple[Engine, Box]:
    engine = new_engine(rule, Topology(edges, width, height), Resources())
    return engine, Box(0, 0, width, height)
