from typing import Any

import click

from lifebatch.cli.commands import FORMAT_NAMES, PATH, reading_options


@click.command(
    epilog="""\b
Examples:
  lifebatch convert gun.rle gun.cells
  lifebatch convert gun.rle - --to json"""
)
@click.argument("source", metavar="IN", type=PATH)
@click.argument("target", metavar="OUT", type=PATH)
@click.option("--to", metavar="FMT", help=f"{FORMAT_NAMES}. By default, OUT's extension.")
@reading_options
def convert(source: str, target: str, to: str | None, **reading: Any) -> None:
    """Write the same cells in another format."""
    from lifebatch.cli.copying import Copier, format_for
    from lifebatch.files import extension_of
    from lifebatch.files.claims import Claims
    from lifebatch.formats.in_place_loss import check_may_replace

    copier = Copier(**reading)
    format = format_for(target, to or extension_of(target))
    claims = Claims()
    claims.claim(target)
    if claims.are_one_file(source, target):
        check_may_replace(source, format, copier.options)
    copier.write(target, copier.read(source), format)
