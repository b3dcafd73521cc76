"""Finds exporters by name, reads their settings, and names them when they fail."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import astuple
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from lifebatch.core.box import Box
from lifebatch.errors import LifebatchError, LimitError, OutputError, describe, suggest
from lifebatch.exporters.base import Exporter, Option

GROUP = "lifebatch.exporters"
# Each is in the module of its name, which is imported only if a run uses it.
BUILT_IN = {
    "final": "FinalExporter",
    "text": "TextExporter",
    "jsonl": "JsonlExporter",
    "gif": "GifExporter",
    "png": "PngExporter",
    "video": "VideoExporter",
    "stats": "StatsExporter",
    "plot": "PlotExporter",
    "play": "PlayExporter",
    "filmstrip": "FilmstripExporter",
}
# A plug-in could have these names before they were built in, and keeps them.
YIELDING = ("filmstrip", "jsonl")


def _plug_ins() -> dict[str, Any]:
    from importlib.metadata import entry_points  # slow to import, and to scan

    return {entry.name: entry for entry in entry_points(group=GROUP)}


def names() -> list[str]:
    return [*BUILT_IN, *sorted(_plug_ins().keys() - BUILT_IN.keys())]


@cache
def load(name: str, *, built_in: bool = False) -> type[Exporter]:
    if name in BUILT_IN and (built_in or name not in YIELDING or name not in _plug_ins()):
        found = getattr(import_module(f"{__package__}.{name}"), BUILT_IN[name])
    elif entry := _plug_ins().get(name):
        try:
            found = entry.load()
        except (Exception, SystemExit) as error:
            raise LifebatchError(f"exporter {name!r} failed to load: {describe(error)}") from error
    else:
        raise LifebatchError(f"unknown exporter {name!r}; {suggest(name, names())}")
    if not (isinstance(found, type) and issubclass(found, Exporter)):
        raise LifebatchError(f"exporter {name!r} failed to load: it is not a lifebatch.Exporter")
    if not (
        isinstance(found.options, list | tuple)
        and all(isinstance(o, Option) for o in found.options)
    ):
        raise LifebatchError(f"exporter {name!r} failed to load: its options are not Options")
    return found


def is_built_in(exporter: type[Exporter]) -> bool:
    return exporter.__module__.startswith(f"{__package__}.")


def spelled(key: str) -> str:
    return key.replace("_", "-")


def options_of(exporter: type[Exporter]) -> dict[str, Option]:
    return {spelled(option.name): option for option in exporter.options}


def settings_for(
    name: str, exporter: type[Exporter], given: Mapping[str, object]
) -> dict[str, Any]:
    options = options_of(exporter)
    settings = {option.name: option.default for option in options.values()}
    for key, value in given.items():
        # An option parses text, so what the library was given is spelled as it would be typed.
        parts = astuple(value) if isinstance(value, Box) else value
        text = ",".join(map(str, parts)) if isinstance(parts, tuple | list) else str(value)
        if not (option := options.get(spelled(key))):
            raise LifebatchError(
                f"exporter {name!r} has no option {key!r}; {suggest(key, options)}"
            )
        try:
            settings[option.name] = option.parse(text)
        except Exception as error:
            cause = str(error) if isinstance(error, ValueError) else describe(error)
            raise LifebatchError(f"{name}.{key} cannot be {text!r}: {cause}") from None
    return settings


@contextmanager
def blaming_exporter(name: str, exporter: type[Exporter], path: str) -> Iterator[None]:
    """Whatever an exporter raises becomes an error that names its output, and any plug-in."""
    try:
        yield
    except BrokenPipeError:
        raise
    except (Exception, SystemExit) as error:
        place = "standard output" if path == "-" else path
        culprit = "" if is_built_in(exporter) else f"exporter {name!r} failed: "
        kind = LimitError if isinstance(error, LimitError) else OutputError
        raise kind(
            f"{place}: {culprit}{describe(error)}{_where(error) if culprit else ''}"
        ) from error


def _where(error: BaseException) -> str:
    """For a plug-in's author: the line of theirs that was running."""
    from traceback import extract_tb

    ours = os.path.dirname(os.path.dirname(__file__)) + os.sep
    frames = [f for f in extract_tb(error.__traceback__) if not f.filename.startswith(ours)]
    is_bug = frames and not isinstance(error, LifebatchError)
    return f" (at {frames[0].filename}:{frames[0].lineno})" if is_bug else ""


def require_extra(module: str, extra: str) -> None:
    if find_spec(module) is None:
        package = module.replace("_", "-")
        raise LifebatchError(
            f"this needs the {extra!r} extra, lifebatch[{extra}]; run: pip install {package}"
        )
