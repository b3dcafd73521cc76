"""The options of ``lifebatch run`` as they were given, and which of them may go together."""

from collections.abc import Sequence
from typing import NamedTuple

from lifebatch.errors import LifebatchError
from lifebatch.files import descriptor_of


class RunOptions(NamedTuple):
    generations: int | str | None
    rule: str | None
    until_stable: bool
    until_settled: bool
    cycle: bool
    loop: bool
    size: tuple[int, int] | None
    margin: int | None
    at: tuple[int, int] | None
    edges: str | None
    output: tuple[str, ...]
    flagged: list[tuple[str, str]]  # a built-in exporter's name, and a path
    play: bool
    export: tuple[tuple[str, str], ...]
    set: tuple[tuple[str, str, str], ...]
    every: int | None
    seconds: float | None
    first: int | None
    pad: int | None
    looks: dict[str, str | bool]  # by the flag's name, for those that were given
    expect: tuple[str, ...]
    expect_each: tuple[str, ...]
    update: bool
    expect_population: tuple[int, ...]
    expect_period: tuple[int, ...]
    soup: tuple[Sequence[str] | range, ...]
    density: float | None
    symmetry: str | None
    report: tuple[str, ...]
    census: tuple[str, ...]
    jobs: int | None
    scheduler: str | None
    threads: int | None
    max_memory: int | None
    live_mark: str | None
    columns: int | None
    is_row_first: bool
    quiet: bool
    strict: bool
    is_grading: bool = False  # A seed's --expect-each is a folder. Known once the seeds are.

    @property
    def names_an_exporter(self) -> bool:
        return bool(self.output or self.flagged or self.play or self.export)

    @property
    def names_no_output(self) -> bool:
        return not (self.names_an_exporter or self.report or self.census)

    @property
    def asks_for_json_lines(self) -> bool:
        return str(self.looks.get("to")).lower() == "jsonl"

    def makes_json_lines(self, path: str) -> bool:
        """Whether --to turns a table that is written to this path into JSON Lines."""
        return self.asks_for_json_lines and descriptor_of(path) == 1


def check_options_agree(options: RunOptions) -> None:
    if options.seconds is not None and options.every is not None:
        raise LifebatchError("--seconds chooses --every; give only one")
    if options.soup and options.margin is not None:
        raise LifebatchError("a --soup fills its grid, so it takes a --size and no --margin")
    if options.symmetry is not None and not options.soup:
        raise LifebatchError("--symmetry is for --soup, which was not given")
    if options.density is not None and not options.soup:
        raise LifebatchError("--density is for --soup, which was not given")
    if options.generations == "expected" and not options.expect:
        raise LifebatchError("-n expected needs --expect FILE, which states the generation")
    if options.update and not (options.expect or options.expect_each):
        raise LifebatchError("--update needs --expect FILE, the file to write")
    if "" in (*options.expect, *options.expect_each, *options.report, options.scheduler):
        raise LifebatchError("--expect, --report and --scheduler cannot be empty")
    if options.scheduler and options.play:
        raise LifebatchError("--play draws on this terminal, so it cannot run on a --scheduler")
