"""From a seed to a pattern on its grid."""

from dataclasses import replace
from typing import NamedTuple

from lifebatch import formats
from lifebatch.core import Topology
from lifebatch.core.cells import Grid
from lifebatch.errors import Warn, brief
from lifebatch.formats.source import ReadOptions
from lifebatch.inputs import Inputs
from lifebatch.limits import check_grid_size
from lifebatch.patterns import Pattern, Rule
from lifebatch.patterns.placement import (
    is_default_grid,
    may_enlarge,
    move_onto,
    place,
    topology_for,
)
from lifebatch.patterns.soup import soup
from lifebatch.run.recipe import Recipe
from lifebatch.run.seeds import FileSeed, RefusedSeed, Seed, SoupSeed
from lifebatch.run.soup_grid import soup_grid_for
from lifebatch.sizing.typed_patterns import as_meant


class Placed(NamedTuple):
    """A seed on its grid, and how it came to be there."""

    start: Pattern
    is_default: bool = False  # Neither the seed nor the user gave the grid's size.
    may_enlarge: bool = False  # The grid is ours to choose, and has the default margin so far.
    could_run_on_plane: bool = False
    origin: tuple[int, int] | None = None  # where the file's 0,0 is, if it gives a position
    name: str = ""  # The seed's own. `start` lacks it, so that saved states do not repeat it.

    def origin_for(self, on_another_grid: Pattern) -> tuple[int, int] | None:
        if self.origin is None or on_another_grid is self.start:
            return self.origin
        x, y = self.origin
        before = self.start.grid.bounds
        after = on_another_grid.grid.bounds
        return x + after.x - before.x, y + after.y - before.y


def place_seed(seed: Seed, recipe: Recipe, inputs: Inputs, warn: Warn) -> Placed:
    match seed:
        case FileSeed():
            return _placed_file(seed, recipe, inputs, warn)
        case SoupSeed():
            return _placed_soup(seed, recipe, warn)
        case RefusedSeed():
            raise seed.error


def read_seed(
    path: str, options: ReadOptions, inputs: Inputs, warn: Warn, rule_name: str = ""
) -> tuple[Pattern, formats.Format]:
    pattern, format = inputs.read(path, options, warn, rule_name)
    _warn_of_a_false_code(path, pattern.grid, options.rule or pattern.rule, warn)
    return pattern, format


def check_outputs(topology: Topology, rule: Rule, seed: Seed, recipe: Recipe) -> None:
    """Refuses a grid that an output could not hold, before the memory for it is taken."""
    check_grid_size(topology.width, topology.height)
    for export in recipe.exports_for(seed):
        export.check(topology)
    for golden in recipe.expectations.goldens:
        golden.check_can_update(topology, rule)


def _placed_file(seed: FileSeed, recipe: Recipe, inputs: Inputs, warn: Warn) -> Placed:
    layout = recipe.layout
    pattern, format = read_seed(seed.path, recipe.read_options, inputs, warn, recipe.rule_name)
    if recipe.columns and not (format.is_image or recipe.expectations):
        warn(f"{seed.label}: --columns has no effect, since it is for images; --size sets the grid")
    if recipe.rule_name:
        layout = replace(layout, rule=pattern.rule)
    if not recipe.expectations.has_each_generation:
        pattern = as_meant(pattern, layout, warn)
    topology = topology_for(pattern, layout)
    check_outputs(topology, layout.rule or pattern.rule, seed, recipe)
    start = place(pattern, topology, layout, warn)
    return Placed(
        start,
        is_default=is_default_grid(pattern, layout),
        may_enlarge=may_enlarge(pattern, layout),
        could_run_on_plane=not (pattern.stated_topology or start.rule.family.fills_empty_space),
        origin=_origin_of(pattern, move_onto(topology, pattern, layout)),
        name=pattern.name,
    )


def _placed_soup(seed: SoupSeed, recipe: Recipe, warn: Warn) -> Placed:
    grid = soup_grid_for(recipe.layout)
    check_outputs(grid.topology, grid.rule, seed, recipe)
    cells = seed.cells or soup(seed.key, grid.box, recipe.density, recipe.symmetry)
    return Placed(grid.holding(cells, warn))


def _origin_of(seed: Pattern, move: tuple[int, int]) -> tuple[int, int] | None:
    hint = seed.hint_or_default
    if not hint.has_position:
        return None
    dx, dy = move
    if seed.topology and not hint.has_coordinates:
        # Golly counts positions on a bounded grid from its middle.
        return dx + seed.topology.width // 2, dy + seed.topology.height // 2
    return dx, dy


def _warn_of_a_false_code(path: str, grid: Grid, rule: Rule, warn: Warn) -> None:
    """Warns if the path is an apgcode whose cells are not of the kind and period that it states."""
    if not (path.lower().startswith(":x") and formats.is_name(path)):
        return
    from lifebatch.analysis.apgcode_check import doubt_about
    from lifebatch.formats.apgcode import behaviour_stated_by

    stated = behaviour_stated_by(path.removeprefix(":").lower())
    doubt = stated and doubt_about(stated, grid, rule)
    if doubt:
        warn(f"{brief(path)}: {doubt}")
