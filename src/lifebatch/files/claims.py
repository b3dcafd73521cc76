"""What is refused of a path before a run."""

import os
import unicodedata
from collections.abc import Iterable
from contextlib import suppress

from lifebatch.errors import OutputError, describe
from lifebatch.files import TEMPORARY_PREFIX, identity, is_direct, is_null, nearest_folder


class UnwritableError(OutputError):
    """One path cannot be written, which need not stop the others."""


class Claims:
    """The paths that a command reads and writes, so that none is lost to another."""

    def __init__(self, seeds: Iterable[str] = ()) -> None:
        self._inputs: dict[str, str] = {}
        self._outputs: dict[str, str] = {}
        self._spellings: dict[str, str] = {}
        for path in seeds:
            if path != "-":
                self.protect(path, "a seed")

    def protect(self, path: str, role: str) -> None:
        self._inputs[self._key(path)] = role

    def claim(
        self, path: str, *, owner: str = "", creates_folders: bool = False, may_replace: str = ""
    ) -> None:
        """``owner`` is the seed that it is for; ``may_replace``, the one input that it may be."""
        key = self._key(path)
        if key in self._outputs and not is_null(path):
            rival = self._outputs[key]
            advice = "give each its own path"
            if owner and rival not in (owner, ""):
                advice = f"they are for {rival} and {owner}: use {{name}}, or give their folder"
            raise OutputError(f"{path}: two outputs would be written there; {advice}")
        if key in self._inputs and not (may_replace and key == self._key(may_replace)):
            raise OutputError(f"{path}: it is {self._inputs[key]}, and would be lost to an output")
        self._outputs[key] = owner
        check_writable(path, creates_folders=creates_folders)

    def are_one_file(self, path: str, other: str) -> bool:
        return self._key(path) == self._key(other)

    def _key(self, path: str) -> str:
        """The same for every name of one file."""
        key = identity(path)
        first = self._spellings.setdefault(unicodedata.normalize("NFC", key).casefold(), key)
        return first if first != key and ignores_case(nearest_folder(key)) else key


def check_writable(path: str, *, creates_folders: bool = False) -> None:
    if not path:
        raise UnwritableError("an output's path is empty")
    if is_direct(path):
        return
    if problem := _problem_with(path, creates_folders):
        raise UnwritableError(f"{path}: {problem}")


def ignores_case(folder: str) -> bool:
    from tempfile import NamedTemporaryFile

    with suppress(OSError), NamedTemporaryFile(prefix=TEMPORARY_PREFIX, dir=folder) as probe:
        return os.path.exists(os.path.join(folder, os.path.basename(probe.name).upper()))
    return False


def _problem_with(path: str, creates_folders: bool) -> str | None:
    if os.path.isdir(path) or path.endswith((os.sep, "/")):
        return "it is a folder; name a file in it"
    try:
        with suppress(FileNotFoundError, NotADirectoryError):
            os.stat(path)
    except OSError as error:  # a name that is too long, or a loop of links
        return describe(error)
    folder = nearest_folder(path)
    if not os.path.isdir(folder):
        return f"{folder} is not a folder"
    if not creates_folders and folder != os.path.dirname(os.path.realpath(path)):
        return f"the folder {os.path.dirname(path)} is missing; create it first"
    if not os.access(folder, os.W_OK | os.X_OK):
        return "no permission to write in its folder"
    if os.path.exists(path) and not os.access(path, os.W_OK):
        return "no permission to replace it"
    return None
