"""Puts a seed on its grid. docs/grids.md states the rules that this follows."""

import os
from dataclasses import dataclass

from lifebatch.core.bits import BitStore, blank
from lifebatch.core.box import Box, check_reach, grown, moved, size_of
from lifebatch.core.grid import Grid, each_plane
from lifebatch.core.pattern import (
    Form,
    Pattern,
    centring,
    check_fit,
    hint_of,
    own_box,
    stated_topology,
)
from lifebatch.core.rules import Rule, RuleLike, family_of, is_rule_file
from lifebatch.core.store import Store
from lifebatch.core.topology import PLANE, Topology, is_torus, parse_suffix, resized, suffix_of
from lifebatch.errors import LifebatchError, Warn
from lifebatch.limits import check_grid_size

DEFAULT_MARGIN = 16


@dataclass(frozen=True)
class Layout:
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
                    f"the grid {suffix_of(suffix)} in --rule disagrees with --size, --margin or "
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


def topology_for(seed: Pattern, layout: Layout) -> Topology:
    stated = stated_topology(seed)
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
        margin = max(DEFAULT_MARGIN, 4 * (layout.rule or seed.rule).range)
    box = grown(seed.box, margin)
    size = layout.size or (max(box.width, 1), max(box.height, 1))
    if bounded and not layout.edges:
        return resized(bounded, *size)
    return Topology(layout.edges or hint_of(seed).edges, *size)


def is_default_grid(seed: Pattern, layout: Layout) -> bool:
    return not (stated_topology(seed) or layout.chooses_grid)


def place(seed: Pattern, topology: Topology, layout: Layout, warn: Warn) -> Pattern:
    whole = topology.box
    rule = layout.rule or seed.rule
    if whole:
        check_grid_size(whole.width, whole.height, 1 + family_of(rule).age_planes)
    if whole and rule.range > 1 and min(whole.width, whole.height) < 2 * rule.range:
        warn(f"Golly would enlarge the {size_of(whole)} grid to twice the range; here it is kept")
    if seed.topology == topology and not layout.at:
        grid = seed.grid
    else:
        grid = _moved_onto(topology, seed, layout)
    is_tight_board = hint_of(seed).form is Form.BOARD and not seed.topology and grid.bounds == whole
    if is_tight_board and is_torus(topology) and not (layout.chooses_grid or layout.edges):
        warn(
            f"live cells touch all four sides of the {size_of(seed.box)} board, so they meet "
            "across the edges; --margin gives them room, and --edges dead keeps them apart"
        )
    return Pattern(grid=grid, rule=rule, generation=seed.generation, topology=topology)


def on_the_plane(seed: Pattern) -> Pattern:
    return place(seed, PLANE, Layout(edges="none"), warn=lambda _: None)


def _moved_onto(topology: Topology, seed: Pattern, layout: Layout) -> Grid:
    grid = seed.grid
    whole = topology.box
    box = own_box(seed) if seed.topology == topology else seed.box
    if layout.at:
        x, y = layout.at
        dx = x - box.x
        dy = y - box.y
    elif not whole or _keeps_coordinates(seed, layout):
        dx = 0
        dy = 0
    else:
        dx, dy = centring(box, topology)
    if not grid.bounds:
        return grid
    if whole and layout.at and is_torus(topology) and _is_no_larger(grid.bounds, whole):
        return wrapped(grid, dx, dy, whole)
    check_fit(grid, box, topology, dx, dy)
    check_reach(moved(grid.bounds, dx, dy))
    return grid.moved(dx, dy)


def _keeps_coordinates(seed: Pattern, layout: Layout) -> bool:
    is_bare_list = hint_of(seed).form is Form.CELL_LIST and not seed.topology
    return is_bare_list and bool(layout.chosen_size) and min(seed.box.x, seed.box.y) >= 0


def _is_no_larger(box: Box, whole: Box) -> bool:
    return box.width <= whole.width and box.height <= whole.height


def wrapped(grid: Grid, dx: int, dy: int, torus: Box) -> Grid:
    """Moves cells that span no more than the torus, bringing them round its edges."""
    bounds = grid.bounds
    left = (bounds.x + dx) % torus.width
    top = (bounds.y + dy) % torus.height
    moves = [
        (x - bounds.x, y - bounds.y)
        for x in (left, left - torus.width)
        for y in (top, top - torus.height)
        if Box(x, y, bounds.width, bounds.height) & torus
    ]

    def folded(plane: Store) -> Store:
        words = blank(torus)
        for move in moves:
            words |= plane.moved(*move).packed(torus)
        return BitStore(words, torus)

    return each_plane(grid, folded)
