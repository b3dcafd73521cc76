"""The options of ``lifebatch run``, in the groups that its help shows."""

from typing import Any

import click

from lifebatch.cli import values


def _value(names: str, kind: Any, help: str, metavar: str = "", **keywords: Any) -> click.Option:
    return click.Option(
        names.split(), type=kind, metavar=metavar or kind.name, help=help, **keywords
    )


def _text(name: str, metavar: str, help: str) -> click.Option:
    return _value(name, str, help, metavar)


def _flag(name: str, help: str) -> click.Option:
    return click.Option([name], is_flag=True, help=help)


def _output(name: str, help: str) -> click.Option:
    # Repeatable, since Click would otherwise drop all but the last without a word.
    return _value(name, values.PATH, help, "PATH", multiple=True)


EDGES = click.Choice(["wrap", "dead", "none"], case_sensitive=False)

GROUPS: dict[str, list[click.Parameter]] = {
    "The run": [
        _value(
            "-n --generations",
            values.GENERATIONS,
            "Ticks to run. Default 100, or 1e6 when looking for a cycle.",
        ),
        _text("--rule", "RULE", "Instead of the file's: B36/S23, HighLife, B2-a/S12, MAP..."),
        _flag("--until-stable", "Stop at the first generation that equals an earlier one."),
        _flag("--cycle", "Export exactly one period, so that a GIF has no seam."),
    ],
    "The grid": [
        _value(
            "--size",
            values.SIZE,
            "The grid. By default, the seed's own, or its box with a margin of 16.",
        ),
        _value(
            "--margin",
            values.NATURAL,
            "Make the grid the seed's box, with M dead cells each side.",
            "M",
        ),
        _value(
            "--at", values.PLACE, "Where the box's top left cell goes. By default it is centred."
        ),
        _value(
            "--edges",
            EDGES,
            "A torus (the default), a dead border, or the unbounded plane.",
            "wrap|dead|none",
        ),
    ],
    "Outputs (with none, the final state is printed)": [
        _output("--final", "The last generation: .rle, .cells, .txt, .json, .lif or .mc."),
        _output("--text", "Each exported generation, as text."),
        _output("--gif", "An animation that loops."),
        _output("--png", "A picture of the last generation."),
        _output("--video", "An animation: .mp4, .webm, .webp or .apng."),
        _output("--stats", "Population, births and deaths: CSV, or .jsonl."),
        _output("--plot", "A chart of the population, as a PNG."),
        _flag("--play", "Draw the run in the terminal."),
        _value(
            "--export", values.PAIR, "Any exporter that 'lifebatch exporters' lists.", multiple=True
        ),
        _value("--set", values.SETTING, "An exporter's option.", multiple=True),
        _value(
            "--every",
            values.POSITIVE,
            "Export the first generation, every Kth, and the last.",
            "K",
            default=1,
        ),
    ],
    "How outputs look": [
        _text("--to", "FMT", "The final state's format: rle, text, json, life106 or macrocell."),
        _text("--alive", "CHAR", "A live cell's mark in text. Default O."),
        _text("--dead", "CHAR", "A dead cell's mark in text. Default a full stop."),
        _text("--scale", "PX", "Pixels a cell. By default, up to 16, within 640 a side."),
        _text("--fps", "N", "Frames a second. Default 10, at most 50."),
        _text("--alive-color", "COLOR", "A name or hex."),
        _text("--dead-color", "COLOR", "A name or hex."),
        _flag("--grid-lines", "Draw lines between the cells."),
        _text("--view", "X,Y,W,H", "The cells that pictures show."),
    ],
    "Checks (a failure is status 1)": [
        _value("--expect", values.PATH, "The final cells must be this file's.", "FILE"),
        _flag("--update", "Write the --expect file instead of comparing."),
        _value("--expect-population", values.NATURAL, "The final population must be N."),
        _value(
            "--expect-period", values.POSITIVE, "The run must reach a cycle of this period.", "P"
        ),
    ],
    "Many seeds": [
        _value("--soup", values.SOUPS, "A random grid of --size, by key or by range: 7, 1..1000."),
        _value("--density", values.DENSITY, "The share of a soup's cells that live. Default 0.5."),
        _value("--report", values.PATH, "A row for each seed: CSV, .jsonl, or JUnit .xml.", "PATH"),
        _value("--jobs", values.POSITIVE, "Processes. By default, the usable cores."),
        _text("--scheduler", "ADDRESS", "Run the seeds on a Dask cluster."),
    ],
    "Resources": [
        _value("--threads", values.POSITIVE, "At most so many threads step a grid."),
        _value("--max-memory", values.MEMORY, "For the cells of the plane. Default 2G."),
    ],
}
OPTIONS: list[click.Parameter] = [option for group in GROUPS.values() for option in group]


class GroupedCommand(click.Command):
    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        options = [param for param in self.get_params(ctx) if isinstance(param, click.Option)]
        others: list[click.Parameter] = [option for option in options if option not in OPTIONS]
        for title, params in {**GROUPS, "Other": others}.items():
            records = (param.get_help_record(ctx) for param in params)
            with formatter.section(title):
                formatter.write_dl([record for record in records if record])
