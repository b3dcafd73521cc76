"""The library's top-level functions."""

import io
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from operator import index
from typing import IO, Any, BinaryIO, cast

from lifebatch import exporters, option_values
from lifebatch.analysis.classify import Classification, classification
from lifebatch.analysis.settling.until_settled import census_of
from lifebatch.core import Box, Schedule, Topology
from lifebatch.engines import C_IS_MISSING, Resources, lacks_its_c, usable_cores
from lifebatch.errors import LifebatchError, Warn, brief, public_errors, python_warning
from lifebatch.exporters.base import Exporter
from lifebatch.exporters.settings import options_of, spelled
from lifebatch.files import extension_of, fields_of
from lifebatch.files.claims import check_writable
from lifebatch.files.staging import LentStream, StagedFiles
from lifebatch.formats import writing
from lifebatch.formats.rule_names import check_rule_name
from lifebatch.limits import check_generation, check_grid_size
from lifebatch.patterns import Pattern
from lifebatch.patterns import soup as soups
from lifebatch.patterns.pattern import check_is_pattern
from lifebatch.patterns.placement import on_the_plane
from lifebatch.run.export_loop import ExportLoop
from lifebatch.run.length_and_frames import DEFAULT_SEARCH, Goal, Until, duration_for
from lifebatch.run.one_seed import timeline_of
from lifebatch.run.recipe import DEFAULT_DENSITY, Output
from lifebatch.sizing import Chosen
from lifebatch.sizing.growing_run import GrowingRun
from lifebatch.sizing.typed_patterns import as_pattern_if_known
from lifebatch.world import World, run_of

# The keywords of `export` that are about the run, and not about the exporter.
_RUN_OPTIONS = ("loop", "until_settled", "from_", "pad", "seconds")


@public_errors()
def write(pattern: Pattern, path: str | os.PathLike[str], *, format: str | None = None) -> None:
    """Writes a file, whole or not at all, in ``format`` or else that of its extension."""
    path = os.fspath(path)
    check_writable(path)
    pattern = _as_meant(pattern)
    with StagedFiles() as staged:
        staged.write(
            path, writing.file_at(path, pattern, format or extension_of(path), python_warning)
        )


def encode(
    pattern: Pattern, format: str, *, alive: str = "O", dead: str = ".", warn: Warn = python_warning
) -> Iterator[bytes]:
    """A pattern's file, in pieces. ``format`` is a name or an extension; the marks are for text."""
    pieces = writing.encode(_as_meant(pattern), format, alive=alive, dead=dead, warn=warn)
    check_rule_name(pattern.rule, "-", format, warn)
    return pieces


@public_errors()
def soup(
    key: int | str,
    size: int | tuple[int, int] = 16,
    *,
    density: float = DEFAULT_DENSITY,
    symmetry: str | None = None,
) -> Pattern:
    """The random cells that ``--soup`` gives for a number or a word, on a torus of that size."""
    key = _soup_key(key)
    if meant := soups.key_in_label(key):
        python_warning(f"{key!r} is not the soup that reports call {key}; its key is {meant}")
    width, height = map(index, size if isinstance(size, Iterable) else (size, size))
    torus = Topology("wrap", width, height)
    check_grid_size(width, height)
    if not 0 <= density <= 1:
        raise LifebatchError(f"density is a fraction from 0 to 1, not {density}")
    if symmetry is not None:
        symmetry = soups.symmetry_named(symmetry, (width, height))
    cells = soups.soup(key, Box(0, 0, width, height), density, symmetry)
    return Pattern(grid=cells, topology=torus)


@public_errors()
def simulate(start: Pattern | World, generations: int, *, every: int = 1) -> Iterator[Pattern]:
    """The first generation, every so many after it, and the last. A given world is advanced."""
    run = run_of(start)
    schedule = Schedule(run.generation, run.generation + generations, every)
    if isinstance(run, GrowingRun):
        return run.snapshots(run.holding(generations), schedule)
    return run.snapshots(schedule)


@public_errors()
def export(
    start: Pattern | World,
    exporter: str | type[Exporter],
    path: str | os.PathLike[str] | IO[bytes],
    /,
    *,
    generations: int | None = None,
    every: int = 1,
    **options: Any,
) -> Pattern:
    """Runs through an exporter, by name or class, with its options. Returns the last generation."""
    path, staged = _destination(path)
    output, run_options = _output(exporter, path, options)
    goal = _goal(output, generations, every, **run_options)
    output.export.check(None)
    seed_name = start.name if isinstance(start, Pattern) else ""

    if goal.needs_plane and not isinstance(start, World):
        start = World(start, edges="none")
    run = run_of(start)
    if goal.needs_plane and run.topology.box:
        raise LifebatchError("loop and until_settled run on the plane; give World edges='none'")
    if isinstance(run, GrowingRun):
        output.export.check_length(goal.plain_schedule(run.generation))
        chosen = run.holding(goal.limit)
        resources = run.resources.quiet  # It has already told of its progress.
    else:
        chosen = Chosen(run.snapshot())
        resources = run.resources
    output.export.check(chosen.start.topology)

    exports = [output.export]
    with staged:
        timeline = timeline_of(chosen, goal, exports, resources, python_warning)
        last = ExportLoop(timeline, exports, resources, staged, python_warning, seed_name).run()
    if isinstance(run, GrowingRun):
        run.generation = last.generation
    elif isinstance(start, World):
        run.restart(last.grid, last.generation)
    return last


