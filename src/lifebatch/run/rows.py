"""What came of one seed, as values that can go in a report or travel back from a worker."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from lifebatch.core import Schedule
from lifebatch.errors import OutputError, StrictError, Warn, describe, printable
from lifebatch.files.staging import StagedFiles, Written
from lifebatch.formats.plaintext.writing import digest
from lifebatch.run.one_seed import Result, Task, run_seed
from lifebatch.run.recipe import Recipe
from lifebatch.run.seeds import Seed


class Row(NamedTuple):
    seed: str
    status: str = "ok"  # or "mismatch", "error" or "unsettled"
    generation: int | None = None
    population: int | None = None
    cycle_start: int | None = None
    period: int | None = None
    digest: str | None = None
    error: str | None = None
    checked: str = ""  # the file, if it is one of a folder of outputs
    # The fields below are not columns of a report.
    warnings: Sequence[str] = ()
    written: Sequence[Written] = ()
    objects: Sequence[str] = ()  # their apgcodes, if a census is wanted
    setting: str = ""  # the grid and the rule, in words
    numbered: tuple[Seed, Schedule] | None = None  # if it wrote a file for each generation
    ran_a_table_afar: bool = False  # Its worker could not see what its files will replace.

    @property
    def test_name(self) -> str:
        return self.checked or self.seed

    @property
    def details(self) -> str:
        return self.error or f"{self.status} at generation {self.generation}"

    @property
    def has_nothing_to_tell(self) -> bool:
        return not (self.error or self.warnings or self.written)


def failed(label: str, error: BaseException, checked: str = "") -> Row:
    message = printable(describe(error))
    prefix = printable(f"{label}:")
    if not (isinstance(error, OutputError) or message.startswith(prefix)):
        message = f"{prefix} {message}"
    return Row(label, "error", error=message, checked=checked)


def row_of_run(task: Task, recipe: Recipe, staged: StagedFiles) -> Row:
    def run(warn: Warn) -> Row:
        return _row(task, recipe, run_seed(task, recipe, staged, warn), staged)

    return row_or_failure(run, task, recipe, staged)


def row_or_failure(
    work: Callable[[Warn], Row], task: Task, recipe: Recipe, staged: StagedFiles
) -> Row:
    """With its warnings and its files. Only a closed pipe or a signal is raised."""
    label = task.seed.label
    warnings: list[str] = []

    def warn(message: str) -> None:
        if not message.startswith(f"{label}:"):
            message = f"{label}: {message}"
        if recipe.is_strict:
            raise StrictError(message)
        if message not in warnings:
            warnings.append(message)

    try:
        row = work(warn)
    except BaseException as error:
        staged.discard()
        if isinstance(error, BrokenPipeError) or not isinstance(error, Exception):
            raise
        return failed(label, error, task.graded_file)
    return row._replace(warnings=warnings, written=staged.hand_over())


def _row(task: Task, recipe: Recipe, result: Result, staged: StagedFiles) -> Row:
    last = result.last
    cycle = result.findings.cycle
    mismatch = "; ".join(result.mismatches)
    return Row(
        task.seed.label,
        _status(result),
        last.generation,
        last.grid.population,
        cycle_start=cycle.start if cycle else None,
        period=cycle.period if cycle else None,
        digest=digest(last) if recipe.has_report else None,
        error=f"{printable(task.seed.label)}: {mismatch}" if mismatch else None,
        checked=task.graded_file,
        objects=result.objects,
        setting=_setting(result),
        numbered=(task.seed, result.schedule) if recipe.is_numbered else None,
        ran_a_table_afar=staged.in_memory and last.rule.family.needs_its_file,
    )


def _status(result: Result) -> str:
    if result.mismatches:
        return "mismatch"
    ending = result.findings.ending
    return "unsettled" if ending and not ending.ash else "ok"


def _setting(result: Result) -> str:
    assert result.last.topology
    grid = result.last.topology.in_words
    if result.is_on_default_grid:
        grid += " (the default; see --size and --edges)"
    return f"{grid}, rule {result.last.rule}"
