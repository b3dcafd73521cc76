"""A seed from start to end: plain values in, a result out."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace

from lifebatch.analysis.wrapping import first_meeting
from lifebatch.batch.census import Census
from lifebatch.core.box import size_of
from lifebatch.core.grid import NO_CELLS, Grid
from lifebatch.core.pattern import Pattern, stated_topology
from lifebatch.core.placement import Layout, is_default_grid, place, topology_for
from lifebatch.core.rules import Rule, family_of
from lifebatch.core.soup import soup, soups
from lifebatch.core.topology import Topology, in_words, is_torus
from lifebatch.engines.run import Run
from lifebatch.errors import printable
from lifebatch.job.checks import Checks, check_can_update
from lifebatch.job.course import Course, Until, advice_on_a_cycle, plot_course
from lifebatch.job.export import Export
from lifebatch.job.feeding import run_exports
from lifebatch.job.inputs import Seed, SoupRange, soup_seed
from lifebatch.job.recipe import Recipe
from lifebatch.job.result import Result, failed
from lifebatch.job.staging import Outputs
from lifebatch.limits import check_grid_size

Progress = Callable[[int], None]


@dataclass(frozen=True)
class _SoupDish:
    """All that one soup of a recipe has in common with the next."""

    blank: Pattern
    layout: Layout
    run: Run


class Job:
    """Takes one seed after another through a recipe. The outputs are left for others to commit."""

    def __init__(self, recipe: Recipe, outputs: Outputs, progress: Progress | None = None) -> None:
        self._recipe, self._outputs = recipe, outputs
        self._resources = recipe.resources._replace(progress=progress)
        self._dish: _SoupDish | None = None
        self._cleanup = ExitStack()
        self.census = Census()  # of all the seeds so far

    def run_all(self, seeds: Iterable[Seed]) -> Iterator[Result]:
        """A soup of which only the objects are wanted gives no result, if all goes well."""
        if not isinstance(seeds, SoupRange):
            yield from map(self.run, seeds)
            return
        yield self.run(soup_seed(seeds.keys[0]))
        recipe, keys = self._recipe, seeds.keys[1:]
        if not (self._dish and keys):
            yield from map(self.run, SoupRange(keys))
            return
        surveyor = None
        if not (recipe.wants_last or recipe.own_censuses):
            from lifebatch.analysis.ending import quick_census

            surveyor = quick_census(self._dish.run.snapshot(), self._resources)
        for key, grid in zip(keys, soups(keys, self._dish.blank.box, recipe.density), strict=True):
            if surveyor and (codes := surveyor(grid, recipe.goal.limit)) is not None:
                self.census.add(f"soup-{key}", codes)
            else:
                yield self.run(soup_seed(key), grid)

    def run(self, seed: Seed, made: Grid | None = None) -> Result:
        """``made`` is a soup's cells, if known. Only a closed pipe or a signal is raised."""
        self._seed, self._made, self._result = seed, made, Result(seed.label)
        try:
            with self._cleanup:
                self._work()
        except BaseException as error:
            self._outputs.discard()
            if isinstance(error, BrokenPipeError) or not isinstance(error, Exception):
                raise
            return failed(seed.label, error)
        self._result.written, self._outputs.written = self._outputs.written, []
        return self._result

    def _work(self) -> None:
        seed, recipe, result = self._seed, self._recipe, self._result
        if seed.refusal:
            raise seed.refusal
        exports = recipe.exports(seed)
        run, start = self._soup(exports) if seed.soup else self._file(exports)
        checks = Checks(seed, recipe, run.rule, self._warn, self._cleanup)
        if not recipe.wants_last:
            from lifebatch.analysis.ending import census_of

            self._count(
                census_of(
                    run.snapshot(),
                    recipe.goal.limit,
                    run.resources,
                    self._warn,
                    is_soup=bool(seed.soup),
                )
            )
            return
        course = plot_course(
            run,
            checks.goal(run.generation),
            self._warn,
            [*exports, *checks.traces],
            bool(seed.soup),
        )
        if start:
            self._advise(start, course)
        del start  # a large grid's memory
        if any(export.path.is_numbered for export in exports):
            result.numbered = seed, course.schedule
        judges = [trace.add for trace in checks.traces]
        final = run_exports(run, course, exports, self._outputs, self._warn, judges)
        result.generation, result.population = final.generation, final.grid.population
        if course.cycle:
            result.cycle_start, result.period = course.cycle.start, course.cycle.period
        if recipe.wants_rows:
            result.digest = _digest(final)
        if found := checks.mismatches(final, result.period):
            checks.withdraw_updates(self._outputs)
            result.status, result.error = "mismatch", f"{printable(seed.label)}: {'; '.join(found)}"
        else:
            checks.update(final, self._outputs)
        if recipe.censuses and course.fate:
            self._count(course.fate.codes())

    def _count(self, codes: list[str]) -> None:
        for template in self._recipe.own_censuses:
            own = Census()
            own.add(self._seed.label, codes)
            own.write(self._seed.output(template).filled(), self._outputs)
        self.census.add(self._seed.label, codes)

    def _warn(self, message: str) -> None:
        label = self._seed.label
        message = message if message.startswith(f"{label}:") else f"{label}: {message}"
        if message not in self._result.warnings:
            self._result.warnings.append(message)

    def _file(self, exports: list[Export]) -> tuple[Run, Pattern | None]:
        """The run, and its start if it is a shape that the bounded grid might spoil."""
        recipe, layout = self._recipe, self._recipe.layout
        pattern = self._seed.read(self._seed.path, self._warn, recipe.purpose)[0]
        topology, is_default = (
            self._topology(pattern, layout, exports),
            is_default_grid(pattern, layout),
        )
        start = place(pattern, topology, layout, self._warn)
        self._result.setting = _setting(topology, start.rule, is_default)
        self._could_wrap = is_default and is_torus(topology)
        is_shape = topology.box and not (
            stated_topology(pattern) or family_of(start.rule).fills_empty_space
        )
        is_doubted = self._could_wrap or recipe.goal.until is Until.CYCLE
        return Run(
            start, self._resources
        ), start if recipe.advises and is_shape and is_doubted else None

    def _soup(self, exports: list[Export]) -> tuple[Run, None]:
        dish = self._dish = self._dish or self._new_dish(exports)
        grid, run = (
            self._made or soup(self._seed.soup, dish.blank.box, self._recipe.density),
            dish.run,
        )
        if dish.layout.at:
            grid = place(replace(dish.blank, grid=grid), run.topology, dish.layout, self._warn).grid
        run.restart(grid, 0)
        return run, None

    def _new_dish(self, exports: list[Export]) -> _SoupDish:
        layout = self._recipe.layout
        assert layout.chosen_size
        # A soup states its grid. On the plane, its size is that of the soup alone.
        check_grid_size(*layout.chosen_size)
        blank = Pattern(grid=NO_CELLS, topology=Topology("wrap", *layout.chosen_size))
        layout = replace(layout, size=None) if layout.edges == "none" else layout
        topology = self._topology(blank, layout, exports)
        run = Run(place(blank, topology, layout, self._warn), self._resources)
        self._result.setting = _setting(topology, run.rule, is_default=False)
        return _SoupDish(blank, layout, run)

    def _topology(self, pattern: Pattern, layout: Layout, exports: list[Export]) -> Topology:
        """Refuses one that an output could not hold, before any time is spent on it."""
        topology = topology_for(pattern, layout)
        check_grid_size(topology.width, topology.height)
        for export in exports:
            export.check(topology)
        for golden in self._recipe.goldens:
            if golden.update_as and not golden.is_trace:
                empty = Pattern(grid=NO_CELLS, topology=topology, rule=layout.rule or pattern.rule)
                check_can_update(golden.update_as, empty)
        return topology

    def _advise(self, start: Pattern, course: Course) -> None:
        is_ash = course.period and course.cycle and course.cycle.start > start.generation
        if is_ash and (advice := advice_on_a_cycle(start, self._resources)):
            self._warn(advice)
        generations = course.schedule.last - start.generation
        if (
            self._could_wrap
            and (met := first_meeting(start, generations, self._resources)) is not None
        ):
            self._warn(
                f"from generation {met} the pattern meets itself across the edges of the default "
                f"{size_of(start.box)} grid; --edges none gives it the plane, and --size a "
                "larger grid"
            )


def _setting(topology: Topology, rule: Rule, is_default: bool) -> str:
    return (
        f"{in_words(topology)}{' (the default; see --size and --edges)' * is_default}, rule {rule}"
    )


def _digest(pattern: Pattern) -> str | None:
    from lifebatch.formats.plaintext import codec as text

    return text.digest(pattern)
