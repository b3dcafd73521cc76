"""The objects that a pattern leaves."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import chain
from operator import itemgetter

from lifebatch.analysis.ash import Ash
from lifebatch.analysis.objects import objects_of
from lifebatch.analysis.orbits import MOST_KEPT_SHAPES, Orbits
from lifebatch.analysis.unsettled import Unsettled
from lifebatch.engines.islands import Island

UNSETTLED = "unsettled"

_objects_of = lru_cache(MOST_KEPT_SHAPES)(objects_of)


def codes_in(fate: Ash | Unsettled) -> list[str]:
    if isinstance(fate, Unsettled):
        return [UNSETTLED]
    return list(chain.from_iterable(map(_objects_of, map(itemgetter(0), fate.pieces))))


class CodesByShape(dict[bytes, list[str]]):
    """The objects in each island that an engine has shown to come again."""

    def __init__(self, orbits: Orbits) -> None:
        self._orbits = orbits

    def __missing__(self, shape: bytes) -> list[str]:
        if len(self) >= MOST_KEPT_SHAPES:
            self.clear()
        codes = self[shape] = objects_of(self._orbits.of_repeating(shape))
        return codes

    def codes_in(self, islands: Iterable[Island]) -> list[str]:
        return list(chain.from_iterable(map(self.__getitem__, map(itemgetter(0), islands))))
