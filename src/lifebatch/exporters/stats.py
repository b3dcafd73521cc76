from collections.abc import Mapping, Sequence
from itertools import chain
from operator import add, sub
from typing import Any

from lifebatch.core import Topology
from lifebatch.exporters.base import CountingExporter
from lifebatch.files import check_extension, extension_of

CSV_HEADER = b"generation,population,births,deaths\n"
CSV_ROW = b"%d,%d,%d,%d\n"
JSON_ROW = b'{"generation": %d, "population": %d, "births": %d, "deaths": %d}\n'


class StatsExporter(CountingExporter):
    """Population, births and deaths as CSV, or as JSON Lines for .jsonl."""

    @classmethod
    def check(cls, path: str, settings: Mapping[str, Any], topology: Topology | None) -> None:
        check_extension(path, ".csv", ".jsonl")

    def start(self) -> None:
        self._last_population: int | None = None
        self._row = JSON_ROW if self._is_json_lines() else CSV_ROW

    def _is_json_lines(self) -> bool:
        return extension_of(self.plan.path) == ".jsonl"

    def count(self, generations: range, populations: Sequence[int], births: Sequence[int]) -> None:
        if self._last_population is None:
            self._last_population = populations[0]
            if self._row == CSV_ROW:
                self.stream.write(CSV_HEADER)
        populations_before = [self._last_population, *populations]
        deaths = map(sub, map(add, populations_before, births), populations)
        # Formatting all the rows in one operation is several times faster than a row at a time.
        numbers = chain.from_iterable(zip(generations, populations, births, deaths, strict=True))
        self.stream.write(self._row * len(generations) % tuple(numbers))
        self._last_population = populations[-1]


class JsonStatsExporter(StatsExporter):
    """For ``--stats - --to jsonl``, where there is no extension to tell the format by."""

    def _is_json_lines(self) -> bool:
        return True
