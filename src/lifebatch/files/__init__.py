"""Bytes from and to the disk and pipes, with no knowledge of Life.

On the way in, ``decoding`` loads a file, undoes any gzip, and turns it into UTF-8.

On the way out, a path is a template with ``{stem}``, ``{name}`` and ``{gen}``, which this module
fills in. ``claims`` refuses a bad path before a run, and ``staging`` writes to a temporary file
that takes the path's place only when it is whole. A pipe or a device is written directly.
"""

import errno
import os
import re
import select
import sys
import time
from typing import Any, NamedTuple

from lifebatch.errors import LifebatchError, suggest

FIELDS = ("stem", "name", "gen")
TEMPORARY_PREFIX = ".lifebatch-"
POLLING_SECONDS = 0.005

_FIELD = re.compile(r"\{(\w*)\}")
_STANDARD_STREAMS = {"-": 1, "/dev/stdout": 1, "/dev/stderr": 2}
# Whoever sees one of these extensions expects a certain kind of file.
_PROMISING_EXTENSIONS = (
    ".apng", ".cells", ".csv", ".gif", ".jpeg", ".jpg", ".json", ".lif", ".life", ".mc", ".mp4",
    ".pdf", ".png", ".rle", ".rule", ".svg", ".webm", ".webp",
)  # fmt: skip


def extension_of(path: str) -> str:
    """In lower case, looking through ``.gz``."""
    return os.path.splitext(path.lower().removesuffix(".gz"))[1]


def check_extension(path: str, *own: str) -> None:
    """Refuses a name that promises another kind of file, as ``--gif *.rle`` gives by mistake."""
    extension = extension_of(path)
    if extension in _PROMISING_EXTENSIONS and extension not in own:
        raise LifebatchError(f"this output is not {extension}; name it {' or '.join(own)}")


def fields_of(template: str) -> set[str]:
    fields = set(_FIELD.findall(template))
    if unknown := fields - set(FIELDS):
        typed = min(unknown)
        raise LifebatchError(f"{template}: unknown field {{{typed}}}; {suggest(typed, FIELDS)}")
    return fields


class OutputPath(NamedTuple):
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

    def numbered(self, generation: int, digits: int) -> str:
        return self.filled(f"{generation:0{digits}}")


def descriptor_of(path: str) -> int | None:
    """For a path that names an open file, which opening again would truncate."""
    folder, _, number = path.rpartition("/")
    if folder in ("/dev/fd", "/proc/self/fd") and re.fullmatch("[0-9]{1,9}", number):
        return int(number)
    return _STANDARD_STREAMS.get(path)


def in_messages(path: str) -> str:
    """What an error calls an output."""
    return "standard output" if path == "-" else path


def is_null(path: str) -> bool:
    """Whether it is the device that swallows everything, which any number of outputs may share."""
    if sys.platform == "win32":
        return path.upper() in ("NUL", "NUL:", "\\\\.\\NUL")
    return os.path.realpath(path) == os.devnull


def is_direct(path: str) -> bool:
    """Whether it is a pipe or a device, which is written as it is and never replaced."""
    if descriptor_of(path) is not None or (sys.platform == "win32" and is_null(path)):
        return True
    return os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path))


def is_closed_pipe(error: BaseException | None, path: str) -> bool:
    """Whether writing failed because the reader has gone. Windows calls that a bad argument."""
    if sys.platform == "win32" and isinstance(error, OSError) and error.errno == errno.EINVAL:
        return is_direct(path)
    return isinstance(error, BrokenPipeError)


def wait_for_pipes(readers: list[Any], writers: list[Any]) -> None:
    """Waits until pipes that do not block are worth trying again."""
    if sys.platform == "win32":  # There, select takes only sockets.
        time.sleep(POLLING_SECONDS)
    else:
        select.select(readers, writers, [])


def identity(path: str) -> str:
    """The same for every path that leads to one file."""
    descriptor = descriptor_of(path)
    return os.path.realpath(path) if descriptor is None else f"descriptor {descriptor}"


def nearest_folder(path: str) -> str:
    """The closest thing above a path that exists."""
    folder = os.path.dirname(os.path.realpath(path))
    # The root itself may be absent, as a drive on Windows can be.
    while not os.path.exists(folder) and folder != os.path.dirname(folder):
        folder = os.path.dirname(folder)
    return folder
