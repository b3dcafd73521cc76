"""One period of what a pattern really does: when to show it, and through what window.

An oscillator or a spaceship is shown whole, from its lifespan on. A gun or a puffer never repeats
as a whole, but a window on its emitter does, once the ends of its streams and trails have left it.
The camera moves with whatever moves, so that the last frame leads into the first.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from lifebatch.analysis.growth.guns_and_puffers import Growth, Rise
from lifebatch.analysis.repeats.paths import Path, encounter
from lifebatch.analysis.settles_or_grows import SettledAsh, fate_of, kind_of
from lifebatch.analysis.settling.ash import Ash
from lifebatch.analysis.settling.search import Unsettled, can_settle
from lifebatch.analysis.side_runs import Plane
from lifebatch.core import NOWHERE, Box, Camera
from lifebatch.core.cells import BitStore
from lifebatch.engines import Resources
from lifebatch.engines.run import Run
from lifebatch.errors import LifebatchError, LimitError
from lifebatch.limits import MAX_GENERATION
from lifebatch.patterns import Pattern

LEAST_REACH = 14  # cells of a stream or a trail that are shown, or else half the emitter's size
LEAST_HEAD = 64  # cells of a puffer's emitter that are shown, besides the size of its seed
MOST_SAMPLES = 256  # phases of an emitter that its view is fitted to
CLEARANCE = 2  # cells round a view that all loose things must have left too


@dataclass(frozen=True)
class Loop:
    period: int
    camera: Camera
    start: Pattern  # This is the earliest generation from which the views repeat.


def find_loop(
    start: Pattern, limit: int, resources: Resources, pad: int, views: Sequence[Box]
) -> Loop:
    """``views`` are the user's own, which must repeat as well as the camera's."""
    fate = fate_of(start, limit, resources)
    if isinstance(fate, Growth):
        return _loop_of_growth(fate, start, resources, pad, views)
    if isinstance(fate, Rise):
        raise LifebatchError(
            "it grows for ever, but is not one gun or puffer, so it has no --loop; "
            "give a plain -n instead"
        )
    if isinstance(fate, Unsettled):
        why = fate.why or f"it has not come again within {limit} generations"
        raise LifebatchError(
            f"no oscillator, spaceship, gun or puffer was found, so there is no --loop: {why}; "
            f"{fate.further or 'give a plain -n instead'}"
        )
    motion = fate.ash.motion
    if not motion:
        raise LifebatchError(
            f"it {kind_of(fate)} at generation {fate.lifespan}, so it has no --loop; "
            f"{_advice(fate, start)}"
        )
    if motion.period > MAX_GENERATION:
        raise LimitError(f"its period, {motion.period}, is past the limit of 2^63 - 1")
    box = _box_round(fate.ash, Camera(NOWHERE, start.generation, motion))
    camera = Camera(box.grown(pad), start.generation, motion)
    first = Plane.of(start, resources).pattern(fate.ash.at(fate.lifespan), fate.lifespan)
    return Loop(motion.period, camera, first)


def _advice(fate: SettledAsh, start: Pattern) -> str:
    age = fate.lifespan - start.generation
    if age == 0:
        return "give a plain -n instead"
    option = "--until-settled" if can_settle(start.rule) else f"-n {age}"
    return f"{option} shows it up to there"


def _box_round(ash: Ash, camera: Camera) -> Box:
    """The least box that, moving with the camera, holds every phase of every piece."""
    box = NOWHERE
    for orbit, x, y in ash.pieces:
        if camera.moves:
            for generation, phase in enumerate(orbit.phases(), ash.generation):
                box |= camera.held(phase.bounds.moved(x, y), generation)
        else:
            box |= orbit.swept.moved(x, y)
    return box


def _loop_of_growth(
    growth: Growth, start: Pattern, resources: Resources, pad: int, views: Sequence[Box]
) -> Loop:
    def camera_on(box: Box) -> Camera:
        return Camera(box, start.generation, growth.motion)

    period = growth.motion.period
    emitter = _head_of(growth, start.grid.bounds)
    reach = max(LEAST_REACH, emitter.width // 2, emitter.height // 2)
    near_emitter = camera_on(NOWHERE).held(emitter.grown(reach), growth.generation)
    shown = [near_emitter.grown(pad), *views]
    earliest = _when_clear([camera_on(box.grown(CLEARANCE)) for box in shown], growth)
    earliest += (start.generation - earliest) % period  # It starts in the seed's own phase.

    plane = Plane.of(start, resources)
    run = Run(plane.pattern(growth.grid, growth.generation), resources)
    first = plane.pattern(run.grid_at(earliest), earliest)
    box = _box_of_cells_seen(camera_on(near_emitter), plane.run(first.grid, earliest), period)
    return Loop(period, camera_on(box.grown(pad)), first)


def _head_of(growth: Growth, seed: Box) -> Box:
    """The front of an emitter. A puffer's debris may burn for a thousand cells behind that."""
    emitter = growth.emitter
    length = LEAST_HEAD + max(seed.width, seed.height)
    # A copy of the emitter's box, moved forwards, overlaps it only at the front.
    across = _sign(growth.motion.dx) * max(0, emitter.width - length)
    down = _sign(growth.motion.dy) * max(0, emitter.height - length)
    return emitter & emitter.moved(across, down)


def _sign(number: int) -> int:
    return max(-1, min(number, 1))


def _when_clear(cameras: Sequence[Camera], growth: Growth) -> int:
    """The generation by which the ends of the streams, and all else that is loose, have passed."""
    views = [Path.of(camera.view(growth.generation), growth.motion) for camera in cameras]
    spans = (encounter(view, loose) for view, loose in product(views, growth.passing))
    waits = (int(span.last) + 1 for span in spans if span and span.has_yet_to_end)
    return growth.generation + max(waits, default=0)


def _box_of_cells_seen(camera: Camera, run: Run, period: int) -> Box:
    """The least box that, moving with the camera, holds what it sees in the next period."""
    box = NOWHERE
    stride = (period + MOST_SAMPLES - 1) // MOST_SAMPLES
    for generation in range(run.generation, run.generation + period, stride):
        view = camera.view(generation)
        seen = BitStore(run.grid_at(generation).packed(view), view)
        box |= camera.held(seen.bounds, generation)
    return box
