"""From what the user asked for to which generations are exported."""

from dataclasses import dataclass
from enum import Enum

from lifebatch.errors import LifebatchError, Warn
from lifebatch.running.cycles import Cycle
from lifebatch.running.run import Run
from lifebatch.running.schedule import Schedule, schedule_of

GENERATIONS, SEARCHED_GENERATIONS = 100, 1_000_000


class Until(Enum):
    """What a run looks for. Each is named by its flag."""

    STABLE = "--until-stable"
    CYCLE = "--cycle"


@dataclass(frozen=True)
class Goal:
    until: Until | None = None
    generations: int | None = None
    every: int = 1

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


def plot_course(run: Run, goal: Goal, warn: Warn, *, wants_every_generation: bool) -> Course:
    first, limit = run.generation, goal.limit
    if not goal.until:
        return Course(schedule_of(first, limit, goal.every))
    start = run.engine.snapshot() if wants_every_generation else None
    digits = len(str(first + limit))
    if not (cycle := run.advance_until_stable(limit, may_resume=False)):
        advice = "raise -n to look further"
        if not run.topology.box:
            advice += ", or use --until-settled, which allows for spaceships"
        if goal.until is Until.CYCLE:
            raise LifebatchError(f"no cycle within {limit} generations; {advice}")
        warn(f"no cycle within {limit} generations; {advice}")
    last = run.generation
    if cycle and goal.until is Until.CYCLE:
        first, last = cycle.start, last - 1
        run.generation = first  # the cells are the same
    elif start is not None:
        run.restart(start, first)
    return Course(Schedule(first, last, goal.every, digits), cycle)
