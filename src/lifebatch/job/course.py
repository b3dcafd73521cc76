"""From what the user asked for to which generations are exported."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import TYPE_CHECKING, Any, Protocol

from lifebatch.core.box import Box
from lifebatch.core.camera import Camera
from lifebatch.core.pattern import Pattern
from lifebatch.core.rules import Rule
from lifebatch.engines import Resources
from lifebatch.engines.cycles import Cycle
from lifebatch.engines.run import Run
from lifebatch.errors import LifebatchError, Warn
from lifebatch.job.schedule import Schedule

if TYPE_CHECKING:
    from lifebatch.analysis.ending import Ending

GENERATIONS, SEARCHED_GENERATIONS = 100, 1_000_000
PAD = 3
QUICK_LOOK = 512  # generations, for a word of advice


class Until(Enum):
    """What a run looks for. Each is named by its flag."""

    STABLE = "--until-stable"
    CYCLE = "--cycle"
    SETTLED = "--until-settled"
    LOOP = "--loop"


@dataclass(frozen=True)
class Goal:
    until: Until | None = None
    generations: int | None = None
    every: int = 1
    first: int | None = None
    pad: int | None = None

    @property
    def needs_plane(self) -> bool:
        return self.until in (Until.SETTLED, Until.LOOP)

    @property
    def padding(self) -> int:
        return self.pad if self.pad is not None else PAD if self.needs_plane else 0

    def schedule(self, start: int, last: int, earliest: int | None = None) -> Schedule:
        """For a run from ``start``, in which nothing before ``earliest`` may be exported."""
        earliest = start if earliest is None else earliest
        first = earliest if self.first is None else self.first
        if first < earliest:
            raise LifebatchError(
                f"--from {first} is before {earliest}, the earliest that it can be"
            )
        if first > last:
            raise LifebatchError(f"--from {first} is after the run's last generation, {last}")
        return Schedule(first, last, self.every, len(str(start + self.limit)))

    @property
    def limit(self) -> int:
        if self.generations is not None:
            return self.generations
        return SEARCHED_GENERATIONS if self.until else GENERATIONS


class Output(Protocol):
    """What a course needs to know of an export."""

    @property
    def wants_every_generation(self) -> bool: ...

    @property
    def settings(self) -> Mapping[str, Any]: ...


@dataclass
class Course:
    """The run has not passed the schedule's first generation, unless only the last is wanted."""

    schedule: Schedule
    pad: int = 0
    cycle: Cycle | None = None
    fate: "Ending | None" = None
    period: int | None = None  # if the last frame leads into the first
    camera: Camera | None = None  # if it is known without a run


def plot_course(
    run: Run, goal: Goal, warn: Warn, exports: Sequence[Output], is_soup: bool = False
) -> Course:
    first = run.generation
    if goal.pad is not None and run.topology.box:
        warn("--pad has no effect on a bounded grid; --margin makes the grid larger")
    if not goal.until:
        return Course(goal.schedule(first, first + goal.limit), goal.padding)
    if goal.until is Until.LOOP:
        return _loop(run, goal, warn, exports)
    wants_all = any(export.wants_every_generation for export in exports)
    start = run.engine.snapshot() if wants_all or goal.needs_plane else None
    if goal.until is Until.SETTLED:
        assert start is not None
        from lifebatch.analysis.ending import ending_of

        fate = ending_of(run.snapshot(), goal.limit, run.resources, warn, is_soup=is_soup)
        if fate.ash:
            run.restart(fate.ash.at(fate.generation), fate.generation)
        else:
            run.advance(fate.generation - first)
        course = Course(goal.schedule(first, run.generation), goal.padding, fate=fate)
    elif (cycle := _cycle(run, goal, warn)) and goal.until is Until.CYCLE:
        run.generation = cycle.start  # the cells are the same
        schedule = goal.schedule(
            first, max(cycle.start, goal.first or 0) + cycle.period - 1, cycle.start
        )
        return Course(schedule, goal.padding, cycle, period=cycle.period)
    else:
        course = Course(goal.schedule(first, run.generation), goal.padding, cycle)
    if start is not None and wants_all:
        run.restart(start, first)
    return course


def _loop(run: Run, goal: Goal, warn: Warn, exports: Sequence[Output]) -> Course:
    from lifebatch.analysis.loop import find_loop

    start = run.generation
    views = [view for each in exports if isinstance(view := each.settings.get("view"), Box)]
    loop = find_loop(run.snapshot(), goal.limit, run.resources, goal.padding, views)
    run.restart(loop.start.grid, loop.start.generation)
    if loop.period % goal.every:
        warn(
            f"--every {goal.every} does not divide the period, {loop.period}, so the last step "
            "is shorter"
        )
    # Its last generation is left out unless it falls on a step, which would put a jolt in the seam.
    length = (loop.period - 1) // goal.every * goal.every
    schedule = goal.schedule(
        start, max(loop.start.generation, goal.first or 0) + length, loop.start.generation
    )
    cycle = Cycle(loop.start.generation, loop.period)
    return Course(schedule, goal.padding, cycle, period=loop.period, camera=loop.camera)


def advice_on_a_cycle(start: Pattern, resources: Resources) -> str | None:
    """For a seed whose cycle on a bounded grid begins only after the seed itself has gone."""
    from lifebatch.analysis.classify import kind_within

    if (kind := kind_within(start, QUICK_LOOK, resources)) not in ("gun", "puffer", "spaceship"):
        return None
    return f"it is a {kind}, and this cycle is only what is left of it on the grid; use --loop"


def _cycle(run: Run, goal: Goal, warn: Warn) -> Cycle | None:
    if cycle := run.advance_until_stable(goal.limit, may_resume=False):
        return cycle
    message = f"no cycle within {goal.limit} generations; raise -n to look further"
    if not run.topology.box:
        message += ", or use --until-settled, which allows for spaceships"
    if goal.until is Until.CYCLE:
        raise LifebatchError(f"{message}; for a gun or a spaceship, use --loop")
    warn(message)
    return None


def check_can_settle(rule: Rule) -> None:
    from lifebatch.analysis import ending

    ending.check_can_settle(rule)
