"""The optional C extension. Everything else is in pyproject.toml."""

import os
from glob import glob

from setuptools import Extension, setup

NATIVE = "src/lifebatch/engines/native"

setup(
    ext_modules=[
        Extension(
            "lifebatch.engines._native",
            sources=sorted(glob(f"{NATIVE}/*.c")),
            depends=sorted(glob(f"{NATIVE}/*.h")),
            extra_compile_args=["-std=c11", "-O3", "-Wall", "-Wextra", "-fvisibility=hidden"],
            extra_link_args=["-pthread"],
            py_limited_api=True,
            # With no compiler the install goes on, and lifebatch runs on NumPy.
            optional=not os.environ.get("LIFEBATCH_REQUIRE_NATIVE"),
        )
    ],
    options={"bdist_wheel": {"py_limited_api": "cp311"}},
)
