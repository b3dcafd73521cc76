"""What a worker does: it runs a chunk of tasks, and gives a row for each."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

import lifebatch
from lifebatch.batch.tasks import Part, Soups
from lifebatch.errors import LifebatchError
from lifebatch.files.staging import StagedFiles
from lifebatch.patterns.soup import soups
from lifebatch.run.census import Census
from lifebatch.run.one_seed import Task
from lifebatch.run.recipe import Recipe
from lifebatch.run.rows import Row, row_of_run
from lifebatch.run.seeds import SoupSeed
from lifebatch.run.soup_grid import soup_grid_for

SMALL_SOUP = 1 << 16  # cells

# It gives a row for each task. It is pickled to reach a worker, so it cannot be a closure.
Work = Callable[[Iterator[Task], Recipe, StagedFiles], Iterator[Row]]


class Chunk(NamedTuple):
    work: Work
    tasks: Part
    recipe: Recipe
    token: str  # marks its temporary files
    is_remote: bool
    release: str = lifebatch.__version__


class Finished(NamedTuple):
    rows: list[Row]
    census: Census
    seconds: float = 0
    omitted_ok_rows: int = 0  # tasks that went well, and of which nothing more is wanted


def run_chunk(chunk: Chunk, progress: Callable[[int], None] | None = None) -> Finished:
    if chunk.release != lifebatch.__version__:
        raise LifebatchError(
            f"a worker runs lifebatch {lifebatch.__version__}, not {chunk.release}"
        )
    started = time.perf_counter()
    recipe = chunk.recipe._replace(resources=chunk.recipe.resources._replace(progress=progress))
    staged = StagedFiles(chunk.token, in_memory=chunk.is_remote)
    wants_every_row = recipe.has_report or len(chunk.tasks) == 1
    census = Census()
    rows = []
    for row in chunk.work(_with_cells(chunk.tasks, recipe), recipe, staged):
        census.add(row.seed, row.objects)
        if wants_every_row or not row.has_nothing_to_tell:
            rows.append(row._replace(objects=()) if row.objects else row)
    return Finished(rows, census, time.perf_counter() - started, len(chunk.tasks) - len(rows))


def run_each(tasks: Iterator[Task], recipe: Recipe, staged: StagedFiles) -> Iterator[Row]:
    return (row_of_run(task, recipe, staged) for task in tasks)


def _with_cells(tasks: Part, recipe: Recipe) -> Iterator[Task]:
    """Small soups are made in one go, since making each would cost more than running it."""
    with suppress(LifebatchError):  # Each soup's own run will say what is wrong.
        if isinstance(tasks, Soups) and len(tasks) > 1:
            box = soup_grid_for(recipe.layout).box
            if box.area <= SMALL_SOUP:
                cells = soups(tasks.keys, box, recipe.density, recipe.symmetry)
                return map(Task, map(SoupSeed, map(str, tasks.keys), cells))
    return iter(tasks)
