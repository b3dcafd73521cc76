"""What people type before they have read the help, and what they mean by it.

Likeness of spelling is a poor guide: ``--speed`` is one letter from ``--seed``. So the words that
other programs use are listed, and spelling is the last resort. No hint is better than a wrong one.
"""

import os
import re
from collections.abc import Sequence

from lifebatch.errors import closest
from lifebatch.exporters import built_in_for
from lifebatch.files import extension_of
from lifebatch.formats import BY_EXTENSION

# Each option, and the words that are tried for it. Each stands for its plural too.
_WORDS_FOR = {
    "-n": "g gen step tick turn round cycles iter iteration frame epoch count num max-gen max-step",
    "--rule": "r rulestring ruleset birth survive survival",
    "--size": "width height row col column dim dimension board grid-size board-size",
    "--edges": "wrap no-wrap wraparound torus toroidal boundary border bounded infinite unbounded "
    "plane topology",
    "--at": "offset position pos origin",
    "--margin or --pad": "padding",
    "--soup": "random randomize seed random-seed",
    "--density": "probability prob fill",
    "--from": "start skip begin",
    "--every": "stride",
    "--seconds": "duration sec",
    "--to": "format fmt output-format",
    "--to rle": "rle",
    "--to json": "json",
    "--to csv": "csv",
    "--text": "txt ascii print",
    "-o": "animation animated image img picture screenshot snapshot",
    "--video": "mp4 webm webp apng movie",
    "--play": "show display watch animate interactive terminal",
    "--plot": "chart graph",
    "--stats": "statistic population",
    "--fps": "speed delay interval rate framerate frame-rate",
    "--hold": "pause",
    "--scale": "zoom cell-size cellsize pixel pixel-size px",
    "--alive": "char alive-char live-char",
    "--alive-color": "fg foreground live-color live-colour cell-color cell-colour",
    "--dead-color": "bg background bg-color background-color",
    "--alive-color or --dead-color": "color colour palette",
    "--view": "crop viewport window region",
    "--trail": "fade",
    "--expect": "check compare verify golden",
    "--jobs": "j worker parallel processes",
    "--quiet": "silent",
}
_FLAG_FOR_WORD = {word: flag for flag, words in _WORDS_FOR.items() for word in words.split()}
_WORDS_FOR_OUTPUT = ("o", "out", "output", "outfile", "out-file", "output-file", "save", "write")
_WORDS_FOR_INPUT = ("i", "in", "input", "infile", "input-file", "file", "load", "pattern")
_FLAG_FOR_SHAPE = {
    r"[0-9]+(e[0-9]+)?": "-n",
    r"[0-9]+x[0-9]+": "--size",
    r"b[0-8]*/?s[0-8]*": "--rule",
}
_SEED_NEEDS_NO_OPTION = "a seed needs no option before it"


def for_option(option: str, arguments: Sequence[str], flags: Sequence[str]) -> str | None:
    """Advice on an option that a command lacks. ``flags`` are those that it has."""
    word, value = _as_typed(option, arguments)
    names_a_seed = value.startswith(":") or os.path.isfile(value)
    if word in _WORDS_FOR_INPUT or (word == "seed" and names_a_seed):
        return _SEED_NEEDS_NO_OPTION
    flag: str | None
    if word in _WORDS_FOR_OUTPUT and "-o" in flags:
        flag = "-o"
    elif word in _WORDS_FOR_OUTPUT and "--to" in flags:
        return "OUT needs no option before it"
    elif word == "grid" and _flag_for_shape(value):
        flag = "--size"
    else:
        flag = _flag_for_word(word, flags)
    return f"did you mean {flag}?" if flag and flag.split()[0] in flags else None


def for_stray_value(text: str) -> str | None:
    """The option that was meant, where a value was given in the place of a seed."""
    flag = "-o" if is_made_by_a_run(text) else _flag_for_shape(text)
    return f"{flag} {text}" if flag and not os.path.lexists(text) else None


def is_made_by_a_run(path: str) -> bool:
    """Whether -o knows its extension, and it is not that of a pattern file."""
    extension = extension_of(path)
    return extension not in BY_EXTENSION and built_in_for(extension) is not None


def _as_typed(option: str, arguments: Sequence[str]) -> tuple[str, str]:
    """The option's word and its value. Click reports ``-gif`` as ``-g``, so it is looked up."""
    for argument, following in zip(arguments, [*arguments[1:], ""], strict=True):
        name, _, attached = argument.partition("=")
        is_word_with_one_dash = len(option) == 2 and re.fullmatch(r"-[A-Za-z-]+", name)
        if name == option or (is_word_with_one_dash and name.startswith(option)):
            return name.lstrip("-").lower().replace("_", "-"), attached or following
    return option.lstrip("-"), ""


def _flag_for_shape(text: str) -> str | None:
    flags = (flag for shape, flag in _FLAG_FOR_SHAPE.items() if re.fullmatch(shape, text.lower()))
    return next(flags, None)


def _flag_for_word(word: str, flags: Sequence[str]) -> str | None:
    own = {flag.lstrip("-"): flag for flag in flags}
    known = _FLAG_FOR_WORD | own
    for spelling in (word, word.removesuffix("s")):
        if spelling in known:
            return known[spelling]
    begun = [flag for name, flag in own.items() if len(word) > 2 and name.startswith(word)]
    if begun:
        return " or ".join(begun)
    close = closest(word, own, likeness=0.8)
    return own[close] if close else None
