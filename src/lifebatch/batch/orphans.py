"""Golden files that no seed accounts for, as when a case has been deleted or renamed."""

import os
from collections.abc import Sequence

from lifebatch.job.inputs import Seeds
from lifebatch.job.recipe import Recipe
from lifebatch.paths import OutputPath, identity


def orphans(recipe: Recipe, seeds: Seeds, reports: Sequence[str]) -> list[str]:
    if not (seeds.folders and recipe.goldens):
        return []
    import glob

    # Not to any depth, since a template like {stem}.txt would walk everything below here.
    deepest = max(seed.name.count("/") for seed in seeds.files) + 1
    found = {
        path
        for golden in recipe.goldens
        for depth in range(deepest + 1)
        for anything in ["*/" * depth + "*"]
        for path in glob.glob(OutputPath(glob.escape(golden.path), anything, anything).filled())
    }
    templates = [*recipe.templates(), *(golden.path for golden in recipe.goldens)]
    known = {identity(path) for path in [*reports, *recipe.shared_censuses]}
    for seed in seeds:
        paths = [seed.path, *(seed.output(template).filled() for template in templates)]
        known.update(map(identity, paths))
    return sorted(path for path in found if identity(path) not in known and os.path.isfile(path))
