"""What a way of storing live cells must answer."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from lifebatch.core.box import Box

Ints = NDArray[np.int64]
Words = NDArray[Any]  # of uint64, which NumPy's stubs lose track of after a shift
Bytes = NDArray[np.uint8]
Bools = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Runs:
    """Horizontal runs of live cells, as three arrays: where each starts, and its length."""

    x: Ints
    y: Ints
    length: Ints


class Store(Protocol):
    @property
    def population(self) -> int: ...

    @property
    def bounds(self) -> Box: ...

    def runs(self) -> Iterator[Runs]: ...

    def moved(self, dx: int, dy: int) -> Store: ...

    def packed(self, box: Box) -> Words:
        """A box's rows: bit ``b`` of word ``i`` is column ``64 * i + b``. Spare bits are 0."""

    def fewest_runs(self) -> int:
        """A quick lower bound, by which a hopeless output is refused before it starts."""


def joined(chunks: Iterable[Runs]) -> Iterator[Runs]:
    """The same cells with touching runs made one, from one chunk into the next too."""
    held = np.empty((3, 0), np.int64)
    for runs in chunks:
        x, y, length = np.concatenate((held, (runs.x, runs.y, runs.length)), axis=1)
        apart = (x[1:] != x[:-1] + length[:-1]) | (y[1:] != y[:-1])
        if not apart.all():
            firsts = np.flatnonzero(np.append(True, apart))
            x = x[firsts]
            y = y[firsts]
            length = np.add.reduceat(length, firsts)
        held = np.array([x[-1:], y[-1:], length[-1:]])
        if len(x) > 1:
            yield Runs(x[:-1], y[:-1], length[:-1])
    if held.size:
        yield Runs(*held)
