import click

from lifebatch.cli.commands import print_data


@click.command(
    epilog="""\b
Examples:
  lifebatch run :copperhead --loop -o ship.gif
  lifebatch convert :xp15_4r4z4r4 -"""
)
def patterns() -> None:
    """List the patterns that need no file: name, kind and discoverer.

    Such a name, or a colon and any apgcode, serves wherever a file is read.
    """
    from lifebatch.formats.named_patterns import CLASSICS

    for each in CLASSICS:
        print_data(f":{each.name:19}{each.kind:12}{each.discoverer}".rstrip())
