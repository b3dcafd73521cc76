from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from lifebatch.cli.console import Console, quiet_option
from lifebatch.cli.status import DONE, ERROR
from lifebatch.cli.values import GENERATIONS, PATH
from lifebatch.errors import LifebatchError, Warn, printable

if TYPE_CHECKING:
    from lifebatch.batch.inputs import Entry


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
    type=GENERATIONS,
    default=1000,
    help="How far --classify looks. Default 1000.",
)
@quiet_option
def info(
    paths: tuple[str, ...], as_json: bool, classify: bool, generations: int, quiet: bool
) -> int:
    """Say what each file holds, and what grid it would run on."""
    import json

    from lifebatch.batch.inputs import Seeds

    console, status, gap = Console(quiet), DONE, ""
    for entry in Seeds(paths):
        try:
            facts = _facts(entry, generations if classify else None, console.warn)
        except LifebatchError as error:
            console.error(printable(str(error)))
            status = ERROR
            continue
        rows = (
            f"{key + ':':14}{_shown(value)}" for key, value in facts.items() if value is not None
        )
        click.echo(json.dumps(facts) if as_json else gap + "\n".join(rows))
        gap = "\n"
    return status


def _facts(entry: Entry, generations: int | None, warn: Warn) -> dict[str, Any]:
    from dataclasses import asdict

    from lifebatch.analysis.classify import classify
    from lifebatch.formats.source import Purpose, naming
    from lifebatch.grids.box import size_of
    from lifebatch.model.pattern import own_box
    from lifebatch.model.placement import Layout, topology_for
    from lifebatch.running.world import World

    seed, format = entry.read(entry.path, warn, Purpose())
    box, grid = own_box(seed), topology_for(seed, Layout()).box
    facts = {
        "seed": entry.label,
        "format": format.name,
        "name": seed.name or None,
        "rule": str(seed.rule),
        "width": box.width,
        "height": box.height,
        "population": seed.grid.population,
        "generation": seed.generation,
        "grid": size_of(grid) if grid else "unbounded",
    }
    if generations is None:
        return facts
    with naming(entry.label):
        return facts | asdict(classify(World(seed, edges="none"), generations))


def _shown(value: object) -> str:
    return ",".join(map(str, value)) if isinstance(value, tuple) else printable(str(value))
