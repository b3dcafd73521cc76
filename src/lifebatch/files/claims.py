"""What is refused of a path before a run."""

import os
from collections.abc import Iterable
from contextlib import suppress

from lifebatch.errors import OutputError
from lifebatch.files.staging import blaming, is_direct, nearest_folder
from lifebatch.files.templates import identity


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
