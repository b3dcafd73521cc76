"""Engines for rules beyond two states on the 3x3 neighbourhood.

``larger_than_life`` counts a wide neighbourhood by running totals. ``generations`` wraps any
bounded two-state engine, and makes its dying cells age. A rule table needs a byte for each cell:
``rule_table`` (in C) and ``rule_table_numpy`` keep those in ``tiles``, and look only near a change.
"""
