"""Output that falls into sections, at titles or empty lines, each of which is a seed's file."""

import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from lifebatch import formats
from lifebatch.checking.printed import Printed, cell_sets
from lifebatch.checking.printed.layouts import check_passed_over
from lifebatch.core.cells import NO_CELLS
from lifebatch.errors import LifebatchError, LimitError, Warn, naming
from lifebatch.formats.source import WORD_LETTER, ReadOptions
from lifebatch.limits import in_bytes
from lifebatch.patterns import Form, Pattern

TRIAL_BYTES = 1 << 20  # of a long section, which are tried alone before any more is read

_OWN_TITLE = re.compile(rb"\s*+!\s*+generation\s++\d++\s*+,\s*+rule\s")
# How a file opens if it is our own text or JSON, and if it is that or any other JSON.
OUR_OWN = _OWN_TITLE.pattern + rb"|\s*+\{"
A_FORMAT = OUR_OWN + rb'|\s*+\[\s*+[\[{"]'
_TITLE = re.compile(
    rb'(?i)[^\w"]*+(?:after\W++)?(?:gen|generation|step|tick|frame|iteration|turn)\W*+\d'
    rb'|[^\w"#!]*+(?:initial|seed|start)\b'
)
_COMMENT = re.compile(rb"\s*+(?:!|#\s*+[A-Za-z]*%s)" % WORD_LETTER)
_DEAD_MARK = re.compile(rb"[-.0_]")
_PROSE = re.compile(rb"(?m)^[^!#\n]*?[A-Za-z]{2}[ac-np-w]{2}[A-Za-z]* [a-z]{2}")


class _Section:
    """The lines of one generation."""

    def __init__(self, line: int = 0, title: bytes = b"", *, has_dead_mark: bool = False) -> None:
        self.line = line  # This is 0 until the section has begun.
        self.title = title
        self.is_own = bool(_OWN_TITLE.match(title))
        self.is_json = False
        self.has_dead_mark = has_dead_mark
        self.rows: list[bytes] = []
        self.size = 0

    def add(self, row: bytes) -> None:
        self.rows.append(row)
        self.size += len(row)
        self.has_dead_mark = self.has_dead_mark or bool(_DEAD_MARK.search(row))

    def is_gap(self, line: bytes) -> bool:
        """Where dead cells are spaces, a blank line may be a row."""
        return line.isspace() and (self.has_dead_mark or (line == b"\n" and not self.title))

    def is_ended_by(self, line: bytes) -> bool:
        return bool(self.rows) and (line.startswith(b"```") or self.is_gap(line))

    def takes(self, line: bytes) -> bool:
        if line.startswith(b"```"):
            return False
        return bool(self.line) or not (self.is_gap(line) or _COMMENT.match(line))

    def data(self) -> bytes:
        # Another program's title is left out, since it may count from 0 or from 1.
        return b"".join([self.title if self.is_own else self.title[-1:], *self.rows])


def generations_in(
    printed: Printed, most_bytes: int, warn: Warn, options: ReadOptions
) -> Iterator[tuple[int, Pattern]]:
    """Each with the line on which it begins. No generation may take more than ``most_bytes``."""
    name = printed.name
    with naming(name):
        if cell_sets.opens_with_one(_lines_of(printed, most_bytes)):
            yield from cell_sets.generations_in(_lines_of(printed, most_bytes), most_bytes)
            return
    is_empty = True
    for section in _named(name, _sections(_lines_of(printed, most_bytes), most_bytes)):
        is_empty = False
        yield section.line, _pattern_in(section, name, warn, options)
    if is_empty:
        raise LifebatchError(f"{name}: the file is empty, or has only comments")


def _pattern_in(section: _Section, name: str, warn: Warn, options: ReadOptions) -> Pattern:
    data = section.data()
    place = f"{name}:{section.line}"
    if data.isspace() and b" " in data:
        return Pattern(grid=NO_CELLS)
    if not data.strip():
        raise LifebatchError(f"{place}: a title has no cells below it")
    if section.is_json and data.endswith((b"[", b"{", b",")):
        raise LifebatchError(f"{place}: a JSON value is not whole on its line; jq -c makes it so")
    pattern, format = formats.decode(name, partial(bytes, data), warn, options, line=section.line)
    hint = pattern.hint_or_default
    if format.name == "text" and hint.form is Form.SHAPE and not pattern.topology:
        # A drawing here is always a whole board, so its cells are compared in place.
        return replace(pattern, hint=hint._replace(form=Form.BOARD))
    return pattern


def _lines_of(printed: Printed, longest_line: int) -> Iterator[bytes]:
    for block in printed.blocks(longest_line):
        yield from io.BytesIO(block)


def _named(name: str, sections: Iterator[_Section]) -> Iterator[_Section]:
    with naming(name):
        yield from sections


def _sections(lines: Iterable[bytes], most_bytes: int) -> Iterator[_Section]:
    section = _Section()
    passed_over = 0
    for number, line in enumerate(lines, 1):
        is_idle = line == b"\n" or not (section.line or line.lstrip().startswith((b"[", b"{")))
        passed_over = passed_over + 1 if is_idle else 0
        check_passed_over(passed_over)
        # Our own rows may have any letters in them, and so could look like a title.
        is_title = (_OWN_TITLE if section.is_own else _TITLE).match(line)
        if section.line and (is_title or section.is_ended_by(line)):
            yield section
            section = _Section(has_dead_mark=section.has_dead_mark)
        if is_title:
            section = _Section(number, line)
        elif not section.line and line.lstrip().startswith((b"[", b"{")):
            yield _json_section(number, line)
            section.has_dead_mark = True
        elif section.takes(line):
            section.line = section.line or number
            section.add(line)
            _check_size(section, len(line), most_bytes)
    if section.line:
        yield section


def _json_section(number: int, line: bytes) -> _Section:
    section = _Section(number)
    section.rows.append(line.rstrip())
    section.is_json = True
    return section


def _check_size(section: _Section, just_added: int, most_bytes: int) -> None:
    if section.size > most_bytes:
        raise LimitError(f"one generation is past the limit of {in_bytes(most_bytes)}")
    has_just_grown_long = section.size - just_added <= TRIAL_BYTES < section.size
    if has_just_grown_long and not section.is_own and _PROSE.search(b"".join(section.rows[-50:])):
        raise LifebatchError("it holds words, and no generations")
