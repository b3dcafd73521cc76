"""Carries out ``lifebatch run``: picks where the seeds run, and tells of each result."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, closing
from typing import TYPE_CHECKING, Any

from lifebatch.batch import Seeds
from lifebatch.batch.dispatch import Pool, ThisProcess, committed, run_on
from lifebatch.batch.file_claims import Guard, check_recipe
from lifebatch.batch.worker import Finished, Progress, Row
from lifebatch.cli import DONE, ERROR, MISMATCH
from lifebatch.cli.console import Console
from lifebatch.cli.options import RunOptions
from lifebatch.cli.recipe import recipe_from, report_paths
from lifebatch.engines import chosen_vectors, usable_cores
from lifebatch.files import descriptor_of, is_direct
from lifebatch.files.staging import Outputs
from lifebatch.run.recipe import Recipe, Until

if TYPE_CHECKING:
    from lifebatch.batch.report import Report

MOST_NAMED_FILES = 4  # in the summary


def run_seeds(paths: Sequence[str], options: RunOptions, console: Console) -> int:
    """Returns the exit status."""
    chosen_vectors()  # A bad LIFEBATCH_ENGINE is one error, and not one for each seed.
    seeds = Seeds(paths, options.soup)
    if options.is_marking:
        from lifebatch.batch.grading import hold_to_each

        hold_to_each(seeds, options.expect_each)
    jobs = min(options.jobs or usable_cores(), seeds.count)
    threads = _threads_for_each(jobs, options)
    recipe = recipe_from(options, several=seeds.are_several, threads=threads, warn=console.warn)
    reports = report_paths(options, several=seeds.are_several)
    check_recipe(recipe, seeds, reports)
    guard = Guard(recipe, seeds, reports)
    if recipe.advises and seeds.folders:
        from lifebatch.batch.unused_files import warnings_of_unused_files

        for warning in warnings_of_unused_files(seeds, recipe, reports):
            console.warn(warning)

    if not options.scheduler:
        console.warn_if_slow_for_lack_of_c(is_sure_to_be=recipe.goal.until is Until.SETTLED)
    teller = _Teller(console, seeds, recipe, reports)
    if teller.on_search_end and not options.scheduler:
        resources = recipe.resources._replace(on_search_end=teller.on_search_end)
        recipe = recipe._replace(resources=resources)
    pool = _pool(jobs, options.scheduler, teller.generations_done)
    with closing(run_on(pool, seeds, recipe)) as chunks, Outputs() as outputs, ExitStack() as files:
        writers = _open_reports(reports, options, seeds, recipe, outputs, files)
        census = None
        for finished in chunks:
            rows = _take_files(finished, guard, None if seeds.are_several else outputs)
            teller.tell(rows, finished.untold)
            for writer in writers:
                writer.add(rows)
            if census and finished.census:
                census.add_later(finished.census)
            census = census or finished.census
        console.erase_bar()  # The census may be about to take its place.
        for writer in writers:
            writer.finish()
        if census and teller.statuses["error"] < seeds.count:
            for path in recipe.shared_censuses:
                census.write(path, outputs, as_json_lines=options.makes_json_lines(path))
    teller.summarise()
    return teller.exit_status


def _threads_for_each(jobs: int, options: RunOptions) -> int:
    if options.threads:
        return options.threads
    return 1 if options.scheduler else max(1, usable_cores() // jobs)


def _pool(jobs: int, scheduler: str | None, progress: Progress | None) -> Pool[Any]:
    if scheduler:
        from lifebatch.batch.dask_pool import DaskPool

        return DaskPool(scheduler)
    if jobs == 1:
        return ThisProcess(progress)
    from lifebatch.batch.process_pool import ProcessPool

    return ProcessPool(jobs)


def _open_reports(
    paths: Sequence[str],
    options: RunOptions,
    seeds: Seeds,
    recipe: Recipe,
    outputs: Outputs,
    files: ExitStack,
) -> list["Report"]:
    if not paths:
        return []
    from lifebatch.batch.report import open_report

    return [
        open_report(
            path,
            outputs,
            files,
            seeds,
            generations=recipe.goal.limit,
            as_json_lines=options.makes_json_lines(path),
        )
        for path in paths
    ]


def _take_files(finished: Finished, guard: Guard, waiting: Outputs | None) -> list[Row]:
    """Commits each seed's files, or else adds them to ``waiting``.

    The files of a lone seed wait there for the reports, so that all of them appear or none.
    """
    rows = [guard.admit(row) for row in finished.rows]
    if not waiting:
        return [committed(row) for row in rows]
    for row in rows:
        waiting.written += row.written
    return rows


class _Teller:
    """Tells the user how it is going: warnings and errors, a bar, and a summary."""

    def __init__(
        self, console: Console, seeds: Seeds, recipe: Recipe, reports: Sequence[str]
    ) -> None:
        self.statuses: Counter[str] = Counter()
        self._console = console
        self._seeds = seeds
        self._tables = [*reports, *recipe.shared_censuses]
        self._named_files: list[str] = []
        self._file_count = 0
        self._said: set[str] = set()
        self._last_row: Row | None = None

        self.generations_done: Progress | None = None
        self._seeds_done: Progress | None = None
        self.on_search_end: Callable[[], None] | None = None
        # A bar must not be drawn through output. A shared census comes only after all the work.
        is_in_the_way = _reaches_the_terminal([*recipe.templates(), *reports])
        if seeds.are_several:
            if not is_in_the_way:
                self._seeds_done = console.progress(seeds.count, "seeds")
        elif not recipe.runs_to_goldens and (recipe.goal.until or not is_in_the_way):
            self.generations_done = console.progress(recipe.goal.limit, "generations")
            if self.generations_done and is_in_the_way:
                self.on_search_end = console.end_progress

    @property
    def exit_status(self) -> int:
        if self.statuses["error"]:
            return ERROR
        return MISMATCH if self.statuses["mismatch"] else DONE

    def tell(self, rows: Sequence[Row], untold: int) -> None:
        if untold:
            self.statuses["ok"] += untold
        self.statuses.update(row.status for row in rows)
        for row in rows:
            self._last_row = row
            if not row.is_quiet:
                self._tell_of(row)
        if self._seeds_done:
            self._seeds_done(len(rows) + untold)

    def _tell_of(self, row: Row) -> None:
        self._file_count += len(row.written)
        if self._file_count <= MOST_NAMED_FILES:
            self._named_files += [file.path for file in row.written]
        for warning in row.warnings:
            if warning not in self._said:
                self._console.warn(warning)
            if self._seeds.is_marking:
                self._said.add(warning)  # Every row has the same seed, and so its warnings.
        if row.error:
            self._console.error(row.error)

    def summarise(self) -> None:
        row = self._last_row
        if self._seeds.are_several:
            counts = ", ".join(f"{count} {status}" for status, count in self.statuses.items())
            what = "outputs" if self._seeds.is_marking else "seeds"
            line = f"{self._seeds.count} {what}: {counts}"
        elif row and row.status != "error":
            line = f"{row.setting}, generation {row.generation}, population {row.population}"
            if row.period:
                line += f", period {row.period} from {row.cycle_start}"
        else:
            return
        files = self._named_files
        if self._file_count > MOST_NAMED_FILES:
            files = [f"{self._file_count} files"]
        files = files + [path for path in self._tables if not is_direct(path)]
        if files:
            line += f"; wrote {', '.join(files)}"
        self._console.summary(line)


def _reaches_the_terminal(paths: Iterable[str]) -> bool:
    return os.isatty(1) and any(descriptor_of(path) == 1 for path in paths)
