"""The command line, and the only place that knows Click.

This module sees to the process: its signals, its standard streams and its exit status.
"""

import gc
import io
import os
import signal
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import NoReturn

from lifebatch.errors import LifebatchError, describe, printable

# Exit statuses. A signal gives 128 plus its number.
DONE = 0
MISMATCH = 1
ERROR = 2
CLOSED_PIPE = 141

CLEANING_SECONDS = 3


class _Signalled(BaseException):
    """Unwinds the run, so that its temporary files and its processes are removed."""


class _Signals:
    """Turns the first signal into an exception. Later ones must not cut the cleaning up short."""

    def __init__(self) -> None:
        self.received = 0
        self._deaf_until = 0.0

    def listen(self) -> None:
        for name in ("SIGINT", "SIGTERM", "SIGHUP"):
            number = getattr(signal, name, None)
            if number and signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, self._stop)

    def ignore_from_now(self) -> None:
        self._deaf_until = float("inf")

    def _stop(self, number: int, frame: object) -> None:
        # It hears again after a while, in case a library has swallowed the first exception.
        if time.monotonic() >= self._deaf_until:
            self._deaf_until = time.monotonic() + CLEANING_SECONDS
            self.received = number
            raise _Signalled


def main() -> NoReturn:
    tune_for_speed()
    _fill_closed_streams()
    if sys.platform == "win32":
        _write_as_other_systems_do()
    signals = _Signals()
    try:
        signals.listen()
        status = run_command(sys.argv[1:])
        signals.ignore_from_now()
    except _Signalled:
        signals.ignore_from_now()
        status = ERROR
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            # Python would try again as it exits, and its failure would change the status.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    gc.freeze()  # This spares the interpreter a last collection, a tenth of a short run.
    sys.exit(128 + signals.received if signals.received else status)


def tune_for_speed() -> None:
    # lifebatch does no linear algebra, and OpenBLAS's idle threads would slow NumPy's import.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make many objects and little garbage.
    gc.set_threshold(100_000)
    keep_freed_memory()


def keep_freed_memory() -> None:
    """Once glibc has freed a block this large, it stops handing smaller ones back to the system.

    That would cost a page fault for each 4 KiB of every frame. The ``pictures`` benchmark times it.
    """
    bytes(1 << 23)


def _fill_closed_streams() -> None:
    """So that no file that we open becomes standard output. Writing there still fails."""
    while (descriptor := os.open(os.devnull, os.O_RDONLY)) <= 2:
        pass
    os.close(descriptor)
    sys.stdout = sys.stdout or os.fdopen(1, "w", closefd=False)


def _write_as_other_systems_do() -> None:
    """Windows would give a pipe CRLF line ends, and a code page that lacks most characters."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper) and not stream.isatty():
            stream.reconfigure(encoding="utf-8", errors=stream.errors, newline="\n")


def run_command(arguments: Sequence[str]) -> int:
    """Runs one command line, and returns its exit status."""
    import click

    from lifebatch.cli.commands import lifebatch

    if "_LIFEBATCH_COMPLETE" in os.environ:
        lifebatch.main(prog_name="lifebatch")
    # Not through Click's main, which ends Ctrl-C and a closed pipe with status 1.
    try:
        with lifebatch.make_context("lifebatch", list(arguments)) as context:
            return lifebatch.invoke(context) or DONE
    except click.exceptions.Exit as early:
        return early.exit_code
    except BrokenPipeError:
        return CLOSED_PIPE
    except click.exceptions.NoArgsIsHelpError as error:
        lines = error.format_message().split("\n")
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "lifebatch"
        lines = [f"{error.format_message().rstrip('.')} (see '{command} --help')"]
    except OSError as error:
        # Every other failure to write is named where it happens, so this is from Click's help.
        from lifebatch.files import in_messages, is_closed_pipe

        path = error.filename or "-"
        if is_closed_pipe(error, path):
            return CLOSED_PIPE
        lines = [f"{in_messages(path)}: {describe(error)}"]
    except (LifebatchError, MemoryError) as error:
        lines = [describe(error)]
    except Exception as error:
        lines = [f"internal error, please report it: {describe(error)}"]
    with suppress(OSError):
        click.echo("\n".join(map(printable, lines)), err=True)
    return ERROR
