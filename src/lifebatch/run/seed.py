"""What a run starts from, and how that becomes a pattern on its grid."""

import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from lifebatch import formats, option_values
from lifebatch.core.cells.grid import NO_CELLS, Grid
from lifebatch.core.topology import PLANE, Topology
from lifebatch.errors import LifebatchError, Warn, brief
from lifebatch.exporters import Export
from lifebatch.files import OutputPath, decoding
from lifebatch.formats.source import ReadOptions
from lifebatch.limits import check_grid_size
from lifebatch.patterns.pattern import Form, Pattern
from lifebatch.patterns.placement import (
    is_default_grid,
    may_enlarge,
    move_onto,
    place,
    topology_for,
)
from lifebatch.patterns.rule import Rule
from lifebatch.rulefiles import RuleFiles
from lifebatch.run.recipe import Golden, Recipe
from lifebatch.sizing import Chosen


class Placing(NamedTuple):
    """How a seed came by its place."""

    is_default: bool = False  # Neither the seed nor the user gave the grid's size.
    may_enlarge: bool = False  # The grid is ours to choose, and has the default margin so far.
    is_shape: bool = False  # The seed states no grid, and would run on the plane too.
    origin: tuple[int, int] | None = None  # where the file's 0,0 is, if it gives a position

    def origin_after(self, placed: Pattern, on_another_grid: Pattern) -> tuple[int, int] | None:
        if self.origin is None or on_another_grid is placed:
            return self.origin
        x, y = self.origin
        before = placed.grid.bounds
        after = on_another_grid.grid.bounds
        return x + after.x - before.x, y + after.y - before.y


class Seed(NamedTuple):
    """One seed, not yet read: a path, a soup's key, or a pattern that is already on its grid."""

    label: str  # in messages and reports
    name: str = ""  # in the paths of its outputs
    path: str = ""
    soup: str = ""
    soup_cells: Grid | None = None  # if they were made beforehand, along with other soups'
    chosen: Chosen | None = None  # a pattern that is already on its grid
    checked: str = ""  # one file of a folder of outputs, which is the trace that it is held to
    # Files that were read ahead for a worker that cannot reach them, or why they could not be.
    carried: Mapping[str, bytes | LifebatchError] | None = None
    rule_files: RuleFiles | None = None  # read ahead in the same way
    refusal: LifebatchError | None = None  # why it is not to be run

    @property
    def is_soup(self) -> bool:
        return bool(self.soup)

    def output(self, template: str) -> OutputPath:
        stem, _ = os.path.splitext(re.sub(r"(?i)\.gz$", "", self.name))
        return OutputPath(template, stem, self.name)

    def exports(self, recipe: Recipe) -> list[Export]:
        return [each.export._replace(path=self.output(each.path)) for each in recipe.requests]

    def path_of(self, golden: Golden) -> str:
        if golden.is_trace and self.checked:
            return self.checked
        return self.output(golden.path).filled()

    def inputs(self, recipe: Recipe) -> list[str]:
        """Every file that its run reads."""
        goldens = [self.path_of(golden) for golden in recipe.goldens if golden.is_read]
        return [self.path, *goldens] if self.path else goldens

    def carries(self, path: str) -> bool:
        return path in (self.carried or ())

    def carrying(self, paths: Sequence[str]) -> "Seed":
        """The same seed, with those files read now."""
        carried = dict(self.carried or {})
        for path in set(paths) - carried.keys():
            try:
                carried[path] = formats.load(path)
            except LifebatchError as error:
                carried[path] = error
        return self._replace(carried=carried)

    def carrying_rules(self, rule_name: str) -> "Seed":
        """The same seed, with the rule files that it or the name may mean."""
        beside = RuleFiles.beside(self.path)
        files = beside._replace(carried={})
        if self.path and beside.names():
            with suppress(LifebatchError):  # Its own run will say what is wrong.
                text = decoding.plain_text(decoding.gunzipped(self.fetch(self.path)))
                files = beside.read_ahead(os.fsencode(rule_name) or text)
        return self._replace(rule_files=files)

    def fetch(self, path: str) -> bytes:
        """Its own file, or another that its run needs."""
        if not self.carried or path not in self.carried:
            return formats.load(path)
        data = self.carried[path]
        if isinstance(data, LifebatchError):
            raise data
        return data

    def read(
        self, purpose: ReadOptions, warn: Warn, rule_name: str = ""
    ) -> tuple[Pattern, formats.Format]:
        pattern, format = formats.read(
            self.path, warn, purpose, self.fetch, rule_name=rule_name, rule_files=self.rule_files
        )
        warn_of_a_false_code(self.path, pattern.grid, purpose.rule or pattern.rule, warn)
        return pattern, format

    def placed(
        self, recipe: Recipe, exports: Sequence[Export], warn: Warn
    ) -> tuple[Pattern, Placing]:
        """The pattern on its grid. A grid that an output could not hold is refused first."""
        if self.refusal:
            raise self.refusal
        if self.chosen and (start := self.chosen.start).topology:
            check_outputs(start.topology, start.rule, recipe, exports)
            return start, Placing()
        if self.is_soup:
            return self._placed_soup(recipe, exports, warn), Placing()

        layout = recipe.layout
        pattern, _ = self.read(recipe.purpose, warn, recipe.rule_name)
        if recipe.rule_name:
            layout = replace(layout, rule=pattern.rule)
        if pattern.hint_or_default.form is Form.BOARD and not recipe.checks_each_generation:
            from lifebatch.sizing.typed_patterns import as_meant

            pattern = as_meant(pattern, layout, warn)
        topology = topology_for(pattern, layout)
        check_outputs(topology, layout.rule or pattern.rule, recipe, exports)
        start = place(pattern, topology, layout, warn)
        is_shape = not (pattern.stated_topology or start.rule.family.fills_empty_space)
        origin = _origin_of(pattern, move_onto(topology, pattern, layout))
        is_default = is_default_grid(pattern, layout)
        return start, Placing(is_default, may_enlarge(pattern, layout), is_shape, origin)

    def _placed_soup(self, recipe: Recipe, exports: Sequence[Export], warn: Warn) -> Pattern:
        from lifebatch.patterns.soup import soup
        from lifebatch.run.soup_grid import dish_for

        dish = dish_for(recipe.layout)
        if exports or recipe.goldens:
            check_outputs(dish.topology, dish.rule, recipe, exports)
        cells = self.soup_cells
        if cells is None:
            cells = soup(self.soup, dish.box, recipe.density, recipe.symmetry)
        return dish.holding(cells, warn)


