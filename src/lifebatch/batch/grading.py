"""A folder of outputs, as when a class is marked: one seed, run once for each file."""

import os
import posixpath
from collections.abc import Sequence

from lifebatch.batch import Seeds, names_under, refusal_if_irregular
from lifebatch.errors import LifebatchError


def hold_to_each(seeds: Seeds, paths: Sequence[str]) -> None:
    """Puts a copy of the lone seed in its place for each file at, or under, those paths."""
    if seeds.are_several:
        raise LifebatchError(
            "a folder for --expect-each is held to one seed, and there are several"
        )
    (seed,) = seeds
    if seed.path:
        seed = seed.carrying([seed.path])
        try:
            seed.fetch(seed.path)
        except LifebatchError as error:
            raise LifebatchError(f"{seed.label}: {error}") from None
    copies = []
    for path in paths:
        if not os.path.isdir(path):
            copies.append(seed._replace(checked=path))
            continue
        for file in _files_in(path):
            carried = {**(seed.carried or {}), **refusal_if_irregular(file)}
            copies.append(seed._replace(checked=file, carried=carried))
    seeds.replace_with_copies(copies)


def _files_in(folder: str) -> list[str]:
    names = names_under(folder, lambda name: True)
    if not names:
        raise LifebatchError(f"{folder}: the folder holds no files to check")
    return [posixpath.join(folder.replace(os.sep, "/"), name) for name in names]
