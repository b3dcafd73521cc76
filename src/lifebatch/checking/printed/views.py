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
_EMPTY = "\x01"  # an empty row after a prompt
_FIRST_COLOURED = 0xF0000  # Characters from here on are for private use.
_MOST_COLOURED = 4096
_MOST_REMEMBERED = 1 << 23  # characters of coloured text
_MOST_REPLACED = 8  # kinds of colour escape that are each taken out in one quick pass
_LONGEST_PROMPT = 200

_NEW_SCREEN_OR_ROW = re.compile(r"\x1b(?:\[(?:\d*(?:;[01]?)?[Hf]|[23]J)|c)")
_ESCAPE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\a\x1b\n]*(?:\a|\x1b\\)|[ -/]*[0-~])")
_COLOUR = re.compile(r"\x1b\[([\d;:]*)m")
_SETTING = re.compile(r"[34]8[;:](?:5[;:]\d+|2(?:[;:]+\d+){3})|\d+")
_EMOJI_EXTRAS = "\ufe0e\ufe0f\U0001f3fb\U0001f3fc\U0001f3fd\U0001f3fe\U0001f3ff"
_JOINER = "\N{ZERO WIDTH JOINER}"
_DIGIT_OF = {"False": "0", "True": "1", "false": "0", "true": "1", "FALSE": "0", "TRUE": "1"}
_WORDS = tuple(_DIGIT_OF)
_DIGIT_FOR_INITIAL = bytes.maketrans(b"FfTt", b"0011")
_DECIMALS = re.compile(r"(?<![^\s,;\[|])([01])\.0+(?![^\s,;\]|])")
_OPENING_OF_A_LIST = re.compile(r"(\[[\[ ]*+)")
_ITEM = re.compile(r"'([^']*)'|\"([^\"]*)\"|(\d+)\.0*|([^\s,]+)")
# A word, and the first thing after it that could end a prompt, if no more words follow.
_PROMPT_END = re.compile(
    r"[a-np-wyzA-NP-WYZ][A-Za-z]{1,2}[^A-Za-z]*?(?:[:?>]|\.\.\.)(?!.*[a-np-wyz]{2})"
)
_COUNT = re.compile(r" *\d{0,4} *")
_ROW_NUMBER = re.compile(r" *(?:[Rr]ow *|y ?= ?)?\[?(\d{1,6}|[A-Z]\b)(?:,?\]|[:.)](?= ))?")


class View(NamedTuple):
    has_lists: bool = False  # Each inner list is a row.
    numbers: str = ""  # A row's number is "cut" out, or is "blanked" where numbers are padded.
    has_wide_marks: bool = False  # An emoji stands where the other mark has two characters.
    has_colours: bool = False  # A character in another colour is another character.
    prompts: str = ""  # A row may follow a prompt on its line, "spaced" from it or "close" to it.


class Lines(NamedTuple):
    numbers: Sequence[int]  # in the file
    texts: list[str]


def views_for(start: str, height: int) -> Iterator[View]:
    """Those worth trying on a file that starts so, the plainest first."""
    yield View()
    plain = _plain(start)
    choices = product(
        ["", "spaced", "close"] if _has_prompts(plain) else [""],
        [False, True] if _COLOUR.search(start) else [False],
        [False, True] if not plain.isascii() and any(map(_is_wide, set(plain))) else [False],
        ["", "cut", "blanked"] if _counts_rows(plain, height) else [""],
        [False, True] if "[" in plain else [False],
    )
    next(choices)  # The first is the plain view, which has been given already.
    for prompts, colours, wide, numbers, lists in choices:
        yield View(lists, numbers, wide, colours, prompts)


def _plain(text: str) -> str:
    """Without escapes or bells. A pattern that took both would be searched far more slowly."""
    return _ESCAPE.sub("", _without_colours(text)).replace("\a", "")


def _without_colours(text: str) -> str:
    """There may be two escapes for every cell, but there are few kinds."""
    for _ in range(_MOST_REPLACED):
        found = _COLOUR.search(text)
        if not found:
            return text
        text = text.replace(found[0], "")
    return _COLOUR.sub("", text)


