"""Rows as CSV or JSON Lines, in which a user's text stays text."""

import csv
import io
import json
from collections.abc import Iterable, Sequence

from lifebatch.errors import printable

Cell = str | int | None


def csv_lines(rows: Iterable[Iterable[Cell]]) -> str:
    lines = io.StringIO()
    csv.writer(lines, lineterminator="\n").writerows(rows)
    return lines.getvalue()


def json_lines(columns: Sequence[str], rows: Iterable[Iterable[Cell]]) -> str:
    return "".join(json.dumps(dict(zip(columns, row, strict=True))) + "\n" for row in rows)


def inert(text: str) -> str:
    """Text that a spreadsheet will not take for a formula, nor a terminal for a command."""
    if text.lstrip().startswith(("=", "+", "-", "@")):
        return "'" + printable(text)
    return printable(text)
