"""How soon Chromium opens a long HTML player and reaches a frame, and how large one is."""

from pathlib import Path
from statistics import median

from benchmarks.harness import megabytes, ours, row
from tests.browser import CHROMIUM, Browser

RULES = ["Life", "Seeds"]  # Seeds never settles, so its frames are the hardest to compress.
# The label is set once a frame is on the canvas. This notes when that happens.
WATCH = """
window.drawn = () => new Promise((done) => new MutationObserver(() => {
    if (document.getElementById("generation")?.textContent) done(performance.now());
}).observe(document, {childList: true, subtree: true}));
window.opened = drawn();
window.seek = async (frame) => {
    const slider = document.querySelector("input"), start = performance.now(), end = drawn();
    slider.value = frame;
    slider.dispatchEvent(new Event("input"));
    return await end - start;
};
"""


def _row(case, times):
    return row(case, f"median {median(times):.0f} ms", "at worst", max(times), " ms")


def _opening_and_seeking(browser, rule):
    ours(f"run --soup 1 --size 256 -n 1999 --rule {rule} -o a.html")()
    openings = []
    for _ in range(5):
        browser.open("a.html", reduced_motion=True, before=WATCH)
        openings.append(browser.value("opened"))
    yield _row(f"open 2,000 frames of 256x256, {rule}, {megabytes('a.html'):.1f} MB", openings)
    seeks = [browser.value(f"seek({step * 777 % 2000})") for step in range(1, 51)]
    yield _row("reach a far frame of it", seeks)


def measure(peers):
    ours("run --soup 1 --size 128 -n 300 -o a.html -o a.gif")()
    page, gif = megabytes("a.html"), megabytes("a.gif")
    case = "300 generations of a 128x128 soup"
    yield row(case, f"{page:.2f} MB", f"its GIF, {gif:.2f} MB", page / gif, "x the size")
    if not CHROMIUM:
        return
    browser = Browser(Path("profile").resolve())
    try:
        browser.resize(1200, 800)
        for rule in RULES:
            yield from _opening_and_seeking(browser, rule)
    finally:
        browser.close()
