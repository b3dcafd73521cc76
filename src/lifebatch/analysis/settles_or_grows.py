"""What becomes of a pattern on the plane: it settles, it grows, or the search gives up.

One run looks for both ends at once. ``settle`` steps it, and shows each sample to a watch for
growth. ``classify`` puts the answer into words, and ``loop`` makes an animation of it.
"""

from typing import NamedTuple

from lifebatch.analysis.growth.guns_and_puffers import Growth, Rise
from lifebatch.analysis.kind_of_growth import GrowthWatch
from lifebatch.analysis.repeats.orbits import Orbits
from lifebatch.analysis.settling.ash import Ash
from lifebatch.analysis.settling.lifespan import lifespan_of
from lifebatch.analysis.settling.search import LEAST_LOOK, Effort, Unsettled, can_settle, settle
from lifebatch.analysis.settling.whole_repeat import settle_as_a_whole
from lifebatch.analysis.side_runs import Plane
from lifebatch.engines import Resources
from lifebatch.patterns import Pattern

# With no limit given, the search goes as far as a bound on its work allows.
USUAL_EFFORT = Effort(limit=100_000, most_work=1 << 27, last_window=LEAST_LOOK)


class SettledAsh(NamedTuple):
    ash: Ash
    lifespan: int


Fate = SettledAsh | Growth | Rise | Unsettled


def fate_of(start: Pattern, limit: int | None, resources: Resources) -> Fate:
    effort = USUAL_EFFORT if limit is None else Effort(limit, last_window=limit)
    if can_settle(start.rule):
        found = _search(start, effort, resources)
    else:
        found = settle_as_a_whole(start, effort.limit, resources)
    if not isinstance(found, Ash):
        return found
    lifespan = lifespan_of(found, start, resources)
    if limit is not None and lifespan > start.generation + limit:
        return Unsettled(start.generation + limit)
    return SettledAsh(found, lifespan)


def _search(
    start: Pattern, effort: Effort, resources: Resources
) -> Ash | Growth | Rise | Unsettled:
    watch = GrowthWatch()
    orbits = Orbits(Plane.of(start, resources))
    found = settle(start, effort._replace(growth_of=watch.look), resources, orbits)
    if isinstance(found, Ash):
        return found
    return found.growth or watch.conclusion() or found


def kind_of(fate: Fate) -> str:
    if isinstance(fate, Unsettled):
        return "unknown"
    if isinstance(fate, Rise):
        return "grows"
    if isinstance(fate, Growth):
        return fate.kind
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
