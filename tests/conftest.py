import compileall
import io
import os
import sys
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

import lifebatch
from lifebatch.engines import lacks_its_c

# Where the C was not built, NumPy is asked for by name, so that no run warns of it.
if lacks_its_c():
    os.environ["LIFEBATCH_ENGINE"] = "numpy"

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile("thorough", settings.get_profile("quick"), max_examples=1000)
settings.load_profile("quick")


def pytest_configure():
    # pip does this as it installs, but not for a clone. Without it, each command may compile anew.
    compileall.compile_dir(lifebatch.__path__[0], quiet=2)


def pytest_addoption(parser):
    parser.addoption("--refresh", action="store_true", help="rewrite golden and generated files")


@pytest.fixture
def refresh(request):
    return request.config.getoption("--refresh")


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("LIFEBATCH_RULES", raising=False)
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)


@pytest.fixture
def cli(capfd, monkeypatch):
    """The command line in this process: ``cli(...)``, ``cli.ok(...)``, ``cli.refused(...)``."""
    from lifebatch.cli import run_command

    def call(*arguments, stdin=""):
        data = stdin.encode() if isinstance(stdin, str) else stdin
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        status = run_command(list(map(str, arguments)))
        out, err = capfd.readouterr()
        assert "internal error" not in err
        return SimpleNamespace(status=status, out=out, err=err)

    def ok(*arguments, **keywords):
        done = call(*arguments, **keywords)
        assert done.status == 0, done.err
        return done.out

    def refused(*arguments, **keywords):
        done = call(*arguments, **keywords)
        assert (done.status, done.out) == (2, "")
        assert 1 <= len(done.err.splitlines()) <= 2
        return done.err

    call.ok, call.refused = ok, refused
    return call
