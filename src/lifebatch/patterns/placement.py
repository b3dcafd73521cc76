"""Puts a seed on its grid. docs/grids.md states the rules that this follows."""

import os
from dataclasses import dataclass
from functools import partial

from lifebatch.core import PLANE, Box, Topology
from lifebatch.core.cells import BitStore, Grid, RunStore, Store
from lifebatch.core.cells.bit_store import blank
from lifebatch.core.rules import is_rule_file
from lifebatch.core.topology import parse_suffix
from lifebatch.errors import LifebatchError, Warn
from lifebatch.limits import check_grid_size
from lifebatch.patterns.pattern import Form, Pattern, centring, check_fit
from lifebatch.patterns.rule import Rule, RuleLike

DEFAULT_MARGIN = 16
AREA_PER_LISTED_CELL = 1024  # A live cell in a list costs about as much as this many in a grid.
LEAST_LISTED_AREA = 1 << 14


@dataclass(frozen=True)
class PlacementOptions:
    """What the user asked of the grid and the rule."""

    size: tuple[int, int] | None = None
    margin: int | None = None
    at: tuple[int, int] | None = None
    edges: str | None = None
    rule: Rule | None = None
    suffix: Topology | None = None

    def __post_init__(self) -> None:
        if self.margin is not None and self.margin < 0:
            raise LifebatchError(f"--margin cannot be negative, as {self.margin} is")
        if self.margin is not None and self.size:
            raise LifebatchError("--margin and --size each choose the grid; give only one")
        if self.margin is not None and self.edges == "none":
            raise LifebatchError("the plane of --edges none has no --margin")
        if suffix := self.suffix:
            other_size = self.size not in (None, (suffix.width, suffix.height))
            if other_size or self.margin is not None or self.edges not in (None, suffix.edges):
                raise LifebatchError(
                    f"the grid {suffix.suffix} in --rule disagrees with --size, --margin or "
                    "--edges; give only one"
                )

    @property
    def chosen_size(self) -> tuple[int, int] | None:
        return (self.suffix.width, self.suffix.height) if self.suffix else self.size

    @property
    def chooses_grid(self) -> bool:
        return bool(self.chosen_size) or self.margin is not None or self.edges == "none"


def split_rule(text: RuleLike | None) -> tuple[Rule | None, Topology | None]:
    """A rule, and the grid that its suffix states."""
    if text is None or isinstance(text, Rule):
        return text, None
    rule, suffix = rule_and_suffix(os.fspath(text))
    return Rule(rule), parse_suffix(suffix)


def rule_and_suffix(text: str) -> tuple[str, str]:
    """The path of a rule file may have a colon of its own."""
    if is_rule_file(text):
        return text, ""
    path, _, suffix = text.rpartition(":")
    if is_rule_file(path):
        return path, suffix
    rule, _, suffix = text.partition(":")
    return rule, suffix


def topology_for(seed: Pattern, layout: PlacementOptions) -> Topology:
    stated = seed.stated_topology
    if layout.suffix:
        return layout.suffix
    if layout.edges == "none" and layout.size:
        raise LifebatchError("the plane of --edges none has no --size")
    if layout.edges == "none" or (stated == PLANE and not (layout.edges or layout.chooses_grid)):
        return PLANE
    bounded = stated if stated and stated.box else None
    if layout.margin is not None:
        margin = layout.margin
    elif bounded:
        margin = 0
    else:
        margin = default_margin(layout.rule or seed.rule)
    box = seed.box.grown(margin)
    size = layout.size or (max(box.width, 1), max(box.height, 1))
    if bounded and not layout.edges:
        return bounded.resized(*size)
    return Topology(layout.edges or seed.hint_or_default.edges, *size)


def default_margin(rule: Rule) -> int:
    return max(DEFAULT_MARGIN, 4 * rule.range)


def is_default_grid(seed: Pattern, layout: PlacementOptions) -> bool:
    return not (seed.stated_topology or layout.chooses_grid)


def may_enlarge(seed: Pattern, layout: PlacementOptions) -> bool:
    """Whether the grid is lifebatch's to choose, so that it has to hold the whole run."""
    has_a_plane = not (layout.rule or seed.rule).family.fills_empty_space
    is_left_open = not (layout.edges or layout.at or seed.hint_or_default.has_edges)
    return is_default_grid(seed, layout) and is_left_open and has_a_plane


def place(seed: Pattern, topology: Topology, layout: PlacementOptions, warn: Warn) -> Pattern:
    whole = topology.box
    rule = layout.rule or seed.rule
    if whole:
        check_grid_size(whole.width, whole.height, 1 + rule.family.age_planes)
    if whole and rule.range > 1 and min(whole.width, whole.height) < 2 * rule.range:
        warn(f"Golly would enlarge the {whole.size_text} grid to twice the range; here it is kept")
    if seed.topology == topology and not layout.at:
        grid = seed.grid
    else:
        grid = _moved_onto(topology, seed, layout)
    return Pattern(grid=grid, rule=rule, generation=seed.generation, topology=topology)


def on_the_plane(seed: Pattern) -> Pattern:
    return place(seed, PLANE, PlacementOptions(edges="none"), warn=lambda _: None)


def move_onto(topology: Topology, seed: Pattern, layout: PlacementOptions) -> tuple[int, int]:
    """How far a seed's cells go from where its file has them."""
    box = _placed_box(topology, seed)
    if layout.at:
        x, y = layout.at
        return x - box.x, y - box.y
    if not topology.box or seed.topology == topology or _keeps_coordinates(seed, layout):
        return 0, 0
    return centring(box, topology)


def _placed_box(topology: Topology, seed: Pattern) -> Box:
    return seed.own_box if seed.topology == topology else seed.box


def _moved_onto(topology: Topology, seed: Pattern, layout: PlacementOptions) -> Grid:
    grid = seed.grid
    whole = topology.box
    dx, dy = move_onto(topology, seed, layout)
    if not grid.bounds:
        return grid
    is_no_larger = grid.bounds.width <= topology.width and grid.bounds.height <= topology.height
    if whole and layout.at and topology.is_torus and is_no_larger:
        return folded(grid.moved(dx % whole.width, dy % whole.height), whole)
    check_fit(grid, _placed_box(topology, seed), topology, dx, dy)
    grid.bounds.moved(dx, dy).check_reach()
    return grid.moved(dx, dy)


def _keeps_coordinates(seed: Pattern, layout: PlacementOptions) -> bool:
    is_bare_list = seed.hint_or_default.form is Form.CELL_LIST and not seed.topology
    return is_bare_list and bool(layout.chosen_size) and min(seed.box.x, seed.box.y) >= 0


def folded(grid: Grid, torus: Box) -> Grid:
    """Cells of the plane, brought round the edges of a torus."""
    return grid.map_stores(partial(_folded_store, bounds=grid.bounds or torus, torus=torus))


def _folded_store(store: Store, bounds: Box, torus: Box) -> Store:
    """Overlays each copy of the torus that the cells lie in, or lists cells that are far apart."""
    if torus.holds(bounds):
        return store
    if (bounds | torus).area > AREA_PER_LISTED_CELL * store.population + LEAST_LISTED_AREA:
        xs, ys = Grid(store).cell_array().T
        return RunStore.of_cells(xs % torus.width, ys % torus.height)
    words = blank(torus)
    for y in range(bounds.y - bounds.y % torus.height, bounds.bottom, torus.height):
        for x in range(bounds.x - bounds.x % torus.width, bounds.right, torus.width):
            words |= store.packed(Box(x, y, torus.width, torus.height))
    return BitStore(words, torus)
