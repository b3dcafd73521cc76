"""A row for each seed, as CSV, JSON Lines or JUnit, written as the results arrive."""

import csv
import io
import json
from collections import Counter
from collections.abc import Iterable, Iterator

from lifebatch.batch.job import Result
from lifebatch.errors import printable
from lifebatch.files.templates import extension_of

COLUMNS = ("seed", "status", "generation", "population", "cycle_start", "period", "digest", "error")


def report(path: str, results: Iterable[Result]) -> Iterator[bytes]:
    return {".jsonl": _json_lines, ".xml": _junit}.get(extension_of(path), _csv)(results)


def _row(result: Result) -> dict[str, str | int | None]:
    row = {column: getattr(result, column) for column in COLUMNS}
    return row | {"error": result.error and result.error.partition("\n")[0]}


def _csv(results: Iterable[Result]) -> Iterator[bytes]:
    line = io.StringIO()
    writer = csv.writer(line, lineterminator="\n")
    writer.writerow(COLUMNS)
    for result in results:
        writer.writerow(_inert(v) if isinstance(v, str) else v for v in _row(result).values())
        yield line.getvalue().encode()
        line.seek(0)
        line.truncate()


def _inert(text: str) -> str:
    """Text that a spreadsheet will not take for a formula, nor a terminal for a command."""
    return "'" * text.lstrip().startswith(("=", "+", "-", "@")) + printable(text)


def _json_lines(results: Iterable[Result]) -> Iterator[bytes]:
    return (json.dumps(_row(result)).encode() + b"\n" for result in results)


def _junit(results: Iterable[Result]) -> Iterator[bytes]:
    from tempfile import TemporaryFile

    # The totals come first in the file, so the cases wait on disk until they are known.
    statuses: Counter[str] = Counter()
    with TemporaryFile() as cases:
        for result in results:
            statuses[result.status] += 1
            cases.write(_case(result).encode())
        totals = (
            f'tests="{statuses.total()}" failures="{statuses["mismatch"]}" '
            f'errors="{statuses["error"]}"'
        )
        yield b'<?xml version="1.0" encoding="utf-8"?>\n'
        yield f'<testsuites {totals}>\n<testsuite name="lifebatch" {totals}>\n'.encode()
        cases.seek(0)
        yield from iter(lambda: cases.read(1 << 16), b"")
        yield b"</testsuite>\n</testsuites>\n"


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
