"""The formats of pattern files, and how one is read. ``writing`` has the way back.

A format is a row of ``FORMATS`` and a module, which is imported only when a file needs it.
A file is known by its content and never by its name. Once any gzip is undone, its bytes are
offered to the binary formats. If none takes them they are decoded, once, and offered to the
formats of text, the last of which takes anything.

A codec never looks for a rule table. It hands the rule's text to its ``Source``, and gets a rule.
"""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from importlib import import_module
from typing import NamedTuple, Protocol, cast

from lifebatch.core.rules.family import MAX_STATES
from lifebatch.errors import LifebatchError, LimitError, Warn, brief, naming, suggest
from lifebatch.files import decoding
from lifebatch.formats.comments import check_pastes_nothing
from lifebatch.formats.own_table import rule_meant
from lifebatch.formats.source import MARKS, ReadOptions, Source
from lifebatch.limits import MAX_FILE_BYTES, MAX_JSON_BYTES, in_bytes
from lifebatch.patterns import Pattern
from lifebatch.rulefiles import RuleFiles


class Codec(Protocol):
    """A format's module. It needs ``read`` if it is read, and ``write`` if it is written.

    It may also have any of these:

    - ``recognises(source) -> bool``, a closer look at a file that has the format's sign;
    - ``least_bytes(pattern) -> int``, a quick, low estimate of the size of what ``write`` gives;
    - ``dropped(pattern) -> list[str]``, what the format has no room for.
    """

    def read(self, source: Source) -> Pattern: ...

    def write(self, pattern: Pattern) -> Iterator[bytes]: ...


class Format(NamedTuple):
    name: str
    home: str  # The codec, as "module" or "module:object". A leading dot means this package.
    extensions: tuple[str, ...] = ()
    sign: bytes | None = None  # A regex found in each such file, or None if it is only written.
    is_binary: bool = False  # Its codec is given the bytes as they are, and not as text.
    max_bytes: int = MAX_FILE_BYTES  # This holds both ways, so whatever is written can be read.
    max_states: int = MAX_STATES  # This is 0 if the format is only read.
    holds_only_cells: bool = False
    carries_tables: bool = False  # A seed's own rule table is written in it.
    is_cropped: bool = False  # A shape loses its position in it.
    is_image: bool = False
    takes_marks: bool = False  # Its ``write`` also takes the marks ``alive`` and ``dead``.

    @property
    def codec(self) -> Codec:
        module_name, _, member = self.home.partition(":")
        module = import_module(module_name, __name__)
        return cast(Codec, getattr(module, member) if member else module)

    def recognises(self, source: Source) -> bool:
        if self.sign is None or not _has_sign(source.data, self.sign):
            return False
        look_closer = getattr(self.codec, "recognises", None)
        return look_closer is None or bool(look_closer(source))

    def least_bytes(self, pattern: Pattern) -> int:
        estimate = getattr(self.codec, "least_bytes", None)
        return estimate(pattern) if estimate else 0

    def dropped(self, pattern: Pattern) -> list[str]:
        list_losses = getattr(self.codec, "dropped", None)
        return list_losses(pattern) if list_losses else []


def _has_sign(data: bytes, sign: bytes) -> bool:
    """A regex is slow to pass over megabytes of cells, so it is tried only where it can match."""
    if sign.startswith(b"^"):
        return bool(re.match(sign, data))
    end = _end_of_comments(data) if sign.startswith(b"#") else len(data)
    return bool(re.compile(sign).search(data, 0, end))


def _end_of_comments(data: bytes) -> int:
    """The end of the last line that has a ``#``, or 0 if none has."""
    last_mark = data.rfind(b"#")
    if last_mark < 0:
        return 0
    line_end = data.find(b"\n", last_mark)
    return line_end if line_end >= 0 else len(data)


_LIFE_SIGN = rb"#(?:P|[ \t]*+[Ll])"

_IMAGE_KINDS = "PNG, GIF, BMP, JPEG, WebP, TIFF or Netpbm"
# Only a file that cannot be a seed of text is shown to Pillow: one with a control byte and no mark
# of UTF-16 or UTF-32, or one with the header of Netpbm's greys or colours.
_IMAGE_SIGN = (
    rb"^(?!\xff\xfe|\xfe\xff|\0\0\xfe\xff)[^\0-\x08]{0,4095}+[\0-\x08]"
    rb"|P[2356](?:(?:\s|#[^\n]*+)++\d++){3}"
)

