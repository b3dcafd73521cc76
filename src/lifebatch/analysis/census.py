"""The objects that a pattern leaves."""

from functools import lru_cache

from lifebatch.analysis.ash import Ash
from lifebatch.analysis.objects import objects_of
from lifebatch.analysis.orbits import MOST_KEPT_SHAPES
from lifebatch.analysis.settling import Unsettled

UNSETTLED = "unsettled"

_objects_of = lru_cache(MOST_KEPT_SHAPES)(objects_of)


def codes_in(fate: Ash | Unsettled) -> list[str]:
    if isinstance(fate, Unsettled):
        return [UNSETTLED]
    return [code for orbit, _, _ in fate.pieces for code in _objects_of(orbit)]
