"""The options of ``lifebatch run``, resolved once into all that its modes need."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from lifebatch import formats
from lifebatch.batch.file_claims import FileClaims
from lifebatch.batch.folders import grading_tasks, has_a_folder, seeds_at
from lifebatch.batch.tasks import Tasks
from lifebatch.cli.options import RunOptions
from lifebatch.cli.recipe import recipe_from, report_paths
from lifebatch.engines import chosen_vectors, usable_cores
from lifebatch.errors import LifebatchError, Warn, naming
from lifebatch.files import fields_of
from lifebatch.run.length_and_frames import Until
from lifebatch.run.one_seed import Task
from lifebatch.run.recipe import Recipe


class Mode(Enum):
    ONE_RUN = auto()
    BATCH = auto()
    SURVEY = auto()  # of many seeds, usually soups, for how they end and nothing else
    GRADING = auto()  # of a folder of programs' outputs, against their seed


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
    if not options.update and has_a_folder(tasks, options.expect_each):
        options = options._replace(is_grading=True)
        _check_grading(options, several=has_several_seeds)
        tasks = Tasks(grading_tasks(tasks, options.expect_each, several=has_several_seeds))
    has_several_rows = has_several_seeds or options.is_grading

    jobs = min(options.jobs or usable_cores(), tasks.count)
    threads = options.threads or (1 if options.scheduler else max(1, usable_cores() // jobs))
    recipe = recipe_from(options, several=has_several_rows, threads=threads, warn=warn)
    reports = tuple(report_paths(options, several=has_several_rows))
    _check_request(recipe, tasks, reports, several=has_several_seeds and not options.is_grading)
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


def _check_grading(options: RunOptions, *, several: bool) -> None:
    if options.names_an_exporter or options.census:
        raise LifebatchError("a folder for --expect-each gives a --report, and no other output")
    for template in (*options.expect_each, *options.expect) if several else ():
        if not fields_of(template) & {"stem", "name"}:
            raise LifebatchError(
                f"{template}: it can be held to one seed, and there are several; put {{stem}} or "
                "{name} in the path"
            )


def _check_request(recipe: Recipe, tasks: Tasks, reports: Sequence[str], *, several: bool) -> None:
    """Refuses a request that would be wrong whatever its seeds held."""
    _check_rule(recipe)
    for output in recipe.outputs:
        output.export.check(None)
    _check_no_option_is_a_path(recipe)
    if several:
        _check_each_seed_has_its_own_files(recipe)
    _check_whole_runs_have_one_file(recipe, reports)
    _check_formats_of_goldens(recipe)
    _check_standard_input_is_read_once(recipe, tasks)


def _check_rule(recipe: Recipe) -> None:
    if recipe.goal.until is Until.SETTLED and recipe.layout.rule:
        from lifebatch.analysis.settling.until_settled import check_can_settle

        check_can_settle(recipe.layout.rule)


def _check_no_option_is_a_path(recipe: Recipe) -> None:
    for path in [*recipe.all_templates(), *recipe.censuses]:
        if path.startswith("--"):
            raise LifebatchError(f"{path} is an option, but a path was expected before it")
        fields_of(path)  # This refuses a field that is unknown.


def _check_each_seed_has_its_own_files(recipe: Recipe) -> None:
    for template in recipe.all_templates():
        if not fields_of(template) & {"stem", "name"}:
            raise LifebatchError(
                f"{template}: with several seeds, each needs its own file; put {{stem}} or "
                "{name} in the path"
            )


def _check_whole_runs_have_one_file(recipe: Recipe, reports: Sequence[str]) -> None:
    for path in [*recipe.censuses, *(golden.path for golden in recipe.expectations.goldens)]:
        if "{gen}" in path:
            raise LifebatchError(
                f"{path}: this is one file for a whole run, so it cannot have {{gen}}"
            )
    for path in reports:
        if fields_of(path):
            raise LifebatchError(f"{path}: --report is one file for all the seeds, with no {{...}}")


def _check_formats_of_goldens(recipe: Recipe) -> None:
    for golden in recipe.expectations.goldens:
        if golden.update_as:
            with naming(golden.path):
                formats.format_named(golden.update_as)


def _check_standard_input_is_read_once(recipe: Recipe, tasks: Tasks) -> None:
    paths = list({task.seed.path for task in tasks.listed})
    paths += [task.graded_file for task in tasks.listed]
    paths += [golden.path for golden in recipe.expectations.goldens if golden.is_read]
    if paths.count("-") > 1:
        raise LifebatchError("standard input can be only one of the seed and the golden files")
