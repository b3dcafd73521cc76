import click

from lifebatch.cli.commands import print_data
from lifebatch.errors import LifebatchError, printable


@click.command()
def exporters() -> None:
    """List the exporters, built in and installed, with their options."""
    from lifebatch import exporters as registry

    for name in registry.names():
        try:
            exporter = registry.load(name)
        except LifebatchError as error:
            print_data(printable(f"{name:8}{error}"))
            continue
        summary = (exporter.__doc__ or "").strip().partition("\n")[0]
        print_data(f"{name:7} {summary}")
        for key, option in registry.options_of(exporter).items():
            default = "" if option.default is None else f" (default: {option.default})"
            print_data(f"          {f'{name}.{key}':19} {option.help}{default}")
