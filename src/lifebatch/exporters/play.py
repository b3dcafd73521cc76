import os
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from itertools import groupby
from typing import Any, BinaryIO

import numpy as np

from lifebatch.core import Box, Schedule, Topology
from lifebatch.core.painting import ALIVE, DEAD, FIRST_SHADE, Painter, Pixels
from lifebatch.errors import LifebatchError
from lifebatch.exporters.base import DrawingExporter, check_frame_count
from lifebatch.exporters.frame_order import FrameOrder
from lifebatch.exporters.picture_options import (
    COLOR_BY,
    COLOURS,
    FPS,
    HOLD,
    REVERSE,
    TRAIL,
    VIEW,
    check_opaque,
    style_of,
    warn_of_faint_cells,
)
from lifebatch.exporters.pictures import camera_for, earlier_frames
from lifebatch.patterns import Pattern

# A character shows two cells. The upper one adds 1 to its place here, and the lower one 2.
HALF_BLOCKS = np.array([ord(block) for block in " \u2580\u2584\u2588"], "<u4")
UPPER_HALF = "\u2580"
HIDE_CURSOR = "\x1b[?25l"
SHOW_CURSOR = "\x1b[?25h"
CLEAR_RIGHT = "\x1b[K"
CLEAR_BELOW = "\x1b[J"
PLAIN = "\x1b[0m"


class PlayExporter(DrawingExporter):
    """The run, drawn in the terminal."""

    options = (FPS, VIEW, *COLOURS, TRAIL, COLOR_BY, HOLD, REVERSE)
    _lines_drawn = 0

    @classmethod
    def check(cls, path: str, settings: Mapping[str, Any], topology: Topology | None) -> None:
        check_opaque(settings, "--play")

    @classmethod
    def check_frames(cls, schedule: Schedule) -> None:
        """Unless it is reversed it keeps no frame, so it may go on for ever."""

    def start(self) -> None:
        if not self.stream.isatty():
            raise LifebatchError("--play needs a terminal; for a pipe or a file, use --text")
        _prepare_windows_console(self.stream)
        self._camera = camera_for(self.plan, self.settings["view"])
        rule = self.plan.scene.rule
        style = style_of(self.settings).for_rule(rule)
        palette = style.palette(rule.states)
        # With no colour, a dying cell is left out, but any state of a rule table is drawn.
        self._is_drawn = np.zeros(len(palette.colours), np.uint8)
        self._is_drawn[ALIVE if rule.family.decays else palette.of_state[1:]] = 1
        if style.by_streak:
            self._is_drawn[palette.inks] = 1
        earlier = earlier_frames(self.plan, style.frames_remembered)
        # The window may be resized, so even a camera that is still gives no fixed box.
        self._painter = Painter(palette, earlier, box_moves=True)
        self._colours = [";".join(map(str, colour)) for colour in palette.colours]
        self._has_colour = not os.environ.get("NO_COLOR")
        if self._has_colour:
            warn_of_faint_cells(self.plan, style, self.settings)
        if self.settings["reverse"]:
            check_frame_count(self.plan.scene.schedule)
        self._order = FrameOrder[str](is_reversed=self.settings["reverse"])
        self._due = time.monotonic()

    def add(self, pattern: Pattern) -> None:
        window = os.get_terminal_size(self.stream.fileno())
        columns = window.columns or 80
        lines = max(1, (window.lines or 24) - 2)  # One is for the caption, and one for the cursor.
        box = _middle(self._camera.view(pattern.generation), columns, 2 * lines)
        cells = np.pad(self._painter.cells(pattern.grid, box), ((0, box.height % 2), (0, 0)))
        rows = list(map(self._row, cells[::2], cells[1::2]))
        caption = f"generation {pattern.generation}, population {pattern.grid.population}"
        # Clearing after a full line would take its last character in some terminals.
        end = "\r\n" if box.width == columns else f"{CLEAR_RIGHT}\r\n"
        frame = f"{end.join(rows)}{end}{caption[: columns - 1]}{CLEAR_BELOW}\r\n"
        for due in self._order.due_with(frame):
            self._show(due)

    def finish(self) -> None:
        for frame in self._order.due_at_the_end():
            self._show(frame)
        time.sleep(self.settings["hold"])

    def _show(self, frame: str) -> None:
        back = f"\x1b[{self._lines_drawn}A\r" if self._lines_drawn else ""
        time.sleep(max(0, self._due - time.monotonic()))
        # A frame that comes late, as the first of a reversed run does, still gets its whole time.
        self._due = max(self._due, time.monotonic() - 0.01) + 1 / self.settings["fps"]
        self._lines_drawn = frame.count("\n")
        self.stream.write((HIDE_CURSOR + back + frame).encode())
        self.stream.flush()

    def _row(self, upper: Pixels, lower: Pixels) -> str:
        has_shades = len(self._colours) > FIRST_SHADE
        if has_shades and self._has_colour:
            runs = groupby(zip(upper.tolist(), lower.tolist(), strict=True))
            inked = (self._ink(*pair) + UPPER_HALF * len(list(run)) for pair, run in runs)
            return "".join(inked) + PLAIN
        codes = HALF_BLOCKS[self._is_drawn[upper] + 2 * self._is_drawn[lower]]
        blocks: str = codes.tobytes().decode("utf-32-le")
        ink = self._ink(ALIVE, DEAD) if self._has_colour else ""
        return ink + blocks + PLAIN

    def _ink(self, front: int, back: int) -> str:
        return f"\x1b[38;2;{self._colours[front]};48;2;{self._colours[back]}m"

    def close(self) -> None:
        if self._lines_drawn:
            with suppress(OSError):  # the terminal may have gone
                self.stream.write((PLAIN + SHOW_CURSOR).encode())
                self.stream.flush()


def _middle(box: Box, width: int, height: int) -> Box:
    width = min(box.width, width)
    height = min(box.height, height)
    return Box(box.x + (box.width - width) // 2, box.y + (box.height - height) // 2, width, height)


def _prepare_windows_console(stream: BinaryIO) -> None:
    """Its console takes neither UTF-8 nor escapes until it is asked to."""
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        utf_8 = 65001
        wrapping_with_escapes = 0b111
        console = ctypes.c_void_p(msvcrt.get_osfhandle(stream.fileno()))
        ctypes.windll.kernel32.SetConsoleOutputCP(utf_8)
        ctypes.windll.kernel32.SetConsoleMode(console, wrapping_with_escapes)
