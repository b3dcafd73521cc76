"""A row for each seed, as CSV, JSON Lines or JUnit, written as the results arrive."""

import csv
import io
import json
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from operator import attrgetter
from typing import BinaryIO, cast

from lifebatch.errors import printable
from lifebatch.job.result import Result
from lifebatch.job.staging import Outputs, blaming, is_direct
from lifebatch.paths import extension_of

COLUMNS = ("seed", "status", "generation", "population", "cycle_start", "period", "digest", "error")
_all_but_the_error = attrgetter(*COLUMNS[:-1])


class Report:
    """Is given the results, some at a time, and then finished."""

    def __init__(self, path: str, outputs: Outputs, cleanup: ExitStack) -> None:
        self._path, self._form, self._is_live = path, extension_of(path), is_direct(path)
        self._stream = self._rows = cleanup.enter_context(outputs.open(path))
        self._statuses: Counter[str] = Counter()
        self._format = {".jsonl": _json_lines, ".xml": _cases}.get(self._form, _csv_rows)
        if self._form == ".xml":
            from tempfile import TemporaryFile

            # The totals come first in the file, so the cases wait on disk until they are known.
            with blaming(path):
                self._rows = cast(BinaryIO, cleanup.enter_context(TemporaryFile()))  # noqa: SIM115
        self._heading = csv_lines([COLUMNS]) if self._format is _csv_rows else ""

    def add(self, results: Sequence[Result]) -> None:
        self._statuses.update(result.status for result in results)
        with blaming(self._path):
            self._rows.write((self._heading + self._format(results)).encode())
            if self._is_live:
                self._rows.flush()
        self._heading = ""

    def finish(self) -> None:
        if self._form != ".xml":
            return
        statuses = self._statuses
        totals = (
            f'tests="{statuses.total()}" failures="{statuses["mismatch"]}" '
            f'errors="{statuses["error"]}"'
        )
        with blaming(self._path):
            self._stream.write(b'<?xml version="1.0" encoding="utf-8"?>\n')
            self._stream.write(
                f'<testsuites {totals}>\n<testsuite name="lifebatch" {totals}>\n'.encode()
            )
            self._rows.seek(0)
            self._stream.writelines(self._rows)
            self._stream.write(b"</testsuite>\n</testsuites>\n")


def _row(result: Result) -> tuple[str | int | None, ...]:
    return (*_all_but_the_error(result), result.error and result.error.partition("\n")[0])


def _csv_rows(results: Iterable[Result]) -> str:
    return csv_lines(
        (inert(str(row[0])), *row[1:-1], row[-1] and inert(str(row[-1])))
        for row in map(_row, results)
    )


def csv_lines(rows: Iterable[Iterable[object]]) -> str:
    lines = io.StringIO()
    csv.writer(lines, lineterminator="\n").writerows(rows)
    return lines.getvalue()


def inert(text: str) -> str:
    """Text that a spreadsheet will not take for a formula, nor a terminal for a command."""
    return "'" * text.lstrip().startswith(("=", "+", "-", "@")) + printable(text)


def _json_lines(results: Iterable[Result]) -> str:
    return "".join(
        json.dumps(dict(zip(COLUMNS, _row(each), strict=True))) + "\n" for each in results
    )


def _cases(results: Iterable[Result]) -> str:
    return "".join(map(_case, results))


def _case(result: Result) -> str:
    opening = f'<testcase classname="lifebatch" name="{_xml(result.seed)}"'
    if result.error is None:
        return f"{opening}/>\n"
    tag = "failure" if result.status == "mismatch" else "error"
    lines = [_xml(line) for line in result.error.split("\n")]
    details = "\n".join(lines)
    return f'{opening}><{tag} message="{lines[0]}">{details}</{tag}></testcase>\n'


def _xml(text: str) -> str:
    from html import escape

    return escape(printable(text))
