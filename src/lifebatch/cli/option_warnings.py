"""Options of ``lifebatch run`` that are allowed, but will not do what they seem to."""

from collections.abc import Collection, Iterator, Sequence

from lifebatch.errors import naming
from lifebatch.exporters import is_built_in
from lifebatch.files import extension_of
from lifebatch.formats import format_named
from lifebatch.patterns.soup import key_in_label
from lifebatch.run.length_and_frames import Until
from lifebatch.run.recipe import Output, Recipe

# No output is written in these formats, except that a report may be XML. They only get a warning.
# The extensions that a user's own files are likely to have are refused, by `files.check_extension`.
_FOREIGN_EXTENSIONS = (
    ".arrow", ".avi", ".avif", ".bmp", ".db", ".doc", ".docx", ".feather", ".h5", ".htm", ".html",
    ".ico", ".md", ".mkv", ".mov", ".ndjson", ".npy", ".npz", ".ods", ".parquet", ".pbm", ".pgm",
    ".pkl", ".ppm", ".sql", ".sqlite", ".tab", ".tex", ".tif", ".tiff", ".toml", ".tsv", ".xls",
    ".xlsx", ".xml", ".yaml", ".yml", ".zip",
)  # fmt: skip
# What each output writes to such a path, and the extensions that would suit it.
_WRITES = {
    "report": ("CSV", ".csv, .jsonl or .xml"),
    "census": ("CSV", ".csv or .jsonl"),
    "stats": ("CSV", ".csv or .jsonl"),
    "jsonl": ("JSON Lines", ".jsonl"),
    "text": ("text", ".txt"),
    "gif": ("GIF", ".gif"),
    "png": ("PNG", ".png"),
    "plot": ("PNG", ".png"),
    "filmstrip": ("PNG", ".png"),
}


def labels_given_as_keys(soups: Sequence[Sequence[str] | range]) -> Iterator[str]:
    words = [word for keys in soups if not isinstance(keys, range) for word in keys]
    for word in words:
        if key := key_in_label(word):
            yield f"--soup {word} is not the soup that reports call {word}; that is --soup {key}"


def misleading_names(recipe: Recipe, reports: tuple[str, ...]) -> Iterator[str]:
    outputs = [("report", path) for path in reports if extension_of(path) != ".xml"]
    outputs += [("census", path) for path in recipe.censuses]
    outputs += [(each.name, each.path) for each in recipe.outputs if is_built_in(each.exporter)]
    for name, path in outputs:
        extension = extension_of(path)
        if name in _WRITES and extension in _FOREIGN_EXTENSIONS:
            written, suitable = _WRITES[name]
            yield f"{path}: this will hold {written}, not {extension}; name it {suitable}"


def idle_marks(recipe: Recipe, flags: Collection[str]) -> Iterator[str]:
    """``--alive`` and ``--dead``, where they reach only formats that have marks of their own."""
    for key in ("alive", "dead"):
        takers = [output for output in recipe.outputs if key in output.given]
        if key in flags and takers and not any(map(_uses_marks, takers)):
            yield f"--{key} has no effect on these outputs, since it is for text"


def _uses_marks(output: Output) -> bool:
    if output.name != "final":
        return True
    with naming(output.path):
        return format_named(output.export.settings["to"] or extension_of(output.path)).takes_marks


def idle_pad(recipe: Recipe) -> str | None:
    # In a loop it decides when a gun's stream has crossed the view, and so the first generation.
    if recipe.goal.pad is None or recipe.goal.until is Until.LOOP:
        return None
    exports = [output.export for output in recipe.outputs if output.export.may_draw]
    if not exports:
        return "--pad has no effect on these outputs, since it is for pictures of the plane"
    if all(export.view for export in exports):
        return "--pad has no effect on a --view; make the view larger"
    return None


def idle_choices_of_frames(recipe: Recipe) -> Iterator[str]:
    """Options that choose frames do nothing if the outputs use only the last generation.

    A loop or a cycle is an exception, since there they also decide which generation is the last.
    """
    goal = recipe.goal
    flags = []
    if goal.every > 1 and goal.until is not Until.LOOP:
        flags.append("--every")
    is_one_period = goal.until in (Until.LOOP, Until.CYCLE)
    if goal.duration and not is_one_period:
        flags.append("--seconds")
    if goal.first is not None and not is_one_period:
        flags.append("--from")
    if not flags or recipe.expectations.has_each_generation:
        return
    if not any(output.export.wants_every_generation for output in recipe.outputs):
        for flag in flags:
            yield f"{flag} has no effect on these outputs, which use only the last generation"
