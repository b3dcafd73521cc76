"""What turns generations into bytes. An exporter only writes: it runs and analyses nothing.

An exporter is a subclass of ``base.Exporter``, built in or installed as a plug-in. It is made with
a stream, a ``Plan`` of values that were all settled beforehand, and its settings. It is then handed
each exported generation as a snapshot that it cannot change. Those that make pictures extend a
class in ``pictures``, with options from ``picture_options`` and pixels from ``drawing``.
Frames that must wait for the end of the run are kept in a ``spool``.

This module finds exporters, reads their settings, and names them when they fail.
"""

import os
import re
import sys
from collections.abc import Mapping
from contextlib import AbstractContextManager
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any, NamedTuple

from lifebatch.core import Box, Schedule, Topology
from lifebatch.core.painting import frames_remembered
from lifebatch.errors import (
    LifebatchError,
    LimitError,
    OutputError,
    StrictError,
    brief,
    describe,
    suggest,
)
from lifebatch.exporters.base import DrawingExporter, Exporter, Option
from lifebatch.files import OutputPath, in_messages, is_closed_pipe, is_direct
from lifebatch.formats import BY_EXTENSION
from lifebatch.limits import MAX_EXPORTED, MAX_NUMBERED_FILES

GROUP = "lifebatch.exporters"


class BuiltIn(NamedTuple):
    """Where an exporter is. Its module is imported only if a run uses it."""

    module: str
    member: str
    extensions: tuple[str, ...] = ()  # for which -o chooses it


# If two rows have an extension, -o takes the first.
BUILT_IN = {
    "gif": BuiltIn("gif", "GifExporter", (".gif",)),
    "video": BuiltIn("video", "VideoExporter", (".mp4", ".webm", ".webp", ".apng")),
    "html": BuiltIn("player.exporter", "HtmlExporter", (".html",)),
    "png": BuiltIn("png", "PngExporter", (".png",)),
    "svg": BuiltIn("svg", "SvgExporter", (".svg",)),
    "filmstrip": BuiltIn("filmstrip", "FilmstripExporter"),
    "play": BuiltIn("play", "PlayExporter"),
    "jsonl": BuiltIn("text", "JsonlExporter", (".jsonl",)),
    "npy": BuiltIn("npy", "NpyExporter", (".npy",)),
    "final": BuiltIn("text", "FinalExporter", tuple(sorted(BY_EXTENSION))),
    "text": BuiltIn("text", "TextExporter"),
    "stats": BuiltIn("stats", "StatsExporter"),
    "plot": BuiltIn("plot", "PlotExporter"),
}


