"""How the command line's numbers, sizes and places are typed."""

import re
from collections.abc import Callable
from typing import Any

import click

from lifebatch.errors import brief
from lifebatch.limits import MAX_GENERATION

_WHOLE = r"[0-9](?:_?[0-9]){0,39}"
_UNITS = {"": 1, "k": 1 << 10, "m": 1 << 20, "g": 1 << 30, "t": 1 << 40}


class Value(click.ParamType):  # type: ignore[type-arg]
    """Text that matches a pattern, and what its groups are built into."""

    def __init__(self, name: str, pattern: str, build: Callable[..., Any], expected: str) -> None:
        self.name, self._pattern, self._build, self._expected = name, pattern, build, expected

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if not isinstance(value, str):
            return value
        found = re.fullmatch(self._pattern, value, re.ASCII | re.IGNORECASE)
        built = self._build(*found.groups()) if found else None
        if built is None:
            self.fail(f"{brief(value)!r} is not {self._expected}", param, ctx)
        return built


def _count(least: int, most: int | None, expected: str) -> Value:
    def build(whole: str, decimals: str | None, exponent: str | None) -> int | None:
        # In integers throughout: a float would round anything past 2^53.
        scaled = int(whole + (decimals or "")) * 10 ** int(exponent or 0)
        number, rest = divmod(scaled, 10 ** len(decimals or ""))
        return None if rest or number < least or (most and number > most) else int(number)

    return Value("N", rf"({_WHOLE})(?:\.([0-9]{{1,40}}))?(?:e\+?([0-9]{{1,2}}))?", build, expected)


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


GENERATIONS = _count(0, MAX_GENERATION, "a whole number from 0 to the limit of 2^63 - 1")
NATURAL = _count(0, None, "a whole number from 0 up")
POSITIVE = _count(1, MAX_GENERATION, "a whole number from 1 up")
SIZE = Value("WxH", rf"({_WHOLE})(?:x({_WHOLE}))?", _size, "a size like 64 or 80x60")
PLACE = Value(
    "X,Y", rf"(-?{_WHOLE}) *, *(-?{_WHOLE})", lambda x, y: (int(x), int(y)), "a cell like 3,-7"
)
SOUPS = Value(
    "KEY",
    r"([0-9]{1,18})(?:\.\.([0-9]{1,18}))?|(?![0-9-]+$)([\w-]{1,100})",
    _soups,
    "a number, a word, or a rising range like 1..1000",
)
DENSITY = Value(
    "P",
    r"([0-9]*\.?[0-9]+)",
    lambda p: float(p) if float(p) <= 1 else None,
    "a fraction from 0 to 1",
)
MEMORY = Value(
    "SIZE",
    r"([0-9]{0,19}\.?[0-9]{1,19}) ?([kmgt]?)(?:i?b)?",
    _memory,
    "a size like 512M or 4G, from 64K up",
)
PAIR = Value("NAME=PATH", r"(?s)([^=]+)=(.*)", lambda *parts: parts, "like NAME=PATH")
SETTING = Value(
    "NAME.KEY=VALUE", r"(?s)([^=]+)\.([^=.]+)=(.*)", lambda *parts: parts, "like NAME.KEY=VALUE"
)
PATH = click.Path(allow_dash=True, readable=False)  # for shell completion; it checks nothing
