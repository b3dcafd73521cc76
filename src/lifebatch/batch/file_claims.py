"""Refuses all that can be refused before a run, and keeps each file from being lost to another."""

from collections.abc import Sequence

from lifebatch import formats
from lifebatch.batch import Seeds
from lifebatch.batch.worker import Row, failed
from lifebatch.errors import LifebatchError, naming
from lifebatch.exporters import Export
from lifebatch.files import check_extension, extension_of, fields_of, is_direct
from lifebatch.files.claims import Claims, UnwritableError
from lifebatch.files.staging import discard
from lifebatch.run.recipe import Recipe, Schedule, Until
from lifebatch.run.seed import Seed


def check_recipe(recipe: Recipe, seeds: Seeds, reports: Sequence[str]) -> None:
    """Refuses what would be wrong whatever the seeds held."""
    _check_rule(recipe)
    for request in recipe.requests:
        request.export.check(None)
    _check_no_option_is_a_path(recipe)
    if seeds.are_several and not seeds.is_marking:
        _check_each_seed_has_its_own_files(recipe)
    _check_whole_runs_have_one_file(recipe, reports)
    _check_formats_of_goldens(recipe)
    _check_standard_input_is_read_once(recipe, seeds)


def _check_rule(recipe: Recipe) -> None:
    if recipe.goal.until is Until.SETTLED and recipe.layout.rule:
        from lifebatch.analysis.settling.until_settled import check_can_settle

        check_can_settle(recipe.layout.rule)


def _paths_for_each_seed(recipe: Recipe) -> list[str]:
    return [*recipe.templates(), *(golden.path for golden in recipe.goldens)]


def _check_no_option_is_a_path(recipe: Recipe) -> None:
    for path in [*_paths_for_each_seed(recipe), *recipe.censuses]:
        if path.startswith("--"):
            raise LifebatchError(f"{path} is an option, but a path was expected before it")
        fields_of(path)  # This refuses a field that is unknown.


def _check_each_seed_has_its_own_files(recipe: Recipe) -> None:
    for template in _paths_for_each_seed(recipe):
        if not fields_of(template) & {"stem", "name"}:
            raise LifebatchError(
                f"{template}: with several seeds, each needs its own file; put {{stem}} or "
                "{name} in the path"
            )


def _check_whole_runs_have_one_file(recipe: Recipe, reports: Sequence[str]) -> None:
    for path in [*recipe.censuses, *(golden.path for golden in recipe.goldens)]:
        if "{gen}" in path:
            raise LifebatchError(
                f"{path}: this is one file for a whole run, so it cannot have {{gen}}"
            )
    for path in reports:
        if fields_of(path):
            raise LifebatchError(f"{path}: --report is one file for all the seeds, with no {{...}}")


def _check_formats_of_goldens(recipe: Recipe) -> None:
    for golden in recipe.goldens:
        if golden.update_as:
            with naming(golden.path):
                formats.format_named(golden.update_as)


def _check_standard_input_is_read_once(recipe: Recipe, seeds: Seeds) -> None:
    paths = list({seed.path for seed in seeds.files})
    paths += [seed.checked for seed in seeds.files]
    paths += [golden.path for golden in recipe.goldens if golden.is_read]
    if paths.count("-") > 1:
        raise LifebatchError("standard input can be only one of the seed and the golden files")


class Guard:
    """Claims every path that is known beforehand. A seed that cannot be written is marked so."""

    def __init__(self, recipe: Recipe, seeds: Seeds, reports: Sequence[str]) -> None:
        self._recipe = recipe
        self._claims = Claims(seed.path for seed in seeds.files)
        self._foreseen: set[str] = set()  # the seeds whose numbered files are claimed

        soups = self._soups_to_claim_for(seeds)
        for seed in [*seeds.files, *soups]:
            self._protect_goldens(seed)
        for path in [*reports, *recipe.shared_censuses]:
            self._claims.claim(path)
        seeds.files = [self._with_claims(seed) for seed in seeds.files]
        soups = [self._with_claims(seed) for seed in soups]

        refusals = [seed.refusal for seed in [*seeds.files, *soups]]
        if all(refusals) and refusals[0]:
            raise refusals[0]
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

    def _soups_to_claim_for(self, seeds: Seeds) -> list[Seed]:
        """A few soups stand for all, unless another file could come to have a soup's name."""
        could_clash = self._recipe.templates() and (seeds.files or self._recipe.is_numbered)
        return list(seeds.soups()) if could_clash else seeds.sample_of_soups()

    def _protect_goldens(self, seed: Seed) -> None:
        for golden in self._recipe.goldens:
            path = seed.path_of(golden)
            is_compared = golden.is_read and not golden.update_as
            if is_compared and path not in (seed.path, "-"):
                self._claims.protect(path, "an --expect file")

    def _with_claims(self, seed: Seed) -> Seed:
        """Claims the seed's files. If one cannot be written, the seed comes back refused."""
        recipe = self._recipe
        finals = {each.path: each.export for each in recipe.requests if each.name == "final"}
        has_known_length = not (recipe.goal.until or recipe.runs_to_goldens)
        try:
            for template in recipe.templates():
                self._claim(
                    seed,
                    seed.output(template).filled(),
                    final=finals.get(template),
                    creates_folders=bool(fields_of(template)),
                )
            if recipe.is_numbered and has_known_length:
                seed = self._foresee(seed)
        except UnwritableError as error:
            return seed._replace(refusal=error)
        return seed

    def _foresee(self, seed: Seed) -> Seed:
        """Claims the numbered files, whose numbers start from the seed's own generation."""
        if seed.path and is_direct(seed.path):
            seed = seed.carrying([seed.path])  # A pipe can be read only once.
        goal = self._recipe.goal
        try:
            first = self._generation_of(seed)
            schedule = goal.schedule(first, first + goal.limit)
        except LifebatchError:
            return seed  # Its own run will say what is wrong.
        self._claim_numbered(seed, schedule)
        self._foreseen.add(seed.label)
        return seed

    def _generation_of(self, seed: Seed) -> int:
        if seed.is_soup:
            return 0
        pattern, _ = seed.read(self._recipe.purpose, lambda _: None, self._recipe.rule_name)
        return pattern.generation

    def _claim_numbered(self, seed: Seed, schedule: Schedule) -> None:
        for export in seed.exports(self._recipe):
            for path in schedule.numbered_paths(export.path):
                final = export if export.name == "final" else None
                self._claim(seed, path, final=final, creates_folders=True)

    def _claim(self, seed: Seed, path: str, *, final: Export | None, creates_folders: bool) -> None:
        own = seed.path if final else ""
        self._claims.claim(path, owner=seed.label, creates_folders=creates_folders, may_replace=own)
        if final and own and self._claims.are_one_file(own, path):
            from lifebatch.formats.overwriting import check_may_replace

            format = formats.format_named(final.settings.get("to") or extension_of(path))
            check_may_replace(own, format, self._recipe.purpose, self._recipe.rule_name)
