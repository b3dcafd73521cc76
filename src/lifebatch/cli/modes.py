"""Carries out ``lifebatch run``. One seed is run here, and any more in ``many_runs``."""

from contextlib import closing

from lifebatch.cli.console import Console
from lifebatch.cli.reporting import Reporting, reaches_the_terminal
from lifebatch.cli.request import Mode, Request
from lifebatch.files.staging import StagedFiles
from lifebatch.run.length_and_frames import Until
from lifebatch.run.recipe import Recipe
from lifebatch.run.rows import Row, row_of_run


def carry_out(request: Request, console: Console) -> int:
    """Returns the exit status."""
    if not request.scheduler:
        console.warn_if_slow_for_lack_of_c(is_sure_to_be=request.recipe.goal.until is Until.SETTLED)
    if request.mode is Mode.ONE_RUN:
        return one_run(request, console)
    from lifebatch.cli.many_runs import many_runs

    return many_runs(request, console)


def one_run(request: Request, console: Console) -> int:
    """The seed's files wait for its reports, so that all of them appear or none."""
    with StagedFiles() as staged, Reporting(request, console, staged) as reporting:
        if request.scheduler:
            from lifebatch.cli.many_runs import on_a_pool

            with closing(on_a_pool(request)) as chunks:
                [finished] = chunks
            [row] = finished.rows
            reporting.census.merge(finished.census)
        else:
            [task] = request.tasks
            row = row_of_run(task, _with_a_bar(request, console), StagedFiles())
            reporting.census.add(row.seed, row.objects)
        row = request.claims.admit(row)
        staged.written += row.written
        reporting.add([row])
    if row.status != "error":
        reporting.summarise(_in_words(row))
    return reporting.exit_status


def _with_a_bar(request: Request, console: Console) -> Recipe:
    """A bar must not be drawn through output, so then it is shown only during a search."""
    recipe = request.recipe
    is_in_the_way = reaches_the_terminal([*recipe.templates(), *request.reports])
    if recipe.expectations.sets_the_length or (is_in_the_way and not recipe.goal.until):
        return recipe
    resources = recipe.resources._replace(
        progress=console.progress(recipe.goal.limit, "generations"),
        on_search_end=console.end_progress if is_in_the_way else None,
    )
    return recipe._replace(resources=resources)


def _in_words(row: Row) -> str:
    words = f"{row.setting}, generation {row.generation}, population {row.population}"
    return f"{words}, period {row.period} from {row.cycle_start}" if row.period else words
