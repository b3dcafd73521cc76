"""A rule is a 512-entry table, however it was spelled."""

from __future__ import annotations

from dataclasses import dataclass, field

from lifebatch.rules import syntax


@dataclass(frozen=True, init=False, repr=False)
class Rule:
    """A two-state rule on the 3x3 neighbourhood, from any of its spellings: ``Rule("23/36")``.

    ``table[i]`` is a cell's next state, where the nine bits of ``i``, highest first, are its
    neighbourhood in reading order. ``str(rule)`` is the spelling that Golly writes.
    """

    table: bytes
    _spelling: str = field(compare=False)

    def __init__(self, text: str) -> None:
        table, spelling = syntax.parse(text)
        object.__setattr__(self, "table", table)
        object.__setattr__(self, "_spelling", spelling)

    def __str__(self) -> str:
        return self._spelling

    def __repr__(self) -> str:
        return f"Rule({self._spelling!r})"


LIFE = Rule("B3/S23")
