import pytest

from lifebatch import LifebatchError, Topology
from lifebatch.core.topology import PLANE, parse_suffix


@pytest.mark.parametrize(
    ("suffix", "canonical"),
    [
        ("t30", ":T30,30"),
        ("P30, 20", ":P30,20"),
        ("T30+37,20", ":T30+7,20"),
        ("T30,20-22", ":T30,20-2"),
        ("T30+30,20", ":T30,20"),
        ("K30,20", ":K30,20*"),
        ("K30*-3,20", ":K30*+1,20"),
        ("K31*+1,20", ":K31*,20"),
        ("C30", ":C30,30"),
        ("S30", ":S30"),
        ("T0,0", ""),
    ],
)
def test_suffixes_are_written_as_golly_writes_them(suffix, canonical):
    assert (parse_suffix(suffix) or PLANE).suffix == canonical


def test_a_whole_turn_is_no_shift():
    assert parse_suffix("T30+30,20") == Topology("wrap", 30, 20)


@pytest.mark.parametrize(
    "suffix", ["T0,68", "Q4", "T4*,4", "P4+1,4", "T4+1,4+1", "K4*,4*", "K4*,4+1", "S4,5", "T4x4"]
)
def test_impossible_grids_are_refused(suffix):
    with pytest.raises(LifebatchError):
        parse_suffix(suffix)
