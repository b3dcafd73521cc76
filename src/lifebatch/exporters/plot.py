from collections.abc import Mapping
from typing import Any

from lifebatch.core.topology import Topology
from lifebatch.engines.base import Tally
from lifebatch.exporters.counting import CountingExporter
from lifebatch.exporters.registry import require_extra
from lifebatch.paths import check_extension

BUCKETS = 2000  # more than the chart has pixels across

Point = tuple[int, int]  # generation, population


class Thinned:
    """A series in bounded memory. Of each stretch it keeps the lowest point and the highest."""

    def __init__(self, count: int) -> None:
        self._stretch, self._seen = -(-count // BUCKETS), 0
        self._buckets: list[tuple[Point, Point]] = []
        self._ends: list[Point] = []

    def add(self, point: Point) -> None:
        rivals = (*self._buckets.pop(), point) if self._seen % self._stretch else (point,)
        self._buckets.append((min(rivals, key=_height), max(rivals, key=_height)))
        self._ends[1:] = [point]
        self._seen += 1

    def points(self) -> list[Point]:
        return sorted({*self._ends, *(point for bucket in self._buckets for point in bucket)})


def _height(point: Point) -> int:
    return point[1]


class PlotExporter(CountingExporter):
    """A chart of population against generation, as a PNG."""

    @classmethod
    def check(cls, path: str, settings: Mapping[str, Any], topology: Topology | None) -> None:
        check_extension(path, ".png")
        require_extra("matplotlib", "plot")

    def start(self) -> None:
        self._series = Thinned(self.plan.count)

    def count(self, generations: range, tally: Tally) -> None:
        for point in zip(generations, tally.populations, strict=True):
            self._series.add(point)

    def finish(self) -> None:
        from matplotlib.figure import Figure
        from matplotlib.ticker import MaxNLocator

        points = self._series.points()
        generations, populations = ([float(point[axis]) for point in points] for axis in (0, 1))
        figure = Figure(figsize=(8, 4.5), dpi=100, layout="constrained")
        axes = figure.subplots()
        axes.plot(
            generations,
            populations,
            color="#2b5fad",
            linewidth=1.2,
            marker="o" * (len(points) == 1),
        )
        axes.set(xlabel="Generation", ylabel="Population", ylim=(0, max(1, *populations) * 1.05))
        axes.margins(x=0.01)
        axes.grid(alpha=0.25)
        axes.spines[["top", "right"]].set_visible(False)
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
        figure.savefig(self.stream, format="png", metadata={"Software": None})
