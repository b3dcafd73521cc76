from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from lifebatch.core.grid import NO_CELLS
from lifebatch.core.pattern import Pattern
from lifebatch.core.topology import Topology
from lifebatch.exporters.base import Exporter, Option, framing_of
from lifebatch.formats import encode
from lifebatch.paths import extension_of

_FLAGS = {
    **dict.fromkeys((".rle", ".mc", ".lif", ".life", ".csv"), "--final"),
    **dict.fromkeys((".mp4", ".webm", ".webp", ".apng"), "--video"),
    **{extension: f"--{extension[1:]}" for extension in (".jsonl", ".gif", ".png")},
    ".json": "--jsonl or --final",
}


class TextExporter(Exporter):
    """Each exported generation as text, one after another."""

    options: ClassVar[Sequence[Option]] = (
        Option("alive", "the mark of a live cell", "O"),
        Option("dead", "the mark of a dead cell", "."),
    )
    splittable = True

    @classmethod
    def form(cls, path: str, settings: Mapping[str, Any]) -> dict[str, Any]:
        return {"format": "text", "alive": settings["alive"], "dead": settings["dead"]}

    @classmethod
    def check(cls, path: str, settings: Mapping[str, Any], topology: Topology | None) -> None:
        # Encoding an empty grid refuses bad marks, a bad format or a hopeless size, at no cost.
        empty = Pattern(grid=NO_CELLS, topology=topology)
        encode(empty, **cls.form(path, settings), warn=lambda _: None)

    def start(self) -> None:
        self._form, extension = (
            self.form(self.plan.path, self.settings),
            extension_of(self.plan.path),
        )
        if (rule := framing_of(self.plan).rule).states > 2:
            encode(Pattern(grid=NO_CELLS, rule=rule), **self._form, warn=lambda _: None)
        if type(self) is TextExporter and extension in _FLAGS:
            self.plan.warn(
                f"--text writes text, not {extension}; for that, use {_FLAGS[extension]}"
            )

    def add(self, pattern: Pattern) -> None:
        self.stream.writelines(encode(pattern, **self._form, warn=self.plan.warn))
