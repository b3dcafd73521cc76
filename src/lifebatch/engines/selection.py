"""Chooses an engine from the rule, the topology and what was built.

Engines are imported as they are chosen, so that ``--version`` needs no NumPy.
"""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import TYPE_CHECKING

from lifebatch.errors import LifebatchError, suggest
from lifebatch.limits import DEFAULT_MAX_MEMORY
from lifebatch.model.topology import Topology, is_plain

if TYPE_CHECKING:
    from lifebatch.engines.base import Engine
    from lifebatch.rules.rule import Rule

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
    if (vectors := chosen_vectors()) and is_plain(topology):
        from lifebatch.engines.dense import DenseEngine

        return DenseEngine(rule, topology, vectors=vectors, threads=resources.threads)
    from lifebatch.engines.portable import PortableEngine

    return PortableEngine(rule, topology)


def _plane(rule: Rule, resources: Resources) -> Engine:
    if rule.table[0]:
        raise LifebatchError(
            f"rule {rule} has B0, which would fill the unbounded plane at once; "
            "run it on a bounded grid"
        )
    if vectors := chosen_vectors():
        from lifebatch.engines.plane import PlaneEngine

        return PlaneEngine(rule, vectors=vectors, max_memory=resources.max_memory)
    from lifebatch.engines.growing import GrowingEngine

    return GrowingEngine(partial(_bounded, rule, resources=resources), resources.max_memory)
