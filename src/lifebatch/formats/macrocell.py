"""Golly's macrocell: a quadtree, a node to a line, children before their parents.

A line is an 8x8 leaf drawn with ``.``, ``*`` and ``$``, or a level and the numbers of four earlier
lines, counted from 1, with 0 for an empty square. Golly's many-state engines write no leaves, but
nodes of level 1 whose children are states, and so do we for more than two, or for a rule table.
"""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from lifebatch.core import PLANE
from lifebatch.core.cells import Bools, Grid, Ints, Words
from lifebatch.core.cells.quadtree import LEAF_LEVEL, Quadtree, Table, numbered
from lifebatch.core.cells.state_trees import tree_of_states
from lifebatch.core.cells.tree_store import TreeStore, canonical_tree
from lifebatch.core.rules import looks_like_rule
from lifebatch.errors import LifebatchError, LimitError, brief
from lifebatch.formats import number_arrays
from lifebatch.formats.header import Header, Origin, comment_lines, golly_origin, rule_and_grid
from lifebatch.formats.source import SEVERAL, Source
from lifebatch.patterns import Hint, Pattern

MAX_LEVEL = 128
CHUNK = 1 << 14

_LEAF = rb"(?:[.*]{0,8}+\$){1,8}+|(?:[.*]{0,8}+\$){0,7}+[.*]{1,8}+"
_NODE = re.compile(rb"(?:%s)$|\d++(?:[ \t]++\d++){4}$" % _LEAF)
_AS_MARKS = str.maketrans("01", ".*")
# How each byte is drawn as a leaf's row: lowest bit first, and with no dead cells at the end.
_ROWS = [f"{byte:08b}"[::-1].rstrip("0").translate(_AS_MARKS) + "$" for byte in range(256)]
# A leaf is a word with a byte for each row. These are the first bits of a 2x2 square's quarters.
_QUARTERS = np.array([0, 1, 8, 9], np.uint64)
_DIAGONAL_STEP = 9  # A shift by this many bits moves a leaf's cells one right and one down.


def recognises(source: Source) -> bool:
    return bool(re.match(rb"(?i)\s*\[M2\]", source.data))


def read(source: Source) -> Pattern:
    header = Header(source)
    lines, offsets = _read_lines(header)
    header.read_remarked_rules()
    nodes = _NodeList(source, lines, offsets)
    cells, *ages = map(TreeStore.centred, nodes.planes(header.states, history=header.history))
    return header.pattern(Grid(cells, ages), Hint(has_position=True), Origin.CENTRE)


def _read_lines(header: Header) -> tuple[list[bytes], list[int]]:
    """Reads the header, and returns the lines that are nodes, with their offsets."""
    source = header.source
    lines = []
    offsets = []
    for offset, line in source.lines():
        if _NODE.match(line):
            lines.append(line)
            offsets.append(offset)
        elif line[:4].upper() == b"[M2]":
            header.read_opening()
            header.topology = PLANE if b"edges=none" in line.lower() else None
        elif line.startswith(b"#"):
            _read_note(header, line[1:].decode())
        else:
            raise LifebatchError(f"{brief(line.decode())!r} is neither an 8x8 leaf nor a node")
    return lines, offsets


def _read_note(header: Header, note: str) -> None:
    header.source.count_note()
    tag, _, text = note.expandtabs(1).partition(" ")
    if re.fullmatch(r"G\d+", note) or (note[:1] == "R" and looks_like_rule(note[1:])):
        tag = note[0]
        text = note[1:]
    if tag.upper() == "R":
        header.read_noted_rule(text)
    elif tag.upper() == "G":
        header.read_generation(text.strip())
    elif tag == "FRAMES":
        raise LifebatchError(f"a timeline: {SEVERAL}")
    else:
        header.read_comment(text if tag.upper() in ("C", "D") else note)


