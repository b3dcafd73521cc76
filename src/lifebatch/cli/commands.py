"""The ``lifebatch`` command. Each subcommand imports what it works with only once it runs."""

import click

from lifebatch import __version__
from lifebatch.cli.compose import compose
from lifebatch.cli.convert import convert
from lifebatch.cli.exporters import exporters
from lifebatch.cli.info import info
from lifebatch.cli.options import print_data
from lifebatch.cli.patterns import patterns
from lifebatch.cli.run import run


def _show_version(context: click.Context, parameter: click.Parameter, wanted: bool) -> None:
    if wanted and not context.resilient_parsing:
        from lifebatch.engines import chosen_vectors

        vectors = chosen_vectors()
        print_data(
            f"lifebatch {__version__}, engine {f'native ({vectors})' if vectors else 'numpy'}"
        )
        context.exit()


@click.group(
    commands=[run, convert, compose, info, patterns, exporters],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="""\b
Examples:
  lifebatch run gun.rle --generations 100 --gif out.gif
  lifebatch convert gun.rle gun.cells
  lifebatch info --classify gun.rle

\b
Exit status: 0 done, 1 an --expect check failed, 2 any other failure,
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
    """Conway's Game of Life in batch: seeds in; GIFs, text and regression checks out."""
