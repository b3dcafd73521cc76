"""Refuses a request that would be wrong whatever its seeds held."""

from collections.abc import Sequence

from lifebatch import formats
from lifebatch.batch.tasks import Tasks
from lifebatch.errors import LifebatchError, naming
from lifebatch.files import fields_of
from lifebatch.run.length_and_frames import Until
from lifebatch.run.recipe import Recipe


def check_request(recipe: Recipe, tasks: Tasks, reports: Sequence[str], *, several: bool) -> None:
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
