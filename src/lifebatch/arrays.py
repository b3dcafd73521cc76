"""The library's ``step``: arrays of boards in, and arrays of boards out."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lifebatch.core import Topology
from lifebatch.core.rules.family import lacking
from lifebatch.engines import Resources, usable_cores
from lifebatch.engines.many_boards import stepped
from lifebatch.errors import LifebatchError, brief, public_errors
from lifebatch.limits import check_generation
from lifebatch.patterns import Pattern, Rule, RuleLike
from lifebatch.patterns.rule import as_rule


@public_errors()
def step(
    boards: ArrayLike, generations: int = 1, *, rule: RuleLike = "B3/S23", edges: str = "wrap"
) -> NDArray[Any]:
    """A new array of the same shape and type, with every board so many generations on.

    The last two axes are a board's height and width. ``edges`` is ``"wrap"`` or ``"dead"``.
    """
    generations = check_generation(generations)
    rule = as_rule(rule)
    if edges not in ("wrap", "dead"):
        raise LifebatchError(f"edges is 'wrap' or 'dead', not {brief(repr(edges))}")
    states = _as_array(boards)
    height, width = states.shape[-2:]
    topology = Topology(edges, width, height)
    _check_type(states.dtype, rule)
    _check_states(states, rule)
    in_a_row = states.reshape(-1, height, width)
    later = stepped(in_a_row, generations, rule, topology, Resources(usable_cores()))
    return later.reshape(states.shape)


def _as_array(boards: ArrayLike) -> NDArray[Any]:
    if isinstance(boards, Pattern):  # As an array it would lose its rule and its edges.
        raise TypeError("step takes an array; run a Pattern with World or simulate")
    try:
        states = np.asarray(boards)
    except ValueError:
        raise LifebatchError("the boards, or their rows, are not all of one size") from None
    if states.ndim < 2:
        raise LifebatchError(
            f"the last two axes are a board's height and width, but the shape is {states.shape}"
        )
    return states


def _check_type(dtype: np.dtype[Any], rule: Rule) -> None:
    if dtype.kind not in "biuf":
        raise LifebatchError(f"states are numbers or booleans, not {dtype}")
    last = rule.states - 1
    if np.uint8(last).astype(dtype) != last:
        raise LifebatchError(
            f"rule {rule} has states up to {last}, which {dtype} cannot hold; use uint8"
        )


def _check_states(states: NDArray[Any], rule: Rule) -> None:
    kind = states.dtype.kind
    if kind == "b" or not states.size:
        return
    if kind == "f" and (is_fraction := states != np.floor(states)).any():
        raise LifebatchError(f"states are whole numbers, not {states[is_fraction][0]}")
    if kind != "u" and (lowest := states.min()) < 0:
        raise LifebatchError(f"states cannot be negative, as {lowest} is")
    if (highest := states.max().item()) >= rule.states:
        raise LifebatchError(lacking(highest, rule.states))
