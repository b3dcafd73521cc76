"""Golly's ``.rule`` files: from the name of a rule to its file, and from that to the rule.

A seed may be anyone's, so a name is never a path: it has no slash, no colon and no leading dot.
It is looked for only as ``NAME.rule``, beside the seed and in the folders of ``LIFEBATCH_RULES``.
"""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from contextvars import ContextVar
from copy import copy
from functools import lru_cache
from typing import NamedTuple

from lifebatch.core.rules import (
    TABLE_NAME,
    Rule,
    built_in_names,
    built_in_rule,
    fixed_rule,
    rule_from,
)
from lifebatch.core.rules.family import Family
from lifebatch.core.rules.table import act_alike
from lifebatch.errors import LifebatchError, Warn, brief, closest, naming
from lifebatch.files import is_direct
from lifebatch.formats import decoding
from lifebatch.formats.own_table import tables_in, tidied
from lifebatch.formats.source import RULE_HEADING, Source, may_hold_a_rule
from lifebatch.rulefiles import sections, wireworld
from lifebatch.rulefiles.lines import LineError

FOLDERS = "LIFEBATCH_RULES"
EXTENSION = ".rule"
SHARED = "shared"  # Rules that are named PREFIX-something take the colours of PREFIX-shared.

# A worker that cannot see the user's folders notes the rule of each output here, by its path.
NAMES_TO_CHECK: ContextVar[dict[str, Rule] | None] = ContextVar("names_to_check", default=None)


class Shelf(NamedTuple):
    """Where the rule files of one seed are."""

    folder: str = ""
    # For a worker that cannot reach the folders: the files that it may need, by their paths.
    carried: Mapping[str, bytes | LifebatchError] | None = None

    @staticmethod
    def beside(path: str) -> "Shelf":
        """A pipe lies in the current folder."""
        return Shelf("" if is_direct(path) else os.path.dirname(path))

    @property
    def folders(self) -> list[str]:
        listed = os.environ.get(FOLDERS, "").split(os.pathsep)
        return [self.folder, *(os.path.expanduser(folder) for folder in listed if folder)]

    def paths_of(self, name: str) -> list[str]:
        if self.carried is not None:
            return [path for path in self.carried if os.path.basename(path) == name + EXTENSION]
        paths = (os.path.join(folder, name + EXTENSION) for folder in self.folders)
        return list(filter(os.path.isfile, paths))

    def names(self) -> list[str]:
        names: list[str] = []
        for folder in self.folders:
            with suppress(OSError):
                names += _names_in(os.path.abspath(folder), os.stat(folder or ".").st_mtime_ns)
        return names

    def load(self, path: str) -> bytes:
        if self.carried is None:
            return _load(path)
        data = self.carried[path]
        if isinstance(data, LifebatchError):
            raise data
        return data

    def text_at(self, path: str) -> str:
        with naming(path):
            return decoding.plain_text(self.load(path)).decode()

    def shared_colours(self, name: str, text: str) -> str:
        """The file that colours a rule whose own text does not, or nothing."""
        prefix = name.rpartition("-")[0]
        is_wanted = prefix and re.fullmatch(TABLE_NAME, name) and not sections.has_colours(text)
        paths = self.paths_of(f"{prefix}-{SHARED}") if is_wanted else []
        return self.text_at(paths[0]) if paths else ""

    def files_named_in(self, words: bytes) -> dict[str, bytes | LifebatchError]:
        """What to carry. Only a reader knows which word is the rule, so any word counts."""
        carried: dict[str, bytes | LifebatchError] = {}
        named = {name for name in self.names() if os.fsencode(name.removesuffix(SHARED)) in words}
        for name in named:
            for path in self.paths_of(name):
                try:
                    carried[path] = _load(path)
                except LifebatchError as error:
                    carried[path] = error
        return carried


@lru_cache(maxsize=16)
def _names_in(folder: str, changed_at: int) -> list[str]:
    """It is remembered until the folder changes, since every seed of a large folder may ask."""
    return [name.removesuffix(EXTENSION) for name in os.listdir(folder) if name.endswith(EXTENSION)]


def _load(path: str) -> bytes:
    with decoding.opened(path) as stream, decoding.reading():
        data = stream.read(sections.MAX_RULE_BYTES + 1)
    sections.check_size(len(data))
    return data


def rule_at(path: str) -> Rule:
    """The rule in a file that the user chose. As in Golly, its name is that of the file."""
    shelf = Shelf.beside(path)
    text = shelf.text_at(path)
    stem = os.path.basename(path)[: -len(EXTENSION)]
    stated = re.search(RULE_HEADING.decode(), text)
    names = [stem, stated[1] if stated else "", re.sub(r"[^\w+-]", "_", stem)]
    name = next((name for name in names if re.fullmatch(TABLE_NAME, name)), None)
    if not name:
        raise LifebatchError(f"{path}: a rule's name is letters, digits and _-+.; rename the file")
    rule = _rule_in_file(path, text, name, shelf)
    if not rule:
        raise LifebatchError(f"{path}: there is no @TABLE or @TREE in it")
    if name == stem:
        return rule
    # No name can find this file, so its table goes into the output as a seed's own does.
    body = re.sub(rf"{RULE_HEADING.decode()}.*\n?", "", text)
    return _carrying(rule.family, tidied(f"@RULE\n{body}", name))


