from typing import Any

import click

from lifebatch import option_values
from lifebatch.cli.commands import PATH, Parsed, reading_options


@click.command(
    epilog="""\b
Examples:
  python life.py | lifebatch check -
  lifebatch check class/ --report marks.csv

Exit status: 0 every board follows, 1 one does not, 2 there is no verdict."""
)
@click.argument("paths", metavar="OUTPUT...", nargs=-1, required=True, type=PATH)
@click.option(
    "-n",
    "--generations",
    type=Parsed("N", option_values.generations),
    help="Generations to check. By default all of a file, and 10 of a pipe.",
)
@click.option(
    "--edges",
    type=click.Choice(["wrap", "dead"], case_sensitive=False),
    help="Accept only these edges.",
)
@click.option("--rule", metavar="RULE", default="Life", help="Instead of Life's, such as B36/S23.")
@click.option("--size", type=Parsed("WxH", option_values.size), help="Accept only this size.")
@click.option(
    "--seed",
    metavar="SEED",
    type=PATH,
    help="The first board must be this, or its next generation.",
)
@click.option(
    "--report",
    "reports",
    metavar="PATH",
    type=PATH,
    multiple=True,
    help="A row for each output: CSV, .jsonl, or JUnit .xml.",
)
@reading_options
def check(**options: Any) -> int:
    """Is this Life? Check what a program printed, in any style.

    An OUTPUT is a file, a folder of them, or - for standard input. The first board is the seed, and
    each later one must follow, with wrapped edges throughout or dead edges throughout. No program
    is run.
    """
    from lifebatch.cli.verdicts import check_outputs

    return check_outputs(**options)
