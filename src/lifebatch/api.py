"""The library's top-level functions."""

import os
from collections.abc import Iterator
from dataclasses import astuple
from functools import partial
from typing import IO, Any

from lifebatch import formats
from lifebatch.errors import LifebatchError, python_warning
from lifebatch.exporters import registry
from lifebatch.exporters.base import Exporter
from lifebatch.exporters.feeding import Export, Schedule, run_exports, snapshots
from lifebatch.files.claims import Claims, SeedPath, fields_of
from lifebatch.files.staging import Outputs
from lifebatch.formats import decoding
from lifebatch.formats.source import Purpose, Source, naming
from lifebatch.grids.box import Box
from lifebatch.model.pattern import Pattern
from lifebatch.running.world import World


def read(source: str | os.PathLike[str] | bytes | IO[bytes]) -> Pattern:
    """Reads a path, a file's bytes or a binary stream, in whichever format its content shows."""
    if isinstance(source, str | os.PathLike):
        name, load = os.fspath(source), partial(decoding.load, os.fspath(source))
    elif isinstance(source, bytes):
        name, load = "bytes", partial(bytes, source)
    else:
        name, load = str(getattr(source, "name", "stream")), partial(decoding.read_all, source)
    with naming(name):
        data = load()
    return formats.decode(Source(name, data, python_warning, Purpose()))[0]


def write(pattern: Pattern, path: str | os.PathLike[str], *, format: str | None = None) -> None:
    """Writes a file, whole or not at all, in ``format`` or else that of its extension."""
    path = os.fspath(path)
    Claims().claim(path)
    with Outputs() as outputs:
        outputs.write(path, formats.encode(pattern, format or formats.extension_of(path)))


def simulate(start: Pattern | World, generations: int, *, every: int = 1) -> Iterator[Pattern]:
    """The first generation, every so many after it, and the last. A given world is advanced."""
    return snapshots(*_run(start, generations, every))


def export(
    start: Pattern | World,
    exporter: str | type[Exporter],
    path: str | os.PathLike[str],
    /,
    *,
    generations: int,
    every: int = 1,
    **options: Any,
) -> Pattern:
    """Runs through an exporter, by name or class, with its options. Returns the last generation."""
    name = exporter if isinstance(exporter, str) else exporter.__name__
    chosen = registry.load(exporter) if isinstance(exporter, str) else exporter
    path = os.fspath(path)
    if fields_of(path) - {"gen"}:
        raise LifebatchError(f"{path}: only {{gen}} can be filled in here")
    typed = {key: _as_typed(value) for key, value in options.items() if value is not None}
    settings = registry.prepare(name, chosen, path, typed)
    Claims().claim(path, creates_folders="{gen}" in path)
    world, schedule = _run(start, generations, every)
    exports = [Export(name, chosen, settings, SeedPath(path))]
    exports[0].check(world.topology)
    with Outputs() as outputs:
        digits = len(str(schedule.last))
        return run_exports(world, schedule, exports, outputs, python_warning, digits=digits)


def _as_typed(value: object) -> str:
    """An option as it would be given on the command line."""
    parts = astuple(value) if isinstance(value, Box) else value
    return ",".join(map(str, parts)) if isinstance(parts, tuple | list) else str(value)


def _run(start: Pattern | World, generations: int, every: int) -> tuple[World, Schedule]:
    world = start if isinstance(start, World) else World(start)
    return world, Schedule(world.generation, world.generation + generations, every)
