"""Reads ``@TABLE``: three settings, then variables and transitions.

n_states:3
neighborhood:vonNeumann
symmetries:rotate4
var a={1,2}
0,a,0,0,0,a     # a cell, its neighbours clockwise from the north, and what it becomes
"""

import re
from collections.abc import Iterable
from itertools import takewhile
from typing import NamedTuple

from lifebatch.core.rules.diagram import Diagram, places_at
from lifebatch.core.rules.family import lacking
from lifebatch.core.rules.transitions import Table, Term, Transition, Variable, any_of, diagram_of
from lifebatch.errors import LifebatchError, LimitError, brief, closest
from lifebatch.rulefiles.lines import SectionLines
from lifebatch.rulefiles.numbers import NUMBER, count_of_states, number_in

MAX_LINES = 100_000


class Neighbourhood(NamedTuple):
    directions: str  # The neighbours go round the cell, so that a turn only shifts them along.
    symmetries: str


NEIGHBOURHOODS = {
    "vonNeumann": Neighbourhood(
        "c n e s w", "none rotate4 rotate4reflect reflect_horizontal permute"
    ),
    "Moore": Neighbourhood(
        "c n ne e se s sw w nw",
        "none rotate4 rotate8 rotate4reflect rotate8reflect reflect_horizontal permute",
    ),
    "hexagonal": Neighbourhood(
        "c n e se s w nw", "none rotate2 rotate3 rotate6 rotate6reflect permute"
    ),
    "oneDimensional": Neighbourhood("c w e", "none reflect permute"),
}

_SETTING = re.compile(r"(?i)(n_states|neighbou?rhood|symmetries)\s*:\s*(.*)")
_VARIABLE = re.compile(r"(?i)var\s+(.*)")
_WORD = re.compile(r"[^\s,]+")
_DIGITS_ALONE = re.compile(r"[0-9]{2,}+(?!\s*,)")
_SETTINGS_FIRST = "a table starts with n_states, neighborhood and symmetries"


def read(lines: SectionLines) -> Diagram:
    if len(lines.all) > MAX_LINES:
        raise LimitError(f"a table is past the limit of {MAX_LINES:,} lines")
    reader = _TableReader()
    for text in lines:
        reader.read(text)
    return diagram_of(reader.table())