class _NodeList:
    """Every node's level and children, by its number in the file."""

    def __init__(self, source: Source, lines: list[bytes], offsets: list[int]) -> None:
        self._source = source
        self._offsets = offsets
        # Node 0 is the empty square. A leaf's marks all sort below the digits.
        self.is_leaf = np.array([False, *(line[0] < ord("0") for line in lines)])
        fields = np.zeros((len(lines) + 1, 5), np.int64)
        branches = b"\n".join([b"0 0 0 0 0", *(line for line in lines if line[0] >= ord("0"))])
        fields[~self.is_leaf] = number_arrays.integers(source, branches).reshape(-1, 5)
        fields[self.is_leaf, 0] = LEAF_LEVEL
        self.level = fields[:, 0]
        self.children = fields[:, 1:]
        self._drawn = np.zeros(len(fields), np.uint64)
        self._drawn[self.is_leaf] = _leaves([line for line in lines if line[0] < ord("0")])

    def planes(self, count: int, *, history: bool) -> list[Quadtree]:
        """The live cells, and then each bit of their ages."""
        self._check_links()
        states = np.where((self.level == 1)[:, None], self.children, 0)
        if history:
            self._refuse(states == 6, "History's state 6 cannot be run by a two-state rule")
        self._refuse(states >= (6 if history else count), "a cell has a state that the rule lacks")
        if history:
            states = states & 1  # History's odd states are the live ones.
        ages = np.maximum(states - 1, 0)
        bits = (ages >> bit & 1 for bit in range(int(ages.max()).bit_length()))
        blank = np.zeros_like(self._drawn)
        return [self._tree(self._drawn, states > 0), *(self._tree(blank, lit) for lit in bits)]

    def _tree(self, drawn: Words, lit: Table) -> Quadtree:
        """From the 8x8 leaves, and the cells of the nodes of level 1."""
        cells = drawn.copy()
        levels = self.level.copy()
        # Nodes of up to 8x8 cells are painted into words, and so become leaves.
        for level in range(1, LEAF_LEVEL + 1):
            members = np.flatnonzero((levels == level) & ~self.is_leaf)
            parts = lit[members] if level == 1 else cells[self.children[members]]
            shifts = _QUARTERS << (level - 1)
            cells[members] = np.bitwise_or.reduce(parts.astype(np.uint64) << shifts, axis=1)
        if 0 < levels[-1] < LEAF_LEVEL:
            # A root that is smaller than a leaf is put at the centre of one.
            margin = 4 - (1 << int(levels[-1])) // 2
            cells[-1] <<= np.uint64(_DIAGONAL_STEP * margin)
            levels[-1] = LEAF_LEVEL
        # The file numbers all its nodes together, but a quadtree numbers each level apart.
        index = np.zeros(len(levels), np.int64)
        by_level = []
        for level in range(LEAF_LEVEL, max(int(levels[-1]), LEAF_LEVEL) + 1):
            members = np.append(0, np.flatnonzero(levels == level))
            index[members] = np.arange(len(members))
            by_level.append(members)
        leaves, *branches = by_level
        return Quadtree(cells[leaves], [index[self.children[nodes]] for nodes in branches])

    def _check_links(self) -> None:
        number = np.arange(len(self.level))
        self._refuse(
            self.level > MAX_LEVEL, f"a level is past the limit of {MAX_LEVEL}", LimitError
        )
        self._refuse((self.level < 1) & (number > 0), "a node cannot have level 0")
        links = np.where((self.level > 1)[:, None], self.children, 0)
        self._refuse(
            (links > 0) & (links >= number[:, None]), "a child does not come before its parent"
        )
        misfit = (links > 0) & (self.level[links] != self.level[:, None] - 1)
        self._refuse(misfit, "a child is not one level below its parent")
        is_used = np.isin(number, links) | (number == 0) | (number == number[-1])
        if not is_used.all():
            self._source.go_to(self._offsets[-1])
            raise LifebatchError("cut short, or the last node is not the root of all the others")

    def _refuse(
        self, wrong: Bools, message: str, error: type[LifebatchError] = LifebatchError
    ) -> None:
        if wrong.any():
            first_node = int(np.nonzero(wrong)[0][0])
            self._source.go_to(self._offsets[first_node - 1])
            raise error(message)


