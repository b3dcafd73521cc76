"""A ``.npy`` of shape (generations, height, width), as a program's output."""

from collections.abc import Iterator

from lifebatch.errors import LifebatchError, naming
from lifebatch.formats import npy
from lifebatch.formats.source import ReadOptions
from lifebatch.patterns import LIFE, Pattern


def generations_in(name: str, data: bytes, options: ReadOptions) -> Iterator[tuple[int, Pattern]]:
    """Each with its number from 1, which stands for a line in messages."""
    with naming(name):
        array = npy.array_in(data)
        if array.ndim not in (2, 3) or not array.size:
            raise LifebatchError(f"the array is {array.shape}, not (generations, height, width)")
    for number, cells in enumerate(array if array.ndim == 3 else [array], 1):
        with naming(f"{name}:{number}"):
            board = npy.board_of(cells, options.rule or LIFE)
        yield number, board
