"""One seed, start to end: plain values in, a result out."""

import hashlib
from collections.abc import Callable
from dataclasses import replace
from itertools import islice

from lifebatch import formats
from lifebatch.analysis.wrapping import first_meeting
from lifebatch.batch.inputs import Seed
from lifebatch.batch.recipe import Recipe
from lifebatch.batch.result import Result, failed
from lifebatch.errors import LifebatchError, LimitError, printable
from lifebatch.exporters.feeding import Export, run_exports
from lifebatch.files.staging import Outputs
from lifebatch.formats.decoding import MissingFileError
from lifebatch.formats.source import Purpose
from lifebatch.grids.box import size_of
from lifebatch.grids.grid import NO_CELLS
from lifebatch.limits import check_grid_size
from lifebatch.model.pattern import Pattern
from lifebatch.model.placement import is_default_grid, place, topology_for
from lifebatch.model.soup import soup
from lifebatch.model.topology import Topology, is_torus
from lifebatch.rules.rule import Rule
from lifebatch.running.cycles import Cycle
from lifebatch.running.run import Run
from lifebatch.running.schedule import Schedule, schedule_of

Progress = Callable[[int], None]
_EDGES = {"wrap": "wrapped", "dead": "dead-edged"}


def run_job(
    seed: Seed, recipe: Recipe, outputs: Outputs, progress: Progress | None = None
) -> Result:
    """The outputs are left for the caller to commit. Only a closed pipe or a signal is raised."""
    job = _Job(seed, recipe, outputs, progress)
    try:
        job.run()
    except BaseException as error:
        outputs.discard()
        if isinstance(error, BrokenPipeError) or not isinstance(error, Exception):
            raise
        return failed(seed.label, error)
    job.result.written, outputs.written = outputs.written, []
    return job.result


