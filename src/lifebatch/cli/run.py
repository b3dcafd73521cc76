"""``lifebatch run``: the command and its options."""

import os
from typing import Any

import click

from lifebatch import option_values
from lifebatch.cli.commands import FORMAT_NAMES, PATH, Parsed, reading_options
from lifebatch.cli.console import Console


def _option(usage: str, parse: Any, help: str) -> click.Option:
    """``usage`` is its names, what it takes if it is no flag, and ``...`` if it may be repeated."""
    names = [word for word in usage.split() if word.startswith("-")]
    if not parse:
        return click.Option(names, is_flag=True, help=help)
    takes = usage.split()[len(names)]
    kind = parse if isinstance(parse, click.ParamType) else Parsed(takes, parse)
    return click.Option(names, type=kind, metavar=takes, help=help, multiple=usage.endswith("..."))


def _length(text: str) -> int | str:
    return text if text == "expected" else option_values.generations(text)


_pair = option_values.parser(r"(?s)([^=]+)=(.*)", lambda *parts: parts, "like NAME=PATH")
_setting = option_values.parser(
    r"(?s)([^=]+)\.([^=.]+)=(.*)", lambda *parts: parts, "like NAME.KEY=VALUE"
)
_edges = click.Choice(["wrap", "dead", "none"], case_sensitive=False)

