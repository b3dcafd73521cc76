"""Many seeds, in order, over any pool of workers: in chunks, with a bounded number in flight.

Workers only stage their outputs. The process that asked commits them as it takes each row, so a
chunk that is run twice, or is cut short, has changed nothing.
"""

from collections import deque
from collections.abc import Generator, Iterator
from typing import Protocol, TypeVar

from lifebatch.batch.tasks import Part, Soups, Tasks
from lifebatch.batch.worker import Chunk, Finished, Work, run_chunk
from lifebatch.errors import LifebatchError
from lifebatch.files.staging import StagedFiles, new_token, sweep
from lifebatch.formats.rule_names import check_loses_no_table
from lifebatch.run.census import Census
from lifebatch.run.one_seed import Task
from lifebatch.run.recipe import Recipe
from lifebatch.run.rows import Row, failed
from lifebatch.run.seeds import RefusedSeed, output_path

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

    def submit(self, chunk: Chunk) -> Chunk:
        return chunk

    def wait(self, chunk: Chunk) -> Finished:
        return run_chunk(chunk)

    def close(self) -> None:
        pass


def run_on(
    pool: Pool[Ticket], work: Work, tasks: Tasks, recipe: Recipe
) -> Generator[Finished, None, None]:
    in_flight: deque[tuple[Chunk, Ticket]] = deque()
    most_in_flight = CHUNKS_PER_WORKER * pool.size
    chunk_size = 1
    sent = 0
    try:
        while sent < tasks.count or in_flight:
            while sent < tasks.count and len(in_flight) < most_in_flight:
                # Near the end, smaller chunks keep every worker busy.
                fair_share = (tasks.count - sent) // most_in_flight
                part = tasks.part(sent, max(1, min(chunk_size, fair_share)))
                chunk = Chunk(
                    work, _with_inputs(part, recipe, pool), recipe, new_token(), pool.is_remote
                )
                in_flight.append((chunk, pool.submit(chunk)))
                sent += len(part)
            chunk, ticket = in_flight[0]
            try:
                finished = pool.wait(ticket)
            except WorkerDied:
                yield from _one_by_one(pool, chunk)
            else:
                affordable = int(len(chunk.tasks) * CHUNK_SECONDS / max(finished.seconds, 1e-6))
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
    for task in chunk.tasks:
        alone = chunk._replace(tasks=[task])
        try:
            yield pool.wait(pool.submit(alone))
        except WorkerDied as death:
            _sweep(alone)
            row = failed(task.seed.label, LifebatchError(str(death)), task.graded_file)
            yield Finished([row], Census())


def _with_inputs(tasks: Part, recipe: Recipe, pool: Pool[Ticket]) -> Part:
    """The tasks, with any inputs that their worker could not read for itself."""
    reads_nothing = isinstance(tasks, Soups) and not recipe.expectations.goldens
    if isinstance(pool, ThisProcess) or reads_nothing:
        return tasks
    return [_carrying_inputs(task, recipe, is_remote=pool.is_remote) for task in tasks]


def _carrying_inputs(task: Task, recipe: Recipe, *, is_remote: bool) -> Task:
    if isinstance(task.seed, RefusedSeed):
        return task
    goldens = recipe.expectations_for(task.seed, task.graded_file).goldens
    paths = [task.seed.path, *(golden.path for golden in goldens if golden.is_read)]
    if not is_remote:
        return task._replace(inputs=task.inputs.carrying(["-"])) if "-" in paths else task
    inputs = task.inputs.carrying(filter(None, paths))
    return task._replace(inputs=inputs.carrying_rules(task.seed.path, recipe.rule_name))


def committed(row: Row) -> Row:
    """Puts a seed's files in their places, or else makes its row an error."""
    if row.written:
        try:
            if row.ran_a_table_afar:
                for output in row.written:
                    check_loses_no_table(output.path)
            with StagedFiles() as staged:
                staged.written = list(row.written)
        except LifebatchError as error:
            return failed(row.seed, error)
    return row


def _sweep(chunk: Chunk) -> None:
    templates = chunk.recipe.templates()
    paths = (output_path(task.seed, each).filled() for task in chunk.tasks for each in templates)
    sweep(chunk.token, paths)
