"""An exporter for lifebatch: ``lifebatch run gun.rle --export svg=gun.svg``."""

from html import escape

from lifebatch import Exporter, Option, Pattern


class SvgExporter(Exporter):
    """The last generation as a scalable picture."""

    options = (
        Option("scale", "pixels a cell", default=8, parse=int),
        Option("color", "the colour of live cells", default="black"),
    )
    last_only = True
    splittable = True

    def start(self) -> None:
        area, scale = self.plan.area, self.settings["scale"]
        self.write(
            f'<svg xmlns="http://www.w3.org/2000/svg" fill="{escape(self.settings["color"])}" '
            f'width="{area.width * scale}" height="{area.height * scale}" '
            f'viewBox="{area.x} {area.y} {area.width} {area.height}">'
        )

    def add(self, pattern: Pattern) -> None:
        for runs in pattern.grid.runs():
            for x, y, length in zip(runs.x, runs.y, runs.length, strict=True):
                self.write(f'<rect x="{x}" y="{y}" width="{length}" height="1"/>')

    def finish(self) -> None:
        self.write("</svg>")

    def write(self, line: str) -> None:
        self.stream.write(f"{line}\n".encode())
