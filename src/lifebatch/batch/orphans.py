"""Golden files that no seed accounts for, as when a case has been deleted or renamed."""

import glob
import os
from collections.abc import Sequence

from lifebatch.batch import Seeds
from lifebatch.files import OutputPath, identity
from lifebatch.job.recipe import Recipe


def orphans(recipe: Recipe, seeds: Seeds, reports: Sequence[str]) -> list[str]:
    golden_templates = [golden.path for golden in recipe.goldens]
    known = {identity(path) for path in [*reports, *recipe.shared_censuses]}
    for seed in seeds:
        known.add(identity(seed.path))
        for template in [*recipe.templates(), *golden_templates]:
            known.add(identity(seed.output(template).filled()))

    # Looking to any depth would make a template like {stem}.txt walk everything below here.
    deepest = max(seed.name.count("/") for seed in seeds.files) + 1
    found = set()
    for template in golden_templates:
        for depth in range(deepest + 1):
            any_name = "*/" * depth + "*"
            found.update(glob.glob(OutputPath(glob.escape(template), any_name, any_name).filled()))
    unknown = (path for path in found if identity(path) not in known and os.path.isfile(path))
    return sorted(path.replace(os.sep, "/") for path in unknown)
