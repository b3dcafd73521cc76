"""Writes text: comments, a line that states the run, and a mark for each cell."""

import re
from collections.abc import Iterator

import numpy as np

from lifebatch.core import PLANE, Box
from lifebatch.core.cells import Grid, Words
from lifebatch.core.cells.bit_store import unpack
from lifebatch.core.cells.states import state_bands
from lifebatch.formats.header import comment_lines, rule_and_grid
from lifebatch.formats.source import MARKS
from lifebatch.limits import MAX_FILE_BYTES
from lifebatch.patterns import Pattern

FEW_WORDS = 20
BAND_CELLS = 1 << 18

# The comment that makes a file a run's own. It is compiled only when it is first used.
STATE_NOTE = r"""(?aix)
    \s* generation \s+ (?P<generation>\d+)
    \s*,\s* rule \s+ (?P<rule>\S+?)
    (?: \s*,\s* plane \s+ at \s+ (?P<x>-?\d+) \s*,\s* (?P<y>-?\d+) )?
    \s*
"""


def shown(pattern: Pattern) -> Box:
    """The box that is drawn."""
    return pattern.box if pattern.topology else pattern.grid.bounds


def least_bytes(pattern: Pattern) -> int:
    box = shown(pattern)
    return (box.width + 1) * box.height


def write(pattern: Pattern, alive: str = "O", dead: str = ".") -> Iterator[bytes]:
    box = shown(pattern)
    notes = [_comment(note) for note in comment_lines(pattern)]
    place = f", plane at {box.x},{box.y}" if pattern.topology == PLANE else ""
    notes.append(f"! generation {pattern.generation}, rule {rule_and_grid(pattern)}{place}\n")
    yield "".join(notes).encode()
    yield from drawn_rows(pattern.grid, box, alive, dead)
    if table := pattern.rule.family.carried_text:
        lines = table.removesuffix("\n").split("\n")
        yield "".join(f"!| {line}".rstrip() + "\n" for line in lines).encode()


def _comment(note: str) -> str:
    # A second mark keeps a comment from being read back as the state of a run, or as its table.
    looks_like_state = "generation" in note.lower() and re.fullmatch(STATE_NOTE, note)
    looks_like_table = note.startswith("| @RULE ")
    return f"!!{note}\n" if looks_like_state or looks_like_table else f"!{note}\n"


def digest(pattern: Pattern) -> str | None:
    """The SHA-256 of the text's rows, or None if they are too large to be written."""
    import hashlib  # It loads OpenSSL, which is heavy.

    if least_bytes(pattern) > MAX_FILE_BYTES:
        return None
    hashed = hashlib.sha256()
    for piece in drawn_rows(pattern.grid, shown(pattern)):
        hashed.update(piece)
    return hashed.hexdigest()


def drawn_rows(grid: Grid, box: Box, alive: str = "O", dead: str = ".") -> Iterator[bytes]:
    if grid.ages:
        # Text holds no state past its marks, but a digest must still tell them apart.
        marks = dead + alive + MARKS[2:] + "".join(map(chr, range(256 + len(MARKS), 512)))
        codes = np.frombuffer(marks.encode("utf-32-le"), "<u4")
        for states in state_bands(grid, box):
            rows = codes.take(states)
            rows[:, -1] = ord("\n")
            yield rows.tobytes().decode("utf-32-le").encode()
    else:
        yield from _two_state_rows(grid.packed(box), box, alive, dead)


def _two_state_rows(words: Words, box: Box, alive: str, dead: str) -> Iterator[bytes]:
    step = max(1, BAND_CELLS // (box.width + 1))
    # NumPy is faster for many cells, but only if each mark is one byte.
    by_arithmetic = words.size > FEW_WORDS and (alive + dead).isascii()
    for top in range(0, box.height, step):
        cells = unpack(words[top : top + step], box.width + 1)
        if by_arithmetic:
            # In place, and modulo 256, this turns each 1 into one mark and each 0 into the other.
            cells *= (ord(alive) - ord(dead)) % 256
            cells += ord(dead)
        cells[:, -1] = ord("\n")
        rows = cells.tobytes()
        if by_arithmetic:
            yield rows
        else:
            yield rows.replace(b"\0", dead.encode()).replace(b"\1", alive.encode())
