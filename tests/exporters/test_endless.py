"""A run that is too long to export in full either skips ahead or is refused."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from helpers import files, spawn

FAR = ("run", ":glider", "-n", "1e15")
OUTPUTS = ["--plot a.png", "--stats a.csv", "--text a.txt", "-o a.jsonl"]


@pytest.mark.parametrize("grid", ["", "--size 8", "--edges none"])
@pytest.mark.parametrize("output", [*OUTPUTS, "-o a.npy", "--plot -"])
def test_every_one_of_too_many_generations_is_refused(cli, output, grid):
    error = cli.refused(*FAR, *output.split(), *grid.split())
    assert "1,000,000,000,000,001 generations are past the limit of 2^32" in error
    assert "raise --every" in error
    assert not files()


@pytest.mark.parametrize("edges", ["wrap", "none"])
@pytest.mark.parametrize("output", OUTPUTS)
def test_the_advice_works(cli, output, edges):
    flag, path = output.split()
    cli.ok(*FAR, flag, path, "--edges", edges, "--every", "1e14")
    assert Path(path).stat().st_size


def test_a_pipe_may_be_read_for_as_long_as_its_reader_likes():
    with spawn(*FAR, "--size", 8, "--stats", "-") as process:
        rows = [process.stdout.readline() for _ in range(3)]
        process.kill()
    assert [row[:4] for row in rows[1:]] == [b"0,5,", b"1,5,"]


@pytest.mark.parametrize("every", [1, 3, 32])
def test_the_trail_of_a_still_needs_only_the_last_frames(cli, every):
    still = ("--size", 8, "--trail", 5, "--every", every, "--png")
    cli.ok(*FAR, *still, "far.png")
    near = 10**15 % 96 + 960  # The glider's period is 32.
    cli.ok("run", ":glider", "-n", near, "--stats", "all.csv", *still, "near.png")
    with Image.open("far.png") as far, Image.open("near.png") as expected:
        assert np.array_equal(far.convert("RGB"), expected.convert("RGB"))
