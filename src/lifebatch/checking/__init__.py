"""Holds a run to what was expected of it, and says what is wrong in words that help.

``expectations`` is what the options ask, and ``checks`` carries that out for one seed. A golden
file of the last generation is read as a seed is, and ``differences`` compares the cells.

What another program printed is harder, since it comes in any style. ``printed`` finds the boards
in it, ``expect_each`` holds them to the run one by one, and if one is wrong, ``common_bugs`` tries
the usual mistakes until one explains them all. ``assert_evolves`` is the same check for pytest.

``lifebatch check`` has no run to go by. ``any_boards`` finds the boards with nothing told, and
``verdict`` holds each to the one before it, with the same reader and the same list of bugs.
"""
