"""What the commands share."""

from collections.abc import Callable
from typing import Any

import click

from lifebatch import values
from lifebatch.errors import brief

FORMAT_NAMES = "rle, text, json, life106, macrocell, csv or matrix"
PATH = click.Path(allow_dash=True, readable=False)  # for shell completion; it checks nothing


class Parsed(click.ParamType):  # type: ignore[type-arg]
    def __init__(self, name: str, parse: Callable[[str], Any]) -> None:
        self.name, self._parse = name, parse

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return self._parse(value) if isinstance(value, str) else value
        except ValueError as error:
            self.fail(f"{brief(value)!r} {str(error).removeprefix('it ')}", param, ctx)


live_mark_option = click.option(
    "--live-mark",
    type=Parsed("CHAR", values.mark),
    metavar="CHAR",
    help="In a drawing of cells, this mark is alive and every other is dead.",
)


def print_data(line: str) -> None:
    from lifebatch.job.staging import blaming

    with blaming("-"):
        click.echo(line)
