"""The options of ``lifebatch run``, resolved once into all that its modes need."""

from enum import Enum, auto
from typing import NamedTuple

from lifebatch.batch.file_claims import FileClaims
from lifebatch.batch.folders import seeds_at
from lifebatch.batch.grading import grading_tasks
from lifebatch.batch.tasks import Tasks
from lifebatch.cli.early_errors import check_request
from lifebatch.cli.options import RunOptions
from lifebatch.cli.recipe import recipe_from, report_paths
from lifebatch.engines import chosen_vectors, usable_cores
from lifebatch.errors import LifebatchError, Warn
from lifebatch.run.one_seed import Task
from lifebatch.run.recipe import Recipe


class Mode(Enum):
    ONE_RUN = auto()
    BATCH = auto()
    SURVEY = auto()  # of many seeds, usually soups, for how they end and nothing else
    GRADING = auto()  # of a folder of programs' outputs, against one seed


class Request(NamedTuple):
    mode: Mode
    tasks: Tasks
    recipe: Recipe
    claims: FileClaims
    reports: tuple[str, ...]
    json_lines: tuple[str, ...]  # the reports and censuses that --to makes JSON Lines
    jobs: int
    scheduler: str | None


def resolve(paths: tuple[str, ...], options: RunOptions, warn: Warn) -> Request:
    """Refuses all that can be refused before any seed is run."""
    chosen_vectors()  # A bad LIFEBATCH_ENGINE is one error, and not one for each seed.
    seeds, folders = seeds_at(paths, has_others=bool(options.soup))
    tasks = Tasks([Task(seed) for seed in seeds], options.soup)
    has_range = any(isinstance(keys, range) for keys in options.soup)
    has_several_seeds = bool(folders) or has_range or tasks.count > 1
    if options.is_grading:
        if has_several_seeds:
            raise LifebatchError(
                "a folder for --expect-each is held to one seed, and there are several"
            )
        [task] = tasks
        tasks = Tasks(grading_tasks(task.seed, options.expect_each))
    has_several_rows = has_several_seeds or options.is_grading

    jobs = min(options.jobs or usable_cores(), tasks.count)
    threads = options.threads or (1 if options.scheduler else max(1, usable_cores() // jobs))
    recipe = recipe_from(options, several=has_several_rows, threads=threads, warn=warn)
    reports = tuple(report_paths(options, several=has_several_rows))
    check_request(recipe, tasks, reports, several=has_several_seeds)
    claims = FileClaims(recipe, tasks, reports)
    if folders and not recipe.is_quiet:
        from lifebatch.batch.unused_files import warnings_of_unused_files

        for warning in warnings_of_unused_files(seeds, folders, recipe, reports):
            warn(warning)

    if options.is_grading:
        mode = Mode.GRADING
    elif not has_several_seeds:
        mode = Mode.ONE_RUN
    else:
        mode = Mode.SURVEY if recipe.asks_only_how_seeds_end else Mode.BATCH
    json_lines = tuple(filter(options.makes_json_lines, [*reports, *recipe.censuses]))
    return Request(mode, claims.tasks, recipe, claims, reports, json_lines, jobs, options.scheduler)
