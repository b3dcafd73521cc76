"""What a command's paths stand for: its seeds, or the programs' outputs that are to be graded."""

import os
import posixpath
import re
import sys
from collections.abc import Callable, Iterator, Sequence

from lifebatch import formats
from lifebatch.batch.tasks import Tasks
from lifebatch.errors import LifebatchError, describe, naming
from lifebatch.files import extension_of, is_direct
from lifebatch.inputs import DISK, Inputs
from lifebatch.run.one_seed import Task
from lifebatch.run.seeds import FileSeed, RefusedSeed, Seed, output_path

IRREGULAR = LifebatchError("not a regular file")
NO_FILES = LifebatchError("the folder holds no files to check")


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


def has_a_folder(tasks: Tasks, templates: Sequence[str]) -> bool:
    """Whether one of those paths is a folder for some seed."""
    seeds = [task.seed for task in [*tasks.listed, *tasks.sample_of_soups()]]
    return any(os.path.isdir(_path_for(seed, path)) for path in templates for seed in seeds)


def grading_tasks(tasks: Tasks, templates: Sequence[str], *, several: bool) -> list[Task]:
    """Each seed, run once for each file at, or under, its own of those paths.

    Among several seeds, a bad one or an empty folder has its rows, and stops no other.
    """
    graded = []
    for task in tasks:
        seed = task.seed
        inputs = DISK
        if isinstance(seed, FileSeed):
            inputs = DISK.carrying([seed.path])  # It may be a pipe, which can be read only once.
        if seed.path and not several:
            with naming(seed.label):
                inputs.load(seed.path)
        for template in templates:
            path = _path_for(seed, template)
            if not os.path.isdir(path):
                graded.append(Task(seed, inputs, path))
            elif files := files_in(path):
                graded += [Task(seed, _unless_a_pipe(file, inputs), file) for file in files]
            elif several:
                graded.append(Task(seed, _refusing(path, NO_FILES, inputs), path))
            else:
                raise LifebatchError(f"{path}: {NO_FILES}")
    return graded


def _path_for(seed: Seed, template: str) -> str:
    """A folder's own name may have braces in it."""
    return template if os.path.isdir(template) else output_path(seed, template).filled()


def _refusing(path: str, error: LifebatchError, inputs: Inputs) -> Inputs:
    return Inputs({**(inputs.carried or {}), path: error})


def _unless_a_pipe(file: str, inputs: Inputs) -> Inputs:
    """Reading a pipe that happens to lie in a folder would wait for ever."""
    return _refusing(file, IRREGULAR, inputs) if is_direct(file) else inputs


def files_in(folder: str) -> list[str]:
    names = names_under(folder, lambda name: True)
    return [posixpath.join(folder.replace(os.sep, "/"), name) for name in names]
