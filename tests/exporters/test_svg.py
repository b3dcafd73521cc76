"""An SVG is the PNG's picture."""

import re
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageColor

LOOKS = [
    "",
    "--theme light --grid-lines --counter",
    "--view 3,2,9,7 --fit 200x140 --trail 2 --grid-lines",
    "--view 90,90,3,3",
    "--rule BriansBrain --scale 1",
    "--dead-color transparent --trail 3 --grid-lines --scale 3",
    "--color-by age --view 0,0,200,20 --fit 330",
]


def painted(path):
    """Its rectangles, each over those before."""
    svg = ElementTree.parse(path).getroot()
    pixels = np.zeros((int(svg.get("height")), int(svg.get("width")), 4), int)
    for shape in svg:
        x, y, unit = map(int, re.findall(r"\d+", shape.get("transform")))
        alpha = round(255 * float(shape.get("fill-opacity", 1)))
        for step in shape.get("d").split("z")[:-1]:
            dx, dy, width, height, _ = (unit * int(n) for n in re.findall(r"-?\d+", step))
            x += dx
            y += dy
            pixels[y : y + height, x : x + width] = *ImageColor.getrgb(shape.get("fill")), alpha
    return pixels


def rendered(path):
    if not shutil.which("rsvg-convert"):
        pytest.skip("needs rsvg-convert")
    subprocess.run(["rsvg-convert", path, "-o", "rendered.png"], check=True)
    return rgba("rendered.png")


def rgba(path):
    return np.array(Image.open(path).convert("RGBA")).astype(int)


def over_black(pixels):
    return np.dstack((pixels[..., :3] * pixels[..., 3:] / 255, pixels[..., 3]))


@pytest.mark.parametrize("looks", LOOKS)
@pytest.mark.parametrize("outputs", ["--export svg=a.svg --png", "--filmstrip a.svg --filmstrip"])
@pytest.mark.parametrize(("draw", "error"), [(painted, 0), (rendered, 1.5)])
def test_every_pixel_is_the_same(cli, looks, outputs, draw, error):
    cli.ok("run", *f"--soup 1 --size 20x12 -n 3 {looks} {outputs} a.png".split())
    np.testing.assert_allclose(over_black(draw("a.svg")), over_black(rgba("a.png")), atol=error)


@pytest.mark.parametrize(("looks", "rectangles"), [("", 2), ("--grid-lines", 2 + 39 + 29)])
def test_a_solid_board_is_one_rectangle_and_a_line_is_one_more(cli, looks, rectangles):
    cli.ok("run", *f"--soup 1 --density 1 --size 40x30 -n 0 {looks} --export svg=a.svg".split())
    assert Path("a.svg").read_text().count("z") == rectangles
