"""A row for each seed, as CSV, JSON Lines, JUnit or columns to read, written as the rows arrive."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from operator import attrgetter
from typing import BinaryIO, NamedTuple, Protocol, cast

from lifebatch.errors import CAUSE, printable
from lifebatch.files import extension_of, is_direct
from lifebatch.files.staging import StagedFiles, blaming
from lifebatch.files.tables import Cell, aligned_line, csv_lines, inert, json_lines, width_on_screen


class Reported(Protocol):
    """A row. It also has an attribute for each column."""

    @property
    def status(self) -> str: ...

    @property
    def test_name(self) -> str: ...

    @property
    def details(self) -> str:
        """What went wrong, in any number of lines."""


class Table(NamedTuple):
    columns: Sequence[str]
    columns_on_screen: Sequence[str]  # One that may be of any length comes last.
    longest: Mapping[str, Sequence[str]]  # some texts of each column, among which is the longest


class Report(ABC):
    """Is given the rows, some at a time, and then finished."""

    def __init__(self, path: str, stream: BinaryIO, columns: Sequence[str]) -> None:
        self._path = path
        self._columns = columns
        self._stream = stream
        self._is_live = is_direct(path)
        self._heading = ""  # It waits for the first rows.

    def add(self, rows: Sequence[Reported]) -> None:
        text = self._heading + self._text_of(rows)
        self._heading = ""
        with blaming(self._path):
            self._stream.write(text.encode())
            if self._is_live:
                self._stream.flush()

    def finish(self) -> None:  # noqa: B027
        """Called after the last row."""

    @abstractmethod
    def _text_of(self, rows: Sequence[Reported]) -> str: ...


class _Csv(Report):
    def __init__(self, path: str, stream: BinaryIO, columns: Sequence[str]) -> None:
        super().__init__(path, stream, columns)
        self._heading = csv_lines([columns])

    def _text_of(self, rows: Sequence[Reported]) -> str:
        return csv_lines(_cells(row, self._columns, inert) for row in rows)


class _JsonLines(Report):
    def _text_of(self, rows: Sequence[Reported]) -> str:
        return json_lines(self._columns, (_cells(row, self._columns, str) for row in rows))


class _Aligned(Report):
    """For a terminal. The widths are chosen beforehand, so no row waits for a later one."""

    def __init__(self, path: str, stream: BinaryIO, table: Table) -> None:
        columns = table.columns_on_screen
        longest = table.longest
        super().__init__(path, stream, columns)
        self._widths = [
            max(width_on_screen(printable(text)) for text in [column, *longest.get(column, ())])
            for column in columns
        ]
        self._heading = aligned_line(columns, self._widths)

    def _text_of(self, rows: Sequence[Reported]) -> str:
        lines = (_cells(row, self._columns, printable) for row in rows)
        return "".join(aligned_line(cells, self._widths) for cells in lines)


class _JUnit(Report):
    """The totals come first in the file, so the cases wait on disk until those are known."""

    def __init__(
        self, path: str, stream: BinaryIO, columns: Sequence[str], cleanup: ExitStack
    ) -> None:
        from tempfile import TemporaryFile

        with blaming(path):
            cases = cleanup.enter_context(TemporaryFile())  # noqa: SIM115
        super().__init__(path, cast(BinaryIO, cases), columns)
        self._file = stream
        self._statuses: Counter[str] = Counter()

    def _text_of(self, rows: Sequence[Reported]) -> str:
        self._statuses.update(row.status for row in rows)
        return "".join(map(_case, rows))

    def finish(self) -> None:
        statuses = self._statuses
        totals = (
            f'tests="{statuses.total()}" failures="{statuses["mismatch"]}" '
            f'errors="{statuses["error"]}"'
        )
        if statuses["unsettled"]:
            totals += f' skipped="{statuses["unsettled"]}"'
        opening = (
            '<?xml version="1.0" encoding="utf-8"?>\n'
            f'<testsuites {totals}>\n<testsuite name="lifebatch" {totals}>\n'
        )
        with blaming(self._path):
            self._file.write(opening.encode())
            self._stream.seek(0)
            self._file.writelines(self._stream)
            self._file.write(b"</testsuite>\n</testsuites>\n")


def open_report(
    path: str,
    staged: StagedFiles,
    cleanup: ExitStack,
    table: Table,
    *,
    as_json_lines: bool = False,
) -> Report:
    stream = cleanup.enter_context(staged.open(path))
    columns = table.columns
    if as_json_lines or extension_of(path) == ".jsonl":
        return _JsonLines(path, stream, columns)
    if extension_of(path) == ".xml":
        return _JUnit(path, stream, columns, cleanup)
    if stream.isatty():
        return _Aligned(path, stream, table)
    return _Csv(path, stream, columns)


def _cells(row: Reported, columns: Sequence[str], as_text: Callable[[str], str]) -> list[Cell]:
    cells = list(attrgetter(*columns)(row))
    for index, cell in enumerate(cells):
        if isinstance(cell, str):
            cells[index] = as_text(_in_a_line(cell) if columns[index] == "error" else cell)
    return cells


def _in_a_line(error: str) -> str:
    headline, *details = error.split("\n")
    return "; ".join([headline, *(line for line in details if line.startswith(CAUSE))])


def _case(row: Reported) -> str:
    opening = f'<testcase classname="lifebatch" name="{_xml(row.test_name)}"'
    if row.status == "ok":
        return f"{opening}/>\n"
    message = _xml(_in_a_line(row.details))
    if row.status == "unsettled":
        return f'{opening}><skipped message="{message}"/></testcase>\n'
    tag = "failure" if row.status == "mismatch" else "error"
    details = "\n".join(map(_xml, row.details.split("\n")))
    return f'{opening}><{tag} message="{message}">{details}</{tag}></testcase>\n'


def _xml(text: str) -> str:
    from html import escape

    return escape(printable(text))
