from collections.abc import Mapping
from typing import Any

from lifebatch.exporters.base import Exporter
from lifebatch.files.templates import check_extension, extension_of
from lifebatch.grids.grid import Grid
from lifebatch.model.pattern import Pattern
from lifebatch.model.topology import Topology

CSV_HEADER = b"generation,population,births,deaths\n"
CSV_ROW = b"%d,%d,%d,%d\n"
JSON_ROW = b'{"generation": %d, "population": %d, "births": %d, "deaths": %d}\n'


class StatsExporter(Exporter):
    """Population, births and deaths as CSV, or as JSON Lines for .jsonl."""

    @classmethod
    def check(cls, path: str, settings: Mapping[str, Any], topology: Topology | None) -> None:
        check_extension(path, ".csv", ".jsonl")

    def start(self) -> None:
        self._before: Grid | None = None
        self._row = JSON_ROW if extension_of(self.plan.path) == ".jsonl" else CSV_ROW

    def add(self, pattern: Pattern) -> None:
        grid, births, deaths = pattern.grid, 0, 0
        if self._before is not None:
            births = (grid - self._before).population
            deaths = self._before.population + births - grid.population
        elif self._row == CSV_ROW:
            self.stream.write(CSV_HEADER)
        self.stream.write(self._row % (pattern.generation, grid.population, births, deaths))
        self._before = grid
