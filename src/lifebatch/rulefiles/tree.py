"""Reads ``@TREE``, which is already a diagram: three settings, and then a node to a line.

A node is its level and a link for each state. At level 1 the links are outcomes. Above that they
are the numbers of earlier nodes, counted from 0, one level down. The last node is the root.
"""

import re

import numpy as np

from lifebatch.core.rules.diagram import Diagram, Links, places_at
from lifebatch.core.rules.family import lacking
from lifebatch.errors import LifebatchError, LimitError, brief
from lifebatch.rulefiles.lines import MAX_NODES, SectionLines
from lifebatch.rulefiles.numbers import count_of_states, setting_in

# The order in which a walk reads the cells, by the number of neighbours.
DIRECTIONS = {4: "n w e s c", 8: "nw ne sw se n w e s c"}

_SETTING = re.compile(r"(?i)num_(states|neighbors|nodes)\s*=\s*(.*)")
# A level is one digit. Golly takes any character but those of printable ASCII for a space.
_NODE = re.compile(r"[0-9](?:[^!-~]*+[0-9]{1,9}+(?![0-9]))*+")


def read(lines: SectionLines) -> Diagram:
    reader = _TreeReader()
    for text in lines:
        reader.read(text)
    return reader.diagram()


class _TreeReader:
    def __init__(self) -> None:
        self._states = 0
        self._neighbours = 0
        self._node_count = 0
        self._levels: list[int] = []
        self._rows: list[Links] = []

    def read(self, text: str) -> None:
        if setting := _SETTING.fullmatch(text):
            self._read_setting(setting[1].lower(), setting[2])
            return
        self._check_settings()
        if not _NODE.fullmatch(text):
            raise LifebatchError(f"a node is a level and its links, not {brief(text)!r}")
        level = int(text[0])
        links = list(map(int, re.findall(r"[0-9]+", text[1:])))
        self._check_node(level, links)
        self._levels.append(level)
        self._rows.append(np.array(links, np.uint32))

    def diagram(self) -> Diagram:
        self._check_settings()
        places = places_at(DIRECTIONS[self._neighbours])
        if len(self._rows) > self._node_count:
            raise LifebatchError(f"there are more nodes than num_nodes, {self._node_count}")
        if len(self._rows) < self._node_count:
            raise LifebatchError(f"cut short: only {len(self._rows)} of {self._node_count} nodes")
        if self._levels[-1] != len(places):
            raise LifebatchError(f"the last node is the root, so its level is {len(places)}")
        rows = np.array(self._rows)
        is_leaf = np.array(self._levels) == 1
        # The cell itself is read last, so each column of the leaves is for one of its states.
        has_births = bool(rows[is_leaf, 0].any())
        # A diagram counts both its nodes and its outcomes from 1.
        rows += 1
        rows[~is_leaf] *= self._states
        links = np.append(np.zeros(self._states, np.uint32), rows)
        root = len(rows) * self._states
        return Diagram(places, self._states, links, root, has_births)

    def _check_settings(self) -> None:
        if not (self._states and self._neighbours and self._node_count):
            raise LifebatchError("a tree starts with num_states, num_neighbors and num_nodes")

    def _read_setting(self, key: str, value: str) -> None:
        if key == "states":
            states = count_of_states(value)
            if self._rows and states != self._states:
                raise LifebatchError(f"num_states was {self._states} for the nodes above")
            self._states = states
        elif key == "neighbors":
            self._neighbours = setting_in(value, "num_neighbors")
            if self._neighbours not in DIRECTIONS:
                raise LifebatchError(f"num_neighbors is 4 or 8, not {self._neighbours}")
        else:
            self._node_count = setting_in(value, "num_nodes")
            if self._node_count > MAX_NODES:
                raise LimitError(f"a tree is past the limit of {MAX_NODES:,} nodes")

    def _check_node(self, level: int, links: list[int]) -> None:
        if not 1 <= level <= self._neighbours + 1:
            raise LifebatchError(f"a level is from 1 to {self._neighbours + 1}, not {level}")
        if len(links) != self._states:
            raise LifebatchError(f"a node has {self._states} links, not {len(links)}")
        if level == 1:
            if max(links) >= self._states:
                raise LifebatchError(lacking(max(links), self._states))
            return
        for link in set(links):
            if link >= len(self._levels) or self._levels[link] != level - 1:
                raise LifebatchError(f"node {link} is not an earlier node of level {level - 1}")
