"""Every spelling of a rule, to what it does and its canonical spelling.

A neighbourhood is nine bits in reading order, so in octal each digit is one of its rows.
"""

import binascii
import re
from dataclasses import dataclass
from functools import cache, lru_cache

from lifebatch.core.rules import generations, wide
from lifebatch.errors import LifebatchError, brief, closest

MAX_STATES = 256
CENTRE = 0o020
NEIGHBOURS = {"": 0o757, "h": 0o653, "v": 0o252}  # Moore, hexagonal, von Neumann
# By a MAP's length, the cells that index it. The hexagonal order is as measured from Golly.
MAP_ORDERS = {86: "012345678", 22: "7834501", 6: "13457"}

# One example of each of Alan Hensel's letters. Five to seven neighbours are the complements.
LETTERS = {
    1: {"c": 0o001, "e": 0o002},
    2: {"a": 0o003, "c": 0o005, "e": 0o012, "i": 0o050, "k": 0o014, "n": 0o104},
    3: {"a": 0o013, "c": 0o105, "e": 0o052, "i": 0o007, "j": 0o016,
        "k": 0o142, "n": 0o015, "q": 0o106, "r": 0o051, "y": 0o141},
    4: {"a": 0o017, "c": 0o505, "e": 0o252, "i": 0o055, "j": 0o152, "k": 0o143, "n": 0o107,
        "q": 0o146, "r": 0o053, "t": 0o151, "w": 0o116, "y": 0o145, "z": 0o154},
}  # fmt: skip

NAMES = {
    "life": "B3/S23",
    "conway": "B3/S23",
    "conwaylife": "B3/S23",
    "conwayslife": "B3/S23",
    "gameoflife": "B3/S23",
    "conwaysgameoflife": "B3/S23",
    "2x2": "B36/S125",
    "34life": "B34/S34",
    "amoeba": "B357/S1358",
    "anneal": "B4678/S35678",
    "antilife": "B0123478/S01234678",
    "coral": "B3/S45678",
    "dayandnight": "B3678/S34678",
    "daynight": "B3678/S34678",
    "diamoeba": "B35678/S5678",
    "drylife": "B37/S23",
    "eightlife": "B3/S238",
    "gnarl": "B1/S1",
    "highlife": "B36/S23",
    "honeylife": "B38/S238",
    "justfriends": "B2-a/S12",
    "lifewithoutdeath": "B3/S012345678",
    "livefreeordie": "B2/S0",
    "longlife": "B345/S5",
    "maze": "B3/S12345",
    "mazectric": "B3/S1234",
    "morley": "B368/S245",
    "move": "B368/S245",
    "pedestrianlife": "B38/S23",
    "replicator": "B1357/S1357",
    "seeds": "B2/S",
    "serviettes": "B234/S",
    "tlife": "B3/S2-i34q",
}

OTHER_FAMILIES = {
    r"r\d+b\d+t.*": "a Larger than Life rule in apgsearch's spelling",
    r".+super": "a Super rule",
    r".+investigator": "an Investigator rule",
    r"w\d+": "one of Wolfram's one-dimensional rules",
    r"b[-\domp]*/s[-\domp]*h": "an isotropic hexagonal rule",
    r"m[s,][d,\d;]+": "a Margolus rule",
}

_ALL_NAMES = NAMES | generations.NAMES | wide.NAMES
_MAP = re.compile(r"(?i:map)([A-Za-z0-9+/]+?)=*")
_PART = r"((?:\d-?[aceijknqrtwyz]*)*)"
_BIRTH_FIRST = rf"b{_PART}(?:[/_]?s|[/_]|(?=[hv]?$)){_PART}|{_PART}[/_]s{_PART}"
_SURVIVAL_FIRST = rf"s{_PART}(?:[/_]?b|[/_]|(?=[hv]?$)){_PART}|{_PART}[/_]b?{_PART}"


def is_history(text: str) -> bool:
    return text.strip().lower().endswith("history")


def looks_like_rule(text: str) -> bool:
    """For text that follows a tag with no space, and so could as well be a comment's words."""
    word = text.partition(":")[0].strip()
    is_spelled = re.match(r"[bBsS]?\d*/|[bB]\d|MAP[\w+/]{6}|R\d+,", word)
    return bool(is_spelled) or word.lower().removesuffix("history") in NAMES


@dataclass(frozen=True)
class Parsed:
    table: bytes  # or, past a range of 1, none but the counting
    spelling: str
    states: int = 2
    counting: wide.Counting | None = None


@lru_cache(maxsize=64)
def parse(text: str) -> Parsed:
    try:
        if re.search(r"\d\s+\d", text):
            raise ValueError("has a space between its digits")
        parsed = _parse("".join(text.split()))
        if not 2 <= parsed.states <= MAX_STATES:
            raise ValueError(f"has {parsed.states} states, not from 2 to the limit of {MAX_STATES}")
        if is_history(text) and (parsed.states > 2 or parsed.counting):
            raise ValueError("has History, which is for two states on the 3x3 neighbourhood")
    except ValueError as cause:
        raise LifebatchError(f"rule {brief(text.strip())!r} {cause}") from None
    return parsed


