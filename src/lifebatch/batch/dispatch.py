"""Many seeds, in order, over any pool of workers: in chunks, with a bounded number in flight.

Workers only stage their outputs. The process that asked commits them as it takes each result, so a
job that is run twice, or is cut short, has changed nothing.
"""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol, TypeVar

import lifebatch
from lifebatch.batch.census import Census
from lifebatch.errors import LifebatchError
from lifebatch.job.inputs import Seed, Seeds, SoupRange, fetched
from lifebatch.job.job import Job, Progress
from lifebatch.job.recipe import Recipe
from lifebatch.job.result import Result, failed
from lifebatch.job.staging import Outputs, new_token, sweep

Ticket = TypeVar("Ticket")

CHUNK_SECONDS, MAX_CHUNK = 0.05, 1024
CHUNKS_PER_WORKER = 4


@dataclass(frozen=True)
class Chunk:
    seeds: Sequence[Seed] | SoupRange
    recipe: Recipe
    token: str  # marks its temporary files
    is_remote: bool
    release: str = lifebatch.__version__


@dataclass(frozen=True)
class Finished:
    results: list[Result]
    seconds: float = 0
    untold: int = 0  # seeds that went well, and of which nothing more is wanted
    census: Census = field(default_factory=Census)


def run_chunk(chunk: Chunk, progress: Progress | None = None) -> Finished:
    if chunk.release != lifebatch.__version__:
        raise LifebatchError(
            f"a worker runs lifebatch {lifebatch.__version__}, not {chunk.release}"
        )
    started, recipe = time.perf_counter(), chunk.recipe
    job = Job(recipe, Outputs(chunk.token, in_memory=chunk.is_remote), progress)
    results = list(job.run_all(chunk.seeds))
    told = (
        results
        if recipe.wants_rows
        else [each for each in results if not each.is_quiet] or results[-1:]
    )
    return Finished(told, time.perf_counter() - started, len(chunk.seeds) - len(told), job.census)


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

    size, is_remote = 1, False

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
    window, size, sent = CHUNKS_PER_WORKER * pool.size, 1, 0
    try:
        while sent < seeds.count or in_flight:
            while sent < seeds.count and len(in_flight) < window:
                # Near the end, smaller chunks keep every worker busy.
                taken = seeds.part(sent, max(1, min(size, (seeds.count - sent) // window)))
                if recipe.goldens or not isinstance(taken, SoupRange):
                    taken = [_packed(seed, recipe, pool) for seed in taken]
                chunk = Chunk(taken, recipe, new_token(), pool.is_remote)
                in_flight.append((chunk, pool.submit(chunk)))
                sent += len(taken)
            chunk, ticket = in_flight[0]
            try:
                finished = pool.wait(ticket)
            except WorkerDied:
                yield from _one_by_one(pool, chunk)
            else:
                affordable = int(len(chunk.seeds) * CHUNK_SECONDS / max(finished.seconds, 1e-6))
                size = min(affordable, 2 * size + 1, MAX_CHUNK)
                yield finished
            in_flight.popleft()
    finally:
        pool.close()
        for chunk, _ in in_flight:
            _sweep(chunk)


def _one_by_one(pool: Pool[Ticket], chunk: Chunk) -> Iterator[Finished]:
    """Alone, a seed that loses its worker again can only have itself to blame."""
    _sweep(chunk)
    for seed in chunk.seeds:
        alone = replace(chunk, seeds=[seed])
        try:
            yield pool.wait(pool.submit(alone))
        except WorkerDied as death:
            _sweep(alone)
            yield Finished([failed(seed.label, LifebatchError(str(death)))])


def _packed(seed: Seed, recipe: Recipe, pool: Pool[Ticket]) -> Seed:
    """With the inputs that its worker could not read for itself."""
    paths = [
        path for path in recipe.inputs(seed) if pool.is_remote or (path == "-" and pool.size > 1)
    ]
    carried = {path: fetched(path) for path in paths if path not in seed.carried}
    return replace(seed, carried={**carried, **seed.carried}) if carried else seed


def committed(result: Result) -> Result:
    if result.written:
        try:
            with Outputs() as outputs:
                outputs.written = list(result.written)
        except LifebatchError as error:
            return failed(result.seed, error)
    return result


def _sweep(chunk: Chunk) -> None:
    templates = chunk.recipe.templates()
    sweep(chunk.token, (seed.output(t).filled() for seed in chunk.seeds for t in templates))
