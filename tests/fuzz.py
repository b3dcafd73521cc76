"""Coverage-guided fuzzing: ``python tests/fuzz.py TARGET [libFuzzer's options]``.

TARGET is a key of ``SAMPLES``. Any input must give our own error, or something that can be
written and read back.
"""

import io
import shutil
import sys
import tempfile
import warnings
from contextlib import suppress
from functools import partial
from pathlib import Path

import atheris
import numpy as np
from PIL import Image

with atheris.instrument_imports(include=["lifebatch"]):
    from lifebatch import LifebatchError, Rule, World, encode, formats, read
    from lifebatch.checking.expect_each import PrintedCheck
    from lifebatch.core.schedule import Schedule
    from lifebatch.engines import Resources
    from lifebatch.formats.source import ReadOptions
    from lifebatch.patterns.placement import split_rule
    from lifebatch.sizing import Chosen

    CODECS = [format.codec for format in formats.FORMATS]  # or they would be imported too late


def saved(save):
    file = io.BytesIO()
    save(file)
    return file.getvalue()


def images():
    own = read(b".O.\nOO.\n")._repr_png_()
    lined = np.kron(np.eye(9), np.pad(np.ones((3, 3)), (0, 1))) > 0
    small = Image.fromarray(np.eye(3, dtype=np.uint8) * 255)
    kinds = ("PNG", "GIF", "BMP", "JPEG", "TIFF", "PPM", "WEBP")
    return [
        own,
        b"P2 2 1 9 0 9",
        saved(partial(Image.fromarray(lined).save, format="GIF")),
        saved(partial(small.save, format="GIF", transparency=0)),
        *(saved(partial(small.save, format=kind)) for kind in kinds),
    ]


SAMPLES = {
    "image": images(),
    "npy": [saved(partial(np.save, arr=np.eye(2, 3, dtype=kind).T)) for kind in ("?", ">i2", "f4")],
    "rule": [
        "B2-a3/S12:K8*+1,6",
        "23/3H",
        "MAPARYXfg==",
        "LifeHistory:T4,3-1",
        "345/2/4H",
        "B2/S/C3",
        "R2,C3,M1,S3..5,B4..6,NN",
        "R3,C0,S2,5-9,B4",
        "2,3,4,5,6",
        "B2a_S3_4:T10,",
        "34/2/H4",
        "R2,C0,S2,B3,",
        "MAPQAAAAAAAAAAAAAAAAAAAAA/2",
    ],
    "text": [
        '# a\n0,"1",\n1;0\n',
        " * . *\n . . *\n",
        "t\nGeneration 1:\n2 3\n.@.\n@@.\n",
        "x,y\n9,9\n(1, 2)\n",
        "0,1,0\n,,\n1,1,0\n",
        "A title\n250\n3 4\n.*..\n.*..\n.*..\n75\nquit\n",
        "rows=3\ntrue false\nFalse True\nTRUE,TRUE\n",
    ],
    "list": [
        "A title\n12 9\n2\n3 1\n4.0 1.0e+01\n",
        "8 x 8\n40\n(1, 2) (3, 4)\n",
        "1,2 3,4 5,6",
        'sep=;\nid;row;col;alive\n"a";1;2;true\n;;\nb;3;4;0\n',
        "3 3\n0,2,0\n\n1,12,0\n",
    ],
    "pbm": ["P1 2 1#c\n0 1\nP1 1 1 0", "P4 8 1 U\n", "P4\r\n8 1\r\nUP4 8 1 U"],
    "json": [
        '{"grid": [[0, 1, true]], "rows": 1, "cols": 3}',
        '[{"x": 1, "y": 2}]',
        '[".O"]',
        "a = {(1, 0), (-1, 1),}",
        'a = [["x", "."]];',
        '{"wrap": false, "birth": [3], "survival": [], "cells": [{"x": 1, "y": 2, "on": 1}]}',
        r'{"rule": "A", "cells": [], "table": "@RULE A\n@TREE\nnum_states=2\n"}',
    ],
    "mcell": [
        "#MCell 4\n#GAME Generations\n#RULE 3/2/30\n#BOARD 9x9\n#WRAP 1\n#L .2A$aB\n",
        "#MCell 4\n#RULE 23/3\n#L AD.jX\n",
    ],
    "name": ["xq4_153", "xp2_31y0ago", "Gosper glider gun"],
    "printed": [
        "Generation 0:\n.O\nOO\n\nStep 1\n..\n",
        "! generation 0, rule B3/S23:T2,1\n.O\n",
        "0,12,1\n3,0,29\n\n1,2\n0,3\n",
        "[[0,1,1]]\n[[1,0,0]]\n",
        "\x1b[H0| # |\n1|## |\n2|   |\n\f\x1b[41m  \x1b[0m  \n",
        "[[False  True False]\n [1. 1.\n 0.]\n ['.', '.', '.']]\n",
        "t=0\n *\n**\n\nt=1\n**\n**\n\n",
    ],
    "life106": ["#Life 1.05\n#R 23/3\n#P -1 1\n***\n.*\n"],
    "rle": [
        "x = 3, y = 3, rule = LifeHistory bA$2.C$3o!",
        "x = 0, y = 0, rule = B3/S23:P10,10\n3o!",
    ],
    "table": [
        "@TABLE\nn_states:3\nneighborhood:Moore\nsymmetries:permute\nvar a={1,2}\nvar b={a,0}\n"
        "b,a,a,0,0,0,0,0,0,a\n@COLORS\n1 2 3 4\n",
        "@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:rotate4reflect\n010001 # a\n",
        "@TABLE\nn_states:256\nneighborhood:hexagonal\nsymmetries:rotate6\n0,1,0,0,0,0,0,255\n",
        "@TABLE\nn_states:4\nneighborhood:oneDimensional\nsymmetries:reflect\n0003\n"
        "@COLORS\n1 2 3 4 5 6\n",
        "@TREE\nnum_states=3\nnum_neighbors=4\nnum_nodes=6\n1 0 2 1\n1 1 1 0\n2 0 1 0\n3 2 2 2\n"
        "4 3 3 3\n5 4 4 4\n",
    ],
    "macrocell": ["[M2]\n1 0 1 1 0\n2 1 0 0 1\n"],
}


