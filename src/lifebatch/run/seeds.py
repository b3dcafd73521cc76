"""What a run starts from, before it is read."""

import os
import re
from typing import NamedTuple

from lifebatch.core.cells import Grid
from lifebatch.errors import LifebatchError
from lifebatch.files import OutputPath


class FileSeed(NamedTuple):
    """A file, standard input or a named pattern."""

    label: str  # in messages and reports
    name: str  # in the paths of its outputs
    path: str


class SoupSeed(NamedTuple):
    key: str
    cells: Grid | None = None  # if they were made beforehand, along with other soups'

    @property
    def label(self) -> str:
        return f"soup-{self.key}"

    @property
    def name(self) -> str:
        return self.label

    @property
    def path(self) -> str:
        """It is read from no file."""
        return ""


class RefusedSeed(NamedTuple):
    """One that is known to be bad. It keeps its row, since it does not stop the others."""

    label: str
    name: str
    path: str
    error: LifebatchError


Seed = FileSeed | SoupSeed | RefusedSeed


def output_path(seed: Seed, template: str) -> OutputPath:
    stem, _ = os.path.splitext(re.sub(r"(?i)\.gz$", "", seed.name))
    return OutputPath(template, stem, seed.name)
