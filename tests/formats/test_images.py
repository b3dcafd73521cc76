"""Images as seeds."""

import gzip
import io
import subprocess
import sys
import warnings
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, PngImagePlugin

import lifebatch
from lifebatch import LifebatchError, formats
from lifebatch.formats.source import ReadOptions

from helpers import noise, save

BOARD = np.pad(noise(13, 8), 2)
BLACK, GREY, WHITE = (0, 0, 0), (200, 200, 200), (255, 255, 255)


def picture(board=BOARD, alive=BLACK, dead=WHITE, scale=1):
    colours = np.array([dead, alive], np.uint8)
    return Image.fromarray(colours[board.astype(int).repeat(scale, 0).repeat(scale, 1)])


def file_of(image, kind="PNG", **keywords):
    file = io.BytesIO()
    image.save(file, kind, **keywords)
    return file.getvalue()


def board_in(image, **options):
    data = image if isinstance(image, bytes) else file_of(image)
    pattern, _ = formats.decode("seed", lambda: data, pytest.fail, ReadOptions(**options))
    return pattern.to_numpy().tolist()


@pytest.mark.parametrize("kind", ["PNG", "GIF", "BMP", "TIFF", "PPM", "WEBP"])
@pytest.mark.parametrize("scale", [1, 5])
@pytest.mark.parametrize("colours", [(BLACK, WHITE), ((90, 80, 70), (10, 20, 30))])
def test_the_tone_of_the_border_is_dead(kind, scale, colours):
    data = file_of(picture(BOARD, *colours, scale), kind, lossless=True)
    assert board_in(data) == board_in(gzip.compress(data)) == BOARD.tolist()


@pytest.mark.parametrize("kind", [np.uint16, np.int32, np.float32])
def test_deep_samples_are_not_clipped(kind):
    image = Image.fromarray(np.where(BOARD, 900, 40_000).astype(kind))
    assert board_in(file_of(image, "TIFF")) == BOARD.tolist()


def test_netpbm_in_text():
    assert board_in(b"P2\n# a\n3 1\n9\n9 0 9\n") == [[False, True, False]]


def test_what_is_opaque_is_alive_unless_a_tone_is_named():
    pixels = np.array([[(0, 0, 0, 0), (9, 9, 9, 255), (250, 250, 250, 200), (0, 0, 0, 99)]])
    logo = Image.fromarray(pixels.astype(np.uint8))
    assert board_in(logo) == [[0, 1, 1, 0]]
    assert board_in(logo, live_mark="dark") == [[0, 1, 0, 0]]
    assert board_in(logo, live_mark="light") == [[0, 0, 1, 0]]
    assert board_in(picture().convert("RGBA")) == BOARD.tolist()


def test_a_photograph_is_turned_and_resized():
    turned = Image.Exif()
    turned[0x0112] = 8
    photograph = picture(scale=20).resize((301, 212)).transpose(Image.Transpose.ROTATE_270)
    data = file_of(photograph, "JPEG", exif=turned)
    assert board_in(data, columns=17) == BOARD.tolist()
    assert board_in(data, columns=17, live_mark="light") == (~BOARD).tolist()
    assert np.shape(board_in(data)) == (212, 301)


def test_a_sprite_and_a_blank_image_have_a_cell_for_each_pixel():
    assert np.shape(board_in(picture(BOARD[:, :16], scale=2))) == (24, 32)
    assert board_in(Image.new("L", (40, 60))) == np.zeros((60, 40)).tolist()


@pytest.mark.parametrize("line", [GREY, BLACK, WHITE])
@pytest.mark.parametrize(("pitch", "thickness"), [(4, 1), (10, 2)])
@pytest.mark.parametrize("is_closed", [False, True])
def test_a_screenshot_with_lines(line, pitch, thickness, is_closed):
    pixels = np.array(picture(scale=pitch))
    if is_closed:
        pixels = np.pad(pixels, ((0, thickness), (0, thickness), (0, 0)))
    for offset in range(thickness):
        pixels[offset::pitch] = pixels[:, offset::pitch] = line
    image = Image.fromarray(pixels)
    assert board_in(image) == board_in(image, columns=17) == BOARD.tolist()
    if line != WHITE:
        on_a_page = np.pad(pixels, ((30, 9), (21, 50), (0, 0)), constant_values=255)
        assert not is_closed or board_in(Image.fromarray(on_a_page)) == BOARD.tolist()


@pytest.mark.parametrize("scale", [1, 6])
def test_blocks_in_rows_are_not_squares_between_lines(scale):
    blocks = np.pad(np.tile(np.pad(np.ones((2, 2), bool), (0, 1)), (12, 12)), (1, 0))
    assert board_in(picture(blocks, scale=scale)) == blocks.tolist()


def test_a_bitmap_has_a_cell_for_each_pixel_and_black_alive():
    data = file_of(picture(~BOARD, scale=3).convert("1"), "PPM")
    assert board_in(data) == (~BOARD).repeat(3, 0).repeat(3, 1).tolist()
    assert board_in(data, columns=17, live_mark="light") == BOARD.tolist()


LOOKS = [
    "",
    "--scale 1",
    "--scale 3 --grid-lines --theme light",
    "--fit 301x177 --grid-lines --counter",
    "--fit 100",
    "--scale 2 --counter",
    "--trail 5",
    "--dead-color transparent --trail 3 --grid-lines --counter",
    "--alive-color red --dead-color red",
]


