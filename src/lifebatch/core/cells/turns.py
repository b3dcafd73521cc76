"""The seven ways to turn or mirror a grid."""

from typing import Any, NamedTuple

from numpy.typing import NDArray

from lifebatch.core.box import Box
from lifebatch.core.cells import quadtree
from lifebatch.core.cells.store import Store
from lifebatch.core.cells.tree_store import TreeStore, as_tree
from lifebatch.errors import LifebatchError, brief, suggest


class Turn(NamedTuple):
    """First x and y may be swapped, and then each may be reversed."""

    swaps: bool
    across: int
    down: int

    def of_store(self, store: Store, within: Box) -> Store:
        """The box that is turned keeps its top left corner."""
        source = as_tree(store)
        square = source.square
        x = square.x - within.x
        y = square.y - within.y
        width = within.width
        height = within.height
        if self.swaps:
            x, y = y, x
            width, height = height, width
        x = x if self.across > 0 else width - x - square.width
        y = y if self.down > 0 else height - y - square.height
        return TreeStore(quadtree.turned(source.tree, self.of_arrays), within.x + x, within.y + y)

    def of_arrays(self, stack: NDArray[Any]) -> NDArray[Any]:
        """A view of a stack of arrays, indexed ``[number, y, x]``, with each one turned."""
        return (stack.swapaxes(1, 2) if self.swaps else stack)[:, :: self.down, :: self.across]


TURNS = {
    "rot90": Turn(True, -1, 1),
    "rot180": Turn(False, -1, -1),
    "rot270": Turn(True, 1, -1),
    "flip-x": Turn(False, -1, 1),
    "flip-y": Turn(False, 1, -1),
    "transpose": Turn(True, 1, 1),
    "antitranspose": Turn(True, -1, -1),
}


def turn_named(name: str) -> Turn:
    if name not in TURNS:
        raise LifebatchError(f"unknown turn {brief(name)!r}; {suggest(name, TURNS)}")
    return TURNS[name]
