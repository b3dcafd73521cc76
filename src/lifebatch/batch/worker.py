"""What a worker does: it runs a chunk of seeds, and gives a row for each."""

import time
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import lifebatch
from lifebatch.batch import Soups
from lifebatch.errors import LifebatchError, OutputError, StrictError, describe, printable
from lifebatch.files.staging import Outputs, Written
from lifebatch.patterns.pattern import Pattern
from lifebatch.run import Result, run_seed
from lifebatch.run.recipe import Recipe, Schedule
from lifebatch.run.seed import Seed

if TYPE_CHECKING:
    from lifebatch.run.census import Census

Progress = Callable[[int], None]


class Row(NamedTuple):
    """What came of one seed, in values that can travel back from a worker."""

    seed: str
    status: str = "ok"  # or "mismatch", "error" or "unsettled"
    generation: int | None = None
    population: int | None = None
    cycle_start: int | None = None
    period: int | None = None
    digest: str | None = None
    error: str | None = None
    checked: str = ""  # the file, if it is one of a folder of outputs
    # The fields below are not columns of a report.
    warnings: Sequence[str] = ()
    written: Sequence[Written] = ()
    setting: str = ""  # the grid and the rule, in words
    numbered: tuple[Seed, Schedule] | None = None  # if it wrote a file for each generation
    ran_a_table_afar: bool = False  # Its worker could not see what its files will replace.

    @property
    def is_quiet(self) -> bool:
        return not (self.error or self.warnings or self.written)


def failed(label: str, error: BaseException, checked: str = "") -> Row:
    message = printable(describe(error))
    prefix = printable(f"{label}:")
    if not (isinstance(error, OutputError) or message.startswith(prefix)):
        message = f"{prefix} {message}"
    return Row(label, "error", error=message, checked=checked)


class Chunk(NamedTuple):
    seeds: Sequence[Seed] | Soups
    recipe: Recipe
    token: str  # marks its temporary files
    is_remote: bool
    release: str = lifebatch.__version__


class Finished(NamedTuple):
    rows: list[Row]
    seconds: float = 0
    untold: int = 0  # seeds that went well, and of which nothing more is wanted
    census: "Census | None" = None


def run_chunk(chunk: Chunk, progress: Progress | None = None) -> Finished:
    if chunk.release != lifebatch.__version__:
        raise LifebatchError(
            f"a worker runs lifebatch {lifebatch.__version__}, not {chunk.release}"
        )
    started = time.perf_counter()
    worker = _Worker(chunk, progress)
    rows = list(worker.rows())
    if len(chunk.seeds) > 1 and not chunk.recipe.wants_rows:
        rows = [row for row in rows if not row.is_quiet]
    seconds = time.perf_counter() - started
    return Finished(rows, seconds, len(chunk.seeds) - len(rows), worker.census)


class _Worker:
    def __init__(self, chunk: Chunk, progress: Progress | None) -> None:
        self._chunk = chunk
        watched = chunk.recipe.resources._replace(progress=progress)
        self._recipe = chunk.recipe._replace(resources=watched)
        self._outputs = Outputs(chunk.token, in_memory=chunk.is_remote)
        self._is_numbered = self._recipe.is_numbered
        self._digest: Callable[[Pattern], str | None] | None = None
        if self._recipe.wants_rows:
            from lifebatch.formats.plaintext.writing import digest

            self._digest = digest
        self.census: Census | None = None
        if self._recipe.censuses:
            from lifebatch.run import census

            self.census = census.Census()

    def rows(self) -> Iterator[Row]:
        seeds = self._chunk.seeds
        if not isinstance(seeds, Soups) or len(seeds) == 1:
            yield from map(self._row_of, seeds)
            return
        from lifebatch.batch.soup_survey import settled_or_seeds

        for soup in settled_or_seeds(seeds, self._recipe):
            if isinstance(soup, Seed):
                yield self._row_of(soup)
                continue
            self._count_objects(soup.label, soup.objects)
            if soup.last and self._digest:
                yield Row(
                    soup.label,
                    "ok",
                    soup.last.generation,
                    soup.last.grid.population,
                    cycle_start=soup.cycle_start,
                    period=soup.period,
                    digest=self._digest(soup.last),
                )

    def _row_of(self, seed: Seed) -> Row:
        """Any failure becomes a row. Only a closed pipe or a signal is raised."""
        warnings: list[str] = []

        def warn(message: str) -> None:
            if not message.startswith(f"{seed.label}:"):
                message = f"{seed.label}: {message}"
            if self._recipe.is_strict:
                raise StrictError(message)
            if message not in warnings:
                warnings.append(message)

        try:
            result = run_seed(seed, self._recipe, self._outputs, warn)
            self._count_objects(seed.label, result.objects)
            return self._row(seed, result, warnings)
        except BaseException as error:
            self._outputs.discard()
            if isinstance(error, BrokenPipeError) or not isinstance(error, Exception):
                raise
            return failed(seed.label, error, seed.checked)

    def _count_objects(self, label: str, objects: Sequence[str]) -> None:
        if self.census:
            self.census.add(label, objects)

    def _row(self, seed: Seed, result: Result, warnings: list[str]) -> Row:
        last = result.last
        if not (last and result.schedule):
            written = self._outputs.hand_over()
            return Row(seed.label, result.status, warnings=warnings, written=written)
        cycle = result.findings.cycle
        mismatch = "; ".join(result.mismatches)
        return Row(
            seed.label,
            result.status,
            last.generation,
            last.grid.population,
            cycle_start=cycle.start if cycle else None,
            period=cycle.period if cycle else None,
            digest=self._digest(last) if self._digest else None,
            error=f"{printable(seed.label)}: {mismatch}" if mismatch else None,
            checked=seed.checked,
            warnings=warnings,
            written=self._outputs.hand_over(),
            setting=_setting(result) if len(self._chunk.seeds) == 1 else "",
            numbered=(seed, result.schedule) if self._is_numbered else None,
            ran_a_table_afar=self._outputs.in_memory and last.rule.family.needs_its_file,
        )


def _setting(result: Result) -> str:
    assert result.last
    assert result.last.topology
    grid = result.last.topology.in_words
    if result.is_on_default_grid:
        grid += " (the default; see --size and --edges)"
    return f"{grid}, rule {result.last.rule}"
