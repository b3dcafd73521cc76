"""What may stand above any form of text: a title, and ``Generation 7:``."""

import re

from lifebatch.errors import LifebatchError, brief
from lifebatch.formats.header import Header
from lifebatch.formats.plaintext.lines import Rows
from lifebatch.formats.plaintext.list_heading import has_words, head_of
from lifebatch.formats.plaintext.sized_drawing import size_above
from lifebatch.formats.source import SEVERAL

_GENERATION = rb"(?i:gen(?:eration)?[ \t]*+[#:=]?[ \t]*+(\d++)[ \t:,;]*+)"
_GENERATION_LINE = re.compile(rb"[\s,;]*+%s\n" % _GENERATION)
_FIRST_LINE = re.compile(rb"[\s,;]*+(.*+)\n")
_LOOK_AHEAD = 9999  # A title's size or generation is looked for in this many bytes.


def without_titles(header: Header, rows: Rows) -> Rows:
    title = _title_above(rows.text)
    if title:
        line = rows.line_at(title.start(1))
        header.source.warn(f"skipped line {line}, {brief(title[1].decode())!r}, as a title")
        rows = rows.after(title.end())
    if generation := _GENERATION_LINE.match(rows.text):
        header.read_generation(generation[1].decode())
        rows = rows.after(generation.end()).without_separator_line()
        if again := re.search(_GENERATION, rows.text):
            header.source.line = rows.line_at(again.start())
            raise LifebatchError(SEVERAL)
    return rows


def _title_above(text: bytes) -> re.Match[bytes] | None:
    """Words are a title only above a generation or a size: elsewhere they may be a spoilt row."""
    title = _FIRST_LINE.match(text)
    if not title or not has_words(title[1]) or _GENERATION_LINE.match(text):
        return None
    below = text[title.end() : title.end() + _LOOK_AHEAD]
    is_above_size = size_above(below) and not head_of(text).heading
    return title if is_above_size or _GENERATION_LINE.match(below) else None
