from typing import TYPE_CHECKING, Any

import click

from lifebatch import option_values
from lifebatch.cli import DONE, ERROR
from lifebatch.cli.commands import PATH, Parsed, print_data, reading_options
from lifebatch.cli.console import Console
from lifebatch.errors import LifebatchError, naming, printable

if TYPE_CHECKING:
    from lifebatch.patterns.pattern import Pattern


@click.command(
    epilog="""\b
Examples:
  lifebatch info gun.rle
  lifebatch info --json --classify patterns/"""
)
@click.argument("paths", metavar="SEED...", nargs=-1, required=True, type=PATH)
@click.option(
    "--json", "as_json", is_flag=True, help="Print a JSON object for each seed, one to a line."
)
@click.option("--classify", is_flag=True, help="Also say what the pattern does on the plane.")
@click.option(
    "-n",
    "--generations",
    type=Parsed("N", option_values.generations),
    help="How far --classify looks. By default 1,000 to 100,000, as its size allows.",
)
@reading_options
def info(
    paths: tuple[str, ...],
    as_json: bool,
    classify: bool,
    generations: int | None,
    live_mark: str | None,
    is_row_first: bool,
    quiet: bool,
    strict: bool,
) -> int:
    """Say what each file holds, and what grid it would run on."""
    import json

    from lifebatch.batch import Seeds
    from lifebatch.formats.source import ReadOptions

    console = Console(quiet, strict)
    if classify:
        console.warn_if_slow_for_lack_of_c(is_sure_to_be=True)
    status = DONE
    gap = ""
    seeds = Seeds(paths)
    if seeds.folders:
        from lifebatch.batch.unused_files import warnings_of_unused_files
        from lifebatch.run.recipe import Recipe

        for warning in warnings_of_unused_files(seeds, Recipe(), reports=()):
            console.warn(warning)
    for seed in seeds:
        try:
            pattern, format = seed.read(
                ReadOptions(live_mark=live_mark, is_row_first=is_row_first), console.warn
            )
            # Programs read the JSON, where both versions go by the one name that --to takes.
            kind = "life106" if as_json and format.name == "life105" else format.name
            facts = {"seed": seed.label, "format": kind, **_facts(pattern)}
            if classify:
                facts |= _behaviour(seed.label, pattern, generations, console)
        except LifebatchError as error:
            console.error(printable(str(error)))
            status = ERROR
            continue
        print_data(json.dumps(facts) if as_json else gap + _listed(facts))
        gap = "\n"
    return status


def _facts(pattern: "Pattern") -> dict[str, Any]:
    from lifebatch.patterns.placement import Layout, topology_for
    from lifebatch.sizing.typed_patterns import as_pattern_if_known

    box = pattern.own_box
    grid = topology_for(as_pattern_if_known(pattern), Layout()).box
    return {
        "name": pattern.name or None,
        "rule": str(pattern.rule),
        "width": box.width,
        "height": box.height,
        "population": pattern.grid.population,
        "generation": pattern.generation,
        "grid": grid.size_text if grid else "unbounded",
    }


def _behaviour(
    label: str, pattern: "Pattern", generations: int | None, console: Console
) -> dict[str, Any]:
    from dataclasses import asdict

    from lifebatch.analysis.classify import classification
    from lifebatch.analysis.settles_or_grows import USUAL_EFFORT, why_unknown
    from lifebatch.engines import Resources, usable_cores
    from lifebatch.patterns.placement import on_the_plane

    progress = console.progress(generations or USUAL_EFFORT.limit, "generations")
    resources = Resources(usable_cores(), progress=progress)
    try:
        with naming(label):
            found = classification(on_the_plane(pattern), generations, resources)
    finally:
        console.end_progress()
    if found.kind == "unknown" and why_unknown(pattern.rule):
        console.warn(f"{label}: {why_unknown(pattern.rule)}")
    return asdict(found)


def _listed(facts: dict[str, Any]) -> str:
    known = {key: value for key, value in facts.items() if value is not None}
    return "\n".join(f"{key + ':':14}{_shown(value)}" for key, value in known.items())


def _shown(value: object) -> str:
    if isinstance(value, float):
        return f"{round(value, 2):g}"
    return ",".join(map(str, value)) if isinstance(value, tuple) else printable(str(value))
