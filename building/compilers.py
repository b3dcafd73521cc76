"""Finds a compiler for the C, and runs it.

The C needs GCC's vector types, which GCC and Clang have and Microsoft's compiler lacks. A machine
with neither uses the Clang inside Zig, which is a Python package and can build for any system.
"""

import os
import platform
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

# Each extension, and the folder that holds its sources.
EXTENSIONS = {
    "lifebatch.engines.compiled": "src/lifebatch/engines",
    "lifebatch.exporters.lzw": "src/lifebatch/exporters",
}
ZIG = "ziglang>=0.17.1,<0.18"
FLAGS = ["-std=c11", "-O3", "-fPIC", "-Wall", "-Wextra", "-Wno-psabi", "-fvisibility=hidden"]
MACOS_LINK_FLAGS = ["-Wl,-undefined,dynamic_lookup"]

# It uses each thing for which a compiler could be too old, or its headers missing.
PROBE = """
#include <Python.h>
#include <pthread.h>
#include <stdatomic.h>
typedef int vector __attribute__((vector_size(16)));
#ifdef __x86_64__
__attribute__((target("avx512vl,avx512vbmi2")))
#endif
vector twice(vector a) { return a + a; }
"""


class BuildError(Exception):
    pass


class Compiler(NamedTuple):
    command: list[str]
    include_flags: list[str]
    link_flags: list[str]

    def build(self, sources: list[Path], output: Path) -> None:
        """Compiles the sources on every core, and links them into a Python extension."""
        with tempfile.TemporaryDirectory() as folder:
            # Zig wants a cache, and the home folder may not be writable.
            environment = {"ZIG_GLOBAL_CACHE_DIR": folder, "ZIG_LOCAL_CACHE_DIR": folder}
            environment |= os.environ

            def compiled(source: Path) -> str:
                made = os.path.join(folder, f"{source.stem}.o")
                flags = [*FLAGS, *self.include_flags, *_flags_in("CFLAGS")]
                _run([*self.command, *flags, "-c", str(source), "-o", made], environment)
                return made

            with ThreadPoolExecutor(os.cpu_count()) as pool:
                objects = list(pool.map(compiled, sources))
            linked = os.path.join(folder, output.name)
            flags = ["-shared", *self.link_flags, *_flags_in("LDFLAGS")]
            _run([*self.command, *objects, *flags, "-o", linked], environment)
            output.parent.mkdir(parents=True, exist_ok=True)
            output.unlink(missing_ok=True)  # A running Python may have the old one mapped.
            shutil.copy(linked, output)


def sources_in(folder: str) -> list[Path]:
    return sorted(Path(folder).rglob("*.c"))


def is_wanted() -> bool:
    """Whether to build the C at all. Free-threaded Python has no stable ABI to build it for."""
    is_switched_off = os.environ.get("LIFEBATCH_BUILD") == "numpy"
    return not (is_switched_off or sysconfig.get_config_var("Py_GIL_DISABLED"))


def needs_zig() -> bool:
    """Whether this machine has no compiler that works, and Zig could take its place."""
    has_headers = Path(sysconfig.get_path("include"), "Python.h").exists()
    return is_wanted() and has_headers and bool(_zig_target()) and not _own_compiler()


def compiler_for_this_machine() -> Compiler:
    if own := _own_compiler():
        return own
    target = _zig_target()
    if not (target and find_spec("ziglang")):
        raise BuildError("found neither GCC 8 or later, Clang nor Zig, with Python's headers")
    if sys.platform == "win32":
        # Some releases of Python's headers see that Windows is 64-bit only under Microsoft's
        # compiler, and would otherwise give sizes 32 bits.
        include_flags = [*_python_includes(), "-DMS_WIN64="]
        return zig(target, include_flags, Path(sys.base_prefix, "libs", "python3.lib"))
    # Debian's Python.h leads on to a header under /usr/include, where Zig does not look.
    return zig(target, [*_python_includes(), "-idirafter", "/usr/include"])


def zig(target: str, include_flags: list[str], python_library: Path | None = None) -> Compiler:
    """With its target named, Zig uses its own headers, and assumes nothing of the processor."""
    link_flags = ["-s"]
    if "macos" in target:
        link_flags += MACOS_LINK_FLAGS
    if python_library:
        link_flags.append(str(python_library))
    command = [sys.executable, "-m", "ziglang", "cc", "-target", target]
    return Compiler(command, include_flags, link_flags)


@cache
def _own_compiler() -> Compiler | None:
    # What MinGW builds needs a DLL that other machines lack, so Windows always uses Zig.
    if sys.platform == "win32":
        return None
    usual = [sysconfig.get_config_var("CC") or "cc", "cc", "gcc", "clang"]
    link_flags = MACOS_LINK_FLAGS if sys.platform == "darwin" else ["-pthread"]
    for command in [os.environ["CC"]] if os.environ.get("CC") else usual:
        compiler = Compiler(shlex.split(command), _python_includes(), link_flags)
        if _works(compiler):
            return compiler
    return None


def _works(compiler: Compiler) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "probe.c")
        source.write_text(PROBE)
        try:
            compiler.build([source], Path(folder, "probe.so"))
        except (BuildError, OSError):
            return False
    return True


def _zig_target() -> str | None:
    """Zig's name for this machine, if it is one that the package has a wheel for."""
    machine = platform.machine().lower()
    if sys.platform == "win32":
        # An emulated Python is told the real processor, so its own build is asked instead.
        machine = sysconfig.get_platform().removeprefix("win-")
    processor = {"amd64": "x86_64", "arm64": "aarch64"}.get(machine, machine)
    is_musl = "musl" in (sysconfig.get_config_var("HOST_GNU_TYPE") or "")
    system = {
        "win32": "windows-gnu",
        "darwin": "macos.11.0",
        "linux": "linux-musl" if is_musl else "linux-gnu.2.17",
    }.get(sys.platform)
    is_known = system and processor in ("x86_64", "aarch64") and sys.maxsize > 2**32
    return f"{processor}-{system}" if is_known else None


def _python_includes() -> list[str]:
    return [f"-I{sysconfig.get_path(name)}" for name in ("include", "platinclude")]


def _flags_in(variable: str) -> list[str]:
    return shlex.split(os.environ.get(variable, ""))


def _run(command: list[str], environment: dict[str, str]) -> None:
    try:
        done = subprocess.run(
            command, env=environment, capture_output=True, text=True, errors="replace"
        )
    except OSError as error:
        raise BuildError(f"{command[0]}: {error}") from None
    if done.returncode:
        raise BuildError(f"{shlex.join(command)}\n{done.stdout}{done.stderr}")