# Each runs the built-in exporter of its name.
EXPORTER_FLAGS = [
    _option("--final PATH ...", PATH,
            "The last generation: .rle, .cells, .txt, .json, .lif, .mc, .csv or .npy."),
    _option("--text PATH ...", PATH, "Each exported generation, as text."),
    _option("--jsonl PATH ...", PATH, "Each exported generation, as a line of JSON."),
    _option("--gif PATH ...", PATH, "An animation that loops."),
    _option("--filmstrip PATH ...", PATH, "The exported generations side by side: .png or .svg."),
    _option("--png PATH ...", PATH, "A picture of the last generation."),
    _option("--video PATH ...", PATH, "An animation: .mp4, .webm, .webp or .apng."),
    _option("--stats PATH ...", PATH, "Population, births and deaths: CSV, or .jsonl."),
    _option("--plot PATH ...", PATH, "A chart of the population, as a PNG."),
]  # fmt: skip
# Each sets the option of its name in every exporter that has one, and is parsed by that option.
LOOK_FLAGS = [
    _option("--to FMT", str,
            f"For --final: {FORMAT_NAMES}. Or jsonl, for a table on standard output."),
    _option("--alive CHAR", str, "A live cell's mark in text. Default O."),
    _option("--dead CHAR", str, "A dead cell's mark in text. Default a full stop."),
    _option("--scale PX", str,
            "Pixels a cell. By default, the most up to 16 that fit 640 a side, or else 1."),
    _option("--fit W[xH]", str, "The exact width, or size, of pictures in pixels."),
    _option("--fps N", str, "Frames a second. Default 10, at most 50."),
    _option("--theme dark|light", str, "Every colour at once. Default dark."),
    _option("--alive-color COLOR", str, "A name or hex."),
    _option("--dead-color COLOR", str, "A name or hex, or transparent."),
    _option("--grid-lines", None, "Draw lines between the cells."),
    _option("--view X,Y,W,H", str, "The cells that pictures show."),
    _option("--counter", None, "Show the generation and the population under the cells."),
    _option("--trail N", str, "Let a cell that dies fade over N frames."),
    _option("--reverse", None, "Play from the last exported generation to the first."),
    _option("--color-by age", str, "Colour a cell by how long it has lived, up to 16 frames."),
    _option("--hold SECONDS", str, "Keep the last frame that much longer."),
]  # fmt: skip
GROUPS = {
    "The run": [
        _option("-n --generations N", _length,
                "Ticks to run, 100 by default. When looking for an end, 1e6. "
                "'expected' runs to the --expect file's generation."),
        _option("--rule RULE", str,
                "Instead of the file's, as B36/S23 or HighLife. Also B2-a/S12, 345/2/4, Bosco, "
                "WireWorld, or a rule table's name or .rule file."),
        _option("--until-stable", None, "Stop at the first generation that equals an earlier one."),
        _option("--until-settled", None,
                "Stop once the pattern has settled on the plane. "
                "Only objects that never meet again are then left."),
        _option("--cycle", None, "Export one period of the whole grid's cycle."),
        _option("--loop", None,
                "On the plane: one seamless period of an oscillator, ship, gun or puffer."),
    ],
    "The grid": [
        _option("--size WxH", option_values.size,
                "The grid, in cells. By default, the seed's own, or one that holds the run."),
        _option("--margin M", option_values.natural,
                "Make the grid the seed's box, with M dead cells each side."),
        _option("--at X,Y", option_values.cell,
                "Where the box's top left cell goes. By default it is centred."),
        _option("--edges wrap|dead|none", _edges,
                "A torus (the default), a dead border, or the unbounded plane."),
    ],
    "Outputs (with none, the final state is printed)": [
        _option("-o --output PATH ...", PATH,
                "By its extension, an animation (.gif, .mp4), a still (.png) or the last state "
                "(.rle, .txt, .json). Also .webm, .webp, .apng, a player as .html, and .svg; any "
                "pattern file; and .jsonl or .npy for each exported generation."),
        *EXPORTER_FLAGS,
        _option("--play", None, "Draw the run in the terminal."),
        _option("--export NAME=PATH ...", _pair, "Any exporter that 'lifebatch exporters' lists."),
        _option("--set NAME.KEY=VALUE ...", _setting, "An exporter's option."),
        _option("--every K", option_values.positive,
                "Export the first generation, every Kth, and the last."),
        _option("--seconds S", option_values.seconds,
                "Skip generations so that it lasts at most S seconds. It chooses --every."),
        _option("--from G", option_values.generations, "The first generation to export."),
    ],
    "How outputs look": [
        *LOOK_FLAGS,
        _option("--pad N", option_values.natural,
                "Dead cells round the plane's view. Default 0, or 3 when it loops or settles."),
    ],
    "Checks (a failure is status 1)": [
        _option("--expect FILE ...", PATH, "The final cells must be this file's."),
        _option("--expect-each FILE ...", PATH,
                "What a program printed must be the exported generations. Or a folder of such."),
        _option("--update", None, "Write those files instead of comparing."),
        _option("--expect-population N ...", option_values.natural,
                "The final population must be N."),
        _option("--expect-period P ...", option_values.positive,
                "The run must reach a cycle of this period."),
    ],
    "Many seeds": [
        _option("--soup KEY ...", option_values.soup_keys,
                "A random grid, by key or by range: 7, 1..1000. "
                "With no --size it is 64x64, or 16x16 on the plane."),
        _option("--density P", option_values.density,
                "The share of a soup's cells that live. Default 0.5."),
        _option("--symmetry NAME", str, "A soup's symmetry: C2, C4, D2, D2x, D4, D4x or D8."),
        _option("--report PATH ...", PATH, "A row for each seed: CSV, .jsonl, or JUnit .xml."),
        _option("--census PATH ...", PATH,
                "Settle each seed, and count the objects left: CSV, or .jsonl."),
        _option("--jobs N", option_values.positive, "Processes. By default, the usable cores."),
        _option("--scheduler ADDRESS", str, "Run the seeds on a Dask cluster."),
    ],
    "Resources": [
        _option("--threads N", option_values.positive, "At most so many threads step a grid."),
        _option("--max-memory SIZE", option_values.memory,
                "For the cells of the plane, or of a rule table. Default 2G."),
    ],
}  # fmt: skip
OPTIONS = [option for group in GROUPS.values() for option in group]

# What -h shows, which must fit 30 lines. Each option has the first sentence of its help there.
COMMON_FLAGS = (
    "--output", "--generations", "--rule", "--until-settled", "--loop", "--size", "--edges",
    "--fit", "--theme", "--seconds", "--expect",
)  # fmt: skip
EXAMPLES = (
    "gun.rle --generations 100 -o out.gif",
    ":copperhead --loop --grid-lines -o ship.gif",
    ":acorn --until-settled --seconds 15 --gif acorn.gif",
    "--soup 1..10000 --census census.csv",
)
FURTHER_EXAMPLES = (
    "gun.rle -n 50 | lifebatch run - -n 50 -o later.rle",
    "acorn.rle --edges none -n 5206 --expect-population 633",
    'patterns/ -n 1000 --expect "golden/{stem}.rle" --report junit.xml',
)
SCREEN_WIDTH = 80


