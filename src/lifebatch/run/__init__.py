"""One seed, from its file to its outputs.

``run_seed`` is the only way through, for the command, the library and a worker alike:

    seed -> placed pattern -> grid -> timeline -> one pass -> exporters and checks -> staged files

Each step takes values and gives a value. A step that needs later generations runs an engine of its
own, so none depends on where another stopped.
"""

from collections.abc import Sequence
from typing import NamedTuple

from lifebatch.checking.golden_files import Checks
from lifebatch.errors import Warn
from lifebatch.files.staging import Outputs
from lifebatch.patterns.pattern import Pattern
from lifebatch.run.choose_grid import choose_grid, warn_of_a_wreck
from lifebatch.run.export_loop import Pass
from lifebatch.run.recipe import Recipe, Schedule
from lifebatch.run.seed import Seed, check_outputs
from lifebatch.run.timeline import Findings, timeline_of
from lifebatch.sizing import Chosen


class Result(NamedTuple):
    last: Pattern | None = None  # none if only a census was wanted
    schedule: Schedule | None = None
    findings: Findings = Findings()
    mismatches: Sequence[str] = ()
    objects: Sequence[str] = ()  # their apgcodes, if a census was wanted
    is_on_default_grid: bool = False

    @property
    def status(self) -> str:
        if self.mismatches:
            return "mismatch"
        ending = self.findings.ending
        has_given_up = not ending.ash if ending else "unsettled" in self.objects
        return "unsettled" if has_given_up else "ok"


def run_seed(seed: Seed, recipe: Recipe, outputs: Outputs, warn: Warn) -> Result:
    """Runs a seed by a recipe. Its files are left in ``outputs``, for the caller to commit."""
    exports = seed.exports(recipe)
    start, placing = seed.placed(recipe, exports, warn)
    if not recipe.wants_last:
        return Result(objects=_census_alone(seed, start, recipe, outputs, warn))

    with Checks(seed, recipe, start.rule, warn) as checks:
        goal = checks.goal(start.generation)
        chosen = seed.chosen or Chosen(start)
        if placing.may_enlarge:
            chosen = choose_grid(start, goal, exports, checks, recipe.resources)
            assert chosen.start.topology
            check_outputs(chosen.start.topology, start.rule, recipe, exports)
        origin = placing.origin_after(start, chosen.start)
        timeline = timeline_of(chosen, goal, exports, recipe.resources, warn, is_soup=seed.is_soup)
        if recipe.advises and placing.is_shape:
            warn_of_a_wreck(chosen.start, timeline, recipe.resources, warn)

        checks.check_traces(timeline)

        schedule = timeline.schedule
        findings = timeline.findings
        one_pass = Pass(timeline, exports, recipe.resources)
        del start, chosen, timeline  # The pass has the cells now, and they are not held twice.
        last = one_pass.run(outputs, warn)

        mismatches = checks.conclude(last, findings.period, origin, outputs)

    objects: Sequence[str] = ()
    if recipe.censuses and findings.ending:
        objects = findings.ending.codes()
        _write_own_censuses(seed, objects, recipe, outputs)
    return Result(last, schedule, findings, mismatches, objects, placing.is_default)


def _census_alone(
    seed: Seed, start: Pattern, recipe: Recipe, outputs: Outputs, warn: Warn
) -> Sequence[str]:
    """Skips the timeline, whose search for the lifespan would take longer than the census."""
    from lifebatch.analysis.settling.until_settled import census_of

    objects = census_of(start, recipe.goal.limit, recipe.resources, warn, is_soup=seed.is_soup)
    _write_own_censuses(seed, objects, recipe, outputs)
    return objects


def _write_own_censuses(
    seed: Seed, objects: Sequence[str], recipe: Recipe, outputs: Outputs
) -> None:
    from lifebatch.run.census import Census

    for template in recipe.own_censuses:
        census = Census()
        census.add(seed.label, objects)
        census.write(seed.output(template).filled(), outputs)
