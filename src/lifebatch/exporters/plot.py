from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from lifebatch.core.topology import Topology
from lifebatch.exporters import require_extra
from lifebatch.exporters.base import CountingExporter
from lifebatch.files import check_extension

BUCKETS = 2000  # more than the chart has pixels across


class Point(NamedTuple):
    generation: int
    population: int


class Thinned:
    """A series in bounded memory: its ends, and the lowest and highest point of each stretch."""

    def __init__(self, count: int) -> None:
        self._stretch = -(-count // BUCKETS)
        self._seen = 0
        self._buckets: list[tuple[Point, Point]] = []

    def add(self, point: Point) -> None:
        if not self._seen:
            self._first = point
        self._last = point
        starts_a_stretch = self._seen % self._stretch == 0
        rivals = (point,) if starts_a_stretch else (*self._buckets.pop(), point)
        self._buckets.append((min(rivals, key=_height), max(rivals, key=_height)))
        self._seen += 1

    def points(self) -> list[Point]:
        extremes = (point for bucket in self._buckets for point in bucket)
        return sorted({self._first, self._last, *extremes})


def _height(point: Point) -> int:
    return point.population


class PlotExporter(CountingExporter):
    """A chart of population against generation, as a PNG."""

    @classmethod
    def check(cls, path: str, settings: Mapping[str, Any], topology: Topology | None) -> None:
        check_extension(path, ".png")
        require_extra("matplotlib", "plot")

    def start(self) -> None:
        self._series = Thinned(self.plan.count)

    def count(self, generations: range, populations: Sequence[int], births: Sequence[int]) -> None:
        for point in map(Point, generations, populations):
            self._series.add(point)

    def finish(self) -> None:
        from matplotlib.figure import Figure
        from matplotlib.ticker import MaxNLocator

        points = self._series.points()
        generations = [float(point.generation) for point in points]
        populations = [float(point.population) for point in points]
        figure = Figure(figsize=(8, 4.5), dpi=100, layout="constrained")
        axes = figure.subplots()
        axes.plot(
            generations,
            populations,
            color="#2b5fad",
            linewidth=1.2,
            marker="o" if len(points) == 1 else "",
        )
        axes.set(xlabel="Generation", ylabel="Population", ylim=(0, max(1, *populations) * 1.05))
        axes.margins(x=0.01)
        axes.grid(alpha=0.25)
        axes.spines[["top", "right"]].set_visible(False)
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
        figure.savefig(self.stream, format="png", metadata={"Software": None})
