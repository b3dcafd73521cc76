"""A row for each seed, as CSV, JSON Lines or JUnit, written as the rows arrive."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from typing import BinaryIO, cast

from lifebatch.batch.dispatch import Row
from lifebatch.errors import printable
from lifebatch.files import extension_of, is_direct
from lifebatch.files.staging import Outputs, blaming
from lifebatch.files.tables import Cell, csv_lines, inert, json_lines

COLUMNS = ("seed", "status", "generation", "population", "cycle_start", "period", "digest", "error")


class Report(ABC):
    """Is given the rows, some at a time, and then finished."""

    def __init__(self, path: str, stream: BinaryIO, cleanup: ExitStack) -> None:
        self._path = path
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
    _heading = csv_lines([COLUMNS])

    def _text_of(self, rows: Sequence[Row]) -> str:
        heading = self._heading
        self._heading = ""
        return heading + csv_lines(_cells(row, is_inert=True) for row in rows)


class _JsonLines(Report):
    def _text_of(self, rows: Sequence[Row]) -> str:
        return json_lines(COLUMNS, (_cells(row, is_inert=False) for row in rows))


class _JUnit(Report):
    """The totals come first in the file, so the cases wait on disk until those are known."""

    def __init__(self, path: str, stream: BinaryIO, cleanup: ExitStack) -> None:
        from tempfile import TemporaryFile

        with blaming(path):
            cases = cleanup.enter_context(TemporaryFile())  # noqa: SIM115
        super().__init__(path, cast(BinaryIO, cases), cleanup)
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


def open_report(path: str, outputs: Outputs, cleanup: ExitStack) -> Report:
    kind = {".jsonl": _JsonLines, ".xml": _JUnit}.get(extension_of(path), _Csv)
    return kind(path, cleanup.enter_context(outputs.open(path)), cleanup)


def _cells(row: Row, *, is_inert: bool) -> tuple[Cell, ...]:
    seed = row.seed
    error = row.error.partition("\n")[0] if row.error else None
    if is_inert:
        seed = inert(seed)
        error = inert(error) if error else None
    figures = row.generation, row.population, row.cycle_start, row.period
    return seed, row.status, *figures, row.digest, error


def _case(row: Row) -> str:
    opening = f'<testcase classname="lifebatch" name="{_xml(row.seed)}"'
    if row.error is None:
        return f"{opening}/>\n"
    tag = "failure" if row.status == "mismatch" else "error"
    lines = [_xml(line) for line in row.error.split("\n")]
    details = "\n".join(lines)
    return f'{opening}><{tag} message="{lines[0]}">{details}</{tag}></testcase>\n'


def _xml(text: str) -> str:
    from html import escape

    return escape(printable(text))