# A file is offered to these in order. A PBM is a drawing, so it goes by the name "text".
FORMATS = (
    Format("text", ".pbm", sign=rb"^\s*+P4", is_binary=True, max_states=0, is_image=True),
    Format("text", ".pbm", sign=rb"^\s*+P1", max_states=0, is_image=True),
    Format(
        "npy",
        ".npy",
        (".npy",),
        sign=b"^" + decoding.NPY,
        is_binary=True,
        holds_only_cells=True,
        is_cropped=True,
    ),
    Format("image", ".images", sign=_IMAGE_SIGN, is_binary=True, max_states=0, is_image=True),
    Format("macrocell", ".macrocell", (".mc",), sign=rb"^\s*+\["),
    Format("mcell", ".mcell", sign=rb"^\s*+#[Mm]", max_states=0),
    Format(
        "json",
        ".json",
        (".json",),
        sign=rb"^[\w\s=]*+[\[{]",
        max_bytes=MAX_JSON_BYTES,
        carries_tables=True,
    ),
    Format("life105", ".lif:BLOCKS", sign=_LIFE_SIGN, max_states=0),
    Format("life106", ".lif", (".lif", ".life"), sign=_LIFE_SIGN, max_states=2),
    Format("rle", ".rle", (".rle",), sign=b"", carries_tables=True),
    Format("text", ".plaintext.reading", sign=b"", max_states=0, is_cropped=True),
    Format(
        "text",
        ".plaintext.writing",
        (".cells", ".txt"),
        max_states=len(MARKS),
        carries_tables=True,
        is_cropped=True,
        takes_marks=True,
    ),
    Format("csv", ".matrices:CSV", (".csv",), holds_only_cells=True, is_cropped=True),
    Format(
        "matrix", ".matrices:JSON", max_bytes=MAX_JSON_BYTES, holds_only_cells=True, is_cropped=True
    ),
    Format(
        "rows",
        ".matrices:ROWS",
        max_states=len(MARKS),
        holds_only_cells=True,
        is_cropped=True,
        takes_marks=True,
    ),
)
BY_NAME = {format.name: format for format in FORMATS if format.max_states}
BY_EXTENSION = {ending: format for format in FORMATS for ending in format.extensions}
# The files of a folder that are seeds. With more, a report that was saved there could become one.
PATTERN_EXTENSIONS = (".cells", ".json", ".lif", ".life", ".mc", ".rle", ".txt")


def format_named(name: str) -> Format:
    """By its name or one of its extensions. No extension at all, as for a pipe, means text."""
    if format := BY_NAME.get(name.lower() or "text") or BY_EXTENSION.get(name.lower()):
        return format
    if name.startswith("."):
        known = ", ".join(sorted(BY_EXTENSION))
        raise LifebatchError(f"no format has the extension {brief(name)}; use {known}, or --to")
    raise LifebatchError(f"unknown format {brief(name)!r}; {suggest(name, BY_NAME)}")


def is_name(path: str) -> bool:
    """``:glider`` and ``:xq4_153`` stand for a pattern, unless there is a file of that name."""
    return path.startswith(":") and not os.path.lexists(path)


def load(path: str) -> bytes:
    """The bytes of a file, of standard input for ``-``, or of the RLE of a ``:NAME``."""
    try:
        return decoding.load_file(path)
    except LifebatchError as error:
        from lifebatch.formats import named_patterns

        if is_name(path):
            return named_patterns.rle_of(path[1:])
        classic = named_patterns.find(path)
        if classic and isinstance(error, decoding.MissingFileError):
            advice = f"for the built-in pattern, write :{classic.name}"
            raise decoding.MissingFileError(f"{error}; {advice}") from None
        raise


def decode(
    name: str,
    fetch: Callable[[], bytes],
    warn: Warn,
    options: ReadOptions,
    *,
    line: int | None = None,
    rule_name: str = "",
    rule_files: RuleFiles | None = None,
) -> tuple[Pattern, Format]:
    """Reads what ``fetch`` gives. Every error and warning starts with ``name``.

    ``line`` is where it begins, if it is part of a longer file. ``rule_name`` replaces the file's
    rule, and is looked up as if the file had named it: among its own tables, and then in
    ``rule_files``, which are by default those beside it.
    """
    find_rule = partial(rule_meant, rule_files or RuleFiles.beside(name))
    with naming(name, lambda: line):
        source = Source(name, decoding.gunzipped(fetch()), warn, options, find_rule)
        format = _format_of(source)

    def line_of_error() -> int | None:
        if line and source.line:
            return line + source.line - 1
        return source.line or line

    with naming(name, line_of_error):
        if len(source.data) > format.max_bytes:
            raise LimitError(f"{format.name} is past the limit of {in_bytes(format.max_bytes)}")
        # A single byte is ruled out first, which is many times faster than a word.
        if not format.is_binary and b"[" in source.data and b"PASTE" in source.data:
            check_pastes_nothing(source)
        if not rule_name:
            return format.codec.read(source), format
        rule = source.rule_for(rule_name)
        source.options = source.options._replace(rule=rule)
        return replace(format.codec.read(source), rule=rule), format


def _format_of(source: Source) -> Format:
    """Unless the format is a binary one, this leaves the source's data decoded."""
    for format in FORMATS:
        if format.is_binary and format.recognises(source):
            return format
    source.data = decoding.plain_text(source.data, _IMAGE_KINDS)
    source.check_opening_notes()
    format = next(each for each in FORMATS if not each.is_binary and each.recognises(source))
    if format.name == "text" and re.match(rb"\s*+@RULE\s", source.data):
        raise LifebatchError("a rule table, not a pattern; give it as --rule, with a seed to run")
    if format.name == "text" and re.match(rb"(?i)\s*+<(?:!doctype|html|svg|\?xml)", source.data):
        raise LifebatchError("a web page or a vector picture, not a pattern; give an RLE or a PNG")
    return format
