"""Finds a seed's own rule table, which goes with its cells into whatever is written of them.

RLE has it after the ``!``, as Golly does. Text has it below the rows, with a margin that makes each
line a comment, and JSON has it as one string, under ``table``.
"""

import re
from collections.abc import Iterator
from contextlib import suppress

from lifebatch.core.rules.family import Family
from lifebatch.files import decoding
from lifebatch.formats.source import Source
from lifebatch.patterns import Rule
from lifebatch.patterns.rule import rule_from
from lifebatch.rulefiles import RuleFiles, carrying, rule_named, sections
from lifebatch.rulefiles.lines import LineError
from lifebatch.rulefiles.sections import RULE_HEADING, may_hold_a_rule, tidied

_IN_TEXT = rb"(?m)^!\| @RULE .*+(?:\n!\|.*+)*+"
_MARGIN = rb"(?m)^!\| ?"
_IN_JSON = rb'(?i)"table"\s*+:\s*+("@RULE (?:[^"\\]++|\\.)*+")'


def _tables_in(data: bytes) -> tuple[bytes, int | None]:
    """Text in which each table starts with its ``@RULE`` line, and the file's lines above it.

    That count is None if the text's lines are not lines of the file.
    """
    if re.match(rb"\s*+\{", data):
        return _json_table(data), None
    if found := re.search(_IN_TEXT, data):
        return re.sub(_MARGIN, b"", found[0]), data.count(b"\n", 0, found.start())
    return data, 0


def count_tables(data: bytes) -> int:
    return len(re.findall(RULE_HEADING, _tables_in(data)[0])) if may_hold_a_rule(data) else 0


def _json_table(data: bytes) -> bytes:
    import json

    if found := re.search(_IN_JSON, data):
        with suppress(json.JSONDecodeError):  # The reader of the whole file will report it.
            return decoding.plain_text(json.loads(found[1]).encode(errors="replace"))
    return b""


def text_without_table(data: bytes) -> bytes:
    found = may_hold_a_rule(data) and re.search(_IN_TEXT, data)
    return data[: found.start()] + data[found.end() + 1 :] if found else data


def rule_meant(rule_files: RuleFiles, source: Source, text: str) -> Rule:
    """What a rule's name or spelling means to a seed. Its own table comes before any other."""
    own = _own_rule(source, text, rule_files) if may_hold_a_rule(source.data) else None
    return rule_from(own or rule_named(text, rule_files))


def _own_rule(source: Source, name: str, rule_files: RuleFiles) -> Family | None:
    data, lines_above = _tables_in(source.data)
    for start, end in _own_definitions(data, name):
        sections.check_size(end - start)
        text = tidied(data[start:end].decode(), name)
        try:
            family = sections.read(text, name, rule_files.shared_colours(name, text))
        except LineError as fault:
            if lines_above is None:
                raise type(fault.error)(f"its table's line {fault.number}: {fault.error}") from None
            source.line = lines_above + data.count(b"\n", 0, start) + fault.number
            raise fault.error from None
        if family:
            return carrying(family, text)
    return None


def _own_definitions(data: bytes, name: str) -> Iterator[tuple[int, int]]:
    """Where each ``@RULE`` of that name starts and ends."""
    heading = re.compile(RULE_HEADING)
    for found in heading.finditer(data):
        if found[1].lower() == name.lower().encode() and name.isprintable():
            # One that is indented further is in this one's prose.
            indent = found[0].index(b"@")
            later = heading.finditer(data, found.end())
            following = next((each for each in later if each[0].index(b"@") <= indent), None)
            yield found.start(), following.start() if following else len(data)
