"""The order in which an animation's frames are shown: as they come, or the last one first."""

from collections.abc import Iterable
from typing import Generic, TypeVar

Frame = TypeVar("Frame")


class FrameOrder(Generic[Frame]):
    """Frames are drawn forwards either way, so each keeps its own counter, trail and view."""

    def __init__(self, *, is_reversed: bool) -> None:
        self._waiting = None
        if is_reversed:
            from lifebatch.exporters.spool import Spool  # Its own imports would slow a short run.

            self._waiting = Spool[Frame]()

    def due_with(self, frame: Frame) -> Iterable[Frame]:
        """What is to be shown now that this frame is drawn."""
        if self._waiting is None:
            return [frame]
        self._waiting.append(frame)
        return []

    def due_at_the_end(self) -> Iterable[Frame]:
        return [] if self._waiting is None else reversed(self._waiting)
