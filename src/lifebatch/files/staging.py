"""Files that appear whole or not at all.

Each is written under a temporary name beside its place. Once all the work is done they are renamed,
all or none. Pipes and devices cannot be renamed onto, and are written directly.
"""

import io
import os
import signal
import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from itertools import count
from typing import Any, BinaryIO, NamedTuple, cast

from lifebatch.errors import OutputError, describe
from lifebatch.files import (
    TEMPORARY_PREFIX,
    descriptor_of,
    in_messages,
    is_closed_pipe,
    is_direct,
    nearest_folder,
    wait_for_pipes,
)

STOPPING_SIGNALS = [
    number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGHUP")
]


class blaming(AbstractContextManager[None]):
    """Names the path in any failure to write it. A class, since it wraps every row of a report."""

    def __init__(self, path: str) -> None:
        self._path = path

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, OSError):
            if is_closed_pipe(error, self._path):
                raise BrokenPipeError(*error.args) from None
            raise OutputError(f"{in_messages(self._path)}: {describe(error)}") from None


class Written(NamedTuple):
    """A finished output that is not yet in its place: on disk, or on its way from a cluster."""

    path: str
    temporary: str = ""
    data: bytes | None = None


def new_token() -> str:
    return os.urandom(6).hex()


class StagedFiles(AbstractContextManager["StagedFiles"]):
    """Opens outputs. As a context, commits them all if the block succeeds, or else none."""

    def __init__(self, token: str = "", *, in_memory: bool = False) -> None:
        self.written: list[Written] = []
        self.in_memory = in_memory
        self._token = token or new_token()
        self._numbers = count()

    def __exit__(self, failure: object, *details: object) -> None:
        try:
            if failure is None:
                self.commit()
        finally:
            self.discard()

    @contextmanager
    def open(self, path: str) -> Iterator[BinaryIO]:
        """A stream for a path, compressed if that ends in ``.gz``."""
        with self._held(path) if self.in_memory else self._on_disk(path) as stream:
            if not path.lower().endswith(".gz"):
                yield stream
                return
            from gzip import GzipFile

            # With no name and no time in it, the same data gives the same file.
            packer = GzipFile("", "wb", 6, stream, mtime=0)
            try:
                yield cast(BinaryIO, packer)
                with blaming(path):
                    packer.close()
            finally:
                with suppress(OSError, ValueError):
                    packer.close()

    def write(self, path: str, pieces: Iterable[bytes]) -> None:
        with self.open(path) as stream, blaming(path):
            stream.writelines(pieces)

    def commit(self) -> None:
        for held in [output for output in self.written if output.data is not None]:
            with self._on_disk(held.path) as stream, blaming(held.path):
                stream.write(held.data or b"")
        staged = [output for output in self.written if output.temporary]
        with _signals_held(), ExitStack() as tidying, ExitStack() as undoing:
            for output in staged:
                with blaming(output.path):
                    self._put_in_place(output, undoing, tidying, is_last=output is staged[-1])
            undoing.pop_all()
            self.written = []

    def _put_in_place(
        self, output: Written, undoing: ExitStack, tidying: ExitStack, *, is_last: bool
    ) -> None:
        target = os.path.realpath(output.path)
        while (folder := nearest_folder(target)) != os.path.dirname(target):
            below = os.path.join(folder, os.path.relpath(target, folder).split(os.sep)[0])
            os.makedirs(below, exist_ok=True)
            undoing.callback(_quietly, os.rmdir, below)
        # Nothing can fail after the last file, so what that one replaces need not be kept.
        has_older = not is_last and os.path.isfile(target)
        if has_older:
            older = output.temporary + "-older"
            try:
                os.link(target, older)
            except OSError:  # a disk with no links: the name is absent for a moment
                os.replace(target, older)
            tidying.callback(_quietly, os.unlink, older)
            undoing.callback(_quietly, os.replace, older, target)
        os.replace(output.temporary, target)
        if not has_older:
            undoing.callback(_quietly, os.unlink, target)

    def hand_over(self) -> list[Written]:
        """Gives up the files so far, for someone else to commit."""
        written = self.written
        self.written = []
        return written

    def withdraw(self, path: str) -> None:
        discard(output for output in self.written if output.path == path)
        self.written = [output for output in self.written if output.path != path]

    def discard(self) -> None:
        discard(self.written)
        self.written = []

    @contextmanager
    def _held(self, path: str) -> Iterator[BinaryIO]:
        stream = _KeptOpen()
        yield stream
        self.written.append(Written(path, data=stream.getvalue()))

    @contextmanager
    def _on_disk(self, path: str) -> Iterator[BinaryIO]:
        with blaming(path):
            stream = io.BufferedWriter(_Patient(self._create(path), "w"), 1 << 16)
        try:
            yield stream
            with blaming(path):
                stream.close()
        finally:
            # Closing what is beneath it stops the buffer from flushing, which could block.
            with suppress(OSError, ValueError):
                stream.raw.close()

    def _create(self, path: str) -> int:
        flags = os.O_WRONLY | getattr(os, "O_BINARY", 0)
        if (descriptor := descriptor_of(path)) is not None:
            return os.dup(descriptor)
        if is_direct(path):
            return os.open(path, flags)
        temporary = os.path.join(
            nearest_folder(path), f"{TEMPORARY_PREFIX}{self._token}-{next(self._numbers)}"
        )
        # Listed before it exists, so that no signal can come between and strand it.
        self.written.append(Written(path, temporary))
        descriptor = os.open(temporary, flags | os.O_CREAT | os.O_EXCL, 0o666)
        with suppress(OSError, AttributeError):
            older = os.stat(path)
            os.chmod(temporary, stat.S_IMODE(older.st_mode))
            os.chown(temporary, older.st_uid, older.st_gid)
        return descriptor


