"""Chooses an engine from the rule, the topology and what was built.

Engines are imported as they are chosen, so that ``--version`` needs no NumPy.
"""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import TYPE_CHECKING

from lifebatch.core.rules.rule import Rule, counting_of, has_b0, is_classic
from lifebatch.core.topology import Topology, is_plain, suffix_of
from lifebatch.errors import LifebatchError, suggest
from lifebatch.limits import DEFAULT_MAX_MEMORY

if TYPE_CHECKING:
    from lifebatch.engines.base import Engine

OVERRIDE = "LIFEBATCH_ENGINE"


@dataclass(frozen=True)
class Resources:
    """What an engine may use, and whom it tells of the generations that it runs."""

    threads: int = 1
    max_memory: int = DEFAULT_MAX_MEMORY
    progress: Callable[[int], None] | None = None


@cache
def vector_sets() -> list[str]:
    """The native kernels that run here, fastest first; none if the C was not built."""
    try:
        from lifebatch.engines import compiled
    except ImportError:
        return []
    return compiled.vector_sets()


def chosen_vectors() -> str | None:
    """The native kernel in use, or None for NumPy."""
    choices = [*vector_sets(), "numpy"]
    name = os.environ.get(OVERRIDE) or choices[0]
    if name not in choices:
        raise LifebatchError(
            f"{OVERRIDE} is {name!r}, which does not run here; {suggest('', choices)}"
        )
    return None if name == "numpy" else name


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def new_engine(rule: Rule, topology: Topology, resources: Resources) -> Engine:
    engine = _bounded(rule, topology, resources) if topology.box else _plane(rule, resources)
    if resources.progress:
        engine.progress = resources.progress
    return engine


def _bounded(rule: Rule, topology: Topology, resources: Resources) -> Engine:
    engine = _two_state(rule, topology, resources)
    if rule.states == 2:
        return engine
    from lifebatch.engines.decay import DecayEngine

    assert topology.box
    return DecayEngine(rule, engine, topology.box)


def _two_state(rule: Rule, topology: Topology, resources: Resources) -> Engine:
    if counting := counting_of(rule):
        if not is_plain(topology):
            raise LifebatchError(
                "Larger than Life runs on a wrapped or dead-edged grid, or on the plane; "
                f"not on {suffix_of(topology)}"
            )
        from lifebatch.engines.wide import WideEngine

        return WideEngine(counting, topology, vectors=chosen_vectors())
    if (vectors := chosen_vectors()) and is_plain(topology):
        from lifebatch.engines.dense import DenseEngine

        return DenseEngine(rule, topology, vectors=vectors, threads=resources.threads)
    from lifebatch.engines.portable import PortableEngine

    return PortableEngine(rule, topology)


def _plane(rule: Rule, resources: Resources) -> Engine:
    if has_b0(rule):
        raise LifebatchError(
            f"rule {rule} has B0, which would fill the unbounded plane at once; "
            "run it on a bounded grid"
        )
    if is_classic(rule) and (vectors := chosen_vectors()):
        from lifebatch.engines.plane import PlaneEngine

        return PlaneEngine(rule, vectors=vectors, max_memory=resources.max_memory)
    from lifebatch.engines.growing import GrowingEngine

    return GrowingEngine(rule, partial(_bounded, rule, resources=resources), resources.max_memory)
