"""The colours of a picture, and cells as the numbers of those colours.

A cell's *age* is 0 while it lives. It then counts up through the rule's dying states, and on
through the frames of its trail. Each age has a shade between the live colour and the dead one,
unless it is a state to which its rule gives a colour.

A live cell's *streak* is the number of frames for which it has lived without a break. It is what
``--color-by age`` shows.
"""

from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifebatch.core.box import Box
from lifebatch.core.cells import Grid
from lifebatch.core.rules.family import Colour, Family

Pixels = NDArray[np.uint8]
Ages = NDArray[np.uint16]

# The numbers of the colours. UNCHANGED is for a pixel through which the frame before shows.
DEAD, ALIVE, LINE, UNCHANGED, FIRST_SHADE = range(5)
ALPHA = 3  # after red, green and blue
OPAQUE = 255
MOST_SHADES = 256 - FIRST_SHADE
LEAST_SHADES = 8  # that a trail keeps, however many colours the rule has
TRAIL_BRIGHTNESS = 0.6  # at its start, so that live cells stand out from it
LEAST_CONTRAST = 1.8  # Amber on white has 1.4, and orange on white has 2.
FEW_STATES = 4  # The last of so many is still a third of the way to the live colour.
AMBER = (255, 209, 102)
SLATE = (31, 42, 68)  # It stands out from a white page and from a black one.
INK = (24, 24, 27)
STEEL = (62, 134, 196)
BRICK = (196, 78, 62)
LONGEST_STREAK = 16  # frames


class ColourTable:
    """Each colour by its number: as opaque RGB in ``colours``, and with its alpha in ``rgba``."""

    colours: Pixels
    rgba: Pixels
    is_transparent: bool

    def cell_key(self) -> bytes | None:
        """The number of each state's colour, for a PNG. None if colours do not tell the states."""
        return None


