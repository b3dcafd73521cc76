"""Settles seeds by one rule. What it learns of their objects outlasts a chunk."""

import threading
from functools import lru_cache

from lifebatch.analysis.census import CodesByShape
from lifebatch.analysis.settling import SOUP_LOOK, Settler
from lifebatch.core.grid import NO_CELLS, Grid
from lifebatch.core.pattern import Pattern
from lifebatch.core.rules import Rule
from lifebatch.core.topology import PLANE
from lifebatch.engines import Resources
from lifebatch.engines.run import Run


class Surveyor:
    def __init__(self, rule: Rule, max_memory: int) -> None:
        blank = Pattern(grid=NO_CELLS, rule=rule, topology=PLANE)
        self._run = Run(blank, Resources(max_memory=max_memory))
        self.for_files, self.for_soups = (
            Settler(self._run),
            Settler(self._run, first_look=SOUP_LOOK),
        )
        self._codes = CodesByShape(self.for_soups.orbits)

    def quick_codes(self, grid: Grid, limit: int) -> list[str] | None:
        """The objects of a soup, if the engine alone can settle it, as it can nearly all."""
        engine = self._run.engine
        try:
            engine.load(grid)
            _, islands = engine.settle(limit)
        except MemoryError:
            return None
        return None if islands is None else self._codes.codes_in(islands)


def surveyor_for(run: Run) -> Surveyor:
    return _kept(run.rule, run.resources.max_memory, threading.get_ident())


@lru_cache(maxsize=64)
def _kept(rule: Rule, max_memory: int, thread: int) -> Surveyor:
    """One for each thread, since a cluster's worker may have several."""
    return Surveyor(rule, max_memory)
