"""What a pattern does on the plane, in a word and a few figures."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, pairwise
from typing import NamedTuple

from lifebatch.analysis.ash import Ash
from lifebatch.analysis.lifespan import lifespan_of
from lifebatch.analysis.orbits import Orbit, Orbits
from lifebatch.analysis.paths import Velocity
from lifebatch.analysis.plane import Plane
from lifebatch.analysis.settling import LEAST_LOOK, Effort, Unsettled, can_settle, settle
from lifebatch.analysis.wholes import ONLY_WHOLES, settle_as_a_whole
from lifebatch.core.grid import Grid
from lifebatch.core.pattern import Pattern
from lifebatch.core.rules import Rule
from lifebatch.core.states import changed
from lifebatch.engines import Resources
from lifebatch.formats import apgcode

# With no limit given, the search goes as far as a bound on its work allows.
USUAL_EFFORT = Effort(limit=100_000, most_work=1 << 27, last_window=LEAST_LOOK)
MOST_CODED_PERIOD = 1 << 15


@dataclass(frozen=True, kw_only=True)
class Classification:
    """``kind`` is ``"still life"``, ``"oscillator"``, ``"spaceship"``, ``"dies"``, ``"settles"``,
    ``"gun"``, ``"puffer"`` or ``"unknown"``. What does not apply to it is None.
    """

    kind: str
    period: int | None = None
    displacement: tuple[int, int] | None = None
    since: int | None = None
    apgcode: str | None = None
    heat: float | None = None
    volatility: float | None = None


class Settled(NamedTuple):
    ash: Ash
    lifespan: int


def fate_of(start: Pattern, limit: int | None, resources: Resources) -> Settled | Unsettled:
    effort = USUAL_EFFORT if limit is None else Effort(limit, last_window=limit)
    if can_settle(start.rule):
        found = settle(start, effort, resources, Orbits(Plane.of(start, resources)))
    else:
        found = settle_as_a_whole(start, effort.limit, resources)
    if isinstance(found, Unsettled):
        return found
    lifespan = lifespan_of(found, start, resources)
    if limit is not None and lifespan > start.generation + limit:
        return Unsettled(start.generation + limit)
    return Settled(found, lifespan)


def kind_of(fate: Settled | Unsettled) -> str:
    if isinstance(fate, Unsettled):
        return fate.growth.kind if fate.growth else "unknown"
    if not fate.ash.pieces:
        return "dies"
    motion = fate.ash.motion
    if not motion:
        return "settles"
    if motion.moves:
        return "spaceship"
    return "oscillator" if motion.period > 1 else "still life"


def kind_within(start: Pattern, generations: int, resources: Resources) -> str:
    """The kind alone, from a side run that reports no progress."""
    plane = Plane.of(start, resources)
    on_the_plane = plane.pattern(start.grid, start.generation)
    return kind_of(fate_of(on_the_plane, generations, plane.resources))


def why_unknown(rule: Rule) -> str:
    """What there is to say of any pattern whose kind is unknown under a rule, if anything."""
    return "" if can_settle(rule) else ONLY_WHOLES


def classification(start: Pattern, limit: int | None, resources: Resources) -> Classification:
    fate = fate_of(start, limit, resources)
    kind = kind_of(fate)
    if isinstance(fate, Unsettled):
        if not fate.growth:
            return Classification(kind=kind)
        dx, dy, period = fate.growth.motion
        return Classification(kind=kind, period=period, displacement=(dx, dy))
    motion = fate.ash.motion
    if not motion:
        return Classification(kind=kind, since=fate.lifespan)
    copies = Counter(piece.orbit for piece in fate.ash.pieces)
    return Classification(
        kind=kind,
        period=motion.period,
        displacement=(motion.dx, motion.dy),
        since=fate.lifespan,
        apgcode=_code(fate.ash.at(fate.lifespan), motion, Plane.of(start, resources)),
        heat=float(sum(count * _heat(orbit) for orbit, count in copies.items())),
        volatility=_volatility(copies) if kind == "oscillator" else None,
    )


def _code(grid: Grid, motion: Velocity, plane: Plane) -> str | None:
    if motion.period > MOST_CODED_PERIOD or plane.rule.states > 2:
        return None
    phases = map(plane.run(grid).grid_at, range(motion.period))
    arrays = (phase.to_numpy() for phase in phases if apgcode.fits(phase.bounds))
    return apgcode.apgcode(arrays, plane.rule, grid.population, motion.period, moves=motion.moves)


def _heat(orbit: Orbit) -> Fraction:
    """How many cells change in a generation, on average."""
    if orbit.plane.rule.states == 2:
        changes = 2 * sum(orbit.tally.births)  # Over a period, as many cells die as are born.
    else:
        steps = pairwise(chain(orbit.phases(), [orbit.at(orbit.period)]))
        changes = sum(changed(before, after).population for before, after in steps)
    return Fraction(changes, orbit.period)


def _volatility(copies: Counter[Orbit]) -> float:
    """Of the cells that ever live, the share that do not always."""
    ever = 0
    always = 0
    for orbit, count in copies.items():
        lived = orbit.grid
        stayed = orbit.grid
        for phase in orbit.phases():
            lived |= phase
            died = stayed - phase
            stayed -= died
        ever += count * lived.population
        always += count * stayed.population
    return 1 - always / ever
