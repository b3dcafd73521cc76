"""The ways in which the start of an output could be read as rows."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from lifebatch.checking.printed import Printed
from lifebatch.checking.printed.layouts import Board, Layout, Line, Misfit
from lifebatch.checking.printed.rows import (
    LONGEST_TAIL,
    Drawing,
    Template,
    drawings_in,
    templates_for,
    three_mark_drawings_in,
    three_mark_templates_for,
)
from lifebatch.checking.printed.views import Cleaner, Lines, View, views_for
from lifebatch.errors import LifebatchError
from lifebatch.files import decoding

CHARACTERS_AT_A_TIME = 1 << 18

_PROMPT_SIGN = re.compile(r"[>?]|[^\W\d_OoXx]")
_NUMPY_ELLIPSIS = r"\[ *+[\dTF][^\]\n]{0,200} \.\.\.,? [^\]\n]{0,200}\]|\],?\n ++\.\.\.,?\n ++\["


class Candidate(NamedTuple):
    view: View
    cleaner: Cleaner  # It knows the codes that the template uses for coloured marks.
    template: Template
    lines: list[Line]  # of the start


class PrintStyle(NamedTuple):
    """All that is needed to read every board of an output."""

    cleaner: Cleaner
    layout: Layout

    def lines(self, printed: Printed, longest_line: int) -> Iterator[Line]:
        parts = self.cleaner.lines(map(decoding.as_text, printed.blocks(longest_line)))
        return chain.from_iterable(_read(self.layout.template, part) for part in parts)

    def boards(self, printed: Printed, longest_line: int) -> Iterator[Board | Misfit]:
        return self.layout.boards(self.lines(printed, longest_line))


def candidates_in(
    start: str,
    most_lines: int,
    width: int | None,
    height: int,
    live_mark: str | None,
    *,
    may_be_blank: bool = False,
) -> Iterator[Candidate]:
    """The plainest first. With no width, they are of any."""
    seen: list[list[str]] = []
    for view in views_for(start, height):
        cleaner = Cleaner(view)
        lines = _sample(cleaner, start, most_lines)
        if lines.texts in seen and not view.has_colours:
            continue
        seen.append(lines.texts)
        for template in _templates(
            view, cleaner, lines, width, live_mark, may_be_blank=may_be_blank
        ):
            plain = list(_read(template, lines))
            yield Candidate(view, cleaner, template, plain)
            if not (template.is_trimmed or view.prompts) and _rows_after_prompts(template, plain):
                prompted = template._replace(follows_prompts=True)
                yield Candidate(view, cleaner, prompted, _with_prompts_apart(template, plain))


def _templates(
    view: View,
    cleaner: Cleaner,
    lines: Lines,
    width: int | None,
    live_mark: str | None,
    *,
    may_be_blank: bool,
) -> Iterator[Template]:
    drawings = drawings_in(lines.texts, width)
    if width and may_be_blank:
        # A program may print an empty board as nothing but empty lines.
        drawings = chain(drawings, [Drawing(width, "", "", "", frozenset(" "))])
    for drawing in drawings:
        if view.has_colours and not _differ_in_colour(drawing, cleaner):
            continue
        for template in templates_for(drawing, live_mark, in_colour=view.has_colours):
            # A list ends in a bracket. Without this, each cell drawn as "[]" could be a row.
            if not (view.has_lists and template.is_trimmed):
                yield template
    if view.has_colours:
        for drawing in three_mark_drawings_in(lines.texts, width):
            yield from three_mark_templates_for(drawing, cleaner.uncoloured)


def check_nothing_is_left_out(start: str) -> None:
    if " ..." in start and re.search(_NUMPY_ELLIPSIS, start):
        raise LifebatchError(
            "NumPy has left cells out, as '...'; "
            "call np.set_printoptions(threshold=sys.maxsize) before printing"
        )


def _read(template: Template, lines: Lines) -> Iterator[Line]:
    count = max(1, CHARACTERS_AT_A_TIME // template.width)
    parts = (lines.texts[start : start + count] for start in range(0, len(lines.texts), count))
    rows = chain.from_iterable(map(template.read, parts))
    read = zip(lines.numbers, lines.texts, rows, strict=True)
    return iter(_with_prompts_apart(template, list(read))) if template.follows_prompts else read


def _rows_after_prompts(template: Template, lines: list[Line]) -> dict[int, list[Line]]:
    """By its index, each line that is a prompt and a row, as two lines."""
    length = template.length
    guesses = [
        (index, prompt)
        for index, (_, text, row) in enumerate(lines)
        if row is None and len(text) > length
        if _PROMPT_SIGN.search(text, 0, len(text) - length + LONGEST_TAIL)
        for prompt in template.prompts_in(text)
    ]
    if not guesses:
        return {}
    texts = [lines[index][1].removeprefix(prompt) for index, prompt in guesses]
    found: dict[int, list[Line]] = {}
    for (index, prompt), text, row in zip(guesses, texts, template.read(texts), strict=True):
        if row is not None:
            number = lines[index][0]
            found.setdefault(index, [(number, prompt, None), (number, text, row)])
    return found


def _with_prompts_apart(template: Template, lines: list[Line]) -> list[Line]:
    apart: list[Line] = []
    done = 0
    for index, pair in _rows_after_prompts(template, lines).items():
        apart += lines[done:index] + pair
        done = index + 1
    return apart + lines[done:]


def _sample(cleaner: Cleaner, start: str, most: int) -> Lines:
    """Where a view makes many lines of one, as of a nested list, not all of them are needed."""
    parts = list(cleaner.lines([start]))
    numbers = list(islice(chain.from_iterable(part.numbers for part in parts), most))
    texts = list(islice(chain.from_iterable(part.texts for part in parts), most))
    return Lines(numbers, texts)


def _differ_in_colour(drawing: Drawing, cleaner: Cleaner) -> bool:
    """Whether colour is all that there is to go by."""
    plain, *others = {cleaner.uncoloured(mark) for mark in drawing.marks}
    return not others and (len(drawing.marks) == 2 or plain.isspace())
