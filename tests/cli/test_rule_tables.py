"""Where a rule table is found, and that all else works with one."""

import json
import os
from pathlib import Path

import numpy as np
import pytest
from table_oracle import NEIGHBOURS, tree_text

import lifebatch
from lifebatch.core.rules import parse_rule
from lifebatch.patterns.rule import rule_from
from lifebatch.rulefiles import wireworld

from helpers import files, frames, save, states

DOT = "x = 1, y = 1, rule = Turn\nA!\n"
CLOCK = ":wireworld-clock"


def turning_to(state, name="Turn", count=9):
    settings = f"n_states:{count}\nneighborhood:vonNeumann\nsymmetries:none"
    return f"@RULE {name}\n@TABLE\n{settings}\n1,0,0,0,0,{state}\n"


@pytest.fixture
def state_of(cli):
    def run(*arguments, **keywords):
        final = cli.ok("run", *arguments, "-n", 1, "--to", "json", **keywords)
        ((_, _, state),) = json.loads(final)["cells"]
        return state

    return run


@pytest.mark.parametrize("by_flag", [False, True])
def test_the_nearest_table_wins(state_of, monkeypatch, by_flag):
    flag = ("--rule", "Turn") if by_flag else ()
    dot = DOT.replace("Turn", "Life") if by_flag else DOT
    seed = save("seeds/a.rle", dot)
    monkeypatch.setenv("LIFEBATCH_RULES", os.pathsep.join(["absent", "", "first", "second"]))
    for state, folder in enumerate(["second", "first", "seeds"], 2):
        save(f"{folder}/Turn.rule", turning_to(state))
        assert state_of(seed, *flag) == state
    save("Turn.rule", turning_to(5))
    assert state_of(seed, *flag) == 4
    assert state_of("-", *flag, stdin=dot) == 5
    save(seed, dot + turning_to(7, "Other") + turning_to(6))
    assert state_of(seed, *flag) == 6
    assert state_of(seed, "--rule", "first/Turn.rule:T9,9") == 3


def test_a_file_that_only_recolours_is_passed_over(cli, state_of, monkeypatch):
    save("Turn.rule", "@RULE Turn\n@COLORS\n1 2 3 4\n")
    assert "Turn.rule: there is no @TABLE" in cli.refused("run", save("a.rle", DOT))
    monkeypatch.setenv("LIFEBATCH_RULES", os.path.dirname(save("all/Turn.rule", turning_to(2))))
    assert state_of("a.rle") == 2


@pytest.mark.parametrize("name", ["Maze", "BriansBrain", "Brians-Brain", "Bugs", "Conway", "2x2"])
@pytest.mark.parametrize("folder", ["seeds", "rules"])
def test_a_table_wins_over_a_common_name(state_of, monkeypatch, name, folder):
    monkeypatch.setenv("LIFEBATCH_RULES", "rules")
    seed = save("seeds/a.rle", DOT.replace("Turn", name))
    path = save(f"{folder}/{name}.rule", "@COLORS\n1 2 3 4\n")
    assert lifebatch.read(seed).rule == rule_from(parse_rule(name))
    save(path, turning_to(5))
    assert state_of(seed) == state_of(save("seeds/b.rle", "o!"), "--rule", name) == 5
    assert (lifebatch.Rule(name).states == 9) == (folder == "rules")


@pytest.mark.parametrize("name", ["Life", "LifeHistory", "MazeHistory", "B36S23"])
def test_other_rules_give_way_only_to_the_seeds_own_table(state_of, name):
    dot = DOT.replace("Turn", name)
    save(f"{name}.rule", turning_to(5))
    assert (
        lifebatch.read(save("a.rle", dot)).rule
        == lifebatch.Rule(name)
        == rule_from(parse_rule(name))
    )
    assert state_of(save("b.rle", dot + turning_to(6, name))) == 6


@pytest.mark.parametrize(
    "words",
    [
        "x = 2, y = 1, rule = Life\n2o!",
        "#CXRLE Pos=1,1",
        "3o$3o!",
        "3o!",
        "#P\n**",
        "  @TABLE",
        "  @RULE Other",
    ],
)
def test_the_words_of_a_seeds_own_rule_are_not_read_as_rle(cli, words):
    own = DOT.replace("y = 1", "y = 3") + turning_to(6)
    wordy = own.replace("@TABLE", f"{words}\n@TABLE")
    run = ("run", "-", "-n", 1, "--strict")
    written = cli.ok(*run, stdin=wordy)
    assert lifebatch.read(written.encode()) == lifebatch.read(cli.ok(*run, stdin=own).encode())


