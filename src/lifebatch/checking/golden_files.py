"""What a seed's run is expected to give."""

from typing import TYPE_CHECKING, Self

from lifebatch import formats
from lifebatch.core.topology import Topology
from lifebatch.errors import LifebatchError, Warn, printable
from lifebatch.files.decoding import MissingFileError
from lifebatch.files.staging import Outputs
from lifebatch.formats.source import ReadOptions
from lifebatch.patterns.pattern import Pattern
from lifebatch.patterns.rule import Rule
from lifebatch.run.recipe import Goal, Golden, Recipe
from lifebatch.run.seed import Seed
from lifebatch.run.timeline import Timeline

if TYPE_CHECKING:
    from lifebatch.checking.expect_each import TraceCheck

Origin = tuple[int, int] | None  # where the seed's 0,0 is on the grid, if it gives a position


class Checks:
    """The checks of one seed. Entering it reads or opens the golden files, before any tick."""

    def __init__(self, seed: Seed, recipe: Recipe, rule: Rule, warn: Warn) -> None:
        self._seed = seed
        self._recipe = recipe
        self._rule = rule
        self._warn = warn
        self._finals: dict[Golden, Pattern] = {}
        self._traces: list[TraceCheck] = []
        self._wrong_traces: list[str] = []

    def __enter__(self) -> Self:
        try:
            for golden in self._recipe.goldens:
                if golden.is_read:
                    self._open(golden)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *failure: object) -> None:
        for trace in self._traces:
            trace.close()

    def goal(self, start: int) -> Goal:
        """The recipe's goal. With ``-n expected``, it ends where the golden files say."""
        if not self._recipe.runs_to_goldens:
            return self._recipe.goal
        for golden, pattern in self._finals.items():
            if not pattern.hint_or_default.has_generation:
                raise LifebatchError(f"{self._path(golden)} states no generation for -n expected")
        last, *others = sorted({pattern.generation for pattern in self._finals.values()})
        if others:
            raise LifebatchError(f"the --expect files state generations {last} and {others[0]}")
        if last < start:
            raise LifebatchError(f"the expected generation, {last}, is before the seed's, {start}")
        return self._recipe.goal._replace(generations=last - start)

    @property
    def has_traces(self) -> bool:
        return bool(self._traces)

    def stated_torus(self) -> Topology | None:
        """The first wrapped grid that a file states, of those that are compared."""
        finals = (self._as_meant(golden) for golden in self._finals if not golden.update_as)
        stated = [final.stated_topology for final in finals]
        stated += [trace.stated_torus() for trace in self._traces]
        return next((topology for topology in stated if topology and topology.is_torus), None)

    def traces_open_with(self, timeline: Timeline) -> bool:
        return any(trace.opens_with(timeline, self._recipe.resources) for trace in self._traces)

    def check_traces(self, timeline: Timeline) -> None:
        """Each follows the timeline with a run of its own."""
        found = (trace.mismatch(timeline, self._recipe.resources) for trace in self._traces)
        self._wrong_traces = [mismatch for mismatch in found if mismatch]

    def conclude(
        self, last: Pattern, period: int | None, origin: Origin, outputs: Outputs
    ) -> list[str]:
        """Returns the mismatches. Golden files are updated only if there is none."""
        mismatches = self._wrong_numbers(last, period)
        if self._recipe.goldens:
            mismatches += self._wrong_cells(last, origin)
        for golden in self._recipe.goldens:
            if mismatches and golden.is_trace and not golden.is_read:
                # A trace is written as the run goes, before it is known that another check fails.
                outputs.withdraw(self._path(golden))
            elif golden.update_as and not mismatches:
                self._update(self._path(golden), golden.update_as, last, outputs)
        return mismatches

    def _update(self, path: str, format: str, last: Pattern, outputs: Outputs) -> None:
        from lifebatch.formats.writing import file_at

        outputs.write(path, file_at(path, last, format, self._warn))

    def _path(self, golden: Golden) -> str:
        return self._seed.path_of(golden)

    def _open(self, golden: Golden) -> None:
        path = self._path(golden)
        purpose = ReadOptions(
            is_golden=True,
            live_mark=self._recipe.live_mark,
            is_row_first=self._recipe.is_row_first,
            rule=self._rule,
        )
        try:
            if golden.is_trace:
                from lifebatch.checking.expect_each import TraceCheck

                self._traces.append(TraceCheck(self._seed, path, self._warn, purpose))
            else:
                pattern, _ = formats.read(path, self._warn, purpose, self._seed.fetch)
                self._finals[golden] = pattern
        except MissingFileError as error:
            advice = "--update creates it"
            if self._recipe.runs_to_goldens:
                advice = f"give -n a number, and {advice}"
            raise LifebatchError(f"{error}; {advice}") from None

    def _wrong_numbers(self, last: Pattern, period: int | None) -> list[str]:
        found = []
        for expected in self._recipe.expected_populations:
            if expected != last.grid.population:
                found.append(f"the population is {last.grid.population}, not {expected}")
        for expected in self._recipe.expected_periods:
            if expected != period:
                found.append(
                    f"the period is {period or 'unknown'}, not {expected} (that is of the whole "
                    "grid, in place; info --classify gives a gun's or a ship's own)"
                )
        return found

    def _wrong_cells(self, last: Pattern, origin: Origin) -> list[str]:
        compared = [golden for golden in self._finals if not golden.update_as]
        found = [self._difference(last, golden, origin) for golden in compared]
        return [mismatch for mismatch in found if mismatch] + self._wrong_traces

    def _difference(self, last: Pattern, golden: Golden, origin: Origin) -> str | None:
        from lifebatch.checking.differences import difference, in_the_seeds_frame

        wanted = self._finals[golden]
        if wanted.box != last.box:
            wanted = self._as_meant(golden)
        placed = in_the_seeds_frame(wanted, origin, last) if origin else None
        how = difference(last, placed or wanted, in_place=placed is not None)
        path = printable(self._path(golden))
        return f"generation {last.generation} differs from {path}: {how}" if how else None

    def _as_meant(self, golden: Golden) -> Pattern:
        from lifebatch.sizing.typed_patterns import as_pattern_if_known

        return as_pattern_if_known(self._finals[golden], self._rule)
