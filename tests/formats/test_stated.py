"""What a file states is obeyed, or it is refused."""

import json

import pytest

import lifebatch
from lifebatch import LifebatchError, LifebatchWarning


def read(text):
    return lifebatch.read(text.encode())


@pytest.mark.parametrize(
    ("text", "has_position"),
    [
        ("#CXRLE Pos=0,0\nx = 3, y = 1\n3o!", True),
        ("#Life 1.05\n#P 3 4\n***\n", True),
        ("#Life 1.06\n3 4\n", True),
        ("[M2]\n***$\n", True),
        ("x,y\n3,4\n", True),
        ('{"cells": [[3, 4]]}', True),
        ("! generation 0, rule B3/S23, plane at 3,4\nOOO\n", True),
        ("#CXRLE Gen=3\nx = 3, y = 1\n3o!", False),
        ("OOO\n", False),
        ('{"grid": [[1, 1, 1]]}', False),
    ],
)
def test_a_file_may_give_a_position(text, has_position):
    assert read(text).hint.has_position == has_position


def test_a_file_may_name_its_edges():
    assert read('{"edges": "wrap", "cells": [[3, 4]]}').hint.has_edges
    assert not read('{"cells": [[3, 4]]}').hint.has_edges


@pytest.mark.parametrize(
    "text",
    [
        "!Rule: B36/S23\nOOO\n",
        "# rule = 23/36\nOOO\n",
        "#R 23/36\nOOO\n",
        "! Rule B36/S23\nOOO\n",
        "!Rule: HighLife.\nOOO\n",
        "!Rule: My favourite (B36/S23)\nOOO\n",
        "!Rules: B36/S23, which has a replicator\nOOO\n",
        "!Rulestring: B36/S23\nx,y\n3,4\n",
        "#C Rule: B36/S23\nx = 3, y = 1\n3o!",
        "#Life 1.05\n#D Rule: B36/S23\n***\n",
        "#Life 1.06\n#D Rule: B36/S23\n3 4\n",
        "[M2]\n#C Rule: B36/S23\n***$\n",
        '{"ruleString": "B36/S23", "cells": [[3, 4]]}',
        '{"rule": "HighLife", "rulestring": "B36/S23", "cells": [[3, 4]]}',
        '{"rules": "23/36", "cells": [[3, 4]]}',
        '{"birth": [3, 6], "survival": [2, 3], "cells": [[3, 4]]}',
        '{"rules": {"birth": [3, 6], "survival": [2, 3]}, "cells": [[3, 4]]}',
    ],
)
def test_a_stated_rule_is_obeyed_unless_an_option_gives_another(cli, text):
    for options, rule in [((), "B36/S23"), (("--rule", "B2/S"), "B2/S")]:
        out = cli.ok("run", "-", "-n", 0, "--to", "json", "--margin", 2, *options, stdin=text)
        assert json.loads(out)["rule"] == rule


@pytest.mark.parametrize(
    "text",
    [
        "!Rules: 2/3 of the cells die\nOOO\n",
        "!Rule 110 can be built of these\nOOO\n",
        "#C Rule: B36/S23\nx = 3, y = 1, rule = B3/S23\n3o!",
        "!Rule: B36/S23\n! generation 0, rule B3/S23\nOOO\n",
    ],
)
def test_prose_and_an_overruled_comment_leave_the_rule(text):
    assert str(read(text).rule) == "B3/S23"


def test_a_comments_rule_decides_the_states_and_the_grid():
    pattern = read("!Rule: B2/S/3:P5,3\nO2O\n")
    assert pattern.grid.to_states(pattern.box).tolist() == [[0] * 5, [0, 1, 2, 1, 0], [0] * 5]
    assert pattern.topology.edges == "dead"


def test_a_comment_that_may_name_a_rule_gets_a_warning():
    with pytest.warns(LifebatchWarning, match="not read as a rule"):
        read("!Rule: the usual one\nOOO\n")


