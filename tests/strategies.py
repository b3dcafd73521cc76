"""Hypothesis strategies that several tests share."""

import base64

from hypothesis import Phase, settings
from hypothesis import strategies as st

from lifebatch import Box, Rule


def cell_sets(low=-40, high=140, most=60):
    """Short runs of cells, so that neighbours are common."""
    place = st.integers(low, high - 4)
    runs = st.lists(st.tuples(place, place, st.integers(1, 4)), max_size=most)
    return runs.map(lambda runs: {(x + i, y) for x, y, length in runs for i in range(length)})


boxes = st.builds(Box, *[st.integers(-70, 100)] * 2, *[st.integers(1, 200)] * 2)
_counts = st.sets(st.sampled_from("012345678")).map(lambda digits: "".join(sorted(digits)))
counting_rules = st.builds("B{}/S{}".format, _counts, _counts).map(Rule)
table_rules = st.randoms(use_true_random=True).map(
    lambda random: Rule("MAP" + base64.b64encode(random.randbytes(64)).decode())
)


@st.composite
def nearly_counting_rules(draw):
    """These compile to gates that read the total, which a random table seldom does."""
    table = bytearray(draw(counting_rules).table)
    for case in draw(st.sets(st.integers(0, 511), min_size=1, max_size=6)):
        table[case] ^= 1
    bits = int("".join(map(str, table)), 2)
    return Rule("MAP" + base64.b64encode(bits.to_bytes(64)).decode())


rules = st.one_of(st.just(Rule("Life")), counting_rules, table_rules, nearly_counting_rules())


# For a test whose every example is many whole commands, and would take minutes to shrink.
slow_examples = settings(
    max_examples=settings().max_examples // 3, phases=[Phase.generate], report_multiple_bugs=False
)