def _prompt_length(line: str) -> int:
    found = _PROMPT_END.search(line, 0, _LONGEST_PROMPT)
    return found.end() if found else 0


def _has_prompts(text: str) -> bool:
    """Whether more than a count follows a prompt on some line."""
    for line in _with_digits_for_words(text).splitlines():
        length = _prompt_length(line)
        if length and not _COUNT.fullmatch(line, length):
            return True
    return False


def _broken_after_prompt(line: str, way: str) -> str:
    length = _prompt_length(line)
    if not length:
        return line
    row = line[length:].removeprefix(" " if way == "spaced" else "")
    return line[:length] + _BREAK + (row or _EMPTY)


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
            text = _with_plain_emoji(text)
        if "\x1b" not in text and "\a" not in text and self._pen.is_plain:
            return text
        if self._view.has_colours:
            return self._pen.coloured(text)
        return _plain(_NEW_SCREEN_OR_ROW.sub(_BREAK, _without_colours(text)))

    def _lines_in(self, text: str) -> Lines:
        view = self._view
        if not view.has_lists:
            text = _with_digits_for_words(text)
        if view.has_wide_marks and not text.isascii():
            for character in filter(_is_wide, set(text)):
                text = text.replace(character, f"{character} ")
        if view.prompts:
            text = "\n".join(_broken_after_prompt(line, view.prompts) for line in text.split("\n"))
        if view.has_lists:
            text = _with_lists_as_rows(text)

        texts = text.removesuffix("\n").split("\n") if text else []
        lines = Lines(range(self._next_number, self._next_number + len(texts)), texts)
        self._next_number += len(texts)
        if _BREAK in text:
            lines = _broken(lines)
        if view.numbers:
            return Lines(lines.numbers, [_unnumbered(each, view.numbers) for each in lines.texts])
        return lines


def _with_plain_emoji(text: str) -> str:
    """Seeking a character is far quicker than replacing it, even where there is none."""
    for extra in _EMOJI_EXTRAS:
        if extra in text:
            text = text.replace(extra, "")
    return re.sub(f"{_JOINER}.", "", text) if _JOINER in text else text


def _with_digits_for_words(text: str) -> str:
    """Each digit has one space before it, however its word was padded."""
    for word, digit in _DIGIT_OF.items():
        if word[0] not in text or word[-2] not in text:  # One character is far quicker to seek.
            continue
        if f"   {word}" in text:
            text = re.sub(f"(?<! ) *+{word}", f" {digit}", text)
        else:
            for padding in ("  ", " ", ""):
                text = text.replace(padding + word, f" {digit}")
    if "." in text and "0" in text and ("0.0" in text or "1.0" in text):
        text = _DECIMALS.sub(r"\1", text)
    return text


def _start_of_unfinished_list(text: str, most_held: int) -> int:
    """NumPy wraps a long row over several lines, so one may lie across two blocks."""
    opening = text.rfind("[")
    if opening <= text.rfind("]") or len(text) - opening > most_held:
        return len(text)
    return text.rfind("\n", 0, opening) + 1


def _with_lists_as_rows(text: str) -> str:
    """The text is cut at brackets, which is far quicker than matching what lies between them."""
    start, *pieces = _OPENING_OF_A_LIST.split(text)
    parts = [start]
    for opening, piece in zip(pieces[::2], pieces[1::2], strict=True):
        inside, closing, after = piece.partition("]")
        parts.append(_list_as_rows(inside) + after.lstrip("], ") if closing else opening + piece)
    return "".join(parts)


def _list_as_rows(inside: str) -> str:
    if inside.startswith(_WORDS):
        bare = inside.encode().translate(_DIGIT_FOR_INITIAL, b" ,\nruealsRUEALS").decode()
    else:
        bare = inside.encode().translate(None, b" ,\n").decode()
    if bare.isdigit() and "\n" not in inside:
        return f"{_BREAK}[{bare}]{_BREAK}"
    if bare.isdigit():
        rows = [bare]
    else:
        items = ["".join(forms) for forms in _ITEM.findall(_with_digits_for_words(inside))]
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
        kept = ["" if part == _EMPTY else part for part in parts if part != _GONE]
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


