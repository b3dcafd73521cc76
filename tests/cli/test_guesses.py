"""First guesses get a hint that works, and options that mislead get a warning."""

import pytest

from helpers import GUN, files, save


@pytest.mark.parametrize(
    ("typed", "hint"),
    [
        ("--speed 3", "--fps?"),
        ("--mp4 a.mp4", "--video?"),
        ("--colour red", "--alive-color or --dead-color?"),
        ("--cell_size 4", "--scale?"),
        ("--cycles 4", "-n?"),
        ("--rle", "--to rle?"),
        ("--until", "--until-stable or --until-settled?"),
        ("--grid", "--grid-lines?"),
        ("--grid 80x60", "--size?"),
        ("--seed 7", "--soup?"),
        ("--seed :glider", "needs no option"),
        ("-gif a.gif", "--gif?"),
        ("--save out.gif", "-o?"),
        ("out.gif", "-o out.gif?"),
        ("100 --png a.png", "-n 100?"),
        ("100 out.mp4", "-n 100 -o out.mp4?"),
        ("80x60", "--size 80x60?"),
        ("B36/S23", "--rule B36/S23?"),
        ("--gif a.gif --trail x", "--trail cannot be 'x'"),
        ("--gif a.gif --set gif.trail=x", "gif.trail cannot be 'x'"),
        ("--video a.mp4 --hold 3600 --fps 50", "lower --hold"),
        ("--video a.webm --hold 1999 --fps 50", "lower --hold"),
    ],
)
def test_a_guess_at_an_option(cli, typed, hint):
    assert hint in cli.refused("run", GUN, *typed.split())
    assert not files()


@pytest.mark.parametrize(
    ("typed", "hint"),
    [
        ("run :glider-gun", "':gosper-glider-gun'"),
        ("run :lightweight-spaceship", "':lwss'"),
        ("run :spaceship", "such as ':glider', see 'lifebatch patterns'"),
        ("run :breeder", "name; see 'lifebatch patterns'"),
        (":glider", "'lifebatch run :glider'"),
        ("convert :glider a.gif", "'lifebatch run' with -o"),
        ("compose :glider -o a.png", "'lifebatch run' with -o"),
        ("convert :glider -o a.rle", "OUT needs no option"),
        ("convert :glider a --format rle", "--to?"),
        ("compose :glider --out a.rle", "-o?"),
        ("info :glider --speed 3", "option --speed (see 'lifebatch info --help')"),
        ("run :glider --to rel", "--to: unknown format"),
        ("run :glider --alive XX", "--alive: a cell's mark"),
        ("compose :glider@1.5,0", "two whole numbers"),
    ],
)
def test_other_guesses(cli, typed, hint):
    assert hint in cli.refused(*typed.split())


def test_seeds_may_be_named_by_numbers(cli):
    done = cli("run", save("1", "3o!"), save("2", "3o!"), "3")
    assert (done.status, done.out.count(",ok,")) == (2, 2)


def test_a_flag_that_is_overridden_is_not_read(cli):
    cli.ok("run", GUN, "-n", 1, "--gif", "a.gif", "--trail", "x", "--set", "gif.trail=1")


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("--census c.xml", "CSV, not .xml"),
        ("--report r.xlsx", "CSV, not .xlsx"),
        ("--stats s.tsv", "CSV, not .tsv"),
        ("--png a.bmp", "PNG, not .bmp"),
        ("--pad 3 --final a.rle", "--pad has no effect"),
        ("--edges none --pad 3 --plot a.png", "--pad has no effect"),
        ("--edges none --pad 3 --view 0,0,9,9 --png a.png", "on a --view"),
        ("--alive X --final a.rle", "--alive has no effect"),
        ("--every 2 --final a.rle", "--every has no effect"),
        ("--from 2 --png a.png", "--from has no effect"),
    ],
)
def test_what_will_not_do_what_it_seems_to(cli, typed, words):
    command = ("run", ":glider", "-n", 8, *typed.split())
    assert words in cli.refused(*command, "--strict")
    assert not files()
    done = cli(*command)
    assert (done.status, done.err.count("warning"), words in done.err) == (0, 1, True)


@pytest.mark.parametrize(
    "typed",
    [
        "--report r.xml --stats s.dat",
        "--edges none --pad 3 --png a.png",
        "--every 2 --from 2 --final {gen}.rle",
        "--loop --every 2 --from 9",
    ],
)
def test_what_does_gets_no_warning(cli, typed):
    cli.ok("run", ":glider", "-n", 8, "--strict", *typed.split())
