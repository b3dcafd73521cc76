"""Patterns turned and placed side by side."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

from lifebatch import formats, values
from lifebatch.core.box import check_reach
from lifebatch.core.grid import NO_CELLS, Grid
from lifebatch.core.pattern import Pattern
from lifebatch.errors import LifebatchError, Warn, naming
from lifebatch.formats.source import Purpose


@dataclass(frozen=True)
class Part:
    label: str
    path: str
    x: int = 0
    y: int = 0
    turn: str | None = None

    def placed(self, grid: Grid) -> Grid:
        grid = grid if self.turn is None else grid.turned(self.turn.strip().lower())
        return grid.moved(self.x - grid.bounds.x, self.y - grid.bounds.y)


def part_from(text: str) -> Part:
    if "@" not in text or os.path.lexists(text):
        return Part(text, text)
    if found := re.fullmatch(r"(?s)(.+)@([^,]*,[^,]*)(?:,(.*))?", text):
        with suppress(ValueError):
            return Part(text, found[1], *values.cell(found[2]), found[3])
    raise LifebatchError(f"{text}: no such file, nor a part like SEED@X,Y or SEED@X,Y,rot90")


def composed(parts: Sequence[Part], warn: Warn, purpose: Purpose) -> Pattern:
    read = cache(lambda path: formats.read(path, warn, purpose)[0])
    whole = NO_CELLS
    rule = read(parts[0].path).rule
    for part in parts:
        pattern = read(part.path)
        with naming(part.label):
            if pattern.rule != rule:
                raise LifebatchError(f"its rule is {pattern.rule}, but {parts[0].label} has {rule}")
            grid = part.placed(pattern.grid)
            check_reach(grid.bounds)
        apart = whole.population + grid.population
        whole |= grid
        if shared := apart - whole.population:
            warn(f"{part.label}: {shared} of its cells overlap an earlier part")
    return Pattern(grid=whole, rule=rule)
