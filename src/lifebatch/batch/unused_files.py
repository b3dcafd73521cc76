"""Files in a folder that a user may believe to be part of a run, but are not."""

import glob
import os
import posixpath
from collections.abc import Iterator, Sequence

from lifebatch.batch.folders import names_under
from lifebatch.files import OutputPath, extension_of, identity
from lifebatch.run.recipe import Recipe
from lifebatch.run.seeds import Seed, output_path

# These can be seeds when they are named, but in a folder they are as likely to be results.
PASSED_OVER = (
    ".npy", ".csv", ".mcl", ".png", ".gif", ".bmp", ".jpg", ".jpeg", ".webp", ".tif", ".tiff",
    ".pbm", ".pgm", ".ppm", ".pnm",
)  # fmt: skip


def warnings_of_unused_files(
    seeds: Sequence[Seed], folders: Sequence[str], recipe: Recipe, reports: Sequence[str]
) -> Iterator[str]:
    passed_over = [
        posixpath.join(folder, name)
        for folder in folders
        if any(seed.path.startswith(posixpath.join(folder, "")) for seed in seeds)
        for name in names_under(folder, lambda name: extension_of(name) in PASSED_OVER)
    ]
    goldens = _like_golden_files(seeds, recipe) if folders else []
    if not (passed_over or goldens):
        return
    used = _used_files(seeds, recipe, reports)
    for path in goldens:
        if identity(path) not in used:
            yield f"{path}: no seed accounts for this golden file"
    unused = [path for path in passed_over if identity(path) not in used and path not in goldens]
    if len(unused) == 1:
        yield f"1 file in a folder was passed over, {unused[0]}; name it to make it a seed"
    elif unused:
        yield (
            f"{len(unused)} files in a folder were passed over, such as {unused[0]}; name them to "
            "make them seeds"
        )


def _used_files(seeds: Sequence[Seed], recipe: Recipe, reports: Sequence[str]) -> set[object]:
    paths = [*reports, *recipe.shared_censuses]
    for seed in seeds:
        paths.append(seed.path)
        for template in recipe.all_templates():
            path = output_path(seed, template).filled()
            is_numbered = "{gen}" in path
            paths += glob.glob(glob.escape(path).replace("{gen}", "*")) if is_numbered else [path]
    return set(map(identity, paths))


def _like_golden_files(seeds: Sequence[Seed], recipe: Recipe) -> list[str]:
    """All the files that the paths of --expect could stand for."""
    # Looking to any depth would make a template like {stem}.txt walk everything below here.
    deepest = max(seed.name.count("/") for seed in seeds) + 1
    found = set()
    for golden in recipe.expectations.goldens:
        for depth in range(deepest + 1):
            any_name = "*/" * depth + "*"
            template = OutputPath(glob.escape(golden.path), any_name, any_name)
            found.update(glob.glob(template.filled()))
    return sorted(path.replace(os.sep, "/") for path in found if os.path.isfile(path))
