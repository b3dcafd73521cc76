"""Rows as CSV, JSON Lines or aligned columns, in which a user's text stays text."""

import csv
import io
import json
import unicodedata
from collections.abc import Iterable, Sequence

from lifebatch.errors import printable

Cell = str | int | None


def csv_lines(rows: Iterable[Iterable[Cell]]) -> str:
    lines = io.StringIO()
    csv.writer(lines, lineterminator="\n").writerows(rows)
    return lines.getvalue()


def json_lines(columns: Sequence[str], rows: Iterable[Iterable[Cell]]) -> str:
    return "".join(json.dumps(dict(zip(columns, row, strict=True))) + "\n" for row in rows)


def aligned_line(cells: Iterable[Cell], widths: Iterable[int]) -> str:
    """A cell that is too wide for its column is kept whole, and pushes the rest along."""
    texts = ("" if cell is None else str(cell) for cell in cells)
    padded = (
        text + " " * (width - width_on_screen(text))
        for text, width in zip(texts, widths, strict=True)
    )
    return "  ".join(padded).rstrip() + "\n"


def width_on_screen(text: str) -> int:
    """An accent takes no column of its own, and a Chinese or Japanese character takes two."""
    if text.isascii():
        return len(text)
    spacing = (character for character in text if not unicodedata.combining(character))
    return sum(2 if unicodedata.east_asian_width(each) in ("W", "F") else 1 for each in spacing)


def inert(text: str) -> str:
    """Text that a spreadsheet will not take for a formula, nor a terminal for a command."""
    if text.lstrip().startswith(("=", "+", "-", "@")):
        return "'" + printable(text)
    return printable(text)
