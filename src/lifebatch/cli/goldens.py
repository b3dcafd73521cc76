"""The files of ``--expect`` and ``--expect-each``: which are read, and how they are updated."""

from lifebatch.cli.options import RunOptions
from lifebatch.errors import naming
from lifebatch.files import check_extension, extension_of
from lifebatch.formats import PATTERN_EXTENSIONS
from lifebatch.run.recipe import Golden, Recipe, Request


def with_goldens(recipe: Recipe, options: RunOptions) -> Recipe:
    requests = (*recipe.requests, *_trace_updates(options))
    return recipe._replace(requests=requests, goldens=_goldens(options))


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
    # When files are marked, each has a run of its own, in which it takes this one's place.
    trace_paths = ["outputs"] if options.is_marking else options.expect_each
    traces = [Golden(path, is_trace=True, is_read=is_compared) for path in trace_paths]
    return (*finals, *traces)


def _golden_format(path: str, options: RunOptions) -> str:
    extension = extension_of(path)
    if extension in PATTERN_EXTENSIONS:
        return extension
    asked = None if options.asks_for_json_lines else options.looks.get("to")
    return str(asked or extension or "text")


def _trace_updates(options: RunOptions) -> list[Request]:
    """With --update, the file of --expect-each is written as --text or --jsonl would write it."""
    requests = []
    for path in options.expect_each if options.update else ():
        if extension_of(path) in (".jsonl", ".json") or options.looks.get("to") == "json":
            requests.append(Request("jsonl", path, is_flag=True))
            continue
        with naming(path):
            check_extension(path, ".txt", ".jsonl", ".cells")
        requests.append(Request("text", path, is_flag=True))
    return requests
