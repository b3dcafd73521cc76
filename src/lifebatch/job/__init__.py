"""One seed, from its file to its outputs.

``run_seed`` is the only way through, for the command, the library and a worker alike:

    seed -> placed pattern -> timeline -> one pass -> exporters and checks -> staged files

Each step takes values and gives a value. A step that needs later generations runs an engine of its
own, so none depends on where another stopped.
"""

from collections.abc import Sequence
from typing import NamedTuple

from lifebatch.core.pattern import Pattern
from lifebatch.errors import Warn
from lifebatch.files.staging import Outputs
from lifebatch.job.checks import Checks
from lifebatch.job.feeding import Pass
from lifebatch.job.recipe import Recipe, Schedule
from lifebatch.job.seed import Seed
from lifebatch.job.timeline import Findings, timeline_of


class Result(NamedTuple):
    last: Pattern | None = None  # none if only a census was wanted
    schedule: Schedule | None = None
    findings: Findings = Findings()
    mismatches: Sequence[str] = ()
    objects: Sequence[str] = ()  # their apgcodes, if a census was wanted
    is_on_default_grid: bool = False


def run_seed(seed: Seed, recipe: Recipe, outputs: Outputs, warn: Warn) -> Result:
    """Runs a seed by a recipe. Its files are left in ``outputs``, for the caller to commit."""
    exports = seed.exports(recipe)
    start, placing = seed.placed(recipe, exports, warn)
    if not recipe.wants_last:
        return Result(objects=_census_alone(seed, start, recipe, outputs, warn))

    with Checks(seed, recipe, start.rule, warn) as checks:
        goal = checks.goal(start.generation)
        timeline = timeline_of(start, goal, exports, recipe.resources, warn, is_soup=seed.is_soup)
        if recipe.advises:
            timeline = placing.advise(start, timeline, recipe.resources, warn)

        checks.check_traces(timeline)

        schedule = timeline.schedule
        findings = timeline.findings
        one_pass = Pass(timeline, exports, recipe.resources)
        del start, timeline  # The pass has the cells now, and a large grid is not held twice.
        last = one_pass.run(outputs, warn)

        mismatches = checks.conclude(last, findings.period, outputs)

    objects: Sequence[str] = ()
    if recipe.censuses and findings.ending:
        objects = findings.ending.codes()
        _write_own_censuses(seed, objects, recipe, outputs)
    return Result(last, schedule, findings, mismatches, objects, placing.is_default)


def _census_alone(
    seed: Seed, start: Pattern, recipe: Recipe, outputs: Outputs, warn: Warn
) -> Sequence[str]:
    """Skips the timeline, whose search for the lifespan would take longer than the census."""
    from lifebatch.analysis.ending import census_of

    objects = census_of(start, recipe.goal.limit, recipe.resources, warn, is_soup=seed.is_soup)
    _write_own_censuses(seed, objects, recipe, outputs)
    return objects


def _write_own_censuses(
    seed: Seed, objects: Sequence[str], recipe: Recipe, outputs: Outputs
) -> None:
    from lifebatch.job.census import Census

    for template in recipe.own_censuses:
        census = Census()
        census.add(seed.label, objects)
        census.write(seed.output(template).filled(), outputs)
