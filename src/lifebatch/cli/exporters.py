from collections import defaultdict

import click

from lifebatch.cli.commands import print_data
from lifebatch.errors import LifebatchError, printable


@click.command()
def exporters() -> None:
    """List the exporters, built in and installed, with their options."""
    from lifebatch import exporters as registry
    from lifebatch.exporters.settings import options_of

    summaries = {}
    takers = defaultdict(list)  # the exporters that have an option, by its key and description
    for name in registry.names():
        try:
            exporter = registry.load(name)
        except LifebatchError as error:
            summaries[name] = printable(str(error))
            continue
        summaries[name] = (exporter.__doc__ or "").strip().partition("\n")[0]
        for key, option in options_of(exporter).items():
            default = "" if option.default is None else f" (default: {option.default})"
            takers[key, f"{option.help}{default}"].append(name)

    lines = defaultdict(list)  # of options, by the exporters that have them
    for (key, description), names in takers.items():
        lines[tuple(names)].append(f"          {f'{names[0]}.{key}':19} {description}")

    for name, summary in summaries.items():
        own_options = lines.pop((name,), [])
        print_data("\n".join([f"{name:9} {summary}", *own_options]))
    for (first, *others), shared_options in lines.items():
        print_data(f"\nOptions of {first}, shared with {', '.join(others)}:")
        print_data("\n".join(shared_options))
