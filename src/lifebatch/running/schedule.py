"""Which generations of a run are exported."""

from collections.abc import Iterator
from dataclasses import dataclass

from lifebatch.errors import LifebatchError
from lifebatch.limits import check_generation


@dataclass(frozen=True)
class Schedule:
    """The first, every so many after it, and the last."""

    first: int
    last: int
    every: int = 1

    def __post_init__(self) -> None:
        check_generation(self.last - self.first)
        check_generation(self.last)
        if self.every < 1:
            raise LifebatchError(f"every is at least 1, not {self.every}")

    @property
    def count(self) -> int:
        return -(-(self.last - self.first) // self.every) + 1

    def __contains__(self, generation: object) -> bool:
        return generation == self.last or generation in range(self.first, self.last, self.every)

    def __iter__(self) -> Iterator[int]:
        yield from range(self.first, self.last, self.every)
        yield self.last
