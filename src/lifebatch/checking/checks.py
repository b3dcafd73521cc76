"""The checks of one seed."""

from contextlib import ExitStack
from typing import TYPE_CHECKING, Self

from lifebatch.checking.expectations import Expectations, Golden
from lifebatch.core import Schedule, Topology
from lifebatch.engines import Resources
from lifebatch.errors import LifebatchError, Warn, naming, printable
from lifebatch.files.decoding import MissingFileError, input_name
from lifebatch.files.staging import StagedFiles
from lifebatch.formats.source import ReadOptions
from lifebatch.formats.writing import file_at
from lifebatch.inputs import Inputs
from lifebatch.patterns import Pattern, Rule
from lifebatch.sizing import Chosen
from lifebatch.sizing.typed_patterns import as_pattern_if_known

if TYPE_CHECKING:
    from lifebatch.checking.expect_each import PrintedCheck

Origin = tuple[int, int] | None  # where the seed's 0,0 is on the grid, if it gives a position


class Checks:
    """Entering it reads or opens the golden files, so that a bad one is known before any tick."""

    def __init__(
        self,
        expectations: Expectations,
        inputs: Inputs,
        seed_options: ReadOptions,
        rule: Rule,
        warn: Warn,
    ) -> None:
        self._expectations = expectations
        self._inputs = inputs
        self._options = ReadOptions(
            is_golden=True,
            live_mark=seed_options.live_mark,
            columns=seed_options.columns,
            is_row_first=seed_options.is_row_first,
            rule=rule,
        )
        self._rule = rule
        self._warn = warn
        self._open_files = ExitStack()
        self._finals: dict[Golden, Pattern] = {}
        self._printed: list[PrintedCheck] = []
        self._wrong_printed: list[str] = []

    def __enter__(self) -> Self:
        with ExitStack() as files:
            for golden in self._expectations.goldens:
                if golden.is_read:
                    self._open(golden, files)
            self._open_files = files.pop_all()
        return self

    def __exit__(self, *failure: object) -> None:
        self._open_files.close()

    def generations_from(self, start: int) -> int:
        """For ``-n expected``: how many there are up to the one that the golden files state."""
        for golden, pattern in self._finals.items():
            if not pattern.hint_or_default.has_generation:
                raise LifebatchError(f"{golden.path} states no generation for -n expected")
        last, *others = sorted({pattern.generation for pattern in self._finals.values()})
        if others:
            raise LifebatchError(f"the --expect files state generations {last} and {others[0]}")
        if last < start:
            raise LifebatchError(f"the expected generation, {last}, is before the seed's, {start}")
        return last - start

    @property
    def has_printed(self) -> bool:
        return bool(self._printed)

    def stated_torus(self) -> Topology | None:
        """The first wrapped grid that a file states, of those that are compared."""
        finals = (self._as_meant(golden) for golden in self._finals if not golden.update_as)
        stated = [final.stated_topology for final in finals]
        stated += [printed.stated_torus() for printed in self._printed]
        return next((topology for topology in stated if topology and topology.is_torus), None)

    def printed_opens_with(self, chosen: Chosen, generation: int) -> bool:
        return any(printed.opens_with(chosen, generation) for printed in self._printed)

    def check_printed(self, chosen: Chosen, schedule: Schedule, resources: Resources) -> None:
        """Each file of --expect-each is held to a run of its own."""
        found = (printed.mismatch(chosen, schedule, resources) for printed in self._printed)
        self._wrong_printed = [mismatch for mismatch in found if mismatch]

    def conclude(
        self, last: Pattern, period: int | None, origin: Origin, staged: StagedFiles
    ) -> list[str]:
        """Returns the mismatches. Golden files are updated only if there is none."""
        mismatches = self._wrong_numbers(last, period) + self._wrong_cells(last, origin)
        for golden in self._expectations.goldens:
            if mismatches and golden.has_each_generation and not golden.is_read:
                # It was written as the run went, before it was known that another check fails.
                staged.withdraw(golden.path)
            elif golden.update_as and not mismatches:
                staged.write(golden.path, file_at(golden.path, last, golden.update_as, self._warn))
        return mismatches

    def _open(self, golden: Golden, files: ExitStack) -> None:
        try:
            if golden.has_each_generation:
                from lifebatch.checking.expect_each import PrintedCheck

                name = input_name(golden.path)
                with naming(name):
                    stream = files.enter_context(self._inputs.open(golden.path))
                self._printed.append(PrintedCheck(name, stream, self._options, self._warn))
            else:
                self._finals[golden], _ = self._inputs.read(golden.path, self._options, self._warn)
        except MissingFileError as error:
            advice = "--update creates it"
            if self._expectations.sets_the_length:
                advice = f"give -n a number, and {advice}"
            raise LifebatchError(f"{error}; {advice}") from None

    def _wrong_numbers(self, last: Pattern, period: int | None) -> list[str]:
        found = []
        for expected in self._expectations.populations:
            if expected != last.grid.population:
                found.append(f"the population is {last.grid.population}, not {expected}")
        for expected in self._expectations.periods:
            if expected != period:
                found.append(
                    f"the period is {period or 'unknown'}, not {expected} (that is of the whole "
                    "grid, in place; info --classify gives a gun's or a ship's own)"
                )
        return found

    def _wrong_cells(self, last: Pattern, origin: Origin) -> list[str]:
        compared = [golden for golden in self._finals if not golden.update_as]
        found = [self._difference(last, golden, origin) for golden in compared]
        return [mismatch for mismatch in found if mismatch] + self._wrong_printed

    def _difference(self, last: Pattern, golden: Golden, origin: Origin) -> str | None:
        from lifebatch.checking.differences import difference, in_the_seeds_frame

        wanted = self._finals[golden]
        if wanted.box != last.box:
            wanted = self._as_meant(golden)
        placed = in_the_seeds_frame(wanted, origin, last) if origin else None
        path = printable(golden.path)
        name = input_name(path)
        how = difference(last, placed or wanted, in_place=placed is not None, theirs=f"in {name}")
        return f"generation {last.generation} differs from {path}: {how}" if how else None

    def _as_meant(self, golden: Golden) -> Pattern:
        return as_pattern_if_known(self._finals[golden], self._rule)
