"""Carries out ``lifebatch check``."""

import os
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from typing import Any

from lifebatch.batch.folders import IRREGULAR, files_in
from lifebatch.batch.report import Table, open_report
from lifebatch.checking.printed import Printed
from lifebatch.checking.printed.stepping import EDGES
from lifebatch.checking.printed.unknown_size import Clues
from lifebatch.checking.verdict import Terms, Verdict, no_verdict, verdict_on
from lifebatch.cli import DONE, ERROR, MISMATCH
from lifebatch.cli.commands import print_data
from lifebatch.cli.console import Console
from lifebatch.errors import LifebatchError, describe, naming, printable
from lifebatch.files import check_extension, decoding, identity, is_direct
from lifebatch.files.claims import Claims
from lifebatch.files.staging import StagedFiles
from lifebatch.formats.source import ReadOptions
from lifebatch.inputs import DISK
from lifebatch.patterns.rule import Rule
from lifebatch.run.placing import read_seed

PIPE_GENERATIONS = 10
COLUMNS = ("file", "status", "boards", "size", "edges", "cause")
EXIT_STATUSES = {"ok": DONE, "mismatch": MISMATCH, "error": ERROR}


def check_outputs(
    paths: tuple[str, ...],
    generations: int | None,
    edges: str | None,
    rule: str,
    size: tuple[int, int] | None,
    seed: str | None,
    reports: tuple[str, ...],
    **reading: Any,
) -> int:
    """``reading`` is the command's ``reading_options``. Returns the exit status."""
    console = Console(reading.pop("quiet"), reading.pop("strict"))
    if [*paths, seed].count("-") > 1:
        raise LifebatchError("standard input can be only one of the outputs and the seed")
    clues = Clues(Rule(rule), size, ReadOptions(**reading).without_tone().live_mark)
    if clues.rule.states > 2:
        raise LifebatchError(f"check reads two states, and {rule} has more; use run --expect-each")
    terms = Terms(clues, [edges] if edges else EDGES, generations=generations)
    if seed:
        options = ReadOptions(rule=clues.rule, is_checked=True, **reading)
        terms = terms._replace(seed=read_seed(seed, options, DISK, console.warn)[0])

    is_one_file = len(paths) == 1 and not os.path.isdir(paths[0])
    files = _files_to_check(paths, reports)
    verdicts: Iterable[Verdict] = (_verdict(file, terms, is_named=file in paths) for file in files)
    if is_one_file and "-" not in reports:
        [verdict] = verdicts
        print_data("\n".join(map(printable, f"{verdict.file}: {verdict.details}".split("\n"))))
        verdicts = [verdict]
    return _reported(verdicts, files, reports if is_one_file else reports or ["-"])


def _files_to_check(paths: Sequence[str], reports: Sequence[str]) -> list[str]:
    """A report that an earlier run left in a folder is not one of its outputs."""
    own = set(map(identity, reports))
    files = []
    for path in paths:
        found = files_in(path) if os.path.isdir(path) else None
        files += [file for file in found if identity(file) not in own] if found else [path]
    claims = Claims()
    for file in files:
        if file != "-":
            claims.protect(file, "an output to check")
    for report in reports:
        with naming(report):
            check_extension(report, ".csv", ".jsonl", ".xml")
        claims.claim(report)
    return files


def _verdict(path: str, terms: Terms, *, is_named: bool) -> Verdict:
    name = decoding.input_name(path)
    try:
        if is_direct(path) and not is_named:
            raise IRREGULAR
        with decoding.opened(path) as stream:
            printed = Printed(name, stream)
            if printed.is_a_pipe and terms.generations is None:
                terms = terms._replace(generations=PIPE_GENERATIONS)
            return verdict_on(printed, terms)
    except LifebatchError as error:
        return no_verdict(name, describe(error).removeprefix(f"{name}: "))


def _reported(verdicts: Iterable[Verdict], files: Sequence[str], paths: Sequence[str]) -> int:
    longest = {"file": files, "status": ["mismatch"], "size": ["100x100"], "edges": ["wrapped"]}
    table = Table(COLUMNS, COLUMNS, longest)
    status = DONE
    with StagedFiles() as staged, ExitStack() as open_files:
        reports = [open_report(path, staged, open_files, table) for path in paths]
        for verdict in verdicts:
            status = max(status, EXIT_STATUSES[verdict.status])
            for report in reports:
                report.add([verdict])
        for report in reports:
            report.finish()
    return status
