"""What a seed's run is expected to give."""

from contextlib import ExitStack
from dataclasses import replace
from typing import TYPE_CHECKING

from lifebatch import formats
from lifebatch.core.pattern import Pattern, hint_of
from lifebatch.core.rules import Rule
from lifebatch.core.topology import PLANE
from lifebatch.errors import LifebatchError, Warn, printable
from lifebatch.formats.decoding import MissingFileError
from lifebatch.formats.source import Purpose
from lifebatch.job.course import Goal
from lifebatch.job.inputs import Seed
from lifebatch.job.recipe import Golden, Recipe
from lifebatch.job.staging import Outputs

if TYPE_CHECKING:
    from lifebatch.job.traces import TraceCheck

_OWN_PERIOD = (
    " (that is of the whole grid, in place; info --classify gives a gun's or a ship's own)"
)


def check_can_update(format: str, empty: Pattern) -> None:
    """Refuses a golden file that could not hold such a grid, or would fail its own check."""
    formats.encode(empty, format, warn=lambda _: None)
    chosen = formats.format_named(format)
    if chosen.holds_only_cells and chosen.is_cropped and empty.topology == PLANE:
        raise LifebatchError(
            f"{chosen.name} cannot say where cells lie on the plane; keep the golden file as .rle"
        )


class Checks:
    """One seed's. Its golden files are read, or opened, before its first tick."""

    def __init__(
        self, seed: Seed, recipe: Recipe, rule: Rule, warn: Warn, cleanup: ExitStack
    ) -> None:
        self._recipe, self._warn = recipe, warn
        self._paths = {golden: seed.output(golden.path).filled() for golden in recipe.goldens}
        self._finals: dict[Golden, Pattern] = {}
        self.traces: list[TraceCheck] = []
        purpose = Purpose(replaces_rule=True, is_golden=True, live_mark=recipe.live_mark, rule=rule)
        for golden in filter(recipe.reads, recipe.goldens):
            try:
                if golden.is_trace:
                    from lifebatch.job import traces

                    path = self._paths[golden]
                    self.traces.append(traces.TraceCheck(seed, path, warn, purpose, cleanup))
                else:
                    self._finals[golden] = seed.read(self._paths[golden], warn, purpose)[0]
            except MissingFileError as error:
                advice = "give -n a number, and " * recipe.runs_to_goldens
                raise LifebatchError(f"{error}; {advice}--update creates it") from None

    def goal(self, start: int) -> Goal:
        if not self._recipe.runs_to_goldens:
            return self._recipe.goal
        for golden, pattern in self._finals.items():
            if not hint_of(pattern).has_generation:
                raise LifebatchError(f"{self._paths[golden]} states no generation for -n expected")
        first, *others = sorted({pattern.generation for pattern in self._finals.values()})
        if others:
            raise LifebatchError(f"the --expect files state generations {first} and {others[0]}")
        if first < start:
            raise LifebatchError(f"the expected generation, {first}, is before the seed's, {start}")
        return replace(self._recipe.goal, generations=first - start)

    def mismatches(self, final: Pattern, period: int | None) -> list[str]:
        recipe, population = self._recipe, final.grid.population
        found = [
            f"the population is {population}, not {n}"
            for n in recipe.populations
            if n != population
        ]
        found += [
            f"the period is {period or 'unknown'}, not {n}{_OWN_PERIOD}"
            for n in recipe.periods
            if n != period
        ]
        found += filter(None, [trace.mismatch() for trace in self.traces])
        compared = (golden for golden in self._finals if not golden.update_as)
        return [*found, *filter(None, (self._difference(final, golden) for golden in compared))]

    def _difference(self, final: Pattern, golden: Golden) -> str | None:
        from lifebatch.job.compare import difference

        path = printable(self._paths[golden])
        how = difference(final, self._finals[golden], warn=lambda why: self._warn(f"{path}: {why}"))
        return how and f"generation {final.generation} differs from {path}: {how}"

    def update(self, final: Pattern, outputs: Outputs) -> None:
        for golden, path in self._paths.items():
            if golden.update_as and not golden.is_trace:
                outputs.write(path, formats.encode(final, golden.update_as, warn=self._warn))

    def withdraw_updates(self, outputs: Outputs) -> None:
        """A trace is written as the run goes, before it is known that another check fails."""
        outputs.withdraw([path for golden, path in self._paths.items() if golden.update_as])
