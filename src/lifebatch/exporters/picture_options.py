"""The options of the exporters that draw, and the ``Style`` that their settings come to."""

import re
from collections.abc import Mapping
from typing import Any

from lifebatch import option_values
from lifebatch.core import Box
from lifebatch.core.camera import FITTED_SIDE
from lifebatch.core.painting import AMBER, LEAST_CONTRAST, SLATE, contrast
from lifebatch.core.rules.family import Colour
from lifebatch.errors import LifebatchError
from lifebatch.exporters.base import Option, Plan
from lifebatch.exporters.drawing.raster import (
    THEMES,
    Fit,
    Style,
)

MAX_FPS = 50
MAX_TRAIL = 250  # frames
MAX_HOLD = 3600  # seconds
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
