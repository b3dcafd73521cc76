"""What turns generations into bytes. An exporter only writes: it runs and analyses nothing.

An exporter is a subclass of ``base.Exporter``, built in or installed as a plug-in. It is made with
a stream, a ``Plan`` of values that were all settled beforehand, and its settings. It is then handed
each exported generation as a snapshot that it cannot change. Those that make pictures extend a
class in ``pictures``, with options from ``picture_options`` and pixels from ``drawing``.
Frames that must wait for the end of the run are kept in a ``spool``.

This module finds exporters. ``settings`` parses their options, and an ``export.Export`` is one
exporter with its settings and its path.
"""

import re
import sys
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any, NamedTuple

from lifebatch.errors import LifebatchError, brief, describe, suggest
from lifebatch.exporters.base import Exporter, Option
from lifebatch.formats import BY_EXTENSION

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


def require_extra(module: str, extra: str) -> None:
    if find_spec(module) is None:
        package = module.replace("_", "-")
        raise LifebatchError(
            f"this needs the {extra!r} extra, lifebatch[{extra}]; "
            f"run: {sys.executable} -m pip install {package}"
        )
