"""Cells stored as a quadtree: the form of HashLife and macrocell, which may hold 10^30 cells."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

import numpy as np

from lifebatch.core.box import NOWHERE, Box
from lifebatch.core.cells import quadtree
from lifebatch.core.cells.quadtree import EACH_ROW, LEAF_LEVEL, Quadtree, Table
from lifebatch.core.cells.run_store import paint
from lifebatch.core.cells.store import Bools, Ints, Runs, Store, Words, joined

CENTRE_Y = 1  # Golly's trees meet at 0,1, and so do ours: its files then load with no shift
BATCH = 1 << 14
MOST_PACKED_LEAVES = 1 << 20
MOST_COUNTED_SINGLY = 1 << 22  # live cells

# Where each of a node's four children lies in it.
_RIGHT = np.array([0, 1, 0, 1])
_DOWN = np.array([0, 0, 1, 1])
_LOWEST_BIT = np.array([8] + [(byte & -byte).bit_length() - 1 for byte in range(1, 256)])
_ABOVE_HIGHEST_BIT = np.array([8 - byte.bit_length() for byte in range(256)])


def _exact(values: Table, bits: int) -> Table:
    """Python's integers, where NumPy's could overflow."""
    return values.astype(object if bits > 60 else np.int64, copy=False)


class _PlacedNodes:
    """Nodes of one level, each at its place."""

    def __init__(self, level: int, node: Ints, x: Table, y: Table) -> None:
        self.level = level
        self.node = node
        self.x = x
        self.y = y

    def __getitem__(self, chosen: Bools | Ints | slice) -> _PlacedNodes:
        return _PlacedNodes(self.level, self.node[chosen], self.x[chosen], self.y[chosen])


class _Cuts:
    """One side of a box, cut into parts."""

    def __init__(self, origin: int, offsets: Sequence[int]) -> None:
        self._origin = origin
        self._bits = max(offsets[-1], abs(origin)).bit_length()
        self._offsets = _exact(np.array(offsets, object), self._bits)
        self.shortest = int(np.diff(self._offsets).min())

    def part(self, places: Table) -> Ints:
        """A place outside the box is given the nearest."""
        return np.searchsorted(self._offsets[1:-1], self._offset(places), side="right")

    def shared_out(self, first: Table, last: Table) -> Iterator[tuple[Ints, Table]]:
        """For spans that touch at most two parts: each part, and how much of the span is in it."""
        start = self._offset(first)
        end = self._offset(last) + 1
        near = self.part(first)
        far = self.part(last)
        for part, is_counted in ((near, True), (far, far != near)):
            held = np.minimum(end, self._offsets[part + 1]) - np.maximum(start, self._offsets[part])
            yield part, is_counted * (held / (end - start)).astype(np.float64)

    def _offset(self, places: Table) -> Table:
        return _exact(places, self._bits) - self._origin


class TreeStore:
    def __init__(self, tree: Quadtree, x: int, y: int) -> None:
        """The tree, with its top left cell at x,y."""
        self.tree = tree
        self._x = x
        self._y = y

    @classmethod
    def centred(cls, tree: Quadtree) -> TreeStore:
        half = 1 << (tree.level - 1)
        return cls(tree, -half, CENTRE_Y - half)

    @property
    def square(self) -> Box:
        return Box(self._x, self._y, 1 << self.tree.level, 1 << self.tree.level)

    @cached_property
    def population(self) -> int:
        return self._total(self.tree.leaves)

    @cached_property
    def bounds(self) -> Box:
        side = 1 << self.tree.level
        left, top, right, bottom = map(int, self._margins[-1][self.tree.root])
        bounds = Box(self._x + left, self._y + top, side - left - right, side - top - bottom)
        return bounds or NOWHERE

    def runs(self) -> Iterator[Runs]:
        return joined(self._runs_near(self.bounds))

    def moved(self, dx: int, dy: int) -> Store:
        return TreeStore(self.tree, self._x + dx, self._y + dy)

    def packed(self, box: Box) -> Words:
        return paint(self._runs_near(box), box)

    def shrunk(self, box: Box, factor: int) -> Bools:
        lit = np.zeros(box.shrunk_shape(factor), np.bool_)

        def pixels(offsets: Table, origin: int, size: int) -> Table:
            offsets = _exact(offsets, max(size, abs(origin)).bit_length()) - origin
            return _exact(np.clip(offsets, 0, size - 1) // factor, 0)

        def undecided(nodes: _PlacedNodes) -> Bools:
            """Lights the pixel of each node that has only one; true where more could be lit."""
            left, top, right, bottom = self._extents(nodes)
            inside = (left >= box.x) & (right < box.right) & (top >= box.y) & (bottom < box.bottom)
            x0, x1 = (pixels(side, box.x, box.width) for side in (left, right))
            y0, y1 = (pixels(side, box.y, box.height) for side in (top, bottom))
            single = inside & (x0 == x1) & (y0 == y1)
            lit[y0[single], x0[single]] = True
            corners_lit = lit[y0, x0] & lit[y0, x1] & lit[y1, x0] & lit[y1, x1]
            open_question: Bools = ~corners_lit | (x1 - x0 > 1) | (y1 - y0 > 1)
            return open_question

        for leaves in self._leaves_near(box, undecided):
            holder, bit = np.nonzero(_bits(self.tree.leaves[leaves.node]))
            x = leaves.x[holder] + (bit & 7)
            y = leaves.y[holder] + (bit >> 3)
            shown = (x >= box.x) & (x < box.right) & (y >= box.y) & (y < box.bottom)
            lit[pixels(y[shown], box.y, box.height), pixels(x[shown], box.x, box.width)] = True
        return lit

    def counts(self, box: Box, xs: Sequence[int], ys: Sequence[int]) -> Table:
        """The live cells in each part of a box that is cut so far from its left and its top.

        A node that lies across a cut is opened, and a vast tree has too many of those. There, one
        that is no larger than a part is shared out as if it were evenly filled.
        """
        counts = np.zeros((len(ys) - 1, len(xs) - 1))
        across = _Cuts(box.x, xs)
        down = _Cuts(box.y, ys)
        is_vast = self.population > MOST_COUNTED_SINGLY
        shared_side = min(across.shortest, down.shortest) if is_vast else 0
        populations = [np.bitwise_count(self.tree.leaves).astype(np.float64)]
        for children in self.tree.branches:
            populations.append(populations[-1][children].sum(axis=1))

        def undecided(nodes: _PlacedNodes) -> Bools:
            left, top, right, bottom = self._extents(nodes)
            population = populations[nodes.level - LEAF_LEVEL][nodes.node]
            if 1 << nodes.level <= shared_side:
                for row, of_height in down.shared_out(top, bottom):
                    for column, of_width in across.shared_out(left, right):
                        np.add.at(counts, (row, column), population * of_height * of_width)
                return np.zeros(len(population), np.bool_)
            column = across.part(left)
            row = down.part(top)
            inside = (left >= box.x) & (right < box.right) & (top >= box.y) & (bottom < box.bottom)
            single: Bools = inside & (column == across.part(right)) & (row == down.part(bottom))
            np.add.at(counts, (row[single], column[single]), population[single])
            return ~single

        for leaves in self._leaves_near(box, undecided):
            holder, bit = np.nonzero(_bits(self.tree.leaves[leaves.node]))
            x = leaves.x[holder] + (bit & 7)
            y = leaves.y[holder] + (bit >> 3)
            shown = (x >= box.x) & (x < box.right) & (y >= box.y) & (y < box.bottom)
            np.add.at(counts, (down.part(y[shown]), across.part(x[shown])), 1.0)
        return counts

    def fewest_runs(self) -> int:
        leaves = self.tree.leaves
        return self._total(leaves & ~(leaves << 1) & ~np.uint64(EACH_ROW))

    @property
    def busy_leaves(self) -> int:
        return self._total((self.tree.leaves != 0).astype(np.uint64))

    def count_before(self, axis: int, limit: int) -> int:
        """The cells whose x (axis 0) or y is less than a limit. Only one line of nodes is cut."""
        tree = self.tree
        offset = limit - (self._y if axis else self._x)
        if not 0 < offset < 1 << tree.level:
            return self.population if offset > 0 else 0
        if axis == 0:
            before_cut = EACH_ROW * ((1 << offset % 8) - 1)
            near = (0, 2)  # the western children
            far = (1, 3)
        else:
            before_cut = (1 << 8 * (offset % 8)) - 1
            near = (0, 1)  # the northern children
            far = (2, 3)
        # For each node of a level, all of its cells, and those before the cut if it were cut.
        whole = np.bitwise_count(tree.leaves).astype(np.int64)
        part = np.bitwise_count(tree.leaves & np.uint64(before_cut)).astype(np.int64)
        for level, children in enumerate(tree.branches, LEAF_LEVEL + 1):
            whole = _exact(whole, 2 * level)[children]
            part = _exact(part, 2 * level)[children]
            cuts_far_half = offset & (1 << (level - 1))
            part = whole[:, near] + part[:, far] if cuts_far_half else part[:, near]
            whole = whole.sum(axis=1)
            part = part.sum(axis=1)
        return int(part[tree.root])

    def _total(self, leaves: Words) -> int:
        counts = np.bitwise_count(leaves).astype(np.int64)
        for level, children in enumerate(self.tree.branches, LEAF_LEVEL + 1):
            counts = _exact(counts, 2 * level)[children].sum(axis=1)
        return int(counts[self.tree.root])

    @cached_property
    def _margins(self) -> list[Table]:
        """By level, the dead cells left of, above, right of and below each node's live ones.

        All four are the side of an empty node.
        """
        rows = self.tree.leaves.view(np.uint8).reshape(-1, 8)
        across = np.bitwise_or.reduce(rows, axis=1)
        down = np.packbits(rows > 0, axis=1, bitorder="little")[:, 0]
        sides = [
            table[bits] for table in (_LOWEST_BIT, _ABOVE_HIGHEST_BIT) for bits in (across, down)
        ]
        margins = [np.stack(sides, axis=1)]
        far_sides = np.stack((_RIGHT, _DOWN, 1 - _RIGHT, 1 - _DOWN), axis=1)
        for level, children in enumerate(self.tree.branches, LEAF_LEVEL + 1):
            half = 1 << (level - 1)
            below = _exact(margins[-1], level)[children]
            margin = below + _exact(far_sides, level) * half
            margin[below == half] = 2 * half
            margins.append(margin.min(axis=1))
        return margins

    def _extents(self, nodes: _PlacedNodes) -> tuple[Table, Table, Table, Table]:
        """The first and last live column and row of each node, as left, top, right, bottom."""
        left, top, right, bottom = self._margins[nodes.level - LEAF_LEVEL][nodes.node].T
        last = (1 << nodes.level) - 1
        return nodes.x + left, nodes.y + top, nodes.x + last - right, nodes.y + last - bottom

    def _leaves_near(
        self, box: Box, wanted: Callable[[_PlacedNodes], Bools] | None = None
    ) -> Iterator[_PlacedNodes]:
        """The leaves that may have cells in a box, in reading order, whole rows at a time."""
        place = (np.array([value], object) for value in (self._x, self._y))
        pending = [_PlacedNodes(self.tree.level, np.array([self.tree.root]), *place)]
        while pending:
            nodes = pending.pop()
            left, top, right, bottom = self._extents(nodes)
            reaches = (left < box.right) & (right >= box.x) & (top < box.bottom) & (bottom >= box.y)
            nodes = nodes[reaches & (left <= right)]
            level = nodes.level
            nodes = _PlacedNodes(level, nodes.node, _exact(nodes.x, level), _exact(nodes.y, level))
            if wanted:
                nodes = nodes[wanted(nodes)]
            if len(nodes.node) > BATCH and nodes.y[0] != nodes.y[-1]:
                middle = max(nodes.y[len(nodes.y) // 2], nodes.y[0] + 1)
                cut = int(np.searchsorted(nodes.y, middle))
                pending += [nodes[cut:], nodes[:cut]]
            elif len(nodes.node) and level == LEAF_LEVEL:
                yield nodes
            elif len(nodes.node):
                half = 1 << (level - 1)
                x = (nodes.x[:, None] + _exact(_RIGHT, level) * half).reshape(-1)
                y = (nodes.y[:, None] + _exact(_DOWN, level) * half).reshape(-1)
                below = _PlacedNodes(
                    level - 1, self.tree.children(level)[nodes.node].reshape(-1), x, y
                )
                pending.append(below[np.argsort(y, kind="stable")])

    def _runs_near(self, box: Box) -> Iterator[Runs]:
        for leaves in self._leaves_near(box):
            rows = self.tree.leaves[leaves.node].view(np.uint8).reshape(-1, 8)
            holder, row = np.nonzero(rows)
            y = leaves.y[holder] + row
            order = np.argsort(y, kind="stable")
            cells = rows[holder, row][order].astype(np.uint16)
            line, edge = np.nonzero(_bits(cells ^ (cells << 1)))
            line = order[line[::2]]
            yield Runs(leaves.x[holder[line]] + edge[::2], y[line], edge[1::2] - edge[::2])


def _bits(values: Table) -> Table:
    return np.unpackbits(values.reshape(-1, 1).view(np.uint8), axis=1, bitorder="little")


def as_tree(store: Store) -> TreeStore:
    if isinstance(store, TreeStore):
        return store
    box = store.bounds
    left = box.x // 8
    top = (box.y - CENTRE_Y) // 8
    across = -(-box.right // 8) - left
    down = -(-(box.bottom - CENTRE_Y) // 8) - top
    if box and across * down <= min(store.population, MOST_PACKED_LEAVES):
        rows = store.packed(Box(8 * left, 8 * top + CENTRE_Y, 8 * across, 8 * down)).view(np.uint8)
        leaves = rows[:, :across].reshape(down, 8, across).swapaxes(1, 2).copy().view(np.uint64)
        y, x, _ = np.nonzero(leaves)
        spans = Runs(x + left, y + top, np.ones_like(x))
        return TreeStore.centred(quadtree.from_spans(spans, leaves[y, x, 0]))
    no_runs = Runs(*np.empty((3, 0), np.int64))
    parts = [_leaf_spans(runs) for runs in store.runs()] or [_leaf_spans(no_runs)]
    spans = Runs(
        np.concatenate([runs.x for runs, _ in parts]),
        np.concatenate([runs.y for runs, _ in parts]),
        np.concatenate([runs.length for runs, _ in parts]),
    )
    spans, leaves = quadtree.overlaid(spans, np.concatenate([bits for _, bits in parts]))
    return TreeStore.centred(quadtree.from_spans(spans, leaves[:, 0]))


def _leaf_spans(runs: Runs) -> tuple[Runs, Words]:
    """The runs as spans of leaves, and the bits that each leaf of a span gets.

    A run fills its row in the leaves up to its end, less the cells before its start in the first,
    and plus those before its end in the last.
    """
    end = runs.x + runs.length
    y = runs.y - CENTRE_Y
    first = runs.x >> 3
    last = end >> 3
    ones = np.ones_like(y)
    spans = Runs(
        np.concatenate((first, first, last)),
        np.tile(y >> 3, 3),
        np.concatenate((last - first, ones, ones)),
    )
    bits = np.stack((255 * ones, 1 - (1 << (runs.x & 7)), (1 << (end & 7)) - 1)) << 8 * (y & 7)
    return quadtree.overlaid(spans, bits.view(np.uint64).reshape(-1, 1))


def canonical_tree(store: Store, lowest_level: int, box: Box | None = None) -> Quadtree:
    """The smallest centred tree that holds a box, by default the cells' bounds."""
    source = as_tree(store)
    box = source.bounds if box is None else box
    reach = max(-box.x, box.right, CENTRE_Y - box.y, box.bottom - CENTRE_Y)
    level = max(lowest_level, (reach - 1).bit_length() + 1)
    half = 1 << (level - 1)
    return quadtree.window(source.tree, -half - source._x, CENTRE_Y - half - source._y, level)


def combined(store: Store, other: Store, leaf: Callable[[Words, Words], Words], box: Box) -> Store:
    """Leaf by leaf, over a square that holds a box."""
    mine, theirs = (canonical_tree(each, LEAF_LEVEL + 1, box) for each in (store, other))
    return TreeStore.centred(quadtree.zipped([mine, theirs], leaf))
