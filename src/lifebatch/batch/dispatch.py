"""Many seeds, in order, over any pool of workers: in chunks, with a bounded number in flight.

Workers only stage their outputs. The process that asked commits them as it takes each row, so a
chunk that is run twice, or is cut short, has changed nothing.
"""

from collections import deque
from collections.abc import Generator, Iterator, Sequence
from typing import Protocol, TypeVar

from lifebatch.batch import Seeds, Soups
from lifebatch.batch.worker import Chunk, Finished, Progress, Row, failed, run_chunk
from lifebatch.errors import LifebatchError
from lifebatch.files.staging import Outputs, new_token, sweep
from lifebatch.run.recipe import Recipe
from lifebatch.run.seed import Seed

Ticket = TypeVar("Ticket")

CHUNK_SECONDS = 0.05
MAX_CHUNK = 1024  # seeds
CHUNKS_PER_WORKER = 4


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
            if row.ran_a_table_afar:
                from lifebatch.formats.rule_names import check_loses_no_table

                for output in row.written:
                    check_loses_no_table(output.path)
            with Outputs() as outputs:
                outputs.written = list(row.written)
        except LifebatchError as error:
            return failed(row.seed, error)
    return row


def _sweep(chunk: Chunk) -> None:
    templates = chunk.recipe.templates()
    paths = (seed.output(template).filled() for seed in chunk.seeds for template in templates)
    sweep(chunk.token, paths)
