"""Chooses a wrapped grid that does not spoil a pattern's run.

A pattern *meets itself* on a torus when some generation differs from the plane's run folded onto
it. It keeps its box and a margin unless it meets itself there. Otherwise it gets the box round the
whole of its run on the plane, and the same margin. So every generation is looked at, by one of
three watches, each taking over when the one before finds cause:

1. ``margin.Narrow`` runs it alone while it is narrower and shorter than the grid, since it cannot
   meet itself then. That costs no more than the run, and most patterns go no further.
2. ``margin.Twins`` runs it on both the torus and the plane, until they differ.
3. ``spread.Spread`` starts again on the plane, and measures the box.

On a vast grid with few cells, ``margin.Sparse`` does the work of the first two on the plane alone.

A far generation cannot be watched all the way. Now and then a watch is asked for its *horizon*: if
the run has begun to repeat, that is the generation after which nothing new can happen. With none,
``work_limit`` bounds the work.

``typed_patterns`` answers an earlier question: whether a small drawing is a pattern or a board.
"""

from math import inf
from typing import NamedTuple

from lifebatch.engines import Resources
from lifebatch.engines.run import WORTH_A_SEARCH, Run
from lifebatch.errors import LimitError
from lifebatch.patterns import Pattern
from lifebatch.sizing.margin import Narrow, Sparse, Twins, first_watch
from lifebatch.sizing.spread import Spread
from lifebatch.sizing.work_limit import Budget

FIRST_LOOK = 256  # generations before a horizon is first looked for; the age then doubles each time


class Chosen(NamedTuple):
    """A seed on the grid that holds its run."""

    start: Pattern
    end: Pattern | None = None  # the run's last generation, if that is known
    stays_clear: bool = False  # No cell reaches an edge, so the plane's engine can do the work.


class DefaultGrid:
    """Follows a seed from its place on the grid with the default margin.

    It goes on from where it last stopped, so many short steps cost about as much as one long one.
    """

    def __init__(self, start: Pattern, resources: Resources) -> None:
        self._start = start
        self._progress = resources.progress
        self._resources = resources._replace(progress=self._tell_progress)
        self._told = start.generation
        self._begin()

    def holding(self, last: int) -> Chosen:
        """For a run to that generation."""
        end = self.at(last)
        if not isinstance(self._watch, Spread):
            return Chosen(self._start, end)
        # A bounded engine is the better for a run that repeats, since it skips whole cycles.
        return Chosen(self._watch.first(), end, stays_clear=self._horizon is inf)

    def holding_a_cycle(self, limit: int, *, shown_from: int | None = None) -> Chosen:
        """For a search of ``limit`` generations. ``shown_from`` starts a later lap of the cycle."""
        if not self._meets_itself_in_a_search(limit, shown_from):
            return Chosen(self._start)
        try:
            chosen = self.holding(self._start.generation + limit)
        except LimitError:
            raise self._no_cycle(limit) from None
        run = Run(chosen.start, self._resources.quiet, stays_clear=True)
        if chosen.stays_clear and not run.advance_until_stable(limit, may_resume=False):
            raise self._no_cycle(limit)
        return Chosen(chosen.start)

    def at(self, generation: int) -> Pattern:
        """That generation, on the grid that holds the run up to it."""
        if generation < (self._repeating or self._watch).generation:
            self._begin()
        try:
            if not self._watch_until(generation):
                self._take_over(Spread(self._start, self._resources))
                self._watch_until(generation)
            return self._after_the_watch(generation)
        except BaseException:
            self._begin()  # An interruption may have left the twins out of step.
            raise

    def _begin(self) -> None:
        self._take_over(first_watch(self._start, self._resources))

    def _take_over(self, watch: Narrow | Twins | Sparse | Spread) -> None:
        self._watch = watch
        self._horizon: float = inf
        self._repeating: Run | None = None  # It goes on from the horizon, unwatched.
        self._reached = watch.generation

    def _watch_until(self, last: int) -> bool:
        """False if the pattern meets itself on the grid with the default margin."""
        budget = Budget(self._start.rule)
        if isinstance(self._watch, Spread) and self._horizon is inf:
            self._watch.scout(last)
        while self._watch.generation < (goal := int(min(last, self._horizon))):
            age = self._watch.generation - self._start.generation
            age_at_look = max(FIRST_LOOK, 1 << age.bit_length())
            look = self._start.generation + age_at_look
            budget.goal = goal
            if self._watch.advance_to(min(goal, look), budget):
                is_far = last - look >= max(8 * age_at_look, WORTH_A_SEARCH)
                if is_far and self._horizon is inf:
                    self._horizon = self._watch.horizon(age_at_look) or inf
            elif not isinstance(self._watch, Spread) and (successor := self._watch.successor()):
                self._take_over(successor)
            else:
                return False
        return True

    def _after_the_watch(self, generation: int) -> Pattern:
        if generation == self._watch.generation:
            return self._watch.snapshot()
        self._repeating = self._repeating or Run(self._watch.snapshot(), self._resources)
        self._repeating.advance(generation - self._repeating.generation)
        return self._repeating.snapshot()

    def _meets_itself_in_a_search(self, limit: int, shown_from: int | None) -> bool:
        """A search of a wreck could take for ever, so it is made in stages, each checked."""
        self._begin()
        stage = FIRST_LOOK
        while True:
            run = Run(self._start, self._resources.quiet)
            cycle = run.advance_until_stable(min(stage, limit), may_resume=False)
            last = run.generation
            if cycle and shown_from:
                last = max(last, shown_from + cycle.period)
            if not self._watch_until(last):
                self._take_over(Spread(self._start, self._resources))
                return True
            if cycle or stage >= limit:
                return False
            stage *= 4

    def _no_cycle(self, limit: int) -> LimitError:
        return LimitError(
            f"the pattern meets itself on the default {self._start.box.size_text} grid, and no "
            f"cycle was found on the plane within {limit} generations; use --until-settled for "
            "its lifespan, --loop for a gun or a puffer, --edges none, or --size for a torus"
        )

    def _tell_progress(self, generations: int) -> None:
        """A generation that is run a second time is not counted again."""
        self._reached += generations
        if self._progress:
            self._progress(max(0, self._reached - self._told))
        self._told = max(self._told, self._reached)
