"""A large grid is held no more often than its outputs need."""

import tracemalloc

from helpers import needs_speed

SIDE = 8192
GRID_BYTES = SIDE * SIDE // 8


@needs_speed
def test_counting_keeps_no_copy_of_the_seed(cli):
    def peak(*output):
        line = ("run", "--soup", 1, "--size", SIDE, "-n", 4, *output)
        cli(*line)  # The first run also loads modules.
        tracemalloc.start()
        cli(*line)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert peak("--stats", "-") < peak("--expect-population", 0) + GRID_BYTES / 4
