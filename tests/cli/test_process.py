"""Manners that only a real process shows: signals, pipes, terminals, limits and imports."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

from helpers import (
    COMMAND,
    GLIDER,
    GUN,
    files,
    limiting,
    needs_limits,
    needs_pty,
    needs_sh,
    needs_signals,
    save,
    spawn,
    wait_for,
)
from terminal import Terminal, interruptible

ENDLESS = {
    "kernel": "--soup 1 --size 1024 -n 1e12 --rule B34/S34 --final a.rle",
    "plane": "--soup 1 --size 64 -n 1e12 --edges none --rule B34/S34 --every 1e12 --text a.rle",
    "video": "--soup 1 --size 256 -n 9e4 --video b.mp4 --final a.rle",
    "webp": "--soup 1 --size 64 --scale 1 -n 6e8 --every 1e4 --rule B34/S34 --video b.webp",
    "workers": "--soup 1..9 --size 512 -n 1e12 --rule B34/S34 --jobs 2 --final {stem}.rle",
}
CTRL_C_ON_A_THREAD = """
import os, signal, threading, time, lifebatch.cli

def press():
    while not os.listdir():
        time.sleep(0.02)
    time.sleep(0.3)
    signal.raise_signal(signal.SIGINT)

signal.signal(signal.SIGINT, signal.SIG_DFL)
threading.Thread(target=press, daemon=True).start()
lifebatch.cli.main()
"""


@needs_signals
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("options", ENDLESS.values(), ids=ENDLESS)
def test_a_signal_leaves_no_file_and_no_process(options, number):
    save("a.rle", "older")
    with spawn("run", *options.split(), start_new_session=True, preexec_fn=interruptible) as run:
        try:
            wait_for(lambda: len(files()) > 1)
            time.sleep(0.3)
            run.send_signal(number)
            assert (run.wait(30), run.stderr.read()) == (128 + number, b"")
            with pytest.raises(ProcessLookupError):
                os.killpg(run.pid, 0)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(run.pid, signal.SIGKILL)
    assert (files(), Path("a.rle").read_text()) == (["a.rle"], "older")


@pytest.mark.parametrize("work", ["kernel", "video", "workers"])
def test_ctrl_c_is_heard_when_it_comes_on_another_thread(work):
    """That is how Windows gives it, and there it does not cut the main thread's waiting short."""
    command = [sys.executable, "-c", CTRL_C_ON_A_THREAD, "run", *ENDLESS[work].split()]
    done = subprocess.run(command, capture_output=True, timeout=60)
    assert (done.returncode, done.stderr, files()) == (130, b"", [])


@pytest.mark.parametrize(
    "line",
    [
        f"run {GUN} -n 1e4 --text - --gif a.gif",
        "run --soup 1..999999 --size 8",
        f"info {GUN}",
        "--help",
    ],
)
def test_a_closed_pipe_is_silent(line):
    reader, writer = os.pipe()
    os.close(reader)
    with spawn(*line.split(), stdout=writer) as run:
        os.close(writer)
        assert (run.wait(), run.stderr.read(), files()) == (141, b"", [])


@needs_sh
@pytest.mark.parametrize(
    "line", [f"run {GUN}", f"info {GUN}", "run --soup 1..3 --size 8", "--help"]
)
@pytest.mark.parametrize("redirection", [">/dev/full", ">&-"])
def test_output_that_goes_nowhere_is_an_error(line, redirection):
    done = subprocess.run(
        ["sh", "-c", f'"$@" {redirection}', "sh", *COMMAND, *line.split()], capture_output=True
    )
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)
    assert done.stderr.startswith(b"standard output: ")


@needs_limits
@pytest.mark.parametrize("output", ["--gif", "--text"])
def test_a_disk_that_fills_keeps_the_older_file(output):
    shrink_disk = limiting("RLIMIT_FSIZE", 20_000)
    with spawn(
        "run", GUN, output, save("a", "older"), "--final", "b.rle", preexec_fn=shrink_disk
    ) as run:
        assert (run.wait(), run.stderr.read()) == (2, b"a: File too large\n")
    assert (files(), Path("a").read_text()) == (["a"], "older")


def test_an_ascii_locale_changes_nothing():
    seed = save("caf\xe9.rle", "#N Caf\xe9 \u2603\n" + GLIDER)
    plain = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    for command, word in ((["convert", seed, "-"], "\u2603"), (["info", seed], "Caf")):
        with spawn(*command, env=plain) as run:
            assert word in run.stdout.read().decode()
            assert run.wait() == 0


@needs_pty
def test_a_summary_on_a_terminal():
    assert Terminal("run", GUN, "--final", "a.rle").finish() == (
        "68x41 wrapped grid (the default; see --size and --edges), rule B3/S23, "
        "generation 100, population 63; wrote a.rle\r\n"
    )
    assert Terminal("run", GUN, "--final", "a.rle", "-q").finish() == ""
    assert "3 seeds: 3 ok" in Terminal("run", "--soup", "1..3", "--size", 8).finish()