@pytest.mark.parametrize(
    ("keys", "edges"),
    [
        ({"wrap": False}, "dead"),
        ({"Torus": False}, "dead"),
        ({"toroidal": 0}, "dead"),
        ({"boundary": "fixed"}, "dead"),
        ({"wrap": True}, "wrap"),
        ({"wrap": False, "edges": "none"}, "none"),
    ],
)
def test_stated_edges_are_obeyed_unless_an_option_gives_others(cli, keys, edges):
    text = json.dumps({**keys, "grid": [[0, 0, 0], [0, 1, 0]]})
    command = ("run", "-", "-n", 0, "--to", "json", "--strict")
    assert read(text).hint.has_edges
    assert json.loads(cli.ok(*command, stdin=text))["edges"] == edges
    assert json.loads(cli.ok(*command, "--edges", "wrap", stdin=text))["edges"] == "wrap"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("!Rule: B36/S23\n!Rule: B2/S\nOOO\n", ":2: a second rule"),
        ("!Rule: Nonesuch\nOOO\n", ":1: rule 'Nonesuch'"),
        ('{"rule": "B3/S23", "rulestring": "B2/S", "cells": [[3, 4]]}', "a second rule"),
        ('{"wrap": false, "edges": "wrap", "cells": [[3, 4]]}', "says otherwise"),
        ('{"wrap": false, "rule": "B3/S23:T9,9", "cells": [[3, 4]]}', "says otherwise"),
        ('{"wrap": false, "torus": true, "cells": [[3, 4]]}', "another that they do not"),
        ('{"wrap": "x", "cells": [[3, 4]]}', "true or false"),
        ("x = 3, y = 3\nbo$2bo!\n3o!\n", ":2: more cells follow"),
        ("x = 3, y = 2\nbo$2bo!$3o!\n", "more cells follow"),
        ("x = 3, y = 2\nbo$2bo!\n3o\n", "more cells follow"),
        ("bo$2bo$3o!\nbo$2bo$3o!\n", "more cells follow"),
        ("x = 3, y = 2, rule = B2/S/3\nA.B!\n2.A!\n", "more cells follow"),
        ("3o!\n#C [[ PASTE 3o! 9 9 ]]\n", ":2: LifeViewer's PASTE"),
        ("#C [[ RLE a\n" + "#C 3o$\n" * 2000 + "#C ! PASTE a ]]\nx = 3, y = 1\n3o!", "PASTE"),
        ("![[ PASTE 3o! 9 9 ]]\nOOO\n", "PASTE"),
        ("x,y,on\n0,0,1\n1,0,0\n", "which cells live, or every one"),
        ("x,y,on\n0,0,1.0\n1,0,0.0\n", "which cells live, or every one"),
        ('[{"x": 0, "y": 0, "on": true}, {"x": 1, "y": 0, "on": false}]', "'on' may say"),
    ],
    ids=lambda text: text[:40],
)
def test_what_cannot_be_obeyed_is_refused(text, cause):
    with pytest.raises(LifebatchError, match=cause):
        read(text)


@pytest.mark.parametrize(
    "words", ["bob", "WOW!", "1998!", "It costs 3$ or so!", "!!", "#C 3o$o!", "[[ PASTEMODE OR ]]"]
)
def test_words_may_follow_the_cells(words):
    assert read(f"x = 3, y = 1\n3o!\n{words}\n").grid.population == 3


@pytest.mark.parametrize(
    ("options", "population"),
    [
        (("--size", 40), 3),
        (("--rule", "B3/S23:T40,40"), 3),
        (("--size", "12x9"), 2),
        (("--size", "9x12", "--pairs", "row,column"), 2),
        ((), 2),
    ],
)
def test_a_first_pair_is_a_cell_if_an_option_gives_another_size(cli, options, population):
    out = cli.ok("run", "-", "-n", 0, "--to", "json", *options, stdin="12,9\n3,6\n6,8\n")
    assert json.loads(out)["population"] == population


@pytest.mark.parametrize(("version", "cells"), [("1.05", "***"), ("1.06", "3 4")])
def test_info_tells_the_versions_of_life_apart(cli, version, cells):
    out = cli.ok("info", "-", stdin=f"#Life {version}\n{cells}\n")
    assert f"life{version.replace('.', '')}" in out
