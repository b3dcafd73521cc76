"""The patterns that have names. A test runs each, to confirm what its row says."""

import re
from dataclasses import dataclass

from lifebatch.errors import LifebatchError, closest
from lifebatch.formats import rle
from lifebatch.formats.apgcode import cells_of_code
from lifebatch.patterns import Pattern


@dataclass(frozen=True)
class Classic:
    name: str
    kind: str  # as --classify says, but a methuselah settles even if its ash is an oscillator
    discoverer: str  # empty if none is known
    apgcode: str = ""
    rle: str = ""  # for one with no apgcode, or that is usually drawn another way round
    period: int = 0  # for one that repeats and has no apgcode
    states: int = 2  # of its rule


_STILL_LIFES = {
    "block": "xs4_33", "beehive": "xs6_696", "loaf": "xs7_2596", "boat": "xs5_253",
    "ship": "xs6_356", "tub": "xs4_252", "pond": "xs8_6996", "long-boat": "xs7_25ac",
    "barge": "xs6_25a4", "ship-tie": "xs12_g8o653z11", "half-bakery": "xs14_g88m952z121",
    "mango": "xs8_69ic", "eater-1": "xs7_178c", "long-barge": "xs8_25ak8",
    "aircraft-carrier": "xs6_39c", "paperclip": "xs14_69bqic", "long-ship": "xs8_35ac",
    "integral-sign": "xs9_31ego", "shillelagh": "xs8_3pm", "boat-tie": "xs10_g8o652z01",
    "snake": "xs6_bd", "hat": "xs9_4aar",
}  # fmt: skip
_CONWAY = "John Conway"
_GOSPER = "Bill Gosper"
_FOUND_BY = {"block": _CONWAY, "eater-1": _GOSPER}

