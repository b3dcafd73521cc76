"""JSON: a matrix, row strings or a list of cells, bare or inside an object."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import starmap
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifebatch.core import PLANE, Box, Topology
from lifebatch.core.cells import Ints
from lifebatch.core.cells.bit_store import unpack
from lifebatch.core.cells.run_store import cells_of, spread
from lifebatch.core.cells.states import state_runs
from lifebatch.core.topology import LETTERS
from lifebatch.errors import LifebatchError, LimitError, brief, suggest
from lifebatch.formats import number_arrays
from lifebatch.formats.header import Header, Origin, rule_and_grid
from lifebatch.formats.json import cells as json_cells
from lifebatch.formats.json import settings
from lifebatch.formats.json.cells import LIST_KEYS, MATRIX_KEYS, Block, Reading, whole
from lifebatch.formats.source import SEVERAL, Source
from lifebatch.limits import MAX_DIGITS, MAX_JSON_BYTES, check_generation
from lifebatch.patterns import LIFE, Form, Pattern

LARGE_BYTES = 1 << 19
SMALL_CELLS = 1 << 14
_SIZE_KEYS = (("width", "height"), ("columns", "rows"), ("cols", "rows"))
# A program's assignment, such as "board = [[", names the array as a key would.
_OPENING = re.compile(
    rb"""(?x)
    \s*+
    (?: (?:(?:const|let|var)[ ]++)? (?P<variable>[A-Za-z_]\w*+) [ \t]*+ = \s*+ (?=\[|\{\s*+\() )?
    (?=[\[{])
    """
)
_TUPLES = rb"[\[{](?:\s*+\(\s*+-?\d++\s*+,\s*+-?\d++\s*+\)\s*+,?)++\s*+[\]}]"
_AS_BRACKETS = bytes.maketrans(b"(){}", b"[][]")
# An item is a list or an object with no other inside it.
_FLAT = rb'(?:[^][{}"]++|"[^][{}"\\]*+")*+'
_ITEM = rb"(?:\[%s\]|\{%s\})" % (_FLAT, _FLAT)
_STRING = rb'"(?:[^"\\]++|\\.)*+"?'
# Strings are matched too, so that brackets inside them are passed over.
_STRING_OR_ITEMS = rb"%s|(?P<items>%s(?:\s*+,\s*+%s){1,999}+)" % (_STRING, _ITEM, _ITEM)
_WRAPPER = b'{"\\u0000":[%s]}'
_KNOWN_KEYS = {
    *MATRIX_KEYS, *LIST_KEYS, *(key for pair in _SIZE_KEYS for key in pair),
    *settings.RULE_KEYS, *settings.WRAP_KEYS, "generation", "edges", "table",
}  # fmt: skip


def recognises(source: Source) -> bool:
    return bool(_OPENING.match(source.data))


def read(source: Source) -> Pattern:
    document = _parse(source)
    fields = document if isinstance(document, dict) else {"": document}
    key = _key_of_cells(fields)
    header = _header(source, fields)
    wraps = settings.read_wrapping(fields)
    settings.warn_of_unused(source, fields)
    size, orders = _size(fields)
    is_our_own = {"version", "population", "cells"} <= fields.keys()
    if source.options.is_row_first and not (orders or is_our_own):
        orders = {"yx"}
    edges = _edges(fields, wraps, header.topology, size)
    has_states = max(header.states, (header.rule or LIFE).states) > 2
    lists_states = has_states and fields.get("version") == 2
    reading = Reading(key, orders, source.options, header.states, lists_states)
    grid, hint = json_cells.read(fields[key], reading)
    if size and hint.form is Form.BOARD and hint.drawn != size:
        raise LifebatchError(
            f"the matrix is {hint.drawn.size_text}, but the size is {size.size_text}"
        )
    if edges == "none":
        header.topology = PLANE
    elif size and not header.topology:
        header.topology = Topology(edges, size.width, size.height)
    in_place = size or (hint.form is Form.CELL_LIST and min(grid.bounds.x, grid.bounds.y) >= 0)
    origin = Origin.CORNER if in_place else Origin.UNPLACED
    has_edges = "edges" in fields or wraps is not None
    return header.pattern(grid, hint._replace(edges=edges, has_edges=has_edges), origin)


def _key_of_cells(fields: dict[str, Any]) -> str:
    """The array that has a usual key, or else the only array that could be cells."""
    arrays = [key for key, value in fields.items() if isinstance(value, list)]
    usual = [key for key in ("", *MATRIX_KEYS, *LIST_KEYS) if key in arrays]
    keys = usual or [key for key in arrays if key not in ("comments", *settings.OPTION_FOR_KEY)]
    if not keys:
        raise LifebatchError("no cells in the JSON: put an array under 'cells' or 'grid'")
    if len(keys) > 1:
        raise LifebatchError(f"the cells could be {keys[0]!r} or {keys[1]!r}; keep only one")
    return keys[0]


def _as_json(data: bytes) -> bytes:
    """Rewrites what a program holds or prints: an assignment, ``True``, or pairs in parentheses."""
    if b'"' not in data:
        data = data.lower()
    opening = _OPENING.match(data)
    assert opening
    key = opening["variable"]
    array = data[opening.end() :].rstrip(b"; \t\n")
    if re.fullmatch(_TUPLES, array):  # Python's pairs are never the rows of a matrix.
        key = b"alive"
        array = array[:-1].rstrip(b", \t\n").translate(_AS_BRACKETS) + b"]"
    if not key:
        return data
    line_ends = b"\n" * opening[0].count(b"\n")  # These keep an error's line number right.
    return b'%s{"%s":%s}' % (line_ends, key, array)


def _parse(source: Source) -> Any:
    try:
        return json.loads(_in_blocks(_as_json(source.data)).decode(), object_pairs_hook=_fields)
    except json.JSONDecodeError as error:
        source.line = error.lineno
        if error.msg == "Extra data" and error.doc[error.pos] in "[{":
            raise LifebatchError(f"more than one JSON value, or {SEVERAL}") from None
        raise LifebatchError(f"not valid JSON: {error.msg} (column {error.colno})") from None
    except RecursionError:
        raise LimitError("the JSON is nested past the parser's limit of depth") from None
    except ValueError:
        raise LimitError(f"a number is past the limit of {MAX_DIGITS} digits") from None


def _in_blocks(data: bytes) -> bytes:
    """Wraps each thousand items of a large file in an object, of which ``_fields`` makes a block.

    Otherwise the parser would hold ten million lists, and hear no signal until it had made them.
    """
    if len(data) < LARGE_BYTES:
        return data
    return re.sub(_STRING_OR_ITEMS, _wrapped, data)


def _wrapped(run: re.Match[bytes]) -> bytes:
    if not run["items"]:
        return run[0]
    if len(run[0]) < LARGE_BYTES:
        return _WRAPPER % run[0]
    # The rows of a wide matrix are a block each.
    return re.sub(_ITEM, lambda item: _WRAPPER % item[0], run[0])


def _fields(pairs: list[tuple[str, Any]]) -> dict[str, Any] | Block:
    """An object with its keys in lower case and its nulls left out, or a wrapper's block."""
    if len(pairs) == 1:
        key, items = pairs[0]
        if key == "\0" and isinstance(items, list):
            return Block(items or [None])  # Only the file itself can hold an empty one: a fault.
    fields = {key.lower(): value for key, value in pairs if value is not None}
    if len(fields) < len(pairs):
        for key, value in pairs:
            name = key.lower()
            if name in _KNOWN_KEYS | {"x", "y"} and value is not None and value != fields[name]:
                raise LifebatchError(f"the key {key!r} is given twice, with different values")
    return fields


def _header(source: Source, fields: dict[str, Any]) -> Header:
    header = Header(source)
    settings.read_rule(header, fields)
    if "generation" in fields:
        header.generation = check_generation(whole(fields["generation"], "the generation"))
    header.name = str(fields.get("name", ""))
    comments = fields.get("comments", [])
    header.comments = list(map(str, comments if isinstance(comments, list) else [comments]))
    return header


def _size(fields: dict[str, Any]) -> tuple[Box | None, set[str]]:
    """The size, and each order of a pair that its keys imply."""
    given = [keys for keys in _SIZE_KEYS if all(key in fields for key in keys)]
    for across, down in _SIZE_KEYS:
        for key, partner in ((across, down), (down, across)):
            if key in fields and not given:
                raise LifebatchError(f"the size has {key!r} but not {partner!r}")
    sizes = {Box(0, 0, *(whole(fields[key], repr(key)) for key in keys)) for keys in given}
    if len(sizes) > 1:
        raise LifebatchError(
            f"the size could be {' or '.join(sorted(box.size_text for box in sizes))}"
        )
    if sizes and not any(sizes):
        raise LifebatchError(f"a grid is at least 1x1, not {sizes.pop().size_text}")
    orders = {"xy" if across == "width" else "yx" for across, _ in given}
    return next(iter(sizes), None), orders


def _edges(
    fields: dict[str, Any], wraps: bool | None, suffix: Topology | None, size: Box | None
) -> str:
    unnamed = "dead" if wraps is False else "wrap"
    edges = str(fields.get("edges", suffix.edges if suffix else unnamed)).lower()
    if wraps is not None and wraps == (edges in ("dead", "none")):
        raise LifebatchError(f"the edges are {edges!r}, but another key says otherwise")
    if edges not in ("wrap", "dead", "none") and not (suffix and edges in LETTERS):
        known = suggest(edges, ("wrap", "dead", "none"))
        raise LifebatchError(f"unknown edges {brief(edges)!r}; {known}")
    if suffix and (edges != suffix.edges or size not in (None, suffix.box)):
        raise LifebatchError("the rule's grid suffix disagrees with the size or the edges")
    return edges


def least_bytes(pattern: Pattern) -> int:
    if _small_grid(pattern):
        return 0
    punctuation = "[, ], " if pattern.rule.states == 2 else "[, , 1], "
    return number_arrays.least_listed_bytes(pattern.grid, len(punctuation), MAX_JSON_BYTES)


def write(pattern: Pattern) -> Iterator[bytes]:
    topology = pattern.topology
    fields: dict[str, object] = {"version": 1 if pattern.rule.states == 2 else 2}
    if pattern.name:
        fields["name"] = pattern.name
    if pattern.comments:
        fields["comments"] = pattern.comments
    if topology and topology.box:
        fields |= {"width": topology.width, "height": topology.height}
    if topology or pattern.hint_or_default.edges != "wrap":
        fields["edges"] = topology.edges if topology else pattern.hint_or_default.edges
    # Only a suffix can say how a twisted or shifted grid is joined.
    fields["rule"] = (
        rule_and_grid(pattern) if topology and not topology.is_plain else str(pattern.rule)
    )
    fields |= {"generation": pattern.generation, "population": pattern.grid.population}
    yield json.dumps(fields).removesuffix("}").encode() + b', "cells": ['
    for index, pairs in enumerate(_pairs(pattern)):
        yield pairs if index else pairs.removeprefix(b", ")
    table = pattern.rule.family.carried_text
    yield b'], "table": %s}\n' % json.dumps(table).encode() if table else b"]}\n"


def _pairs(pattern: Pattern) -> Iterator[bytes]:
    if pattern.rule.states > 2:
        for runs, states in state_runs(pattern.grid):
            x = spread(runs.x, runs.length)
            y, state = np.repeat([runs.y, states], runs.length, axis=1)
            yield _spelled(x, y, state)
    elif box := _small_grid(pattern):
        live = unpack(pattern.grid.packed(box), box.width).view(np.bool_).ravel().nonzero()
        yield _spelled_cells(box.width, box.height)[live].tobytes().translate(None, b"\0")
    else:
        yield from starmap(_spelled, cells_of(pattern.grid.runs()))


def _spelled(x: Ints, *others: Ints) -> bytes:
    rest = (field for numbers in others for field in (b", ", number_arrays.digits(numbers)))
    return number_arrays.records(b", [", number_arrays.digits(x), *rest, b"]")


def _small_grid(pattern: Pattern) -> Box | None:
    """The grid, if it is so small that it is quickest to spell all its cells and pick the live."""
    box = pattern.topology.box if pattern.topology else None
    return box if box and box.area <= SMALL_CELLS else None


@lru_cache(maxsize=4)
def _spelled_cells(width: int, height: int) -> NDArray[np.bytes_]:
    y, x = np.divmod(np.arange(width * height), width)
    return np.array(re.findall(rb".*?\]", _spelled(x, y)), "S16")
