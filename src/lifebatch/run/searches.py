"""The timeline of a run that looks for its own end: a cycle, a lifespan or a loop.

The search has an engine of its own. What it found is frozen in the timeline, so the export loop
that follows does not depend on where the search stopped.
"""

from collections.abc import Sequence
from dataclasses import replace

from lifebatch.analysis.loop import Loop, find_loop
from lifebatch.analysis.settles_or_grows import kind_within
from lifebatch.analysis.settling.until_settled import ending_of
from lifebatch.core import PLANE, Schedule
from lifebatch.engines import Resources
from lifebatch.engines.cycles import Cycle
from lifebatch.engines.run import Run
from lifebatch.errors import LifebatchError, Warn
from lifebatch.exporters.export import Export
from lifebatch.patterns import Pattern
from lifebatch.run.length_and_frames import Goal, Until, slowest_fps
from lifebatch.run.timeline import Findings, Timeline

QUICK_LOOK = 512  # generations that are run for a word of advice
LONG_ANIMATION = 60  # seconds


def searched_timeline(
    start: Pattern,
    goal: Goal,
    exports: Sequence[Export],
    resources: Resources,
    warn: Warn,
    *,
    is_soup: bool,
) -> Timeline:
    match goal.until:
        case Until.STABLE:
            timeline = _until_stable(start, goal, resources, warn)
        case Until.CYCLE:
            timeline = _one_cycle(start, goal, resources)
        case Until.SETTLED:
            timeline = _until_settled(start, goal, resources, warn, is_soup=is_soup)
        case _:
            timeline = _one_loop(start, goal, exports, resources, warn)
    if resources.on_search_end:
        resources.on_search_end()
    ran_to_the_limit = timeline.schedule.last - start.generation == goal.generations
    search_chose_the_length = timeline.repeats or not ran_to_the_limit
    if goal.duration:
        _warn_if_frozen(timeline, warn)
    elif search_chose_the_length:
        _warn_if_long(timeline.schedule, exports, warn)
    return timeline


def warn_if_cycle_is_debris(
    start: Pattern, timeline: Timeline, resources: Resources, warn: Warn
) -> None:
    """On a grid that the user chose, a cycle that begins late may be only the debris of a crash."""
    cycle = timeline.findings.cycle
    is_bounded = timeline.topology != PLANE
    if not (is_bounded and timeline.repeats and cycle and cycle.start > start.generation):
        return
    kind = kind_within(start, QUICK_LOOK, resources)
    if kind in ("gun", "puffer", "spaceship"):
        warn(f"it is a {kind}, and this cycle is only what is left of it on the grid; use --loop")


def _warn_if_frozen(timeline: Timeline, warn: Warn) -> None:
    schedule = timeline.schedule
    if timeline.repeats and schedule.count == 1 and schedule.every > 1:
        warn(
            f"only one frame is left, since no step that divides the period, {schedule.every}, "
            "gives more within --seconds; raise that, or --fps"
        )


def _warn_if_long(schedule: Schedule, exports: Sequence[Export], warn: Warn) -> None:
    fps = slowest_fps(exports)
    if not fps or schedule.count / fps <= LONG_ANIMATION:
        return
    option = "--seconds 15" if schedule.every == 1 else "--seconds 15, in place of --every,"
    warn(
        f"the animation lasts {schedule.count / fps / 60:,.1f} minutes; {option} would skip "
        "generations to fit it into 15 seconds"
    )


def _until_stable(start: Pattern, goal: Goal, resources: Resources, warn: Warn) -> Timeline:
    cycle, end = _search_for_a_cycle(start, goal, resources)
    if not cycle:
        warn(_no_cycle(start, goal))
    schedule = goal.schedule(start.generation, end.generation)
    return Timeline(start, schedule, goal.padding, Findings(cycle), end)


def _one_cycle(start: Pattern, goal: Goal, resources: Resources) -> Timeline:
    cycle, end = _search_for_a_cycle(start, goal, resources)
    if not cycle:
        raise LifebatchError(f"{_no_cycle(start, goal)}; for a gun or a spaceship, use --loop")
    first = goal.first_from(cycle.start)
    if goal.duration:
        schedule = goal.lap(start.generation, first, cycle.period)
    else:
        schedule = goal.schedule(start.generation, first + cycle.period - 1, first)
    # The search ended on the cells with which every lap of the cycle begins. So they can stand for
    # the start of the lap that holds the first frame, and the laps before it need not be run.
    lap_start = first - (first - cycle.start) % cycle.period
    resumed = replace(end, generation=lap_start)
    return Timeline(resumed, schedule, goal.padding, Findings(cycle), repeats=True)


def _search_for_a_cycle(
    start: Pattern, goal: Goal, resources: Resources
) -> tuple[Cycle | None, Pattern]:
    """The cycle, and the first generation that equals an earlier one; or None, and the last."""
    run = Run(start, resources)
    cycle = run.advance_until_stable(goal.limit, may_resume=False)
    return cycle, run.snapshot()


def _no_cycle(start: Pattern, goal: Goal) -> str:
    message = f"no cycle within {goal.limit} generations; raise -n to look further"
    if start.topology != PLANE:
        return message
    return f"{message}, or use --until-settled, which allows for spaceships"


def _until_settled(
    start: Pattern, goal: Goal, resources: Resources, warn: Warn, *, is_soup: bool
) -> Timeline:
    ending = ending_of(start, goal.limit, resources, warn, is_soup=is_soup)
    schedule = goal.schedule(start.generation, ending.generation)
    end = None
    if ending.ash:
        end = replace(start, grid=ending.ash.at(ending.generation), generation=ending.generation)
    return Timeline(start, schedule, goal.padding, Findings(ending=ending), end)


def _one_loop(
    start: Pattern, goal: Goal, exports: Sequence[Export], resources: Resources, warn: Warn
) -> Timeline:
    views = [export.view for export in exports if export.view]
    loop = find_loop(start, goal.limit, resources, goal.padding, views)
    if loop.period % goal.every:
        warn(
            f"--every {goal.every} does not divide the period, {loop.period}, so the last step "
            "is shorter"
        )
    first = goal.first_from(loop.start.generation)
    schedule = goal.lap(start.generation, first, loop.period)
    findings = Findings(Cycle(loop.start.generation, loop.period))
    resumed = _start_of_lap(loop, first, resources)
    return Timeline(resumed, schedule, goal.padding, findings, repeats=True, camera=loop.camera)


def _start_of_lap(loop: Loop, generation: int, resources: Resources) -> Pattern:
    """The cells from which to run to a generation, with the laps before it skipped if they can be.

    If one lap only moves the cells, so does every other. A gun or a puffer repeats only within its
    view, and what it leaves outside still counts, so it has to be run all the way.
    """
    start = loop.start
    laps = (generation - start.generation) // loop.period
    if laps < 2:
        return start
    dx, dy, _ = loop.camera.velocity
    if Run(start, resources).grid_at(start.generation + loop.period) != start.grid.moved(dx, dy):
        return start
    grid = start.grid.moved(laps * dx, laps * dy)
    grid.bounds.check_reach()
    return replace(start, grid=grid, generation=start.generation + laps * loop.period)
