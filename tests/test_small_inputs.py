"""A small input is answered in little memory, however much it stands for."""

import pytest

from lifebatch.engines import chosen_vectors

from helpers import GUN, limiting, needs_limits, save, spawn


def blocks(level):
    nodes = "".join(f"{n}{f' {n - 3}' * 4}\n" for n in range(4, level + 1))
    return save(f"blocks{level}.mc", "[M2]\n$.**$.**$\n" + nodes)


@needs_limits
@pytest.mark.parametrize(
    ("line", "status", "said"),
    [
        (f"run {GUN} --edges none --expect blocks40.mc", 1, "only in blocks40.mc: "),
        ("run blocks20.mc --edges none -n 0 --expect blocks15.mc", 1, "only in the run: "),
        ("convert blocks15.mc a.lif", 2, "512 MiB"),
        ("run line.rle --edges none -n 2 --max-memory 64M --final a.mc", 0, ""),
        ("run --soup 1 --size 30000000x1 -n 1 --final a.rle", 0, ""),
    ],
)
def test_within_a_gigabyte(line, status, said):
    if "line.rle" in line and not chosen_vectors():
        pytest.skip("needs HashLife")
    blocks(15), blocks(20), blocks(40), save("line.rle", "100000000o!")
    with spawn(*line.split(), preexec_fn=limiting("RLIMIT_AS", 1 << 30)) as run:
        message = run.communicate()[1].decode()
    assert (run.returncode, said in message, "out of memory" in message) == (status, True, False)