CLASSICS = (
    *(Classic(name, "still life", _FOUND_BY.get(name, ""), code)
      for name, code in _STILL_LIFES.items()),
    Classic("blinker", "oscillator", _CONWAY, "xp2_7", "3o!"),
    Classic("toad", "oscillator", "Simon Norton", "xp2_7e", "b3o$3o!"),
    Classic("beacon", "oscillator", _CONWAY, "xp2_318c"),
    Classic("clock", "oscillator", "Simon Norton", "xp2_2a54"),
    Classic("pulsar", "oscillator", _CONWAY, "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401",
            "2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$2b3o3b3o$o4bobo4bo$o4bobo4bo$"
            "o4bobo4bo2$2b3o3b3o!"),
    Classic("figure-eight", "oscillator", "Simon Norton", "xp8_gk2gb3z11",
            "3o$3o$3o$3b3o$3b3o$3b3o!"),
    Classic("pentadecathlon", "oscillator", _CONWAY, "xp15_4r4z4r4", "2bo4bo$2ob4ob2o$2bo4bo!"),
    Classic("caterer", "oscillator", "Dean Hickerson", "xp3_4hh186z07",
            "2bo$o3b4o$o3bo$o$3bo$b2o!"),
    Classic("mold", "oscillator", "Achim Flammenkamp", "xp4_37bkic",
            "3b2o$2bo2bo$o2bobo$4bo$ob2o$bo!"),
    Classic("pinwheel", "oscillator", "Simon Norton", "xp4_gg0g88bbgz11078c9a7066zy033",
            "6b2o$6b2o2$4b4o$2obo4bo$2obo2bobo$3bo3b2ob2o$3bobo2bob2o$4b4o2$4b2o$4b2o!"),
    Classic("octagon-2", "oscillator", "Sol Goodman and Arthur Taber", "xp5_idiidiz01w1",
            "3b2o$2bo2bo$bo4bo$o6bo$o6bo$bo4bo$2bo2bo$3b2o!"),
    Classic("unix", "oscillator", "David Buckingham", "xp6_ccb7w66z066",
            "b2o$b2o2$bo$obo$o2bo2b2o$4bob2o$2b2o!"),
    Classic("koks-galaxy", "oscillator", "Jan Kok", "xp8_4b23021eaz57840c4d2",
            "2bo2bobo$2obob3o$bo6bo$2o5bo2$bo5b2o$o6bo$b3obob2o$bobo2bo!"),
    Classic("tumbler", "oscillator", "George Collins", "xp14_j9d0d9j",
            "bo5bo$obo3bobo$o2bobo2bo$2bo3bo$2b2ob2o!"),
    Classic("queen-bee-shuttle", "oscillator", _GOSPER, "xp30_w33z8kqrqk8zzzw33",
            "9bo$7bobo$6bobo$2o3bo2bo11b2o$2o4bobo11b2o$7bobo$9bo!"),
    Classic("twin-bees-shuttle", "oscillator", _GOSPER, "xp46_033y133zzzckgsxsgkczz0cc",
            "17b2o$2o15bobo7b2o$2o17bo7b2o$17b3o4$17b3o$2o17bo$2o15bobo$17b2o!"),
    Classic("glider", "spaceship", "Richard K. Guy", "xq4_153", "bo$2bo$3o!"),
    Classic("lwss", "spaceship", _CONWAY, "xq4_6frc", "bo2bo$o$o3bo$4o!"),
    Classic("mwss", "spaceship", _CONWAY, "xq4_27dee6", "3bo$bo3bo$o$o4bo$5o!"),
    Classic("hwss", "spaceship", _CONWAY, "xq4_27deee6", "3b2o$bo4bo$o$o5bo$6o!"),
    Classic("copperhead", "spaceship", "zdr", "xq10_o5995ozes88sezw33",
            "b2o2b2o$3b2o$3b2o$obo2bobo$o6bo2$o6bo$b2o2b2o$2b4o2$3b2o$3b2o!"),
    Classic("loafer", "spaceship", "Josh Ball", "xq7_3nw17862z6952",
            "b2o2bob2o$o2bo2b2o$bobo$2bo$8bo$6b3o$5bo$6bo$7b2o!"),
    Classic("weekender", "spaceship", "David Eppstein", "xq7_7dfxg88gxfd7zw123u2222u321",
            "bo12bo$bo12bo$obo10bobo$bo12bo$bo12bo$2bo3b4o3bo$6b4o$2b4o4b4o2$4bo6bo$5b2o2b2o!"),
    Classic("dart", "spaceship", "David Bell", "xq3_mhqkzarahh0heezdhb5",
            "7bo$6bobo$5bo3bo$6b3o2$4b2o3b2o$2bo3bobo3bo$b2o3bobo3b2o$o5bobo5bo$bob2obobob2obo!"),
    Classic("canada-goose", "spaceship", "Jason Summers", "xq4_3518ow8c4624zwgc2e0kt288zw33",
            "3o$o9b2o$bo6b3obo$3b2o2b2o$4bo$8bo$4b2o3bo$3bobob2o$3bobo2bob2o$2bo4b2o$2b2o$2b2o!"),
    Classic("schick-engine", "spaceship", "Paul Schick", "xq12_fh1i0i1hfzw8sms8zxfjf",
            "bo2bo$o$o3bo$4o9b2o$6b3o5b2o$6b2ob2o6b3o$6b3o5b2o$4o9b2o$o3bo$o$bo2bo!"),
    Classic("gosper-glider-gun", "gun", _GOSPER, "",
            "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$"
            "11bo3bo$12b2o!", period=30),
    Classic("simkin-glider-gun", "gun", "Michael Simkin", "",
            "2o5b2o$2o5b2o2$4b2o$4b2o5$22b2ob2o$21bo5bo$21bo6bo2b2o$21b3o3bo3b2o$26bo4$20b2o$20bo$"
            "21b3o$23bo!", period=120),
    Classic("puffer-1", "puffer", _GOSPER, "",
            "b3o6bo5bo6b3o$o2bo5b3o3b3o5bo2bo$3bo4b2obo3bob2o4bo$3bo19bo$3bo2bo13bo2bo$"
            "3bo2b2o11b2o2bo$2bo3b2o11b2o3bo!", period=128),
    Classic("puffer-2", "puffer", _GOSPER, "",
            "b3o11b3o$o2bo10bo2bo$3bo4b3o6bo$3bo4bo2bo5bo$2bo4bo8bo!", period=140),
    Classic("space-rake", "puffer", "", "",
            "11b2o5b4o$9b2ob2o3bo3bo$9b4o8bo$10b2o5bo2bo2$8bo$7b2o8b2o$6bo9bo2bo$7b5o4bo2bo$"
            "8b4o3b2ob2o$11bo4b2o4$18b4o$o2bo13bo3bo$4bo16bo$o3bo12bo2bo$b4o!", period=20),
    Classic("r-pentomino", "settles", _CONWAY, "", "b2o$2o$bo!"),
    Classic("b-heptomino", "settles", _CONWAY, "", "ob2o$3o$bo!"),
    Classic("pi-heptomino", "settles", _CONWAY, "", "3o$obo$obo!"),
    Classic("thunderbird", "settles", "Hugh Thompson", "", "3o2$bo$bo$bo!"),
    Classic("switch-engine", "settles", "Charles Corderman", "", "bobo$o$bo2bo$3b3o!"),
    Classic("acorn", "settles", "Charles Corderman", "", "bo$3bo$2o2b3o!"),
    Classic("rabbits", "settles", "Andrew Trevorrow", "", "o3b3o$3o2bo$bo!"),
    Classic("diehard", "dies", "", "", "6bo$2o$bo3b3o!"),
    # A loop of wire sends a pulse to two diodes, of which only the upper one lets it through.
    Classic("wireworld-clock", "oscillator", "", "",
            "x = 21, y = 7, rule = WireWorld\n"
            "14.AC$10.3CBA.5C$.BA3C3.C4.AC$C5.3C$.5C3.C4.AC$10.3CB.6C$14.AC!",
            period=12, states=4),
    # A torus on which all 512 neighbourhoods occur, and its transpose. tools/find_test_card.py
    # finds them.
    Classic("test-card", "settles", "", "",
            "x = 30, y = 29, rule = B3/S23:T30,29\n"
            "5b3o4bobob4ob3ob3obo$b2ob3ob3o2bo4bo2b4obobo$2ob2o4bo2bobobo2bobo3b2o2bo$bo2b2ob2o3b"
            "o3bo3b5ob4o$b3o2bob2o5bob2ob2obo3b2o$b2o5b4o2bob4o2b4o$bo2bob2ob3o2bo4bob4ob2o$6obob"
            "2o3b5ob2o5bobo$2o2bo6bo2b2o4b3o2bobo$bo2bo2b2ob2o2bob2ob3ob2o2bobo$bob3o2bob4ob2o2b2"
            "obo2bobobo$2b2obo2bobobo3b2o4b2o4bo$3b2o2bo6b4o2b3o2bob2o$ob2obob5obo3bo3b2ob2o2bo$2"
            "bob2obo3b7ob6ob4o$3bobo4bo4b3o2b3ob2obo$2obo2b2obo2bob2o3bo2b2ob2obo$2b3o4b2o4b4obob"
            "3obobo$3o5bob2obobob7obobo$o2b3ob2o4b3o2bo3b5o$2ob4obo5b2o3bo2b7o$4bob3o2b3o2bo4b2o2"
            "b4o$bo2b2o3b5obo8b2obobo$2obo3bo3b3o3b2o2b6o$4b2o2bo2bob4ob2ob4o2b2o$o3b4obo2bob2ob2"
            "o2bo2bobobo$b3o4bo2b5obo3bobo2bo2bo$bobo4bo4bob2obob6o2b2o$4obob2o5b3ob2ob3obobo!"),
    Classic("tall-test-card", "settles", "", "",
            "x = 29, y = 30, rule = B3/S23:T29,30\n"
            "2bo4b2o4bo2bob3o2bobo2bo$b10o5bobobob2o2b3o$bo2b2obo3bob2o2b2o7bobo$2bobo2bo2b4ob3ob"
            "2o2bo2b3o$b3o2b5obobo2bob4ob2o$2obo3bo2b2ob3o3b2obob2o2bo$2o2bobo9bo3b2o3bo$o2bo2b2o"
            "bo2b3obo2bobobobo2bo$bob3o3b3obo4b4o2bob3o$b2ob4o5bo2b2o4bo2bo$bo3b3ob3obobob2o3bo$5"
            "b2ob3o2b2o3bo2b4obo$ob2o6b2o2bobo4b3ob2o$bo8bo2b2o3b2ob4ob2o$obo2b5o2bobobo2b2o3b3ob"
            "o$4bo2b2obobob7obob5o$ob2obobob4ob2obo3bo2bo2b2o$o3b2obobob5ob2o4bob2o$2o2b2obo9b3o3"
            "b3ob2o$obo2b2o2b2o3bobobobo3bo3bo$3b2o2b4obob2ob2o8bo$5ob4o2b4o2bo2bob6o$2obob2obob1"
            "2ob2o2b2o$2ob4o2bobo2bob5o2b2ob3o$bobob2o2bo3b3obob2ob4obo$obo2bo2bobob2ob2ob6o3b2o$"
            "4o2bo7bob2ob3obob2o$o2b2ob5obob2o2bob3obo3bo$bob2o6b4ob2o2b2o2b2obo$ob2o3bob2o3bo7bo"
            "3b2o!"),
)  # fmt: skip
NAME_OF = {classic.apgcode: classic.name for classic in CLASSICS if classic.apgcode}
# Only suggested, and spelt as keys are.
_OTHER_NAMES = {
    "lightweightspaceship": "lwss", "middleweightspaceship": "mwss",
    "heavyweightspaceship": "hwss", "lightweight": "lwss", "middleweight": "mwss",
    "heavyweight": "hwss", "gospergun": "gosper-glider-gun", "simkingun": "simkin-glider-gun",
    "methuselah": "r-pentomino", "fishhook": "eater-1", "square": "block",
    "figure8": "figure-eight", "puffertrain": "puffer-1",
}  # fmt: skip
_LIKE_AN_APGCODE = r"x[spq]\d|ov_|yl\d"


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


