"""Values that an exporter cannot write until the run is over, kept out of memory."""

import pickle
import tempfile
import weakref
import zlib
from array import array
from collections.abc import Iterator
from typing import Generic, TypeVar

from lifebatch.errors import OutputError, describe

T = TypeVar("T")
FASTEST = 1


class Spool(Generic[T]):
    """A list that is compressed in a temporary file, which has no name and goes when this does."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        # An exporter's `close` would not do, since a plug-in may define its own.
        weakref.finalize(self, self._file.close)
        self._ends = array("q", [0])

    def append(self, value: T) -> None:
        packed = zlib.compress(pickle.dumps(value, pickle.HIGHEST_PROTOCOL), FASTEST)
        self._ends.append(self._ends[-1] + len(packed))
        try:
            while packed:
                packed = packed[self._file.write(packed) :]
        except OSError as error:
            raise OutputError(
                f"its frames cannot be kept in {tempfile.gettempdir()}: {describe(error)}; "
                "TMPDIR chooses another folder"
            ) from error

    def __iter__(self) -> Iterator[T]:
        return map(self._read, range(len(self._ends) - 1))

    def __reversed__(self) -> Iterator[T]:
        return map(self._read, reversed(range(len(self._ends) - 1)))

    def _read(self, index: int) -> T:
        start, end = self._ends[index : index + 2]
        self._file.seek(start)
        value: T = pickle.loads(zlib.decompress(self._file.read(end - start)))
        return value
