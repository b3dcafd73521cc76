"""A row for each seed, as CSV, JSON Lines, JUnit or columns to read, written as the rows arrive."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import BinaryIO, cast

from lifebatch.batch.tasks import Tasks
from lifebatch.errors import CAUSE, printable
from lifebatch.files import extension_of, is_direct
from lifebatch.files.staging import StagedFiles, blaming
from lifebatch.files.tables import Cell, aligned_line, csv_lines, inert, json_lines, width_on_screen
from lifebatch.run.rows import Row

COLUMNS = ("seed", "status", "generation", "population", "cycle_start", "period", "digest", "error")
GRADING_COLUMNS = (*COLUMNS, "checked")


class Report(ABC):
    """Is given the rows, some at a time, and then finished."""

    def __init__(self, path: str, stream: BinaryIO, columns: Sequence[str]) -> None:
        self._path = path
        self._columns = columns
        self._stream = stream
        self._is_live = is_direct(path)
        self._heading = ""  # It waits for the first rows.

    def add(self, rows: Sequence[Row]) -> None:
        text = self._heading + self._text_of(rows)
        self._heading = ""
        with blaming(self._path):
            self._stream.write(text.encode())
            if self._is_live:
                self._stream.flush()

    def finish(self) -> None:  # noqa: B027
        """Called after the last row."""

    @abstractmethod
    def _text_of(self, rows: Sequence[Row]) -> str: ...


class _Csv(Report):
    def __init__(self, path: str, stream: BinaryIO, columns: Sequence[str]) -> None:
        super().__init__(path, stream, columns)
        self._heading = csv_lines([columns])

    def _text_of(self, rows: Sequence[Row]) -> str:
        return csv_lines(_cells(row, inert) for row in rows)


class _JsonLines(Report):
    def _text_of(self, rows: Sequence[Row]) -> str:
        return json_lines(self._columns, (_cells(row, str) for row in rows))


class _Aligned(Report):
    """For a terminal. The widths are chosen beforehand, so no row waits for a later one.

    The digest is left out, and the error comes last, since it may be of any length.
    """

    def __init__(self, path: str, stream: BinaryIO, tasks: Tasks, generations: int) -> None:
        longest = {
            "seed": tasks.longest_labels(),
            "checked": [task.graded_file for task in tasks.listed],
            "status": ["unsettled"],
            "generation": [str(generations)],
        }
        names = ("seed", "checked") if tasks.are_graded else ("seed",)
        columns = (*names, "status", "generation", "population", "cycle_start", "period", "error")
        super().__init__(path, stream, columns)
        self._widths = [
            max(width_on_screen(printable(text)) for text in [column, *longest.get(column, ())])
            for column in columns
        ]
        self._heading = aligned_line(columns, self._widths)

    def _text_of(self, rows: Sequence[Row]) -> str:
        return "".join(map(self._line, rows))

    def _line(self, row: Row) -> str:
        cells = dict(zip(GRADING_COLUMNS, _cells(row, printable), strict=False))
        return aligned_line(map(cells.get, self._columns), self._widths)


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

    def _text_of(self, rows: Sequence[Row]) -> str:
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
    tasks: Tasks,
    *,
    generations: int,
    as_json_lines: bool,
) -> Report:
    """``generations`` is the most that a seed is run for."""
    stream = cleanup.enter_context(staged.open(path))
    columns = GRADING_COLUMNS if tasks.are_graded else COLUMNS
    if as_json_lines or extension_of(path) == ".jsonl":
        return _JsonLines(path, stream, columns)
    if extension_of(path) == ".xml":
        return _JUnit(path, stream, columns, cleanup)
    if stream.isatty():
        return _Aligned(path, stream, tasks, generations)
    return _Csv(path, stream, columns)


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
    if row.status == "unsettled":
        message = f"unsettled at generation {row.generation}"
        return f'{opening}><skipped message="{message}"/></testcase>\n'
    if row.error is None:
        return f"{opening}/>\n"
    tag = "failure" if row.status == "mismatch" else "error"
    details = "\n".join(map(_xml, row.error.split("\n")))
    message = _xml(_in_a_line(row.error))
    return f'{opening}><{tag} message="{message}">{details}</{tag}></testcase>\n'


def _xml(text: str) -> str:
    from html import escape

    return escape(printable(text))
