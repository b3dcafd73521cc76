"""What a command's paths stand for: its seeds, or the programs' outputs that are to be graded."""

import os
import posixpath
import re
import sys
from collections.abc import Callable, Iterator, Sequence

from lifebatch import formats
from lifebatch.errors import LifebatchError, describe, naming
from lifebatch.files import extension_of, is_direct
from lifebatch.inputs import DISK, Inputs
from lifebatch.run.one_seed import Task
from lifebatch.run.seeds import FileSeed, RefusedSeed, Seed

IRREGULAR = LifebatchError("not a regular file")


def seeds_at(typed: Sequence[str], *, has_others: bool = False) -> tuple[list[Seed], list[str]]:
    """The seeds in order, and the folders that some of them came from."""
    if typed.count("-") > 1:
        raise LifebatchError("standard input can be only one of the seeds")
    paths = [path for each in typed for path in _expanded(each)]
    is_alone = len(paths) == 1 and not has_others
    seeds = [seed for path in paths for seed in _seeds_at(path, is_alone=is_alone)]
    return seeds, [path for path in paths if path != "-" and os.path.isdir(path)]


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
        return [FileSeed("stdin", "stdin", path)]
    if formats.is_name(path):
        return [FileSeed(path, re.sub(r"[./\\]", "-", path[1:]), path)]
    if not os.path.isdir(path):
        return [FileSeed(path, os.path.basename(path), path)]
    try:
        return _seeds_in_folder(path)
    except LifebatchError as error:
        if is_alone:
            raise LifebatchError(f"{path}: {error}") from None
        # One bad folder does not stop the other seeds, so it becomes a seed that fails.
        name = os.path.basename(os.path.abspath(path))
        return [RefusedSeed(path, name, path, error)]


def _seeds_in_folder(folder: str) -> list[Seed]:
    names = names_under(folder, lambda name: extension_of(name) in formats.PATTERN_EXTENSIONS)
    if not names:
        extensions = " ".join(formats.PATTERN_EXTENSIONS)
        raise LifebatchError(f"the folder holds no pattern files ({extensions})")
    paths = [posixpath.join(folder, name) for name in names]
    # Reading a pipe that happens to lie in a folder would wait for ever.
    return [
        RefusedSeed(path, name, path, IRREGULAR) if is_direct(path) else FileSeed(path, name, path)
        for name, path in zip(names, paths, strict=True)
    ]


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


def grading_tasks(seed: Seed, paths: Sequence[str]) -> list[Task]:
    """One seed, run once for each file at, or under, those paths."""
    inputs = DISK
    if seed.path:
        inputs = DISK.carrying([seed.path])  # It may be a pipe, which can be read only once.
        with naming(seed.label):
            inputs.load(seed.path)
    tasks = []
    for path in paths:
        if os.path.isdir(path):
            tasks += [Task(seed, _unless_a_pipe(file, inputs), file) for file in _files_in(path)]
        else:
            tasks.append(Task(seed, inputs, path))
    return tasks


def _unless_a_pipe(file: str, inputs: Inputs) -> Inputs:
    """Reading a pipe that happens to lie in a folder would wait for ever."""
    return Inputs({**(inputs.carried or {}), file: IRREGULAR}) if is_direct(file) else inputs


def _files_in(folder: str) -> list[str]:
    names = names_under(folder, lambda name: True)
    if not names:
        raise LifebatchError(f"{folder}: the folder holds no files to check")
    return [posixpath.join(folder.replace(os.sep, "/"), name) for name in names]
