"""Many generations in one file, read one at a time: what ``--expect-each`` is given."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import IO

from lifebatch import formats
from lifebatch.core.grid import NO_CELLS
from lifebatch.core.pattern import Form, Pattern, hint_of
from lifebatch.errors import LifebatchError, Warn, naming
from lifebatch.formats import decoding
from lifebatch.formats.source import Purpose

_OWN_TITLE = re.compile(rb"\s*+!\s*+generation\s++\d++\s*+,\s*+rule\s")
_TITLE = re.compile(
    rb'(?i)[^\w"]*+(?:after\W++)?(?:gen|generation|step|tick|frame|iteration|turn)\W*+\d'
    rb'|[^\w"#!]*+(?:initial|seed|start)\b'
)
_COMMENT = re.compile(rb"\s*+(?:!|#\s*+[A-Za-z]*[^\W\dOoXx_])")
_DEAD_MARK = re.compile(rb"[-.0_]")


@dataclass
class _Piece:
    """The lines of one generation."""

    line: int = 0  # until it has begun
    title: bytes = b""
    is_own: bool = False
    is_json: bool = False
    rows: list[bytes] = field(default_factory=list)
    size: int = 0
    has_dead_mark: bool = False

    def add(self, row: bytes) -> None:
        self.rows.append(row)
        self.size += len(row)
        decoding.check_size(self.size)
        self.has_dead_mark = self.has_dead_mark or bool(_DEAD_MARK.search(row))

    def is_gap(self, line: bytes) -> bool:
        """Where dead cells are spaces, a blank line may be a row."""
        return line.isspace() and (self.has_dead_mark or (line == b"\n" and not self.title))


def generations_in(
    name: str, stream: IO[bytes], warn: Warn, purpose: Purpose
) -> Iterator[tuple[int, Pattern]]:
    """Each with the line on which it begins. A drawing is always a board, so it is in place."""
    is_empty = True
    for piece in _named(name, _pieces(decoding.lines_of(stream))):
        is_empty = False
        # Other programs' titles are left out, since they count from 0 or from 1.
        data = b"".join([piece.title if piece.is_own else piece.title[-1:], *piece.rows])
        if data.isspace() and b" " in data:
            yield piece.line, Pattern(grid=NO_CELLS)
            continue
        if not data.strip():
            raise LifebatchError(f"{name}:{piece.line}: a title has no cells below it")
        if piece.is_json and data.endswith((b"[", b"{", b",")):
            raise LifebatchError(
                f"{name}:{piece.line}: a JSON value is not whole on its line; jq -c makes it so"
            )
        pattern, format = formats.decode(name, partial(bytes, data), warn, purpose, line=piece.line)
        if format.name == "text" and hint_of(pattern).form is Form.SHAPE and not pattern.topology:
            pattern = replace(pattern, hint=replace(hint_of(pattern), form=Form.BOARD))
        yield piece.line, pattern
    if is_empty:
        raise LifebatchError(f"{name}: the file is empty, or has only comments")


def _named(name: str, pieces: Iterator[_Piece]) -> Iterator[_Piece]:
    with naming(name), decoding.reading():
        yield from pieces


def _pieces(lines: Iterable[bytes]) -> Iterator[_Piece]:
    piece = _Piece()
    for number, line in enumerate(lines, 1):
        # Our own rows may have any letters in them, and so could look like a title.
        is_title = (_OWN_TITLE if piece.is_own else _TITLE).match(line)
        is_fence = line.startswith(b"```")
        if piece.line and (is_title or (piece.rows and (is_fence or piece.is_gap(line)))):
            yield piece
            piece = _Piece(has_dead_mark=piece.has_dead_mark)
        if is_title:
            piece = _Piece(number, line, is_own=bool(_OWN_TITLE.match(line)))
        elif not piece.line and line.lstrip().startswith((b"[", b"{")):
            yield _Piece(number, rows=[line.rstrip()], is_json=True)
            piece.has_dead_mark = True
        elif not is_fence and (piece.line or not (piece.is_gap(line) or _COMMENT.match(line))):
            piece.line = piece.line or number
            piece.add(line)
    if piece.line:
        yield piece
