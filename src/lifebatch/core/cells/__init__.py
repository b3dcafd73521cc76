"""A set of live cells, which never changes, and the three ways of storing one.

A ``Grid`` holds a ``Store``, and no caller need know which. A ``BitStore`` has a bit for each cell
of a box, and suits a crowd. A ``RunStore`` lists runs of live cells, and suits a few that lie far
apart. A ``TreeStore`` is a ``quadtree`` that shares equal squares, and suits what is too large to
list. ``set_operations`` picks the store in which to combine two, and ``turns`` rotates one.

With more than two states, further stores each hold one bit of every cell's state: see ``states``.
"""

from lifebatch.core.cells.bit_store import BitStore
from lifebatch.core.cells.grid import NO_CELLS, Grid
from lifebatch.core.cells.run_store import RunStore
from lifebatch.core.cells.store import Bools, Bytes, Ints, Runs, Store, Words

__all__ = [
    "NO_CELLS",
    "BitStore",
    "Bools",
    "Bytes",
    "Grid",
    "Ints",
    "RunStore",
    "Runs",
    "Store",
    "Words",
]
