"""What a pattern does on the plane, in a word and a few figures."""

from collections import Counter
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import chain, pairwise

from lifebatch.analysis.growth.guns_and_puffers import Growth, Rise
from lifebatch.analysis.growth.population_curves import LINEAR, QUADRATIC
from lifebatch.analysis.names import name_of
from lifebatch.analysis.repeats.orbits import Orbit
from lifebatch.analysis.repeats.paths import Velocity
from lifebatch.analysis.settles_or_grows import USUAL_EFFORT, Fate, fate_of, kind_of
from lifebatch.analysis.settling.search import Unsettled
from lifebatch.analysis.settling.whole_repeat import ONLY_WHOLES
from lifebatch.analysis.side_runs import Plane
from lifebatch.core.cells import Grid
from lifebatch.core.cells.states import changed
from lifebatch.engines import Resources
from lifebatch.errors import LimitError
from lifebatch.formats import apgcode
from lifebatch.patterns import Pattern

MOST_CODED_PERIOD = 1 << 15
GROWTH_NAMES = {LINEAR: "linear", QUADRATIC: "quadratic"}


@dataclass(frozen=True, kw_only=True)
class Classification:
    """``kind`` is ``"still life"``, ``"oscillator"``, ``"spaceship"``, ``"dies"``, ``"settles"``,
    ``"gun"``, ``"puffer"``, ``"grows"`` or ``"unknown"``. What does not apply to it is None.

    ``growth`` is ``"linear"`` or ``"quadratic"``, on the evidence of the generations up to
    ``seen_to``. ``reason`` says why the kind is unknown. ``known_as`` is the name, among
    ``lifebatch patterns``, that the pattern has as it stands.
    """

    kind: str
    period: int | None = None
    displacement: tuple[int, int] | None = None
    since: int | None = None
    apgcode: str | None = None
    heat: float | None = None
    volatility: float | None = None
    growth: str | None = None
    seen_to: int | None = None
    reason: str | None = None
    known_as: str | None = None


def classification(start: Pattern, limit: int | None, resources: Resources) -> Classification:
    try:
        found = _described(fate_of(start, limit, resources), start, limit, resources)
        # What only turns into an object does not have that object's name.
        code = found.apgcode if found.since == start.generation else None
        name = name_of(start.grid, Plane.of(start, resources), code, found.period)
        return replace(found, known_as=name)
    except (LimitError, MemoryError):
        reason = "it outgrew the memory or the plane before it was known; -n cannot look further"
        return Classification(kind="unknown", reason=reason)


def _reason(fate: Unsettled, start: Pattern, limit: int | None) -> str:
    """How far the search looked, which bound stopped it, and how to look further."""
    looked = f"looked to generation {fate.generation}"
    most = USUAL_EFFORT.limit if limit is None else limit
    if fate.generation >= start.generation + most and fate.why in ("", ONLY_WHOLES):
        bound = "the default limit" if limit is None else "the limit given"
        advice = f"{looked}, which is {bound}; a larger -n looks further"
        return f"{advice}; {fate.why}" if fate.why else advice
    if fate.why == ONLY_WHOLES:
        return f"{looked}, where its work passed a bound that -n does not lift; {fate.why}"
    if fate.why:
        is_lifted_by_n = fate.further.startswith("-n")
        further = fate.further if is_lifted_by_n else "-n does not lift that bound"
        return f"{looked} and gave up, since {fate.why}; {further}"
    return f"{looked}, where its work passed the default bound; -n {most} looks further"


def _described(
    fate: Fate, start: Pattern, limit: int | None, resources: Resources
) -> Classification:
    kind = kind_of(fate)
    if isinstance(fate, Unsettled):
        return Classification(kind=kind, reason=_reason(fate, start, limit))
    if isinstance(fate, Rise):
        return Classification(kind=kind, growth=GROWTH_NAMES[fate.degree], seen_to=fate.seen_to)
    if isinstance(fate, Growth):
        dx, dy, period = fate.motion
        return Classification(
            kind=kind,
            period=period,
            displacement=(dx, dy),
            growth=GROWTH_NAMES[LINEAR],
            seen_to=fate.seen_to,
        )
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
