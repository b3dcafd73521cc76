"""The way into the C, and whether it was built at all.

All the C under ``engines`` makes one optional extension, ``compiled``. module.c gathers its
functions from each engine's module_*.c, and system.h holds all that differs between systems.
It uses Python's stable ABI and not NumPy's headers, so one build serves every later Python.
"""

import os
import sys
from functools import cache

from lifebatch.errors import LifebatchError, suggest

OVERRIDE = "LIFEBATCH_ENGINE"
C_IS_MISSING = (
    "lifebatch's C engine is not installed, so this runs on NumPy, which can be a hundred times "
    "slower. To build it, set LIFEBATCH_REQUIRE_NATIVE=1 and, with lifebatch's clone, sdist or Git "
    f"URL as SOURCE, run: {sys.executable} -m pip install --force-reinstall --no-deps "
    "--no-cache-dir SOURCE (or stop this warning with LIFEBATCH_ENGINE=numpy)"
)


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
