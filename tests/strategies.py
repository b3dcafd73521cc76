"""Hypothesis strategies that several tests share."""

import base64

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
rules = st.one_of(st.just(Rule("Life")), counting_rules, table_rules)
