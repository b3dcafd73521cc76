"""Tells a text file's comments from its rows, which is hard only because ``#`` starts either."""

from typing import NamedTuple

from lifebatch.formats.plaintext.marks import BLOCK, DEAD, LIVE, SEPARATORS, marks_in


class Note(NamedTuple):
    line: int
    mark: str
    text: str
    rows_above: int  # not counting empty ones


def sorted_lines(data: bytes) -> tuple[list[bytes], list[int], list[Note]]:
    """The drawing's rows, their line numbers, and the comments."""
    lines = data.removesuffix(b"\n").split(b"\n")
    stripped = [line.strip() for line in lines]
    comments = {index for index, line in enumerate(stripped) if line.startswith(b"!")}
    if hashed := [index for index, line in enumerate(stripped) if line.startswith(b"#")]:
        plain = b"".join(line for line in stripped if not line.startswith((b"!", b"#")))
        live, dead = marks_in(plain.replace(BLOCK, b"O"), LIVE), marks_in(plain, DEAD)
        worded = {index for index in hashed if _holds_words(stripped[index], live, dead)}
        comments |= worded | _banners(stripped, worded, is_mark=b"#" in live or not live)
    rows, numbers, notes, filled = [], [], [], 0
    for index, line in enumerate(stripped):
        if index in comments:
            notes.append(Note(index + 1, chr(line[0]), line[1:].decode(), filled))
        else:
            rows.append(lines[index])
            numbers.append(index + 1)
            filled += bool(line)
    return rows, numbers, notes


def _holds_words(line: bytes, live: bytes, dead: bytes) -> bool:
    """``live`` and ``dead`` are the marks that the drawing's other rows use."""
    words = line.strip(b"#").replace(BLOCK, b"O")
    if words.startswith(b" "):
        cells = b"#" + live if b"#" in live else b"" if live else LIVE
        return bool(words.translate(None, cells + (dead or DEAD) + SEPARATORS))
    # A row with a slip in it is mostly marks. It must be refused, not dropped as a comment.
    foreign = words.translate(None, LIVE + DEAD + SEPARATORS)
    if not foreign or words[0] in dead:
        return False
    return words[0] in DEAD or len(foreign) > len(words) // 3


def _banners(lines: list[bytes], worded: set[int], *, is_mark: bool) -> set[int]:
    """Lines of hashes alone that touch a comment.

    Where they could be rows, they count only above the drawing, and below a comment only if the
    same line is above one.
    """
    drawing = next((i for i, line in enumerate(lines) if line[:1] not in b"#!"), len(lines))
    bare = {i for i in range(drawing if is_mark else len(lines)) if set(lines[i]) == set(b"#")}
    above: set[int] = set()
    for index in sorted(bare, reverse=True):
        if index + 1 in worded or index + 1 in above:
            above.add(index)
    openers = {lines[index] for index in above}
    return above | {i for i in bare if i - 1 in worded and (not is_mark or lines[i] in openers)}