class _Job:
    def __init__(
        self, seed: Seed, recipe: Recipe, outputs: Outputs, progress: Progress | None
    ) -> None:
        self.seed, self.recipe, self.outputs = seed, recipe, outputs
        self.resources = replace(recipe.resources, progress=progress)
        self.result = Result(seed.label)

    def run(self) -> None:
        recipe, result = self.recipe, self.result
        if self.seed.refusal:
            raise self.seed.refusal
        goldens = self._goldens()
        final, cycle = self._simulate()
        result.generation, result.population = final.generation, final.grid.population
        if cycle:
            result.cycle_start, result.period = cycle.start, cycle.period
        if recipe.wants_digest:
            result.digest = _digest(final)
        if mismatches := self._mismatches(final, goldens):
            result.status = "mismatch"
            result.error = f"{printable(result.seed)}: {'; '.join(mismatches)}"
            return
        for golden in recipe.goldens:
            if golden.update_as:
                pieces = formats.encode(final, golden.update_as, warn=self._warn)
                self.outputs.write(self.seed.output(golden.path).filled(), pieces)

    def _warn(self, message: str) -> None:
        label = self.seed.label
        message = message if message.startswith(f"{label}:") else f"{label}: {message}"
        if message not in self.result.warnings:
            self.result.warnings.append(message)

    def _goldens(self) -> dict[str, Pattern]:
        purpose = Purpose(replaces_rule=True, is_golden=True, live_mark=self.recipe.live_mark)
        paths = (self.seed.output(g.path).filled() for g in self.recipe.goldens if not g.update_as)
        try:
            return {path: self.seed.read(path, self._warn, purpose)[0] for path in paths}
        except MissingFileError as error:
            raise LifebatchError(f"{error}; --update creates it") from None

    def _start(self, exports: list[Export]) -> Pattern:
        seed, layout = self.seed, self.recipe.layout
        if seed.soup and layout.chosen_size:
            # A soup states its grid. On the plane, its size is that of the soup alone.
            pattern = Pattern(grid=NO_CELLS, topology=Topology("wrap", *layout.chosen_size))
            layout = replace(layout, size=None) if layout.edges == "none" else layout
        else:
            pattern = seed.read(seed.path, self._warn, self.recipe.purpose)[0]
        topology = topology_for(pattern, layout)
        self._check_outputs(exports, topology)
        if seed.soup:
            cells = soup(seed.soup, pattern.box.width, pattern.box.height, self.recipe.density)
            pattern = replace(pattern, grid=cells)
        start = place(pattern, topology, layout, self._warn)
        self._is_default_grid = is_default_grid(pattern, layout)
        self.result.setting = _setting(topology, start.rule, self._is_default_grid)
        return start

    def _check_outputs(self, exports: list[Export], topology: Topology) -> None:
        check_grid_size(topology.width, topology.height)
        for export in exports:
            export.check(topology)
        for golden in self.recipe.goldens:
            if golden.update_as:
                empty = Pattern(grid=NO_CELLS, topology=topology)
                formats.encode(empty, golden.update_as, warn=lambda _: None)

    def _simulate(self) -> tuple[Pattern, Cycle | None]:
        recipe, cycle = self.recipe, None
        exports = recipe.exports(self.seed)
        start = self._start(exports)
        schedule = schedule_of(start.generation, recipe.generations, recipe.every)
        run = Run(start, self.resources)
        if recipe.until_stable:
            cycle, schedule = self._find_cycle(run, schedule)
            if not recipe.one_cycle and any(export.wants_every_generation for export in exports):
                run = Run(start, self.resources)
            elif cycle and recipe.one_cycle:
                run = Run(replace(run.snapshot(), generation=cycle.start), self.resources)
        if recipe.warns_of_wrapping and self._is_default_grid:
            self._check_wrapping(start, schedule.last)
        del start  # a large grid's memory
        self.result.schedule = schedule if any(e.path.is_numbered for e in exports) else None
        return run_exports(run, schedule, exports, self.outputs, self._warn), cycle

    def _check_wrapping(self, start: Pattern, last: int) -> None:
        if start.topology and is_torus(start.topology) and not start.rule.table[0]:
            met = first_meeting(start, last - start.generation, self.resources)
            if met is not None:
                self._warn(
                    f"from generation {met} the pattern meets itself across the edges of the "
                    f"default {size_of(start.box)} grid; --edges none gives it the plane, and "
                    "--size a larger grid"
                )

    def _find_cycle(self, run: Run, schedule: Schedule) -> tuple[Cycle | None, Schedule]:
        cycle = run.advance_until_stable(self.recipe.generations)
        if not cycle:
            message = (
                f"no cycle within {self.recipe.generations} generations; raise -n to look further"
            ) + ("" if run.topology.box else ", unless a spaceship has left")
            if self.recipe.one_cycle:
                raise LifebatchError(message)
            self._warn(message)
        elif self.recipe.one_cycle:
            return cycle, replace(schedule, first=cycle.start, last=run.generation - 1)
        return cycle, replace(schedule, last=run.generation)

    def _mismatches(self, final: Pattern, goldens: dict[str, Pattern]) -> list[str]:
        population, period = self.result.population, self.result.period
        found = [
            f"the population is {population}, not {n}"
            for n in self.recipe.populations
            if n != population
        ]
        found += [
            f"the period is {period or 'unknown'}, not {n}"
            for n in self.recipe.periods
            if n != period
        ]
        for path, golden in goldens.items():
            from lifebatch.analysis.compare import difference

            if how := difference(final, golden):
                found.append(f"generation {final.generation} differs from {printable(path)}: {how}")
        return found


def _setting(topology: Topology, rule: Rule, is_default: bool) -> str:
    box, edges = topology.box, topology.edges
    grid = f"{size_of(box)} {_EDGES.get(edges, edges)} grid" if box else "unbounded plane"
    return f"{grid}{' (the default; see --size and --edges)' * is_default}, rule {rule}"


def _digest(final: Pattern) -> str | None:
    digest = hashlib.sha256()
    try:
        for piece in islice(formats.encode(final, "text"), 1, None):  # all but the "!" line
            digest.update(piece)
    except LimitError:
        return None
    return digest.hexdigest()
