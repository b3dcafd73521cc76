"""Golly's ``.rule`` files. This is the one place where the name of a rule meets the disk.

``RuleFiles`` says where a seed's rule files are, and ``rule_named`` takes the first that defines
the name. ``sections`` cuts its text up, ``table`` or ``tree`` reads the section that counts, and
the result is a ``Family``, as if the rule had been spelled.

A seed may be anyone's, so a name is never a path: it has no slash, no colon and no leading dot.
It is looked for only as ``NAME.rule``, beside the seed and in the folders of ``LIFEBATCH_RULES``.
"""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from copy import copy
from functools import lru_cache
from typing import NamedTuple, cast

from lifebatch.core.rules import TABLE_NAME, built_in_names, fixed_family, is_rule_file, parse_rule
from lifebatch.core.rules.family import Family
from lifebatch.errors import LifebatchError, brief, closest, naming
from lifebatch.files import decoding, is_direct
from lifebatch.rulefiles import sections, wireworld
from lifebatch.rulefiles.lines import LineError
from lifebatch.rulefiles.sections import RULE_HEADING, tidied

FOLDERS = "LIFEBATCH_RULES"
EXTENSION = ".rule"
SHARED = "shared"  # Rules that are named PREFIX-something take the colours of PREFIX-shared.


class RuleFiles(NamedTuple):
    """Where the rule files of one seed are."""

    folder: str = ""
    # For a worker that cannot reach the folders: the files that it may need, by their paths.
    carried: Mapping[str, bytes | LifebatchError] | None = None

    @staticmethod
    def beside(path: str) -> "RuleFiles":
        """A pipe lies in the current folder."""
        return RuleFiles("" if is_direct(path) else os.path.dirname(path))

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

    def read_ahead(self, words: bytes) -> "RuleFiles":
        """Carries every file that the words name, since only a parser knows which is the rule."""
        carried: dict[str, bytes | LifebatchError] = {}
        named = {name for name in self.names() if os.fsencode(name.removesuffix(SHARED)) in words}
        for name in named:
            for path in self.paths_of(name):
                try:
                    carried[path] = _load(path)
                except LifebatchError as error:
                    carried[path] = error
        return self._replace(carried=carried)


@lru_cache(maxsize=16)
def _names_in(folder: str, changed_at: int) -> list[str]:
    """It is remembered until the folder changes, since every seed of a large folder may ask."""
    return [name.removesuffix(EXTENSION) for name in os.listdir(folder) if name.endswith(EXTENSION)]


def _load(path: str) -> bytes:
    with decoding.opened(path) as stream, decoding.reading():
        data = stream.read(sections.MAX_RULE_BYTES + 1)
    sections.check_size(len(data))
    return data


def find_rule(text: str) -> Family:
    """The rule that a user means by a spelling, a name or a path, when there is no seed."""
    return _rule_at(text) if is_rule_file(text) else rule_named(text.strip(), RuleFiles())


def _rule_at(path: str) -> Family:
    """The rule in a file that the user chose. As in Golly, its name is that of the file."""
    rule_files = RuleFiles.beside(path)
    text = rule_files.text_at(path)
    stem, _, kind = os.path.basename(path).rpartition(".")
    # Golly's older files, NAME.table and NAME.tree, are that one section without its heading.
    is_bare = kind.upper() in sections.READERS and not re.search(r"(?m)^@", text)
    if is_bare:
        text = f"@{kind.upper()}\n{text}"
    stated = re.search(RULE_HEADING.decode(), text)
    names = [stem, stated[1] if stated else "", re.sub(r"[^\w+-]", "_", stem)]
    name = next((name for name in names if re.fullmatch(TABLE_NAME, name)), None)
    if not name:
        raise LifebatchError(f"{path}: a rule's name is letters, digits and _-+.; rename the file")
    rule = _rule_in_file(path, text, name, rule_files, added_lines=int(is_bare))
    if not rule:
        raise LifebatchError(f"{path}: there is no @TABLE or @TREE in it")
    if name == stem and kind.upper() not in sections.READERS:
        rule = copy(rule)  # The original may also have been found by its name.
        rule.is_given_by_path = True
        return rule
    # No name can find this file, so its table goes into the output as a seed's own does.
    body = re.sub(rf"{RULE_HEADING.decode()}.*\n?", "", text)
    return carrying(rule, tidied(f"@RULE\n{body}", name))


def rule_named(name: str, rule_files: RuleFiles) -> Family:
    if rule := fixed_family(name):
        return rule
    is_a_name = re.fullmatch(TABLE_NAME, name)
    paths = rule_files.paths_of(name) if is_a_name else []
    for path in paths:
        # Golly's users keep files that only recolour a rule, and those are passed over.
        if rule := _rule_in_file(path, rule_files.text_at(path), name, rule_files):
            return rule
    try:
        return parse_rule(name)
    except LifebatchError as error:
        refusal = error
    if not is_a_name:
        raise refusal
    if name.lower() == wireworld.NAME.lower():
        return cast(Family, sections.read(wireworld.TEXT, wireworld.NAME))
    if paths:
        raise LifebatchError(f"{paths[0]}: there is no @TABLE or @TREE in it")
    raise LifebatchError(
        f"{refusal}; there is no rule table {brief(name)}{EXTENSION} beside the seed or in a "
        f"folder of {FOLDERS}{_advice(name, rule_files)}"
    )


def _advice(name: str, rule_files: RuleFiles) -> str:
    spellings = {
        each.lower(): each for each in [*built_in_names(), wireworld.NAME, *rule_files.names()]
    }
    close = closest(name.removesuffix(EXTENSION), spellings, 0.8)
    return (
        f"; did you mean {spellings[close]!r}?"
        if close
        else "; the path of its .rule, .table or .tree file serves as a rule too"
    )


def _rule_in_file(
    path: str, text: str, name: str, rule_files: RuleFiles, added_lines: int = 0
) -> Family | None:
    try:
        return sections.read(text, name, rule_files.shared_colours(name, text))
    except LineError as fault:
        raise type(fault.error)(f"{path}:{fault.number - added_lines}: {fault.error}") from None


@lru_cache(maxsize=8)
def carrying(family: Family, text: str) -> Family:
    """The same rule, with the text that goes into whatever is written of it."""
    family = copy(family)  # The original may also stand for a rule file with the same text.
    family.carried_text = text
    return family
