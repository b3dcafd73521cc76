"""The HTML player: the page as text, and then as Chromium shows it."""

import re
import tracemalloc
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest

import lifebatch
from lifebatch import Pattern
from lifebatch.exporters.player import groups

from browser import CHROMIUM, Browser
from helpers import BLACK_ON_WHITE, GLIDER, dark, encoded, lit, noise, save
from oracle import evolve

SIZE = (21, 13)
SOUP = noise(*SIZE)
MARKUP = '</title></script><img src=x>"&amp; $script $frames é'
# With this ahead of the page, time passes only when a test calls `advance`.
CLOCK = """{
    let now = 0, waiting = null;
    window.requestAnimationFrame = (tick) => { waiting = tick; return 1; };
    window.cancelAnimationFrame = () => { waiting = null; };
    window.advance = (time) => { waiting?.(now); now += time; waiting?.(now); };
}"""
CAUGHT_UP = """new Promise(function check(done) {
    const wanted = document.querySelector("input").getAttribute("aria-valuetext");
    if (wanted === document.getElementById("generation").textContent) done(wanted);
    else setTimeout(check, 1, done);
})"""


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.texts = [], {}
        self.feed(Path(path).read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        if data.strip():
            self.texts[self.tags[-1][0]] = data


def test_a_name_is_the_title_and_stays_text(cli):
    cli.ok("run", save("a.rle", f"#N {MARKUP}\n{GLIDER}"), "-o", "a.html", "-o", "b.rle")
    page = Page("a.html")
    assert page.texts["title"] == page.texts["h1"] == dict(page.tags)["h1"]["title"] == MARKUP
    assert "img" not in dict(page.tags)
    assert "title" not in Path("b.rle").read_text()


@pytest.mark.parametrize(
    ("seed", "title"),
    [((":glider", "--loop"), "glider"), (("--soup", 1, "--rule", "B36/S23"), "B36/S23")],
)
def test_the_title_is_the_name_or_else_the_rule(cli, seed, title):
    cli.ok("run", *seed, "-o", "a.html")
    assert Page("a.html").texts["title"] == title


def test_the_library_gives_the_name_too():
    named = Pattern(grid=lifebatch.read(":glider").grid, name="half a pair: \ud83d")
    lifebatch.export(named, "html", "a.html", loop=True)
    assert Page("a.html").texts["title"] == "half a pair: ?"


def test_it_is_smaller_than_the_gif(cli):
    cli.ok("run", "--soup", 1, "--size", 128, "-n", 300, "-o", "a.html", "-o", "a.gif")
    assert Path("a.html").stat().st_size < Path("a.gif").stat().st_size / 4


def test_memory_does_not_grow_with_its_length(cli):
    def peak(generations):
        tracemalloc.start()
        cli.ok(
            "run", "--soup", 1, "--size", 128, "--rule", "B2/S", "-n", generations, "-o", "a.html"
        )
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(1)  # This one imports what a run needs.
    assert peak(1500) < peak(150) + 500_000


def test_a_picture_too_wide_for_a_canvas_is_refused(cli):
    assert "16,384" in cli.refused("run", ":glider", "--fit", "20000x50", "-o", "a.html")


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    if not CHROMIUM:
        pytest.skip("needs Chromium")
    browser = Browser(tmp_path_factory.mktemp("profile"))
    yield browser
    browser.close()


@pytest.fixture
def browser(chromium):
    chromium.resize(400, 400)
    yield chromium
    assert chromium.heard("Runtime.exceptionThrown") == []
    asked = [sent["request"]["url"] for sent in chromium.heard("Network.requestWillBeSent")]
    assert all(re.fullmatch(r"file:.*\.html|data:,", address) for address in asked)


@pytest.fixture
def soup(cli, browser, monkeypatch):
    """Opens a player of the soup, in groups so small that every test crosses some."""
    monkeypatch.setattr(groups, "MOST_PICTURES", 5)

    def opened(*options, reduced_motion=False, before=CLOCK):
        seed = encoded(Pattern.from_numpy(SOUP), "json")
        cli.ok("run", "-", "-n", 20, *BLACK_ON_WHITE, *options, "-o", "a.html", stdin=seed)
        browser.open("a.html", reduced_motion=reduced_motion, before=before)

    return opened


def generation(browser):
    return int(browser.value(CAUGHT_UP).replace(",", ""))


def sampled(browser, width, height):
    """The canvas at the middle of each of so many equal parts."""
    canvas = browser.canvas()
    rows = (2 * np.arange(height) + 1) * canvas.shape[0] // (2 * height)
    columns = (2 * np.arange(width) + 1) * canvas.shape[1] // (2 * width)
    return canvas[np.ix_(rows, columns)]


def soup_generation(browser):
    """The generation that the page says it shows, once its canvas has been held to the oracle."""
    said = generation(browser)
    assert dark(sampled(browser, *SIZE)[..., :3]) == evolve(lit(SOUP), said, size=SIZE)
    return said


def after(browser, milliseconds):
    browser.value(f"advance({milliseconds})")
    return soup_generation(browser)


def button_says(browser):
    return browser.value("document.getElementById('play').ariaLabel")


def test_it_plays_by_the_browsers_own_clock(soup, browser):
    soup("--fps", 50, before="")
    browser.value("""new Promise(function check(done) {
        document.querySelector("input").value > 2 ? done() : setTimeout(check, 1, done);
    })""")
    browser.click("#play")
    soup_generation(browser)
    assert button_says(browser) == "Play"


def test_it_plays_pauses_and_goes_on(soup, browser):
    soup()
    assert (soup_generation(browser), button_says(browser)) == (0, "Pause")
    assert [after(browser, time) for time in (90, 20, 640)] == [0, 1, 7]
    browser.click("#play")
    assert (after(browser, 500), button_says(browser)) == (7, "Play")
    browser.click("canvas")
    assert after(browser, 250) == 9


def test_the_last_frame_is_held_and_then_it_starts_again(soup, browser):
    soup("--fps", 25, "--hold", 0.5)
    assert [after(browser, time) for time in (790, 20, 520, 20, 40)] == [19, 20, 20, 0, 1]


def test_it_starts_paused_for_reduced_motion(soup, browser):
    soup(reduced_motion=True)
    assert (after(browser, 500), button_says(browser)) == (0, "Play")


def test_a_step_pauses_and_goes_round_the_ends(soup, browser):
    soup("--from", 2, "--every", 7)
    seen = []
    for button in ["#forward"] * 4 + ["#back"] * 2:
        browser.click(button)
        seen.append(after(browser, 500))
    assert seen == [9, 16, 20, 2, 20, 16]


def test_in_reverse_the_generations_count_down(soup, browser):
    soup("--reverse", "--every", 7, "--hold", 0.2)
    assert [after(browser, time) for time in (50, 100, 100, 100, 200, 100)] == [20, 14, 7, 0, 0, 20]


def test_the_slider_is_dragged(soup, browser):
    soup()
    browser.mouse("Pressed", "input", 0.5)
    assert after(browser, 500) == 10
    browser.mouse("Moved", "input", 0.99)
    assert soup_generation(browser) == 20
    browser.mouse("Moved", "input", 0.27)
    browser.mouse("Released", "input", 0.27)
    assert after(browser, 500) == 5


def test_by_touch(soup, browser):
    soup()
    browser.touch("#forward", 0.5)
    assert after(browser, 500) == 1
    browser.touch("input", 0.1, 0.3, 0.5, 0.73)
    assert after(browser, 500) == 15


@pytest.mark.parametrize("tabs", [0, 2, 4], ids=["page", "play button", "slider"])
def test_by_keyboard(soup, browser, tabs):
    soup(reduced_motion=True)
    for _ in range(tabs):
        browser.press("Tab")
    seen = []
    for key in ("ArrowRight", "End", "ArrowLeft", "Home", " ", " "):
        browser.press(key)
        seen.append(after(browser, 350))
    assert seen == [1, 20, 19, 0, 3, 3]


def test_a_screen_reader_finds_a_name_for_everything(cli, browser):
    cli.ok("run", ":glider", "-o", "a.html")
    browser.open("a.html", reduced_motion=True)
    generation(browser)
    nodes = browser.call("Accessibility.getFullAXTree")["nodes"]
    assert {(node["role"]["value"], node.get("name", {}).get("value")) for node in nodes} >= {
        ("heading", "glider"),
        ("image", "glider Generation 0"),
        ("button", "Step back"),
        ("button", "Play"),
        ("button", "Step forward"),
        ("slider", "Generation"),
    }


def test_equal_frames_keep_their_generations_however_large(cli, browser):
    first = 2**60 + 1
    seed = f"#CXRLE Gen={first}\nx = 2, y = 2\n2o$2o!"
    cli.ok("run", "-", "-n", 3, "--hold", 2, "-o", "a.html", stdin=seed)
    browser.open("a.html", reduced_motion=True)
    for step in (0, 1, 2, 3, 0):
        assert generation(browser) == first + step
        browser.click("#forward")


def test_a_single_frame_has_nothing_to_play(soup, browser):
    soup("-n", 0)
    assert soup_generation(browser) == 0
    assert browser.value("document.querySelectorAll(':disabled').length") == 4


class Frames(lifebatch.Animation):
    shown = []  # noqa: RUF012

    def show(self, pixels, milliseconds):
        self.shown += [pixels] * (milliseconds // 100)


@pytest.mark.parametrize(
    ("seed", "options"),
    [
        (Pattern.from_numpy(SOUP), {"theme": "light", "grid_lines": True, "trail": 3}),
        (Pattern.from_numpy(SOUP), {"counter": True, "dead_color": "transparent"}),
        (Pattern.from_numpy(SOUP), {"fit": "151x77"}),
        (Pattern.from_numpy(SOUP), {"fit": 10}),
        (Pattern.from_numpy(SOUP), {"trail": 250}),
        (Pattern.from_numpy(SOUP), {"color_by": "age", "reverse": True}),
        (Pattern.from_numpy(noise(330, 185)), {"fit": "400x225"}),
        (Pattern.from_numpy(SOUP, rule="B2/S/C9"), {}),
        (lifebatch.read(":lwss"), {"loop": True, "grid_lines": True}),
        (lifebatch.read(":glider"), {"loop": True}),
    ],
)
def test_it_shows_the_frames_of_any_other_animation(browser, seed, options):
    options = {"scale": None if "fit" in options else 4, **options}
    options = {key: value for key, value in options.items() if value}
    if "loop" not in options:
        options["generations"] = 4
    Frames.shown.clear()
    lifebatch.export(seed, Frames, "nothing", **options)
    lifebatch.export(seed, "html", "a.html", **options)
    browser.resize(500, 500)  # A picture larger than its window would be blended as it shrinks.
    browser.open("a.html", reduced_motion=True)
    assert len(Frames.shown) == int(browser.value("document.querySelector('input').max")) + 1
    for pixels in Frames.shown:
        generation(browser)
        height, width, _ = pixels.shape
        # A canvas keeps no colour where it is wholly transparent.
        assert np.array_equal(sampled(browser, width, height), pixels * (pixels[..., 3:] > 0))
        browser.press("ArrowRight")


@pytest.mark.parametrize("window", [(280, 500), (360, 640), (1200, 700), (600, 200)])
@pytest.mark.parametrize("grid", ["300x20", "20x90"])
def test_it_fits_its_window(cli, browser, window, grid):
    seed = f"#N {'A long name. ' * 20}\n{GLIDER}"
    cli.ok("run", "-", "--size", grid, "-n", 2, "-o", "a.html", stdin=seed)
    browser.resize(*window)
    browser.open("a.html")
    for selector in ("body", "canvas", "input", "#generation"):
        box = browser.box(selector)
        assert 0 <= box["left"] < box["right"] <= window[0]
        assert 0 <= box["top"] < box["bottom"] <= window[1] + 0.1
    canvas = browser.box("canvas")
    width, height = map(int, grid.split("x"))
    assert canvas["width"] / canvas["height"] == pytest.approx(width / height, rel=0.01)
