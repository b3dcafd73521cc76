"""Whether the direct engine or HashLife should run the plane, decided from costs alone.

A direct engine costs in proportion to the patches that are awake, so its cost can be forecast.
HashLife may be a million times faster on a regular pattern and many times slower on a chaotic one,
and only trying it tells which. So it is tried on a budget: it may lose a share of what the direct
engine would take, and what it saves is added to that. A bad trial thus costs a bounded share of the
run, and a good one pays for itself. Between its turns HashLife keeps its table, if memory is
plentiful, so each goes on from what it has learnt.

               the run ahead is long, the population has stopped
                 falling, and the budget covers a fair trial
      direct  -------------------------------------------------->  HashLife
              <--------------------------------------------------
                             the budget is spent

Cells that arrive as a tree may start on HashLife, and it is kept past its budget if the pattern has
outgrown the forecast.

A gun or a breeder wakes ever more patches, so the forecast adds their growth, as a straight line.
But a young soup grows too, and soon stops. So growth counts only once it has been watched for a
fair part of the run ahead, and only while most patches are awake, since a soup's ash sleeps.

A spacefiller is cheap to step, since all but its rim sleeps, but it fills the memory and grows ever
dearer to move. So each sleeping patch that a run has added puts something into the budget.

Costs are counted in ``prices``, not in seconds, so a run chooses alike anywhere.
"""

from math import inf

from lifebatch.engines.base import PASS, Activity
from lifebatch.engines.plane.prices import Prices

LONG_RUN = 4  # moves, which a run must outweigh before HashLife is tried on it
WEIGHT_OF_PAST = 1 / 3  # in the budget, beside the forecast
FORESIGHT = 8  # growth is forecast for runs of up to so many times the generations so far
RENEWAL = 0.5  # a new budget must be at least this share of what has been lost
HOPELESS = 1 << 34  # a forecast of some twenty minutes
FIRST_SAMPLE = 32  # the age at which the population is first looked at
COOLING = 0.97  # a population that falls below this share of its last sample is cooling
FEW_PATCHES = 1024  # so many may be added before they count as filling the plane
ASH_SPREAD = 2  # a soup's ash and gliders may cover so many times its first patches
FILLING = 4 / 3  # trials of a patch that each one earns, which buys a trial at four times the size
LEAVES_PER_PATCH = 3
PLENTY = 8  # both engines are kept only while memory would hold this many of each


class EngineCosts:
    """What a pattern has cost since it was loaded, and so which engine should run it next."""

    def __init__(self, prices: Prices, max_memory: int) -> None:
        self._prices = prices
        self._max_memory = max_memory
        self._patches = 0.0
        self._awake = 0.0
        self._spent = 0.0  # by the direct engine
        self._lost = 0.0  # by HashLife, over what the direct engine would have taken
        self._age = 0  # generations run by the direct engine
        self._generation = 0  # those, and the ones run by HashLife
        self._first_look: tuple[int, Activity] | None = None  # at a generation
        self._growth = 0.0  # in awake patches a generation
        self._foresight = 0  # the longest run for which that is trusted
        self._filled = 0.0  # the sleeping patches that the run has added
        self._next_sample = FIRST_SAMPLE
        self._sampled_population = 0
        # A falling population is a soup burning out: it will soon cost less, and is not regular.
        self.is_cooling = True

    def should_start_on_hashlife(
        self, generations: int, distinct_leaves: int, rows: int = 1
    ) -> bool:
        """For cells that are already a tree, of which HashLife must learn each distinct leaf.

        They are read out after each of ``rows`` strides, which may cost more than stepping would.
        """
        lost_on_each = max(0, self._prices.move - self._forecast(generations))
        trial = self._prices.move + self._learning(distinct_leaves) + (rows - 1) * lost_on_each
        return self.needs_a_tree or self._budget(generations) > trial

    def should_try_hashlife(self, generations: int) -> bool:
        is_long = self._forecast(generations) > LONG_RUN * self._prices.move
        # Part of what earlier trials lost counts again, so that trials which fail grow rarer.
        trial = self._prices.move + self._trial(self._patches) + RENEWAL * self._lost
        return is_long and not self.is_cooling and self._stake(generations) - self._lost > trial

    def should_stay_on_hashlife(self, generations: int) -> bool:
        return self._budget(generations) > RENEWAL * self._lost

    def turns_left(self, generations: int) -> float:
        """What HashLife may yet spend, on a run of so many generations."""
        return self._budget(generations) / self._prices.turn

    @property
    def needs_a_tree(self) -> bool:
        """Whether the cells are too many for the direct engine's memory."""
        return self._patches * self._prices.bytes_per_patch > self._max_memory

    def has_room_for_both(self, table_bytes: int) -> bool:
        direct_bytes = self._patches * self._prices.bytes_per_patch
        return PLENTY * max(direct_bytes, table_bytes) < self._max_memory

    def can_do_without_hashlife(self, generations: int) -> bool:
        return not self.needs_a_tree and self._forecast(generations) <= HOPELESS

    @property
    def until_sample(self) -> int:
        """How many generations the direct engine may run before the choice is made again."""
        return self._next_sample - self._age

    def record_direct(self, generations: int, now: Activity) -> None:
        self._age += generations
        self._spent += self._forecast(generations) / 2
        self._patches = now.patches
        self._awake = now.awake + 1 if now.awake else 0  # a pass itself costs about a patch
        self._spent += self._forecast(generations) / 2
        if generations:
            self._generation += generations
            self._measure_growth(now)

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
        self._lost = max(0, self._lost + self._prices.turn * turns - self._forecast(generations))

    def record_snapshot_of_tree(self) -> None:
        self._lost += self._prices.move

    def give_up_hashlife(self) -> None:
        self._lost = inf

    def _measure_growth(self, now: Activity) -> None:
        if not self._first_look:
            self._first_look = self._generation, now
            return
        first_generation, first = self._first_look
        self._growth = max(0, now.awake - first.awake) / (self._generation - first_generation)
        is_mostly_awake = 2 * self._awake > self._patches
        self._foresight = FORESIGHT * self._generation if is_mostly_awake else 0
        self._filled = max(
            0, now.patches - now.awake - max(ASH_SPREAD * first.patches, FEW_PATCHES)
        )

    def _learning(self, patches: float) -> float:
        return patches * self._prices.learning_turns_per_patch * self._prices.turn

    def _trial(self, patches: float) -> float:
        """The least that is fair to HashLife: so many patches, moved to it and learnt."""
        return patches * self._prices.move_per_patch + self._learning(patches)

    def _forecast(self, generations: int) -> float:
        """What the direct engine would cost, if no more patches woke."""
        return self._prices.patch * self._awake * generations / PASS

    def _cost_of_growth(self, generations: int) -> float:
        if generations > self._foresight:
            return 0
        average_woken = self._growth * generations / 2
        return self._prices.patch * average_woken * generations / PASS

    def _stake(self, generations: int) -> float:
        ahead = self._forecast(generations) + self._cost_of_growth(generations)
        share = self._prices.stake * (ahead + WEIGHT_OF_PAST * self._spent)
        return share + FILLING * self._trial(self._filled)

    def _budget(self, generations: int) -> float:
        """What HashLife may yet lose. Staying on it also saves the move back."""
        move_back = self._patches * self._prices.move_per_patch
        return self._stake(generations) + move_back - self._lost
