"""A program's output as plain lines, in which every row of a board has the same shape.

What must be cleaned away depends on the program. Brackets may be a list's or a frame's, and a
number at the left may be a row's or a cell. So each ``View`` is one guess, and all that the text
gives cause for are tried.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

NUMBERED = "\N{NUMERO SIGN}"  # It takes the place of a row's number.

# While a block is cleaned, these stand for a break within a line, and for a line that has gone.
_BREAK = "\f"
_GONE = "\0"
_FIRST_COLOURED = 0xF0000  # Characters from here on are for private use.
_MOST_COLOURED = 4096

_NEW_SCREEN_OR_ROW = re.compile(r"\x1b(?:\[(?:\d*(?:;[01]?)?[Hf]|[23]J)|c)")
_ESCAPE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\a\x1b\n]*(?:\a|\x1b\\)|[ -/]*[0-~])")
_COLOUR = re.compile(r"\x1b\[([\d;:]*)m")
_SETTING = re.compile(r"[34]8[;:](?:5[;:]\d+|2(?:[;:]+\d+){3})|\d+")
_EMOJI_EXTRAS = re.compile("[\ufe0e\ufe0f\U0001f3fb-\U0001f3ff]|\u200d.")
_TRUE = re.compile(r" *(?:[Tt]rue|TRUE)")
_FALSE = re.compile(r" *(?:[Ff]alse|FALSE)")
_DECIMALS = re.compile(r"(?<![^\s,;\[|])([01])\.0+(?![^\s,;\]|])")
_INNER_LIST = re.compile(r"\[[\[ ]*+([^\[\]]*+)\][\], ]*+")
_ITEM = re.compile(r"'([^']*)'|\"([^\"]*)\"|(\d+)\.0*|([^\s,]+)")
_PROMPT = re.compile(r"(?m)^(.*[A-Za-z]{3}.*?(?:[:?>]|\.\.\.) )(?=\S)")
_ROW_NUMBER = re.compile(r" *(?:[Rr]ow *|y ?= ?)?\[?(\d{1,6}|[A-Z]\b)(?:,?\]|[:.)](?= ))?")


class View(NamedTuple):
    has_lists: bool = False  # Each inner list is a row.
    numbers: str = ""  # A row's number is "cut" out, or is "blanked" where numbers are padded.
    has_wide_marks: bool = False  # An emoji stands where the other mark has two characters.
    has_colours: bool = False  # A character in another colour is another character.
    has_prompts: bool = False  # A row may follow a prompt on its line.


class Lines(NamedTuple):
    numbers: Sequence[int]  # in the file
    texts: list[str]


def views_for(start: str, height: int) -> Iterator[View]:
    """Those worth trying on a file that starts so, the plainest first."""
    yield View()
    plain = _plain(start)
    choices = product(
        [False, True] if _PROMPT.search(start) else [False],
        [False, True] if _COLOUR.search(start) else [False],
        [False, True] if any(map(_is_wide, set(plain))) else [False],
        ["", "cut", "blanked"] if _counts_rows(plain, height) else [""],
        [False, True] if "[" in plain else [False],
    )
    next(choices)  # The first is the plain view, which has been given already.
    for prompts, colours, wide, numbers, lists in choices:
        yield View(lists, numbers, wide, colours, prompts)


def _plain(text: str) -> str:
    """Without escapes or bells. A pattern that took both would be searched far more slowly."""
    return _ESCAPE.sub("", text).replace("\a", "")


def _counts_rows(text: str, height: int) -> bool:
    """Whether some lines start with numbers that count, which cells of 0 and 1 cannot do."""
    numbers = []
    for line in text.split("\n"):
        if found := _ROW_NUMBER.match(line):
            numbers.append(int(found[1]) if found[1].isdigit() else ord(found[1]))
    length = 3 if height > 2 else 2
    for start, first in enumerate(numbers):
        run = numbers[start : start + length]
        is_counting = run in ([*range(first, first + length)], [*range(first, first - length, -1)])
        if is_counting:
            return True
    return False


def _is_wide(character: str) -> bool:
    return unicodedata.east_asian_width(character) in "WF"


class Cleaner:
    """Gives a view of one file. Colours and unfinished lists carry on from block to block."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._pen = _Pen()
        self._next_number = 1

    def uncoloured(self, text: str) -> str:
        return self._pen.uncoloured(text)

    def lines(self, blocks: Iterable[str]) -> Iterator[Lines]:
        """From the start of the file."""
        self._next_number = 1
        self._pen.reset()
        unfinished = ""
        for block in blocks:
            text = unfinished + self._without_escapes(block)
            cut = _start_of_unfinished_list(text, len(block)) if self._view.has_lists else len(text)
            unfinished = text[cut:]
            yield self._lines_in(text[:cut])
        if unfinished:
            yield self._lines_in(unfinished)

    def _without_escapes(self, text: str) -> str:
        if not text.isascii():
            text = _EMOJI_EXTRAS.sub("", text)
        if "\x1b" not in text and "\a" not in text and self._pen.is_plain:
            return text
        text = _NEW_SCREEN_OR_ROW.sub(_BREAK, text)
        return self._pen.coloured(text) if self._view.has_colours else _plain(text)

    def _lines_in(self, text: str) -> Lines:
        view = self._view
        text = _with_digits_for_words(text)
        if view.has_wide_marks:
            for character in filter(_is_wide, set(text)):
                text = text.replace(character, f"{character} ")
        if view.has_prompts:
            text = _PROMPT.sub(rf"\1{_BREAK}", text)
        if view.has_lists:
            text = _INNER_LIST.sub(_list_as_rows, text)

        texts = text.removesuffix("\n").split("\n") if text else []
        lines = Lines(range(self._next_number, self._next_number + len(texts)), texts)
        self._next_number += len(texts)
        if _BREAK in text:
            lines = _broken(lines)
        if view.numbers:
            return Lines(lines.numbers, [_unnumbered(each, view.numbers) for each in lines.texts])
        return lines


