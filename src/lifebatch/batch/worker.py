"""What a worker does: it runs a chunk of tasks, and gives a row for each."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

import lifebatch
from lifebatch.batch.tasks import Part, Soups
from lifebatch.errors import LifebatchError
from lifebatch.files.staging import Outputs
from lifebatch.patterns.soup import soups
from lifebatch.run.census import Census
from lifebatch.run.one_seed import Task
from lifebatch.run.recipe import Recipe
from lifebatch.run.rows import Row, row_of_run
from lifebatch.run.seeds import SoupSeed
from lifebatch.run.soup_grid import soup_grid_for

SMALL_SOUP = 1 << 16  # cells

Progress = Callable[[int], None]
# It gives a row for each task. It has to be a module's own function, to reach a worker by name.
Work = Callable[[Iterator[Task], Recipe, Outputs], Iterator[Row]]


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
    untold: int = 0  # tasks that went well, and of which nothing more is wanted


def run_chunk(chunk: Chunk, progress: Progress | None = None) -> Finished:
    if chunk.release != lifebatch.__version__:
        raise LifebatchError(
            f"a worker runs lifebatch {lifebatch.__version__}, not {chunk.release}"
        )
    started = time.perf_counter()
    recipe = chunk.recipe._replace(resources=chunk.recipe.resources._replace(progress=progress))
    outputs = Outputs(chunk.token, in_memory=chunk.is_remote)
    wants_every_row = recipe.has_report or len(chunk.tasks) == 1
    census = Census()
    rows = []
    for row in chunk.work(_with_cells(chunk.tasks, recipe), recipe, outputs):
        census.add(row.seed, row.objects)
        if wants_every_row or not row.is_quiet:
            rows.append(row._replace(objects=()) if row.objects else row)
    return Finished(rows, census, time.perf_counter() - started, len(chunk.tasks) - len(rows))


def run_each(tasks: Iterator[Task], recipe: Recipe, outputs: Outputs) -> Iterator[Row]:
    return (row_of_run(task, recipe, outputs) for task in tasks)


def _with_cells(tasks: Part, recipe: Recipe) -> Iterator[Task]:
    """Small soups are made in one go, since making each would cost more than running it."""
    with suppress(LifebatchError):  # Each soup's own run will say what is wrong.
        if isinstance(tasks, Soups) and len(tasks) > 1:
            box = soup_grid_for(recipe.layout).box
            if box.area <= SMALL_SOUP:
                cells = soups(tasks.keys, box, recipe.density, recipe.symmetry)
                return map(Task, map(SoupSeed, map(str, tasks.keys), cells))
    return iter(tasks)