_BY_KEY = {_key(classic.name): classic for classic in CLASSICS}


def find(name: str) -> Classic | None:
    return _BY_KEY.get(_key(name))


def rle_of(name: str) -> bytes:
    if classic := find(name):
        credit = f"#O {classic.discoverer}\n" if classic.discoverer else ""
        cells = classic.rle.encode() or _rle_of_code(classic.apgcode)
        return f"#N {classic.name}\n{credit}".encode() + cells
    code = name.lower()
    if re.match(_LIKE_AN_APGCODE, code):
        return f"#N {NAME_OF.get(code, code)}\n".encode() + _rle_of_code(code)
    raise LifebatchError(f"no pattern has that name; {_advice(_key(name))}") from None


def _advice(key: str) -> str:
    listing = "see 'lifebatch patterns'"
    of_that_kind = [each for each in CLASSICS if _key(each.kind) == key.removesuffix("s")]
    if of_that_kind:
        return f"for one of that kind, such as ':{of_that_kind[0].name}', {listing}"
    meant = _meant_by(key)
    return f"did you mean ':{meant}'? If not, {listing}" if meant else listing


def _meant_by(key: str) -> str | None:
    """A name that holds all that was typed is a better guess than one that is spelt alike."""
    if key in _OTHER_NAMES:
        return _OTHER_NAMES[key]
    begun = [known for known in _BY_KEY if key and known.startswith(key)]
    holding = [known for known in _BY_KEY if len(key) > 2 and key in known]
    close = next(iter(begun + holding), None) or closest(key, _BY_KEY, likeness=0.75)
    return _BY_KEY[close].name if close else None


def _rle_of_code(code: str) -> bytes:
    return b"".join(rle.write(Pattern(grid=cells_of_code(code))))
