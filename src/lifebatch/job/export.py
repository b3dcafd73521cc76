"""An exporter with its settings and its path, ready to run."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from lifebatch.core.topology import Topology
from lifebatch.errors import LifebatchError, LimitError
from lifebatch.exporters.base import Exporter
from lifebatch.exporters.registry import blaming_exporter, is_built_in, settings_for
from lifebatch.job.schedule import Schedule
from lifebatch.limits import MAX_NUMBERED_FILES
from lifebatch.paths import OutputPath


@dataclass(frozen=True)
class Export:
    """An exporter, ready to run."""

    name: str
    exporter: type[Exporter]
    settings: Mapping[str, Any]
    path: OutputPath

    @property
    def wants_every_generation(self) -> bool:
        return self.path.is_numbered or not self.exporter.last_only or bool(self.frames_back)

    @property
    def frames_back(self) -> int:
        """How many earlier frames a still needs, for its trail."""
        is_still = self.exporter.last_only and is_built_in(self.exporter)
        return int(self.settings.get("trail", 0)) if is_still else 0

    def numbered_paths(self, schedule: Schedule) -> list[str]:
        """The files that ``{gen}`` stands for, if it is in the path."""
        if not self.path.is_numbered:
            return []
        check_numbered(schedule)
        return [self.path.numbered(generation, schedule.digits) for generation in schedule]

    def check(self, topology: Topology | None) -> None:
        """With no topology, refuses all that can be refused without a seed."""
        path = self.path.filled() if topology else self.path.template
        with blaming_exporter(self.name, self.exporter, path):
            if self.path.is_numbered and not self.exporter.splittable:
                raise LifebatchError(
                    "{gen} is for --final, --text and --png, not for one file of them all"
                )
            self.exporter.check(path, self.settings, topology)


def check_numbered(schedule: Schedule) -> None:
    if schedule.count > MAX_NUMBERED_FILES:
        raise LimitError(
            f"{schedule.count:,} files are past the limit of {MAX_NUMBERED_FILES:,} for {{gen}}; "
            "raise --every"
        )


def prepared(name: str, exporter: type[Exporter], path: str, given: Mapping[str, object]) -> Export:
    return Export(name, exporter, settings_for(name, exporter, given), OutputPath(path))
