"""One seed, start to end: plain values in, a result out."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import islice

from lifebatch import formats
from lifebatch.batch.inputs import Seed
from lifebatch.batch.recipe import Recipe
from lifebatch.errors import LifebatchError, LimitError, OutputError, describe, printable
from lifebatch.exporters.feeding import Export, run_exports
from lifebatch.files.staging import Outputs, Written
from lifebatch.formats.decoding import MissingFileError
from lifebatch.formats.source import Purpose
from lifebatch.grids.box import size_of
from lifebatch.grids.grid import NO_CELLS
from lifebatch.limits import check_grid_size
from lifebatch.model.pattern import Pattern
from lifebatch.model.placement import is_default_grid, place, topology_for
from lifebatch.model.soup import soup
from lifebatch.model.topology import Topology
from lifebatch.rules.rule import Rule
from lifebatch.running.cycles import Cycle
from lifebatch.running.run import Run
from lifebatch.running.schedule import Schedule

Progress = Callable[[int], None]
_EDGES = {"wrap": "wrapped", "dead": "dead-edged"}


@dataclass
class Result:
    seed: str
    status: str = "ok"  # or "mismatch", or "error"
    generation: int | None = None
    population: int | None = None
    cycle_start: int | None = None
    period: int | None = None
    digest: str | None = None
    error: str | None = None
    # What follows is not part of a report's row.
    warnings: list[str] = field(default_factory=list)
    written: list[Written] = field(default_factory=list)
    setting: str = ""  # the grid and the rule, in words


def failed(seed: str, error: BaseException) -> Result:
    message, prefix = printable(describe(error)), printable(f"{seed}:")
    if not (isinstance(error, OutputError) or message.startswith(prefix)):
        message = f"{prefix} {message}"
    return Result(seed, "error", error=message)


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
        golden = self._golden()
        final, cycle = self._simulate()
        result.generation, result.population = final.generation, final.grid.population
        if cycle:
            result.cycle_start, result.period = cycle.start, cycle.period
        if recipe.wants_digest:
            result.digest = _digest(final)
        if recipe.expect and recipe.update_as:
            pieces = formats.encode(final, recipe.update_as, warn=self._warn)
            self.outputs.write(self._golden_path(), pieces)
        if mismatches := self._mismatches(final, golden):
            result.status = "mismatch"
            result.error = f"{printable(result.seed)}: {'; '.join(mismatches)}"

    def _warn(self, message: str) -> None:
        label = self.seed.label
        message = message if message.startswith(f"{label}:") else f"{label}: {message}"
        if message not in self.result.warnings:
            self.result.warnings.append(message)

    def _golden_path(self) -> str:
        return self.seed.output(self.recipe.expect or "").filled()

    def _golden(self) -> Pattern | None:
        if not self.recipe.expect or self.recipe.update_as:
            return None
        try:
            purpose = Purpose(replaces_rule=True, is_golden=True)
            return self.seed.read(self._golden_path(), self._warn, purpose)[0]
        except MissingFileError as error:
            raise LifebatchError(f"{error}; --update creates it") from None

    def _start(self, exports: list[Export]) -> Pattern:
        seed, layout = self.seed, self.recipe.layout
        if seed.soup and layout.chosen_size:
            # A soup states its grid. On the plane, its size is that of the soup alone.
            pattern = Pattern(grid=NO_CELLS, topology=Topology("wrap", *layout.chosen_size))
            layout = replace(layout, size=None) if layout.edges == "none" else layout
        else:
            purpose = Purpose(replaces_rule=bool(layout.rule), replaces_grid=layout.chooses_grid)
            pattern = seed.read(seed.path, self._warn, purpose)[0]
        topology = topology_for(pattern, layout)
        self._check_outputs(exports, topology)
        if seed.soup:
            cells = soup(seed.soup, pattern.box.width, pattern.box.height, self.recipe.density)
            pattern = replace(pattern, grid=cells)
        start = place(pattern, topology, layout, self._warn)
        self.result.setting = _setting(topology, start.rule, is_default_grid(pattern, layout))
        return start

    def _check_outputs(self, exports: list[Export], topology: Topology) -> None:
        check_grid_size(topology.width, topology.height)
        for export in exports:
            export.check(topology)
        if self.recipe.update_as:
            empty = Pattern(grid=NO_CELLS, topology=topology)
            formats.encode(empty, self.recipe.update_as, warn=lambda _: None)

    def _simulate(self) -> tuple[Pattern, Cycle | None]:
        recipe, cycle = self.recipe, None
        exports = [
            replace(request.export, path=self.seed.output(request.path))
            for request in recipe.requests
        ]
        start = self._start(exports)
        schedule = Schedule(start.generation, start.generation + recipe.generations, recipe.every)
        digits, run = len(str(schedule.last)), Run(start, self.resources)
        if recipe.until_stable:
            cycle, schedule = self._find_cycle(run, schedule)
            if not recipe.one_cycle and any(export.wants_every_generation for export in exports):
                run = Run(start, self.resources)
            elif cycle and recipe.one_cycle:
                run = Run(replace(run.snapshot(), generation=cycle.start), self.resources)
        del start  # a large grid's memory
        self._check_numbered_paths(exports, schedule, digits)
        return run_exports(run, schedule, exports, self.outputs, self._warn, digits=digits), cycle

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

    def _check_numbered_paths(self, exports: list[Export], schedule: Schedule, digits: int) -> None:
        """Which files ``{gen}`` stands for is not known until the seed's generation is."""
        if not any(export.path.is_numbered for export in exports):
            return
        others = [export.path.filled() for export in exports if not export.path.is_numbered]
        others += [*filter(None, [self.recipe.expect and self._golden_path()])]
        for export in exports:
            seed = [self.seed.path] if export.name != "final" else []
            for other in [*others, *seed] if export.path.is_numbered else []:
                if export.path.covers(other, schedule, digits):
                    raise OutputError(
                        f"{other}: it is in use, and would be lost to {export.path.template}"
                    )

    def _mismatches(self, final: Pattern, golden: Pattern | None) -> list[str]:
        recipe, result, found = self.recipe, self.result, []
        if recipe.expect_population not in (None, result.population):
            found.append(f"the population is {result.population}, not {recipe.expect_population}")
        if recipe.expect_period not in (None, result.period):
            found.append(f"the period is {result.period or 'unknown'}, not {recipe.expect_period}")
        if golden is not None:
            from lifebatch.analysis.compare import difference

            if how := difference(final, golden):
                path = printable(self._golden_path())
                found.append(f"generation {final.generation} differs from {path}: {how}")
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
