"""What turns cells into later cells.

An *engine* (``base.Engine``) is loaded with a grid, keeps the cells in whatever layout it steps
fastest, and gives a grid back on request. ``new_engine`` picks one for a rule and a topology, from
``bounded``, ``plane`` or ``states``. All engines give the same cells, and each kind of run has one
in NumPy, for an install without the C. ``kernel`` is the stepping logic that they share.

Most callers want ``run.Run``, which adds the count of generations to an engine, and leaps over
whole cycles that ``cycles`` has found. A call into the C is kept short, so Ctrl-C is heard soon.
"""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from lifebatch.core import PLANE, Topology
from lifebatch.engines.native import C_IS_MISSING as C_IS_MISSING
from lifebatch.engines.native import chosen_vectors as chosen_vectors
from lifebatch.engines.native import lacks_its_c as lacks_its_c
from lifebatch.engines.native import vector_sets as vector_sets
from lifebatch.errors import LifebatchError
from lifebatch.limits import DEFAULT_MAX_MEMORY

if TYPE_CHECKING:  # These load NumPy, which --version does without.
    from lifebatch.engines.base import DirectEngine, Engine
    from lifebatch.patterns.rule import Rule


class Resources(NamedTuple):
    """What an engine may use, and whom it tells of the generations that it runs.

    ``on_search_end`` is called once a run knows where to stop, and before it writes anything.
    """

    threads: int = 1
    max_memory: int = DEFAULT_MAX_MEMORY
    progress: Callable[[int], None] | None = None
    on_search_end: Callable[[], None] | None = None

    @property
    def quiet(self) -> Resources:
        """The same for a side run, of which nobody is told."""
        return Resources(self.threads, self.max_memory)


def new_engine(rule: Rule, topology: Topology, resources: Resources) -> Engine:
    family = rule.family
    if topology.box is None and family.fills_empty_space:
        raise LifebatchError(
            f"rule {rule} has B0: empty space comes alive, which would fill the unbounded plane "
            "at once; run it on a bounded grid"
        )
    if topology.box and not (topology.is_plain or family.table):
        raise LifebatchError(
            f"{family.title} runs on a wrapped or dead-edged grid, or on the plane; "
            f"not on {topology.suffix}"
        )
    if topology.box:
        engine = _bounded_engine(rule, topology, resources)
    else:
        engine = _plane_engine(rule, resources)
    # On the plane, the engine makes bounded ones of its own, and those see to the decay.
    if family.decays and topology.box:
        from lifebatch.engines.states.generations import GenerationsEngine

        engine = GenerationsEngine(rule, engine, topology.box)
    if resources.progress:
        engine.progress = resources.progress
    return engine


def _plane_engine(rule: Rule, resources: Resources) -> Engine:
    """Each is imported only once it is chosen: all load NumPy, and some need the optional C."""
    vectors = chosen_vectors()
    family = rule.family
    is_a_table = family.is_from_a_file and not family.table
    max_memory = resources.max_memory
    new_direct: Callable[[], DirectEngine]
    if is_a_table and not vectors:
        from lifebatch.engines.states.rule_table_numpy import NumpyRuleTableEngine

        return NumpyRuleTableEngine(rule, PLANE, max_memory)
    if is_a_table:
        from lifebatch.engines.states.rule_table import RuleTableEngine

        new_direct = partial(RuleTableEngine, rule, PLANE, max_memory)
    elif vectors and family.has_objects:
        from lifebatch.engines.plane.sparse import SparseEngine

        new_direct = partial(SparseEngine, rule, vectors=vectors, max_memory=max_memory)
    else:
        from lifebatch.engines.plane.growing_grid import GrowingGridEngine

        new_bounded = partial(new_engine, rule, resources=resources.quiet)
        new_direct = partial(GrowingGridEngine, rule, new_bounded, max_memory)
    if not (vectors and (family.table or is_a_table)):
        return new_direct()
    from lifebatch.engines.plane.switching import SwitchingEngine

    return SwitchingEngine(rule, new_direct, vectors=vectors, max_memory=max_memory)


def _bounded_engine(rule: Rule, topology: Topology, resources: Resources) -> Engine:
    vectors = chosen_vectors()
    is_3x3 = bool(rule.family.table)
    if rule.family.is_from_a_file and not is_3x3:
        if vectors:
            from lifebatch.engines.states.rule_table import RuleTableEngine

            return RuleTableEngine(rule, topology, resources.max_memory)
        from lifebatch.engines.states.rule_table_numpy import NumpyRuleTableEngine

        return NumpyRuleTableEngine(rule, topology, resources.max_memory)
    if not is_3x3:
        from lifebatch.engines.states.larger_than_life import LargerThanLifeEngine

        return LargerThanLifeEngine(rule, topology, vectors=vectors)
    if vectors:
        from lifebatch.engines.bounded.dense import DenseEngine

        return DenseEngine(rule, topology, vectors=vectors, threads=resources.threads)
    from lifebatch.engines.bounded.numpy_grid import NumpyGridEngine

    return NumpyGridEngine(rule, topology)


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
