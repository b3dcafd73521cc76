"""One period of what a pattern really does: when to show it, and through what window."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf

from lifebatch.analysis.classify import fate_of, kind_of, motion_of
from lifebatch.analysis.paths import encounter, sides_of
from lifebatch.analysis.unsettled import Growth, Unsettled
from lifebatch.core.bits import BitStore
from lifebatch.core.box import NOWHERE, Box, grown, moved
from lifebatch.core.camera import Camera
from lifebatch.core.grid import packed
from lifebatch.core.rules import family_of
from lifebatch.engines.run import Run
from lifebatch.errors import LifebatchError, LimitError
from lifebatch.limits import MAX_GENERATION

LEAST_REACH = 14  # cells of a stream or a trail that are shown, or else half the engine's size
MOST_SAMPLES = 256  # phases of an engine that its view is fitted to


@dataclass(frozen=True)
class Loop:
    period: int
    camera: Camera
    earliest: int  # generation from which the views repeat


def find_loop(run: Run, limit: int, pad: int, views: Sequence[Box]) -> Loop:
    """Leaves the run at or before the earliest generation. ``views`` are the user's own."""
    anchor = run.generation
    fate, lifespan = fate_of(run, limit)
    if isinstance(fate, Unsettled) and fate.growth:
        return _growing(run, fate.growth, anchor, pad, views)
    if isinstance(fate, Unsettled) or lifespan is None:
        why = (
            fate.why
            if isinstance(fate, Unsettled) and fate.why
            else f"it has not come again within {limit} generations"
        )
        raise LifebatchError(
            f"no oscillator, spaceship, gun or puffer was found, so there is no --loop: {why}; "
            "give a plain -n instead"
        )
    if not (motion := motion_of(fate)):
        way = "--until-settled" if family_of(run.rule).has_objects else f"-n {lifespan - anchor}"
        advice = f"{way} shows it up to there" if lifespan > anchor else "give a plain -n instead"
        raise LifebatchError(
            f"it {kind_of(fate)} at generation {lifespan}, so it has no --loop; {advice}"
        )
    if (period := motion[2]) > MAX_GENERATION:
        raise LimitError(f"its period, {period}, is past the limit of 2^63 - 1")
    camera, box = Camera(NOWHERE, anchor, motion), NOWHERE
    for orbit, x, y in fate.pieces:
        if not camera.moves:
            box |= moved(orbit.swept, x, y)
            continue
        for generation, phase in enumerate(orbit.phases(), fate.generation):
            box |= camera.held(moved(phase.bounds, x, y), generation)
    return Loop(period, camera._replace(box=grown(box, pad)), lifespan)


def _growing(run: Run, growth: Growth, anchor: int, pad: int, views: Sequence[Box]) -> Loop:
    velocity = growth.dx, growth.dy, growth.period
    camera, now = Camera(NOWHERE, anchor, velocity), growth.generation
    reach = max(LEAST_REACH, max(growth.engine.width, growth.engine.height) // 2)
    near = camera._replace(box=camera.held(grown(growth.engine, reach), now))
    # A view repeats once the ends of the streams, and all else that is loose, have left it.
    shown = (camera._replace(box=grown(box, 2)).view(now) for box in (grown(near.box, pad), *views))
    spans = (
        encounter(sides_of(box), velocity, *mover) for box in shown for mover in growth.passing
    )
    earliest = now + int(
        max((span[1] + 1 for span in spans if span and 0 <= span[1] < inf), default=0)
    )
    earliest += (anchor - earliest) % growth.period  # so that it starts in the seed's own phase
    run.restart(growth.grid, now)
    ahead, box = run.branch(run.grid_at(earliest), earliest), NOWHERE
    for generation in range(earliest, earliest + growth.period, -(-growth.period // MOST_SAMPLES)):
        region = near.view(generation)
        box |= camera.held(
            BitStore(packed(ahead.grid_at(generation), region), region).bounds, generation
        )
    return Loop(growth.period, camera._replace(box=grown(box, pad)), earliest)
