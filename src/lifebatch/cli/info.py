from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from lifebatch import values
from lifebatch.cli.console import Console, quiet_option
from lifebatch.cli.options import PATH, Parsed, live_mark_option, print_data
from lifebatch.cli.status import DONE, ERROR
from lifebatch.errors import LifebatchError, Warn, printable

if TYPE_CHECKING:
    from lifebatch.job.inputs import Seed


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
    type=Parsed("N", values.generations),
    help="How far --classify looks. By default 1,000 to 100,000, as its size allows.",
)
@live_mark_option
@quiet_option
def info(
    paths: tuple[str, ...],
    as_json: bool,
    classify: bool,
    generations: int | None,
    live_mark: str | None,
    quiet: bool,
) -> int:
    """Say what each file holds, and what grid it would run on."""
    import json

    from lifebatch.job.inputs import Seeds

    console, status, gap = Console(quiet), DONE, ""
    for seed in Seeds(paths):
        try:
            facts = _facts(seed, live_mark, classify, generations, console.warn)
        except LifebatchError as error:
            console.error(printable(str(error)))
            status = ERROR
            continue
        rows = (
            f"{key + ':':14}{_shown(value)}" for key, value in facts.items() if value is not None
        )
        print_data(json.dumps(facts) if as_json else gap + "\n".join(rows))
        gap = "\n"
    return status


def _facts(
    seed: Seed, live_mark: str | None, classify: bool, generations: int | None, warn: Warn
) -> dict[str, Any]:
    from dataclasses import asdict

    from lifebatch.analysis.classify import classification
    from lifebatch.analysis.wholes import ONLY_WHOLES
    from lifebatch.core.box import size_of
    from lifebatch.core.pattern import own_box
    from lifebatch.core.placement import Layout, topology_for
    from lifebatch.core.rules import family_of
    from lifebatch.engines.world import World, run_of
    from lifebatch.errors import naming
    from lifebatch.formats.source import Purpose

    pattern, format = seed.read(seed.path, warn, Purpose(live_mark=live_mark))
    box, grid = own_box(pattern), topology_for(pattern, Layout()).box
    facts = {
        "seed": seed.label,
        "format": format.name,
        "name": pattern.name or None,
        "rule": str(pattern.rule),
        "width": box.width,
        "height": box.height,
        "population": pattern.grid.population,
        "generation": pattern.generation,
        "grid": size_of(grid) if grid else "unbounded",
    }
    if not classify:
        return facts
    with naming(seed.label):
        found = classification(
            (run := run_of(World(pattern, edges="none"))).snapshot(), generations, run.resources
        )
    if found.kind == "unknown" and not family_of(pattern.rule).has_objects:
        warn(f"{seed.label}: {ONLY_WHOLES}")
    return facts | asdict(found)


def _shown(value: object) -> str:
    if isinstance(value, float):
        return f"{round(value, 2):g}"
    return ",".join(map(str, value)) if isinstance(value, tuple) else printable(str(value))
