"""Fills in the page, and streams the frames into it."""

import html
import json
from base64 import b64encode
from importlib.resources import files
from string import Template
from typing import ClassVar

from lifebatch.core.painting import ALIVE, DEAD, INK, Pixels, contrast
from lifebatch.exporters.picture_options import in_hex
from lifebatch.exporters.pictures import AnimationExporter
from lifebatch.exporters.player.groups import Group

MAX_CANVAS_SIDE = 16_384
PAPER = (244, 245, 248)
PLACE_OF_FRAMES = "$frames\n"


class HtmlExporter(AnimationExporter):
    """A page that plays, pauses and steps through the animation."""

    max_sides: ClassVar = {".html": MAX_CANVAS_SIDE}

    def start(self) -> None:
        super().start()
        # A tick is then a frame, so the slider can stop at every generation of a merged one.
        self.ticks_per_second = self.settings["fps"]
        self._frames_left = self.plan.count
        self._group = Group()
        # The page enlarges cells by itself, but it cannot draw the lines between them.
        self._unit = 1 if self.raster.has_lines else self.raster.unit
        opening, self._closing = _asset("page.html").split(PLACE_OF_FRAMES)
        self._write(Template(opening).substitute(self._fields()))

    def show(self, cells: Pixels, ticks: int) -> None:
        if self._group.is_full:
            self._write_group()
        repeats = min(ticks, self._frames_left)  # The last ticks may be a hold, which is no frame.
        self._frames_left -= repeats
        self._group.add(self.raster.enlarged(cells) if self.raster.has_lines else cells, repeats)

    def finish(self) -> None:
        super().finish()
        self._write_group()
        self._write(Template(self._closing).substitute(script=_asset("script.js")))

    def _fields(self) -> dict[str, object]:
        scene = self.plan.scene
        palette = self.raster.palette
        dead, alive = (tuple(palette.colours[number].tolist()) for number in (DEAD, ALIVE))
        return {
            "title": html.escape(scene.name or str(scene.rule)),
            "style": _asset("style.css"),
            "classes": "transparent" if palette.is_transparent else "",
            "dead": in_hex(dead),
            "alive": in_hex(alive),
            "text": in_hex(max(INK, PAPER, key=lambda text: contrast(text, dead))),
            "width": self.raster.width,
            "height": self.raster.height,
            "last_frame": self.plan.count - 1,
            "film": json.dumps(self._film()),
        }

    def _film(self) -> dict[str, object]:
        """All that the script needs besides the frames."""
        schedule = self.plan.scene.schedule
        return {
            "width": self.raster.width // self._unit,
            "height": self.raster.height // self._unit,
            "rgba": self.raster.palette.rgba.ravel().tolist(),
            "count": self.plan.count,
            "fps": self.settings["fps"],
            "hold": self.settings["hold"],
            "isReversed": self.settings["reverse"],
            # These are text, since JavaScript would round a number past 2^53.
            "first": str(schedule.first),
            "last": str(schedule.last),
            "every": str(schedule.every),
        }

    def _write_group(self) -> None:
        packed = b64encode(self._group.packed()).decode()
        frames = self._group.frames
        self._write(f'<script type="text/plain" data-frames="{frames}">{packed}</script>\n')
        self._group = Group()

    def _write(self, text: str) -> None:
        # A name from JSON may hold half of a surrogate pair, which UTF-8 cannot.
        self.stream.write(text.encode(errors="replace"))


def _asset(name: str) -> str:
    return files("lifebatch.exporters.player").joinpath(name).read_text(encoding="utf-8")
