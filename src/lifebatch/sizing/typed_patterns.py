"""Tells a pattern that was typed with no room round it from a board that is full to its edges."""

from dataclasses import replace

from lifebatch.errors import Warn
from lifebatch.patterns import Form, Pattern, Rule
from lifebatch.patterns.placement import PlacementOptions

LEAST_PLAIN_SIDE = 6  # A tight board with a shorter side may well be meant as a pattern.


def as_meant(seed: Pattern, layout: PlacementOptions, warn: Warn) -> Pattern:
    """The seed, with a warning if it stays a board that could have been meant as a pattern."""
    if layout.edges or layout.chooses_grid or not _is_tight_board(seed):
        return seed
    meant = as_pattern_if_known(seed, layout.rule)
    if meant is seed and min(seed.box.width, seed.box.height) < LEAST_PLAIN_SIDE:
        warn(
            f"this runs as a {seed.box.size_text} board whose live cells meet across its wrapped "
            "edges; if it is a pattern, --margin gives it room, and if a board, --edges says which"
        )
    return meant


def as_pattern_if_known(seed: Pattern, rule: Rule | None = None) -> Pattern:
    if not _is_tight_board(seed):
        return seed
    from lifebatch.analysis.known_things import is_known

    if is_known(seed.grid, rule or seed.rule):
        return replace(seed, hint=seed.hint_or_default._replace(form=Form.SHAPE))
    return seed


def _is_tight_board(seed: Pattern) -> bool:
    hint = seed.hint_or_default
    states_nothing = not (seed.topology or hint.has_size or hint.has_edges)
    return hint.form is Form.BOARD and states_nothing and seed.grid.bounds == seed.box
