"""Which compiler an install uses, and what is said when it had none."""

import os
import subprocess
import sys
import sysconfig

import pytest

from building import audit, backend, compilers
from lifebatch.engines import C_IS_MISSING

from helpers import GUN, ROOT

WITHOUT_C = (
    "import sys; sys.modules['lifebatch.engines.compiled'] = None;"
    "import lifebatch.cli, lifebatch.cli.console as console;"
    "console.SLOW_SECONDS = float(sys.argv.pop(1)); lifebatch.cli.main()"
)


@pytest.fixture
def requirements(monkeypatch):
    monkeypatch.setattr(backend.build_meta, "get_requires_for_build_wheel", lambda settings: [])
    monkeypatch.delenv("LIFEBATCH_BUILD", raising=False)
    compilers._own_compiler.cache_clear()
    yield backend.get_requires_for_build_wheel
    compilers._own_compiler.cache_clear()


def test_a_machine_with_no_compiler_asks_for_zig(requirements, monkeypatch):
    monkeypatch.setenv("CC", "no-such-compiler")
    assert requirements() == [compilers.ZIG]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows always builds with Zig")
@pytest.mark.parametrize(("status", "wanted"), [(0, []), (1, [compilers.ZIG])])
def test_a_compiler_counts_only_if_it_works(requirements, monkeypatch, status, wanted):
    script = f"import sys; open(sys.argv[-1], 'w'); sys.exit({status})"
    monkeypatch.setenv("CC", f'{sys.executable} -c "{script}"')
    assert requirements() == wanted


def test_zig_is_not_fetched_where_it_could_not_help(requirements, monkeypatch):
    monkeypatch.setenv("CC", "no-such-compiler")
    with monkeypatch.context() as patch:
        patch.setenv("LIFEBATCH_BUILD", "numpy")
        assert requirements() == []
    monkeypatch.setattr(sysconfig, "get_path", lambda name: "no-headers")
    assert requirements() == []


@pytest.mark.parametrize(
    ("tag", "fit_for", "libraries", "fault"),
    [
        ("manylinux_2_17_x86_64", "manylinux_2_17_x86_64", [], ""),
        ("manylinux_2_17_x86_64", "manylinux_2_5_x86_64", [], ""),
        ("manylinux_2_17_x86_64", "manylinux_2_34_x86_64", [], "2_34"),
        ("manylinux_2_17_x86_64", "manylinux_2_17_aarch64", [], "aarch64"),
        ("manylinux_2_17_x86_64", "manylinux_2_17_x86_64", ["libc.so"], "libc.so"),
        ("musllinux_1_2_x86_64", "musllinux_1_2_x86_64", ["libc.so"], ""),
        ("musllinux_1_2_x86_64", "musllinux_1_2_x86_64", ["libc.so", "libgomp.so.1"], "libgomp"),
    ],
)
def test_a_wheel_is_held_to_its_tag(tag, fit_for, libraries, fault):
    found = {
        "overall_tag": "linux_x86_64" if libraries else fit_for,
        "sym_tag": fit_for,
        "external_libs": dict.fromkeys(libraries),
        "unsupported_isa": False,
    }
    said = " ".join(audit.faults_in(found, tag))
    assert fault in said
    assert bool(said) == bool(fault)


def warnings_without_c(line, slow_seconds=1000, engine=""):
    command = [sys.executable, "-c", WITHOUT_C, str(slow_seconds), *line.split()]
    environment = os.environ | {"LIFEBATCH_ENGINE": engine}
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    return done.stderr.count("C engine is not installed")


@pytest.mark.parametrize(
    ("line", "count"),
    [
        ("run :block :glider --census - --jobs 1", 1),
        ("info --classify :block :glider", 1),
        ("run :block --until-settled -q", 0),
        ("run :glider --gif a.gif", 0),
    ],
)
def test_a_run_that_suffers_without_the_c_warns_once(line, count):
    assert warnings_without_c(line) == count


def test_so_does_any_run_that_takes_long():
    assert warnings_without_c(f"run {GUN.as_posix()} -n 3000 --stats a.csv", slow_seconds=0) == 1


def test_but_not_if_the_c_was_switched_off():
    assert warnings_without_c("run :block --until-settled", engine="numpy") == 0


def test_the_advice_is_the_manuals_command_for_this_python():
    command = "-m pip install --force-reinstall --no-deps --no-cache-dir"
    assert f"{sys.executable} {command} SOURCE" in C_IS_MISSING
    assert f"python {command} ." in (ROOT / "docs/installing.md").read_text()
