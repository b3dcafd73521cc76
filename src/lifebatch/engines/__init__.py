"""What steps the cells. ``base`` says what an engine must do, and this module picks one.

A rule's family names its engines for each kind of grid, best first, and ``ENGINES`` says which
of them need the C. Nothing is imported until it is chosen, so ``--version`` needs no NumPy.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from lifebatch.core.topology import Topology
from lifebatch.errors import LifebatchError, suggest
from lifebatch.limits import DEFAULT_MAX_MEMORY
from lifebatch.patterns.rule import Rule

if TYPE_CHECKING:
    from lifebatch.engines.base import Engine

    Builder = Callable[[Rule, Topology, "Resources", str | None], Engine]

OVERRIDE = "LIFEBATCH_ENGINE"
C_IS_MISSING = (
    "lifebatch's C engine is not installed, so this runs on NumPy, which can be a hundred times "
    "slower. To build it, set LIFEBATCH_REQUIRE_NATIVE=1 and, with lifebatch's clone, sdist or Git "
    f"URL as SOURCE, run: {sys.executable} -m pip install --force-reinstall --no-deps "
    "--no-cache-dir SOURCE (or stop this warning with LIFEBATCH_ENGINE=numpy)"
)

# Each engine is the module of that name, with a function ``build`` that is a ``Builder``.
ENGINES = {
    "bounded.dense": {"needs_c": True},
    "bounded.numpy_grid": {"needs_c": False},
    "states.larger_than_life": {"needs_c": False},
    "plane.switching": {"needs_c": True},
    "plane.growing_grid": {"needs_c": False},
    "states.rule_table": {"needs_c": True},
    "states.rule_table_numpy": {"needs_c": False},
}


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
    kind = _kind_of(topology)
    if kind == "plane" and family.fills_empty_space:
        raise LifebatchError(
            f"rule {rule} has B0: empty space comes alive, which would fill the unbounded plane "
            "at once; run it on a bounded grid"
        )
    if kind not in family.engines:
        raise LifebatchError(
            f"{family.title} runs on a wrapped or dead-edged grid, or on the plane; "
            f"not on {topology.suffix}"
        )
    vectors = chosen_vectors()
    build = _first_that_runs(family.engines[kind], vectors)
    engine = build(rule, topology, resources, vectors)
    # On the plane, the engine makes bounded ones of its own, and those see to the decay.
    if family.decays and topology.box:
        from lifebatch.engines.states.generations import DecayEngine

        engine = DecayEngine(rule, engine, topology.box)
    if resources.progress:
        engine.progress = resources.progress
    return engine


def _kind_of(topology: Topology) -> str:
    if topology.box is None:
        return "plane"
    return "plain" if topology.is_plain else "twisted"


@cache
def _first_that_runs(names: tuple[str, ...], vectors: str | None) -> Builder:
    name = next(name for name in names if vectors or not ENGINES[name]["needs_c"])
    build: Builder = import_module(f"{__name__}.{name}").build
    return build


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


def lacks_its_c() -> bool:
    """Whether NumPy is in use although nobody asked for it."""
    return not (vector_sets() or os.environ.get(OVERRIDE))


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