def _parse(text: str) -> Parsed:
    if len(text) > (4000 if wide.recognises(text.lower()) else 400):
        raise ValueError("is too long to be a rule")
    if ":" in text:
        raise ValueError("has a grid suffix, which belongs to a Topology")
    if is_history(text):
        text = text[: -len("history")]
    text = _ALL_NAMES.get(re.sub(r"[-_'&]", "", text.lower()), text)
    if wide.recognises(text.lower()):
        counting, states, spelling = wide.parse(text.lower())
        if counting.range == 1:
            return Parsed(counting.table(), spelling, states)
        return Parsed(b"", spelling, states, counting)
    # A MAP's own digits may end like a number of states.
    is_whole_map = (digits := _MAP.fullmatch(text)) and len(digits[1]) in MAP_ORDERS
    two_state, states = (not is_whole_map and generations.split(text)) or (text, 2)
    table, spelling = _parse_two_state(two_state)
    return Parsed(table, generations.spelled(spelling, states), states)


def _parse_two_state(text: str) -> tuple[bytes, str]:
    if match := _MAP.fullmatch(text):
        return _parse_map(match[1])
    text = text.lower()
    for syntax, order in ((_BIRTH_FIRST, 1), (_SURVIVAL_FIRST, -1)):
        if match := re.fullmatch(rf"(?:{syntax})([hv]?)", text, re.ASCII):
            *parts, shape = (part for part in match.groups() if part is not None)
            birth, survival = parts[::order]
            return _parse_counts(birth, survival, shape)
    for syntax, family in OTHER_FAMILIES.items():
        if re.fullmatch(syntax, text):
            raise ValueError(f"is {family}, which does not run")
    if re.fullmatch(r"(?![bs]\d)[a-z][-\w.+]*", text):
        close = closest(text, _ALL_NAMES, 0.8)
        advice = f"did you mean {close!r}?" if close else "try a rule like B3/S23"
        raise ValueError(f"is no built-in name, and rule tables do not run; {advice}")
    raise ValueError("is not a rule; write one like B3/S23")


def _parse_map(digits: str) -> tuple[bytes, str]:
    if len(digits) not in MAP_ORDERS:
        raise ValueError(f"has {len(digits)} characters after MAP, not 86, 22 or 6")
    packed = binascii.a2b_base64(digits + "==")
    outcomes = "".join(f"{byte:08b}" for byte in packed)
    order = MAP_ORDERS[len(digits)]
    table = bytes(
        int(outcomes[int("".join(f"{cells:09b}"[int(place)] for place in order), 2)])
        for cells in range(512)
    )
    return table, "MAP" + binascii.b2a_base64(packed).decode().rstrip("=\n")


def _parse_counts(birth: str, survival: str, shape: str) -> tuple[bytes, str]:
    neighbours = NEIGHBOURS[shape]
    born, stay = (_conditions(part, shape) for part in (birth, survival))

    def lives(cells: int) -> bool:
        letters = (stay if cells & CENTRE else born).get((cells & neighbours).bit_count())
        return letters is not None and (not letters or _letter_of()[cells & neighbours] in letters)

    return bytes(map(lives, range(512))), f"B{_spell(born)}/S{_spell(stay)}{shape.upper()}"


def _letters_for(count: int) -> set[str]:
    return set(LETTERS.get(min(count, 8 - count), ()))


def _conditions(part: str, shape: str) -> dict[int, set[str]]:
    """The letters wanted for each count; an empty set means all of them."""
    most = NEIGHBOURS[shape].bit_count()
    conditions: dict[int, set[str]] = {}
    forms: dict[int, tuple[str, bool]] = {}
    for digit, minus, letters in re.findall(r"(\d)(-?)([a-z]*)", part):
        count, named = int(digit), set(letters)
        if count > most:
            raise ValueError(f"counts {count} neighbours, but a cell has {most}")
        if wrong := named - (set() if shape else _letters_for(count)):
            raise ValueError(f"has the letter {min(wrong)!r}, which cannot follow {count}")
        if count in forms and (minus or forms[count] != (minus, bool(named))):
            raise ValueError(f"gives {count} twice, in different ways")
        forms[count] = (minus, bool(named))
        wanted = _letters_for(count) - named if minus and named else named
        if wanted or not named:
            conditions.setdefault(count, set()).update(wanted)
    return conditions


def _spell(conditions: dict[int, set[str]]) -> str:
    spelling = ""
    for count, letters in sorted(conditions.items()):
        absent = _letters_for(count) - letters
        listed, negated = "".join(sorted(letters)), "-" + "".join(sorted(absent))
        spelling += str(count) + (min(listed, negated, key=len) if absent else "")
    return spelling


@cache
def _letter_of() -> dict[int, str]:
    letter_of = {}
    for count, examples in LETTERS.items():
        for letter, example in examples.items():
            picture = f"{example:09b}"
            for order in ("630741852",) * 4 + ("210543876",) + ("630741852",) * 3:  # turn, mirror
                picture = "".join(picture[int(cell)] for cell in order)
                letter_of[int(picture, 2)] = letter
                if count < 4:
                    letter_of[int(picture, 2) ^ NEIGHBOURS[""]] = letter
    return letter_of
