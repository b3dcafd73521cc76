"""Generations: a two-state rule, and the number of states through which its dying cells pass."""

from __future__ import annotations

import re

from lifebatch.core.rules.family import Family, SpelledFamily
from lifebatch.core.rules.lifelike import LifeLike, as_generations_reads, near_miss

NAMES = {
    "banners": "2367/3457/5",
    "bloomerang": "234/34678/24",
    "briansbrain": "/2/3",
    "caterpillars": "124567/378/4",
    "cooties": "23/2/8",
    "fireworks": "2/13/21",
    "frogs": "12/34/3",
    "lava": "12345/45678/8",
    "lines": "012345/458/3",
    "starwars": "345/2/4",
    "sticks": "3456/2/6",
    "transers": "345/26/5",
    "xtasy": "1456/2356/16",
}


class Generations(SpelledFamily):
    title = "A Generations rule"
    names = NAMES
    decays = True

    def __init__(self, table: bytes, spelling: str, states: int) -> None:
        self.table = table
        self.spelling = spelling
        self.states = states

    @staticmethod
    def parse(text: str) -> Family | None:
        parts = _split(text)
        if not parts:
            return None
        two_state_text, states = parts
        two_state = LifeLike.parse(two_state_text)
        if not two_state:
            if reason := near_miss(two_state_text):
                raise ValueError(reason)
            return None
        meant = as_generations_reads(two_state)
        if states == 2:
            return meant
        return Generations(meant.table, _spelled(two_state.spelling, states), states)

    @property
    def fills_empty_space(self) -> bool:
        return bool(self.table[0])


def _split(text: str) -> tuple[str, int] | None:
    """The two-state rule and the number of states."""
    if found := re.fullmatch(r"(?ai)(map.+/|[^/_]*[/_][^/_]*[/_])[cg]?([\dhv]{1,10})", text):
        # The letter of the neighbourhood may stand anywhere among the digits of the count.
        count = re.sub(r"\D", "", found[2])
        shape = re.sub(r"\d", "", found[2])
        return (found[1][:-1] + shape, int(count)) if count else None
    if found := re.fullmatch(r"(?ai)g(\d{1,9})/?(b.*)", text):
        return found[2], int(found[1])
    return None


def _spelled(two_state: str, states: int) -> str:
    if found := re.fullmatch(r"B(.*)/S(.*?)([HV]?)", two_state):
        return f"{found[2]}/{found[1]}/{states}{found[3]}"
    return f"{two_state}/{states}"
