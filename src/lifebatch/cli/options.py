"""What the commands' options are made with."""

from collections.abc import Callable
from typing import Any

import click

from lifebatch.errors import brief

PATH = click.Path(allow_dash=True, readable=False)  # for shell completion; it checks nothing


class Parsed(click.ParamType):  # type: ignore[type-arg]
    def __init__(self, name: str, parse: Callable[[str], Any]) -> None:
        self.name, self._parse = name, parse

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return self._parse(value) if isinstance(value, str) else value
        except ValueError as error:
            self.fail(f"{brief(value)!r} {str(error).removeprefix('it ')}", param, ctx)
