from typing import Any

import click

from lifebatch.cli.console import Console, quiet_option
from lifebatch.cli.options import PATH, live_mark_option
from lifebatch.cli.run_options import OPTIONS, GroupedCommand, run_options


@click.command(
    cls=GroupedCommand,
    params=list(OPTIONS),
    epilog="""\b
Examples:
  lifebatch run gun.rle --generations 100 --gif out.gif
  lifebatch run :copperhead --loop --grid-lines --gif ship.gif
  lifebatch run gun.rle -n 50 | lifebatch run - -n 50 --final later.rle
  lifebatch run acorn.rle --edges none -n 5206 --expect-population 633
  lifebatch run patterns/ -n 1000 --expect 'golden/{stem}.rle' --report junit.xml
  lifebatch run --soup 1..10000 --size 16 --census census.csv""",
)
@click.argument("paths", metavar="[SEED]...", nargs=-1, type=PATH)
@live_mark_option
@quiet_option
def run(paths: tuple[str, ...], **parsed: Any) -> int:
    """Evolve seeds and write outputs.

    A SEED is a pattern file, a folder of them, - for standard input, or a :NAME that 'lifebatch
    patterns' lists. An output's path may be - for standard output, and may hold {stem} or {name}
    for the seed and {gen} for the generation.
    """
    options = run_options(**parsed)
    if not (paths or options.soup):
        raise click.UsageError("give a SEED: a file, a folder, -, a name like :glider, or --soup")
    from lifebatch.cli.runner import run_seeds

    with Console(options.quiet) as console:
        return run_seeds(paths, options, console)
