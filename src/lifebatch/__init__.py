"""Conway's Game of Life in batch.

The names in ``__all__`` are the whole public API. Every submodule is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "2.0.0"

__all__ = [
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
    "census",
    "classify",
    "encode",
    "export",
    "read",
    "simulate",
    "write",
]

if TYPE_CHECKING:
    from lifebatch.analysis.classify import Classification
    from lifebatch.api import census, classify, export, read, simulate, write
    from lifebatch.errors import LifebatchError, LifebatchWarning, LimitError
    from lifebatch.exporters.base import Exporter, Option, Plan
    from lifebatch.formats import encode
    from lifebatch.grids.box import Box
    from lifebatch.grids.grid import Grid
    from lifebatch.grids.store import Runs
    from lifebatch.model.pattern import Pattern
    from lifebatch.model.topology import Topology
    from lifebatch.rules.rule import Rule
    from lifebatch.running.cycles import Cycle
    from lifebatch.running.world import World
else:
    # Names load on first use, so that `lifebatch --help` does not pay for NumPy.
    _HOMES = {
        "analysis.classify": ("Classification",),
        "api": ("census", "classify", "export", "read", "simulate", "write"),
        "grids.box": ("Box",),
        "running.cycles": ("Cycle",),
        "errors": ("LifebatchError", "LifebatchWarning", "LimitError"),
        "exporters.base": ("Exporter", "Option", "Plan"),
        "formats": ("encode",),
        "grids.grid": ("Grid",),
        "grids.store": ("Runs",),
        "model.pattern": ("Pattern",),
        "rules.rule": ("Rule",),
        "model.topology": ("Topology",),
        "running.world": ("World",),
    }

    def __getattr__(name):
        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return [*__all__, "__version__"]
