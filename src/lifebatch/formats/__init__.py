"""Pattern files. A format is a row of ``FORMATS``, and a module that is imported on first use."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from importlib import import_module
from typing import Protocol, cast

from lifebatch.core.pattern import Pattern, check_is_pattern, stated_topology
from lifebatch.core.rules import MAX_STATES
from lifebatch.errors import (
    LifebatchError,
    LimitError,
    Warn,
    brief,
    naming,
    python_warning,
    suggest,
)
from lifebatch.formats import decoding, named
from lifebatch.formats.source import MARKS, Purpose, Source
from lifebatch.limits import MAX_FILE_BYTES, MAX_JSON_BYTES, in_bytes


class Codec(Protocol):
    def recognises(self, source: Source) -> bool: ...

    def read(self, source: Source) -> Pattern: ...

    def write(self, pattern: Pattern) -> Iterator[bytes]: ...

    def least_bytes(self, pattern: Pattern) -> int:
        """A quick, low estimate of the size of what ``write`` gives."""

    def dropped(self, pattern: Pattern) -> list[str]:
        """What a format that holds only cells has no room for."""


@dataclass(frozen=True)
class Format:
    name: str
    home: str  # a module, and perhaps an object in it
    extensions: tuple[str, ...] = ()
    sign: bytes | None = None  # found in any file worth offering to it; none if it is only written
    max_bytes: int = MAX_FILE_BYTES  # both ways, so that whatever is written can be read
    max_states: int = MAX_STATES  # none if it is only read
    holds_only_cells: bool = False
    is_cropped: bool = False  # so that a shape loses its position

    @cached_property
    def codec(self) -> Codec:
        module, _, member = self.home.partition(":")
        found = import_module(f"{__name__}.{module}")
        return cast(Codec, getattr(found, member) if member else found)

    def recognises(self, source: Source) -> bool:
        if self.sign is None:
            return False
        # A search would try a sign of the start at every other place too.
        find = re.match if self.sign.startswith(b"^") else re.search
        return bool(find(self.sign, source.data)) and self.codec.recognises(source)


# Content is offered to each in this order, and text takes whatever is left.
FORMATS = (
    Format("macrocell", "macrocell", (".mc",), rb"^\s*+\["),
    Format("mcell", "mcell", (), rb"^\s*+#[Mm]", max_states=0),
    Format("json", "json.codec", (".json",), rb"^[\w\s=]*+[\[{]", MAX_JSON_BYTES),
    Format(
        "life106",
        "life",
        (".lif", ".life"),
        rb"#(?:P|[ \t]*+[Ll])",
        max_states=2,
        holds_only_cells=True,
    ),
    Format("rle", "rle.codec", (".rle",), b""),
    Format(
        "text", "plaintext.codec", (".cells", ".txt"), b"", max_states=len(MARKS), is_cropped=True
    ),
    Format("csv", "matrices:CSV", (".csv",), holds_only_cells=True, is_cropped=True),
    Format(
        "matrix", "matrices:JSON", max_bytes=MAX_JSON_BYTES, holds_only_cells=True, is_cropped=True
    ),
)
BY_NAME = {format.name: format for format in FORMATS if format.max_states}
BY_EXTENSION = {ending: format for format in FORMATS for ending in format.extensions}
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


def read(
    path: str, warn: Warn, purpose: Purpose, fetch: Callable[[str], bytes] = named.load
) -> tuple[Pattern, Format]:
    """Reads a file, standard input for ``-``, or a ``:NAME``. ``fetch`` gives a path's bytes."""
    name = "stdin" if path == "-" else path
    return decode(name, partial(fetch, path), warn, purpose)


def decode(
    name: str, fetch: Callable[[], bytes], warn: Warn, purpose: Purpose, *, line: int | None = None
) -> tuple[Pattern, Format]:
    """Reads what ``fetch`` gives. Every error and warning starts with ``name``.

    ``line`` is where it begins, if it is part of a longer file.
    """
    with naming(name, lambda: line):
        source = Source(name, decoding.plain_text(fetch()), warn, purpose)
    format = next(format for format in FORMATS if format.recognises(source))
    with naming(name, lambda: source.line + (line or 1) - 1 if source.line else line):
        if len(source.data) > format.max_bytes:
            raise LimitError(f"{format.name} is past the limit of {in_bytes(format.max_bytes)}")
        return format.codec.read(source), format


def encode(
    pattern: Pattern, format: str, *, alive: str = "O", dead: str = ".", warn: Warn = python_warning
) -> Iterator[bytes]:
    """A pattern's file, in pieces. ``format`` is a name or an extension; the marks are for text.

    What is plainly too large for the format is refused at once, before any piece is made.
    """
    check_is_pattern(pattern)
    chosen = format_named(format)
    _check_marks(alive, dead, pattern.rule.states if chosen.name == "text" else 2)
    if pattern.rule.states > chosen.max_states:
        raise LifebatchError(
            f"{chosen.name} holds {chosen.max_states} states, and the rule {pattern.rule} has "
            f"{pattern.rule.states}; write RLE instead, with .rle or --to rle"
        )
    if (topology := stated_topology(pattern)) != pattern.topology:
        pattern = replace(pattern, topology=topology)
    if chosen.codec.least_bytes(pattern) > chosen.max_bytes:
        raise _too_large(chosen)
    if chosen.holds_only_cells and (lost := chosen.codec.dropped(pattern)):
        warn(f"{chosen.name} holds only cells, so it drops {', '.join(lost)}")
    if chosen.name == "text":
        from lifebatch.formats.plaintext import codec as text

        return _within_limit(text.write(pattern, alive, dead), chosen)
    return _within_limit(chosen.codec.write(pattern), chosen)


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


def _check_marks(alive: str, dead: str, states: int) -> None:
    for mark in (alive, dead):
        if len(mark) != 1 or not mark.isprintable():
            raise LifebatchError(f"a cell's mark is one printable character, not {mark!r}")
        if mark in MARKS[2:states]:
            raise LifebatchError(
                f"{mark!r} is the mark of state {MARKS.index(mark)}; choose another"
            )
    if alive == dead:
        raise LifebatchError(f"live and dead cells cannot both be {alive!r}")
