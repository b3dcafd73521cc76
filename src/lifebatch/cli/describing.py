"""What ``lifebatch info`` says of each seed."""

import json
from dataclasses import asdict
from typing import Any

from lifebatch.analysis.classify import classification
from lifebatch.analysis.settles_or_grows import USUAL_EFFORT
from lifebatch.analysis.settling.search import can_settle
from lifebatch.analysis.settling.whole_repeat import ONLY_WHOLES
from lifebatch.batch.folders import seeds_at
from lifebatch.batch.unused_files import warnings_of_unused_files
from lifebatch.cli import DONE, ERROR
from lifebatch.cli.commands import print_data
from lifebatch.cli.console import Console
from lifebatch.engines import Resources, usable_cores
from lifebatch.errors import LifebatchError, naming, printable
from lifebatch.formats.source import ReadOptions
from lifebatch.inputs import DISK
from lifebatch.patterns import Pattern
from lifebatch.patterns.placement import PlacementOptions, on_the_plane, topology_for
from lifebatch.run.placing import read_seed
from lifebatch.run.recipe import Recipe
from lifebatch.run.seeds import RefusedSeed
from lifebatch.sizing.typed_patterns import as_pattern_if_known


def describe_seeds(
    paths: tuple[str, ...], as_json: bool, classify: bool, generations: int | None, **reading: Any
) -> int:
    """``reading`` is the command's ``reading_options``. Returns the exit status."""
    console = Console(reading.pop("quiet"), reading.pop("strict"))
    if classify:
        console.warn_if_slow_for_lack_of_c(is_sure_to_be=True)
    status = DONE
    gap = ""
    seeds, folders = seeds_at(paths)
    for warning in warnings_of_unused_files(seeds, folders, Recipe(), reports=()):
        console.warn(warning)
    options = ReadOptions(**reading)
    for seed in seeds:
        try:
            if isinstance(seed, RefusedSeed):
                raise LifebatchError(f"{seed.label}: {seed.error}")
            pattern, format = read_seed(seed.path, options, DISK, console.warn)
            # Programs read the JSON, where both versions go by the one name that --to takes.
            kind = "life106" if as_json and format.name == "life105" else format.name
            facts = {"seed": seed.label, "format": kind, **_facts(pattern)}
            if classify:
                facts |= _behaviour(seed.label, pattern, generations, console)
        except LifebatchError as error:
            console.say(printable(str(error)))
            status = ERROR
            continue
        print_data(json.dumps(facts) if as_json else gap + _listed(facts))
        gap = "\n"
    return status


def _facts(pattern: Pattern) -> dict[str, Any]:
    box = pattern.own_box
    grid = topology_for(as_pattern_if_known(pattern), PlacementOptions()).box
    return {
        "name": pattern.name or None,
        "rule": str(pattern.rule),
        "width": box.width,
        "height": box.height,
        "population": pattern.grid.population,
        "generation": pattern.generation,
        "grid": grid.size_text if grid else "unbounded",
    }


def _behaviour(
    label: str, pattern: Pattern, generations: int | None, console: Console
) -> dict[str, Any]:
    progress = console.progress(generations or USUAL_EFFORT.limit, "generations")
    resources = Resources(usable_cores(), progress=progress)
    try:
        with naming(label):
            found = classification(on_the_plane(pattern), generations, resources)
    finally:
        console.end_progress()
    if found.kind == "unknown" and not can_settle(pattern.rule):
        console.warn(f"{label}: {ONLY_WHOLES}")
    return asdict(found)


def _listed(facts: dict[str, Any]) -> str:
    known = {key: value for key, value in facts.items() if value is not None}
    return "\n".join(f"{key + ':':14}{_shown(value)}" for key, value in known.items())


def _shown(value: object) -> str:
    if isinstance(value, float):
        return f"{round(value, 2):g}"
    return ",".join(map(str, value)) if isinstance(value, tuple) else printable(str(value))
