"""Where soups grow: the box that each fills, its grid and its rule, found once for them all."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from lifebatch.core import Box, Topology
from lifebatch.core.cells import NO_CELLS, Grid
from lifebatch.errors import Warn
from lifebatch.limits import check_grid_size
from lifebatch.patterns import Pattern, Rule
from lifebatch.patterns.placement import PlacementOptions, place, topology_for

SOUP_ON_THE_PLANE = (16, 16)  # as Catagolue's are
SOUP_ON_A_GRID = (64, 64)


class SoupGrid(NamedTuple):
    """What all the soups of a recipe have in common."""

    box: Box  # that a soup fills
    topology: Topology
    rule: Rule
    layout: PlacementOptions
    warnings: Sequence[str]

    def holding(self, cells: Grid, warn: Warn) -> Pattern:
        """A soup on its grid."""
        if self.layout.at:
            # It is the whole soup that --at moves, and not the bounds of its live cells.
            whole = Pattern(grid=cells, topology=Topology("wrap", self.box.width, self.box.height))
            return place(whole, self.topology, self.layout, warn)
        for warning in self.warnings:
            warn(warning)
        return Pattern(grid=cells, rule=self.rule, topology=self.topology)


def soup_size(layout: PlacementOptions) -> tuple[int, int]:
    return layout.chosen_size or (SOUP_ON_THE_PLANE if layout.edges == "none" else SOUP_ON_A_GRID)


@lru_cache(maxsize=8)
def soup_grid_for(layout: PlacementOptions) -> SoupGrid:
    width, height = soup_size(layout)
    check_grid_size(width, height)
    if layout.edges == "none":
        # The plane has no size, so there --size is the soup's alone.
        layout = replace(layout, size=None)
    elif not layout.chosen_size:
        layout = replace(layout, size=(width, height))
    blank = Pattern(grid=NO_CELLS, topology=Topology("wrap", width, height))
    topology = topology_for(blank, layout)
    warnings: list[str] = []
    rule = place(blank, topology, layout, warnings.append).rule
    return SoupGrid(topology.box or blank.box, topology, rule, layout, warnings)
