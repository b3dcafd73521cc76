"""Numbers, sizes and places as people type them. Each parser raises ``ValueError`` in words."""

import re
from collections.abc import Callable
from typing import TypeVar

from lifebatch.limits import MAX_GENERATION

T = TypeVar("T")

_WHOLE = r"[0-9](?:_?[0-9]){0,39}"
_SIGNED = rf" *(-?{_WHOLE}) *"
_FRACTION = r"([0-9]*\.?[0-9]+)"
_UNITS = {"": 1, "k": 1 << 10, "m": 1 << 20, "g": 1 << 30, "t": 1 << 40}


def parser(pattern: str, build: Callable[..., T | None], expected: str) -> Callable[[str], T]:
    """For text that matches a pattern. ``build`` takes its groups, and may give None to refuse."""

    def parse(text: str) -> T:
        found = re.fullmatch(pattern, text, re.ASCII | re.IGNORECASE)
        built = build(*found.groups()) if found else None
        if built is not None:
            return built
        raise ValueError(f"it is not {expected}")

    return parse


def counting(least: int, most: int | None, expected: str) -> Callable[[str], int]:
    def build(whole: str, decimals: str | None, exponent: str | None) -> int | None:
        # In integers throughout: a float would round anything past 2^53.
        scaled = int(whole + (decimals or "")) * 10 ** int(exponent or 0)
        number, rest = divmod(scaled, 10 ** len(decimals or ""))
        is_too_large = most is not None and number > most
        if rest or number < least or is_too_large:
            return None
        return int(number)

    return parser(rf"({_WHOLE})(?:\.([0-9]{{1,40}}))?(?:e\+?([0-9]{{1,2}}))?", build, expected)


def measuring(least: float, most: float, expected: str) -> Callable[[str], float]:
    return parser(_FRACTION, lambda n: float(n) if least <= float(n) <= most else None, expected)


def _size(width: str, height: str | None) -> tuple[int, int] | None:
    size = int(width), int(height or width)
    return size if all(size) else None


def _soups(first: str | None, last: str | None, word: str | None) -> range | list[str] | None:
    if first is None:
        return [word or ""]
    if last is None:
        return [str(int(first))]
    return range(int(first), int(last) + 1) or None


def _memory(number: str, unit: str) -> int | None:
    size = int(float(number) * _UNITS[unit.lower()])
    return size if size >= 1 << 16 else None


def _rectangle(*parts: str) -> tuple[int, ...] | None:
    x, y, width, height = map(int, parts)
    return (x, y, width, height) if width > 0 and height > 0 else None


generations = counting(0, MAX_GENERATION, "a whole number from 0 to the limit of 2^63 - 1")
natural = counting(0, None, "a whole number from 0 up")
positive = counting(1, MAX_GENERATION, "a whole number from 1 up")
seconds = measuring(0.01, 86_400, "a number of seconds, from 0.01 to 86400")
density = measuring(0, 1, "a fraction from 0 to 1")
size = parser(rf"({_WHOLE})(?:x({_WHOLE}))?", _size, "a size like 64 or 80x60")
cell = parser(f"{_SIGNED},{_SIGNED}", lambda x, y: (int(x), int(y)), "a cell like 3,-7")
rectangle = parser(",".join([_SIGNED] * 4), _rectangle, "X,Y,W,H, like 0,0,80,60")
switch = parser("(true|yes|on|1)|false|no|off|0", bool, "true or false")
soup_keys = parser(
    r"([0-9]{1,18})(?:\.\.([0-9]{1,18}))?|(?![0-9-]+$)([\w-]{1,100})",
    _soups,
    "a number, a word, or a rising range like 1..1000",
)
memory = parser(
    r"([0-9]{0,19}\.?[0-9]{1,19}) ?([kmgt]?)(?:i?b)?",
    _memory,
    "a size like 512M or 4G, from 64K up",
)
live_mark = parser(
    "(?s)(dark|light)|(\\S)\N{VARIATION SELECTOR-16}?",
    lambda tone, mark: tone.lower() if tone else mark if mark.isprintable() else None,
    "one visible character, or for an image dark or light",
)
is_row_first = parser("(row,col(?:umn)?|y,x)|x,y|col(?:umn)?,row", bool, "x,y or row,column")
