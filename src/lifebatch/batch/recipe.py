"""What is done to each seed: plain values, which can travel to another process."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice

from lifebatch import formats
from lifebatch.batch.inputs import Entry, Seeds
from lifebatch.errors import LifebatchError
from lifebatch.exporters import registry
from lifebatch.exporters.support import check_extension
from lifebatch.files.claims import Claims, fields_of
from lifebatch.formats.source import naming
from lifebatch.limits import DEFAULT_MAX_MEMORY
from lifebatch.model.placement import Layout


@dataclass(frozen=True)
class Request:
    """An exporter by name, with its path and its options as they were typed."""

    name: str
    path: str
    options: Mapping[str, str] = field(default_factory=dict)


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
    threads: int = 1
    max_memory: int = DEFAULT_MAX_MEMORY

    def templates(self) -> list[str]:
        """Of every file that a seed's run writes."""
        golden = [self.expect] if self.expect and self.update_as else []
        return [*(request.path for request in self.requests), *golden]

    def inputs(self, entry: Entry) -> Iterator[str]:
        """Every file that a seed's run reads."""
        if entry.path:
            yield entry.path
        if self.expect and not self.update_as:
            yield entry.output(self.expect).filled()


def check_before_running(recipe: Recipe, seeds: Seeds, report: str | None) -> None:
    """Refuses all that can be refused without reading a seed."""
    for request in recipe.requests:
        registry.prepare(request.name, registry.load(request.name), request.path, request.options)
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
    entries = [*seeds.files, *soups]
    claims = Claims(entry.path for entry in seeds.files)
    if recipe.expect and not recipe.update_as:
        for entry in entries:
            claims.protect(entry.output(recipe.expect).filled(), "the --expect file")
    if report:
        claims.claim(report)
    finals = {request.path for request in recipe.requests if request.name == "final"}
    for entry in entries:
        for template in recipe.templates():
            claims.claim(
                entry.output(template).filled(),
                creates_folders=bool(fields_of(template)),
                owner=entry.label,
                may_replace=entry.path if template in finals else "",
            )
