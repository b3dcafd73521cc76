"""When a pattern on a torus first meets itself across the edges.

Until it does, its run on the torus is its run on the plane, folded onto the grid. Folding cells is
dear, so the search has four steps, each reached only if the one before finds cause:

1. Run it on the torus alone. While no cell is on the border, it is running as on the plane.
2. From there run it on the plane. While it is narrower and shorter than the torus, it cannot meet
   itself.
3. From then on run both, until their populations or their births differ.
4. Fold and compare the cells there, and step back to the first generation at which they differ.

This is only for a word of advice, so the work is bounded, and a late meeting may be missed.
"""

from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np

from lifebatch.core.bits import BitStore, blank
from lifebatch.core.box import Box
from lifebatch.core.grid import each_plane
from lifebatch.core.pattern import Pattern
from lifebatch.core.rules import family_of
from lifebatch.core.runs import cells_of
from lifebatch.core.store import Store
from lifebatch.core.topology import PLANE
from lifebatch.engines import Resources, chosen_vectors
from lifebatch.engines.base import Tally
from lifebatch.engines.run import Run

MOST_GENERATIONS = 2000
MOST_WORK = 1 << 32  # cell-generations
MOST_DENSE_WORK = 1 << 27  # the same, under a rule whose plane is stepped as one dense box


def first_meeting(start: Pattern, generations: int, resources: Resources) -> int | None:
    """The first generation that differs from the plane's run folded onto the grid."""
    quiet = Resources(threads=resources.threads, max_memory=resources.max_memory)
    work = MOST_WORK if family_of(start.rule).has_objects else MOST_DENSE_WORK
    last = start.generation + min(generations, MOST_GENERATIONS, work // _area(start.box))
    at_border = _at_the_border(start, last, quiet)
    if at_border is None:
        return None
    return _meeting_by(last, at_border, quiet)


def _at_the_border(start: Pattern, last: int, resources: Resources) -> Pattern | None:
    """A generation that is still the plane's, from which to search; None if ``last`` is one."""
    vectors = chosen_vectors()
    if not (vectors and family_of(start.rule).has_objects):
        return start  # Only the C for two-state 3x3 rules watches its border.
    from lifebatch.engines.dense import DenseEngine

    assert start.topology
    torus = DenseEngine(start.rule, start.topology, vectors=vectors, threads=resources.threads)
    torus.load(start.grid)
    generation = start.generation + torus.advance_inside(last - start.generation)
    if generation == last:
        return None
    grid = torus.snapshot()
    return Pattern(grid=grid, rule=start.rule, generation=generation, topology=start.topology)


def _meeting_by(last: int, start: Pattern, resources: Resources) -> int | None:
    age = _suspected_age(start, last - start.generation, resources)
    if age is None:
        return None
    differed_before, differs = _differences(start, (age - 1, age), resources)
    if not differs:
        return None
    while differed_before:
        age -= 1
        (differed_before,) = _differences(start, [age - 1], resources)
    return start.generation + age


def _suspected_age(start: Pattern, generations: int, resources: Resources) -> int | None:
    """Where the counts first differ, or else where the search ends; None if it always fits."""
    on_torus = None
    age = 0
    for free in _tallies_on_the_plane(start, generations, resources):
        batch = len(free.populations)
        if on_torus is None and not _fits(free.bounds | start.grid.bounds, start):
            on_torus = Run(start, resources)
            on_torus.advance(age)
        if on_torus is not None:
            row = _first_unequal_row(free, on_torus.tally(batch))
            if row is not None:
                return age + row + 1
        age += batch
    return None if on_torus is None else age


def _tallies_on_the_plane(
    start: Pattern, generations: int, resources: Resources
) -> Iterator[Tally]:
    """Of the generations after the start, a batch at a time, as far as the bounds on work allow."""
    is_dense = not family_of(start.rule).has_objects
    work_left = MOST_DENSE_WORK
    run = Run(_on_the_plane(start), resources)
    age = 0
    while age < generations:
        batch = min(100 + age // 2, generations - age)
        if is_dense:
            # The box may grow by the rule's range each generation, so it is measured often.
            batch = min(batch, 1 + 8 // start.rule.range)
            work_left -= batch * _area(run.engine.snapshot().bounds)
            if work_left < 0:
                return
        yield run.tally(batch)
        age += batch


def _fits(box: Box, start: Pattern) -> bool:
    """Whether a box leaves so wide a gap round the torus that no cell can see both its sides."""
    torus = start.box
    gap = 2 * start.rule.range
    return box.width + gap <= torus.width and box.height + gap <= torus.height


def _first_unequal_row(one: Tally, other: Tally) -> int | None:
    for row, population in enumerate(one.populations):
        if population != other.populations[row] or one.births[row] != other.births[row]:
            return row
    return None


def _differences(start: Pattern, ages: Iterable[int], resources: Resources) -> Iterator[bool]:
    """For each of some rising ages, whether the torus differs from the folded plane."""
    on_torus = Run(start, resources)
    free = Run(_on_the_plane(start), resources)
    fold = partial(_folded, torus=start.box)
    for age in ages:
        generation = start.generation + age
        yield on_torus.grid_at(generation) != each_plane(free.grid_at(generation), fold)


def _folded(store: Store, torus: Box) -> Store:
    words = blank(torus)
    for x, y in cells_of(store.runs()):
        word, bit = np.divmod(x % torus.width, 64)
        np.bitwise_or.at(words, (y % torus.height, word), np.uint64(1) << bit.astype(np.uint64))
    return BitStore(words, torus)


def _on_the_plane(start: Pattern) -> Pattern:
    return Pattern(grid=start.grid, rule=start.rule, generation=start.generation, topology=PLANE)


def _area(box: Box) -> int:
    return box.width * box.height
