"""A bar of text under a picture, in Pillow's own bitmap font."""

from collections.abc import Sequence
from math import ceil

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from lifebatch.core.painting import ALIVE, LINE, Pixels

LETTER_WIDTH = 6
LINE_HEIGHT = 11
MARGIN = 3
MOST_ZOOM = 3
ZOOM_WIDTH = 320  # pixels of a picture's width for each size of lettering
ZOOM_HEIGHT = 90  # likewise of its height, where the bar takes its room from the cells
LONG_WORDS = ("generation", "population")
SHORT_WORDS = ("gen", "pop")


class Caption:
    """Its layout is fixed from the start, so that nothing jumps as the numbers change.

    ``digits`` is the room for the generation, and for the population if that is shown.
    ``whole_height`` is that of the picture with its caption, if that is fixed.
    """

    def __init__(self, width: int, digits: Sequence[int], whole_height: int | None = None) -> None:
        self._digits = digits
        self._font = ImageFont.load_default_imagefont()
        self._zoom = min(MOST_ZOOM, 1 + width // ZOOM_WIDTH)
        if whole_height:
            self._zoom = min(self._zoom, 1 + whole_height // ZOOM_HEIGHT)
        letters = (width // self._zoom - 2 * MARGIN) // LETTER_WIDTH

        def fits_on_a_line(words: Sequence[str]) -> bool:
            return sum(self._lengths(words)) + 2 <= letters

        self._words = LONG_WORDS if fits_on_a_line(LONG_WORDS) else SHORT_WORDS
        self._lines = 1 if fits_on_a_line(self._words) else len(digits)
        least_width = max(self._lengths(self._words)) * LETTER_WIDTH + 2 * MARGIN
        self.width = max(width, least_width * self._zoom)
        self.height = (self._lines * LINE_HEIGHT + 2 * MARGIN - 2) * self._zoom

    def under(self, picture: Pixels, numbers: Sequence[int]) -> Pixels:
        height, width = picture.shape
        whole = np.full((height + self.height, self.width), LINE, np.uint8)
        left = (self.width - width) // 2
        whole[:height, left : left + width] = picture
        ink = np.array(self._lettering(numbers)).repeat(self._zoom, 0).repeat(self._zoom, 1)
        whole[height:][ink[:, : self.width]] = ALIVE
        return whole

    def _lengths(self, words: Sequence[str]) -> list[int]:
        """Of each word with its number."""
        return [len(word) + 1 + room for word, room in zip(words, self._digits, strict=False)]

    def _lettering(self, numbers: Sequence[int]) -> Image.Image:
        """The generation is at the top left. The population is at the right, or else below it."""
        bar = Image.new("1", (ceil(self.width / self._zoom), self.height // self._zoom))
        top = MARGIN - 1
        if self._lines == 1:
            second = bar.width - MARGIN - LETTER_WIDTH * self._lengths(self._words)[-1], top
        else:
            second = MARGIN, top + LINE_HEIGHT
        labels = zip([(MARGIN, top), second], self._words, numbers, self._digits, strict=False)
        for place, word, number, room in labels:
            ImageDraw.Draw(bar).text(place, f"{word} {_within(number, room)}", 1, self._font)
        return bar


def _within(number: int, room: int) -> str:
    """Like 17e12, if its digits do not fit."""
    digits = str(number)
    if len(digits) <= room:
        return digits
    kept = room - len("e12")
    return f"{digits[:kept]}e{len(digits) - kept}"
