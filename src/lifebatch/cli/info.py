from typing import Any

import click

from lifebatch import option_values
from lifebatch.cli.commands import PATH, Parsed, reading_options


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
def info(**options: Any) -> int:
    """Say what each file holds, and what grid it would run on."""
    from lifebatch.cli.describing import describe_seeds

    return describe_seeds(**options)
