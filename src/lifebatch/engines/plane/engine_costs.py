"""Whether patches or HashLife should run the plane, decided from costs alone.

Patches cost in proportion to how many are awake, so their cost can be forecast. HashLife may be a
million times faster on a regular pattern and many times slower on a chaotic one, and only trying
it tells which. So it is tried on a budget: it may lose a share of what patches would take, and
what it saves is added to that. A bad trial thus costs a bounded share of the run, and a good one
pays for itself. While patches take their turn HashLife keeps its table, if memory is plentiful, so
its next turn goes on from what it has learnt.

                the run ahead is long, the population has stopped
                  falling, and the budget covers a fair trial
      patches  -------------------------------------------------->  HashLife
               <--------------------------------------------------
                              the budget is spent

Cells that arrive as a tree may start on HashLife, and it is kept past its budget if the pattern has
outgrown the forecast.

A gun or a breeder wakes ever more patches, so the forecast adds their growth, as a straight line.
But a young soup grows too, and soon stops. So growth counts only once it has been watched for a
fair part of the run ahead, and only while most patches are awake, since a soup's ash sleeps.

Costs are counted in patches stepped, not in seconds, so a run chooses alike anywhere.
"""

from math import inf

from lifebatch.engines.kernel.circuit import Logic, compile_rule
from lifebatch.engines.plane.sparse import PASS
from lifebatch.patterns import Rule

# These three are costs under Life. They take the same time under any rule, which is fewer patches
# if each is dearer.
TURN_COST = 4.1  # of the lookups in one turn of HashLife's loops
MOVE_COST = 20_000  # of taking any cells into or out of a tree
MOVE_COST_PER_PATCH = 120

LEAF_COST = 0.4  # of the cells that an average turn steps, under any rule
LEARNING_TURNS_PER_PATCH = 24  # HashLife seldom takes fewer before it begins to gain
LONG_RUN = 4  # moves, which a run must outweigh before HashLife is tried on it
SHARE_OF_FORECAST = 0.75
SHARE_OF_PAST = 0.25
FORESIGHT = 8  # growth is forecast for runs of up to so many times the generations so far
RENEWAL = 0.5  # a new budget must be at least this share of what has been lost
HOPELESS = 1 << 34  # a forecast of some twenty minutes
FIRST_SAMPLE = 32  # the age at which the population is first looked at
COOLING = 0.97  # a population that falls below this share of its last sample is cooling
GATES_PER_PATCH = 4  # so many gates of a circuit cost what a patch of Life does
LEAVES_PER_PATCH = 3
BYTES_PER_PATCH = 1024  # with room to grow
PLENTY = 8  # both engines are kept only while memory would hold this many of each


def dearness_of(rule: Rule) -> float:
    """What a patch costs under a rule, in patches of Life."""
    circuit = compile_rule(rule)
    if circuit.logic is not Logic.GATES:
        return 1
    return 1 + circuit.cost / GATES_PER_PATCH


