from abc import abstractmethod

from lifebatch.core.pattern import Pattern
from lifebatch.engines.base import Tally
from lifebatch.exporters.base import Exporter


class CountingExporter(Exporter):
    """Wants only counts, which a run can give many times faster than it can give cells."""

    @abstractmethod
    def count(self, generations: range, tally: Tally) -> None:
        """Called with some of the exported generations at a time."""

    def add(self, pattern: Pattern) -> None:
        """It has no use for cells."""
