"""Holds each exported generation to the next one in a file."""

import io
from collections.abc import Mapping
from contextlib import ExitStack
from types import MappingProxyType
from typing import Any

from lifebatch.core.pattern import Pattern
from lifebatch.errors import Warn, naming, printable
from lifebatch.formats import decoding
from lifebatch.formats.source import Purpose
from lifebatch.formats.trace import generations_in
from lifebatch.job.compare import difference
from lifebatch.job.inputs import Seed


class TraceCheck:
    """It reads on after a mismatch, since a file that is malformed is an error instead."""

    wants_every_generation = True
    settings: Mapping[str, Any] = MappingProxyType({})

    def __init__(
        self, seed: Seed, path: str, warn: Warn, purpose: Purpose, cleanup: ExitStack
    ) -> None:
        name = "stdin" if path == "-" else path
        with naming(name):
            is_held = path in seed.carried or decoding.is_name(path)
            stream = io.BytesIO(seed.fetch(path)) if is_held else decoding.opened(path)
            self._expected = generations_in(name, cleanup.enter_context(stream), warn, purpose)
        self._name, self._count = printable(name), 0
        self._mismatch: str | None = None
        self._first: Pattern | None = None  # of the file, until it has been tried a step later

    def add(self, actual: Pattern) -> None:
        self._count, self._generation = self._count + 1, actual.generation
        line, expected = next(self._expected, (0, None))
        if self._first and self._mismatch and not difference(actual, self._first, in_place=True):
            headline, *rest = self._mismatch.split("\n")
            advice = (
                f"; it starts at generation {actual.generation}, so try --from {actual.generation}"
            )
            self._mismatch = "\n".join([headline + advice, *rest])
        self._first = expected if self._count == 1 else None
        if self._mismatch:
            return
        if expected is None:
            self._mismatch = f"{self._name} ends before generation {actual.generation}; check -n"
        elif how := difference(actual, expected, in_place=True):
            self._mismatch = (
                f"generation {actual.generation} differs from {self._name}:{line}: {how}"
            )

    def mismatch(self) -> str | None:
        """Once the run has ended."""
        if next(self._expected, None) and not self._mismatch:
            return f"{self._name} goes on after generation {self._generation}; check -n"
        return self._mismatch