class EngineCosts:
    """What a pattern has cost since it was loaded, and so which engine should run it next."""

    def __init__(self, dearness: float, room: int) -> None:
        self._dearness = dearness  # of a patch, over a patch of Life
        self._move_cost = MOVE_COST / dearness
        self.turn_cost = TURN_COST / dearness + LEAF_COST
        self._room = room  # how many patches fit in memory
        self._patches = 0.0
        self._awake = 0.0
        self._spent = 0.0  # by patches
        self._lost = 0.0  # by HashLife, over what patches would have taken
        self._age = 0  # generations run by patches
        self._generation = 0  # those, and the ones run by HashLife
        self._first_look: tuple[int, float] | None = None  # a generation, and its awake patches
        self._growth = 0.0  # in awake patches a generation
        self._foresight = 0  # the longest run for which that is trusted
        self._next_sample = FIRST_SAMPLE
        self._sampled_population = 0
        # A falling population is a soup burning out: it will soon cost less, and is not regular.
        self.is_cooling = True

    def should_start_on_hashlife(self, generations: int, distinct_leaves: int) -> bool:
        """For cells that are already a tree, of which HashLife must learn each distinct leaf."""
        trial = self._trial(distinct_leaves)
        return self.is_too_big_for_patches or self.budget(generations) > trial

    def should_try_hashlife(self, generations: int) -> bool:
        is_long = self._forecast(generations) > LONG_RUN * self._move_cost
        # Part of what earlier trials lost counts again, so that trials which fail grow rarer.
        trial = self._cost_of_moving_patches + self._trial(self._patches) + RENEWAL * self._lost
        return is_long and not self.is_cooling and self._share(generations) - self._lost > trial

    def should_stay_on_hashlife(self, generations: int) -> bool:
        return self.budget(generations) > RENEWAL * self._lost

    def budget(self, generations: int) -> float:
        """What HashLife may yet lose. Staying on it also saves the move to patches."""
        return self._share(generations) + self._cost_of_moving_patches - self._lost

    @property
    def is_too_big_for_patches(self) -> bool:
        return self._patches > self._room

    def has_room_for_both(self, table_bytes: int) -> bool:
        return PLENTY * max(self._patches, table_bytes / BYTES_PER_PATCH) < self._room

    def can_fall_back_on_patches(self, generations: int) -> bool:
        return not self.is_too_big_for_patches and self._forecast(generations) <= HOPELESS

    @property
    def until_sample(self) -> int:
        """How many generations patches may run before the choice is made again."""
        return self._next_sample - self._age

    def record_patches(self, generations: int, work: int, patches: int, awake: int) -> None:
        self._age += generations
        self._spent += work
        self._patches = patches
        self._awake = awake + 1 if awake else 0  # a pass itself costs about as much as a patch
        if generations:
            self._generation += generations
            self._measure_growth()

    def record_sample(self, population: int) -> None:
        """The population matters only while it is cooling. Samples come as the age doubles."""
        self._next_sample = 2 * self._age
        if self.is_cooling and self._sampled_population:
            self.is_cooling = population < COOLING * self._sampled_population
        self._sampled_population = population

    def record_new_tree(self, busy_leaves: int) -> None:
        """Nothing is known of the cells yet, so all are taken to be awake."""
        self._patches = busy_leaves / LEAVES_PER_PATCH
        self._awake = self._patches

    def record_grown_tree(self, busy_leaves: int) -> None:
        """What is awake is taken to have grown as the whole has."""
        patches = busy_leaves / LEAVES_PER_PATCH
        self._awake *= max(1, patches / max(1, self._patches))
        self._patches = patches

    def record_leap(self, generations: int, turns: int) -> None:
        self._generation += generations
        self._lost = max(0, self._lost + self.turn_cost * turns - self._forecast(generations))

    def record_snapshot_of_tree(self) -> None:
        self._lost += self._move_cost

    def give_up_hashlife(self) -> None:
        self._lost = inf

    def _measure_growth(self) -> None:
        if not self._first_look:
            self._first_look = self._generation, self._awake
            return
        first_generation, first_awake = self._first_look
        self._growth = max(0, self._awake - first_awake) / (self._generation - first_generation)
        is_mostly_awake = 2 * self._awake > self._patches
        self._foresight = FORESIGHT * self._generation if is_mostly_awake else 0

    @property
    def _cost_of_moving_patches(self) -> float:
        return MOVE_COST_PER_PATCH * self._patches / self._dearness

    def _trial(self, patches: float) -> float:
        """The least budget that is fair to HashLife."""
        return self._move_cost + patches * LEARNING_TURNS_PER_PATCH * self.turn_cost

    def _forecast(self, generations: int) -> float:
        """What patches would cost, if no more of them woke."""
        return self._awake * generations / PASS

    def _cost_of_growth(self, generations: int) -> float:
        if generations > self._foresight:
            return 0
        average_woken = self._growth * generations / 2
        return average_woken * generations / PASS

    def _share(self, generations: int) -> float:
        ahead = self._forecast(generations) + self._cost_of_growth(generations)
        return SHARE_OF_FORECAST * ahead + SHARE_OF_PAST * self._spent
