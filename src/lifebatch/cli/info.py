import click

from lifebatch import option_values
from lifebatch.cli.commands import PATH, Parsed, reading_options
from lifebatch.cli.console import Console


@click.command(
    epilog="""\b
Examples:
  lifebatch info gun.rle
  lifebatch info --json --classify patterns/"""
)
@click.argument("paths", metavar="SEED...", nargs=-1, required=True, type=PATH)
@click.option(
    "--json", "as_json", is_flag=True, help="Print a JSON object for each seed, one to a line."
)
@click.option("--classify", is_flag=True, help="Also say what the pattern does on the plane.")
@click.option(
    "-n",
    "--generations",
    type=Parsed("N", option_values.generations),
    help="How far --classify looks. By default 1,000 to 100,000, as its size allows.",
)
@reading_options
def info(
    paths: tuple[str, ...],
    as_json: bool,
    classify: bool,
    generations: int | None,
    live_mark: str | None,
    is_row_first: bool,
    quiet: bool,
    strict: bool,
) -> int:
    """Say what each file holds, and what grid it would run on."""
    from lifebatch.cli.describing import describe_seeds

    return describe_seeds(
        paths,
        Console(quiet, strict),
        as_json=as_json,
        classify=classify,
        generations=generations,
        live_mark=live_mark,
        is_row_first=is_row_first,
    )
