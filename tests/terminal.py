"""Runs lifebatch on a pseudo-terminal of 40 columns and 6 lines."""

import os
import signal
import struct
from contextlib import suppress

from helpers import spawn


def interruptible():
    signal.signal(signal.SIGINT, signal.SIG_DFL)


class Terminal:
    def __init__(self, *arguments, streams=("stdout", "stderr")):
        # Windows lacks these two, and must still be able to import this file.
        import fcntl
        import termios

        self.screen, tty = os.openpty()
        fcntl.ioctl(tty, termios.TIOCSWINSZ, struct.pack("4H", 6, 40, 0, 0))
        self.run = spawn(*arguments, **dict.fromkeys(streams, tty), preexec_fn=interruptible)
        os.close(tty)
        self.shown = b""

    def read_until(self, text=b"the end"):
        with suppress(OSError):
            while text not in self.shown and (piece := os.read(self.screen, 4096)):
                self.shown += piece
        return self.shown.decode(errors="replace")

    def finish(self, number=0):
        self.run.send_signal(number)
        text = self.read_until()
        self.run.communicate()
        os.close(self.screen)
        return text
