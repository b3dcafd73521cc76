"""Many seeds, of which only the ending is wanted: their objects, lifespans or cycles.

One engine takes each small soup in turn, which is several times as quick as a run of its own. The
few that it cannot settle alone, and any other seed, go the usual way.
"""

from collections.abc import Callable, Iterator
from functools import partial

from lifebatch.analysis.settling.lifespan import QuickLifespans
from lifebatch.analysis.settling.until_settled import (
    UNSETTLED,
    census_of,
    check_can_settle,
    objects_by_shape,
    quick_census,
)
from lifebatch.analysis.side_runs import Plane
from lifebatch.batch.worker import Work
from lifebatch.core import PLANE
from lifebatch.core.cells import NO_CELLS, Grid
from lifebatch.engines import new_engine
from lifebatch.errors import LifebatchError, Warn
from lifebatch.files.staging import StagedFiles
from lifebatch.formats.plaintext.writing import digest
from lifebatch.limits import check_generation
from lifebatch.patterns import Pattern
from lifebatch.run.length_and_frames import Until
from lifebatch.run.one_seed import Task
from lifebatch.run.placing import place_seed
from lifebatch.run.recipe import Recipe
from lifebatch.run.rows import Row, row_of_run, row_or_failure
from lifebatch.run.seeds import SoupSeed
from lifebatch.run.soup_grid import soup_grid_for

# It takes a soup's label and cells, and gives None for the few that it cannot settle.
ShortCut = Callable[[str, Grid], Row | None]


def survey_for(recipe: Recipe) -> Work:
    match recipe.goal.until:
        case Until.SETTLED if not recipe.has_report:
            return partial(_survey, _to_objects, _row_of_census)
        case Until.SETTLED:
            return partial(_survey, _to_lifespan, row_of_run)
        case _:
            return partial(_survey, _to_cycle, row_of_run)


def _survey(
    make_short_cut: Callable[[Pattern, Recipe], ShortCut | None],
    usual_way: Callable[[Task, Recipe, StagedFiles], Row],
    tasks: Iterator[Task],
    recipe: Recipe,
    staged: StagedFiles,
) -> Iterator[Row]:
    try:
        grid = soup_grid_for(recipe.layout)
        blank = Pattern(grid=NO_CELLS, rule=grid.rule, topology=grid.topology)
        short_cut = None if grid.warnings or grid.layout.at else make_short_cut(blank, recipe)
    except LifebatchError:
        short_cut = None  # Each seed's own run will say what is wrong.
    for task in tasks:
        seed = task.seed
        cells = seed.cells if isinstance(seed, SoupSeed) else None
        try:
            row = short_cut(seed.label, cells) if short_cut and cells else None
        except LifebatchError:
            row = None
        yield row or usual_way(task, recipe, staged)


def _row_of_census(task: Task, recipe: Recipe, staged: StagedFiles) -> Row:
    """It skips the lifespan, which takes longer to find than the objects."""

    def count(warn: Warn) -> Row:
        start = place_seed(task.seed, recipe, task.inputs, warn).start
        is_soup = isinstance(task.seed, SoupSeed)
        objects = census_of(start, recipe.goal.limit, recipe.resources, warn, is_soup=is_soup)
        status = "unsettled" if UNSETTLED in objects else "ok"
        return Row(task.seed.label, status, objects=objects)

    return row_or_failure(count, task, recipe, staged)


def _to_objects(blank: Pattern, recipe: Recipe) -> ShortCut:
    objects_of = quick_census(blank, recipe.resources)
    limit = recipe.goal.limit

    def row(label: str, cells: Grid) -> Row | None:
        objects = objects_of(cells, limit)
        return None if objects is None else Row(label, objects=objects)

    return row


def _to_lifespan(blank: Pattern, recipe: Recipe) -> ShortCut:
    check_can_settle(blank.rule)
    plane = Plane.of(blank, recipe.resources)
    lifespans = QuickLifespans(plane)
    objects_in = objects_by_shape(plane)

    def row(label: str, cells: Grid) -> Row | None:
        remains = lifespans.remains_of(cells, recipe.goal.limit)
        if not remains:
            return None
        counted = remains.shapes if recipe.censuses else []
        objects = [code for shape in counted for code in objects_in(shape)]
        last = remains.last
        population = last.grid.population
        return Row(label, "ok", last.generation, population, digest=digest(last), objects=objects)

    return row


def _to_cycle(blank: Pattern, recipe: Recipe) -> ShortCut | None:
    """A soup that it misses is run again from its start, which wastes the try.

    More like that one may well follow, so no later soup is tried.
    """
    if not blank.topology or blank.topology == PLANE:
        return None
    limit = check_generation(recipe.goal.limit)
    engine = new_engine(blank.rule, blank.topology, recipe.resources)
    has_missed = False

    def row(label: str, cells: Grid) -> Row | None:
        nonlocal has_missed
        if has_missed:
            return None
        engine.load(cells)
        cycle = engine.find_cycle(limit)
        if not cycle:
            has_missed = True
            return None
        start, period = cycle
        grid = engine.snapshot()
        last = Pattern(grid=grid, rule=blank.rule, topology=blank.topology)
        return Row(label, "ok", start + period, grid.population, start, period, digest(last))

    return row
