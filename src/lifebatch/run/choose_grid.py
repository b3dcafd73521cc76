"""The grid that a run has when neither its seed nor its options give one."""

from collections.abc import Sequence
from dataclasses import replace

from lifebatch.checking.checks import Checks
from lifebatch.core.cells.bit_store import BitStore
from lifebatch.core.topology import Topology
from lifebatch.engines import Resources
from lifebatch.errors import LimitError
from lifebatch.exporters import Export
from lifebatch.limits import check_grid_size
from lifebatch.patterns.pattern import Pattern, centring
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
        start = _packed(start)
        resources = _without_a_count(resources)
    brought = _centred_on(checks.stated_torus(), start)
    if brought is None and checks.has_printed:
        return _for_printed_boards(start, goal, checks, resources)
    if brought is None:
        return _holding(start, goal, resources)
    could_be_ours = brought.box != start.box and brought.box.holds(start.box)
    ours = _if_within_limits(start, goal, resources) if could_be_ours else None
    return ours if ours and ours.start.topology == brought.topology else Chosen(brought)


def _holding(start: Pattern, goal: Goal, resources: Resources) -> Chosen:
    if goal.until is None:
        last = goal.plain_schedule(start.generation).last
        return DefaultGrid(start, resources).holding(last)
    shown_from = goal.first if goal.until is Until.CYCLE else None
    default = DefaultGrid(start, _without_a_count(resources))
    return default.holding_a_cycle(goal.limit, shown_from=shown_from)


def _if_within_limits(start: Pattern, goal: Goal, resources: Resources) -> Chosen | None:
    try:
        return _holding(start, goal, _without_a_count(resources))
    except LimitError:
        return None


def _for_printed_boards(start: Pattern, goal: Goal, checks: Checks, resources: Resources) -> Chosen:
    """Boards state no grid but their size. A program that was given the seed has the margin's."""
    ours = _if_within_limits(start, goal, resources)
    first = goal.first_from(start.generation)
    is_larger = ours and ours.start.topology != start.topology
    return ours if ours and is_larger and checks.printed_opens_with(ours, first) else Chosen(start)


def _centred_on(torus: Topology | None, start: Pattern) -> Pattern | None:
    """None if there is no such grid, or the seed does not fit on it."""
    if torus is None or torus.box is None:
        return None
    check_grid_size(torus.width, torus.height)
    dx, dy = centring(start.box.grown(-default_margin(start.rule)), torus)
    if start.grid.bounds and not torus.box.holds(start.grid.bounds.moved(dx, dy)):
        return None
    return replace(start, grid=start.grid.moved(dx, dy), topology=torus)


def _without_a_count(resources: Resources) -> Resources:
    """For generations that will be run again. Whoever is watching still hears that work goes on."""
    progress = resources.progress
    return resources._replace(progress=lambda _: progress(0)) if progress else resources


def _packed(start: Pattern) -> Pattern:
    """With its cells as an engine takes them, since they will be loaded more than once."""
    box = start.box
    if box.area > MOST_PACKED_CELLS:
        return start
    grid = start.grid.map_stores(lambda plane: BitStore(plane.packed(box), box))
    return replace(start, grid=grid)
