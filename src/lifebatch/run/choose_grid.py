"""The grid that a run has when neither its seed nor its options give one."""

from collections.abc import Sequence
from dataclasses import replace

from lifebatch.checking.checks import Checks
from lifebatch.core import Topology
from lifebatch.core.cells import BitStore
from lifebatch.engines import Resources
from lifebatch.errors import LimitError
from lifebatch.exporters.export import Export
from lifebatch.limits import check_grid_size
from lifebatch.patterns import Pattern
from lifebatch.patterns.pattern import centring
from lifebatch.patterns.placement import default_margin
from lifebatch.run.length_and_frames import Goal, Until
from lifebatch.sizing import Chosen, DefaultGrid

MOST_PACKED_CELLS = 1 << 24  # of a grid that is worth keeping packed beside its engine


def choose_grid(
    start: Pattern, goal: Goal, exports: Sequence[Export], checks: Checks, resources: Resources
) -> Chosen:
    """``start`` has the default margin. A file that the run is checked against brings its grid."""
    if goal.until is None:
        # Choosing takes as long as the run, so too long an animation is refused before it.
        for export in exports:
            export.check_length(goal.plain_schedule(start.generation))
    if checks.has_printed or any(export.wants_every_generation for export in exports):
        start = _bit_packed(start)
        resources = _without_progress_count(resources)
    on_golden_grid = _centred_on(checks.stated_torus(), start)
    if on_golden_grid is None and checks.has_printed:
        return _for_printed_boards(start, goal, checks, resources)
    if on_golden_grid is None:
        return _for_whole_run(start, goal, resources)
    could_be_chosen = on_golden_grid.box != start.box and on_golden_grid.box.holds(start.box)
    chosen = _if_within_limits(start, goal, resources) if could_be_chosen else None
    return (
        chosen
        if chosen and chosen.start.topology == on_golden_grid.topology
        else Chosen(on_golden_grid)
    )


def _for_whole_run(start: Pattern, goal: Goal, resources: Resources) -> Chosen:
    if goal.until is None:
        last = goal.plain_schedule(start.generation).last
        return DefaultGrid(start, resources).holding(last)
    shown_from = goal.first if goal.until is Until.CYCLE else None
    default = DefaultGrid(start, _without_progress_count(resources))
    return default.holding_a_cycle(goal.limit, shown_from=shown_from)


def _if_within_limits(start: Pattern, goal: Goal, resources: Resources) -> Chosen | None:
    try:
        return _for_whole_run(start, goal, _without_progress_count(resources))
    except LimitError:
        return None


def _for_printed_boards(start: Pattern, goal: Goal, checks: Checks, resources: Resources) -> Chosen:
    """Boards state no grid but their size. A program that was given the seed has the margin's."""
    chosen = _if_within_limits(start, goal, resources)
    first = goal.first_from(start.generation)
    is_larger = chosen and chosen.start.topology != start.topology
    return (
        chosen
        if chosen and is_larger and checks.printed_opens_with(chosen, first)
        else Chosen(start)
    )


def _centred_on(torus: Topology | None, start: Pattern) -> Pattern | None:
    """None if there is no such grid, or the seed does not fit on it."""
    if torus is None or torus.box is None:
        return None
    check_grid_size(torus.width, torus.height)
    dx, dy = centring(start.box.grown(-default_margin(start.rule)), torus)
    if start.grid.bounds and not torus.box.holds(start.grid.bounds.moved(dx, dy)):
        return None
    return replace(start, grid=start.grid.moved(dx, dy), topology=torus)


def _without_progress_count(resources: Resources) -> Resources:
    """For generations that will be run again. Whoever is watching still hears that work goes on."""
    progress = resources.progress
    return resources._replace(progress=lambda _: progress(0)) if progress else resources


def _bit_packed(start: Pattern) -> Pattern:
    """With its cells as an engine takes them, since they will be loaded more than once."""
    box = start.box
    if box.area > MOST_PACKED_CELLS:
        return start
    grid = start.grid.map_stores(lambda plane: BitStore(plane.packed(box), box))
    return replace(start, grid=grid)
