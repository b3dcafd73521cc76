"""Patterns that grow for ever.

``population_curves`` fits a line or a parabola to the population, and tests it far ahead. Given a
line, ``guns_and_puffers`` looks for the *emitter*, the part that makes all the rest: it stays put
in a gun and moves in a puffer. To find it, ``free_ships`` sets aside the spaceships already made.
"""