@needs_pty
@pytest.mark.parametrize(
    ("options", "label"),
    [(ENDLESS["kernel"], "generations"), ("--soup 1..999999 --size 64 --report a.csv", "seeds")],
)
def test_long_work_shows_a_bar_and_erases_it(options, label):
    terminal = Terminal("run", *options.split(), streams=["stderr"])
    assert label in terminal.read_until(label.encode())
    assert terminal.finish(signal.SIGINT).endswith("\r\x1b[K\x1b[?25h")


# The glider is so far from the block that NumPy takes many seconds to bring them together.
FAR_CRASH = "x = 0, y = 0\nbo$2bo$3o29999$30000b2o$30000b2o!"


@needs_pty
@pytest.mark.parametrize(
    "line",
    [
        "run --census -",
        "run --until-settled --final -",
        "run --loop --gif a.gif",
        "info --classify",
    ],
)
def test_a_long_search_shows_a_bar_even_where_its_answer_will_go(monkeypatch, line):
    monkeypatch.setenv("LIFEBATCH_ENGINE", "numpy")
    terminal = Terminal(*line.split(), save("a.rle", FAR_CRASH), "-n", 500_000)
    assert "generations" in terminal.read_until(b"generations")
    assert terminal.finish(signal.SIGINT).endswith("\r\x1b[K\x1b[?25h")


@needs_pty
def test_a_bar_is_gone_before_the_answer_comes(monkeypatch):
    monkeypatch.setenv("LIFEBATCH_ENGINE", "numpy")
    seed = save("a.rle", FAR_CRASH)
    text = Terminal("run", seed, "--until-settled", "-n", 3000, "--stats", "-").finish()
    _, heading, answer = text.partition("generation,population")
    assert heading
    assert "\x1b" not in answer


@needs_pty
def test_play_draws_half_blocks_within_the_window(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    seed = save("a.rle", GLIDER)
    text = Terminal("run", seed, "--size", "100x50", "-n", 1, "--play", "--fps", 50, "-q").finish()
    lines = [
        line.removeprefix("\x1b[?25l").partition("\x1b")[0].rstrip()
        for line in text.splitlines()
        if line
    ]
    assert lines[:5] == [
        "",
        " " * 20 + "\u2584",
        " " * 19 + "\u2584\u2584\u2588",
        "",
        "generation 0, population 5",
    ]
    assert text.endswith("\x1b[?25h")


@needs_pty
def test_play_restores_the_cursor_when_it_is_stopped():
    terminal = Terminal("run", GUN, "--edges", "wrap", "-n", "1e9", "--play")
    terminal.read_until(b"generation 1,")
    assert terminal.finish(signal.SIGTERM).endswith("\x1b[?25h")


@pytest.mark.parametrize(
    ("line", "unwanted"),
    [
        ("--help", {"numpy", "PIL"}),
        ("run --help", {"numpy", "PIL"}),
        ("--version", {"numpy", "PIL"}),
        (f"run {GUN}", {"PIL", "charset_normalizer", "importlib.metadata", "multiprocessing"}),
        (f"run {GUN} --gif a.gif", {"imageio", "matplotlib", "importlib.metadata"}),
        (f"run {GUN} --gif a.gif", {"decimal", "gzip", "lifebatch.batch.dispatch"}),
        (f"run {GUN} --gif a.gif", {"lifebatch.core.shading", "lifebatch.core.rules.diagram"}),
    ],
)
def test_start_up_imports_only_what_it_needs(line, unwanted):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], *line.split()],
        capture_output=True,
        text=True,
        check=True,
    )
    imported = {row.rpartition("|")[2].strip() for row in done.stderr.splitlines()}
    assert "click" in imported
    assert not imported & unwanted


def test_shell_completion():
    asking = {
        "_LIFEBATCH_COMPLETE": "bash_complete",
        "COMP_WORDS": "lifebatch run --gi",
        "COMP_CWORD": "2",
    }
    with spawn(env=os.environ | asking) as run:
        assert run.stdout.read() == b"plain,--gif\n"


SLOW_SECOND_WORKER = """
import os, runpy, time
forks = []
os.register_at_fork(
    before=lambda: forks.append(1), after_in_child=lambda: time.sleep(5 * (len(forks) - 1))
)
runpy.run_module("lifebatch", run_name="__main__")
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only there are workers forked")
def test_a_worker_that_is_stopped_as_it_starts_says_nothing():
    line = "run --soup 1..3 --size 8 --jobs 2"
    done = subprocess.run(
        [sys.executable, "-c", SLOW_SECOND_WORKER, *line.split()], capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")
