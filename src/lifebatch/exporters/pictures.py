"""What the exporters that draw have in common: their options, a raster, and merged frames."""

import re
from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar

import numpy as np

from lifebatch import values
from lifebatch.core.box import Box
from lifebatch.core.camera import Camera
from lifebatch.core.grid import Grid
from lifebatch.core.pattern import Pattern
from lifebatch.core.rules.family import Colour
from lifebatch.core.topology import Topology
from lifebatch.errors import LifebatchError, LimitError
from lifebatch.exporters.base import Exporter, Option, Plan, SizeCheck, scene_of
from lifebatch.exporters.palette import Pixels, contrast
from lifebatch.exporters.raster import (
    AMBER,
    FITTED_SIDE,
    LEAST_LINED_SCALE,
    ONE_CELL,
    SLATE,
    THEMES,
    Fit,
    Raster,
    Style,
    least_size,
)
from lifebatch.files import check_extension, extension_of

MAX_FRAMES = 100_000
MAX_PIXELS = 1 << 28
MAX_SIDE = 65_535  # pixels, unless the format allows fewer
MAX_FPS = 50
MAX_TRAIL = 250  # frames
MAX_HOLD = 3600  # seconds
LEAST_POPULATION_DIGITS = 5
LEAST_CONTRAST = 1.8  # Amber on white has 1.4, and orange on white has 2.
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
_size = values.parser(r"([0-9]{1,18})(?:[x,]([0-9]{1,18}))?", _fit, "a size like 600 or 1280x720")
FIT = Option("fit", "the exact size in pixels, as W or WxH", None, _size)
_theme = values.parser(f"({'|'.join(THEMES)})", str.lower, " or ".join(THEMES))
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
            f"{name} cannot be transparent; choose a --dead-color, or use GIF, PNG, WebP or APNG"
        )


_fps = values.measuring(
    0.1, MAX_FPS, f"from 0.1 to the limit of {MAX_FPS}; browsers slow anything faster"
)
FPS = Option("fps", f"frames a second, at most {MAX_FPS}", 10, _fps)
VIEW = Option(
    "view", "the cells shown, as X,Y,W,H", None, lambda text: Box(*values.rectangle(text))
)
COLOURS = (
    THEME,
    Option("alive-color", "the colour of live cells", in_hex(AMBER), _colour),
    Option("dead-color", "the colour of dead cells, or transparent", in_hex(SLATE), _dead_colour),
)
_trail = values.counting(0, MAX_TRAIL, f"a number of frames, up to the limit of {MAX_TRAIL}")
TRAIL = Option("trail", "frames over which a dead cell fades", 0, _trail)
_hold = values.measuring(0, MAX_HOLD, f"a number of seconds, up to the limit of {MAX_HOLD}")
HOLD = Option("hold", "seconds more for the last frame", 0, _hold)
STILL_OPTIONS = (
    Option(
        "scale",
        f"pixels a cell; by default from 1 to 16, aiming at {FITTED_SIDE} a side",
        None,
        values.positive,
    ),
    FIT,
    *COLOURS,
    Option("grid-lines", "draw lines between the cells", False, values.switch),
    VIEW,
    TRAIL,
    Option("counter", "show the generation and the population", False, values.switch),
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
    )


def warn_of_faint_cells(plan: Plan, style: Style) -> None:
    if not style.is_transparent and contrast(style.dead, style.alive) < LEAST_CONTRAST:
        plan.warn(
            "the live and dead colours are hard to tell apart; --theme light or --theme dark "
            "sets both"
        )


def check_frames(plan: Plan) -> None:
    if plan.count > MAX_FRAMES:
        raise LimitError(
            f"{plan.count:,} frames are past the limit of {MAX_FRAMES:,}; "
            f"{scene_of(plan).way_to_fewer}, or lower -n"
        )


def camera_for(plan: Plan, view: Box | None, check: SizeCheck | None = None) -> Camera:
    scene = scene_of(plan)
    camera = scene.following(view) if view else scene.camera(check)
    return camera if camera.box else Camera(ONE_CELL)


def earlier_frames(plan: Plan, count: int) -> Iterator[Grid]:
    """A generator, since a still starts before the frames that precede its own have been run."""
    yield from scene_of(plan).earlier(count)


def check_sides(width: int, height: int, max_side: int, fit: Fit | None) -> None:
    if max(width, height) > max_side or width * height > MAX_PIXELS:
        advice = "lower --fit" if fit else "lower --scale, or choose a --view"
        raise LimitError(
            f"a picture of {width}x{height} or more is past the limit of {max_side:,} pixels a "
            f"side, or 2^28 in all; {advice}"
        )


class PictureExporter(Exporter):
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
            check_sides(*least_size(box, box, style), cls.max_side(path), style.fit)

    def check_size(self, width: int, height: int) -> None:
        check_sides(width, height, self.max_side(self.plan.path), self.settings.get("fit"))

    def caption_digits(self, box: Box) -> Sequence[int]:
        if not self.settings["counter"]:
            return ()
        last = scene_of(self.plan).last
        return len(str(last)), max(LEAST_POPULATION_DIGITS, len(str(box.width * box.height)))

    def frame_style(self, style: Style, box: Box) -> Style:
        """The style of one frame, for a picture that holds several."""
        return style

    def start(self) -> None:
        check_frames(self.plan)
        rule = scene_of(self.plan).rule
        style = self.style(self.settings).for_rule(rule)

        def check(least: Box, most: Box) -> None:
            self.check_size(*least_size(least, most, style))

        camera = camera_for(self.plan, self.settings["view"], check)
        style = self.frame_style(style, camera.box)
        earlier = earlier_frames(self.plan, style.trail)
        self.raster = Raster(camera, style, rule.states, earlier, self.caption_digits(camera.box))
        self.check_size(self.raster.width, self.raster.height)
        warn_of_faint_cells(self.plan, style)
        if style.grid_lines and not self.raster.has_lines:
            needed = "a --fit that gives a scale" if style.fit else "a --scale"
            self.plan.warn(
                f"grid lines are left out, since they need {needed} of {LEAST_LINED_SCALE}"
            )


class AnimationExporter(PictureExporter):
    """Merges equal frames, so each is held back until it is known how long it lasts."""

    options = (*STILL_OPTIONS, FPS, HOLD)
    ticks_per_second: float
    _held: Pixels | None = None
    _frames = 0  # so far, the held one included
    _shown_until = 0  # in ticks

    @abstractmethod
    def show(self, cells: Pixels, ticks: int) -> None: ...

    def add(self, pattern: Pattern) -> None:
        cells = self.raster.frame(pattern.grid, pattern.generation)
        if self._held is not None and not np.array_equal(cells, self._held):
            self._release()
        self._held = cells
        self._frames += 1

    def finish(self) -> None:
        self._release(self.settings["hold"])

    def _release(self, hold: float = 0) -> None:
        assert self._held is not None
        ticks = self.ticks_per_second
        # Rounding each start, not each length, keeps a long animation on time.
        end = int(self._frames * ticks / self.settings["fps"] + hold * ticks + 0.5)
        self.show(self._held, end - self._shown_until)
        self._shown_until = end
