"""Coverage-guided fuzzing: ``python tests/fuzz.py TARGET [libFuzzer's options]``.

TARGET is a format's name or ``rule``. Any input must give our own error, or something that can be
written and read back.
"""

import io
import shutil
import sys
import tempfile
import warnings
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["lifebatch"]):
    from lifebatch import LifebatchError, Rule, encode, formats, read
    from lifebatch.model.placement import split_rule

SAMPLES = {
    "rule": ["B2-a3/S12:K8*+1,6", "23/3H", "MAPARYXfg==", "LifeHistory:T4,3-1"],
    "text": [
        '# a\n0,"1",\n1;0\n',
        " * . *\n . . *\n",
        "t\nGeneration 1:\n2 3\n.@.\n@@.\n",
        "x,y\n9,9\n(1, 2)\n",
        "P1 2 1 0 1",
        "P4 8 1 U",
    ],
    "json": [
        '{"grid": [[0, 1, true]], "rows": 1, "cols": 3}',
        '[{"x": 1, "y": 2}]',
        '[".O"]',
        'a = [["x", "."]];',
    ],
    "life106": ["#Life 1.05\n#R 23/3\n#P -1 1\n***\n.*\n"],
    "rle": ["x = 3, y = 3, rule = LifeHistory bA$2.C$3o!"],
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


def main(target, *options):
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as corpus:
        for number, sample in enumerate(SAMPLES[target]):
            Path(corpus, str(number)).write_text(sample)
        for path in Path(__file__).with_name("saved").glob("*/*"):
            if target != "rule" and path.suffix in formats.BY_NAME[target].extensions:
                shutil.copy(path, corpus)
        arguments = [sys.argv[0], corpus, "-max_len=400", "-timeout=5", *options]
        atheris.Setup(arguments, fuzz_rule if target == "rule" else fuzz_reader)
        atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