class _Ink(NamedTuple):
    front: str = ""
    back: str = ""
    effects: frozenset[int] = frozenset()  # bold, faint, reversed and so on

    def after(self, setting: str) -> "_Ink":
        code = int(re.split("[;:]", setting)[0][:9])
        if code == 0:
            return _PLAIN
        if 30 <= code <= 39 or 90 <= code <= 97:
            return self._replace(front="" if code == 39 else setting)
        if 40 <= code <= 49 or 100 <= code <= 107:
            return self._replace(back="" if code == 49 else setting)
        if 22 <= code <= 29:
            return self._replace(effects=self.effects - ({1, 2} if code == 22 else {code - 20}))
        return self._replace(effects=self.effects | {code}) if code < 22 else self


_PLAIN = _Ink()
_REVERSED = 7


class _Strokes(dict[str, tuple[str, "_Strokes"]]):
    """For one ink: each piece of text met so far, as it is shown, and the strokes that follow."""

    def __init__(self, ink: _Ink) -> None:
        self.ink = ink


class _Pen:
    """Follows the terminal's colours, and gives a character a code of its own in each.

    A board repeats a few pieces many times, so each is worked out once.
    """

    def __init__(self) -> None:
        self._codes: dict[tuple[str, object], str] = {}
        self._characters: dict[int, str] = {}
        self._by_ink: dict[_Ink, _Strokes] = {}
        self._remembered = 0
        self.reset()

    def reset(self) -> None:
        self._strokes = self._strokes_in(_PLAIN)

    @property
    def is_plain(self) -> bool:
        return self._strokes.ink == _PLAIN

    def coloured(self, text: str) -> str:
        if self._remembered > _MOST_REMEMBERED:
            self._remembered = 0
            for strokes in self._by_ink.values():
                strokes.clear()
            self._by_ink = {self._strokes.ink: self._strokes}
        strokes = self._strokes
        shown = []
        for line in text.split("\n"):
            inked, strokes = strokes.get(line) or self._learn_line(strokes, line)
            shown.append(inked)
        self._strokes = strokes
        return "\n".join(shown)

    def uncoloured(self, text: str) -> str:
        return text.translate(self._characters)

    def _strokes_in(self, ink: _Ink) -> _Strokes:
        return self._by_ink.setdefault(ink, _Strokes(ink))

    def _learn_line(self, at_start: _Strokes, line: str) -> tuple[str, _Strokes]:
        strokes = at_start
        shown = []
        for piece in line.replace("\x1b[", "\n\x1b[").split("\n"):
            inked, strokes = strokes.get(piece) or self._learn_piece(strokes, piece)
            shown.append(inked)
        self._remembered += len(line)
        at_start[line] = "".join(shown), strokes
        return at_start[line]

    def _learn_piece(self, strokes: _Strokes, piece: str) -> tuple[str, _Strokes]:
        """A piece changes the ink only at its start."""
        ink = strokes.ink
        if found := _COLOUR.match(piece):
            for setting in _SETTING.findall(found[1]) or ["0"]:
                ink = ink.after(setting)
        text = _plain(_NEW_SCREEN_OR_ROW.sub(_BREAK, piece))
        if ink != _PLAIN:
            text = text.translate(
                {ord(each): self._code_of(each, ink) for each in dict.fromkeys(text)}
            )
        strokes[piece] = text, self._strokes_in(ink)
        return strokes[piece]

    def _code_of(self, character: str, ink: _Ink) -> str:
        is_reversed = _REVERSED in ink.effects
        if character == _BREAK or (character == " " and not (ink.back or is_reversed)):
            return character
        key: tuple[str, object] = character, ink
        if character == " ":
            key = character, (ink.front, "reversed") if is_reversed else ink.back
        if key not in self._codes:
            code = _FIRST_COLOURED + len(self._codes)
            if len(self._codes) == _MOST_COLOURED:
                return chr(code)  # So many colours are no marks, and can all share one code.
            self._codes[key] = chr(code)
            self._characters[code] = character
        return self._codes[key]