def _leaves(lines: list[bytes]) -> Words:
    """Each star's bit comes from the break before it, which is a ``$`` or the start of a leaf."""
    leaves = np.zeros(len(lines), np.uint64)
    for first in range(0, len(lines), CHUNK):
        marks = np.frombuffer(b"\n" + b"\n".join(lines[first : first + CHUNK]), np.uint8)
        breaks = np.flatnonzero(marks <= ord("$"))
        starts_leaf = marks[breaks] == ord("\n")
        leaf = np.cumsum(starts_leaf) - 1
        row = np.arange(len(breaks)) - np.flatnonzero(starts_leaf)[leaf]
        stars = np.flatnonzero(marks == ord("*"))
        before = np.searchsorted(breaks, stars) - 1
        bit = 8 * row[before] + stars - breaks[before] - 1
        np.add.at(leaves, first + leaf[before], np.uint64(1) << bit.astype(np.uint64))
    return leaves


def write(pattern: Pattern) -> Iterator[bytes]:
    lines = [f"[M2] (lifebatch){' Edges=none' if pattern.topology == PLANE else ''}"]
    lines += [f"#R {rule_and_grid(pattern)}", f"#G {pattern.generation}"]
    yield "\n".join([*lines, *(f"#C {note}" for note in comment_lines(pattern)), ""]).encode()
    x, y = golly_origin(pattern)
    grid = pattern.grid.moved(-x, -y)
    # Golly runs every rule table on a many-state engine, which reads no leaves.
    has_states = pattern.rule.states > 2 or pattern.rule.family.is_from_a_file
    yield from _state_lines(grid) if has_states else _two_state_lines(grid)


def _two_state_lines(grid: Grid) -> Iterator[bytes]:
    tree = canonical_tree(grid.store, LEAF_LEVEL + 1)
    drawn_rows = np.array(_ROWS, "S9").view(np.uint8).reshape(256, 9)
    for first in range(1, len(tree.leaves), CHUNK):
        rows = tree.leaves[first : first + CHUNK].view(np.uint8).reshape(-1, 8)
        is_needed = np.logical_or.accumulate(rows[:, ::-1], axis=1)[:, ::-1]
        yield number_arrays.records(
            (drawn_rows[rows] * is_needed[..., None]).reshape(-1, 72), b"\n"
        )
    yield from _levels_above(LEAF_LEVEL, len(tree.leaves) - 1, tree.branches)


def _state_lines(grid: Grid) -> Iterator[bytes]:
    tree = tree_of_states(grid, LEAF_LEVEL + 1)
    squares = tree.leaves
    levels = []
    # Each 8x8 leaf is cut up into the three levels of nodes that the file has in its place.
    for half in (4, 2, 1):
        fours = squares.reshape(-1, half, 2, half, 2).swapaxes(2, 3).reshape(-1, 4)
        level, squares = numbered(fours)
        levels.append(level.astype(np.int64))
    yield _branch_lines(1, levels[0][1:])
    branches = [*levels[1:], squares[tree.branches[0]], *tree.branches[1:]]
    yield from _levels_above(1, len(levels[0]) - 1, branches)


def _levels_above(lowest: int, count: int, branches: Sequence[Ints]) -> Iterator[bytes]:
    """``count`` is how many nodes of the lowest level were written, which these lines follow."""
    before = 0  # The lines that come before the level below.
    below = count
    for level, children in enumerate(branches, lowest + 1):
        yield _branch_lines(level, np.where(children, children + before, 0)[1:])
        before += below
        below = len(children) - 1


def _branch_lines(level: int, children: Ints) -> bytes:
    fields = (field for child in children.T for field in (b" ", number_arrays.digits(child)))
    return number_arrays.records(b"%d" % level, *fields, b"\n")