def test_a_second_pattern_before_a_seeds_own_rule_is_still_noticed(cli):
    assert "second pattern" in cli("run", "-", stdin=DOT + DOT + turning_to(6)).err


@pytest.mark.parametrize("name", ["Turn", "Life"])
def test_to_a_world_the_name_of_the_seeds_table_means_that_table(name):
    seed = lifebatch.read((DOT.replace("Turn", name) + turning_to(6, name)).encode())
    world = lifebatch.World(seed, rule=f"{name.lower()}:T3,3")
    world.advance()
    assert states(world.snapshot()) == {(1, 1): 6}


def test_a_table_may_be_called_history(state_of):
    save("TurnHistory.rule", turning_to(3))
    assert state_of(save("a.rle", "x = 1, y = 1, rule = TurnHistory\nF!")) == 6


@pytest.mark.parametrize("name", ["../Turn", "../Turn.rule", "..\\Turn", "in/Turn", ".Turn", "{}"])
def test_a_seeds_rule_is_never_a_path(cli, name):
    for path in ("Turn.rule", "seeds/in/Turn.rule", "seeds/.Turn.rule"):
        save(path, turning_to(2))
    name = name.format(Path("Turn.rule").resolve().as_posix())
    assert "rule" in cli.refused("run", save("seeds/a.rle", DOT.replace("Turn", name)))


def test_a_missing_table_is_named_with_a_near_miss(cli):
    save("seeds/Turns.rule", turning_to(2))
    message = cli.refused("run", save("seeds/a.rle", DOT))
    for words in ("a.rle:1:", "rule table Turn.rule", "LIFEBATCH_RULES", "did you mean 'Turns'"):
        assert words in message
    assert "did you mean 'WireWorld'" in cli.refused("run", ":block", "--rule", "WireWord")
    assert "absent.rule: No such file" in cli.refused("run", ":block", "--rule", "absent.rule")
    assert "give it as --rule" in cli.refused("run", "seeds/Turns.rule")


def test_a_fault_is_given_its_own_file_and_line(cli):
    assert "own.rle:8: state 9" in cli.refused("run", save("own.rle", DOT + turning_to(9)))
    save("Turn.rule", turning_to(9))
    assert "Turn.rule:6: state 9" in cli.refused("run", save("a.rle", DOT))
    assert cli("run", "a.rle", "--rule", "B3/S23").status == 0


def test_an_output_cannot_take_the_place_of_a_table(cli):
    save("Turn.rule", turning_to(2))
    for flag in ("--text", "--stats", "--gif", "--final"):
        cli.refused("run", save("a.rle", DOT), flag, "Turn.rule")
    assert Path("Turn.rule").read_text() == turning_to(2)


@pytest.mark.parametrize("form", ["rle", "json", "text", "macrocell"])
@pytest.mark.parametrize("edges", ["wrap", "none"])
def test_a_run_resumes_from_every_format(cli, form, edges):
    first = cli.ok("run", CLOCK, "-n", 7, "--edges", edges, "--to", form)
    assert "WireWorld" in first
    whole = cli.ok("run", CLOCK, "-n", 16, "--edges", edges, "--to", form)
    assert cli.ok("run", "-", "-n", 9, "--to", form, stdin=first) == whole


def test_a_golden_file_that_names_the_runs_rule_means_it(cli):
    run = ("run", save("own.rle", DOT + turning_to(7)), "-n", 1)
    checks = ("--expect", "golden/a.rle", "--expect-each", "golden/a.txt")
    save("golden/Turn.rule", turning_to(1, count=2))
    cli.ok(*run, *checks, "--update")
    cli.ok(*run, *checks)
    save("own.rle", DOT + turning_to(8))
    assert cli(*run, *checks[:2]).status == cli(*run, *checks[2:]).status == 1


@pytest.mark.parametrize("name", ["Life", "WireWorld", "Turn"])
def test_a_name_that_would_be_misread_is_warned_of(cli, name):
    save("Turn.rule", turning_to(2))
    path = save(f"rules/{name}.rule", turning_to(3, name))
    done = cli("run", ":block", "--rule", path, "-n", 1, "--to", "rle")
    assert f"rule = {name}:" in done.out
    assert "alone means another rule" in done.err
    assert not cli("run", ":block", "--rule", path, "--stats", "-").err
    pattern = lifebatch.Pattern.from_numpy([[1]], rule=path)
    with pytest.warns(lifebatch.LifebatchWarning, match="alone means"):
        lifebatch.write(pattern, "c.mc")
    with pytest.warns(lifebatch.LifebatchWarning, match="alone means"):
        lifebatch.encode(pattern, "rle")


