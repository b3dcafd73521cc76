"""Keeps each file that a command reads or writes from being lost to another."""

from collections.abc import Sequence

from lifebatch import formats
from lifebatch.batch.tasks import Tasks
from lifebatch.core import Schedule
from lifebatch.errors import LifebatchError, naming
from lifebatch.exporters.export import Export
from lifebatch.files import check_extension, extension_of, fields_of, is_direct
from lifebatch.files.claims import Claims, UnwritableError
from lifebatch.files.staging import discard
from lifebatch.formats.in_place_loss import check_may_replace
from lifebatch.run.one_seed import Task
from lifebatch.run.recipe import Recipe
from lifebatch.run.rows import Row, failed
from lifebatch.run.seeds import FileSeed, RefusedSeed, Seed, output_path


class FileClaims:
    """Claims every path that is known beforehand.

    In its ``tasks``, a seed whose own files cannot be written is refused, and the others go on.
    """

    def __init__(self, recipe: Recipe, tasks: Tasks, reports: Sequence[str]) -> None:
        self._recipe = recipe
        self._claims = Claims(task.seed.path for task in tasks.listed if task.seed.path)
        self._foreseen: set[str] = set()  # the seeds whose numbered files are claimed

        soups = self._soups_to_claim_for(tasks)
        for task in [*tasks.listed, *soups]:
            self._protect_goldens(task)
        for path in [*reports, *recipe.shared_censuses]:
            self._claims.claim(path)
        self.tasks = Tasks([self._with_claims(task) for task in tasks.listed], tasks.soups)
        seeds = [task.seed for task in [*self.tasks.listed, *map(self._with_claims, soups)]]

        errors = [seed.error for seed in seeds if isinstance(seed, RefusedSeed)]
        if sum(isinstance(error, UnwritableError) for error in errors) == len(seeds):
            raise errors[0]
        for path in reports:
            with naming(path):
                check_extension(path, ".csv", ".jsonl", ".xml")
        for path in recipe.censuses:
            with naming(path):
                check_extension(path, ".csv", ".jsonl")

    def admit(self, row: Row) -> Row:
        """Claims the numbered files of a run whose length was not known beforehand."""
        if row.numbered and row.seed not in self._foreseen:
            try:
                self._claim_numbered(*row.numbered)
            except LifebatchError as error:
                discard(row.written)
                return failed(row.seed, error)
        return row

    def _soups_to_claim_for(self, tasks: Tasks) -> list[Task]:
        """A few soups stand for all, unless another file could come to have a soup's name."""
        could_clash = self._recipe.templates() and (tasks.listed or self._recipe.is_numbered)
        return list(tasks.all_soups()) if could_clash else tasks.sample_of_soups()

    def _protect_goldens(self, task: Task) -> None:
        for golden in self._recipe.expectations_for(task.seed, task.graded_file).goldens:
            is_compared = golden.is_read and not golden.update_as
            if is_compared and golden.path not in (task.seed.path, "-"):
                self._claims.protect(golden.path, "an --expect file")

    def _with_claims(self, task: Task) -> Task:
        recipe = self._recipe
        seed = task.seed
        finals = {each.path: each.export for each in recipe.outputs if each.name == "final"}
        has_known_length = not (recipe.goal.until or recipe.expectations.sets_the_length)
        try:
            for template in recipe.templates():
                path = output_path(seed, template).filled()
                has_fields = bool(fields_of(template))
                self._claim(seed, path, final=finals.get(template), creates_folders=has_fields)
            return self._foresee(task) if recipe.is_numbered and has_known_length else task
        except UnwritableError as error:
            return task._replace(seed=RefusedSeed(seed.label, seed.name, seed.path, error))

    def _foresee(self, task: Task) -> Task:
        """Claims the numbered files, whose numbers start from the seed's own generation."""
        if isinstance(task.seed, FileSeed) and is_direct(task.seed.path):
            # A pipe can be read only once.
            task = task._replace(inputs=task.inputs.carrying([task.seed.path]))
        try:
            schedule = self._recipe.goal.plain_schedule(self._generation_of(task))
        except LifebatchError:
            return task  # Its own run will say what is wrong.
        self._claim_numbered(task.seed, schedule)
        self._foreseen.add(task.seed.label)
        return task

    def _generation_of(self, task: Task) -> int:
        if not isinstance(task.seed, FileSeed):
            return 0
        recipe = self._recipe
        pattern, _ = task.inputs.read(
            task.seed.path, recipe.read_options, lambda _: None, recipe.rule_name
        )
        return pattern.generation

    def _claim_numbered(self, seed: Seed, schedule: Schedule) -> None:
        for export in self._recipe.exports_for(seed):
            for path in export.numbered_paths(schedule):
                final = export if export.name == "final" else None
                self._claim(seed, path, final=final, creates_folders=True)

    def _claim(self, seed: Seed, path: str, *, final: Export | None, creates_folders: bool) -> None:
        own = seed.path if final else ""
        self._claims.claim(path, owner=seed.label, creates_folders=creates_folders, may_replace=own)
        if final and own and self._claims.are_one_file(own, path):
            format = formats.format_named(final.settings.get("to") or extension_of(path))
            check_may_replace(own, format, self._recipe.read_options, self._recipe.rule_name)
