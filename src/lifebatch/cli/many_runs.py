"""The modes of ``lifebatch run`` that hand their tasks to a pool: a batch, a survey and grading."""

from collections.abc import Generator
from contextlib import closing
from typing import Any

from lifebatch.batch.dispatch import Pool, ThisProcess, committed, run_on
from lifebatch.batch.worker import Finished, Work, run_each
from lifebatch.cli.console import Console
from lifebatch.cli.reporting import Reporting, reaches_the_terminal
from lifebatch.cli.request import Mode, Request
from lifebatch.files.staging import StagedFiles


def many_runs(request: Request, console: Console) -> int:
    """Each task's files are committed as its row comes, and the reports at the end."""
    count = request.tasks.count
    noun = "outputs" if request.mode is Mode.GRADING else "seeds"
    is_in_the_way = reaches_the_terminal([*request.recipe.templates(), *request.reports])
    advance_bar = None if is_in_the_way else console.progress(count, noun)
    with (
        closing(on_a_pool(request)) as chunks,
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


def on_a_pool(request: Request) -> Generator[Finished, None, None]:
    work: Work = run_each
    if request.mode is Mode.SURVEY:
        from lifebatch.batch.soup_survey import survey_for

        work = survey_for(request.recipe)
    pool: Pool[Any] = ThisProcess()
    # Dask and multiprocessing are slow to import.
    if request.scheduler:
        from lifebatch.batch.dask_pool import DaskPool

        pool = DaskPool(request.scheduler)
    elif request.jobs > 1:
        from lifebatch.batch.process_pool import ProcessPool

        pool = ProcessPool(request.jobs)
    return run_on(pool, work, request.tasks, request.recipe)
