"""Holds each exported generation to the next one in a file."""

import io
from contextlib import ExitStack

from lifebatch.core.pattern import Pattern
from lifebatch.errors import Warn, naming, printable
from lifebatch.formats import decoding
from lifebatch.formats.source import Purpose
from lifebatch.formats.trace import generations_in
from lifebatch.job.compare import difference
from lifebatch.job.seed import Seed


class TraceCheck:
    """It reads on after a mismatch, since a file that is malformed is an error instead."""

    def __init__(self, seed: Seed, path: str, warn: Warn, purpose: Purpose) -> None:
        name = "stdin" if path == "-" else path
        self._cleanup = ExitStack()
        with naming(name):
            is_held = seed.carries(path) or decoding.is_name(path)
            stream = io.BytesIO(seed.fetch(path)) if is_held else decoding.opened(path)
        self._expected = generations_in(name, self._cleanup.enter_context(stream), warn, purpose)
        self._name = printable(name)
        self._count = 0
        self._mismatch: str | None = None
        self._first: Pattern | None = None  # of the file, until it has been tried a step later

    def close(self) -> None:
        self._cleanup.close()

    def add(self, actual: Pattern) -> None:
        self._count += 1
        self._generation = generation = actual.generation
        line, expected = next(self._expected, (0, None))
        if self._first and self._mismatch and not difference(actual, self._first, in_place=True):
            headline, *rest = self._mismatch.split("\n")
            advice = f"; it starts at generation {generation}, so try --from {generation}"
            self._mismatch = "\n".join([headline + advice, *rest])
        self._first = expected if self._count == 1 else None
        if self._mismatch:
            return
        if expected is None:
            self._mismatch = f"{self._name} ends before generation {generation}; check -n"
        elif how := difference(actual, expected, in_place=True):
            self._mismatch = f"generation {generation} differs from {self._name}:{line}: {how}"

    def mismatch(self) -> str | None:
        """Once the run has ended."""
        if next(self._expected, None) and not self._mismatch:
            return f"{self._name} goes on after generation {self._generation}; check -n"
        return self._mismatch
