"""Life-like rules: two states, decided by the 3x3 neighbourhood.

Each spelling becomes a table of the outcomes of all 512 neighbourhoods.

A neighbourhood is nine bits in reading order, so in octal each digit is one of its rows.
"""

from __future__ import annotations

import binascii
import re
from functools import cache

from lifebatch.core.rules.family import SpelledFamily

CENTRE = 0o020
NEIGHBOURS = {"": 0o757, "h": 0o653, "v": 0o252}  # Moore, hexagonal, von Neumann
# By a MAP's length, the cells that index it. The hexagonal order is as measured from Golly.
HEXAGONAL_DIGITS = 22
MAP_ORDERS = {86: "012345678", HEXAGONAL_DIGITS: "7834501", 6: "13457"}
# For each cell of a neighbourhood that is turned or mirrored, the cell that it comes from.
TURN = "630741852"
MIRROR = "210543876"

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
    r"b[-\domp]*/s[-\domp]*h": "an isotropic hexagonal rule",
    r"m[s,][d,\d;]+": "a Margolus rule",
}

_MAP = r"(?i:map)([A-Za-z0-9+/]+?)=*"
_CONDITIONS = r"(?a)(?:\d-?[aceijknqrtwyz]*)*"
_SEPARATED_SIDES = r"([^/_]*)[/_]([^/_]*)"
_ADJOINING_SIDES = r"([bs]?[^bs]*)([bs][^bs]*)"


class LifeLike(SpelledFamily):
    title = "A life-like rule"
    names = NAMES
    has_objects = True

    def __init__(self, table: bytes, spelling: str) -> None:
        self.table = table
        self.spelling = spelling

    @staticmethod
    def parse(text: str) -> LifeLike | None:
        digits = _map_digits(text)
        if len(digits) in MAP_ORDERS:
            return _from_map(digits)
        if wolfram := re.fullmatch(r"[wW]([0-9]+)", text):
            return _from_wolfram(int(wolfram[1]))
        parts = _split(text.lower())
        return _from_counts(*parts) if parts else None

    @property
    def fills_empty_space(self) -> bool:
        return bool(self.table[0])


def near_miss(text: str) -> str | None:
    """Why text that resembles a life-like rule, or a kind of rule that is known, does not run."""
    if digits := _map_digits(text):
        return f"has {len(digits)} characters after MAP, not 86, 22 or 6"
    for syntax, family in OTHER_FAMILIES.items():
        if re.fullmatch(syntax, text.lower()):
            return f"is {family}, which does not run"
    return None


def _map_digits(text: str) -> str:
    """The base 64 digits of a MAP rule, or none if the text is anything else."""
    match = text.lower().startswith("map") and re.fullmatch(_MAP, text)
    return match[1] if match else ""


def _split(text: str) -> tuple[str, str, str] | None:
    """The conditions for birth, those for survival, and the letter of the neighbourhood."""
    # The usual spelling is tried alone first, since the others take longer to compile.
    if usual := re.fullmatch(r"b([0-9]*)/s([0-9]*)", text):
        return usual[1], usual[2], ""
    shape = text[-1] if text.endswith(("h", "v")) else ""
    text = text.removesuffix(shape)
    sides = re.fullmatch(_SEPARATED_SIDES, text) or re.fullmatch(_ADJOINING_SIDES, text)
    if not sides:
        return None
    # Survival comes first unless a B or an S, anywhere in its side, says otherwise.
    if "b" in sides[1] or "s" in sides[2]:
        birth, survival = sides.groups()
    else:
        survival, birth = sides.groups()
    birth = birth.replace("b", "", 1)
    survival = survival.replace("s", "", 1)
    if re.fullmatch(_CONDITIONS, birth) and re.fullmatch(_CONDITIONS, survival):
        return birth, survival, shape
    return None


def _rearranged(cells: int, order: str) -> int:
    """The cells of a neighbourhood that ``order`` lists, as the bits of a number."""
    picture = f"{cells:09b}"
    return int("".join(picture[int(place)] for place in order), 2)


