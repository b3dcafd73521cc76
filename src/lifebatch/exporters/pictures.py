"""What the exporters that draw have in common: a raster, limits on its size, and merged frames."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

import numpy as np

from lifebatch.core import Box, Camera, Schedule, Topology
from lifebatch.core.camera import ONE_CELL
from lifebatch.core.cells import Grid
from lifebatch.core.painting import Pixels
from lifebatch.errors import LimitError
from lifebatch.exporters.base import DrawingExporter, Option, Plan
from lifebatch.exporters.drawing.raster import (
    LEAST_LINED_SCALE,
    Raster,
    Style,
    least_size,
)
from lifebatch.exporters.frame_order import FrameOrder
from lifebatch.exporters.picture_options import (
    FPS,
    HOLD,
    REVERSE,
    STILL_OPTIONS,
    style_of,
    warn_of_faint_cells,
)
from lifebatch.files import check_extension, extension_of
from lifebatch.limits import MAX_PIXELS
from lifebatch.patterns import Pattern

FEWEST_FRAMES = 2  # No step leaves out the first generation or the last.
MAX_SIDE = 65_535  # pixels, unless the format allows fewer
LEAST_POPULATION_DIGITS = 5


def camera_for(plan: Plan, view: Box | None) -> Camera:
    """A view that the user chose moves as the default would."""
    camera = plan.scene.camera
    if view:
        return camera._replace(box=view)
    return camera if camera.box else Camera(ONE_CELL)


def earlier_frames(plan: Plan, count: int) -> Sequence[Grid]:
    return plan.scene.earlier[-count:] if count else ()


def way_to_smaller(settings: Mapping[str, Any], fits: Callable[[int], bool]) -> str:
    """What to advise for too large a picture. ``fits`` says if one so many times smaller would."""
    scale = settings.get("scale")
    if settings.get("fit"):
        return "lower --fit"
    if not scale:
        return "set a smaller size with --fit"
    return "lower --scale" if fits(scale) else "use --fit in place of --scale"


def is_within(width: int, height: int, max_side: int) -> bool:
    return max(width, height) <= max_side and width * height <= MAX_PIXELS


def check_sides(width: int, height: int, max_side: int, settings: Mapping[str, Any]) -> None:
    if is_within(width, height, max_side):
        return
    advice = way_to_smaller(settings, lambda by: is_within(width // by, height // by, max_side))
    if not settings.get("fit"):
        advice += ", or show fewer cells with --view"
    raise LimitError(
        f"a picture of {width}x{height} or more is past the limit of {max_side:,} pixels a side, "
        f"or 2^28 in all; {advice}"
    )


class PictureExporter(DrawingExporter):
    options: ClassVar[Sequence[Option]] = STILL_OPTIONS
    max_sides: ClassVar[Mapping[str, int]]  # by extension; the first is the default

    @classmethod
    def style(cls, settings: Mapping[str, Any]) -> Style:
        return style_of(settings)

    @classmethod
    def max_side(cls, path: str) -> int:
        return cls.max_sides.get(extension_of(path), next(iter(cls.max_sides.values())))

    @classmethod
    def check(cls, path: str, settings: Mapping[str, Any], topology: Topology | None) -> None:
        check_extension(path, *cls.max_sides)
        style = cls.style(settings)
        if topology:
            box = settings["view"] or topology.box or ONE_CELL
            check_sides(*least_size(box, box, style), cls.max_side(path), settings)

    @classmethod
    def check_view(
        cls, path: str, settings: Mapping[str, Any], schedule: Schedule, least: Box, most: Box
    ) -> None:
        cls.check_size(path, settings, schedule, *least_size(least, most, cls.style(settings)))

    @classmethod
    def check_size(
        cls, path: str, settings: Mapping[str, Any], schedule: Schedule, width: int, height: int
    ) -> None:
        check_sides(width, height, cls.max_side(path), settings)

    def caption_digits(self, box: Box) -> Sequence[int]:
        if not self.settings["counter"]:
            return ()
        last = self.plan.scene.schedule.last
        return len(str(last)), max(LEAST_POPULATION_DIGITS, len(str(box.width * box.height)))

    def frame_style(self, style: Style, box: Box) -> Style:
        """The style of one frame, for a picture that holds several."""
        return style

    def start(self) -> None:
        rule = self.plan.scene.rule
        style = self.style(self.settings).for_rule(rule)

        camera = camera_for(self.plan, self.settings["view"])
        style = self.frame_style(style, camera.box)
        earlier = earlier_frames(self.plan, style.frames_remembered)
        self.raster = Raster(camera, style, rule.states, earlier, self.caption_digits(camera.box))
        size = self.raster.width, self.raster.height
        self.check_size(self.plan.path, self.settings, self.plan.scene.schedule, *size)
        warn_of_faint_cells(self.plan, style, self.settings)
        if style.grid_lines and not self.raster.has_lines:
            advice = "raise --fit" if style.fit else f"use --scale {LEAST_LINED_SCALE}"
            self.plan.warn(
                f"grid lines are left out, since they need {LEAST_LINED_SCALE} pixels a cell; "
                f"{advice}"
            )


class AnimationExporter(PictureExporter):
    """Merges equal frames, so each is held back until it is known how long it lasts."""

    options = (*STILL_OPTIONS, FPS, HOLD, REVERSE)
    ticks_per_second: float
    _held: Pixels | None = None
    _frames = 0  # so far, the held one included
    _shown_until = 0  # in ticks

    @abstractmethod
    def show(self, cells: Pixels, ticks: int) -> None: ...

    def start(self) -> None:
        super().start()
        self._order = FrameOrder[Pixels](is_reversed=self.settings["reverse"])

    def add(self, pattern: Pattern) -> None:
        for cells in self._order.due_with(self.raster.frame(pattern.grid, pattern.generation)):
            self._take(cells)

    def finish(self) -> None:
        for cells in self._order.due_at_the_end():
            self._take(cells)
        self._release(self.settings["hold"])

    def _take(self, cells: Pixels) -> None:
        if self._held is not None and not np.array_equal(cells, self._held):
            self._release()
        self._held = cells
        self._frames += 1

    def _release(self, hold: float = 0) -> None:
        assert self._held is not None
        ticks = self.ticks_per_second
        # Rounding each start, not each length, keeps a long animation on time.
        end = int(self._frames * ticks / self.settings["fps"] + hold * ticks + 0.5)
        self.show(self._held, end - self._shown_until)
        self._shown_until = end
