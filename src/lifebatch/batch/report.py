"""A row for each seed, as CSV, JSON Lines or JUnit, written as the rows arrive."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import BinaryIO, cast

from lifebatch.batch.dispatch import Row
from lifebatch.errors import CAUSE, printable
from lifebatch.files import extension_of, is_direct
from lifebatch.files.staging import Outputs, blaming
from lifebatch.files.tables import Cell, csv_lines, inert, json_lines

COLUMNS = ("seed", "status", "generation", "population", "cycle_start", "period", "digest", "error")


class Report(ABC):
    """Is given the rows, some at a time, and then finished."""

    def __init__(
        self, path: str, stream: BinaryIO, columns: Sequence[str], cleanup: ExitStack
    ) -> None:
        self._path = path
        self._columns = columns
        self._stream = stream
        self._is_live = is_direct(path)

    def add(self, rows: Sequence[Row]) -> None:
        with blaming(self._path):
            self._stream.write(self._text_of(rows).encode())
            if self._is_live:
                self._stream.flush()

    def finish(self) -> None:  # noqa: B027
        """Called after the last row."""

    @abstractmethod
    def _text_of(self, rows: Sequence[Row]) -> str: ...


class _Csv(Report):
    _has_begun = False

    def _text_of(self, rows: Sequence[Row]) -> str:
        heading = "" if self._has_begun else csv_lines([self._columns])
        self._has_begun = True
        return heading + csv_lines(_cells(row, inert) for row in rows)


class _JsonLines(Report):
    def _text_of(self, rows: Sequence[Row]) -> str:
        return json_lines(self._columns, (_cells(row, str) for row in rows))


class _JUnit(Report):
    """The totals come first in the file, so the cases wait on disk until those are known."""

    def __init__(
        self, path: str, stream: BinaryIO, columns: Sequence[str], cleanup: ExitStack
    ) -> None:
        from tempfile import TemporaryFile

        with blaming(path):
            cases = cleanup.enter_context(TemporaryFile())  # noqa: SIM115
        super().__init__(path, cast(BinaryIO, cases), columns, cleanup)
        self._file = stream
        self._statuses: Counter[str] = Counter()

    def _text_of(self, rows: Sequence[Row]) -> str:
        self._statuses.update(row.status for row in rows)
        return "".join(map(_case, rows))

    def finish(self) -> None:
        statuses = self._statuses
        totals = (
            f'tests="{statuses.total()}" failures="{statuses["mismatch"]}" '
            f'errors="{statuses["error"]}"'
        )
        opening = (
            '<?xml version="1.0" encoding="utf-8"?>\n'
            f'<testsuites {totals}>\n<testsuite name="lifebatch" {totals}>\n'
        )
        with blaming(self._path):
            self._file.write(opening.encode())
            self._stream.seek(0)
            self._file.writelines(self._stream)
            self._file.write(b"</testsuite>\n</testsuites>\n")


def open_report(path: str, outputs: Outputs, cleanup: ExitStack, *, is_marking: bool) -> Report:
    kind = {".jsonl": _JsonLines, ".xml": _JUnit}.get(extension_of(path), _Csv)
    columns = (*COLUMNS, "checked") if is_marking else COLUMNS
    return kind(path, cleanup.enter_context(outputs.open(path)), columns, cleanup)


def _cells(row: Row, as_text: Callable[[str], str]) -> tuple[Cell, ...]:
    error = as_text(_in_a_line(row.error)) if row.error else None
    figures = row.generation, row.population, row.cycle_start, row.period
    cells = as_text(row.seed), row.status, *figures, row.digest, error
    return (*cells, as_text(row.checked)) if row.checked else cells


def _in_a_line(error: str) -> str:
    headline, *details = error.split("\n")
    return "; ".join([headline, *(line for line in details if line.startswith(CAUSE))])


def _case(row: Row) -> str:
    opening = f'<testcase classname="lifebatch" name="{_xml(row.checked or row.seed)}"'
    if row.error is None:
        return f"{opening}/>\n"
    tag = "failure" if row.status == "mismatch" else "error"
    details = "\n".join(map(_xml, row.error.split("\n")))
    message = _xml(_in_a_line(row.error))
    return f'{opening}><{tag} message="{message}">{details}</{tag}></testcase>\n'


def _xml(text: str) -> str:
    from html import escape

    return escape(printable(text))