def _from_map(digits: str) -> LifeLike:
    outcomes = _outcomes(digits)
    order = MAP_ORDERS[len(digits)]
    table = bytes(int(outcomes[_rearranged(cells, order)]) for cells in range(512))
    return LifeLike(table, f"MAP{_digits(outcomes)}")


def _outcomes(digits: str) -> str:
    """A MAP's base 64 digits as a 0 or a 1 for each neighbourhood."""
    return "".join(f"{byte:08b}" for byte in binascii.a2b_base64(digits + "=="))


def _digits(outcomes: str) -> str:
    packed = int(outcomes, 2).to_bytes(len(outcomes) // 8)
    return binascii.b2a_base64(packed).decode().rstrip("=\n")


def as_generations_reads(rule: LifeLike) -> LifeLike:
    """The two-state rule that this one's spelling stands for when a count of states follows it.

    Only a hexagonal MAP changes. Golly's Generations indexes it by its seven cells in reading
    order, where the two-state engines have the top pair and the bottom pair the other way round.
    """
    digits = _map_digits(rule.spelling)
    if len(digits) != HEXAGONAL_DIGITS:
        return rule
    outcomes = _outcomes(digits)
    indexes = (f"{index:07b}" for index in range(len(outcomes)))
    swapped = (index[5:] + index[2:5] + index[:2] for index in indexes)
    return _from_map(_digits("".join(outcomes[int(index, 2)] for index in swapped)))


def _from_wolfram(number: int) -> LifeLike:
    """No cell dies, and the three above a cell decide its birth, so each generation adds a row."""
    if number > 255:
        raise ValueError("is none of Wolfram's, which run as the even numbers from W0 to W254")
    if number % 2:
        raise ValueError(
            "is odd, so every empty row would come alive at once; only Wolfram's even rules run"
        )

    def lives(cells: int) -> bool:
        row_above = cells >> 6
        return bool(cells & CENTRE or number >> row_above & 1)

    return LifeLike(bytes(map(lives, range(512))), f"W{number}")


def _from_counts(birth: str, survival: str, shape: str) -> LifeLike:
    neighbours = NEIGHBOURS[shape]
    born = _conditions(birth, shape)
    stay = _conditions(survival, shape)

    def lives(cells: int) -> bool:
        conditions = stay if cells & CENTRE else born
        letters = conditions.get((cells & neighbours).bit_count())
        if letters is None:
            return False
        return not letters or _letter_of()[cells & neighbours] in letters

    table = bytes(map(lives, range(512)))
    return LifeLike(table, f"B{_spell(born)}/S{_spell(stay)}{shape.upper()}")


def _letters_for(count: int) -> set[str]:
    return set(LETTERS.get(min(count, 8 - count), ()))


def _conditions(part: str, shape: str) -> dict[int, set[str]]:
    """The letters wanted for each count; an empty set means all of them."""
    most = NEIGHBOURS[shape].bit_count()
    conditions: dict[int, set[str]] = {}
    forms: dict[int, tuple[str, bool]] = {}
    for digit, minus, letters in re.findall(r"(\d)(-?)([a-z]*)", part):
        count = int(digit)
        named = set(letters)
        if count > most:
            raise ValueError(f"counts {count} neighbours, but a cell has {most}")
        allowed = set() if shape else _letters_for(count)
        if wrong := named - allowed:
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
        listed = "".join(sorted(letters))
        negated = "-" + "".join(sorted(absent))
        spelling += str(count) + (min(listed, negated, key=len) if absent else "")
    return spelling


@cache
def _letter_of() -> dict[int, str]:
    """Hensel's letter for each arrangement of neighbours."""
    letter_of = {}
    through_all_orientations = [TURN, TURN, TURN, TURN, MIRROR, TURN, TURN, TURN]
    for count, examples in LETTERS.items():
        for letter, cells in examples.items():
            for order in through_all_orientations:
                cells = _rearranged(cells, order)
                letter_of[cells] = letter
                if count < 4:
                    letter_of[cells ^ NEIGHBOURS[""]] = letter
    return letter_of
