"""What each family of rules pays for HashLife and for its direct engine.

The unit is what one patch of 24x24 cells costs for a pass of four generations under Life. Each
price was set by timing. None changes a result: they only decide which engine gives it.
"""

from typing import NamedTuple

from lifebatch.engines.kernel.circuit import Logic, compile_rule
from lifebatch.patterns import Rule

GATES_PER_PATCH = 4  # so many gates of a circuit cost what a patch of Life does
LEAF_SHARE = 0.4  # of a patch, which is stepped in an average turn of HashLife


class Prices(NamedTuple):
    patch: float  # of a pass over a patch that is awake
    turn: float  # of one turn of HashLife's loops
    move: float  # of taking any cells into or out of a tree
    move_per_patch: float
    learning_turns_per_patch: float  # HashLife seldom takes fewer before it begins to gain
    bytes_per_patch: int  # with room to grow
    stake: float  # the share of the direct engine's forecast that HashLife may lose


LIFE = Prices(
    patch=1,
    turn=4.5,
    move=20_000,
    move_per_patch=120,
    learning_turns_per_patch=24,
    bytes_per_patch=1024,
    stake=0.75,
)
# With more states HashLife's leaves are small, so it has more to learn and loses more on chaos.
GENERATIONS = Prices(
    patch=10,
    turn=5,
    move=60_000,
    move_per_patch=300,
    learning_turns_per_patch=100,
    bytes_per_patch=1024,
    stake=0.1,
)
TABLES = GENERATIONS._replace(patch=200, move_per_patch=1000, bytes_per_patch=5 * 1024)


def prices_of(rule: Rule) -> Prices:
    if rule.states > 2:
        return GENERATIONS if rule.family.decays else TABLES
    circuit = compile_rule(rule)
    extra = circuit.cost / GATES_PER_PATCH if circuit.logic is Logic.GATES else 0
    return LIFE._replace(patch=LIFE.patch + extra, turn=LIFE.turn + LEAF_SHARE * extra)
