"""Checking what another program printed: one long output, and a folder of short ones."""

from functools import cache
from pathlib import Path

from benchmarks.harness import LIFEBATCH, best, ours, output, within

LONG_RUN = "run --soup 1 --size 64 -n 9999"
SHORT_RUN = "run :test-card -n 3"
SMALLEST_RUN = "run :glider -n 1"
OUTPUTS = 300


def in_another_style(text):
    """Our own text as a program that clears the screen and spaces its cells would print it."""
    lines = []
    for line in text.splitlines():
        if line.startswith("!"):
            lines.append("\x1b[2J\x1b[H=== Life ===")
        else:
            lines.append("| " + " ".join(line.replace("O", "#")) + " |")
    return "\n".join(lines) + "\n"


def rows_drawn(dead, live, between="", left="", right=""):
    def draw(rows):
        drawn = (between.join([live if mark == "O" else dead for mark in row]) for row in rows)
        return "".join(f"{left}{row}{right}\n" for row in drawn) + "\n"

    return draw


def as_lists(rows):
    return f"{[[mark == 'O' for mark in row] for row in rows]}\n"


def as_a_set(rows):
    cells = {(x, y) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark == "O"}
    return f"{cells}\n"


STYLES = {
    "after a prompt": lambda rows: "Press Enter..." + "\n".join(rows) + "\n",
    "stripped spaces": lambda rows: (
        "Next\n" + "".join(row.replace(".", " ").rstrip() + "\n" for row in rows)
    ),
    "numbered rows": lambda rows: "".join(f"{y:2} {row}\n" for y, row in enumerate(rows)),
    "emoji": rows_drawn("\N{BLACK LARGE SQUARE}\ufe0f", "\N{LARGE GREEN SQUARE}"),
    "live cells coloured": rows_drawn(".", "\x1b[32mO\x1b[0m"),
    "colour alone": rows_drawn("\x1b[40m  ", "\x1b[47m  ", right="\x1b[0m"),
    "a list for each row": rows_drawn("0", "1", ", ", "[", "]"),
    "lists of booleans": as_lists,
    "sets of coordinates": as_a_set,
}


def in_each_style(own):
    yield "our own text", own
    yield "framed and spaced", in_another_style(own)
    boards = [board.splitlines()[1:] for board in own.split("!")[1:]]
    for style, draw in STYLES.items():
        yield style, "".join(map(cache(draw), (tuple(filter(None, rows)) for rows in boards)))


def printed_by(run):
    return output(LIFEBATCH, *run.split(), "--text", "-")


def fill_folder(name, text):
    Path(name).mkdir(exist_ok=True)
    for number in range(OUTPUTS):
        Path(name, f"{number}.txt").write_text(text)


def measure(peers):
    own = printed_by(LONG_RUN)
    for style, text in in_each_style(own):
        Path("printed.txt").write_text(text, "utf-8")
        expecting, checking, writing = best(
            ours(f"{LONG_RUN} --expect-each printed.txt"),
            ours("check printed.txt"),
            ours(f"{LONG_RUN} --text written.txt"),
            rounds=3,
        )
        for command, mine in (("`--expect-each`", expecting), ("`check`", checking)):
            yield within(f"{command}, 10,000 boards of 64x64, {style}", mine, "`--text`", writing)

    fill_folder("class", in_another_style(printed_by(f"{SHORT_RUN} --rule B36/S23")))
    for command in (f"{SHORT_RUN} --expect-each class", "check class"):
        mine, theirs = best(ours(command, statuses=(1,)), ours(SMALLEST_RUN), rounds=3)
        case = f"`{command}`, {OUTPUTS} wrong outputs of four boards"
        yield within(case, mine, f"`{SMALLEST_RUN}`", theirs)
