"""Carries out ``lifebatch run``. Its mode is chosen once, and each is a short function here."""

from collections.abc import Generator
from contextlib import closing
from typing import Any

from lifebatch.batch.dispatch import Pool, ThisProcess, committed, run_on
from lifebatch.batch.worker import Finished, Work, run_each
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
    match request.mode:
        case Mode.ONE_RUN:
            return one_run(request, console)
        case Mode.BATCH:
            return many_runs(request, console, run_each, "seeds")
        case Mode.SURVEY:
            from lifebatch.batch.soup_survey import survey_for

            return many_runs(request, console, survey_for(request.recipe), "seeds")
        case Mode.GRADING:
            return many_runs(request, console, run_each, "outputs")


def one_run(request: Request, console: Console) -> int:
    """The seed's files wait for its reports, so that all of them appear or none."""
    with StagedFiles() as staged, Reporting(request, console, staged) as reporting:
        if request.scheduler:
            with closing(_on_a_pool(request, run_each)) as chunks:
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


def many_runs(request: Request, console: Console, work: Work, noun: str) -> int:
    """Each task's files are committed as its row comes, and the reports at the end."""
    count = request.tasks.count
    is_in_the_way = reaches_the_terminal([*request.recipe.templates(), *request.reports])
    advance_bar = None if is_in_the_way else console.progress(count, noun)
    with (
        closing(_on_a_pool(request, work)) as chunks,
        StagedFiles() as staged,
        Reporting(request, console, staged) as reporting,
    ):
        for finished in chunks:
            rows = [committed(request.claims.admit(row)) for row in finished.rows]
            reporting.add(rows, omitted_ok_rows=finished.omitted_ok_rows)
            reporting.census.merge(finished.census)
            if advance_bar:
                advance_bar(len(rows) + finished.omitted_ok_rows)
    tally = ", ".join(f"{number} {status}" for status, number in reporting.statuses.items())
    reporting.summarise(f"{count} {noun}: {tally}")
    return reporting.exit_status


def _on_a_pool(request: Request, work: Work) -> Generator[Finished, None, None]:
    pool: Pool[Any] = ThisProcess()
    # Dask and multiprocessing are slow to import.
    if request.scheduler:
        from lifebatch.batch.dask_pool import DaskPool

        pool = DaskPool(request.scheduler)
    elif request.jobs > 1:
        from lifebatch.batch.process_pool import ProcessPool

        pool = ProcessPool(request.jobs)
    return run_on(pool, work, request.tasks, request.recipe)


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
