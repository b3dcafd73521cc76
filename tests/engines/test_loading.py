"""A run loads only the families, stores and engines that it uses."""

import subprocess
import sys

RUN = """
import sys, lifebatch
for edges in ("wrap", "none"):
    world = lifebatch.World(lifebatch.read(b"bo$2bo$3o!"), edges=edges)
    world.advance(100)
    assert world.snapshot().grid.population == 5
print(*sys.modules)
"""


def test_a_short_run_of_life_needs_no_other_family_and_no_tree():
    loaded = subprocess.check_output([sys.executable, "-c", RUN], text=True).split()
    spared = ["core.rules.wide", "core.rules.generations", "core.tree", "engines.hashlife"]
    assert "lifebatch.core.rules.lifelike" in loaded
    assert [name for name in spared if f"lifebatch.{name}" in loaded] == []
