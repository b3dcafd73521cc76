"""Finds a seed's own rule table, which goes with its cells into whatever is written of them.

RLE has it after the ``!``, as Golly does. Text has it below the rows, with a margin that makes each
line a comment, and JSON has it as one string, under ``table``.
"""

import json
import re
from contextlib import suppress
from typing import NamedTuple

from lifebatch.formats import decoding
from lifebatch.formats.source import may_hold_a_rule

_IN_TEXT = rb"(?m)^!\| @RULE .*+(?:\n!\|.*+)*+"
_MARGIN = rb"(?m)^!\| ?"
_IN_JSON = rb'(?i)"table"\s*+:\s*+("@RULE (?:[^"\\]++|\\.)*+")'


class Tables(NamedTuple):
    """Text in which each of a file's own tables starts with its ``@RULE`` line."""

    data: bytes
    lines_above: int | None  # This is None if its lines are not lines of the file.


def tables_in(data: bytes) -> Tables:
    if re.match(rb"\s*+\{", data):
        return Tables(_json_table(data), None)
    if found := re.search(_IN_TEXT, data):
        return Tables(re.sub(_MARGIN, b"", found[0]), data.count(b"\n", 0, found.start()))
    return Tables(data, 0)


def _json_table(data: bytes) -> bytes:
    if found := re.search(_IN_JSON, data):
        with suppress(json.JSONDecodeError):  # The reader of the whole file will report it.
            return decoding.plain_text(json.loads(found[1]).encode(errors="replace"))
    return b""


def text_without_table(data: bytes) -> bytes:
    found = may_hold_a_rule(data) and re.search(_IN_TEXT, data)
    return data[: found.start()] + data[found.end() + 1 :] if found else data


def tidied(section: str, name: str) -> str:
    """A ``@RULE`` section as it is carried. Golly wants the header's very name, and no indent."""
    _, *lines = section.strip().split("\n")
    return "".join(f"{line.rstrip()}\n" for line in (f"@RULE {name}", *lines))