def soup_label(key: object) -> str:
    return f"soup-{key}"


def soup_seed(key: object, cells: Grid | None = None) -> Seed:
    name = soup_label(key)
    return Seed(name, name, soup=str(key), soup_cells=cells)


def _origin_of(seed: Pattern, move: tuple[int, int]) -> tuple[int, int] | None:
    hint = seed.hint_or_default
    if not hint.has_position:
        return None
    dx, dy = move
    if seed.topology and not hint.has_coordinates:
        # Golly counts positions on a bounded grid from its middle.
        return dx + seed.topology.width // 2, dy + seed.topology.height // 2
    return dx, dy


def check_outputs(
    topology: Topology, rule: Rule, recipe: Recipe, exports: Sequence[Export]
) -> None:
    check_grid_size(topology.width, topology.height)
    for export in exports:
        export.check(topology)
    for golden in recipe.goldens:
        if golden.update_as:
            _check_can_update(golden.update_as, topology, rule)


def _check_can_update(format_name: str, topology: Topology, rule: Rule) -> None:
    """Refuses a golden file that could not hold such a grid, or would fail its own check."""
    from lifebatch.formats.writing import encode

    empty = Pattern(grid=NO_CELLS, topology=topology, rule=rule)
    encode(empty, format_name, warn=lambda _: None)
    format = formats.format_named(format_name)
    if format.holds_only_cells and format.is_cropped and topology == PLANE:
        raise LifebatchError(
            f"{format.name} cannot say where cells lie on the plane; keep the golden file as .rle"
        )


def warn_of_a_false_code(path: str, grid: Grid, rule: Rule, warn: Warn) -> None:
    """Warns if the path is an apgcode whose cells are not of the kind and period that it states."""
    if not (option_values.could_be_a_code(path) and formats.is_name(path)):
        return
    from lifebatch.analysis.apgcode_check import doubt_about
    from lifebatch.formats.apgcode import behaviour_stated_by

    stated = behaviour_stated_by(path.removeprefix(":").lower())
    doubt = stated and doubt_about(stated, grid, rule)
    if doubt:
        warn(f"{brief(path)}: {doubt}")
