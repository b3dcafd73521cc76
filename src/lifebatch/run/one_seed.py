"""The steps of one seed's run, in order."""

from collections.abc import Sequence
from typing import NamedTuple

from lifebatch.checking.checks import Checks
from lifebatch.core import PLANE, Schedule
from lifebatch.engines import Resources
from lifebatch.errors import Warn
from lifebatch.exporters.export import Export
from lifebatch.files.staging import StagedFiles
from lifebatch.inputs import DISK, Inputs
from lifebatch.patterns import Pattern
from lifebatch.run.census import Census
from lifebatch.run.choose_grid import choose_grid
from lifebatch.run.export_loop import ExportLoop
from lifebatch.run.length_and_frames import Goal
from lifebatch.run.placing import check_outputs, place_seed
from lifebatch.run.recipe import Recipe
from lifebatch.run.seeds import Seed, SoupSeed, output_path
from lifebatch.run.timeline import Findings, Timeline
from lifebatch.sizing import Chosen


class Task(NamedTuple):
    """The work behind one row of a report."""

    seed: Seed
    inputs: Inputs = DISK
    graded_file: str = ""  # if it is one of a folder of outputs


class Result(NamedTuple):
    last: Pattern
    schedule: Schedule
    findings: Findings
    mismatches: Sequence[str]
    objects: Sequence[str]  # their apgcodes, if a census is wanted
    is_on_default_grid: bool


def run_seed(task: Task, recipe: Recipe, staged: StagedFiles, warn: Warn) -> Result:
    """Its files are left in ``staged``, for the caller to commit."""
    seed = task.seed
    resources = recipe.resources
    exports = recipe.exports_for(seed)
    placed = place_seed(seed, recipe, task.inputs, warn)
    is_on_default_grid = placed.is_default
    expectations = recipe.expectations_for(seed, task.graded_file)

    with Checks(expectations, task.inputs, recipe.read_options, placed.start.rule, warn) as checks:
        goal = recipe.goal
        if expectations.sets_the_length:
            goal = goal._replace(generations=checks.generations_from(placed.start.generation))

        chosen = Chosen(placed.start)
        if placed.may_enlarge:
            chosen = choose_grid(placed.start, goal, exports, checks, resources)
            assert chosen.start.topology
            check_outputs(chosen.start.topology, chosen.start.rule, seed, recipe)
        origin = placed.origin_for(chosen.start)

        timeline = timeline_of(
            chosen,
            goal,
            exports,
            resources,
            warn,
            is_soup=isinstance(seed, SoupSeed),
            warns_of_debris=placed.could_run_on_plane and not recipe.is_quiet,
        )
        schedule = timeline.schedule
        findings = timeline.findings
        checks.check_printed(Chosen(timeline.start, None, chosen.stays_clear), schedule, resources)

        export_loop = ExportLoop(timeline, exports, resources, staged, warn, placed.name)
        del placed, chosen, timeline  # The loop has the cells now, and they are not held twice.
        last = export_loop.run()
        mismatches = checks.conclude(last, findings.period, origin, staged)

    objects = findings.ending.codes() if recipe.censuses and findings.ending else ()
    for template in recipe.own_censuses:
        census = Census()
        census.add(seed.label, objects)
        census.write(output_path(seed, template).filled(), staged)
    return Result(last, schedule, findings, mismatches, objects, is_on_default_grid)


def timeline_of(
    chosen: Chosen,
    goal: Goal,
    exports: Sequence[Export],
    resources: Resources,
    warn: Warn,
    *,
    is_soup: bool = False,
    warns_of_debris: bool = False,
) -> Timeline:
    start = chosen.start
    if goal.pad is not None and start.topology != PLANE:
        warn("--pad has no effect on a bounded grid; --margin makes the grid larger")
    if goal.until is None:
        schedule = goal.plain_schedule(start.generation)
        return Timeline(
            start, schedule, goal.padding, end=chosen.end, stays_clear=chosen.stays_clear
        )
    from lifebatch.run import searches  # It brings all of the analysis, which few runs need.

    timeline = searches.searched_timeline(start, goal, exports, resources, warn, is_soup=is_soup)
    if warns_of_debris:
        searches.warn_if_cycle_is_debris(start, timeline, resources, warn)
    return timeline
