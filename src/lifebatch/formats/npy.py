"""NumPy's file of an array of states. NumPy reads only its header, so nothing is ever unpickled."""

import io
import math
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.lib import format as npy_format
from numpy.typing import NDArray

from lifebatch.core import Box
from lifebatch.core.cells import NO_CELLS, Grid
from lifebatch.core.cells.states import state_bands
from lifebatch.errors import LifebatchError, brief
from lifebatch.formats import matrices
from lifebatch.formats.plaintext.writing import shown
from lifebatch.formats.source import Source
from lifebatch.limits import MAX_FILE_BYTES, check_grid_size
from lifebatch.patterns import LIFE, Pattern, Rule

HEADER_BYTES = 128  # of a file that we write
_HEADER_READERS = {
    1: npy_format.read_array_header_1_0,
    2: npy_format.read_array_header_2_0,
    3: npy_format.read_array_header_2_0,  # It differs only in the names of a record's fields.
}

dropped = matrices.CSV.dropped


def read(source: Source) -> Pattern:
    array = array_in(source.data)
    if array.ndim != 2:
        advice = "; save one board of it, as a[0]" if array.ndim == 3 else ""
        raise LifebatchError(f"a board has 2 dimensions, and this array is {array.shape}{advice}")
    return board_of(array, source.options.rule or LIFE)


def board_of(array: NDArray[Any], rule: Rule) -> Pattern:
    if not array.size:
        return Pattern(grid=NO_CELLS)
    height, width = array.shape
    check_grid_size(width, height)
    if array.dtype == bool:
        return matrices.board(array.view(np.uint8) > 0, rule)
    with np.errstate(invalid="ignore"):
        is_state = (array >= 0) & (array < rule.states)
        if array.dtype.kind == "f":
            is_state &= array == np.floor(array)
    if not is_state.all():
        y, x = np.unravel_index(is_state.argmin(), array.shape)
        raise LifebatchError(
            f"the cell {x},{y} is {array[y, x]!s}, and the rule's states are the whole numbers "
            f"from 0 to {rule.states - 1}; save a comparison, such as a > 0"
        )
    return matrices.board(array.astype(np.uint8, copy=False), rule)


def array_in(data: bytes) -> NDArray[Any]:
    """A view of the file's numbers, so a header that lies about its shape costs no memory."""
    stream = io.BytesIO(data)
    shape, is_fortran_order, dtype = _read_header(stream)
    if dtype.kind not in "biuf":
        raise LifebatchError(f"the array holds {brief(dtype.name)}, not booleans or whole numbers")
    body = memoryview(data)[stream.tell() :]
    length = math.prod(shape) * dtype.itemsize
    if data.startswith(npy_format.MAGIC_PREFIX, stream.tell() + length):
        raise LifebatchError("several arrays in one file; save only one")
    if len(body) != length:
        raise LifebatchError(
            f"the array is damaged or cut short: {len(body):,} bytes of data do not make "
            f"{brief(str(shape))} of {dtype.name}"
        )
    try:
        return np.frombuffer(body, dtype).reshape(shape, order="F" if is_fortran_order else "C")
    except (ValueError, TypeError):
        raise LifebatchError(f"no array has the shape {brief(str(shape))}") from None


def _read_header(stream: io.BytesIO) -> tuple[tuple[int, ...], bool, np.dtype[Any]]:
    # The header is a Python literal, and parsing a damaged one raises and warns in many ways.
    try:
        with warnings.catch_warnings(action="ignore"):
            version, _ = npy_format.read_magic(stream)
            shape, is_fortran_order, dtype = _HEADER_READERS[version](stream)
    except Exception:
        raise LifebatchError("the array's header is damaged or cut short") from None
    if not all(0 <= side <= MAX_FILE_BYTES for side in shape):
        raise LifebatchError(
            f"a side of the array is negative, or past the limit of {MAX_FILE_BYTES:,}"
        )
    return shape, is_fortran_order, dtype


def least_bytes(pattern: Pattern) -> int:
    return HEADER_BYTES + shown(pattern).area


def write(pattern: Pattern) -> Iterator[bytes]:
    box = shown(pattern)
    yield header_of(box.height, box.width)
    yield from rows_of(pattern.grid, box)


def header_of(*shape: int) -> bytes:
    header = io.BytesIO()
    facts = {"descr": "|u1", "fortran_order": False, "shape": tuple(map(int, shape))}
    npy_format.write_array_header_1_0(header, facts)
    return header.getvalue()


def rows_of(grid: Grid, box: Box) -> Iterator[bytes]:
    for states in state_bands(grid, box):
        yield states[:, :-1].tobytes()
