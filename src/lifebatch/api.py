"""The library's top-level functions."""

import io
import os
from collections import Counter
from collections.abc import Iterator
from functools import partial
from operator import index
from typing import IO, Any, BinaryIO, cast

from lifebatch import formats
from lifebatch.analysis.classify import Classification, classification
from lifebatch.analysis.ending import census_of
from lifebatch.core.pattern import Pattern
from lifebatch.engines.world import World, run_of
from lifebatch.errors import LifebatchError, public_errors, python_warning
from lifebatch.exporters import registry
from lifebatch.exporters.base import Exporter
from lifebatch.formats import decoding
from lifebatch.formats.source import Purpose
from lifebatch.job.claims import Claims
from lifebatch.job.course import Goal, Until, plot_course
from lifebatch.job.export import prepared
from lifebatch.job.feeding import run_exports
from lifebatch.job.schedule import Schedule
from lifebatch.job.staging import LentStream, Outputs
from lifebatch.limits import check_generation
from lifebatch.paths import extension_of, fields_of


@public_errors()
def read(source: str | os.PathLike[str] | bytes | IO[bytes]) -> Pattern:
    """Reads a path, a ``:NAME``, bytes or a binary stream, in the format that it shows."""
    if isinstance(source, str | os.PathLike):
        name, load = os.fspath(source), partial(decoding.load, os.fspath(source))
    elif isinstance(source, bytes):
        name, load = "bytes", partial(bytes, source)
    else:
        name, load = str(getattr(source, "name", "stream")), partial(decoding.read_all, source)
    return formats.decode(name, load, python_warning, Purpose())[0]


@public_errors()
def write(pattern: Pattern, path: str | os.PathLike[str], *, format: str | None = None) -> None:
    """Writes a file, whole or not at all, in ``format`` or else that of its extension."""
    path = os.fspath(path)
    Claims().claim(path)
    with Outputs() as outputs:
        outputs.write(path, formats.encode(pattern, format or extension_of(path)))


def simulate(start: Pattern | World, generations: int, *, every: int = 1) -> Iterator[Pattern]:
    """The first generation, every so many after it, and the last. A given world is advanced."""
    run = run_of(start)
    return run.snapshots(Schedule(run.generation, run.generation + generations, every))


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
    name = exporter if isinstance(exporter, str) else exporter.__name__
    chosen = registry.load(exporter) if isinstance(exporter, str) else exporter
    path, outputs = _destination(path)
    given = {key: value for key, value in options.items() if value is not None}
    # A plug-in's own option keeps its name.
    asked = {
        key: given.pop(key)
        for key in _RUN_OPTIONS
        if key in given and registry.spelled(key) not in registry.options_of(chosen)
    }
    goal = _goal(generations, every, **asked)
    output = prepared(name, chosen, path, given)
    output.check(None)
    run = run_of(
        World(start, edges="none") if goal.needs_plane and not isinstance(start, World) else start
    )
    if goal.needs_plane and run.topology.box:
        raise LifebatchError("loop and until_settled run on the plane; give World edges='none'")
    output.check(run.topology)
    course = plot_course(run, goal, python_warning, [output])
    for numbered in output.numbered_paths(course.schedule):
        Claims().claim(numbered, creates_folders=True)
    with outputs:
        return run_exports(run, course, [output], outputs, python_warning)


def _destination(path: str | os.PathLike[str] | IO[bytes]) -> tuple[str, Outputs]:
    if isinstance(path, str | os.PathLike):
        path = os.fspath(path)
        if fields_of(path) - {"gen"}:
            raise LifebatchError(f"{path}: only {{gen}} can be filled in here")
        Claims().claim(path, creates_folders="{gen}" in path)
        return path, Outputs()
    if isinstance(path, io.TextIOBase):
        raise LifebatchError("an exporter writes bytes, so open the stream in binary mode")
    return "stream" + extension_of(str(getattr(path, "name", ""))), LentStream(cast(BinaryIO, path))


_RUN_OPTIONS = ("loop", "until_settled", "from_", "pad")


def _goal(
    generations: int | None,
    every: int,
    *,
    loop: bool = False,
    until_settled: bool = False,
    from_: int | None = None,
    pad: int | None = None,
) -> Goal:
    if loop and until_settled:
        raise LifebatchError("loop and until_settled end a run in different ways; give only one")
    if pad is not None and index(pad) < 0:
        raise LifebatchError(f"pad cannot be negative, as {pad} is")
    until = Until.LOOP if loop else Until.SETTLED if until_settled else None
    limit, first = (n if n is None else check_generation(n) for n in (generations, from_))
    return Goal(until, limit, every, first, pad)


def classify(pattern: Pattern, *, generations: int | None = None) -> Classification:
    """What a pattern does on the plane. ``generations`` is how far to look."""
    limit = None if generations is None else check_generation(generations)
    return classification(
        (run := run_of(World(pattern, edges="none"))).snapshot(), limit, run.resources
    )


def census(pattern: Pattern, *, generations: int | None = None) -> Counter[str]:
    """The objects that a pattern leaves on the plane, by apgcode; or one ``"unsettled"``."""
    run, limit = (
        run_of(World(pattern, edges="none")),
        _goal(generations, 1, until_settled=True).limit,
    )
    return Counter(census_of(run.snapshot(), limit, run.resources, python_warning))
