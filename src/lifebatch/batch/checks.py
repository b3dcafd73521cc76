"""What a seed's run is expected to give."""

from lifebatch import formats
from lifebatch.batch.inputs import Seed
from lifebatch.batch.recipe import Recipe
from lifebatch.batch.result import Result
from lifebatch.errors import LifebatchError, Warn, printable
from lifebatch.files.staging import Outputs
from lifebatch.formats.decoding import MissingFileError
from lifebatch.formats.source import Purpose
from lifebatch.model.pattern import Pattern

_OWN_PERIOD = (
    " (that is of the whole grid, in place; info --classify gives a gun's or a ship's own)"
)


def read_goldens(seed: Seed, recipe: Recipe, warn: Warn) -> dict[str, Pattern]:
    goldens = {}
    for golden in recipe.goldens:
        if not golden.update_as:
            path = seed.output(golden.path).filled()
            purpose = Purpose(replaces_rule=True, is_golden=True, live_mark=recipe.live_mark)
            try:
                goldens[path] = seed.read(path, warn, purpose)[0]
            except MissingFileError as error:
                raise LifebatchError(f"{error}; --update creates it") from None
    return goldens


def mismatches(
    recipe: Recipe, result: Result, final: Pattern, goldens: dict[str, Pattern]
) -> list[str]:
    population, period = result.population, result.period
    found = [
        f"the population is {population}, not {n}" for n in recipe.populations if n != population
    ]
    found += [
        f"the period is {period or 'unknown'}, not {n}{_OWN_PERIOD}"
        for n in recipe.periods
        if n != period
    ]
    for path, golden in goldens.items():
        from lifebatch.analysis.compare import difference

        if how := difference(final, golden):
            found.append(f"generation {final.generation} differs from {printable(path)}: {how}")
    return found


def update_goldens(
    seed: Seed, recipe: Recipe, final: Pattern, outputs: Outputs, warn: Warn
) -> None:
    for golden in recipe.goldens:
        if golden.update_as:
            pieces = formats.encode(final, golden.update_as, warn=warn)
            outputs.write(seed.output(golden.path).filled(), pieces)
