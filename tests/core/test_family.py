"""What each family says of its rules."""

import pickle

import pytest

from lifebatch.patterns.rule import Rule


@pytest.mark.parametrize(
    ("text", "has_objects", "fills_empty_space", "age_planes", "step_cost"),
    [
        ("B3/S23", True, False, 0, 1),
        ("B03/S23", True, True, 0, 1),
        ("23/3/2", True, False, 0, 1),
        ("R1,C0,S2-3,B3", True, False, 0, 1),
        ("R1,C3,S2-3,B3", False, False, 1, 1),
        ("345/02/4", False, True, 2, 1),
        ("Bosco", False, False, 0, 1),
        ("R10,C256,S2,B0-3,NN", False, True, 8, 3),
    ],
)
def test_facts(text, has_objects, fills_empty_space, age_planes, step_cost):
    family = pickle.loads(pickle.dumps(Rule(text))).family
    assert family.has_objects == has_objects
    assert family.fills_empty_space == fills_empty_space
    assert family.age_planes == age_planes
    assert family.step_cost == step_cost