def classify(pattern: Pattern, *, generations: int | None = None) -> Classification:
    """What a pattern does on the plane. ``generations`` is how far to look."""
    _warn_if_c_is_missing()
    limit = _checked(generations)
    return classification(_on_the_plane(pattern), limit, Resources(usable_cores()))


def census(pattern: Pattern, *, generations: int | None = None) -> Counter[str]:
    """The objects that a pattern leaves on the plane, by apgcode; or one ``"unsettled"``."""
    _warn_if_c_is_missing()
    start = _on_the_plane(pattern)
    limit = DEFAULT_SEARCH if generations is None else check_generation(generations)
    return Counter(census_of(start, limit, Resources(usable_cores()), python_warning))


def _checked(generation: int | None) -> int | None:
    return None if generation is None else check_generation(generation)


def _soup_key(key: int | str) -> str:
    """As the command line reads it, so that ``"007"`` is 7."""
    text = key if isinstance(key, str) else str(index(key))
    with suppress(ValueError):
        keys = option_values.soup_keys(text)
        if not isinstance(keys, range):
            return keys[0]
    raise LifebatchError(f"a soup's key is a whole number or a word, not {brief(text)!r}")


@cache  # It is said once.
def _warn_if_c_is_missing() -> None:
    if lacks_its_c():
        python_warning(C_IS_MISSING)


@public_errors()
def _on_the_plane(pattern: Pattern) -> Pattern:
    check_is_pattern(pattern)
    return on_the_plane(pattern)


def _as_meant(pattern: Pattern) -> Pattern:
    check_is_pattern(pattern)
    return as_pattern_if_known(pattern)


def _destination(path: str | os.PathLike[str] | IO[bytes]) -> tuple[str, StagedFiles]:
    if isinstance(path, str | os.PathLike):
        path = os.fspath(path)
        if fields_of(path) - {"gen"}:
            raise LifebatchError(f"{path}: only {{gen}} can be filled in here")
        check_writable(path, creates_folders="{gen}" in path)
        return path, StagedFiles()
    if isinstance(path, io.TextIOBase):
        raise LifebatchError("an exporter writes bytes, so open the stream in binary mode")
    extension = extension_of(str(getattr(path, "name", "")))
    return f"stream{extension}", LentStream(cast(BinaryIO, path))


def _output(
    exporter: str | type[Exporter], path: str, options: Mapping[str, Any]
) -> tuple[Output, dict[str, Any]]:
    """The exporter with its own options, and the other options, which are about the run."""
    name = exporter if isinstance(exporter, str) else exporter.__name__
    kind = exporters.load(exporter) if isinstance(exporter, str) else exporter
    given = {key: value for key, value in options.items() if value is not None}
    run_options = {}
    for key in _RUN_OPTIONS:
        # A plug-in that has an option of the same name keeps it.
        if key in given and spelled(key) not in options_of(kind):
            run_options[key] = given.pop(key)
    return Output(name, path, given, kind=kind), run_options


def _goal(
    output: Output,
    generations: int | None,
    every: int,
    *,
    loop: bool = False,
    until_settled: bool = False,
    from_: int | None = None,
    pad: int | None = None,
    seconds: float | None = None,
) -> Goal:
    if seconds is not None and every != 1:
        raise LifebatchError("seconds chooses every; give only one")
    if loop and until_settled:
        raise LifebatchError("loop and until_settled end a run in different ways; give only one")
    if pad is not None and index(pad) < 0:
        raise LifebatchError(f"pad cannot be negative, as {pad} is")
    until = None
    if loop:
        until = Until.LOOP
    elif until_settled:
        until = Until.SETTLED
    limit = _checked(generations)
    first = _checked(from_)
    duration = None if seconds is None else duration_for(_seconds(seconds), [output.export])
    return Goal(until, limit, every, first, pad, duration)


def _seconds(seconds: float) -> float:
    try:
        return option_values.seconds(str(seconds))
    except ValueError as error:
        raise LifebatchError(f"seconds cannot be {brief(str(seconds))}: {error}") from None
