"""Loose spellings that Golly runs. Each was tried in bgolly 5.1."""

import pytest
from table_oracle import tree_text

from lifebatch import LifebatchError, Pattern, World

from helpers import mottled, table_rule

TABLE = """@RULE Mine
@TABLE
n_states:3
neighborhood:vonNeumann
symmetries:rotate4
100002
var a={1,2}
0,a,0,0,0,a
2,1,0,0,0,1
"""
LAST = "2,1,0,0,0,1"
TREE = tree_text(lambda at: at[0, -1], 3, 4)


def evolved(text):
    world = World(Pattern.from_numpy(mottled(30, 20, 3), rule=table_rule(text)))
    world.advance(3)
    return world.snapshot().grid


REMARKS = [";", " ;", "//note", " // 2 of them", "//2", "; a note", ";a", " a note", " 2 cells"]
REMARKS += [".", "]", "(5)", "/*1*/", "--a note", "born"]


@pytest.mark.parametrize("remark", REMARKS)
@pytest.mark.parametrize("line", ["n_states:3", "100002", LAST])
def test_a_remark_needs_no_hash(line, remark):
    assert evolved(TABLE.replace(line, line + remark)) == evolved(TABLE)


@pytest.mark.parametrize(
    ("plain", "loose"),
    [
        ("n_states:3", "n_states: +03 states"),
        ("n_states:3", "n_states:3.0"),
        ("@TABLE", "It has a\n  @TABLE\nand no\n@tree\nat all.\n@TABLE"),
        ("@TABLE", "@TREE # to come\n@TABLE"),
        ("n_states:3", "n_states:9\nn_states:3"),
        ("n_states:3", "n_states:3\nneighborhood:Moore\nsymmetries:rotate8"),
        ("{1,2}", "{1,2]"),
        ("{1,2}", "{+1;,\t2)"),
        ("{1,2}", "1 2;"),
        (LAST, "2: 1,0,0,0-> 1"),
        (LAST, "+2,1x,-0,0.,0.0,1,"),
        (LAST, "02 01 00 00 00 01"),
        (LAST, "2 1 0 0 0 1 ; 2 cells"),
        (LAST, f"{LAST}\nn_states:4\nn_states:3"),
    ],
)
def test_a_loose_table_is_the_plain_one(plain, loose):
    assert evolved(TABLE.replace(plain, loose)) == evolved(TABLE)
    assert evolved(TABLE.replace(LAST, "")) != evolved(TABLE)


@pytest.mark.parametrize(
    ("plain", "misread", "message"),
    [
        ("n_states:3", "n_states:3e1", ":3: .*Golly would read '3e1' as 3"),
        ("n_states:3", "n_states:3+1", r":3: .*Golly would read '3\+1' as 3"),
        ("{1,2}", "{0-2}", ":7: .*Golly would read '0-2' as 0"),
        ("{1,2}", "{0..2}", ":7: .*Golly would read '0..2' as 0"),
        ("{1,2}", "{1;2}", ":7: .*Golly would read '1;2' as 1"),
        ("{1,2}", "{1\t2}", ":7: Golly would drop the '2'.*comma"),
        (LAST, "2,1|a,0,0,0,1", r":9: .*Golly would read '1\|a' as 1"),
        (LAST, "2,1a,0,0,0,1", ":9: .*Golly would read '1a' as 1"),
        (LAST, "2,1,0,0,0,0x1", ":9: .*Golly would read '0x1' as 0"),
        (LAST, "2,-1,0,0,0,1", ":9: '-1' is neither a state nor a variable"),
        (LAST, "var 1b={0,1}\n2,1c,0,0,0,1", ":10: '1c' is neither a state nor a variable"),
        (LAST, "var 1b={0,1}\n2,1b,0,0,0,1b;", ":10: '1b;' is neither a state nor a variable"),
        (LAST, f"{LAST},2;", ":9: .* has 6 entries, not 7"),
        (LAST, f"{LAST},2//note", ":9: .* has 6 entries, not 7"),
        (LAST, f"{LAST},a note", ":9: .* has 6 entries, not 7"),
        (LAST, f"{LAST} 2", ":9: .* has 6 entries, not 7"),
        (LAST, "2 1 0 0 0 1 2 note", ":9: .* has 6 entries, not 7"),
        (LAST, f"{LAST}; {LAST}", ":9: .* has 6 entries, not 12"),
        ("100002", "100002 200001", ":6: .* has 6 entries, not 12"),
        ("100002", "1000022;", ":6: .* has 6 entries, not 7"),
        (LAST, "n_states:2", ":9: state 2 is one that the rule lacks"),
        ("100002", "neighborhood:hexagonal", ":9: 'rotate4' is no symmetry of hexagonal"),
    ],
)
def test_what_golly_would_misread_is_refused(plain, misread, message):
    text = TABLE.replace(plain, misread)
    if "hexagonal" in misread:
        text = text.replace("0,0,0", "0,0,0,0,0")
    with pytest.raises(LifebatchError, match=f"^Mine.rule{message}"):
        table_rule(text)


@pytest.mark.parametrize(
    ("plain", "loose"),
    [
        ("states=3", "states = +3 states"),
        ("neighbors=4", "neighbors=4;"),
        ("nodes=13", "nodes=13//in all"),
        ("1 0 0 0", "10 0 0"),
        ("1 0 0 0", "1\u00a00\f0\t0"),
        ("1 0 0 0", "1 0 0 0\nnum_states=3"),
        ("nodes=13\n1 0 0 0", "nodes=4\n1 0 0 0\nnum_nodes=13"),
    ],
)
def test_a_loose_tree_is_the_plain_one(plain, loose):
    assert plain in TREE
    assert evolved(TREE.replace(plain, loose)) == evolved(TREE)


def test_a_tree_keeps_its_number_of_states():
    with pytest.raises(LifebatchError, match=r"^Mine.rule:7: num_states was 3 for the nodes above"):
        table_rule(TREE.replace("1 0 0 0", "1 0 0 0\nnum_states=4"))
