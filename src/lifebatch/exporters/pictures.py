"""What the exporters that draw have in common: their options, a raster, and merged frames."""

import re
from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

import numpy as np

from lifebatch import option_values
from lifebatch.core import Box, Camera, Schedule, Topology
from lifebatch.core.camera import FITTED_SIDE, ONE_CELL
from lifebatch.core.cells import Grid
from lifebatch.core.painting import AMBER, LEAST_CONTRAST, SLATE, Pixels, contrast
from lifebatch.core.rules.family import Colour
from lifebatch.errors import LifebatchError, LimitError
from lifebatch.exporters.base import DrawingExporter, Option, Plan
from lifebatch.exporters.drawing.raster import (
    LEAST_LINED_SCALE,
    THEMES,
    Fit,
    Raster,
    Style,
    least_size,
)
from lifebatch.exporters.frame_order import FrameOrder
from lifebatch.files import check_extension, extension_of
from lifebatch.limits import MAX_PIXELS
from lifebatch.patterns import Pattern

FEWEST_FRAMES = 2  # No step leaves out the first generation or the last.
MAX_SIDE = 65_535  # pixels, unless the format allows fewer
MAX_FPS = 50
MAX_TRAIL = 250  # frames
MAX_HOLD = 3600  # seconds
LEAST_POPULATION_DIGITS = 5
TRANSPARENT = "transparent"


def _colour(text: str) -> Colour:
    from PIL import ImageColor

    # A shell takes an unquoted # for a comment, so it may be left out.
    if re.fullmatch(r"([0-9a-fA-F]{3}){1,2}", text):
        text = f"#{text}"
    elif re.fullmatch(r"[0-9]+,[0-9]+,[0-9]+", text):
        text = f"rgb({text})"
    try:
        red, green, blue, *alpha = ImageColor.getrgb(text)
    except ValueError:
        raise ValueError("a colour is a name like 'navy', or hex like '#1f2a44'") from None
    if alpha not in ([], [255]) or max(red, green, blue) > 255:
        raise ValueError("a colour is opaque, with parts from 0 to 255")
    return red, green, blue


def in_hex(colour: Colour) -> str:
    return f"#{bytes(colour).hex()}"


def _fit(width: str, height: str | None) -> Fit | None:
    fit = Fit(int(width), int(height) if height else None)
    return None if 0 in fit else fit


# The comma is how a pair that the library was given is spelled.
_size = option_values.parser(
    r"([0-9]{1,18})(?:[x,]([0-9]{1,18}))?", _fit, "a size like 600 or 1280x720"
)
FIT = Option("fit", "the exact size in pixels, as W or WxH", None, _size)
_theme = option_values.parser(f"({'|'.join(THEMES)})", str.lower, " or ".join(THEMES))
THEME = Option("theme", f"every colour at once: {' or '.join(THEMES)}", None, _theme)


def _dead_colour(text: str) -> Colour | str:
    return TRANSPARENT if text.lower() == TRANSPARENT else _colour(text)


def _likely_page(alive: Colour) -> Colour:
    """Dark cells are meant for a light page, and light ones for a dark page."""
    pages = (theme.dead for theme in THEMES.values())
    return max(pages, key=lambda page: contrast(page, alive))


def check_opaque(settings: Mapping[str, Any], name: str) -> None:
    if settings["dead-color"] == TRANSPARENT:
        raise LifebatchError(
            f"{name} cannot be transparent; choose a --dead-color, or use GIF, PNG, SVG, HTML, "
            "WebP or APNG"
        )


_fps = option_values.measuring(
    0.1, MAX_FPS, f"from 0.1 to the limit of {MAX_FPS}; browsers slow anything faster"
)
FPS = Option("fps", f"frames a second, at most {MAX_FPS}", 10, _fps)
VIEW = Option(
    "view", "the cells shown, as X,Y,W,H", None, lambda text: Box(*option_values.rectangle(text))
)
COLOURS = (
    THEME,
    Option("alive-color", "the colour of live cells", in_hex(AMBER), _colour),
    Option("dead-color", "the colour of dead cells, or transparent", in_hex(SLATE), _dead_colour),
)
_trail = option_values.counting(0, MAX_TRAIL, f"a number of frames, up to the limit of {MAX_TRAIL}")
TRAIL = Option("trail", "frames over which a dead cell fades", 0, _trail)
_color_by = option_values.parser("(age|state)", str.lower, "age or state")
COLOR_BY = Option("color-by", "state, or age: how long a cell has lived", "state", _color_by)
_hold = option_values.measuring(0, MAX_HOLD, f"a number of seconds, up to the limit of {MAX_HOLD}")
HOLD = Option("hold", "seconds more for the last frame", 0, _hold)
REVERSE = Option("reverse", "go from the last generation to the first", False, option_values.switch)
STILL_OPTIONS = (
    Option(
        "scale",
        f"pixels a cell; by default from 1 to 16, aiming at {FITTED_SIDE} a side",
        None,
        option_values.positive,
    ),
    FIT,
    *COLOURS,
    Option("grid-lines", "draw lines between the cells", False, option_values.switch),
    VIEW,
    TRAIL,
    COLOR_BY,
    Option("counter", "show the generation and the population", False, option_values.switch),
)


def style_of(settings: Mapping[str, Any]) -> Style:
    scale = settings.get("scale")
    fit = settings.get("fit")
    if scale and fit:
        raise LifebatchError("--fit and --scale both set the size of a cell; give only one")
    # A colour that was given has been parsed, but a default is still text, and yields to the theme.
    theme = THEMES[settings.get("theme") or "dark"]
    themed = {in_hex(SLATE): theme.dead, in_hex(AMBER): theme.alive}
    colours = (settings["dead-color"], settings["alive-color"])
    dead, alive = (themed.get(colour, colour) for colour in colours)
    has_given_colour = any(isinstance(colour, tuple) for colour in colours)
    is_transparent = dead == TRANSPARENT
    return Style(
        _likely_page(alive) if is_transparent else dead,
        alive,
        scale,
        settings.get("grid-lines", False),
        settings["trail"],
        fit=fit,
        is_chosen=has_given_colour or bool(settings.get("theme")),
        is_transparent=is_transparent,
        by_streak=settings.get("color-by") == "age",
    )


def _is_faint(style: Style) -> bool:
    return not style.is_transparent and contrast(style.dead, style.alive) < LEAST_CONTRAST


def warn_of_faint_cells(plan: Plan, style: Style, settings: Mapping[str, Any]) -> None:
    if not _is_faint(style):
        return
    # A colour that was given wins over a theme, so adding one does not always help.
    clear = [name for name in THEMES if not _is_faint(style_of({**settings, "theme": name}))]
    keys = ("alive-color", "dead-color")
    given = " and ".join(f"--{key}" for key in keys if isinstance(settings[key], tuple))
    advice = f"use --theme {clear[0]}" if clear else f"use a --theme in place of {given}"
    plan.warn(f"the live and dead colours are hard to tell apart; {advice}")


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
