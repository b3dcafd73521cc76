"""Builds the wheels of every system on this one: ``python -m building.wheels FOLDER [SYSTEM]...``.

A wheel with no C is built once. For each system Zig compiles the C, which is put into a copy of
that wheel. On the stable ABI, Python's headers are the same everywhere but for ``pyconfig.h``, and
Windows needs only a list of names to link with. Both are made here, so nothing of another system's
Python has to be fetched.
"""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path

from building import compilers

# Each wheel's platform tag, and Zig's name for that system.
SYSTEMS = {
    "win_amd64": "x86_64-windows-gnu",
    "manylinux_2_17_x86_64": "x86_64-linux-gnu.2.17",
    "manylinux_2_17_aarch64": "aarch64-linux-gnu.2.17",
    "musllinux_1_2_x86_64": "x86_64-linux-musl",
    "macosx_11_0_x86_64": "x86_64-macos.11.0",
    "macosx_11_0_arm64": "aarch64-macos.11.0",
}

PYCONFIG = """
#pragma once
#include <stddef.h>
#include <stdio.h>
#include <sys/types.h>
#include <wchar.h>
#define SIZEOF_INT __SIZEOF_INT__
#define SIZEOF_LONG __SIZEOF_LONG__
#define SIZEOF_LONG_LONG __SIZEOF_LONG_LONG__
#define SIZEOF_SIZE_T __SIZEOF_SIZE_T__
#define SIZEOF_VOID_P __SIZEOF_POINTER__
#define SIZEOF_WCHAR_T __SIZEOF_WCHAR_T__
#define HAVE_PY_SSIZE_T 1
#define PY_SSIZE_T_MAX __PTRDIFF_MAX__
typedef ssize_t Py_ssize_t;
#ifdef _WIN32
#define MS_WINDOWS 1
#define Py_ENABLE_SHARED 1
#define HAVE_DECLSPEC_DLL 1
#endif
"""
PYTHON_NAME = re.compile(r"\b_?Py\w+")


def main(folder: Path, tags: list[str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch_name:
        scratch = Path(scratch_name)
        plain = _wheel_with_no_c(scratch)
        headers = _portable_headers(scratch)
        for tag in tags or SYSTEMS:
            contents = scratch / tag
            with zipfile.ZipFile(plain) as wheel:
                wheel.extractall(contents)
            _add_extensions(contents, SYSTEMS[tag], headers)
            _retag(contents, f"cp311-abi3-{tag}")
            _python("wheel", "pack", contents, "--dest-dir", folder)


def _wheel_with_no_c(scratch: Path) -> Path:
    """By way of an sdist, so that nothing left in the clone by another build can get in."""
    environment = os.environ | {"LIFEBATCH_BUILD": "numpy", "LIFEBATCH_REQUIRE_NATIVE": ""}
    command = [sys.executable, "-m", "build", "--quiet", "--outdir", str(scratch)]
    subprocess.run(command, env=environment, check=True, stdout=subprocess.DEVNULL)
    return next(scratch.glob("*.whl"))


def _portable_headers(scratch: Path) -> Path:
    headers = Path(shutil.copytree(sysconfig.get_path("include"), scratch / "include"))
    (headers / "pyconfig.h").write_text(PYCONFIG)
    return headers


def _windows_library(headers: Path) -> Path:
    """What tells the linker that Python's names are in python3.dll. It takes only those in use."""
    texts = (header.read_text(encoding="utf-8") for header in headers.glob("*.h"))
    exports = sorted({name for text in texts for name in PYTHON_NAME.findall(text)})
    definitions = headers / "python3.def"
    definitions.write_text("\n".join(["LIBRARY python3.dll", "EXPORTS", *exports]))
    library = headers / "python3.lib"
    _python("ziglang", "dlltool", "-m", "i386:x86-64", "-d", definitions, "-l", library)
    return library


def _add_extensions(contents: Path, target: str, headers: Path) -> None:
    is_windows = "windows" in target
    library = _windows_library(headers) if is_windows else None
    compiler = compilers.zig(target, [f"-I{headers}"], library)
    suffix = ".pyd" if is_windows else ".abi3.so"
    for name, folder in compilers.EXTENSIONS.items():
        compiler.build(compilers.sources_in(folder), contents / (name.replace(".", "/") + suffix))


def _retag(contents: Path, tag: str) -> None:
    path = next(contents.glob("*.dist-info/WHEEL"))
    text = path.read_text().replace("Root-Is-Purelib: true", "Root-Is-Purelib: false")
    path.write_text(text.replace("py3-none-any", tag))


def _python(module: str, *arguments: object) -> None:
    subprocess.run([sys.executable, "-m", module, *map(str, arguments)], check=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