def rule_for(source: Source, text: str) -> Rule:
    """What the name of a rule, or its spelling, means to a seed."""
    return _own_rule(source, text) or rule_named(text, _shelf_of(source))


def _shelf_of(source: Source) -> Shelf:
    return Shelf.beside(source.name)._replace(carried=source.purpose.rule_files)


def rule_named(name: str, shelf: Shelf) -> Rule:
    if rule := fixed_rule(name):
        return rule
    is_a_name = re.fullmatch(TABLE_NAME, name)
    paths = shelf.paths_of(name) if is_a_name else []
    for path in paths:
        # Golly's users keep files that only recolour a rule, and those are passed over.
        if rule := _rule_in_file(path, shelf.text_at(path), name, shelf):
            return rule
    try:
        return built_in_rule(name)
    except LifebatchError as error:
        refusal = error
    if not is_a_name:
        raise refusal
    if name.lower() == wireworld.NAME.lower():
        return _wireworld()
    if paths:
        raise LifebatchError(f"{paths[0]}: there is no @TABLE or @TREE in it")
    raise LifebatchError(
        f"{refusal}; there is no rule table {brief(name)}{EXTENSION} beside the seed or in a "
        f"folder of {FOLDERS}{_advice(name, shelf)}"
    )


def _advice(name: str, shelf: Shelf) -> str:
    spellings = {each.lower(): each for each in [*built_in_names(), wireworld.NAME, *shelf.names()]}
    close = closest(name.removesuffix(EXTENSION), spellings, 0.8)
    return (
        f"; did you mean {spellings[close]!r}?"
        if close
        else "; the path of its file serves as a rule too"
    )


def _wireworld() -> Rule:
    family = sections.read(wireworld.TEXT, wireworld.NAME)
    assert family
    return rule_from(family)


def _rule_in_file(path: str, text: str, name: str, shelf: Shelf) -> Rule | None:
    try:
        family = sections.read(text, name, shelf.shared_colours(name, text))
    except LineError as fault:
        raise type(fault.error)(f"{path}:{fault.number}: {fault.error}") from None
    return rule_from(family) if family else None


def _own_rule(source: Source, name: str) -> Rule | None:
    data, lines_above = tables_in(source.data)
    for start, end in _own_definitions(data, name):
        sections.check_size(end - start)
        text = tidied(data[start:end].decode(), name)
        try:
            family = sections.read(text, name, _shelf_of(source).shared_colours(name, text))
        except LineError as fault:
            if lines_above is None:
                raise type(fault.error)(f"its table's line {fault.number}: {fault.error}") from None
            source.line = lines_above + data.count(b"\n", 0, start) + fault.number
            raise fault.error from None
        if family:
            return _carrying(family, text)
    return None


@lru_cache(maxsize=8)
def _carrying(family: Family, text: str) -> Rule:
    family = copy(family)  # The original may also stand for a rule file with the same text.
    family.carried_text = text
    return rule_from(family)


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


def check_name(rule: Rule, path: str, warn: Warn) -> None:
    """A file holds only its rule's name, so this warns if that would not be read as the rule."""
    check_loses_no_table(path)
    if (put_off := NAMES_TO_CHECK.get()) is not None:
        put_off[path] = rule
    elif doubt := doubt_about_name(rule, path):
        warn(doubt)


def doubt_about_name(rule: Rule, path: str) -> str | None:
    name = str(rule)
    try:
        meant = rule_named(name, Shelf.beside(path))
    except LifebatchError:
        folder = "the current folder" if is_direct(path) else "the output's folder"
        return (
            f"the output names its rule {name}, but that name alone finds no table to read it "
            f"back with; copy the table to {name}{EXTENSION} in {folder} or one of {FOLDERS}"
        )
    if meant == rule or act_alike(meant.family, rule.family):
        return None
    return (
        f"the output names its rule {name}, but that name alone means another rule than the "
        "table that was used; rename the table, or give --rule PATH when you read the output"
    )


def check_loses_no_table(path: str) -> None:
    if _holds_a_table(path):
        raise LifebatchError(f"the rule table in {path} would be lost; write to another file")


def _holds_a_table(path: str) -> bool:
    if is_direct(path):
        return False
    with suppress(LifebatchError):  # There is usually no such file yet.
        text = decoding.plain_text(decoding.gunzipped(decoding.load_file(path)))
        return may_hold_a_rule(text) and bool(re.search(RULE_HEADING, tables_in(text).data))
    return False