def test_a_table_that_acts_as_its_name_says_is_not_warned_of(cli):
    def brain(at):
        heads = sum(at[step] == 1 for step in NEIGHBOURS["Moore"])
        return [int(heads == 2), 2, 0][at[0, 0]]

    save("rules/BriansBrain.rule", tree_text(brain, 3, 8))
    save("rules/WireWorld.rule", wireworld.TEXT.replace("any", "v"))
    for path in files():
        assert not cli("run", ":block", "-n", 1, "--rule", path).err


def test_a_seeds_own_table_is_never_lost_unseen(cli):
    seed = save("own.rle", DOT + turning_to(3))
    other = save("Other.rule", turning_to(2))
    assert "would be lost" in cli.refused("run", seed, "--rule", other, "--final", seed)
    assert Path(seed).read_text() == DOT + turning_to(3)


def test_folders_soups_and_processes(cli):
    for folder, state in (("one", 2), ("two", 0)):
        save(f"seeds/{folder}/Turn.rule", turning_to(state))
        save(f"seeds/{folder}/a.rle", DOT)
    report = cli.ok("run", "seeds", "--jobs", 2, "--report", "-", "--to", "jsonl")
    assert [json.loads(row)["population"] for row in report.splitlines()] == [1, 0]
    save("Turn.rule", turning_to(0))
    soups = ("run", "--soup", "1..4", "--size", 8, "--until-stable")
    assert cli.ok(*soups, "--rule", "Turn", "--jobs", 2) == cli.ok(*soups, "--rule", "Turn.rule")


def test_wireworld_follows_its_definition():
    cells = np.random.default_rng(1).integers(4, size=(200, 200))
    heads = sum(np.roll(cells == 1, step, (0, 1)) for step in NEIGHBOURS["Moore"])
    wire = np.where((heads == 1) | (heads == 2), 1, 3)
    world = lifebatch.World(lifebatch.Pattern.from_numpy(cells, rule="wireworld"))
    world.advance()
    assert np.array_equal(world.snapshot(), np.choose(cells, [0, 2, 3, wire]))
    assert str(world.snapshot().rule) == "WireWorld"


def test_the_clock_loops_and_only_one_of_its_diodes_conducts(cli):
    cli.ok("run", CLOCK, "--loop", "--gif", "a.gif")
    assert len(frames("a.gif")) == lifebatch.classify(lifebatch.read(CLOCK)).period == 12
    run = list(lifebatch.simulate(lifebatch.read(CLOCK), 24))
    right = run[0].grid.bounds.right - 1
    ends = [[state for (x, _), state in sorted(states(each).items()) if x == right] for each in run]
    assert {tuple(pair) for pair in ends} == {(1, 3), (2, 3), (3, 3)}


@pytest.mark.parametrize("output", ["out/b.rle", "out/b.json", "-"])
def test_a_name_that_would_find_no_table_is_warned_of(cli, monkeypatch, output):
    save("out/notes", "")
    table = save("rules/Turn.rule", turning_to(2))
    run = ("run", save("rules/a.rle", DOT), "--final", output)
    cli.ok(*run, "--strict")  # The seed names it in the same way, so nothing is new.
    assert "copy the table to Turn.rule" in cli(*run, "--rule", table).err
    run = (*run, "--rule", table)
    with monkeypatch.context() as patch:
        patch.setenv("LIFEBATCH_RULES", "rules")
        cli.ok(*run, "--strict")
    save(Path(output).with_name("Turn.rule"), turning_to(2))
    cli.ok(*run, "--strict")


def test_a_common_name_is_not_judged_before_its_table_is_found(cli):
    save("seeds/StarWars.rule", turning_to(1, count=2))
    cli.ok("run", save("seeds/a.rle", "o!"), "--rule", "StarWars", "--census", "-")


@pytest.mark.parametrize("form", ["rle", "json", "text"])
@pytest.mark.parametrize("heading", ["@RULE Turn", "@RULE a b", "# mine\n@RULE a/b", ""])
def test_a_table_that_no_name_can_find_goes_with_the_output(cli, state_of, form, heading):
    path = save("a b.rule", turning_to(5).replace("@RULE Turn\n", f"{heading}\n").lstrip())
    written = cli.ok("run", "-", "-n", 0, "--rule", path, "--to", form, "--strict", stdin="o!")
    os.remove(path)
    assert state_of("-", "--strict", stdin=written) == 5
