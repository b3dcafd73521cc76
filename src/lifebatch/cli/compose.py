import click

from lifebatch.cli.commands import (
    FORMAT_NAMES,
    PATH,
    format_for,
    live_mark_option,
    pairs_option,
    quiet_option,
    strict_option,
)
from lifebatch.cli.console import Console


@click.command(
    epilog="""\b
Examples:
  lifebatch compose :glider :glider@8,0,flip-x,+1 | lifebatch run - --census -
  lifebatch compose gun.rle :eater-1@50,36 -o eaten.rle"""
)
@click.argument("texts", metavar="PART...", nargs=-1, required=True, type=PATH)
@click.option(
    "-o", "--output", default="-", metavar="OUT", type=PATH, help="By default, standard output."
)
@click.option("--to", metavar="FMT", help=f"{FORMAT_NAMES}. By default, OUT's extension, or rle.")
@live_mark_option
@pairs_option
@quiet_option
@strict_option
def compose(
    texts: tuple[str, ...],
    output: str,
    to: str | None,
    live_mark: str | None,
    is_row_first: bool,
    quiet: bool,
    strict: bool,
) -> None:
    """Turn and place patterns, and write them as one.

    A PART is SEED, SEED@X,Y or SEED@X,Y,TURN. X,Y is where the top left of its live cells goes,
    after the TURN: rot90 (clockwise), rot180, rot270, flip-x, flip-y, transpose or antitranspose.
    A last field +N, as in :glider@9,0,+2, first runs the part for N generations on the plane.
    """
    from lifebatch import formats
    from lifebatch.composing import composed, part_from
    from lifebatch.files import extension_of
    from lifebatch.files.claims import Claims
    from lifebatch.files.staging import Outputs
    from lifebatch.formats.source import Purpose

    warn = Console(quiet, strict).warn
    parts = [part_from(text) for text in texts]
    format = format_for(output, to or extension_of(output) or "rle")
    Claims(part.path for part in parts).claim(output)
    purpose = Purpose(live_mark=live_mark, is_row_first=is_row_first, is_copied=True)
    pattern = composed(parts, warn, purpose)
    if format.is_cropped and (pattern.box.x or pattern.box.y):
        warn(f"{format.name} drops the position, {pattern.box.x},{pattern.box.y}; rle keeps it")
    with Outputs() as outputs:
        outputs.write(output, formats.file_at(output, pattern, format.name, warn))
