"""The files of ``--expect`` and ``--expect-each``: which are read, and how they are updated."""

from lifebatch.checking.expectations import Expectations, Golden
from lifebatch.cli.options import RunOptions
from lifebatch.errors import naming
from lifebatch.files import check_extension, extension_of
from lifebatch.formats import PATTERN_EXTENSIONS
from lifebatch.run.recipe import Output


def expectations_from(options: RunOptions) -> Expectations:
    return Expectations(
        _goldens(options),
        options.expect_population,
        options.expect_period,
        sets_the_length=options.generations == "expected",
    )


def _goldens(options: RunOptions) -> tuple[Golden, ...]:
    is_compared = not options.update
    finals = [
        Golden(
            path,
            is_read=is_compared or options.generations == "expected",
            update_as=None if is_compared else _golden_format(path, options),
        )
        for path in options.expect
    ]
    # When a folder is graded, each file has a run of its own, in which it takes this one's place.
    paths = ["each file"] if options.is_grading else options.expect_each
    printed = [Golden(path, has_each_generation=True, is_read=is_compared) for path in paths]
    return (*finals, *printed)


def _golden_format(path: str, options: RunOptions) -> str:
    extension = extension_of(path)
    if extension in PATTERN_EXTENSIONS:
        return extension
    asked = None if options.asks_for_json_lines else options.looks.get("to")
    return str(asked or extension or "text")


def recorded_outputs(options: RunOptions) -> list[Output]:
    """With --update, the file of --expect-each is written as --text or --jsonl would write it."""
    outputs = []
    for path in options.expect_each if options.update else ():
        if extension_of(path) in (".jsonl", ".json") or options.looks.get("to") == "json":
            outputs.append(Output("jsonl", path, is_flag=True))
            continue
        with naming(path):
            check_extension(path, ".txt", ".jsonl", ".cells")
        outputs.append(Output("text", path, is_flag=True))
    return outputs