class Palette(ColourTable):
    """``own`` has a colour for every state but 0, or for none. One of them is ``alive``.

    Each colour is an *ink* at some ``strength``. The inks are ``alive`` and those after the shades.
    """

    def __init__(
        self,
        dead: Colour,
        alive: Colour,
        trail: int = 0,
        states: int = 2,
        *,
        own: Sequence[Colour] = (),
        is_transparent: bool = False,
        by_streak: bool = False,
    ) -> None:
        self.by_streak = by_streak
        self.is_transparent = is_transparent
        self.has_own_colours = bool(own)
        self.trail = trail
        self.frames_remembered = frames_remembered(trail, by_streak=by_streak)
        self.dying = states - 2
        shaded_states = 0 if own else self.dying
        fading_ages = shaded_states + trail
        others = [colour for colour in dict.fromkeys(own) if colour != alive]
        if by_streak:
            others = _streak_colours(dead, alive)
        room = max(LEAST_SHADES, MOST_SHADES - len(others))
        shade_count = min(fading_ages, room)  # Past that, neighbouring ages share a shade.
        others = others[: MOST_SHADES - shade_count]
        brightest = max(TRAIL_BRIGHTNESS, shaded_states / (shaded_states + 1))

        off = np.array(dead)
        on = np.array(alive)
        line = (5 * off + on) // 6
        brightness = brightest * np.arange(shade_count, 0, -1) / max(1, shade_count)
        shades = faded(on, off, brightness)
        self.colours: Pixels = np.vstack((off, on, line, off, shades, *others)).astype(np.uint8)
        self.rgba: Pixels = np.insert(self.colours, ALPHA, OPAQUE, axis=1)
        first_other = FIRST_SHADE + shade_count
        if is_transparent:
            self.rgba[DEAD, ALPHA] = 0
            self.rgba[FIRST_SHADE:first_other, :ALPHA] = alive
            self.rgba[FIRST_SHADE:first_other, ALPHA] = np.ceil(brightness * OPAQUE)

        self.inks = [ALIVE, *range(first_other, len(self.colours))]
        self.strength = np.zeros(len(self.colours), np.float32)
        self.strength[self.inks] = 1
        self.strength[FIRST_SHADE:first_other] = brightness
        self.of_streak = np.array([DEAD, *self.inks], np.uint8)
        unfaded = [self.nearest(colour, self.inks) for colour in own or [alive]]
        fading = [FIRST_SHADE + age * shade_count // fading_ages for age in range(fading_ages)]
        self.of_age = np.array([*unfaded, *fading, DEAD], np.uint8)
        self.of_state = np.array([DEAD, *self.of_age[: states - 1]], np.uint8)

    def cell_key(self) -> bytes | None:
        is_shared = np.bincount(self.of_age)[self.of_state] > 1
        if is_shared.any():
            return None
        streaks = self.of_streak.tobytes() if self.by_streak else b""
        return self.of_state.tobytes() + streaks

    def nearest(self, colour: Colour, numbers: Sequence[int]) -> int:
        """The number of the closest colour. It is exact unless the rule has too many colours."""
        distances = np.abs(self.colours[list(numbers)] - np.array(colour)).sum(axis=1)
        return numbers[int(distances.argmin())]


def faded(on: NDArray[Any], off: NDArray[Any], strengths: NDArray[Any]) -> NDArray[Any]:
    """A row for each strength. Rounding towards ``on`` keeps the faintest from vanishing."""
    shades: NDArray[Any] = on + np.trunc((1 - strengths[:, None]) * (off - on))
    return shades


def frames_remembered(trail: int, *, by_streak: bool) -> int:
    """How many of the frames before it a frame depends on."""
    return max(trail, LONGEST_STREAK - 1 if by_streak else 0)


def _streak_colours(dead: Colour, alive: Colour) -> list[Colour]:
    """The colours of streaks from 2 up. They change in hue, so that none looks like a trail."""

    def distinctness(colour: Colour) -> int:
        return int(np.abs(np.array([dead, alive]) - colour).sum(axis=1).min())

    still = STEEL if 2 * distinctness(STEEL) >= distinctness(BRICK) else BRICK
    # Most cells die young, so the first few frames take the largest steps.
    progress = np.sqrt(np.arange(1, LONGEST_STREAK) / (LONGEST_STREAK - 1))
    colours = alive + progress[:, None] * (np.array(still) - alive)
    return [(red, green, blue) for red, green, blue in colours.round().astype(int).tolist()]


class Painter:
    """Is shown one frame after another, and remembers as many as trails and streaks need."""

    def __init__(self, palette: Palette, earlier: Iterable[Grid], *, box_moves: bool) -> None:
        self._palette = palette
        self._box_moves = box_moves
        # For a fixed box the past is carried from frame to frame. For one that moves it is
        # worked out afresh each time, from the frames that are kept here.
        self._past: tuple[Ages, Pixels] | None = None
        self._kept = deque(earlier, palette.frames_remembered)

    def cells(self, grid: Grid, box: Box) -> Pixels:
        palette = self._palette
        if not self._kept.maxlen:
            states = grid.to_states(box)
            return palette.of_state.take(states) if palette.dying else states

        ages, streaks = self._past or self._no_past(box)
        for frame in (*self._kept, grid):
            states = frame.to_states(box)
            ages = self._aged(ages, states)
            if palette.by_streak:
                streaks = np.minimum(streaks + 1, LONGEST_STREAK) * states
        if self._box_moves:
            self._kept.append(grid)
        else:
            self._past = ages, streaks
            self._kept.clear()
        cells = palette.of_age.take(ages)
        if palette.by_streak:
            return np.where(states, palette.of_streak.take(streaks), cells)
        return cells

    def _no_past(self, box: Box) -> tuple[Ages, Pixels]:
        shape = box.height, box.width
        long_dead = len(self._palette.of_age) - 1
        return np.full(shape, long_dead, np.uint16), np.zeros(shape, np.uint8)

    def _aged(self, ages: Ages, states: Pixels) -> Ages:
        """One frame on: an empty cell's trail grows older, and any other goes by its state."""
        dying = self._palette.dying
        older: Ages = np.clip(ages, dying, dying + self._palette.trail) + 1
        older *= states == 0
        if dying:
            older += np.maximum(states, 1) - 1
        return older


def state_colours(
    family: Family, given: Mapping[int, Colour], usual_dead: Colour, usual_alive: Colour
) -> tuple[Colour, Colour, Sequence[Colour]]:
    """A palette's ``dead``, ``alive`` and ``own``. A state that is given no colour has a shade."""
    usual = usual_dead, usual_alive, ()
    is_a_large_table = not family.decays and family.states > FEW_STATES
    if not (given or is_a_large_table):
        return usual
    dead = given.get(0, usual_dead)
    is_faint = 0 in given and contrast(dead, usual_alive) < LEAST_CONTRAST
    alive = INK if is_faint else usual_alive
    palette = Palette(dead, alive, states=family.states)
    shades = [tuple(colour) for colour in palette.colours[palette.of_state].tolist()]
    # A dying cell may fade from sight, but a table's last state matters as much as its first.
    if is_a_large_table and contrast(dead, shades[-1]) < LEAST_CONTRAST:
        halfway = (np.array(alive) + np.array(dead)) / 2
        to_halfway = np.linspace(alive, halfway, family.states - 1).round().astype(int)
        shades[1:] = map(tuple, to_halfway.tolist())
    elif not given:
        return usual
    own = [given.get(state, shades[state]) for state in range(1, family.states)]
    # Lettering, lines and trails are mixed from the colour that stands out most.
    boldest = max(own, key=lambda colour: contrast(dead, colour))
    return dead, boldest, own


def contrast(one: Colour, other: Colour) -> float:
    """The ratio of WCAG 2: from 1, for colours that are equally bright, to 21."""
    darker, lighter = sorted([_luminance(one), _luminance(other)])
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(colour: Colour) -> float:
    parts = np.array(colour[:3]) / 255
    linear = np.where(parts <= 0.04045, parts / 12.92, ((parts + 0.055) / 1.055) ** 2.4)
    return float((linear * (0.2126, 0.7152, 0.0722)).sum())
