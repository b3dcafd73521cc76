"""``lifebatch.step``: many boards at once."""

import signal
import tracemalloc

import numpy as np
import pytest

import lifebatch
from lifebatch import LifebatchError, Pattern, Rule, World, step
from lifebatch.engines import many_boards

import oracle
from helpers import lit

RULES = ["B3/S23", "B036/S1", "B2-a/S12", "B2/S34H", "345/2/4", "B02/S3/256", "WireWorld"]
RULES += ["R3,C4,M1,S3..12,B4..9,NM", "R2,C0,M0,S2..5,B0..3,NN"]


@pytest.fixture(params=["default", "numpy"])
def either_engine(request, monkeypatch):
    if request.param == "numpy":
        monkeypatch.setenv("LIFEBATCH_ENGINE", "numpy")


def random_boards(*shape, states=2):
    return np.random.default_rng(shape).integers(0, min(states, 4), shape, np.uint8)


def as_a_world_has_it(board, generations, rule="B3/S23", edges="wrap"):
    world = World(Pattern.from_numpy(board, rule=rule), edges=edges)
    world.advance(generations)
    return np.asarray(world.snapshot())


@pytest.mark.usefixtures("either_engine")
@pytest.mark.parametrize("edges", ["wrap", "dead"])
@pytest.mark.parametrize("size", [(1, 1), (2, 1), (2, 5), (8, 2), (13, 7), (64, 3), (75, 4)])
def test_life_is_the_oracles(size, edges):
    boards = random_boards(5, *size[::-1])
    for board, later in zip(boards, step(boards, 2, edges=edges), strict=True):
        assert lit(later) == oracle.evolve(lit(board), 2, size=size, wrap=edges == "wrap")


@pytest.mark.filterwarnings("ignore::lifebatch.LifebatchWarning")
@pytest.mark.usefixtures("either_engine")
@pytest.mark.parametrize("edges", ["wrap", "dead"])
@pytest.mark.parametrize("rule", RULES)
def test_every_family_runs_as_in_a_world(rule, edges):
    for shape in (5, 1, 1), (5, 2, 9), (5, 9, 2), (5, 11, 70), (1, 9, 9), (2, 70, 130):
        boards = random_boards(*shape, states=Rule(rule).states)
        expected = [as_a_world_has_it(board, 3, rule, edges) for board in boards]
        assert np.array_equal(step(boards, 3, rule=rule, edges=edges), expected), shape


@pytest.mark.parametrize("rule", ["B3/S23", "345/2/4"])
def test_groups_do_not_show(rule, monkeypatch):
    boards = random_boards(11, 6, 70)
    expected = [as_a_world_has_it(board, 31, rule) for board in boards]
    monkeypatch.setattr(many_boards, "GROUP_CELLS", 4 * 6 * 70)
    assert np.array_equal(step(boards, 31, rule=rule), expected)


def test_a_run_may_take_several_calls(monkeypatch):
    dense = pytest.importorskip("lifebatch.engines.bounded.dense", exc_type=ImportError)
    boards = random_boards(5, 20, 20)
    expected = [[as_a_world_has_it(board, ticks) for board in boards] for ticks in (3, 16)]
    monkeypatch.setattr(dense, "_ticks_per_call", lambda *_: 7)
    assert np.array_equal([step(boards, 3), step(boards, 16)], expected)


@pytest.mark.parametrize("dtype", [bool, np.uint8, np.int8, ">i4", np.uint64, np.float16, float])
def test_shape_and_type_are_kept_and_the_input_is_untouched(dtype):
    plain = random_boards(2, 3, 6, 9)
    boards = np.asfortranarray(plain.astype(dtype))
    boards.flags.writeable = False
    later = step(boards)
    assert (later.dtype, later.shape) == (boards.dtype, boards.shape)
    assert np.array_equal(later[1, 2], as_a_world_has_it(plain[1, 2], 1))
    assert np.array_equal(boards, plain)


@pytest.mark.parametrize("shape", [(4, 5), (5, 4, 70), (0, 4, 5), (3, 0, 4, 5)])
@pytest.mark.parametrize("rule", ["B3/S23", "/2/3"])
def test_no_generations_give_a_copy(shape, rule):
    boards = random_boards(*shape)
    same = step(boards, 0, rule=rule)
    assert np.array_equal(same, boards)
    assert not np.shares_memory(same, boards)
    assert step(boards, rule=rule).shape == shape


def test_nested_lists():
    assert step([[0, 1, 0]] * 3, edges="dead").tolist() == [[0, 0, 0], [1, 1, 1], [0, 0, 0]]


def test_a_far_generation_is_leapt_to():
    glider = np.pad(lifebatch.read(":glider").to_numpy(), (0, 5))
    assert np.array_equal(step([glider] * 2, 32 * 10**15 + 4)[1], np.roll(glider, 1, (0, 1)))


@pytest.mark.parametrize(
    ("boards", "options", "words"),
    [
        ([0, 1], {}, r"shape is \(2,\)"),
        ([[0, 1], [1]], {}, "one size"),
        ([[], []], {}, "at least 1x1"),
        ([["0"]], {}, "numbers or booleans"),
        ([[0, 2]], {}, "state 2"),
        ([[256]], {"rule": "/2/256"}, "state 256"),
        ([[0, -1]], {}, "negative"),
        ([[0.5]], {}, "not 0.5"),
        ([[np.nan]], {}, "not nan"),
        ([[np.inf]], {}, "state inf"),
        ([[True]], {"rule": "/2/3"}, "bool cannot hold"),
        (np.int8([[1]]), {"rule": "/2/200"}, "int8 cannot hold"),
        ([[0]], {"edges": "none"}, "'wrap' or 'dead'"),
        ([[0]], {"generations": -1}, "negative"),
        ([[0]], {"rule": "B9/S"}, "a cell has 8"),
    ],
)
def test_refusals(boards, options, words):
    with pytest.raises(LifebatchError, match=words):
        step(boards, **options)


def test_a_pattern_is_not_run_under_another_rule():
    with pytest.raises(TypeError, match="World"):
        step(Pattern.from_numpy([[1]], rule="HighLife"))


def test_memory_is_little_more_than_the_result():
    boards = np.zeros((16_000, 32, 32), np.uint8)
    step(boards[:9])
    tracemalloc.start()
    step(boards)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 1.5 * boards.nbytes


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a timer's signal")
def test_an_interrupt_is_heard():
    boards = np.broadcast_to(random_boards(32, 32), (100_000, 32, 32))
    before = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.2)
    try:
        with pytest.raises(KeyboardInterrupt):
            step(boards, 8000)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
