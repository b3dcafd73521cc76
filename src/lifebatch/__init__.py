"""Conway's Game of Life in batch.

The names in ``__all__`` are the whole public API. Every submodule is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "4.0.0"

__all__ = [
    "Animation",
    "Box",
    "Classification",
    "Cycle",
    "Exporter",
    "Grid",
    "LifebatchError",
    "LifebatchWarning",
    "LimitError",
    "Option",
    "Pattern",
    "Plan",
    "Rule",
    "Runs",
    "Topology",
    "World",
    "assert_evolves",
    "census",
    "classify",
    "encode",
    "export",
    "read",
    "simulate",
    "soup",
    "step",
    "write",
]

if TYPE_CHECKING:
    from lifebatch.analysis.classify import Classification
    from lifebatch.api import census, classify, encode, export, simulate, soup, write
    from lifebatch.arrays import step
    from lifebatch.checking.assert_evolves import assert_evolves
    from lifebatch.core.box import Box
    from lifebatch.core.cells.grid import Grid
    from lifebatch.core.cells.store import Runs
    from lifebatch.core.topology import Topology
    from lifebatch.engines.cycles import Cycle
    from lifebatch.errors import LifebatchError, LifebatchWarning, LimitError
    from lifebatch.exporters.animation import Animation
    from lifebatch.exporters.base import Exporter, Option, Plan
    from lifebatch.inputs import read
    from lifebatch.patterns.pattern import Pattern
    from lifebatch.patterns.rule import Rule
    from lifebatch.world import World
else:
    # Names load on first use, so that `lifebatch --help` does not pay for NumPy.
    _HOMES = {
        "analysis.classify": ("Classification",),
        "api": ("census", "classify", "encode", "export", "simulate", "soup", "write"),
        "arrays": ("step",),
        "core.box": ("Box",),
        "engines.cycles": ("Cycle",),
        "errors": ("LifebatchError", "LifebatchWarning", "LimitError"),
        "checking.assert_evolves": ("assert_evolves",),
        "exporters.animation": ("Animation",),
        "exporters.base": ("Exporter", "Option", "Plan"),
        "core.cells.grid": ("Grid",),
        "core.cells.store": ("Runs",),
        "patterns.pattern": ("Pattern",),
        "patterns.rule": ("Rule",),
        "core.topology": ("Topology",),
        "inputs": ("read",),
        "world": ("World",),
    }

    def __getattr__(name):
        for module, names in _HOMES.items():
            if name in names:
                # It is kept, so that a loop that calls `lifebatch.step` does not search each time.
                globals()[name] = getattr(import_module(f"{__name__}.{module}"), name)
                return globals()[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return [*__all__, "__version__"]
