"""A folder of programs' outputs, as when a class is graded: one seed, run once for each file."""

import os
import posixpath
from collections.abc import Sequence

from lifebatch.batch.folders import IRREGULAR, names_under
from lifebatch.errors import LifebatchError, naming
from lifebatch.files import is_direct
from lifebatch.inputs import DISK, Inputs
from lifebatch.run.one_seed import Task
from lifebatch.run.seeds import Seed


def grading_tasks(seed: Seed, paths: Sequence[str]) -> list[Task]:
    """One for each file at, or under, those paths."""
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
