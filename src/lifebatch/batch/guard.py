"""Refuses all that can be refused before a run, and keeps each file from being lost to another."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from lifebatch import formats
from lifebatch.errors import LifebatchError, naming
from lifebatch.job.claims import Claims, UnwritableError
from lifebatch.job.course import Until, check_can_settle
from lifebatch.job.inputs import Seed, Seeds, fetched
from lifebatch.job.recipe import Recipe
from lifebatch.job.result import Result, failed
from lifebatch.job.schedule import Schedule
from lifebatch.job.staging import discard, is_direct
from lifebatch.paths import check_extension, fields_of


def check_recipe(recipe: Recipe, seeds: Seeds, reports: Sequence[str]) -> None:
    if recipe.goal.until is Until.SETTLED and recipe.layout.rule:
        check_can_settle(recipe.layout.rule)
    for request in (*recipe.requests, *recipe.trace_updates):
        request.export.check(None)
    templates = [*recipe.templates(), *(golden.path for golden in recipe.goldens)]
    for path in [*templates, *recipe.censuses]:
        if path.startswith("--"):
            raise LifebatchError(f"{path} is an option, but a path was expected before it")
    for template in templates:
        if not fields_of(template) - {"gen"} and seeds.are_several:
            raise LifebatchError(
                f"{template}: with several seeds, each needs its own file; put {{stem}} or "
                "{name} in the path"
            )
    for path in [*recipe.censuses, *(golden.path for golden in recipe.goldens)]:
        if "{gen}" in path:
            raise LifebatchError(
                f"{path}: this is one file for a whole run, so it cannot have {{gen}}"
            )
    for golden in recipe.goldens:
        with naming(golden.path):
            if golden.update_as == "text" and golden.is_trace:
                check_extension(golden.path, ".txt", ".jsonl", ".cells")
            elif golden.update_as and not golden.is_trace:
                formats.format_named(golden.update_as)
    for report in reports:
        if fields_of(report):
            raise LifebatchError(
                f"{report}: --report is one file for all the seeds, with no {{...}}"
            )
    read = [
        *(seed.path for seed in seeds.files),
        *(g.path for g in recipe.goldens if recipe.reads(g)),
    ]
    if read.count("-") > 1:
        raise LifebatchError("standard input can be only one of the seed and the golden files")


class Guard:
    """Claims every path that is known beforehand. A seed that cannot be written is marked so."""

    def __init__(self, recipe: Recipe, seeds: Seeds, reports: Sequence[str]) -> None:
        self._recipe, self._claims = recipe, Claims(seed.path for seed in seeds.files)
        self._is_numbered = any(request.export.path.is_numbered for request in recipe.requests)
        self._foreseen: set[str] = set()
        # A few soups stand for all, unless another file could share a soup's name.
        soups = (
            list(seeds.soups())
            if recipe.templates() and (seeds.files or self._is_numbered)
            else seeds.telling_soups()
        )
        for seed in [*seeds.files, *soups]:
            for golden in recipe.goldens:
                path = seed.output(golden.path).filled()
                if not golden.update_as and path not in (seed.path, "-"):
                    self._claims.protect(path, "an --expect file")
        for path in [*reports, *recipe.shared_censuses]:
            self._claims.claim(path)
        seeds.files = list(map(self._checked, seeds.files))
        refusals = [seed.refusal for seed in [*seeds.files, *map(self._checked, soups)]]
        if all(refusals) and refusals[0]:
            raise refusals[0]
        for report in reports:
            with naming(report):
                check_extension(report, ".csv", ".jsonl", ".xml")
        for path in recipe.censuses:
            with naming(path):
                check_extension(path, ".csv", ".jsonl")

    def admit(self, result: Result) -> Result:
        """Claims the numbered files of a run whose length was not known beforehand."""
        if result.numbered and result.seed not in self._foreseen:
            try:
                self._claim_numbered(*result.numbered)
            except LifebatchError as error:
                discard(result.written)
                return failed(result.seed, error)
        return result

    def _checked(self, seed: Seed) -> Seed:
        recipe = self._recipe
        finals = {request.path for request in recipe.requests if request.name == "final"}
        try:
            for template in recipe.templates():
                path = seed.output(template).filled()
                self._claim(
                    seed,
                    path,
                    is_final=template in finals,
                    creates_folders=bool(fields_of(template)),
                )
            if self._is_numbered and not (recipe.goal.until or recipe.runs_to_goldens):
                if (
                    seed.path and is_direct(seed.path) and seed.path not in seed.carried
                ):  # it can be read only once
                    seed = replace(seed, carried={seed.path: fetched(seed.path)})
                if schedule := self._schedule(seed):
                    self._claim_numbered(seed, schedule)
                    self._foreseen.add(seed.label)
        except UnwritableError as error:
            return replace(seed, refusal=error)
        return seed

    def _schedule(self, seed: Seed) -> Schedule | None:
        recipe = self._recipe
        with suppress(LifebatchError):  # its job will say what is wrong
            first = (
                seed.read(seed.path, lambda _: None, recipe.purpose)[0].generation
                if seed.path
                else 0
            )
            return recipe.goal.schedule(first, first + recipe.goal.limit)
        return None

    def _claim_numbered(self, seed: Seed, schedule: Schedule) -> None:
        for export in self._recipe.exports(seed):
            for path in export.numbered_paths(schedule):
                self._claim(seed, path, is_final=export.name == "final", creates_folders=True)

    def _claim(self, seed: Seed, path: str, *, is_final: bool, creates_folders: bool) -> None:
        own = seed.path if is_final else ""
        self._claims.claim(path, owner=seed.label, creates_folders=creates_folders, may_replace=own)
