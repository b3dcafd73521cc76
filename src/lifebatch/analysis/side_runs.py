"""Where analysis tries out the parts and the future of a pattern."""

from __future__ import annotations

from typing import NamedTuple

from lifebatch.core import PLANE
from lifebatch.core.cells import Grid
from lifebatch.engines import Resources
from lifebatch.engines.run import Run
from lifebatch.patterns import Pattern, Rule


class Plane(NamedTuple):
    """The unbounded plane under one rule. Its runs are side runs, so they report no progress."""

    rule: Rule
    resources: Resources

    @staticmethod
    def of(pattern: Pattern, resources: Resources) -> Plane:
        return Plane(pattern.rule, resources.quiet)

    def pattern(self, grid: Grid, generation: int = 0) -> Pattern:
        return Pattern(grid=grid, rule=self.rule, generation=generation, topology=PLANE)

    def run(self, grid: Grid, generation: int = 0) -> Run:
        return Run(self.pattern(grid, generation), self.resources)
