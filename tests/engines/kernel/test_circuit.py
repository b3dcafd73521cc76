"""Compiled rules against their tables, in every neighbourhood."""

import numpy as np
import pytest
from hypothesis import given

from lifebatch import Rule
from lifebatch.engines.kernel.circuit import compile_rule, next_cells

from strategies import rules

ISOTROPIC = ["B2n3/S23-q", "B2-a/S12", "B3/S2-i34q", "B02ci3ai4c8/S02ae3eijkq4iz5ar6i7e8"]


def table_of(circuit):
    """Each column of these three rows is one neighbourhood."""
    cases = np.arange(512)
    west, centre, east = (np.array([cases >> (8 - 3 * y - x) for y in range(3)]) for x in range(3))
    return bytes((next_cells(circuit, west, centre, east, list) & 1).tolist())


@given(rule=rules)
def test_a_circuit_gives_its_table(rule):
    assert table_of(compile_rule(rule)) == rule.table


@pytest.mark.parametrize("name", ISOTROPIC)
def test_an_isotropic_rule_reads_the_total(name):
    rule = Rule(name)
    circuit = compile_rule(rule)
    assert circuit.reads_total
    assert table_of(circuit) == rule.table


def test_a_rule_near_life_takes_few_gates():
    assert len(compile_rule(Rule("B2n3/S23-q")).gates) // 3 <= 14
