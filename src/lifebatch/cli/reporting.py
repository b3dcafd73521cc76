"""Where the rows of ``lifebatch run`` go: its messages, reports, census and exit status."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any, Self

from lifebatch.cli import DONE, ERROR, MISMATCH
from lifebatch.cli.console import Console
from lifebatch.cli.request import Mode, Request
from lifebatch.files import descriptor_of, is_direct
from lifebatch.files.staging import StagedFiles
from lifebatch.run.census import Census
from lifebatch.run.rows import Row

if TYPE_CHECKING:
    from lifebatch.batch.report import Report

FIGURES = ("status", "generation", "population", "cycle_start", "period")
MOST_NAMED_FILES = 4  # in the summary


class Reporting:
    """Entering it opens the reports. Leaving it finishes them, and writes the census."""

    def __init__(self, request: Request, console: Console, staged: StagedFiles) -> None:
        self.statuses: Counter[str] = Counter()
        self.census = Census()
        self._request = request
        self._console = console
        self._staged = staged
        self._open_files = ExitStack()
        self._reports: list[Report] = []
        self._named_files: list[str] = []
        self._file_count = 0
        self._said: set[str] = set()

    def __enter__(self) -> Self:
        with ExitStack() as files:
            for path in self._request.reports:
                self._reports.append(self._open_report(path, files))
            self._open_files = files.pop_all()
        return self

    def __exit__(self, *failure: Any) -> None:
        if any(failure):
            self._open_files.__exit__(*failure)
            return
        with self._open_files:
            self._console.erase_bar()  # The census may be about to take its place.
            for report in self._reports:
                report.finish()
            if self.statuses["error"] < self._request.tasks.count:
                for path in self._request.recipe.shared_censuses:
                    as_json_lines = path in self._request.json_lines
                    self.census.write(path, self._staged, as_json_lines=as_json_lines)

    @property
    def exit_status(self) -> int:
        if self.statuses["error"]:
            return ERROR
        return MISMATCH if self.statuses["mismatch"] else DONE

    def add(self, rows: Sequence[Row], *, omitted_ok_rows: int = 0) -> None:
        """``omitted_ok_rows`` counts further rows that went well."""
        if omitted_ok_rows:
            self.statuses["ok"] += omitted_ok_rows
        self.statuses.update(row.status for row in rows)
        for row in rows:
            if not row.has_nothing_to_tell:
                self._tell_of(row)
        for report in self._reports:
            report.add(rows)

    def summarise(self, line: str) -> None:
        files = self._named_files
        if self._file_count > MOST_NAMED_FILES:
            files = [f"{self._file_count} files"]
        tables = [*self._request.reports, *self._request.recipe.shared_censuses]
        files = files + [path for path in tables if not is_direct(path)]
        self._console.summary(f"{line}; wrote {', '.join(files)}" if files else line)

    def _open_report(self, path: str, files: ExitStack) -> "Report":
        from lifebatch.batch.report import Table, open_report  # It loads csv and json.

        tasks = self._request.tasks
        checked = ["checked"] if tasks.are_graded else []
        longest = {
            "seed": tasks.longest_labels(),
            "checked": [task.graded_file for task in tasks.listed],
            "status": ["unsettled"],
            "generation": [str(self._request.recipe.goal.limit)],
        }
        table = Table(
            columns=["seed", *FIGURES, "digest", "error", *checked],
            columns_on_screen=["seed", *checked, *FIGURES, "error"],
            longest=longest,
        )
        as_json_lines = path in self._request.json_lines
        return open_report(path, self._staged, files, table, as_json_lines=as_json_lines)

    def _tell_of(self, row: Row) -> None:
        self._file_count += len(row.written)
        if self._file_count <= MOST_NAMED_FILES:
            self._named_files += [file.path for file in row.written]
        for warning in row.warnings:
            if warning not in self._said:
                self._console.warn(warning)
            if self._request.mode is Mode.GRADING:
                self._said.add(warning)  # Every row has the same seed, and so its warnings.
        if row.error:
            self._console.say(row.error)


def reaches_the_terminal(paths: Iterable[str]) -> bool:
    return os.isatty(1) and any(descriptor_of(path) == 1 for path in paths)
