"""The ``lifebatch`` command, and what its subcommands share.

A subcommand is the function of its name in the module of its name. It is imported only when it is
named, and imports what it works with only once it runs, so that ``--help`` needs no NumPy.
"""

import os
from collections.abc import Callable
from importlib import import_module
from typing import Any

import click

from lifebatch import __version__, option_values
from lifebatch.errors import brief

SUBCOMMANDS = ("run", "check", "convert", "compose", "info", "patterns", "exporters")
FORMAT_NAMES = "rle, text, json, life106, macrocell, csv, matrix, rows or npy"
PATH = click.Path(allow_dash=True, readable=False)  # It checks nothing, but shells complete it.


class Parsed(click.ParamType):  # type: ignore[type-arg]
    """An option's value, as one of the parsers in ``option_values`` reads it."""

    def __init__(self, name: str, parse: Callable[[str], Any]) -> None:
        self.name = name
        self._parse = parse

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return self._parse(value) if isinstance(value, str) else value
        except ValueError as error:
            self.fail(f"{brief(value)!r} {str(error).removeprefix('it ')}", param, ctx)


def reading_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds the options of every command that reads a seed."""
    live_mark = click.option(
        "--live-mark",
        type=Parsed("CHAR", option_values.live_mark),
        help="In a drawing of cells, this mark is alive and every other is dead. "
        "For an image, dark or light.",
    )
    columns = click.option(
        "--columns",
        type=Parsed("N", option_values.positive),
        help="Make an image N cells wide.",
    )
    pairs = click.option(
        "--pairs",
        "is_row_first",
        type=Parsed("ORDER", option_values.is_row_first),
        default="x,y",
        help="x,y (the default) or row,column: the order of coordinates, if the file names none.",
    )
    quiet = click.option("-q", "--quiet", is_flag=True, help="Print errors only.")
    strict = click.option("--strict", is_flag=True, help="Make a warning an error.")
    return live_mark(columns(pairs(quiet(strict(command)))))


def print_data(line: str) -> None:
    from lifebatch.files.staging import blaming

    with blaming("-"):
        click.echo(line)


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(SUBCOMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        # For a name that is unknown they are all loaded, so that Click can suggest one.
        for name in [cmd_name] if cmd_name in SUBCOMMANDS else SUBCOMMANDS:
            self.add_command(getattr(import_module(f"{__package__}.{name}"), name))
        return super().get_command(ctx, cmd_name)

    def invoke(self, ctx: click.Context) -> Any:
        typed = list(ctx.args)  # Click empties the list as it reads.
        try:
            return super().invoke(ctx)
        except click.NoSuchOption as error:
            from lifebatch.cli.option_hints import for_option

            # Click's own guesses count the dashes as likeness, and so can be wild.
            params = (error.ctx or ctx).command.params
            flags = [flag for param in params for flag in param.opts if flag.startswith("-")]
            message = f"no such option {error.option_name}"
            if advice := for_option(error.option_name, typed, flags):
                message += f"; {advice}"
            raise click.UsageError(message, error.ctx) from None

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name = args[0]
        is_seed = name not in SUBCOMMANDS and (name.startswith(":") or os.path.isfile(name))
        if is_seed and not ctx.resilient_parsing:
            ctx.fail(f"{name} is not a command; did you mean 'lifebatch run {name}'?")
        return super().resolve_command(ctx, args)


def _show_version(context: click.Context, parameter: click.Parameter, wanted: bool) -> None:
    if wanted and not context.resilient_parsing:
        from lifebatch.engines import chosen_vectors

        vectors = chosen_vectors()
        engine = f"native ({vectors})" if vectors else "numpy"
        print_data(f"lifebatch {__version__}, engine {engine}")
        context.exit()


@click.group(
    cls=_LazyGroup,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="""\b
Exit status: 0 done, 1 a check failed, 2 any other failure,
130 Ctrl-C, 141 a closed pipe, 143 SIGTERM.""",
)
@click.option(
    "--version",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_show_version,
    help="Show the version and the engine in use.",
)
def lifebatch() -> None:
    """Conway's Game of Life in batch: seeds in; GIFs, text and regression checks out.

    \b
    Examples:
      lifebatch run gun.rle --generations 100 -o out.gif
      lifebatch run :copperhead --loop -o ship.gif
      python life.py | lifebatch check -
      lifebatch convert gun.rle gun.cells
      lifebatch info --classify gun.rle
      lifebatch run -h
    """
