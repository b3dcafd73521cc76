"""What the command line's seeds stand for: files, folders, standard input and soups."""

import os
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain

from lifebatch import formats
from lifebatch.core.pattern import Pattern
from lifebatch.errors import LifebatchError, Warn, describe
from lifebatch.formats import decoding
from lifebatch.formats.source import Purpose
from lifebatch.job.staging import is_direct
from lifebatch.paths import OutputPath, extension_of


@dataclass(slots=True)
class Seed:
    """One seed, not yet read: a path, or else a soup's key."""

    label: str
    name: str
    path: str = ""
    soup: str = ""
    # Files read ahead for a worker that cannot reach them, or why they could not be read.
    carried: Mapping[str, bytes | LifebatchError] = field(default_factory=dict)
    refusal: LifebatchError | None = None  # why it is not to be run

    def output(self, template: str) -> OutputPath:
        stem = os.path.splitext(re.sub(r"(?i)\.gz$", "", self.name))[0]
        return OutputPath(template, stem, self.name)

    def fetch(self, path: str) -> bytes:
        """Its own file, or another that its run needs."""
        data = self.carried[path] if path in self.carried else decoding.load(path)
        if isinstance(data, LifebatchError):
            raise data
        return data

    def read(self, path: str, warn: Warn, purpose: Purpose) -> tuple[Pattern, formats.Format]:
        name = "stdin" if path == "-" else path
        return formats.decode(name, partial(self.fetch, path), warn, purpose)


def fetched(path: str) -> bytes | LifebatchError:
    try:
        return decoding.load(path)
    except LifebatchError as error:
        return error


Soups = range | Sequence[str]


@dataclass(frozen=True)
class SoupRange:
    """Travels to a worker as its ends alone."""

    keys: Soups

    def __len__(self) -> int:
        return len(self.keys)

    def __iter__(self) -> Iterator[Seed]:
        return map(soup_seed, self.keys)


class Seeds:
    """The seeds of a command, in order. Soups are made up as they are reached."""

    def __init__(self, paths: Sequence[str], soups: Sequence[Soups] = ()) -> None:
        if paths.count("-") > 1:
            raise LifebatchError("standard input can be only one of the seeds")
        paths = [path for typed in paths for path in _expanded(typed)]
        is_alone = len(paths) == 1 and not soups
        self.files = [seed for path in paths for seed in _seeds(path, is_alone=is_alone)]
        self.count = len(self.files) + sum(map(len, soups))
        self.folders = [path for path in paths if path != "-" and os.path.isdir(path)]
        has_range = any(isinstance(keys, range) for keys in soups)
        self.are_several = bool(self.folders) or has_range or self.count > 1
        self._soups = soups

    def soups(self) -> Iterator[Seed]:
        return map(soup_seed, chain.from_iterable(self._soups))

    def telling_soups(self) -> list[Seed]:
        """Soups differ only in their keys. These few show if any is given twice."""
        firsts = {str(keys[0]) for keys in self._soups}
        numbers = [int(key) for key in firsts if key.isdigit()]
        return [
            soup_seed(key)
            for keys in self._soups
            for key in (
                [n for n in sorted(numbers) if n in keys] if isinstance(keys, range) else keys
            )
        ]

    def part(self, start: int, most: int) -> "Sequence[Seed] | SoupRange":
        """From one seed on: some files, or else soups of one range."""
        if start < len(self.files):
            return self.files[start : start + most]
        start -= len(self.files)
        for keys in self._soups:
            if start < len(keys):
                break
            start -= len(keys)
        return SoupRange(keys[start : start + most])

    def __iter__(self) -> Iterator[Seed]:
        yield from self.files
        yield from self.soups()


def soup_seed(key: object) -> Seed:
    name = f"soup-{key}"
    return Seed(name, name, soup=str(key))


def _expanded(path: str) -> list[str]:
    """Windows's shells leave ``*.rle`` to the program."""
    if sys.platform != "win32" or os.path.exists(path):
        return [path]
    import glob

    return sorted(glob.glob(path)) or [path]


def _seeds(path: str, *, is_alone: bool) -> list[Seed]:
    if path == "-":
        return [Seed("stdin", "stdin", path)]
    if decoding.is_name(path):
        return [Seed(path, re.sub(r"[./\\]", "-", path[1:]), path)]
    if not os.path.isdir(path):
        return [Seed(path, os.path.basename(path), path)]
    try:
        if not (names := sorted(_names_under(path, "", frozenset()))):
            extensions = " ".join(formats.PATTERN_EXTENSIONS)
            raise LifebatchError(f"the folder holds no pattern files ({extensions})")
    except LifebatchError as error:
        if is_alone:
            raise LifebatchError(f"{path}: {error}") from None
        name = os.path.basename(os.path.abspath(path))
        return [Seed(path, name, path, carried={path: error})]
    seeds = [Seed(full, name, full) for name in names for full in [os.path.join(path, name)]]
    odd = LifebatchError("not a regular file")  # a pipe would be waited on for ever
    return [
        replace(seed, carried={seed.path: odd}) if is_direct(seed.path) else seed for seed in seeds
    ]


def _names_under(root: str, prefix: str, above: frozenset[str]) -> Iterator[str]:
    folder = os.path.join(root, prefix)
    if (real := os.path.realpath(folder)) in above:  # a link that leads back up
        return
    try:
        items = [item for item in os.scandir(folder) if not item.name.startswith(".")]
    except OSError as error:
        raise LifebatchError(f"{folder}: {describe(error)}") from None
    for item in items:
        if os.path.isdir(item.path):
            yield from _names_under(root, f"{prefix}{item.name}/", above | {real})
        elif extension_of(item.name) in formats.PATTERN_EXTENSIONS:
            yield prefix + item.name
