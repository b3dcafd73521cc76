"""An image as a board. Pillow decodes it, and is imported only for a file that is not text.

Our own PNG says where its cells are. For any other image, this module says which pixels are
alive, and ``squares`` how many of them make a cell.
"""

import io
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
from PIL import Image, ImageOps

from lifebatch.core.cells import Bools, Bytes
from lifebatch.core.png import states_in
from lifebatch.core.rules.family import lacking
from lifebatch.errors import LifebatchError, LimitError
from lifebatch.formats import matrices
from lifebatch.formats.images import squares
from lifebatch.formats.images.squares import Greys
from lifebatch.formats.source import Source
from lifebatch.limits import MAX_PIXELS
from lifebatch.patterns import LIFE, Pattern, Rule

KINDS = ("PNG", "GIF", "BMP", "JPEG", "PPM", "TIFF", "WEBP")  # Pillow's PPM is all of Netpbm.
HALF = 128  # of the range of a shade, or of opacity
_PILLOWS_SETTINGS = threading.Lock()


def recognises(source: Source) -> bool:
    return _kind_of(source.data) is not None


def _kind_of(data: bytes) -> str | None:
    """Asks by the signature alone, so that a damaged image is still known for one."""
    Image.preinit()
    for kind in KINDS:
        if kind not in Image.OPEN:
            Image.init()
        _, accepts = Image.OPEN[kind]
        if accepts and accepts(data[:16]):
            return kind
    return None


def read(source: Source) -> Pattern:
    rule = source.options.rule or LIFE
    board = matrices.board(_cells(source, rule), rule)
    return replace(board, hint=board.hint_or_default._replace(left_out=("the image",)))


def _cells(source: Source, rule: Rule) -> Bytes | Bools:
    with _opened(source.data) as image:
        states = states_in(image)
        if states is None:
            ImageOps.exif_transpose(image, in_place=True)
            shades = _shades_of(image)
            opaque = _opaque_in(image)
    if states is None:
        return _live_cells(shades, opaque, source.live_tone, source.options.columns)
    if states.max() >= rule.states:
        advice = "run it with the --rule that it was drawn under"
        raise LifebatchError(f"{lacking(int(states.max()), rule.states)}; {advice}")
    return _as_asked(states, image, source)


def _as_asked(states: Bytes, image: Image.Image, source: Source) -> Bytes | Bools:
    """The cells of our own PNG, as ``--live-mark`` and ``--columns`` change them."""
    cells: Bytes | Bools = states
    if source.live_tone:
        dead_shade, live_shade = np.array(image.getpalette()).reshape(-1, 3)[:2].sum(axis=1)
        own_tone = "dark" if live_shade < dead_shade else "light"
        if source.live_tone != own_tone:
            cells = states == 0
    columns = source.options.columns
    if columns and columns != states.shape[1]:
        return resized(cells > 0, columns)
    return cells


@contextmanager
def _opened(data: bytes) -> Iterator[Image.Image]:
    """Whatever Pillow raises within this becomes our own error, and its warnings are dropped."""
    kind = _kind_of(data)
    assert kind
    with _PILLOWS_SETTINGS, warnings.catch_warnings(action="ignore"):
        usual_limit = Image.MAX_IMAGE_PIXELS
        Image.MAX_IMAGE_PIXELS = MAX_PIXELS // 2  # Pillow refuses at twice this.
        try:
            # Only this pass checks a PNG's checksums, and it leaves the image unusable.
            Image.open(io.BytesIO(data), formats=[kind]).verify()
            image = Image.open(io.BytesIO(data), formats=[kind])
            image.load()
            yield image
        except Image.DecompressionBombError:
            raise LimitError("the image is past the limit of 2^28 pixels") from None
        except MemoryError:
            raise
        except Exception:  # Its decoders raise errors of many classes.
            name = "Netpbm" if kind == "PPM" else kind
            raise LifebatchError(
                f"the {name} image is damaged, cut short, or of a kind that cannot be decoded"
            ) from None
        finally:
            Image.MAX_IMAGE_PIXELS = usual_limit


def _shades_of(image: Image.Image) -> Greys:
    """Pillow would clip samples of more than 8 bits, so those stay as they are."""
    if image.mode.startswith(("I", "F")):
        samples: Greys = np.nan_to_num(np.asarray(image))
        return samples
    return np.asarray(image.getchannel("L") if image.mode == "LAB" else image.convert("L"))


def _opaque_in(image: Image.Image) -> Bools | None:
    """None if no pixel is transparent."""
    if not image.has_transparency_data:
        return None
    opaque = np.asarray(image.convert("RGBA").getchannel("A")) >= HALF
    return None if opaque.all() else opaque


def _live_cells(
    shades: Greys, opaque: Bools | None, live_tone: str | None, columns: int | None
) -> Bools:
    if opaque is not None and not live_tone:
        shades = opaque
    lined = squares.between_lines(shades)
    if lined and columns in (None, len(lined[1])):
        return _live_pixels(shades[np.ix_(*lined)], _part(opaque, lined), live_tone)
    live = _live_pixels(shades, opaque, live_tone)
    if columns:
        return resized(live, columns)
    side = squares.side_of(live)
    return live[::side, ::side]


def _part(opaque: Bools | None, places: squares.Places) -> Bools | None:
    return None if opaque is None else opaque[np.ix_(*places)]


def _live_pixels(shades: Greys, opaque: Bools | None, live_tone: str | None) -> Bools:
    if opaque is None:
        is_dark = _dark_pixels(shades, shades)
        is_dark_alive = live_tone == "dark" if live_tone else not _has_dark_border(is_dark)
        return is_dark if is_dark_alive else ~is_dark
    if not live_tone or not opaque.any():
        return opaque
    is_dark = _dark_pixels(shades, shades[opaque])
    return opaque & (is_dark if live_tone == "dark" else ~is_dark)


def _dark_pixels(shades: Greys, seen: Greys) -> Bools:
    """An image of one shade has no range of its own, and is judged against middle grey."""
    darkest = float(seen.min())
    lightest = float(seen.max())
    return shades < (darkest / 2 + lightest / 2 if darkest < lightest else HALF)


def _has_dark_border(is_dark: Bools) -> bool:
    inside = is_dark[1:-1, 1:-1]
    dark_on_border = np.count_nonzero(is_dark) - np.count_nonzero(inside)
    return bool(2 * dark_on_border > is_dark.size - inside.size)


def resized(live: Bools, columns: int) -> Bools:
    """So many cells wide, in proportion, with each cell as most of its pixels are."""
    height, width = live.shape
    rows = max(1, round(height * columns / width))
    if columns * max(rows, height) > MAX_PIXELS:
        raise LimitError(f"--columns {columns} takes the image past the limit of 2^28 pixels")
    image = Image.fromarray(live).convert("L")
    return np.asarray(image.resize((columns, rows), Image.Resampling.BOX)) >= HALF