class Export(NamedTuple):
    """An exporter with its settings and its path, ready to run."""

    name: str
    exporter: type[Exporter]
    settings: Mapping[str, Any]
    path: OutputPath

    @property
    def wants_every_generation(self) -> bool:
        return self.path.is_numbered or not self.exporter.last_only or self.trail > 0

    @property
    def is_still(self) -> bool:
        """Whether it draws the last generation alone."""
        return self.may_draw and self.exporter.last_only and not self.path.is_numbered

    @property
    def trail(self) -> int:
        """How many earlier frames it needs, for a trail or for ages."""
        trail = self.settings.get("trail") if issubclass(self.exporter, DrawingExporter) else 0
        return frames_remembered(trail if isinstance(trail, int) else 0, by_streak=self._is_by_age)

    @property
    def _is_by_age(self) -> bool:
        return issubclass(self.exporter, DrawingExporter) and self.settings.get("color-by") == "age"

    @property
    def view(self) -> Box | None:
        """The cells that the user chose for it to show."""
        view = self.settings.get("view")
        return view if isinstance(view, Box) else None

    @property
    def may_draw(self) -> bool:
        """Whether it may show a view of the cells. Any plug-in can ask its plan for one."""
        return "view" in self.settings or not is_built_in(self.exporter)

    def check(self, topology: Topology | None) -> None:
        """With no topology, refuses all that can be refused without a seed."""
        path = self.path.filled() if topology else self.path.template
        with self.blaming(path):
            if self.path.is_numbered and not self.exporter.splittable:
                raise LifebatchError(
                    "{gen} is for a still, a pattern file or --text, not for one file of them all"
                )
            self.exporter.check(path, self.settings, topology)

    def check_states(self, states: int) -> None:
        if self._is_by_age and states > 2:
            raise LifebatchError(
                f"--color-by age is for two states, and this rule has {states}; leave it out"
            )

    def check_length(self, schedule: Schedule) -> None:
        self.numbered_paths(schedule)
        if issubclass(self.exporter, DrawingExporter) and not self.exporter.last_only:
            with self.blaming(self.path.filled()):
                self.exporter.check_frames(schedule)
        if schedule.count > MAX_EXPORTED and not (self.exporter.last_only or self._is_watched):
            with self.blaming(self.path.filled()):
                raise LimitError(
                    f"{schedule.count:,} generations are past the limit of 2^32 for one output; "
                    f"{schedule.way_to_fewer}"
                )

    @property
    def _is_watched(self) -> bool:
        """Whether a reader sees it as it comes, and so may stop it. A chart comes at the end."""
        return is_direct(self.path.filled()) and self.name != "plot"

    def numbered_paths(self, schedule: Schedule) -> list[str]:
        """The files that ``{gen}`` stands for, if it is in the path."""
        if not self.path.is_numbered:
            return []
        if schedule.count > MAX_NUMBERED_FILES:
            raise LimitError(
                f"{schedule.count:,} files are past the limit of {MAX_NUMBERED_FILES:,} for "
                f"{{gen}}; {schedule.way_to_fewer}"
            )
        return [self.path.numbered(generation, schedule.digits) for generation in schedule]

    def blaming(self, path: str) -> AbstractContextManager[None]:
        """Whatever the exporter raises becomes an error that names its output, and any plug-in."""
        return _Blaming(path, plug_in=None if is_built_in(self.exporter) else self.name)


def names() -> list[str]:
    return [*BUILT_IN, *sorted(_plug_ins().keys() - BUILT_IN.keys())]


@cache
def load(name: str, *, built_in: bool = False) -> type[Exporter]:
    """An installed plug-in wins over a built-in exporter of its name, but not under a flag."""
    if not built_in and name in _plug_ins():
        return _load_plug_in(name)
    if name not in BUILT_IN:
        raise LifebatchError(f"unknown exporter {name!r}; {suggest(name, names())}")
    module, member, _ = BUILT_IN[name]
    exporter: type[Exporter] = getattr(import_module(f"{__name__}.{module}"), member)
    return exporter


def built_in_for(extension: str) -> str | None:
    """The name of the built-in exporter that -o chooses for an extension."""
    return next((name for name, row in BUILT_IN.items() if extension in row.extensions), None)


def plug_in_for(extension: str) -> str:
    """The name of the plug-in that declares an extension. It takes importing them all."""
    claimants: dict[str, list[str]] = {}
    failures = ""
    for name in sorted(_plug_ins()):
        try:
            for declared in _extensions_of(name):
                claimants.setdefault(declared, []).append(name)
        except LifebatchError as error:
            failures = failures or f"\n{error}"  # It may be the very one that is wanted.
    match claimants.get(extension):
        case [name]:
            return name
        case [first, *others]:
            raise LifebatchError(
                f"the plug-ins {first} and {', '.join(others)} write {extension}; choose one, as "
                f"with --export {first}=PATH"
            )
    built_in = [each for row in BUILT_IN.values() for each in row.extensions]
    known = ", ".join(dict.fromkeys([*built_in, *claimants]))
    fault = f"-o cannot write {brief(extension)}" if extension else "-o needs an extension"
    raise LifebatchError(f"{fault}; use {known}{failures}")


