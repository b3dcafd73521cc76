"""How a pattern's life ends, and the objects that it leaves.

A census meets the same few islands in seed after seed. So their orbits and their objects are
remembered for each rule, for as long as the process lives.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

from lifebatch.analysis.repeats.orbits import MOST_KEPT_RULES, MOST_KEPT_SHAPES, orbits_on
from lifebatch.analysis.settling.ash import Ash
from lifebatch.analysis.settling.lifespan import lifespan_of
from lifebatch.analysis.settling.objects import objects_of
from lifebatch.analysis.settling.search import FIRST_LOOK, Effort, Unsettled, can_settle, settle
from lifebatch.analysis.side_runs import Plane
from lifebatch.core.cells import NO_CELLS, Grid
from lifebatch.engines import Resources
from lifebatch.errors import LifebatchError, Warn
from lifebatch.patterns import Pattern, Rule

UNSETTLED = "unsettled"
SOUP_LOOK = 1 << 14  # A soup that the engine has not settled by now is nearly always still burning.

_objects_of = lru_cache(MOST_KEPT_SHAPES)(objects_of)


@dataclass(frozen=True)
class Ending:
    generation: int  # This is the lifespan, or else where the search was given up.
    ash: Ash | None  # There is none if it was not shown to settle.

    def codes(self) -> list[str]:
        """The apgcode of each object that is left; or one ``"unsettled"``."""
        return _codes_in(self.ash) if self.ash else [UNSETTLED]


def check_can_settle(rule: Rule) -> None:
    if not can_settle(rule):
        raise LifebatchError(
            f"objects are told apart only with two states on the 3x3 neighbourhood, so {rule} "
            "has no --until-settled or --census; use --until-stable, --loop or a plain -n"
        )


def ending_of(
    start: Pattern, limit: int, resources: Resources, warn: Warn, *, is_soup: bool = False
) -> Ending:
    """Warns if the pattern has not settled within ``limit`` generations."""
    fate = _fate(start, limit, resources, is_soup)
    return _ending(fate, start, limit, resources, warn)


def census_of(
    start: Pattern, limit: int, resources: Resources, warn: Warn, *, is_soup: bool = False
) -> list[str]:
    """The codes of its ending. This is quicker, since it seldom needs the lifespan."""
    fate = _fate(start, limit, resources, is_soup)
    if isinstance(fate, Ash) and fate.generation <= start.generation + limit:
        return _codes_in(fate)
    return _ending(fate, start, limit, resources, warn).codes()


def quick_census(blank: Pattern, resources: Resources) -> Callable[[Grid, int], list[str] | None]:
    """A function from a soup and a limit to its codes, under the rule of ``blank``.

    It gives None unless the engine alone can settle the soup, as it can nearly all. It has an
    engine of its own, so it serves one thread.
    """
    check_can_settle(blank.rule)
    plane = Plane.of(blank, resources)
    engine = plane.run(NO_CELLS).engine
    objects_in = objects_by_shape(plane)

    def codes_of(soup: Grid, limit: int) -> list[str] | None:
        try:
            engine.load(soup)
            _, islands = engine.settle(limit)
        except MemoryError:
            return None
        if islands is None:
            return None
        return [code for shape, _, _ in islands for code in objects_in(shape)]

    return codes_of


@lru_cache(MOST_KEPT_RULES)
def objects_by_shape(plane: Plane) -> Callable[[bytes], list[str]]:
    orbits = orbits_on(plane)

    @lru_cache(MOST_KEPT_SHAPES)
    def objects_in(shape: bytes) -> list[str]:
        return objects_of(orbits.of_repeating(shape))

    return objects_in


def _fate(start: Pattern, limit: int, resources: Resources, is_soup: bool) -> Ash | Unsettled:
    check_can_settle(start.rule)
    effort = Effort(limit, first_look=SOUP_LOOK if is_soup else FIRST_LOOK)
    return settle(start, effort, resources, orbits_on(Plane.of(start, resources)))


def _ending(
    fate: Ash | Unsettled, start: Pattern, limit: int, resources: Resources, warn: Warn
) -> Ending:
    if isinstance(fate, Ash):
        last = start.generation + limit
        lifespan = lifespan_of(fate, start, resources)
        if lifespan <= last:
            return Ending(lifespan, fate)
        fate = Unsettled(last)
    if fate.why:
        advice = f"; {fate.further}" if fate.further else ""
        warn(f"given up as unsettled at generation {fate.generation}: {fate.why}{advice}")
    else:
        warn(f"it has not settled within {limit} generations; raise -n to look further")
    return Ending(fate.generation, None)


def _codes_in(ash: Ash) -> list[str]:
    return [code for piece in ash.pieces for code in _objects_of(piece.orbit)]