def _as_fields(parsed: dict[str, Any]) -> dict[str, Any]:
    """The fields of ``RunOptions``. It has one for all EXPORTER_FLAGS, and one for LOOK_FLAGS."""

    def taken(flags: list[click.Option]) -> list[tuple[str, Any]]:
        return [(flag.opts[0].removeprefix("--"), parsed.pop(flag.name or "")) for flag in flags]

    flagged = [(name, path) for name, paths in taken(EXPORTER_FLAGS) for path in paths]
    looks = {name: value for name, value in taken(LOOK_FLAGS) if value not in (None, False)}
    first = parsed.pop("from")
    return {**parsed, "flagged": flagged, "looks": looks, "first": first}


def _refuse_stray_values(paths: tuple[str, ...], *, has_soup: bool) -> None:
    """Catches ``run gun.rle 100``, where a value was typed without its option.

    Among several real seeds it is taken for a missing file, which does not stop the others.
    """
    from lifebatch.cli.option_hints import for_stray_value

    meant = {path: option for path in paths if (option := for_stray_value(path))}
    seeds = [path for path in paths if path not in meant]
    has_one_source = not seeds if has_soup else len(seeds) == 1
    if meant and has_one_source:
        raise click.UsageError(
            f"{next(iter(meant))}: no such file; did you mean {' '.join(meant.values())}?"
        )


def _write_examples(formatter: click.HelpFormatter, examples: tuple[str, ...]) -> None:
    with formatter.section("Examples"):
        for example in examples:
            formatter.write(f"  lifebatch run {example}\n")


def _brief_record(context: click.Context, flag: str) -> tuple[str, str]:
    [option] = [option for option in OPTIONS if flag in option.opts]
    record = option.get_help_record(context)
    assert record
    usage, help = record
    first_sentence, _, _ = help.partition(". ")
    return usage, first_sentence.removesuffix(".") + "."


def _show_short_help(context: click.Context, parameter: click.Parameter, wanted: bool) -> None:
    if not wanted or context.resilient_parsing:
        return
    formatter = click.HelpFormatter(width=SCREEN_WIDTH)
    context.command.format_usage(context, formatter)
    _write_examples(formatter, EXAMPLES)
    formatter.write_paragraph()
    formatter.write_text(
        "A SEED is a file, a folder, -, or a :NAME that 'lifebatch patterns' lists."
    )
    with formatter.section("Common options"):
        formatter.write_dl([_brief_record(context, flag) for flag in COMMON_FLAGS])
    formatter.write_paragraph()
    formatter.write_text("'lifebatch run --help' has the rest: colours, charts, soups, reports...")
    click.echo(formatter.getvalue(), nl=False)
    context.exit()


class _GroupedCommand(click.Command):
    def format_help_text(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        _write_examples(formatter, EXAMPLES + FURTHER_EXAMPLES)
        super().format_help_text(ctx, formatter)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        options = [param for param in self.get_params(ctx) if isinstance(param, click.Option)]
        others = [option for option in options if option not in OPTIONS]
        for title, params in {**GROUPS, "Other": others}.items():
            records = (param.get_help_record(ctx) for param in params)
            with formatter.section(title):
                formatter.write_dl([record for record in records if record])


@click.command(
    cls=_GroupedCommand,
    params=list(OPTIONS),
    context_settings={"help_option_names": ["--help"]},
)
@click.argument("paths", metavar="[SEED]...", nargs=-1, type=PATH)
@reading_options
@click.option(
    "-h",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_show_short_help,
    help="Show the common options, on one screen.",
)
def run(paths: tuple[str, ...], **parsed: Any) -> int:
    """Evolve seeds and write outputs.

    A SEED is a pattern file, a folder of them, - for standard input, or a :NAME that 'lifebatch
    patterns' lists. An output's path may be - for standard output, and may hold {stem} or {name}
    for the seed and {gen} for the generation.
    """
    if not (paths or parsed["soup"]):
        raise click.UsageError("give a SEED: a file, a folder, -, a name like :glider, or --soup")
    is_alone = len(paths) == 1 and not parsed["soup"]
    if not (is_alone or all(map(os.path.lexists, paths))):
        _refuse_stray_values(paths, has_soup=bool(parsed["soup"]))
    # These bring NumPy with them, which --help does not need.
    from lifebatch.cli.modes import carry_out
    from lifebatch.cli.options import RunOptions
    from lifebatch.cli.request import resolve

    options = RunOptions(**_as_fields(parsed))
    with Console(options.quiet, options.strict) as console:
        return carry_out(resolve(paths, options, console.warn), console)
