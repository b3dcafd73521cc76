"""What is to be done to each seed: plain values, which can travel to another process."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from lifebatch import exporters
from lifebatch.checking.expectations import Expectations
from lifebatch.engines import Resources
from lifebatch.exporters.base import Exporter
from lifebatch.exporters.export import Export
from lifebatch.exporters.settings import settings_for
from lifebatch.files import OutputPath, fields_of
from lifebatch.formats.source import ReadOptions
from lifebatch.patterns.placement import PlacementOptions
from lifebatch.run.length_and_frames import Goal, Until
from lifebatch.run.seeds import Seed, output_path

DEFAULT_DENSITY = 0.5


@dataclass(eq=False)
class Output:
    """An exporter by name, with its path and its options as they were given."""

    name: str
    path: str
    given: Mapping[str, object] = field(default_factory=dict)
    is_flag: bool = False  # A flag always means the built-in exporter, and never a plug-in.
    kind: type[Exporter] | None = None  # if it is given as a class, and not found by its name

    @property
    def exporter(self) -> type[Exporter]:
        return self.kind or exporters.load(self.name, built_in=self.is_flag)

    @cached_property
    def export(self) -> Export:
        settings = settings_for(self.name, self.exporter, self.given)
        return Export(self.name, self.exporter, settings, OutputPath(self.path))

    def __reduce__(self) -> tuple[object, ...]:
        # A plug-in, or what it parsed, may not survive pickling: each process prepares its own.
        return Output, (self.name, self.path, self.given, self.is_flag, self.kind)


class Recipe(NamedTuple):
    goal: Goal = Goal()
    layout: PlacementOptions = PlacementOptions()
    # A name from --rule that may mean a table. It is looked up for each seed, and what is found
    # takes the place of the layout's rule.
    rule_name: str = ""
    live_mark: str | None = None
    columns: int | None = None
    is_row_first: bool = False
    density: float = DEFAULT_DENSITY  # of soups
    symmetry: str | None = None  # of soups
    resources: Resources = Resources()

    outputs: tuple[Output, ...] = ()
    censuses: tuple[str, ...] = ()  # paths
    expectations: Expectations = Expectations()

    has_report: bool = False
    is_strict: bool = False  # A warning is an error.
    is_quiet: bool = True  # Nobody will hear a warning, so no time is spent in looking for one.

    @property
    def is_numbered(self) -> bool:
        """Whether any output has a file for each generation."""
        return any(OutputPath(output.path).is_numbered for output in self.outputs)

    @property
    def asks_only_how_seeds_end(self) -> bool:
        goal = self.goal
        has_more_to_do = self.outputs or self.expectations or self.own_censuses
        chooses_frames = goal.first is not None or goal.pad is not None or goal.duration
        return goal.until in (Until.SETTLED, Until.STABLE) and not (
            has_more_to_do or chooses_frames
        )

    @property
    def own_censuses(self) -> list[str]:
        """Those that have a file for each seed."""
        return [path for path in self.censuses if fields_of(path)]

    @property
    def shared_censuses(self) -> list[str]:
        return [path for path in self.censuses if not fields_of(path)]

    def templates(self) -> list[str]:
        """The paths of all that a seed's run writes, with their fields not yet filled in."""
        exported = [output.path for output in self.outputs]
        updated = [golden.path for golden in self.expectations.goldens if golden.update_as]
        return [*exported, *updated, *self.own_censuses]

    def all_templates(self) -> list[str]:
        """With those of the golden files that are only read."""
        return [*self.templates(), *(golden.path for golden in self.expectations.goldens)]

    def exports_for(self, seed: Seed) -> list[Export]:
        return [each.export._replace(path=output_path(seed, each.path)) for each in self.outputs]

    def expectations_for(self, seed: Seed, graded_file: str = "") -> Expectations:
        goldens = []
        for golden in self.expectations.goldens:
            is_graded = graded_file and golden.has_each_generation
            path = graded_file if is_graded else output_path(seed, golden.path).filled()
            goldens.append(golden._replace(path=path))
        return self.expectations._replace(goldens=tuple(goldens))

    @property
    def read_options(self) -> ReadOptions:
        """What the reader of a seed needs to know of the run."""
        return ReadOptions(
            replaces_grid=self.layout.chooses_grid,
            size=self.layout.chosen_size,
            live_mark=self.live_mark,
            columns=self.columns,
            is_row_first=self.is_row_first,
            is_checked=bool(self.expectations),
            rule=self.layout.rule,
        )