@pytest.mark.parametrize("looks", LOOKS)
@pytest.mark.parametrize("rule", ["B3/S2345678", "345/2/4"])
def test_our_own_png_comes_back(cli, looks, rule):
    run = f"run --soup 1 --size 21x13 --density 0.7 -n 3 --rule {rule}".split()
    cli.ok(*run, "--png", "a.png", *looks.split())
    ending = ["-n", "0", "--edges", "wrap", "--to", "csv"]
    assert cli.ok("run", "a.png", "--rule", rule, *ending) == cli.ok(*run, "--to", "csv")
    cli.ok(*run, "--expect", "a.png")


def test_our_own_png_comes_back_with_its_palette_padded(cli):
    run = ["run", "--soup", "1", "--size", "21x13", "-n", "3", "--rule", "345/2/4"]
    cli.ok(*run, "--png", "a.png")
    with Image.open("a.png") as image:
        image.load()
        chunks = PngImagePlugin.PngInfo()
        chunks.add(*image.private_chunks[0])
        image.putpalette([*image.getpalette(), 0, 0, 0])
        image.save("padded.png", pnginfo=chunks)
    cli.ok(*run, "--expect", "padded.png")


def test_our_own_png_takes_the_options_too(cli):
    cli.ok("run", ":block", "--size", 6, "-n", 0, "--png", "a.png", "--counter")
    data = Path("a.png").read_bytes()
    block = np.pad(np.ones((2, 2), bool), 2)
    assert board_in(data) == board_in(data, live_mark="light") == block.tolist()
    assert board_in(data, live_mark="dark") == (~block).tolist()
    assert board_in(data, columns=3) == block[::2, ::2].tolist()
    assert board_in(lifebatch.read(data)._repr_png_()) == block.tolist()


def test_our_own_png_comes_back_from_a_moving_camera(cli):
    cli.ok("run", ":glider", "--loop", "--grid-lines", "--png", "a.png", "--final", "a.rle")
    drawn, saved = (lifebatch.read(name).grid for name in ("a.png", "a.rle"))
    assert np.array_equal(drawn.to_numpy(), saved.to_numpy())


def test_states_need_their_rule(cli):
    cli.ok("run", "--soup", 1, "--size", 9, "--rule", "345/2/4", "-n", 2, "--png", "a.png")
    assert "--rule" in cli.refused("run", "a.png")


def test_a_chunk_that_no_longer_holds_is_passed_over(cli):
    save("a.txt", "\n".join("".join(".O"[int(cell)] for cell in row) for row in BOARD))
    cli.ok("run", "a.txt", "-n", 0, "--scale", 4, "--png", "a.png")
    with Image.open("a.png") as image:
        chunks = PngImagePlugin.PngInfo()
        chunks.add(*image.private_chunks[0])
        larger = image.resize((image.width * 2, image.height * 2))
    assert board_in(file_of(larger, pnginfo=chunks)) == BOARD.tolist()


def test_a_png_whose_cells_share_pixels_does_not_claim_them(cli):
    cli.ok("run", "--soup", 1, "--size", 64, "-n", 0, "--fit", 32, "--png", "a.png")
    with Image.open("a.png") as image:
        assert not image.private_chunks


def test_every_command_reads_an_image(cli):
    data = file_of(picture(scale=9).resize((170, 120)), "JPEG")
    save("a.jpg", data)
    options = ("--columns", 17, "--live-mark", "dark", "--strict")
    cli.ok("convert", "-", "a.txt", *options, stdin=data)
    assert lifebatch.read("a.txt").to_numpy().tolist() == BOARD.tolist()
    assert '"format": "image"' in cli.ok("info", "a.jpg", "--json", *options)
    assert cli.ok("compose", "a.jpg", *options).count("o") > 9
    cli.ok("run", "a.txt", "-n", 0, "--expect", "a.jpg", *options)
    cli.ok("run", "a.jpg", "-n", 0, "--expect-each", "a.txt", *options)
    assert "the image would be lost" in cli.refused("convert", "a.jpg", "a.jpg", "--to", "rle")
    assert "for images" in cli.refused("run", "a.txt", *options)
    assert "limit" in cli.refused("run", "a.jpg", "--columns", 10**12)


@pytest.mark.parametrize("kind", ["PNG", "GIF", "BMP", "JPEG", "TIFF", "PPM", "WEBP"])
def test_an_image_that_is_cut_short_is_refused(cli, kind):
    data = file_of(picture(noise(99, 99)), kind)
    for length in (20, len(data) // 2):
        assert "damaged" in cli.refused("run", save("a", data[:length]))


def test_damaged_compression_is_refused(cli):
    data = bytearray(file_of(picture(noise(99, 99)), "TIFF", compression="tiff_adobe_deflate"))
    data[8:40] = bytes(32)
    assert "TIFF image is damaged" in cli.refused("run", save("a", data))


@pytest.mark.parametrize(("height", "cause"), [(16384, "damaged"), (16385, "limit of 2.28")])
def test_the_limit_is_ours_and_not_pillows(height, cause):
    usual = Image.MAX_IMAGE_PIXELS
    with warnings.catch_warnings(action="error"), pytest.raises(LifebatchError, match=cause):
        lifebatch.read(b"P5 16384 %d 255 \0" % height)
    assert usual == Image.MAX_IMAGE_PIXELS


def test_text_is_never_shown_to_pillow():
    program = """
import sys, lifebatch
for title in ("BM", "GIF89a", "P5 glider", "RIFF1234WEBPVP8 "):
    for encoding in ("utf-8", "utf-16", "utf-32"):
        text = title + "\\nx = 3, y = 1\\n3o!"
        assert lifebatch.read(text.encode(encoding)).grid.population == 3
assert "PIL" not in sys.modules
"""
    subprocess.run([sys.executable, "-W", "ignore", "-c", program], check=True)
