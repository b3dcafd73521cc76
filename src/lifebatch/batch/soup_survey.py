"""Small soups by the thousand, where making and starting each would cost more than running it."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from lifebatch.batch import Soups
from lifebatch.core.cells.grid import NO_CELLS, Grid
from lifebatch.engines import new_engine
from lifebatch.errors import LifebatchError
from lifebatch.limits import check_generation
from lifebatch.patterns.pattern import Pattern
from lifebatch.patterns.soup import soups as cells_of_soups
from lifebatch.run.recipe import Recipe, Until
from lifebatch.run.seed import Seed, soup_label, soup_seed
from lifebatch.run.soup_grid import Dish, dish_for

SMALL_SOUP = 1 << 16  # cells


class Settled(NamedTuple):
    """All that is wanted of a soup, found without a run of its own."""

    label: str
    objects: Sequence[str]  # their apgcodes, if a census is wanted
    last: Pattern | None = None  # at its lifespan or the end of its first lap, for a report
    cycle_start: int | None = None
    period: int | None = None


# It takes a soup's label and cells, and gives None for the few that it cannot settle.
ShortCut = Callable[[str, Grid], Settled | None]


def settled_or_seeds(soups: Soups, recipe: Recipe) -> Iterator[Settled | Seed]:
    """The soups in order, with their cells made in one go.

    When nothing is wanted but a census of them all or a report of their lifespans or cycles,
    nearly every one is given already settled.
    """
    try:
        dish = dish_for(recipe.layout)
        short_cut = _short_cut(dish, recipe)
    except LifebatchError:
        dish = None  # Each soup's own run will say what is wrong.
    if not dish or dish.box.width * dish.box.height > SMALL_SOUP:
        yield from soups
        return
    all_cells = cells_of_soups(soups.keys, dish.box, recipe.density, recipe.symmetry)
    for key, cells in zip(soups.keys, all_cells, strict=True):
        try:
            settled = short_cut(soup_label(key), cells) if short_cut else None
        except LifebatchError:
            settled = None  # Its own run will say what is wrong, and the others go on.
        yield settled or soup_seed(key, cells)


def _short_cut(dish: Dish, recipe: Recipe) -> ShortCut | None:
    goal = recipe.goal
    if goal.until not in (Until.SETTLED, Until.STABLE) or recipe.own_censuses:
        return None
    blank = Pattern(grid=NO_CELLS, rule=dish.rule, topology=dish.topology)
    if goal.until is Until.SETTLED and not recipe.wants_last:
        return _to_objects(blank, recipe)
    has_more_to_do = recipe.requests or recipe.has_checks
    may_warn_or_fail = dish.warnings or dish.layout.at or goal.first is not None
    if has_more_to_do or may_warn_or_fail:
        return None
    if goal.until is Until.SETTLED:
        return _to_lifespans(blank, recipe)
    is_plain_search = goal.pad is None and not (goal.duration or recipe.censuses)
    return _to_cycles(dish, recipe) if is_plain_search and dish.topology.box else None


def _to_cycles(dish: Dish, recipe: Recipe) -> ShortCut:
    """One engine takes each soup in turn, until it meets one whose cycle it cannot find alone.

    Such a soup is run again from its start, which wastes the try. More like it may well follow,
    so no later soup is tried.
    """
    limit = check_generation(recipe.goal.limit)
    engine = new_engine(dish.rule, dish.topology, recipe.resources)
    has_missed = False

    def settled(label: str, cells: Grid) -> Settled | None:
        nonlocal has_missed
        if has_missed:
            return None
        engine.load(cells)
        cycle = engine.find_cycle(limit)
        if not cycle:
            has_missed = True
            return None
        start, period = cycle
        last = Pattern(
            grid=engine.snapshot(),
            rule=dish.rule,
            generation=start + period,
            topology=dish.topology,
        )
        return Settled(label, (), last, start, period)

    return settled


def _to_objects(blank: Pattern, recipe: Recipe) -> ShortCut:
    from lifebatch.analysis.settling.until_settled import quick_census

    objects_of = quick_census(blank, recipe.resources)
    limit = recipe.goal.limit

    def settled(label: str, cells: Grid) -> Settled | None:
        objects = objects_of(cells, limit)
        return None if objects is None else Settled(label, objects)

    return settled


def _to_lifespans(blank: Pattern, recipe: Recipe) -> ShortCut:
    from lifebatch.analysis.settling.lifespan import QuickLifespans
    from lifebatch.analysis.settling.until_settled import check_can_settle, objects_by_shape
    from lifebatch.analysis.side_runs import Plane

    check_can_settle(blank.rule)
    plane = Plane.of(blank, recipe.resources)
    lifespans = QuickLifespans(plane)
    objects_in = objects_by_shape(plane)

    def settled(label: str, cells: Grid) -> Settled | None:
        remains = lifespans.remains_of(cells, recipe.goal.limit)
        if not remains:
            return None
        counted = remains.shapes if recipe.censuses else []
        objects = [code for shape in counted for code in objects_in(shape)]
        return Settled(label, objects, remains.last)

    return settled