def fuzz_rule(data):
    try:
        rule, _ = split_rule(data.decode(errors="replace"))
    except LifebatchError:
        return
    assert Rule(str(rule)) == rule


def fuzz_reader(data):
    try:
        pattern = read(io.BytesIO(data))
        if pattern.grid.population > 10_000:
            return
        again = b"".join(encode(pattern, "rle"))
    except LifebatchError:
        return
    assert read(io.BytesIO(again)).grid.population == pattern.grid.population


def fuzz_list(data):
    """Text as the options change its reading. The length chooses them, so a finding repeats."""
    fuzz_reader(data)
    rule = Rule("/2/30") if len(data) % 2 else None
    purpose = ReadOptions(is_row_first=True, rule=rule, live_mark=None if len(data) % 5 else "2")
    with suppress(LifebatchError):
        formats.decode("seed", lambda: data, len, purpose)


def fuzz_table(data):
    """A table that is accepted must also run, and be drawn."""
    try:
        world = World(read(b"x = 2, y = 2, rule = Mine:T5,4\n2A$A!\n@RULE Mine\n" + data))
    except LifebatchError:
        return
    world.advance(3)
    world.snapshot()._repr_png_()


def fuzz_name(data):
    with suppress(LifebatchError):
        read(":" + data.decode(errors="replace").replace("\0", ""))


def fuzz_printed(data):
    start = World(read(b".O.\nOO.\n...\n"), rule="/2/30" if len(data) % 5 == 0 else None).snapshot()
    with suppress(LifebatchError):
        check = PrintedCheck("printed", io.BytesIO(data), ReadOptions(rule=start.rule), len)
        check.mismatch(Chosen(start), Schedule(0, 1), Resources())


def main(target, *options):
    warnings.simplefilter("ignore")
    # A few bytes can be a sound image of 2^28 pixels, which takes longer than the timeout.
    formats.images.MAX_PIXELS = 1 << 20
    with tempfile.TemporaryDirectory() as corpus:
        for number, sample in enumerate(SAMPLES[target]):
            data = sample.encode() if isinstance(sample, str) else sample
            Path(corpus, str(number)).write_bytes(data)
        for path in Path(__file__).with_name("saved").glob("*/*"):
            if target in formats.BY_NAME and path.suffix in formats.BY_NAME[target].extensions:
                shutil.copy(path, corpus)
        arguments = [sys.argv[0], corpus, "-max_len=400", "-timeout=5", *options]
        special = {"rule": fuzz_rule, "list": fuzz_list, "name": fuzz_name, "printed": fuzz_printed}
        special["table"] = fuzz_table
        atheris.Setup(arguments, special.get(target, fuzz_reader))
        atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
