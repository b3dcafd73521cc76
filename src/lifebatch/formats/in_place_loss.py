"""Keeps a file that is written over itself from being replaced by less than it held."""

from functools import partial

from lifebatch import formats
from lifebatch.core.cells import NO_CELLS
from lifebatch.errors import LifebatchError
from lifebatch.files import decoding, is_direct
from lifebatch.files.claims import UnwritableError
from lifebatch.formats import Format
from lifebatch.formats.own_table import count_tables
from lifebatch.formats.source import ReadOptions
from lifebatch.formats.writing import dropped_by
from lifebatch.patterns import LIFE, Pattern


def check_may_replace(path: str, format: Format, options: ReadOptions, rule_name: str = "") -> None:
    """Cells, a spelled rule or a grid that the user asked to change do not count as lost."""
    if is_direct(path):
        return
    try:
        data = decoding.gunzipped(formats.load(path))
        pattern, own_format = formats.decode(
            path, partial(bytes, data), lambda _: None, options, rule_name=rule_name
        )
    except LifebatchError:
        return  # Whoever reads it next will say what is wrong, and then nothing is written.
    lost = [*pattern.hint_or_default.left_out, *dropped_by(format, _essence(pattern))]
    held = b"" if own_format.is_binary else decoding.plain_text(data)
    kept = pattern.rule.family.carried_text.encode() if format.carries_tables else b""
    if count_tables(held) > count_tables(kept):
        lost.insert(0, "its rule table")
    if lost:
        raise UnwritableError(f"{path}: {' and '.join(lost)} would be lost; write to another file")


def _essence(pattern: Pattern) -> Pattern:
    """With no more than the rule and the grid that its file states."""
    hint = pattern.hint_or_default
    rule = pattern.rule if hint.has_rule else LIFE
    return Pattern(grid=NO_CELLS, rule=rule, topology=pattern.stated_topology, hint=hint)
