"""What the rest of the program may ask of a rule, whichever family it belongs to."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping
from types import MappingProxyType
from typing import ClassVar

MAX_STATES = 256

Colour = tuple[int, int, int]


class Family(ABC):
    """A subclass is a family of rules, and an instance is one rule of that family."""

    title: ClassVar[str]

    spelling: str  # as Golly writes it
    states = 2
    range = 1
    table = b""  # the public ``Rule.table``, which only a rule on the 3x3 neighbourhood has
    # Whatever tells two rules apart, besides their states, range and table.
    definition: Hashable = None

    # Whether it has two states on the 3x3 neighbourhood, as the census needs.
    has_objects = False
    # Whether a cell that would die passes through further states, which its engines leave out.
    decays = False
    # The cost of stepping a cell, where the cheapest rules cost 1.
    step_cost = 1
    # Whether its spelling is only a name, which a rule file gave its meaning.
    is_from_a_file = False
    # The @RULE section of the seed that defined it, which is written wherever its name is.
    carried_text = ""
    # Whether the user gave its file, which may lie where its name would never be looked for.
    is_given_by_path = False
    # The colour of each state that has one of its own.
    colours: Mapping[int, Colour] = MappingProxyType({})

    @property
    @abstractmethod
    def fills_empty_space(self) -> bool:
        """Whether a cell with no live neighbours is born, which is known as B0."""

    @property
    def needs_its_file(self) -> bool:
        """Whether what is written of it is a name that only a rule file can explain."""
        return self.is_from_a_file and not self.carried_text

    def is_table_named(self, name: str) -> bool:
        return self.is_from_a_file and self.spelling.lower() == name.lower()

    @property
    def age_planes(self) -> int:
        """How many bits a cell takes besides the one that says whether it is empty."""
        return (self.states - 2).bit_length()


class SpelledFamily(Family):
    """A family whose rules say all there is to say in their spelling."""

    # The spelling of each rule that has a name, by that name in lower case.
    names: ClassVar[Mapping[str, str]]

    @staticmethod
    @abstractmethod
    def parse(text: str) -> Family | None:
        """The rule that text with no spaces spells, or None if it is not this family's spelling.

        A faulty rule raises ``ValueError``, with words that can follow the rule in a sentence.
        The result may be of a simpler family: a Generations rule with two states is life-like.
        """

    @staticmethod
    def longest_spelling(text: str) -> int:
        """How many characters a spelling that starts like this one may have."""
        return 400


def lacking(state: int, states: int) -> str:
    return f"state {state} is one that the rule lacks, since its last is {states - 1}"
