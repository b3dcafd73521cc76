"""From what the user asked for to which generations are exported."""

from dataclasses import dataclass
from enum import Enum
from typing import TYPE_CHECKING

from lifebatch.errors import LifebatchError, Warn
from lifebatch.grids.grid import Grid
from lifebatch.running.cycles import Cycle
from lifebatch.running.run import Run
from lifebatch.running.schedule import Schedule, schedule_of

if TYPE_CHECKING:
    from lifebatch.analysis.ash import Ash
    from lifebatch.analysis.settling import Settler, Unsettled

GENERATIONS, SEARCHED_GENERATIONS = 100, 1_000_000


class Until(Enum):
    """What a run looks for. Each is named by its flag."""

    STABLE = "--until-stable"
    CYCLE = "--cycle"
    SETTLED = "--until-settled"


@dataclass(frozen=True)
class Goal:
    until: Until | None = None
    generations: int | None = None
    every: int = 1

    @property
    def needs_plane(self) -> bool:
        return self.until is Until.SETTLED

    @property
    def limit(self) -> int:
        if self.generations is not None:
            return self.generations
        return SEARCHED_GENERATIONS if self.until else GENERATIONS


@dataclass
class Course:
    """The run has not passed the schedule's first generation, unless only the last is wanted."""

    schedule: Schedule
    cycle: Cycle | None = None
    fate: "Ash | Unsettled | None" = None


def plot_course(
    run: Run,
    goal: Goal,
    warn: Warn,
    *,
    wants_every_generation: bool,
    settler: "Settler | None" = None,
) -> Course:
    first = run.generation
    if not goal.until:
        return Course(schedule_of(first, goal.limit, goal.every))
    digits = len(str(first + goal.limit))
    start = run.engine.snapshot() if wants_every_generation or goal.needs_plane else None
    if goal.until is Until.SETTLED:
        assert start is not None
        fate = settled(run, start, goal.limit, warn, settler, wants_lifespan=True)
        course = Course(Schedule(first, run.generation, goal.every, digits), fate=fate)
    else:
        cycle = _cycle(run, goal, warn)
        if cycle and goal.until is Until.CYCLE:
            run.generation = cycle.start  # the cells are the same
            return Course(
                Schedule(cycle.start, cycle.start + cycle.period - 1, goal.every, digits), cycle
            )
        course = Course(Schedule(first, run.generation, goal.every, digits), cycle)
    if start is not None and wants_every_generation:
        run.restart(start, first)
    return course


def _cycle(run: Run, goal: Goal, warn: Warn) -> Cycle | None:
    if cycle := run.advance_until_stable(goal.limit, may_resume=False):
        return cycle
    message = f"no cycle within {goal.limit} generations; raise -n to look further"
    if not run.topology.box:
        message += ", or use --until-settled, which allows for spaceships"
    if goal.until is Until.CYCLE:
        raise LifebatchError(message)
    warn(message)
    return None


def settled(
    run: Run,
    start: Grid,
    limit: int,
    warn: Warn,
    settler: "Settler | None",
    *,
    wants_lifespan: bool,
) -> "Ash | Unsettled":
    """If the lifespan is wanted, the run is left at it, or else where the search ended."""
    from lifebatch.analysis.settling import Settler, Unsettled

    first = run.generation
    fate = (settler or Settler(run)).settle(run, start, limit)
    if not isinstance(fate, Unsettled):
        if not wants_lifespan and fate.generation <= first + limit:
            return fate
        if fate.lifespan(run, start, first) <= first + limit:
            return fate
        fate = Unsettled(first + limit)
    if fate.why:
        warn(f"given up as unsettled at generation {fate.generation}: {fate.why}")
    else:
        warn(f"it has not settled within {limit} generations; raise -n to look further")
    if wants_lifespan and run.generation != fate.generation:
        run.restart(start, first)
        run.advance(fate.generation - first)
    return fate