def _with_digits_for_words(text: str) -> str:
    if "alse" in text or "rue" in text or "FALSE" in text:
        text = _FALSE.sub(" 0", _TRUE.sub(" 1", text))
    if "0.0" in text or "1.0" in text:
        text = _DECIMALS.sub(r"\1", text)
    return text


def _start_of_unfinished_list(text: str, most_held: int) -> int:
    """NumPy wraps a long row over several lines, so one may lie across two blocks."""
    opening = text.rfind("[")
    if opening <= text.rfind("]") or len(text) - opening > most_held:
        return len(text)
    return text.rfind("\n", 0, opening) + 1


def _list_as_rows(found: re.Match[str]) -> str:
    inside = found[1]
    bare = inside.replace(" ", "").replace(",", "").replace("\n", "")
    if bare.isdigit():
        rows = [bare]
    else:
        items = ["".join(forms) for forms in _ITEM.findall(inside)]
        are_rows = inside.startswith(("'", '"')) and max(map(len, items), default=0) > 2
        rows = items if are_rows else ["".join(items)]
    lines_gone = f"{_BREAK}{_GONE}\n" * inside.count("\n")
    return lines_gone + _BREAK + "".join(f"[{row}]{_BREAK}" for row in rows)


def _broken(lines: Lines) -> Lines:
    numbers: list[int] = []
    texts: list[str] = []
    done = 0
    for index in [index for index, text in enumerate(lines.texts) if _BREAK in text]:
        # A break at either end of a line makes no empty line, but a line that is empty stays.
        parts = [part for part in lines.texts[index].split(_BREAK) if part] or [""]
        kept = [part for part in parts if part != _GONE]
        numbers += lines.numbers[done:index]
        numbers += [lines.numbers[index]] * len(kept)
        texts += lines.texts[done:index]
        texts += kept
        done = index + 1
    numbers += lines.numbers[done:]
    texts += lines.texts[done:]
    return Lines(numbers, texts)


def _unnumbered(text: str, way: str) -> str:
    found = _ROW_NUMBER.match(text)
    if not found:
        return text
    rest = text[found.end() :]
    before, _, last_word = rest.rstrip().rpartition(" ")
    if last_word == found[1] and found[1] not in ("0", "1", "O", "X"):
        rest = before  # The number is at both ends.
    return NUMBERED.ljust(found.end() if way == "blanked" else 1) + rest


class _Pen:
    """Follows the terminal's colours, and gives a character a code of its own in each."""

    def __init__(self) -> None:
        self._codes: dict[tuple[str, object], str] = {}
        self._characters: dict[int, str] = {}
        self.reset()

    def reset(self) -> None:
        self._front = ""
        self._back = ""
        self._effects: set[str] = set()  # bold, faint, reversed and so on

    @property
    def is_plain(self) -> bool:
        return not (self._front or self._back or self._effects)

    def coloured(self, text: str) -> str:
        first, *rest = _COLOUR.split(text)
        pieces = [self._inked(first)]
        for settings, piece in zip(rest[::2], rest[1::2], strict=True):
            self._set(settings)
            pieces.append(self._inked(piece))
        return "".join(pieces)

    def uncoloured(self, text: str) -> str:
        return text.translate(self._characters)

    def _set(self, settings: str) -> None:
        for setting in _SETTING.findall(settings) or ["0"]:
            code = int(re.split("[;:]", setting)[0][:9])
            if code == 0:
                self.reset()
            elif 30 <= code <= 39 or 90 <= code <= 97:
                self._front = "" if code == 39 else setting
            elif 40 <= code <= 49 or 100 <= code <= 107:
                self._back = "" if code == 49 else setting
            elif code == 22:
                self._effects -= {"1", "2"}
            elif 23 <= code <= 29:
                self._effects.discard(str(code - 20))
            else:
                self._effects.add(str(code))

    def _inked(self, piece: str) -> str:
        piece = _plain(piece)
        return piece if self.is_plain else "".join(map(self._code_of, piece))

    def _code_of(self, character: str) -> str:
        is_reversed = "7" in self._effects
        if character in f"\n{_BREAK}" or (character == " " and not (self._back or is_reversed)):
            return character
        key: tuple[str, object]
        if character == " ":
            key = character, (self._front, "reversed") if is_reversed else self._back
        else:
            key = character, (self._front, self._back, frozenset(self._effects))
        if key not in self._codes:
            code = _FIRST_COLOURED + len(self._codes)
            if len(self._codes) == _MOST_COLOURED:
                return chr(code)  # So many colours are no marks, and can all share one code.
            self._codes[key] = chr(code)
            self._characters[code] = character
        return self._codes[key]
