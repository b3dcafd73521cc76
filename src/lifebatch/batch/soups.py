"""Small soups by the thousand, where making and starting each would cost more than running it."""

from collections.abc import Callable, Iterator, Sequence

from lifebatch.batch import Soups
from lifebatch.core.grid import NO_CELLS, Grid
from lifebatch.core.pattern import Pattern
from lifebatch.core.soup import soups as cells_of_soups
from lifebatch.errors import LifebatchError
from lifebatch.job.recipe import Recipe
from lifebatch.job.seed import Dish, Seed, dish_for, soup_seed

SMALL_SOUP = 1 << 16  # cells


def seeds_to_run(
    soups: Soups, recipe: Recipe, count_objects: Callable[[str, Sequence[str]], None]
) -> Iterator[Seed]:
    """The soups, with their cells made in one go.

    When a census of them all is the only thing wanted, the engine can take nearly every soup to
    its objects by itself. Those go straight to ``count_objects``, and are not given.
    """
    try:
        dish = dish_for(recipe.layout)
        objects_of = _short_cut(dish, recipe)
    except LifebatchError:
        dish = None  # Each soup's own run will say what is wrong.
    if not dish or dish.box.width * dish.box.height > SMALL_SOUP:
        yield from soups
        return
    limit = recipe.goal.limit
    all_cells = cells_of_soups(soups.keys, dish.box, recipe.density, recipe.symmetry)
    for key, cells in zip(soups.keys, all_cells, strict=True):
        objects = objects_of(cells, limit) if objects_of else None
        if objects is None:
            yield soup_seed(key, cells)
        else:
            count_objects(f"soup-{key}", objects)


def _short_cut(dish: Dish, recipe: Recipe) -> Callable[[Grid, int], list[str] | None] | None:
    if recipe.wants_last or recipe.own_censuses:
        return None
    from lifebatch.analysis.ending import quick_census

    blank = Pattern(grid=NO_CELLS, rule=dish.rule, topology=dish.topology)
    return quick_census(blank, recipe.resources)