def _extensions_of(plug_in: str) -> list[str]:
    declared = load(plug_in).extensions
    is_listed = isinstance(declared, list | tuple)
    if not (is_listed and all(re.fullmatch(r"\.[^.]+", str(each)) for each in declared)):
        raise LifebatchError(f"the extensions of exporter {plug_in!r} are not like ('.abc',)")
    return sorted({str(each).lower() for each in declared})


def _plug_ins() -> dict[str, Any]:
    from importlib.metadata import entry_points  # It is slow to import, and to scan.

    return {entry.name: entry for entry in entry_points(group=GROUP)}


def _load_plug_in(name: str) -> type[Exporter]:
    failure = f"exporter {name!r} failed to load"
    try:
        found = _plug_ins()[name].load()
    except (Exception, SystemExit) as error:
        raise LifebatchError(f"{failure}: {describe(error)}") from error
    if not (isinstance(found, type) and issubclass(found, Exporter)):
        raise LifebatchError(f"{failure}: it is not a lifebatch.Exporter")
    is_listed = isinstance(found.options, list | tuple)
    if not (is_listed and all(isinstance(option, Option) for option in found.options)):
        raise LifebatchError(f"{failure}: its options are not Options")
    return found


def is_built_in(exporter: type[Exporter]) -> bool:
    return exporter.__module__.startswith(f"{__name__}.")


def spelled(key: str) -> str:
    """An option's name as the command line has it."""
    return key.replace("_", "-")


def options_of(exporter: type[Exporter]) -> dict[str, Option]:
    return {spelled(option.name): option for option in exporter.options}


def settings_for(
    name: str, exporter: type[Exporter], given: Mapping[str, object]
) -> dict[str, Any]:
    """The value of each of an exporter's options: parsed if it is given, or else the default."""
    options = options_of(exporter)
    settings = {option.name: option.default for option in options.values()}
    for key, value in given.items():
        option = options.get(spelled(key))
        if not option:
            raise LifebatchError(
                f"exporter {name!r} has no option {key!r}; {suggest(key, options)}"
            )
        settings[option.name] = parsed(option, value, f"{name}.{key}")

    return settings


def parsed(option: Option, value: object, called: str) -> Any:
    """``called`` is what the user called the option, for an error."""
    text = _as_typed(value)
    try:
        return option.parse(text)
    except Exception as error:
        cause = str(error) if isinstance(error, ValueError) else describe(error)
        raise LifebatchError(f"{called} cannot be {text!r}: {cause}") from None


def _as_typed(value: object) -> str:
    """An option parses text, so what the library was given is spelled as it would be typed."""
    if isinstance(value, Box):
        value = value.x, value.y, value.width, value.height
    if isinstance(value, tuple | list):
        return ",".join(map(str, value))
    return str(value)


def require_extra(module: str, extra: str) -> None:
    if find_spec(module) is None:
        package = module.replace("_", "-")
        raise LifebatchError(
            f"this needs the {extra!r} extra, lifebatch[{extra}]; "
            f"run: {sys.executable} -m pip install {package}"
        )


class _Blaming(AbstractContextManager[None]):
    def __init__(self, path: str, plug_in: str | None) -> None:
        self._path = path
        self._plug_in = plug_in

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if not isinstance(error, Exception | SystemExit) or isinstance(error, StrictError):
            return
        if is_closed_pipe(error, self._path):
            raise BrokenPipeError(*error.args) from None
        cause = describe(error)
        if self._plug_in:
            cause = f"exporter {self._plug_in!r} failed: {cause}{_where(error)}"
        new_kind = LimitError if isinstance(error, LimitError) else OutputError
        raise new_kind(f"{in_messages(self._path)}: {cause}") from error


def _where(error: BaseException) -> str:
    """For a plug-in's author: the line of theirs that was running."""
    from traceback import extract_tb

    ours = os.path.dirname(os.path.dirname(__file__)) + os.sep
    frames = extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if not frame.filename.startswith(ours)]
    if not theirs or isinstance(error, LifebatchError):
        return ""
    return f" (at {theirs[0].filename}:{theirs[0].lineno})"
