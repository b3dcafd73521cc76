from collections.abc import Mapping
from itertools import chain
from operator import add, sub
from typing import Any

from lifebatch.core.topology import Topology
from lifebatch.engines.base import Tally
from lifebatch.exporters.counting import CountingExporter
from lifebatch.paths import check_extension, extension_of

CSV_HEADER = b"generation,population,births,deaths\n"
CSV_ROW = b"%d,%d,%d,%d\n"
JSON_ROW = b'{"generation": %d, "population": %d, "births": %d, "deaths": %d}\n'


class StatsExporter(CountingExporter):
    """Population, births and deaths as CSV, or as JSON Lines for .jsonl."""

    @classmethod
    def check(cls, path: str, settings: Mapping[str, Any], topology: Topology | None) -> None:
        check_extension(path, ".csv", ".jsonl")

    def start(self) -> None:
        self._before: int | None = None
        self._row = JSON_ROW if extension_of(self.plan.path) == ".jsonl" else CSV_ROW

    def count(self, generations: range, tally: Tally) -> None:
        if self._before is None and self._row == CSV_ROW:
            self.stream.write(CSV_HEADER)
        populations, births = tally.populations, tally.births
        befores = [populations[0] if self._before is None else self._before, *populations]
        deaths = map(sub, map(add, befores, births), populations)
        rows = zip(generations, populations, births, deaths, strict=True)
        self.stream.write(self._row * len(generations) % tuple(chain.from_iterable(rows)))
        self._before = populations[-1]
