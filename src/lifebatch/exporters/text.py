"""Generations as pattern files: the last alone, or each as text or as a line of JSON."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import Any

from lifebatch.core import Topology
from lifebatch.core.cells import NO_CELLS
from lifebatch.exporters.base import Exporter, Option
from lifebatch.files import check_extension, extension_of
from lifebatch.formats import format_named
from lifebatch.formats.rule_names import check_rule_name
from lifebatch.formats.writing import encode
from lifebatch.patterns import Pattern

MARK_OPTIONS = (
    Option("alive", "the mark of a live cell", "O"),
    Option("dead", "the mark of a dead cell", "."),
)
MOST_CELLS = 20_000  # that a terminal is shown
# These spell out every cell of the box, dead or alive.
DRAWING_FORMATS = ("text", "rows", "csv", "matrix")
_FLAG_FOR_EXTENSION = {
    **dict.fromkeys((".rle", ".mc", ".lif", ".life", ".csv"), "--final"),
    **dict.fromkeys((".mp4", ".webm", ".webp", ".apng"), "--video"),
    ".jsonl": "--jsonl",
    ".json": "--jsonl or --final",
    ".gif": "--gif",
    ".png": "--png",
}


class _EncodingExporter(Exporter):
    @classmethod
    @abstractmethod
    def form(cls, path: str, settings: Mapping[str, Any]) -> dict[str, Any]:
        """The format and the marks, as ``encode`` takes them."""

    @classmethod
    def check(cls, path: str, settings: Mapping[str, Any], topology: Topology | None) -> None:
        # Encoding an empty grid refuses bad marks, a bad format or a hopeless size, at no cost.
        empty = Pattern(grid=NO_CELLS, topology=topology)
        encode(empty, **cls.form(path, settings), warn=lambda _: None)

    def start(self) -> None:
        self._form = self.form(self.plan.path, self.settings)
        # Only now is the rule known, which may have more states than the format.
        empty = Pattern(grid=NO_CELLS, rule=self.plan.scene.rule)
        encode(empty, **self._form, warn=lambda _: None)
        check_rule_name(empty.rule, self.plan.path, self._form["format"], self.plan.warn)

    def add(self, pattern: Pattern) -> None:
        self.stream.writelines(encode(pattern, **self._form, warn=self.plan.warn))


class FinalExporter(_EncodingExporter):
    """The last generation as a pattern file, from which a run resumes exactly."""

    options = (Option("to", "the format, if not that of the extension"), *MARK_OPTIONS)
    last_only = True
    splittable = True

    @classmethod
    def form(cls, path: str, settings: Mapping[str, Any]) -> dict[str, Any]:
        format = settings["to"] or extension_of(path)
        return {"format": format, "alive": settings["alive"], "dead": settings["dead"]}


class TextExporter(_EncodingExporter):
    """Each exported generation as text, one after another."""

    options = MARK_OPTIONS
    splittable = True

    @classmethod
    def form(cls, path: str, settings: Mapping[str, Any]) -> dict[str, Any]:
        return {"format": "text", "alive": settings["alive"], "dead": settings["dead"]}

    def start(self) -> None:
        super().start()
        extension = extension_of(self.plan.path)
        if flag := _FLAG_FOR_EXTENSION.get(extension):
            self.plan.warn(f"--text writes text, not {extension}; for that, use {flag}")


class JsonlExporter(_EncodingExporter):
    """Each exported generation as a line of JSON."""

    @classmethod
    def form(cls, path: str, settings: Mapping[str, Any]) -> dict[str, Any]:
        check_extension(path, ".jsonl", ".json")
        return {"format": "json"}


class TerminalPreview(FinalExporter):
    """The last generation, or a line in its place if it would flood the screen."""

    @classmethod
    def check(cls, path: str, settings: Mapping[str, Any], topology: Topology | None) -> None:
        # A drawing that is too large to make is left out, so its size is no reason to refuse.
        super().check(path, settings, None if cls._draws(path, settings) else topology)

    @classmethod
    def _draws(cls, path: str, settings: Mapping[str, Any]) -> bool:
        return format_named(cls.form(path, settings)["format"]).name in DRAWING_FORMATS

    def add(self, pattern: Pattern) -> None:
        box = pattern.box
        if box.width * box.height <= MOST_CELLS or not self._draws(self.plan.path, self.settings):
            super().add(pattern)
            return
        line = (
            f"the final state is {box.size_text} cells, too many to show; "
            "use --final out.rle, or --png out.png\n"
        )
        self.stream.write(line.encode())
