"""A ``Pattern`` to the bytes of a file, with the checks that every format shares.

A codec only writes. What its format cannot hold is refused here, or named in a warning.
"""

from collections.abc import Iterator
from dataclasses import replace

from lifebatch.errors import LifebatchError, LimitError, Warn, python_warning
from lifebatch.formats import Format, format_named
from lifebatch.formats.rule_names import check_rule_name
from lifebatch.formats.source import MARKS, check_mark
from lifebatch.limits import in_bytes
from lifebatch.patterns import Pattern
from lifebatch.patterns.pattern import check_is_pattern


def encode(
    pattern: Pattern, format: str, *, alive: str = "O", dead: str = ".", warn: Warn = python_warning
) -> Iterator[bytes]:
    """A pattern's file, in pieces. ``format`` is a name or an extension; the marks are for text.

    What is plainly too large for the format is refused at once, before any piece is made.
    """
    check_is_pattern(pattern)
    chosen = format_named(format)
    _check_marks(alive, dead, pattern.rule.states if chosen.takes_marks else 2)
    if pattern.rule.states > chosen.max_states:
        raise LifebatchError(
            f"{chosen.name} holds {chosen.max_states} states, and the rule {pattern.rule} has "
            f"{pattern.rule.states}; write RLE instead, with .rle or --to rle"
        )
    names_rule_alone = not (chosen.carries_tables or chosen.holds_only_cells)
    if names_rule_alone and pattern.rule.family.carried_text:
        raise LifebatchError(
            f"{chosen.name} has no room for the seed's own table, {pattern.rule}; "
            "write RLE instead, with .rle or --to rle"
        )
    topology = pattern.stated_topology
    if topology != pattern.topology:
        pattern = replace(pattern, topology=topology)
    if chosen.least_bytes(pattern) > chosen.max_bytes:
        raise _too_large(chosen, pattern)
    if lost := dropped_by(chosen, pattern):
        warn(f"{chosen.name} drops {', '.join(lost)}, for which it has no room")
    marks = {"alive": alive, "dead": dead} if chosen.takes_marks else {}
    return _within_limit(chosen.codec.write(pattern, **marks), chosen, pattern)


def dropped_by(format: Format, pattern: Pattern) -> list[str]:
    """Only JSON can name the edges of a grid that has no size yet."""
    has_edges_alone = not pattern.topology and pattern.hint_or_default.edges == "dead"
    edges = ["the dead edges"] if has_edges_alone and format.name != "json" else []
    return format.dropped(pattern) + edges


def file_at(path: str, pattern: Pattern, format: str, warn: Warn) -> Iterator[bytes]:
    """As ``encode``, for a file whose place is known."""
    pieces = encode(pattern, format, warn=warn)
    check_rule_name(pattern.rule, path, format, warn)
    return pieces


def _within_limit(pieces: Iterator[bytes], format: Format, pattern: Pattern) -> Iterator[bytes]:
    size = 0
    for piece in pieces:
        size += len(piece)
        if size > format.max_bytes:
            raise _too_large(format, pattern)
        yield piece


def _too_large(format: Format, pattern: Pattern) -> LimitError:
    return LimitError(
        f"one generation as {format.name} is past the limit of {in_bytes(format.max_bytes)}; "
        f"write {_roomier(format, pattern)} instead, or draw a part as a .png, with --view"
    )


def _roomier(refused: Format, pattern: Pattern) -> str:
    """What to write in place of a refused format, leaving out what would be refused too."""
    if refused.name == "macrocell":
        return "--stats"
    rle = format_named("rle")
    choices = []
    # The estimate is a lower bound, so RLE is offered only with room to spare.
    if refused.name != "rle" and rle.least_bytes(pattern) <= rle.max_bytes // 4:
        choices.append(".rle")
    if not pattern.rule.family.carried_text:
        choices.append(".mc")
    return " or ".join(choices) or "--stats"


def _check_marks(alive: str, dead: str, states: int) -> None:
    for mark in (alive, dead):
        check_mark(mark)
        if mark in MARKS[2:states]:
            raise LifebatchError(
                f"{mark!r} is the mark of state {MARKS.index(mark)}; choose another"
            )
    if alive == dead:
        raise LifebatchError(f"live and dead cells cannot both be {alive!r}")
