"""Output paths: their ``{stem}``, ``{name}`` and ``{gen}``, and what is refused before a run."""

import os
import re
from collections.abc import Container, Iterable
from contextlib import suppress
from dataclasses import dataclass

from lifebatch.errors import LifebatchError, OutputError, suggest
from lifebatch.files.staging import blaming, descriptor_of, is_direct, nearest_folder

FIELDS = ("stem", "name", "gen")
_FIELD = re.compile(r"\{(\w*)\}")


def fields_of(template: str) -> set[str]:
    fields = set(_FIELD.findall(template))
    if unknown := fields - set(FIELDS):
        typed = min(unknown)
        raise LifebatchError(f"{template}: unknown field {{{typed}}}; {suggest(typed, FIELDS)}")
    return fields


@dataclass(frozen=True)
class SeedPath:
    """A template, for one seed. It is filled in once, so a seed's own braces stay as they are."""

    template: str
    stem: str = ""
    name: str = ""

    @property
    def is_numbered(self) -> bool:
        return "{gen}" in self.template

    def filled(self, gen: str = "{gen}") -> str:
        values = {"stem": self.stem, "name": self.name, "gen": gen}
        return _FIELD.sub(lambda field: values[field[1]], self.template)

    def covers(self, path: str, generations: Container[int], digits: int) -> bool:
        """Whether a path is one of the files that ``{gen}`` stands for."""
        pattern = re.escape(identity(self.filled())).replace(r"\{gen\}", f"([0-9]{{{digits}}})")
        found = re.fullmatch(pattern, identity(path))
        return found is not None and int(found[1]) in generations


def identity(path: str) -> str:
    descriptor = descriptor_of(path)
    return os.path.realpath(path) if descriptor is None else f"descriptor {descriptor}"


class Claims:
    """The paths that a command reads and writes, so that none is lost to another."""

    def __init__(self, seeds: Iterable[str] = ()) -> None:
        self._inputs = {identity(path): "a seed" for path in seeds if path != "-"}
        self._outputs: dict[str, str] = {}

    def protect(self, path: str, role: str) -> None:
        self._inputs[identity(path)] = role

    def claim(
        self, path: str, *, owner: str = "", creates_folders: bool = False, may_replace: str = ""
    ) -> None:
        """``owner`` is the seed that it is for; ``may_replace``, the one input that it may be."""
        key = identity(path)
        if key in self._outputs and key != os.devnull:
            rival, advice = self._outputs[key], "give each its own path"
            if owner and rival not in (owner, ""):
                advice = f"they are for {rival} and {owner}: use {{name}}, or give their folder"
            raise OutputError(f"{path}: two outputs would be written there; {advice}")
        if key in self._inputs and not (may_replace and key == identity(may_replace)):
            raise OutputError(f"{path}: it is {self._inputs[key]}, and would be lost to an output")
        self._outputs[key] = owner
        if not is_direct(path):
            _check_writable(path, creates_folders)


def _check_writable(path: str, creates_folders: bool) -> None:
    if not path:
        raise OutputError("an output's path is empty")
    if os.path.isdir(path) or path.endswith(os.sep):
        raise OutputError(f"{path}: it is a folder; name a file in it")
    with blaming(path), suppress(FileNotFoundError, NotADirectoryError):
        os.stat(path)  # fails on a name that is too long, or a loop of links
    folder = nearest_folder(path)
    if not os.path.isdir(folder):
        raise OutputError(f"{path}: {folder} is not a folder")
    if not creates_folders and folder != os.path.dirname(os.path.realpath(path)):
        raise OutputError(f"{path}: the folder {os.path.dirname(path)} is missing; create it first")
    if not os.access(folder, os.W_OK | os.X_OK):
        raise OutputError(f"{path}: no permission to write in its folder")
    if os.path.exists(path) and not os.access(path, os.W_OK):
        raise OutputError(f"{path}: no permission to replace it")