class LentStream(StagedFiles):
    """The one output is a caller's stream, which stays open."""

    def __init__(self, stream: BinaryIO) -> None:
        super().__init__()
        self._stream = stream

    @contextmanager
    def open(self, path: str) -> Iterator[BinaryIO]:
        yield self._stream


def discard(written: Iterable[Written]) -> None:
    for output in written:
        _quietly(os.unlink, output.temporary)


def _quietly(action: Callable[..., None], *paths: str) -> None:
    with suppress(OSError):
        action(*paths)


@contextmanager
def _signals_held() -> Iterator[None]:
    """A mask would not do: another thread may take the signal, and Python would still act on it."""
    held: list[int] = []
    with ExitStack() as handlers:
        handlers.callback(lambda: signal.raise_signal(held[0]) if held else None)
        for number in STOPPING_SIGNALS:
            with suppress(ValueError):  # only the main thread has handlers, or needs them
                if signal.getsignal(number) is not None:
                    before = signal.signal(number, lambda number, _: held.append(number))
                    handlers.callback(signal.signal, number, before)
        yield


class _Patient(io.FileIO):
    def write(self, data: Any, /) -> int:
        while (written := super().write(data)) is None:  # a full pipe that does not block
            wait_for_pipes([], [self])
        return written


class _KeptOpen(io.BytesIO):
    def close(self) -> None:
        """An exporter may close its stream, but the bytes are still wanted."""


def sweep(token: str, paths: Iterable[str]) -> None:
    """Removes what a process that was given this token left while writing these paths."""
    folders = {nearest_folder(path) for path in paths}
    # A folder may have been created since its files were staged above it.
    while above := {os.path.dirname(folder) for folder in folders} - folders:
        folders |= above
    for folder in folders:
        with suppress(OSError), os.scandir(folder) as entries:
            for entry in entries:
                if entry.name.startswith(f"{TEMPORARY_PREFIX}{token}-"):
                    os.unlink(entry.path)
