"""The bound on the work of choosing a grid. It is counted, so every machine gives one answer."""

from lifebatch.core import Box
from lifebatch.engines.base import Tally
from lifebatch.errors import LimitError
from lifebatch.patterns import Rule

# Work is in live cells, added up over the generations.
MOST_WORK = 1 << 36
MOST_WORK_FOR_A_REPEAT = 1 << 29  # on a run so long that only a repeat could settle its grid
LEAST_WORK = 1 << 12  # of a generation, however few its cells
# Generations and Larger than Life step the dead cells near the live ones too. A watch counts every
# generation, so HashLife cannot spare it that.
LEAST_AREA = 1 << 16
MOST_AREA_PER_CELL = 1 << 12
MOST_IN_A_BATCH = 1 << 12  # generations
OTHER_GRIDS = "--edges none runs it on the unbounded plane, and --size on a grid that you choose"


def work_of_a_generation(rule: Rule, population: int, bounds: Box) -> int:
    family = rule.family
    is_stepped_by_area = family.decays or rule.range > 1
    if is_stepped_by_area:
        area = min(bounds.area, MOST_AREA_PER_CELL * population)
        return family.step_cost * max(area, LEAST_AREA) // 2
    return LEAST_WORK + population


def batch_after(age: int) -> int:
    """How many generations to run at a time. They are few at first, when much may change."""
    return min(16 + age // 4, MOST_IN_A_BATCH)


class Budget:
    """It looks ahead, so that a run that is bound to pass the limit is refused early."""

    def __init__(self, rule: Rule) -> None:
        self.goal = 0  # the generation that the watch has to reach
        self._rule = rule
        self._spent = 0

    def charge(self, tally: Tally, generation: int) -> None:
        """For generations on the plane, up to that one."""
        each = work_of_a_generation(self._rule, tally.populations[-1], tally.bounds)
        self._spent += each * len(tally.populations)
        foreseen = self._spent + each * (self.goal - generation)
        if foreseen > MOST_WORK and self._spent > MOST_WORK_FOR_A_REPEAT:
            raise LimitError(
                "the pattern outgrows the default grid, and finding one that holds it to "
                f"generation {self.goal} is past the limit on work (2^36 cells, added up over "
                f"the generations); {OTHER_GRIDS}"
            )
