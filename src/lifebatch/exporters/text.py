from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, ClassVar

from lifebatch import Exporter, Grid, Option, Pattern, encode


class TextExporter(Exporter):
    """Each exported generation as text, one after another."""

    options: ClassVar[Sequence[Option]] = (
        Option("alive", "the mark of a live cell", "O"),
        Option("dead", "the mark of a dead cell", "."),
    )
    splittable = True

    @classmethod
    def _format(cls, path: str, settings: Mapping[str, Any]) -> str:
        return "text"

    @classmethod
    def _encode(
        cls,
        pattern: Pattern,
        path: str,
        settings: Mapping[str, Any],
        warn: Callable[[str], None] = lambda _: None,
    ) -> Iterator[bytes]:
        format, marks = cls._format(path, settings), {k: settings[k] for k in ("alive", "dead")}
        return encode(pattern, format, **marks, warn=warn)

    # Encoding an empty grid refuses bad marks, a bad format or a hopeless size, at no cost.

    @classmethod
    def check(cls, path: str, settings: Mapping[str, Any]) -> None:
        cls._encode(Pattern(grid=Grid.from_cells([])), path, settings)

    def start(self) -> None:
        empty = Pattern(grid=Grid.from_cells([]), topology=self.plan.topology)
        self._encode(empty, self.plan.path, self.settings)

    def add(self, pattern: Pattern) -> None:
        self.stream.writelines(self._encode(pattern, self.plan.path, self.settings, self.plan.warn))
