"""What the built-in animations are made with, for a plug-in."""

from abc import abstractmethod
from collections.abc import Callable
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from lifebatch.core.painting import Pixels
from lifebatch.exporters.base import DrawingExporter
from lifebatch.exporters.picture_options import COLOR_BY, FIT, REVERSE, THEME
from lifebatch.exporters.pictures import MAX_SIDE, AnimationExporter
from lifebatch.exporters.settings import options_of
from lifebatch.patterns import Pattern


class Animation(DrawingExporter):
    """An exporter that is shown pixels, drawn and timed as a GIF's are, with a GIF's options.

    A subclass that defines ``start`` or ``finish`` calls this class's first.
    """

    options = AnimationExporter.options

    @abstractmethod
    def show(self, pixels: NDArray[np.uint8], milliseconds: int) -> None:
        """Called with each frame as RGBA, indexed ``[y, x]``. Equal frames are merged."""

    def start(self) -> None:
        settings = dict(self.settings)
        for option in (COLOR_BY, FIT, REVERSE, THEME):
            # A plug-in may have an option of the same name, with a meaning of its own.
            if options_of(type(self)).get(option.name) is not option:
                settings[option.name] = None
        self.__frames = _Frames(self.stream, self.plan, settings)
        self.__frames.shown_to = self.show
        self.__frames.start()

    def add(self, pattern: Pattern) -> None:
        self.__frames.add(pattern)

    def finish(self) -> None:
        self.__frames.finish()


class _Frames(AnimationExporter):
    max_sides: ClassVar = {"": MAX_SIDE}
    ticks_per_second = 1000
    shown_to: Callable[[Pixels, int], None]

    def show(self, cells: Pixels, ticks: int) -> None:
        self.shown_to(self.raster.palette.rgba.take(self.raster.enlarged(cells), axis=0), ticks)
