"""The optional C extensions. Everything else is in pyproject.toml."""

import os
import sysconfig
from glob import glob

from setuptools import Extension, setup


def extension(name, folder):
    return Extension(
        name,
        sources=sorted(glob(f"{folder}/*.c")),
        depends=sorted(glob(f"{folder}/*.h")),
        extra_compile_args=[
            "-std=c11",
            "-O3",
            "-Wall",
            "-Wextra",
            "-Wno-psabi",
            "-fvisibility=hidden",
        ],
        extra_link_args=["-pthread"],
        py_limited_api=True,
        # With no compiler the install goes on, and lifebatch runs on NumPy and Pillow.
        optional=not os.environ.get("LIFEBATCH_REQUIRE_NATIVE"),
    )


# Free-threaded Python has no stable ABI, so there lifebatch runs on NumPy.
if sysconfig.get_config_var("Py_GIL_DISABLED") and not os.environ.get("LIFEBATCH_REQUIRE_NATIVE"):
    setup()
else:
    setup(
        ext_modules=[
            extension("lifebatch.engines.compiled", "src/lifebatch/engines/native"),
            extension("lifebatch.exporters.lzw", "src/lifebatch/exporters"),
        ],
        options={"bdist_wheel": {"py_limited_api": "cp311"}},
    )
