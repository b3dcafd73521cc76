"""A bar of text under a picture, in Pillow's own bitmap font."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from lifebatch.exporters.palette import ALIVE, LINE, Pixels

LETTER_WIDTH, LINE_HEIGHT, MARGIN, MOST_ZOOM = 6, 11, 3, 3
ZOOM_WIDTH = 320  # pixels of a picture's width for each size of lettering


class Caption:
    """Its layout is fixed from the start, so that nothing jumps as the numbers change.

    ``digits`` is the room for the generation, and for the population if that is shown.
    """

    def __init__(self, width: int, digits: Sequence[int]) -> None:
        self._digits, self._font = digits, ImageFont.load_default_imagefont()
        self._zoom = min(MOST_ZOOM, 1 + width // ZOOM_WIDTH)
        room = (width // self._zoom - 2 * MARGIN) // LETTER_WIDTH

        def lengths(words: Sequence[str]) -> list[int]:
            return [len(word) + 1 + count for word, count in zip(words, digits, strict=False)]

        is_roomy = sum(lengths(("generation", "population"))) + 2 <= room
        self._words = ("generation", "population") if is_roomy else ("gen", "pop")
        self._lines = 1 if sum(lengths(self._words)) + 2 <= room else len(digits)
        least = (max(lengths(self._words)) * LETTER_WIDTH + 2 * MARGIN) * self._zoom
        self.width = max(width, least)
        self.height = (self._lines * LINE_HEIGHT + 2 * MARGIN - 2) * self._zoom

    def under(self, picture: Pixels, numbers: Sequence[int]) -> Pixels:
        zoom, (height, width) = self._zoom, picture.shape
        bar = Image.new("1", (-(-self.width // zoom), self.height // zoom))
        for place, (word, room) in enumerate(zip(self._words, self._digits, strict=False)):
            text = f"{word} {_within(numbers[place], room)}"
            is_right = place and self._lines == 1
            x = bar.width - MARGIN - LETTER_WIDTH * (len(word) + 1 + room) if is_right else MARGIN
            y = MARGIN - 1 + LINE_HEIGHT * place * (self._lines > 1)
            ImageDraw.Draw(bar).text((x, y), text, 1, self._font)
        ink = np.array(bar).repeat(zoom, 0).repeat(zoom, 1)[:, : self.width]
        whole = np.full((height + self.height, self.width), LINE, np.uint8)
        left = (self.width - width) // 2
        whole[:height, left : left + width] = picture
        whole[height:][ink] = ALIVE
        return whole


def _within(number: int, room: int) -> str:
    """Like 17e12, if its digits do not fit."""
    digits = str(number)
    return digits if len(digits) <= room else f"{digits[: room - 3]}e{len(digits) - room + 3}"
