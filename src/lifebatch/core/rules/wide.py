"""Larger than Life: rules that count the live cells within a range."""

import re
from dataclasses import dataclass
from math import isqrt

MAX_RANGE = 500
NAMES = {
    "bosco": "R5,C0,M1,S34..58,B34..45,NM",
    "boscosrule": "R5,C0,M1,S34..58,B34..45,NM",
    "bugs": "R5,C0,M1,S34..58,B34..45,NM",
    "bugsmovie": "R10,C0,M1,S123..212,B123..170,NM",
    "globe": "R8,C0,M0,S163..223,B74..252,NM",
    "majority": "R4,C0,M1,S41..81,B41..81,NM",
    "majorly": "R7,C0,M1,S113..225,B113..225,NM",
    "modernart": "R10,C255,M1,S2..3,B3..3,NM",
    "waffle": "R7,C0,M1,S100..200,B75..170,NM",
}
OTHER_SHAPES = {
    "+": "cross", "x": "saltire", "*": "star", "2": "Euclidean", "h": "hexagonal",
    "b": "checkerboard", "d": "aligned checkerboard", "#": "hash", "3": "tripod", "a": "asterisk",
    "l": "triangular", "g": "Gaussian", "@": "custom", "w": "weighted",
}  # fmt: skip

Spans = tuple[tuple[int, int], ...]  # of counts, with both ends included

_N = r"(\d{1,9})"
_SPAN = r"\d{1,9}(?:(?:-|\.\.)\d{1,9})?"
_LIST = rf"((?:{_SPAN}(?:,{_SPAN})*)?)"
_FIVE_NUMBERS = ",".join([_N] * 5)
_WITH_MIDDLE = rf"r{_N},c{_N},m([01]),s{_N}\.\.{_N},b{_N}\.\.{_N}(?:,n(.+))?"
_WITH_LISTS = rf"r{_N},c{_N},s{_LIST},b{_LIST}(?:,n(.+))?"


@dataclass(frozen=True)
class Counting:
    """``born`` and ``stay`` count a cell's neighbours, and not the cell."""

    # How far the neighbourhood reaches to each side in each of its rows, from the top.
    widths: tuple[int, ...]
    born: Spans
    stay: Spans

    @property
    def range(self) -> int:
        return len(self.widths) // 2

    @property
    def neighbours(self) -> int:
        return sum(2 * width + 1 for width in self.widths) - 1

    def table(self) -> bytes:
        """For a range of 1."""
        around = 0o757 if self.widths[0] else 0o252
        return bytes(
            any(low <= (cells & around).bit_count() <= high for low, high in spans)
            for cells in range(512)
            for spans in [self.stay if cells & 0o020 else self.born]
        )


def recognises(text: str) -> bool:
    return bool(re.match(r"r\d+,|\d+,\d", text))


def parse(text: str) -> tuple[Counting, int, str]:
    """From lower case. Gives the number of states and the spelling too."""
    if found := re.fullmatch(_FIVE_NUMBERS, text, re.ASCII):
        text = "r{0},c0,m1,s{3}..{4},b{1}..{2},nm".format(*found.groups())
    if found := re.fullmatch(_WITH_MIDDLE, text, re.ASCII):
        middle, stay, born = int(found[3]), f"{found[4]}-{found[5]}", f"{found[6]}-{found[7]}"
    elif found := re.fullmatch(_WITH_LISTS, text, re.ASCII):
        middle, stay, born = 0, found[3], found[4]
    else:
        raise ValueError("is not a Larger than Life rule; write one like R5,C0,S33-57,B34-45")
    reach, states, shape = int(found[1]), max(2, int(found[2])), found.groups()[-1] or "m"
    widths = _widths(reach, shape)
    most = Counting(widths, (), ()).neighbours + middle
    births, survivals = _spans(born, most), _spans(stay, most)
    if ",m" in text[: text.index(",s")]:
        counts = "M{},S{}..{},B{}..{},N{}".format(middle, *survivals[0], *births[0], shape.upper())
    else:
        counts = f"S{_spell(survivals)},B{_spell(births)}" + f",N{shape.upper()}" * (shape != "m")
    survivals = tuple(
        (max(0, low - middle), high - middle) for low, high in survivals if high >= middle
    )
    return (
        Counting(widths, births, survivals),
        states,
        f"R{reach},C{states * (states > 2)},{counts}",
    )


def _widths(reach: int, shape: str) -> tuple[int, ...]:
    if not 1 <= reach <= MAX_RANGE:
        raise ValueError(f"has a range of {reach}, not one from 1 to the limit of {MAX_RANGE}")
    if shape not in ("m", "n", "c"):
        name = OTHER_SHAPES.get(shape[0], "unknown")
        raise ValueError(f"has the {name} neighbourhood; only NM, NN and NC run")
    return tuple(
        {"m": reach, "n": reach - abs(y), "c": isqrt(reach * reach + reach - y * y)}[shape]
        for y in range(-reach, reach + 1)
    )


def _spans(text: str, most: int) -> Spans:
    """In order, with those that touch made one."""
    spans: list[tuple[int, int]] = []
    listed = re.findall(r"(\d+)(?:[-.]+(\d+))?", text)
    for low, high in sorted((int(low), int(high or low)) for low, high in listed):
        if not low <= high <= most:
            raise ValueError(f"counts {low}-{high}, which is no span within 0 to {most}")
        if spans and low <= spans[-1][1] + 1:
            spans[-1] = spans[-1][0], max(high, spans[-1][1])
        else:
            spans.append((low, high))
    return tuple(spans)


def _spell(spans: Spans) -> str:
    return ",".join(str(low) if low == high else f"{low}-{high}" for low, high in spans)
