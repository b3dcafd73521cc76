"""Many seeds, in order, over any pool of workers: in chunks, with a bounded number in flight.

Workers only stage their outputs. The process that asked commits them as it takes each result, so a
job that is run twice, or is cut short, has changed nothing.
"""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import TYPE_CHECKING, Protocol

import lifebatch
from lifebatch.batch.inputs import Seed, Seeds, fetched
from lifebatch.batch.job import Progress, run_job
from lifebatch.batch.recipe import Recipe
from lifebatch.batch.result import Result, failed
from lifebatch.errors import LifebatchError
from lifebatch.files.staging import Outputs, new_token, sweep

if TYPE_CHECKING:
    from concurrent.futures import Future

CHUNK_SECONDS, MAX_CHUNK = 0.05, 256
CHUNKS_PER_WORKER = 4


@dataclass(frozen=True)
class Chunk:
    seeds: Sequence[Seed]
    recipe: Recipe
    token: str  # marks its temporary files
    is_remote: bool
    release: str = lifebatch.__version__


@dataclass(frozen=True)
class Finished:
    results: list[Result]
    seconds: float


def run_chunk(chunk: Chunk, progress: Progress | None = None) -> Finished:
    if chunk.release != lifebatch.__version__:
        raise LifebatchError(
            f"a worker runs lifebatch {lifebatch.__version__}, not {chunk.release}"
        )
    started, outputs = time.perf_counter(), Outputs(chunk.token, in_memory=chunk.is_remote)
    results = [run_job(seed, chunk.recipe, outputs, progress) for seed in chunk.seeds]
    return Finished(results, time.perf_counter() - started)


class WorkerDied(Exception):
    """A chunk was lost with a worker, which it may or may not have killed."""


class Pool(Protocol):
    size: int
    is_remote: bool

    def submit(self, chunk: Chunk) -> Future[Finished]: ...

    def wait(self, future: Future[Finished]) -> Finished:
        """Raises ``WorkerDied``, after which the pool is still usable."""

    def close(self) -> None:
        """Stops whatever is still running."""


def run_here(
    seeds: Seeds, recipe: Recipe, progress: Progress | None = None
) -> Generator[Result, None, None]:
    for seed in seeds:
        chunk = Chunk([seed], recipe, new_token(), is_remote=False)
        try:
            yield run_job(seed, recipe, Outputs(chunk.token), progress)
        except BaseException:
            _sweep(chunk)
            raise


def run_on(pool: Pool, seeds: Seeds, recipe: Recipe) -> Generator[Result, None, None]:
    waiting = (_packed(seed, recipe, pool.is_remote) for seed in seeds)
    in_flight: deque[tuple[Chunk, Future[Finished]]] = deque()
    window, size, unsent = CHUNKS_PER_WORKER * pool.size, 1, seeds.count
    try:
        while unsent or in_flight:
            while unsent and len(in_flight) < window:
                # Near the end, smaller chunks keep every worker busy.
                taken = list(islice(waiting, max(1, min(size, unsent // window))))
                chunk = Chunk(taken, recipe, new_token(), pool.is_remote)
                in_flight.append((chunk, pool.submit(chunk)))
                unsent -= len(taken)
            chunk, future = in_flight[0]
            try:
                finished = pool.wait(future)
            except WorkerDied:
                yield from _one_by_one(pool, chunk)
            else:
                affordable = int(len(chunk.seeds) * CHUNK_SECONDS / max(finished.seconds, 1e-6))
                size = min(affordable, 2 * size + 1, MAX_CHUNK)
                yield from finished.results
            in_flight.popleft()
    finally:
        pool.close()
        for chunk, _ in in_flight:
            _sweep(chunk)


def _one_by_one(pool: Pool, chunk: Chunk) -> Iterator[Result]:
    """Alone, a seed that loses its worker again can only have itself to blame."""
    _sweep(chunk)
    for seed in chunk.seeds:
        alone = replace(chunk, seeds=[seed])
        try:
            yield pool.wait(pool.submit(alone)).results[0]
        except WorkerDied as death:
            _sweep(alone)
            yield failed(seed.label, LifebatchError(str(death)))


def _packed(seed: Seed, recipe: Recipe, is_remote: bool) -> Seed:
    """With the inputs that its worker could not read for itself."""
    paths = [path for path in recipe.inputs(seed) if is_remote or path == "-"]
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
