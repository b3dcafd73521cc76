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
  lifebatch convert gun.rle gun.cells
  lifebatch convert gun.rle - --to json"""
)
@click.argument("source", metavar="IN", type=PATH)
@click.argument("target", metavar="OUT", type=PATH)
@click.option(
    "--to",
    metavar="FMT",
    help=f"{FORMAT_NAMES}. By default, OUT's extension.",
)
@live_mark_option
@pairs_option
@quiet_option
@strict_option
def convert(
    source: str,
    target: str,
    to: str | None,
    live_mark: str | None,
    is_row_first: bool,
    quiet: bool,
    strict: bool,
) -> None:
    """Write the same cells in another format."""
    from lifebatch import formats
    from lifebatch.files import extension_of
    from lifebatch.files.claims import Claims
    from lifebatch.files.staging import Outputs
    from lifebatch.formats.source import Purpose

    warn = Console(quiet, strict).warn
    format = format_for(target, to or extension_of(target))
    Claims().claim(target)
    purpose = Purpose(live_mark=live_mark, is_row_first=is_row_first, is_copied=True)
    pattern, _ = formats.read(source, warn, purpose)
    with Outputs() as outputs:
        outputs.write(target, formats.file_at(target, pattern, format.name, warn))
