"""What a pattern does on the plane, in a word and a few figures."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, pairwise
from math import inf, lcm

from lifebatch.analysis.ash import Ash
from lifebatch.analysis.orbits import Orbit
from lifebatch.analysis.recurrence import recurrence
from lifebatch.analysis.settling import Settler
from lifebatch.analysis.unsettled import Unsettled
from lifebatch.core.grid import Grid
from lifebatch.core.rules import family_of
from lifebatch.core.states import changed
from lifebatch.engines.run import Run
from lifebatch.formats import apgcode

LEAST_LOOK, MOST_LOOK = 1000, 100_000
MOST_WORK = 1 << 27  # the population times the generation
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


def fate_of(run: Run, limit: int | None) -> tuple[Ash | Unsettled, int | None]:
    """With the lifespan, if it settles. With no limit, it looks as far as a bound on its work."""
    start, first = run.engine.snapshot(), run.generation
    look = MOST_LOOK if limit is None else limit
    fate = _settled(run, start, limit) if family_of(run.rule).has_objects else recurrence(run, look)
    if isinstance(fate, Unsettled):
        return fate, None
    lifespan = fate.lifespan(run, start, first)
    return (
        (fate, lifespan)
        if limit is None or lifespan <= first + limit
        else (Unsettled(first + limit), None)
    )


def _settled(run: Run, start: Grid, limit: int | None) -> Ash | Unsettled:
    settler = Settler(run, most_work=MOST_WORK if limit is None else inf)
    fate = settler.settle(run, start, MOST_LOOK if limit is None else limit)
    if isinstance(fate, Unsettled) and not fate.why:
        # One long period may not have fitted in a checkpoint's window.
        grid, window = run.engine.snapshot(), LEAST_LOOK if limit is None else limit
        is_affordable = grid.population * window <= MOST_WORK * 8
        if is_affordable and (orbit := settler.orbits.of_grid(grid, window)):
            return Ash(run.generation, [(orbit, 0, 0)])
    return fate


def motion_of(ash: Ash) -> tuple[int, int, int] | None:
    """The displacement and the period of the whole, if it comes again."""
    velocities = {orbit.velocity for orbit, _, _ in ash.pieces}
    if len(velocities) != 1:
        return None
    (dx, dy, generations), period = velocities.pop(), lcm(*(o.period for o, _, _ in ash.pieces))
    return dx * period // generations, dy * period // generations, period


def kind_of(fate: Ash | Unsettled) -> str:
    if isinstance(fate, Unsettled):
        return fate.growth.kind if fate.growth else "unknown"
    if not (motion := motion_of(fate)):
        return "settles" if fate.pieces else "dies"
    return "spaceship" if any(motion[:2]) else "oscillator" if motion[2] > 1 else "still life"


def classification(run: Run, limit: int | None = None) -> Classification:
    fate, lifespan = fate_of(run, limit)
    kind = kind_of(fate)
    if isinstance(fate, Unsettled):
        if growth := fate.growth:
            return Classification(
                kind=kind, period=growth.period, displacement=(growth.dx, growth.dy)
            )
        return Classification(kind=kind)
    if not (motion := motion_of(fate)):
        return Classification(kind=kind, since=lifespan)
    orbits = Counter(orbit for orbit, _, _ in fate.pieces)
    heat = sum(Fraction(n * _changes(orbit), orbit.period) for orbit, n in orbits.items())
    return Classification(
        kind=kind,
        period=motion[2],
        displacement=motion[:2],
        since=lifespan,
        apgcode=_code_of(run, motion),
        heat=float(heat),
        volatility=_volatility(orbits) if kind == "oscillator" else None,
    )


def _changes(orbit: Orbit) -> int:
    if orbit.orbits.run.rule.states == 2:
        return 2 * sum(orbit.tally.births)  # over a period, as many cells die as are born
    steps = pairwise(chain(orbit.phases(), [orbit.at(orbit.period)]))
    return sum(changed(*step).population for step in steps)


def _code_of(run: Run, motion: tuple[int, int, int]) -> str | None:
    grid, period = run.engine.snapshot(), motion[2]
    if period > MOST_CODED_PERIOD or run.rule.states > 2:
        return None
    phases = map(run.grid_at, range(run.generation, run.generation + period))
    arrays = (phase.to_numpy() for phase in phases if apgcode.fits(phase.bounds))
    return apgcode.apgcode(arrays, grid.population, period, moves=any(motion[:2]))


def _volatility(orbits: Counter[Orbit]) -> float:
    ever = always = 0
    for orbit, count in orbits.items():
        lived = stayed = orbit.grid
        for phase in orbit.phases():
            lived, stayed = lived | phase, stayed - (stayed - phase)
        ever, always = ever + count * lived.population, always + count * stayed.population
    return 1 - always / ever