class _TableReader:
    def __init__(self) -> None:
        self._states = 0
        self._highest_state = 0  # of those named so far
        self._neighbourhood = ""
        self._symmetries = ""
        self._variables: dict[str, bytes] = {}  # the states of each, in the order given
        self._terms: dict[str, Term] = {}  # what each word stands for where it is not bound
        self._transitions: list[Transition] = []

    def read(self, text: str) -> None:
        if setting := _SETTING.fullmatch(text):
            self._read_setting(setting[1].lower(), setting[2])
            return
        self._check_settings()
        if variable := _VARIABLE.fullmatch(text):
            self._read_variable(variable[1])
        else:
            self._transitions.append(self._transition(self._words_of(text)))

    def table(self) -> Table:
        self._check_settings()
        places = places_at(NEIGHBOURHOODS[self._neighbourhood].directions)
        # The neighbourhood may have been stated again since the symmetries were.
        orders = _orders(self._symmetry_named(self._symmetries), len(places) - 1)
        return Table(self._states, places, orders, tuple(self._transitions))

    def _check_settings(self) -> None:
        if not (self._states and self._neighbourhood and self._symmetries):
            raise LifebatchError(_SETTINGS_FIRST)

    def _read_setting(self, key: str, value: str) -> None:
        """As in Golly, the last that is stated holds for the whole table."""
        if key == "n_states":
            self._states = count_of_states(value)
            self._note_state(self._highest_state)
        elif key != "symmetries":
            neighbourhood = _choice(value, NEIGHBOURHOODS, "neighborhood")
            if self._transitions and neighbourhood != self._neighbourhood:
                raise LifebatchError(f"{key} was {self._neighbourhood} above; a table has only one")
            self._neighbourhood = neighbourhood
        elif not self._neighbourhood:
            raise LifebatchError("neighborhood comes before symmetries")
        else:
            self._symmetries = self._symmetry_named(value)

    def _symmetry_named(self, name: str) -> str:
        known = NEIGHBOURHOODS[self._neighbourhood].symmetries.split()
        return _choice(name, known, f"symmetry of {self._neighbourhood}")

    def _read_variable(self, text: str) -> None:
        name, *members = re.findall(r"[^\s={},]+", text) or [""]
        if not members:
            raise LifebatchError("a variable is a name and its states, as in 'var a={0,1}'")
        if dropped := re.search(r"[= {,]\s*+[0-9]++[^\S ]++([^\s={},]+)", text):
            raise LifebatchError(
                f"Golly would drop the {brief(dropped[1])!r} after a tab; put a comma before it"
            )
        listed = b"".join(map(self._states_of, dict.fromkeys(members)))
        self._variables[name] = bytes(dict.fromkeys(listed))
        self._terms.pop(name, None)

    def _states_of(self, word: str) -> bytes:
        if word in self._variables:
            return self._variables[word]
        if not (word.isdigit() or self._is_a_loose_state(word)):
            raise LifebatchError(f"{brief(word)!r} is neither a state nor a variable defined above")
        state = number_in(word, "a state", self._variables)
        self._note_state(state)
        return bytes([state])

    def _is_a_loose_state(self, word: str) -> bool:
        """Golly takes 8] or 1x for a state. If names start with digits too, 1x is a wrong name."""
        if re.match(r"[0-9]++\w", word):
            return not any(name[0].isdigit() for name in self._variables)
        return bool(NUMBER.match(word))

    def _note_state(self, state: int) -> None:
        if state >= self._states:
            raise LifebatchError(lacking(state, self._states))
        self._highest_state = max(self._highest_state, state)

    def _words_of(self, text: str) -> list[str]:
        """A word for each cell and one for the outcome. A remark may follow them."""
        count = len(NEIGHBOURHOODS[self._neighbourhood].directions.split()) + 1
        words = text.replace(",", " ").split()
        digits = _DIGITS_ALONE.match(text) if self._states <= 10 else None
        if digits and (len(digits[0]) >= count or len(words) < count):
            words = list(digits[0])
            another = re.match(rf"[\s;]+([0-9]{{{count}}})\b", text[digits.end() :])
            found = len(words) + (count if another else 0)
        elif len(words) < count or (len(words) == count and words[-1].isalnum()):
            found = len(words)
        else:
            words[count - 1], rest = self._outcome_in(text, count)
            has_commas = "," in text.removesuffix(rest)
            found = count + self._surplus(rest, count, has_commas=has_commas)
        if found != count:
            raise LifebatchError(
                f"a transition of {self._neighbourhood} has {count} entries, not {found}"
            )
        return words[:count]

    def _outcome_in(self, text: str, count: int) -> tuple[str, str]:
        """The word for the outcome, and the rest of the line."""
        found = list(_WORD.finditer(text))[count - 1]
        word = found[0]
        state = re.split(";|//", word)[0]
        if NUMBER.match(state) and not self._variables.keys() & {state, word}:
            word = state
        return word, text[found.start() + len(word) :]

    def _surplus(self, rest: str, count: int, *, has_commas: bool) -> int:
        """How many entries follow a transition, where that is not just how a remark starts.

        Golly drops them unseen, but they are a second transition or a wrong neighbourhood.
        """
        rest = rest.partition("//")[0].strip()
        words = re.findall(r"[^\s,;]+", rest)
        entries = list(takewhile(lambda word: word.isdigit() or word in self._variables, words))
        is_prose = has_commas and not rest.startswith(",") and entries != words
        is_remark = len(entries) < count and (is_prose or rest.startswith(";"))
        return 0 if is_remark else len(entries)

    def _transition(self, words: list[str]) -> Transition:
        # Golly tries a variable's states in their order, and the last by name changes most slowly.
        bound = sorted(word for word in self._variables.keys() & words if words.count(word) > 1)
        *terms, outcome = (
            ~bound.index(word) if word in bound else self._term_for(word) for word in words
        )
        if outcome >= 0 and outcome.bit_count() > 1:
            raise LifebatchError(
                f"the outcome {brief(words[-1])!r} has several states, and no cell chooses one"
            )
        variables = []
        weight = 1 if outcome < 0 else 0  # Only an outcome that varies depends on the order.
        for name in bound:
            variables.append(Variable(self._variables[name], weight))
            weight *= len(self._variables[name])
        return Transition(tuple(terms), outcome, tuple(variables))

    def _term_for(self, word: str) -> Term:
        if word not in self._terms:
            self._terms[word] = any_of(self._states_of(word))
        return self._terms[word]


def _choice(typed: str, known: Iterable[str], what: str) -> str:
    names = {name.lower(): name for name in known}
    if typed.lower() in names:
        return names[typed.lower()]
    close = closest(typed, names, 0.8)
    advice = f"did you mean {names[close]!r}?" if close else f"use {', '.join(names.values())}"
    raise LifebatchError(f"{brief(typed)!r} is no {what}; {advice}")


def _orders(symmetries: str, count: int) -> tuple[tuple[int, ...], ...] | None:
    """Each way in which a symmetry lays a ring of so many neighbours on itself."""
    if symmetries == "permute":
        return None
    if symmetries == "reflect":  # To swap the two neighbours in a line is to turn their ring.
        symmetries = "rotate2"
    rotation = re.match(r"rotate(\d)", symmetries)
    turns = int(rotation[1]) if rotation else 1
    directions = (1, -1) if "reflect" in symmetries else (1,)
    return tuple(
        tuple((start + direction * place) % count for place in range(count))
        for start in range(0, count, count // turns)
        for direction in directions
    )
