"""What is done to each seed: plain values, which can travel to another process."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

from lifebatch import formats
from lifebatch.batch.inputs import Seed, Seeds
from lifebatch.engines.selection import Resources
from lifebatch.errors import LifebatchError, naming
from lifebatch.exporters import registry
from lifebatch.exporters.feeding import Export, prepared
from lifebatch.files.claims import Claims
from lifebatch.files.templates import check_extension, fields_of
from lifebatch.model.placement import Layout


@dataclass(frozen=True)
class Request:
    """An exporter by name, with its path and its options as they were given."""

    name: str
    path: str
    given: Mapping[str, object] = field(default_factory=dict)

    @cached_property
    def export(self) -> Export:
        return prepared(self.name, registry.load(self.name), self.path, self.given)

    def __reduce__(self) -> tuple[object, ...]:
        # A plug-in, or what it parsed, may not survive pickling: each process prepares its own.
        return Request, (self.name, self.path, self.given)


@dataclass(frozen=True, kw_only=True)
class Recipe:
    layout: Layout = field(default_factory=Layout)
    density: float = 0.5
    generations: int = 100
    every: int = 1
    until_stable: bool = False
    one_cycle: bool = False
    requests: tuple[Request, ...] = ()
    expect: str | None = None
    update_as: str | None = None  # a format, if the golden file is to be written
    expect_population: int | None = None
    expect_period: int | None = None
    wants_digest: bool = False
    resources: Resources = field(default_factory=Resources)

    def templates(self) -> list[str]:
        """Of every file that a seed's run writes."""
        golden = [self.expect] if self.expect and self.update_as else []
        return [*(request.path for request in self.requests), *golden]

    def inputs(self, seed: Seed) -> Iterator[str]:
        """Every file that a seed's run reads."""
        if seed.path:
            yield seed.path
        if self.expect and not self.update_as:
            yield seed.output(self.expect).filled()


def check_before_running(recipe: Recipe, seeds: Seeds, report: str | None) -> None:
    """Refuses all that can be refused without reading a seed."""
    for request in recipe.requests:
        request.export.check(None)
    for template in [*recipe.templates(), *filter(None, [recipe.expect])]:
        if template.startswith("--"):
            raise LifebatchError(f"{template} is an option, but a path was expected before it")
        if not fields_of(template) - {"gen"} and seeds.are_several:
            raise LifebatchError(
                f"{template}: with several seeds, each needs its own file; put {{stem}} or "
                "{name} in the path"
            )
    if recipe.expect and "gen" in fields_of(recipe.expect):
        raise LifebatchError(f"{recipe.expect}: --expect is one file, so it cannot have {{gen}}")
    if recipe.expect and recipe.update_as:
        with naming(recipe.expect):
            formats.format_named(recipe.update_as)
    if report and fields_of(report):
        raise LifebatchError(f"{report}: --report is one file for all the seeds, with no {{...}}")
    if recipe.expect == "-" and not recipe.update_as and any(e.path == "-" for e in seeds.files):
        raise LifebatchError("standard input cannot be both the seed and the --expect file")
    _check_paths(recipe, seeds, report)
    if report:
        with naming(report):
            check_extension(report, ".csv", ".jsonl", ".xml")


def _check_paths(recipe: Recipe, seeds: Seeds, report: str | None) -> None:
    # Soups differ only in their keys, so one stands for all unless a file could share its name.
    soups = seeds.soups() if seeds.files else islice(seeds.soups(), 1)
    distinct = [*seeds.files, *soups]
    claims = Claims(seed.path for seed in seeds.files)
    if recipe.expect and not recipe.update_as:
        for seed in distinct:
            claims.protect(seed.output(recipe.expect).filled(), "the --expect file")
    if report:
        claims.claim(report)
    finals = {request.path for request in recipe.requests if request.name == "final"}
    for seed in distinct:
        for template in recipe.templates():
            claims.claim(
                seed.output(template).filled(),
                creates_folders=bool(fields_of(template)),
                owner=seed.label,
                may_replace=seed.path if template in finals else "",
            )
