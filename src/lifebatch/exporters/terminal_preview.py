"""What a terminal is shown of a run that names no output."""

from collections.abc import Mapping
from typing import Any

from lifebatch.core.topology import Topology
from lifebatch.exporters.text import FinalExporter
from lifebatch.formats import format_named
from lifebatch.patterns.pattern import Pattern

MOST_CELLS = 20_000
# These spell out every cell of the box, dead or alive.
DRAWING_FORMATS = ("text", "rows", "csv", "matrix")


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
