"""An exporter for lifebatch: ``lifebatch run gun.rle -o gun.tikz``."""

from lifebatch import Exporter, Option, Pattern


class TikzExporter(Exporter):
    """The last generation as a figure for LaTeX."""

    options = (
        Option("cell", "millimetres a cell", default=2, parse=float),
        Option("color", "the colour of live cells, as LaTeX names it", default="black"),
    )
    extensions = (".tikz",)
    last_only = True
    splittable = True

    def start(self) -> None:
        area = self.plan.area
        cell = self.settings["cell"]
        self.write(rf"\begin{{tikzpicture}}[x={cell}mm, y=-{cell}mm]")
        self.write(rf"\draw (0,0) rectangle ({area.width},{area.height});")

    def add(self, pattern: Pattern) -> None:
        area = self.plan.area
        color = self.settings["color"]
        for runs in pattern.grid.moved(-area.x, -area.y).runs():
            for x, y, length in zip(runs.x, runs.y, runs.length, strict=True):
                self.write(rf"\fill[{color}] ({x},{y}) rectangle +({length},1);")

    def finish(self) -> None:
        self.write(r"\end{tikzpicture}")

    def write(self, line: str) -> None:
        self.stream.write(f"{line}\n".encode())
