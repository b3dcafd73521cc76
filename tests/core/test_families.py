"""Generations and Larger than Life, as they are spelled."""

import pytest

from lifebatch import LifebatchError, Rule

BOSCO = "R5,C0,M1,S34..58,B34..45,NM"


@pytest.mark.parametrize(
    ("text", "spelling", "states", "reach"),
    [
        ("B3/S23", "B3/S23", 2, 1),
        ("23/3/2", "B3/S23", 2, 1),
        ("/2/3", "/2/3", 3, 1),
        ("Brian's Brain", "/2/3", 3, 1),
        ("B2/S/3", "/2/3", 3, 1),
        ("b2/s543/c4", "345/2/4", 4, 1),
        ("S345/B2/G4", "345/2/4", 4, 1),
        ("g4b2s345", "345/2/4", 4, 1),
        ("StarWars", "345/2/4", 4, 1),
        ("2-a3/2ic/256", "2-a3/2ci/256", 256, 1),
        ("12/2/5v", "12/2/5V", 5, 1),
        ("B2/S34H/C3", "34/2/3H", 3, 1),
        ("MAPARYXfg==/3", "MAPARYXfg/3", 3, 1),
        ("Bosco", BOSCO, 2, 5),
        ("5,34,45,34,58", BOSCO, 2, 5),
        ("r3, c2, m0, s4..12, b5..9, nn", "R3,C0,M0,S4..12,B5..9,NN", 2, 3),
        ("R5,C2,S33-57,B34-45,NM", "R5,C0,S33-57,B34-45", 2, 5),
        ("R2,C3,S8,3-5,4,B4,6,7,NC", "R2,C3,S3-5,8,B4,6-7,NC", 3, 2),
        ("R500,C256,S,B1", "R500,C256,S,B1", 256, 500),
    ],
)
def test_a_spelling(text, spelling, states, reach):
    rule = Rule(text)
    assert (str(rule), rule.states, rule.range) == (spelling, states, reach)
    assert Rule(spelling) == rule


def test_rules_are_equal_if_they_do_the_same():
    assert Rule(BOSCO) == Rule("R5,C2,S33-57,B34-45") != Rule("R5,C2,S34-57,B34-45")
    assert Rule("R1,C0,M0,S2..3,B3..3,NM") == Rule("Life") != Rule("23/3/3")
    assert Rule("R2,C0,M1,S0..4,B3..3,NM") == Rule("R2,C0,S0-3,B3")
    assert Rule("R2,C0,M1,S0..0,B3..3,NM") == Rule("R2,C0,S,B3")
    assert Rule("R1,C5,S1-2,B2,NN") == Rule("12/2/5V")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("23/3/257", "256"),
        ("23/3/1", "from 2"),
        ("9/3/3", "counts 9"),
        ("R501,C2,S1,B1", "500"),
        ("R0,C2,S1,B1", "500"),
        ("R2,C2,S25,B1", "0 to 24"),
        ("R2,C0,M1,S0..26,B3..3,NM", "0 to 25"),
        ("R2,C2,S5-3,B1", "5-3"),
        ("R2,C2,S1,B1,N+", "cross"),
        ("R2,C2,S1,B1,N@891891", "custom"),
        ("R2,C2,S1", "Larger than Life"),
        ("BriansBrainHistory", "History"),
    ],
)
def test_a_refusal_names_its_cause(text, words):
    with pytest.raises(LifebatchError, match=words):
        Rule(text)
