"""What a rule file may say, and how its faults are reported."""

from pathlib import Path

import pytest
from table_oracle import tree_text

from lifebatch import LifebatchError, LimitError, Pattern, Rule, World
from lifebatch.rulefiles import sections, table

from helpers import mottled, save, table_rule

FLIP = """@RULE Flip
@TABLE
n_states:3
neighborhood:vonNeumann
symmetries:rotate4
1,0,0,0,0,2
2,1,0,0,0,1
0,1,2,0,0,1
"""
TREE = tree_text(lambda at: at[0, -1], 3, 4)


def evolved(text):
    world = World(Pattern.from_numpy(mottled(30, 20, 3), rule=table_rule(text)))
    world.advance(3)
    return world.snapshot().grid


@pytest.mark.parametrize(
    "text",
    [
        FLIP.replace("\n", "\r\n"),
        FLIP.replace("\n", "\r"),
        FLIP.replace("\n", " \t\n\n"),
        FLIP.replace("\n", " # caf\xe9, 1,2\n").encode("cp1252"),
        FLIP.encode("utf-8-sig"),
        FLIP.encode("utf-16"),
        FLIP.rstrip(),
        FLIP.replace("\n", "\n  "),
        FLIP.replace(",", ""),
        FLIP.replace(",", " "),
        FLIP.replace(",", ",\u00a0"),
        FLIP.replace(",2\n", ",2 lonely\n"),
        FLIP.replace(":", " : ").upper(),
        FLIP.replace("neighborhood", "neighbourhood"),
        FLIP.replace("@RULE Flip\n", ""),
        FLIP.replace("@TABLE", "Any words, even 1,2,3.\n@NAMES\n1 on\n@TABLE"),
        FLIP + '@ICONS\nXPM\n"7 7 2 1"\n@TREE\nnonsense\n',
        FLIP.replace("1,0,0,0,0,2", "var a={2}\nvar b={1}\nb,0,0,0,0,a\nvar a = { b }").replace(
            "2,1,0", "2,a,0"
        ),
        FLIP.replace("rotate4", "none") + "symmetries:rotate4\n",
    ],
    ids=lambda _: "",
)
def test_a_table_as_people_save_it(text):
    assert evolved(text) == evolved(FLIP)
    assert evolved(text) != evolved(FLIP.replace("rotate4", "none"))


def test_a_tree_as_people_save_it():
    loose = TREE.replace("=", " = ").replace("\n1 ", "\n# leaves\n1\t").replace("\n", " \r\n")
    assert evolved(loose) == evolved(TREE)


@pytest.mark.parametrize(
    ("good", "bad", "message"),
    [
        ("n_states:3", "n_states:257", ":3: a rule has from 2 states to the limit of 256"),
        ("n_states:3", "n_states:three", ":3: the number of states is a whole number"),
        ("n_states:3\n", "", ":5: a table starts with n_states"),
        ("vonNeumann", "Margolus", ":4: 'Margolus' is no neighborhood; use vonNeumann, Moore"),
        ("vonNeumann", "vonNeuman", ":4: .*did you mean 'vonNeumann'"),
        ("neighborhood:vonNeumann\n", "", ":4: neighborhood comes before symmetries"),
        ("rotate4", "rotate6reflect", ":5: 'rotate6reflect' is no symmetry of vonNeumann"),
        ("1,0,0,0,0,2", "1,0,0,0,0,3", ":6: state 3 is one that the rule lacks"),
        ("1,0,0,0,0,2", "1,0,0,0,2", ":6: a transition of vonNeumann has 6 entries, not 5"),
        ("1,0,0,0,0,2", "1,0,0,0,0,0,0,0,0,2", ":6: .* has 6 entries, not 10"),
        ("1,0,0,0,0,2", "1000022", ":6: .* has 6 entries, not 7"),
        ("1,0,0,0,0,2", ",,", ":6: .* has 6 entries, not 0"),
        ("2,1,0", "2,a1,0", ":7: 'a1' is neither a state nor a variable"),
        ("2,1,0", "2,\u00b2,0", ":7: a state is a whole number"),
        ("2,1,0,0,0,1", "var a={}", ":7: a variable is a name and its states"),
        ("2,1,0,0,0,1", "var a={1,2}\n2,1,0,0,0,a", ":8: the outcome 'a' has several states"),
        ("2,1,0,0,0,1", "neighborhood:Moore", ":7: neighborhood was vonNeumann above"),
        ("@TABLE", "@TABEL", ": there is no @TABLE or @TREE"),
    ],
)
def test_a_fault_in_a_table_has_its_line(good, bad, message):
    with pytest.raises(LifebatchError, match=f"^Mine.rule{message}"):
        table_rule(FLIP.replace(good, bad))


