"""What is done to each seed: plain values, which can travel to another process."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from lifebatch.core.placement import Layout
from lifebatch.engines import Resources
from lifebatch.exporters import registry
from lifebatch.exporters.base import Exporter
from lifebatch.formats.source import Purpose
from lifebatch.job.course import Goal
from lifebatch.job.export import Export, prepared
from lifebatch.job.inputs import Seed
from lifebatch.paths import fields_of


@dataclass(frozen=True)
class Request:
    """An exporter by name, with its path and its options as they were given."""

    name: str
    path: str
    given: Mapping[str, object] = field(default_factory=dict)
    is_flag: bool = False  # which always means the built-in exporter

    @property
    def exporter(self) -> type[Exporter]:
        return registry.load(self.name, built_in=self.is_flag)

    @cached_property
    def export(self) -> Export:
        return prepared(self.name, self.exporter, self.path, self.given)

    def __reduce__(self) -> tuple[object, ...]:
        # A plug-in, or what it parsed, may not survive pickling: each process prepares its own.
        return Request, (self.name, self.path, self.given, self.is_flag)


@dataclass(frozen=True)
class Golden:
    path: str
    update_as: str | None = None  # a format, or a trace's exporter, if it is to be written
    is_trace: bool = False  # of every exported generation


@dataclass(frozen=True, kw_only=True)
class Recipe:
    layout: Layout = field(default_factory=Layout)
    density: float = 0.5
    goal: Goal = field(default_factory=Goal)
    requests: tuple[Request, ...] = ()
    goldens: tuple[Golden, ...] = ()
    runs_to_goldens: bool = False  # each seed runs to the generation that they state
    populations: tuple[int, ...] = ()  # expected
    periods: tuple[int, ...] = ()
    censuses: tuple[str, ...] = ()  # paths
    wants_last: bool = True  # or else nothing asks for the last generation, or when it is
    live_mark: str | None = None
    advises: bool = False  # whether to spend time looking for causes to warn
    wants_rows: bool = False  # for a report
    resources: Resources = field(default_factory=Resources)

    @cached_property
    def own_censuses(self) -> list[str]:
        """Those that have a file for each seed."""
        return [path for path in self.censuses if fields_of(path)]

    @property
    def shared_censuses(self) -> list[str]:
        return [path for path in self.censuses if not fields_of(path)]

    def templates(self) -> list[str]:
        """Of every file that a seed's run writes."""
        goldens = [golden.path for golden in self.goldens if golden.update_as]
        return [*(request.path for request in self.requests), *goldens, *self.own_censuses]

    def inputs(self, seed: Seed) -> Iterator[str]:
        """Every file that a seed's run reads."""
        if seed.path:
            yield seed.path
        for golden in self.goldens:
            if self.reads(golden):
                yield seed.output(golden.path).filled()

    def reads(self, golden: Golden) -> bool:
        return not golden.update_as or (self.runs_to_goldens and not golden.is_trace)

    @cached_property
    def trace_updates(self) -> list[Request]:
        traces = (golden for golden in self.goldens if golden.is_trace)
        return [Request(t.update_as, t.path, is_flag=True) for t in traces if t.update_as]

    def exports(self, seed: Seed) -> list[Export]:
        requests = (*self.requests, *self.trace_updates)
        return [replace(each.export, path=seed.output(each.path)) for each in requests]

    @property
    def purpose(self) -> Purpose:
        layout = self.layout
        return Purpose(
            bool(layout.rule), layout.chooses_grid, live_mark=self.live_mark, rule=layout.rule
        )
