"""Many seeds, in order, over any pool of workers: in chunks, with a bounded number in flight.

Workers only stage their outputs. The process that asked commits them as it takes each row, so a
chunk that is run twice, or is cut short, has changed nothing.
"""

import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol, TypeVar

import lifebatch
from lifebatch.batch import Seeds, Soups
from lifebatch.core.pattern import Pattern
from lifebatch.core.topology import in_words
from lifebatch.errors import LifebatchError, OutputError, StrictError, describe, printable
from lifebatch.files.staging import Outputs, Written, new_token, sweep
from lifebatch.job import Result, run_seed
from lifebatch.job.recipe import Recipe, Schedule
from lifebatch.job.seed import Seed

if TYPE_CHECKING:
    from lifebatch.job.census import Census

Progress = Callable[[int], None]
Ticket = TypeVar("Ticket")

CHUNK_SECONDS = 0.05
MAX_CHUNK = 1024  # seeds
CHUNKS_PER_WORKER = 4


class Row(NamedTuple):
    """What came of one seed, in values that can travel back from a worker."""

    seed: str
    status: str = "ok"  # or "mismatch", or "error"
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
    """What a worker does."""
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
        self._is_numbered = any("{gen}" in request.path for request in self._recipe.requests)
        self._digest: Callable[[Pattern], str | None] | None = None
        if self._recipe.wants_rows:
            from lifebatch.formats.plaintext.codec import digest

            self._digest = digest
        self.census: Census | None = None
        if self._recipe.censuses:
            from lifebatch.job import census

            self.census = census.Census()

    def rows(self) -> Iterator[Row]:
        seeds = self._chunk.seeds
        if not isinstance(seeds, Soups) or len(seeds) == 1:
            yield from map(self._row_of, seeds)
            return
        from lifebatch.batch.soups import settled_or_seeds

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
            return Row(seed.label, warnings=warnings, written=self._outputs.hand_over())
        cycle = result.findings.cycle
        mismatch = "; ".join(result.mismatches)
        return Row(
            seed.label,
            "mismatch" if mismatch else "ok",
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
        )


def _setting(result: Result) -> str:
    assert result.last
    assert result.last.topology
    grid = in_words(result.last.topology)
    if result.is_on_default_grid:
        grid += " (the default; see --size and --edges)"
    return f"{grid}, rule {result.last.rule}"


class WorkerDied(Exception):
    """A chunk was lost with a worker, which it may or may not have killed."""


class Pool(Protocol[Ticket]):
    size: int
    is_remote: bool

    def submit(self, chunk: Chunk) -> Ticket: ...

    def wait(self, ticket: Ticket, /) -> Finished:
        """Raises ``WorkerDied``, after which the pool is still usable."""

    def close(self) -> None:
        """Stops whatever is still running."""


class ThisProcess:
    """A pool of one, which runs a chunk when it is waited for."""

    size = 1
    is_remote = False

    def __init__(self, progress: Progress | None) -> None:
        self._progress = progress

    def submit(self, chunk: Chunk) -> Chunk:
        return chunk

    def wait(self, chunk: Chunk) -> Finished:
        return run_chunk(chunk, self._progress)

    def close(self) -> None:
        pass


def run_on(pool: Pool[Ticket], seeds: Seeds, recipe: Recipe) -> Generator[Finished, None, None]:
    in_flight: deque[tuple[Chunk, Ticket]] = deque()
    most_in_flight = CHUNKS_PER_WORKER * pool.size
    chunk_size = 1
    sent = 0
    try:
        while sent < seeds.count or in_flight:
            while sent < seeds.count and len(in_flight) < most_in_flight:
                # Near the end, smaller chunks keep every worker busy.
                fair_share = (seeds.count - sent) // most_in_flight
                part = seeds.part(sent, max(1, min(chunk_size, fair_share)))
                chunk = Chunk(_packed(part, recipe, pool), recipe, new_token(), pool.is_remote)
                in_flight.append((chunk, pool.submit(chunk)))
                sent += len(part)
            chunk, ticket = in_flight[0]
            try:
                finished = pool.wait(ticket)
            except WorkerDied:
                yield from _one_by_one(pool, chunk)
            else:
                affordable = int(len(chunk.seeds) * CHUNK_SECONDS / max(finished.seconds, 1e-6))
                chunk_size = min(affordable, 2 * chunk_size + 1, MAX_CHUNK)
                yield finished
            in_flight.popleft()
    finally:
        pool.close()
        for chunk, _ in in_flight:
            _sweep(chunk)


def _one_by_one(pool: Pool[Ticket], chunk: Chunk) -> Iterator[Finished]:
    """Runs a lost chunk again. A seed that loses its worker when it is alone is the cause."""
    _sweep(chunk)
    for seed in chunk.seeds:
        alone = chunk._replace(seeds=[seed])
        try:
            yield pool.wait(pool.submit(alone))
        except WorkerDied as death:
            _sweep(alone)
            yield Finished([failed(seed.label, LifebatchError(str(death)), seed.checked)])


def _packed(
    seeds: Sequence[Seed] | Soups, recipe: Recipe, pool: Pool[Ticket]
) -> Sequence[Seed] | Soups:
    """The seeds, with any inputs that their worker could not read for itself."""
    is_this_process = pool.size == 1 and not pool.is_remote
    reads_nothing = isinstance(seeds, Soups) and not recipe.goldens
    if is_this_process or reads_nothing:
        return seeds
    if pool.is_remote:
        return [
            seed.carrying(seed.inputs(recipe)).carrying_rules(recipe.rule_name) for seed in seeds
        ]
    return [seed.carrying([path for path in seed.inputs(recipe) if path == "-"]) for seed in seeds]


def committed(row: Row) -> Row:
    """Puts a seed's files in their places, or else makes its row an error."""
    if row.written:
        try:
            with Outputs() as outputs:
                outputs.written = list(row.written)
        except LifebatchError as error:
            return failed(row.seed, error)
    return row


def _sweep(chunk: Chunk) -> None:
    templates = chunk.recipe.templates()
    paths = (seed.output(template).filled() for seed in chunk.seeds for template in templates)
    sweep(chunk.token, paths)
