"""The next generation of a printed board."""

from functools import lru_cache

from lifebatch.checking.printed.layouts import Board
from lifebatch.core import Topology
from lifebatch.engines import Resources, new_engine
from lifebatch.engines.base import Engine
from lifebatch.patterns import Rule

EDGES = ("wrap", "dead")


def following(board: Board, rule: Rule, edges: str) -> bytes:
    """As packed words, like the board's own cells."""
    engine = _engine(rule, edges, board.width, board.height)
    engine.load(board.grid)
    engine.advance(1)
    return engine.snapshot().packed(board.box).tobytes()


@lru_cache(maxsize=32)
def _engine(rule: Rule, edges: str, width: int, height: int) -> Engine:
    return new_engine(rule, Topology(edges, width, height), Resources())
