import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from lifebatch.core import Topology
from lifebatch.errors import LifebatchError
from lifebatch.exporters import require_extra
from lifebatch.exporters.base import CountingExporter
from lifebatch.exporters.drawing.raster import THEMES, Fit
from lifebatch.exporters.picture_options import FIT, THEME, in_hex
from lifebatch.exporters.pictures import check_sides
from lifebatch.files import check_extension

BUCKETS = 2000  # more than the chart usually has pixels across
DPI = 100
# These are in pixels.
WIDTH = 800
HEIGHT = 450
LEAST_WIDTH = 64
LEAST_HEIGHT = 36
MAX_SIDE = 16_384


class Point(NamedTuple):
    generation: int
    population: int


class Thinned:
    """A series in bounded memory: its ends, and the lowest and highest point of each stretch."""

    def __init__(self, count: int) -> None:
        self._stretch = math.ceil(count / BUCKETS)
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


def _size(fit: Fit | None) -> tuple[int, int]:
    if not fit:
        return WIDTH, HEIGHT
    return fit.width, fit.height or fit.width * HEIGHT // WIDTH


def _dpi(width: int, height: int) -> float:
    """Lettering grows with a large chart. In a small one it shrinks only when room runs out."""
    ratio = min(width / WIDTH, height / HEIGHT)
    return DPI * (ratio if ratio > 1 else min(1, 2 * ratio))


def _inches(pixels: int, dpi: float) -> float:
    """Matplotlib rounds a size down, so a quotient that falls short would lose a pixel."""
    inches = pixels / dpi
    return inches if inches * dpi >= pixels else math.nextafter(inches, math.inf)


def _colours(theme: str | None) -> dict[Any, str]:
    """Matplotlib's settings for a theme. With none, the chart is blue on white."""
    if not theme:
        return {}
    paper, ink = map(in_hex, THEMES[theme])
    papers = ("figure.facecolor", "axes.facecolor")
    inks = ("lines.color", "axes.edgecolor", "axes.labelcolor", "xtick.color", "ytick.color")
    return dict.fromkeys(papers, paper) | dict.fromkeys(inks, ink)


class PlotExporter(CountingExporter):
    """A chart of population against generation, as a PNG."""

    options = (FIT, THEME)

    @classmethod
    def check(cls, path: str, settings: Mapping[str, Any], topology: Topology | None) -> None:
        check_extension(path, ".png")
        require_extra("matplotlib", "plot")
        width, height = _size(settings["fit"])
        check_sides(width, height, MAX_SIDE, settings)
        if width < LEAST_WIDTH or height < LEAST_HEIGHT:
            raise LifebatchError(f"a chart is at least {LEAST_WIDTH}x{LEAST_HEIGHT}; raise --fit")

    def start(self) -> None:
        self._series = Thinned(self.plan.count)

    def count(self, generations: range, populations: Sequence[int], births: Sequence[int]) -> None:
        for point in map(Point, generations, populations):
            self._series.add(point)

    def finish(self) -> None:
        from matplotlib import rc_context

        colours = _colours(self.settings["theme"])
        with rc_context(colours):
            self._draw(colours.get("lines.color", "#2b5fad"))

    def _draw(self, line_colour: str) -> None:
        from matplotlib.figure import Figure
        from matplotlib.ticker import MaxNLocator

        points = self._series.points()
        generations = [float(point.generation) for point in points]
        populations = [float(point.population) for point in points]
        width, height = _size(self.settings["fit"])
        dpi = _dpi(width, height)
        figure = Figure(
            figsize=(_inches(width, dpi), _inches(height, dpi)), dpi=dpi, layout="constrained"
        )
        axes = figure.subplots()
        axes.plot(
            generations,
            populations,
            color=line_colour,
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
