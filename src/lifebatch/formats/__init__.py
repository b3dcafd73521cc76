"""Pattern files. A format is a module with a ``Reader``'s functions, a ``Writer``'s, or both."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Protocol

from lifebatch.errors import (
    LifebatchError,
    LimitError,
    Warn,
    brief,
    naming,
    python_warning,
    suggest,
)
from lifebatch.formats import decoding, life, macrocell, matrices, mcell
from lifebatch.formats.json import codec as json
from lifebatch.formats.plaintext import codec as text
from lifebatch.formats.plaintext.marks import MARKS
from lifebatch.formats.rle import codec as rle
from lifebatch.formats.source import Purpose, Source
from lifebatch.limits import MAX_FILE_BYTES, MAX_JSON_BYTES, in_bytes
from lifebatch.model.pattern import Pattern, check_is_pattern, stated_topology
from lifebatch.rules.syntax import MAX_STATES


class Reader(Protocol):
    def recognises(self, source: Source) -> bool: ...

    def read(self, source: Source) -> Pattern: ...


class Writer(Protocol):
    def write(self, pattern: Pattern) -> Iterator[bytes]: ...

    def least_bytes(self, pattern: Pattern) -> int:
        """A quick, low estimate of the size of what ``write`` gives."""


@dataclass(frozen=True)
class Format:
    name: str
    reader: Reader | None
    writer: Writer | None
    extensions: tuple[str, ...]
    max_bytes: int = MAX_FILE_BYTES  # both ways, so that whatever is written can be read
    drops: Callable[[Pattern], list[str]] | None = None
    max_states: int = MAX_STATES
    is_cropped: bool = False  # so that a shape loses its position


# Content is offered to each in this order, and text takes whatever is left.
FORMATS = (
    Format("macrocell", macrocell, macrocell, (".mc",)),
    Format("mcell", mcell, None, ()),
    Format("json", json, json, (".json",), MAX_JSON_BYTES),
    Format("life106", life, life, (".lif", ".life"), drops=life.dropped, max_states=2),
    Format("rle", rle, rle, (".rle",)),
    Format("text", text, text, (".cells", ".txt"), max_states=len(MARKS), is_cropped=True),
    Format("csv", None, matrices.CSV, (".csv",), drops=matrices.dropped, is_cropped=True),
    Format("matrix", None, matrices.JSON, (), MAX_JSON_BYTES, matrices.dropped, is_cropped=True),
)
BY_NAME = {format.name: format for format in FORMATS if format.writer}
BY_EXTENSION = {ending: format for format in BY_NAME.values() for ending in format.extensions}
# What a folder yields. It cannot grow, or a report that was saved there would become a seed.
PATTERN_EXTENSIONS = (".cells", ".json", ".lif", ".life", ".mc", ".rle", ".txt")


def format_named(name: str) -> Format:
    """By its name or one of its extensions. No extension at all, as for a pipe, means text."""
    if format := BY_NAME.get(name.lower() or "text") or BY_EXTENSION.get(name.lower()):
        return format
    if name.startswith("."):
        known = ", ".join(sorted(BY_EXTENSION))
        raise LifebatchError(f"no format has the extension {brief(name)}; use {known}, or --to")
    raise LifebatchError(f"unknown format {brief(name)!r}; {suggest(name, BY_NAME)}")


def decode(
    name: str, fetch: Callable[[], bytes], warn: Warn, purpose: Purpose, *, line: int | None = None
) -> tuple[Pattern, Format]:
    """Reads what ``fetch`` gives. Every error and warning starts with ``name``.

    ``line`` is where it begins, if it is part of a longer file.
    """
    with naming(name, lambda: line):
        source = Source(name, decoding.plain_text(fetch()), warn, purpose)
    format = next(
        format for format in FORMATS if format.reader and format.reader.recognises(source)
    )
    assert format.reader
    with naming(name, lambda: source.line + (line or 1) - 1 if source.line else line):
        if len(source.data) > format.max_bytes:
            raise LimitError(f"{format.name} is past the limit of {in_bytes(format.max_bytes)}")
        return format.reader.read(source), format


def encode(
    pattern: Pattern, format: str, *, alive: str = "O", dead: str = ".", warn: Warn = python_warning
) -> Iterator[bytes]:
    """A pattern's file, in pieces. ``format`` is a name or an extension; the marks are for text.

    What is plainly too large for the format is refused at once, before any piece is made.
    """
    check_is_pattern(pattern)
    chosen = format_named(format)
    assert chosen.writer
    text.check_marks(alive, dead, pattern.rule.states if chosen.writer is text else 2)
    if pattern.rule.states > chosen.max_states:
        raise LifebatchError(
            f"{chosen.name} holds {chosen.max_states} states, and the rule {pattern.rule} has "
            f"{pattern.rule.states}; write RLE instead, with .rle or --to rle"
        )
    if (topology := stated_topology(pattern)) != pattern.topology:
        pattern = replace(pattern, topology=topology)
    if chosen.writer.least_bytes(pattern) > chosen.max_bytes:
        raise _too_large(chosen)
    if chosen.drops and (lost := chosen.drops(pattern)):
        warn(f"{chosen.name} holds only cells, so it drops {', '.join(lost)}")
    if chosen.writer is text:
        return _within_limit(text.write(pattern, alive, dead), chosen)
    return _within_limit(chosen.writer.write(pattern), chosen)


def _within_limit(pieces: Iterator[bytes], format: Format) -> Iterator[bytes]:
    size = 0
    for piece in pieces:
        size += len(piece)
        if size > format.max_bytes:
            raise _too_large(format)
        yield piece


def _too_large(format: Format) -> LimitError:
    roomier = {"macrocell": "--stats", "rle": ".mc"}.get(format.name, ".rle or .mc")
    return LimitError(
        f"one generation as {format.name} is past the limit of {in_bytes(format.max_bytes)}; "
        f"write {roomier} instead, or draw a part with --png and --view"
    )
