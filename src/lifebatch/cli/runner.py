"""Carries out ``lifebatch run``: picks where the seeds run, and tells of each result."""

import os
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack, closing
from typing import Any

from lifebatch.batch.census import Census
from lifebatch.batch.dispatch import Pool, ThisProcess, committed, run_on
from lifebatch.batch.guard import Guard, check_recipe
from lifebatch.batch.orphans import orphans
from lifebatch.batch.report import Report
from lifebatch.cli.console import Console
from lifebatch.cli.run_options import RunOptions
from lifebatch.cli.run_recipe import recipe_from, report_paths
from lifebatch.cli.status import DONE, ERROR, MISMATCH
from lifebatch.engines import chosen_vectors, usable_cores
from lifebatch.errors import LifebatchError
from lifebatch.job.inputs import Seeds
from lifebatch.job.job import Progress
from lifebatch.job.result import Result
from lifebatch.job.staging import Outputs, descriptor_of, is_direct

NAMED_FILES = 4


def run_seeds(paths: Sequence[str], options: RunOptions, console: Console) -> int:
    chosen_vectors()  # a bad override is one error, not one for each seed
    seeds = Seeds(paths, options.soup)
    jobs = min(options.jobs or usable_cores(), seeds.count)
    threads = options.threads or (1 if options.scheduler else max(1, usable_cores() // jobs))
    recipe = recipe_from(options, several=seeds.are_several, threads=threads, warn=console.warn)
    reports = report_paths(options, several=seeds.are_several)
    check_recipe(recipe, seeds, reports)
    guard = Guard(recipe, seeds, reports)
    if options.scheduler and options.play:
        raise LifebatchError("--play draws on this terminal, so it cannot run on a --scheduler")

    for path in orphans(recipe, seeds, reports) if recipe.advises else ():
        console.warn(f"{path}: no seed accounts for this golden file")

    # A bar would be drawn through whatever else is written to the terminal.
    written = [*recipe.templates(), *reports, *recipe.shared_censuses]
    has_bar = not (os.isatty(1) and any(descriptor_of(path) == 1 for path in written))
    teller = _Teller(console, seeds, has_bar)
    running = run_on(
        _pool(
            jobs,
            options.scheduler,
            teller.generations_bar(0 if recipe.runs_to_goldens else recipe.goal.limit),
        ),
        seeds,
        recipe,
    )
    with closing(running), Outputs() as outputs, ExitStack() as streams:
        writers = [Report(path, outputs, streams) for path in reports]
        census = Census()
        for finished in running:
            census.add_later(finished.census)
            results = list(map(guard.admit, finished.results))
            if seeds.are_several:
                results = list(map(committed, results))
            else:  # a lone seed's files wait for the reports, so that all appear or none does
                outputs.written += results[0].written
            teller.count(results, finished.untold)
            for writer in writers:
                writer.add(results)
        for writer in writers:
            writer.finish()
        if teller.statuses["error"] < seeds.count:
            for path in recipe.shared_censuses:
                census.write(path, outputs)
    teller.summarise([*reports, *recipe.shared_censuses])
    return ERROR if teller.statuses["error"] else MISMATCH if teller.statuses["mismatch"] else DONE


def _pool(jobs: int, scheduler: str | None, progress: Progress | None) -> Pool[Any]:
    if scheduler:
        from lifebatch.batch.cluster import DaskPool

        return DaskPool(scheduler)
    if jobs == 1:
        return ThisProcess(progress)
    from lifebatch.batch.processes import ProcessPool

    return ProcessPool(jobs)


class _Teller:
    def __init__(self, console: Console, seeds: Seeds, has_bar: bool) -> None:
        self.statuses: Counter[str] = Counter()
        self._console, self._seeds, self._has_bar = console, seeds, has_bar
        self._seed_done = console.progress(seeds.count * (has_bar and seeds.are_several), "seeds")
        self._files: list[str] = []
        self._file_count = 0

    def generations_bar(self, total: int) -> Progress | None:
        return self._console.progress(
            total * (self._has_bar and not self._seeds.are_several), "generations"
        )

    def count(self, results: Sequence[Result], untold: int) -> None:
        self.statuses.update(["ok"] * untold + [result.status for result in results])
        self._last = results[-1]
        for result in results:
            if result.is_quiet:
                continue
            self._file_count += len(result.written)
            self._files = [*self._files, *(file.path for file in result.written)][:NAMED_FILES]
            for warning in result.warnings:
                self._console.warn(warning)
            if result.error:
                self._console.error(result.error)
        if self._seed_done:
            self._seed_done(len(results) + untold)

    def summarise(self, reports: Sequence[str]) -> None:
        last = self._last
        if self._seeds.are_several:
            counts = ", ".join(f"{count} {status}" for status, count in self.statuses.items())
            line = f"{self._seeds.count} seeds: {counts}"
        elif last.status == "error":
            return
        else:
            line = f"{last.setting}, generation {last.generation}, population {last.population}"
            line += f", period {last.period} from {last.cycle_start}" if last.period else ""
        files = self._files if self._file_count <= NAMED_FILES else [f"{self._file_count} files"]
        files = [*files, *(path for path in reports if not is_direct(path))]
        self._console.summary(line + (f"; wrote {', '.join(files)}" if files else ""))
