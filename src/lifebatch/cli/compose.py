from typing import Any

import click

from lifebatch.cli.commands import FORMAT_NAMES, PATH, reading_options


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
@reading_options
def compose(texts: tuple[str, ...], output: str, to: str | None, **reading: Any) -> None:
    """Turn and place patterns, and write them as one.

    A PART is SEED, SEED@X,Y or SEED@X,Y,TURN. X,Y is where the top left of its live cells goes,
    after the TURN: rot90 (clockwise), rot180, rot270, flip-x, flip-y, transpose or antitranspose.
    A last field +N, as in :glider@9,0,+2, first runs the part for N generations on the plane.
    """
    from lifebatch.cli.copying import Copier, format_for
    from lifebatch.composing import composed, part_from
    from lifebatch.files import extension_of
    from lifebatch.files.claims import Claims

    copier = Copier(**reading)
    parts = [part_from(text) for text in texts]
    format = format_for(output, to or extension_of(output) or "rle")
    Claims(part.path for part in parts).claim(output)
    pattern = composed(parts, copier.read, copier.warn)
    box = pattern.box
    if format.is_cropped and (box.x or box.y):
        copier.warn(f"{format.name} drops the position, {box.x},{box.y}; rle keeps it")
    copier.write(output, pattern, format)
