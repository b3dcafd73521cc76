"""Standard error: messages always, and a progress bar and a summary on a terminal."""

import sys
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from math import inf
from typing import Any

import click

from lifebatch.errors import StrictError, printable

BAR_DELAY = 0.5  # seconds
BAR_INTERVAL = 0.1
SLOW_SECONDS = 1.5
ERASE_BAR = "\r\x1b[K\x1b[?25h"


class Console(AbstractContextManager["Console"]):
    def __init__(self, quiet: bool, strict: bool) -> None:
        self._quiet = quiet
        self._strict = strict
        self._is_watched = not quiet and sys.stderr is not None and sys.stderr.isatty()
        self._bar: Any = None
        self._bar_is_due = inf  # This is the time at which it may next be drawn.
        self._timer: Any = None

    def __exit__(self, *failure: object) -> None:
        if self._timer:
            self._timer.cancel()
        self.erase_bar()

    def warn(self, message: str) -> None:
        if self._strict:
            raise StrictError(message)
        self._remark(message)

    def _remark(self, message: str) -> None:
        if not self._quiet:
            self.say(f"warning: {printable(message)}")

    def warn_if_slow_for_lack_of_c(self, *, is_sure_to_be: bool) -> None:
        """At once if the work is sure to suffer, and otherwise only when it has taken a while.

        No result is in doubt, so --strict does not make this an error.
        """
        from lifebatch.engines import C_IS_MISSING, lacks_its_c

        if self._quiet or not lacks_its_c():
            return
        if is_sure_to_be:
            self._remark(C_IS_MISSING)
            return
        import threading

        self._timer = threading.Timer(SLOW_SECONDS, self._remark, [C_IS_MISSING])
        self._timer.daemon = True
        self._timer.start()

    def summary(self, message: str) -> None:
        if self._is_watched:
            self.say(printable(message))

    def progress(self, total: int, label: str) -> Callable[[int], None] | None:
        """What to call as work is done. Quick work never shows a bar."""
        if not self._is_watched or not total:
            return None
        done = 0
        self._bar_is_due = time.monotonic() + BAR_DELAY

        def advance(amount: int) -> None:
            nonlocal done
            done = min(done + amount, total)
            if time.monotonic() >= self._bar_is_due:
                self._bar_is_due = time.monotonic() + BAR_INTERVAL
                self._bar = self._bar or click.progressbar(
                    length=total,
                    label=label,
                    file=sys.stderr,
                    show_pos=True,
                    show_eta=False,
                    width=24,
                )
                self._bar.update(done - self._bar.pos)

        return advance

    def end_progress(self) -> None:
        """Erases the bar for good, since output is about to be written where it stood."""
        self._bar_is_due = inf
        self.erase_bar()

    def erase_bar(self) -> None:
        if self._bar:
            self._bar = None
            self._write(ERASE_BAR)

    def say(self, message: str) -> None:
        self.erase_bar()
        self._write("".join(f"{printable(line)}\n" for line in message.split("\n")))

    def _write(self, text: str) -> None:
        with suppress(OSError):  # losing a message must not change the outcome
            click.echo(text, nl=False, err=True)
