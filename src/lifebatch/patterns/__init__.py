"""Cells together with their rule: the values that users hold, and that every layer above passes.

A ``Pattern`` is cells, a ``Rule``, a generation and perhaps a grid. It comes from a file, an array
or a random ``soup``, and ``placement`` puts it on the grid where it will run.

These lie above ``core`` because a user may give any ``rule=`` as the name of a table, which
``rulefiles`` must find on the disk. Once made, they are plain values that never change.
"""

from lifebatch.patterns.pattern import Form, Hint, Pattern
from lifebatch.patterns.rule import LIFE, Rule, RuleLike

__all__ = ["LIFE", "Form", "Hint", "Pattern", "Rule", "RuleLike"]
