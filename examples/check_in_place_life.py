"""A test that fails, and names the bug. Usage: pytest check_in_place_life.py"""

from in_place_life import step

import lifebatch


def generations(board, count):
    for _ in range(count):
        board = step(board)
        yield board


def test_step():
    card = lifebatch.read(":test-card")
    lifebatch.assert_evolves(card, generations(card.to_numpy().tolist(), 3))
