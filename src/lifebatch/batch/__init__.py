"""Many seeds, each run by one recipe, here or on a pool of workers.

This module says what the command line's seeds stand for: files, folders, standard input and soups.
"""

import os
import posixpath
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from itertools import chain

from lifebatch import formats
from lifebatch.errors import LifebatchError, describe
from lifebatch.files import extension_of, is_direct
from lifebatch.run.seed import Seed, soup_seed

Keys = range | Sequence[str]


class Soups:
    """Some soups, in order. A range of them travels to a worker as its ends alone."""

    def __init__(self, keys: Keys) -> None:
        self.keys = keys

    def __len__(self) -> int:
        return len(self.keys)

    def __iter__(self) -> Iterator[Seed]:
        return map(soup_seed, self.keys)


class Seeds:
    """The seeds of a command, in order. Soups are made up as they are reached."""

    def __init__(self, paths: Sequence[str], soups: Sequence[Keys] = ()) -> None:
        if paths.count("-") > 1:
            raise LifebatchError("standard input can be only one of the seeds")
        paths = [path for typed in paths for path in _expanded(typed)]
        is_alone = len(paths) == 1 and not soups
        self.files = [seed for path in paths for seed in _seeds_at(path, is_alone=is_alone)]
        self.count = len(self.files) + sum(map(len, soups))
        self.folders = [path for path in paths if path != "-" and os.path.isdir(path)]
        has_range = any(isinstance(keys, range) for keys in soups)
        self.are_several = bool(self.folders) or has_range or self.count > 1
        self.is_marking = False  # One seed stands here once for each output that is held to it.
        self._soups = soups

    def __iter__(self) -> Iterator[Seed]:
        yield from self.files
        yield from self.soups()

    def replace_with_copies(self, copies: list[Seed]) -> None:
        self.files = copies
        self.count = len(copies)
        self.are_several = True
        self.is_marking = True
        self._soups = ()

    def soups(self) -> Iterator[Seed]:
        return map(soup_seed, chain.from_iterable(self._soups))

    def longest_labels(self) -> list[str]:
        """Some, among which is the longest. A range rises, so its last soup stands for it."""
        last_soups = [soup_seed(keys[-1]) for keys in self._soups]
        return [seed.label for seed in [*self.files, *last_soups]]

    def sample_of_soups(self) -> list[Seed]:
        """A few, among which one comes twice if any soup is given twice.

        Two ranges overlap only if one holds the other's first key, so those keys are enough.
        """
        first_keys = {str(keys[0]) for keys in self._soups}
        first_numbers = sorted(int(key) for key in first_keys if key.isdigit())
        sample: list[object] = []
        for keys in self._soups:
            if isinstance(keys, range):
                sample += [number for number in first_numbers if number in keys]
            else:
                sample += keys
        return [soup_seed(key) for key in sample]

    def part(self, start: int, most: int) -> Sequence[Seed] | Soups:
        """From one seed on: some files, or else soups of one range."""
        if start < len(self.files):
            return self.files[start : start + most]
        start -= len(self.files)
        for keys in self._soups:
            if start < len(keys):
                break
            start -= len(keys)
        return Soups(keys[start : start + most])


def _expanded(path: str) -> list[str]:
    """Windows's shells leave ``*.rle`` to the program.

    Its paths are given forward slashes, so that a report has the same bytes on every system.
    """
    if sys.platform != "win32":
        return [path]
    import glob

    found = [] if os.path.exists(path) else glob.glob(path)
    return sorted(each.replace("\\", "/") for each in found or [path])


def _seeds_at(path: str, *, is_alone: bool) -> list[Seed]:
    if path == "-":
        return [Seed("stdin", "stdin", path)]
    if formats.is_name(path):
        return [Seed(path, re.sub(r"[./\\]", "-", path[1:]), path)]
    if not os.path.isdir(path):
        return [Seed(path, os.path.basename(path), path)]
    try:
        return _seeds_in_folder(path)
    except LifebatchError as error:
        if is_alone:
            raise LifebatchError(f"{path}: {error}") from None
        # One bad folder does not stop the other seeds, so it becomes a seed that fails.
        name = os.path.basename(os.path.abspath(path))
        return [Seed(path, name, path, carried={path: error})]


def _seeds_in_folder(folder: str) -> list[Seed]:
    names = names_under(folder, lambda name: extension_of(name) in formats.PATTERN_EXTENSIONS)
    if not names:
        extensions = " ".join(formats.PATTERN_EXTENSIONS)
        raise LifebatchError(f"the folder holds no pattern files ({extensions})")
    paths = [posixpath.join(folder, name) for name in names]
    return [
        Seed(path, name, path, carried=refusal_if_irregular(path))
        for name, path in zip(names, paths, strict=True)
    ]


def refusal_if_irregular(path: str) -> dict[str, bytes | LifebatchError]:
    """For a seed to carry. Reading a pipe that happens to lie in a folder would wait for ever."""
    return {path: LifebatchError("not a regular file")} if is_direct(path) else {}


def names_under(root: str, is_wanted: Callable[[str], bool]) -> list[str]:
    """The files at any depth that are not hidden, from the root, sorted by code point."""

    def walk(prefix: str, folders_above: frozenset[str]) -> Iterator[str]:
        folder = os.path.join(root, prefix)
        real_folder = os.path.realpath(folder)
        if real_folder in folders_above:  # A link has led back up.
            return
        try:
            items = [item for item in os.scandir(folder) if not item.name.startswith(".")]
        except OSError as error:
            raise LifebatchError(f"{folder}: {describe(error)}") from None
        for item in items:
            if os.path.isdir(item.path):
                yield from walk(f"{prefix}{item.name}/", folders_above | {real_folder})
            elif is_wanted(item.name):
                yield prefix + item.name

    return sorted(walk("", frozenset()))