@pytest.mark.parametrize(
    ("good", "bad", "message"),
    [
        ("neighbors=4", "neighbors=6", ":4: num_neighbors is 4 or 8"),
        ("num_states=3\n", "", ":5: a tree starts with"),
        ("nodes=13", "nodes=14", ":18: cut short: only 13 of 14"),
        ("nodes=13", "nodes=12", ":18: there are more nodes than num_nodes"),
        ("nodes=13", "nodes=99999999", ":5: a tree is past the limit"),
        ("1 0 0 0", "1 0 0 3", ":6: state 3 is one that the rule lacks"),
        ("1 0 0 0", "1 0 0", ":6: a node has 3 links, not 2"),
        ("1 0 0 0", "1 0 0 -1", ":6: a node is a level and its links"),
        ("1 0 0 0", "6 0 0 0", ":6: a level is from 1 to 5"),
        ("2 0 0 0", "2 0 0 1", ":7: node 1 is not an earlier node of level 1"),
        ("3 1 1 1", "3 1 1 0", ":8: node 0 is not an earlier node of level 2"),
        ("5 3 7 11", "1 0 0 0", ":18: the last node is the root"),
    ],
)
def test_a_fault_in_a_tree_has_its_line(good, bad, message):
    with pytest.raises(LifebatchError, match=f"^Mine.rule{message}"):
        table_rule(TREE.replace(good, bad))


def test_the_limits_on_a_rules_size():
    with pytest.raises(LimitError, match=r"Mine\.rule:2: .* 100,000 lines"):
        table_rule(FLIP + "100002\n" * table.MAX_LINES)
    with pytest.raises(LimitError, match=r"Mine\.rule: .* 16 MiB"):
        table_rule(FLIP + "#" * sections.MAX_RULE_BYTES)


def test_a_tree_that_is_read_no_further_is_refused(monkeypatch):
    monkeypatch.setattr(sections, "MOST_LINES_READ", 15)
    with pytest.raises(LimitError, match=r"Mine\.rule:2: .* 15 lines"):
        table_rule(TREE + "# unlike any that was read before")


@pytest.mark.parametrize(
    ("lines", "colours"),
    [
        ("0 1 2 3\n2  250 0 9   dark red 1\n3 9 9 9\nnotes", {0: (1, 2, 3), 2: (250, 0, 9)}),
        ("255 0 0 0 0 100\n# 1 1 1 1", {1: (255, 0, 0), 2: (0, 0, 100)}),
        ("1 5 6 7\n1 1 1 2 2 2\n0 0 0 9 9 9\n2 1 1 1\n2 3 3 3", {1: (0, 0, 0), 2: (3, 3, 3)}),
        ("0 0 0 9 9 9\n1 5,6,7", {1: (5, 6, 7), 2: (9, 9, 9)}),
    ],
)
def test_colours(lines, colours):
    assert table_rule(f"{FLIP}@COLORS\n{lines}\n@ICONS\n1 2 3 4").family.colours == colours


def test_a_rule_is_named_by_its_file_if_that_can_be_a_name():
    assert str(Rule(save("rules/Other.RULE", FLIP))) == "Other"
    assert str(Rule(save("Flip (1).rule", FLIP))) == "Flip"


def test_a_path_object_serves_wherever_a_rule_does():
    path = Path(save("Flip.rule", FLIP))
    rule = table_rule(FLIP)
    seed = Pattern.from_numpy([[1, 0], [0, 0]])
    assert Rule(path) == rule
    assert Pattern.from_numpy([[1]], rule=path).rule == rule
    assert World(seed, rule=path).snapshot().rule == rule


def test_a_binary_file_is_not_taken_for_a_rule_file():
    with pytest.raises(LifebatchError, match=r"^x.rule: a binary file.*: not text$"):
        Rule(save("x.rule", b"\x7fELF\0\1"))


def test_rules_are_equal_whatever_their_names_and_remarks():
    assert table_rule(FLIP, "One") == table_rule(FLIP.replace("\n1,", "\n# on\n1,"), "Two")
    assert table_rule(FLIP) != table_rule(FLIP.replace("rotate4", "none"))
