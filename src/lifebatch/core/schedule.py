"""Which generations a run exports."""

from collections.abc import Iterator

from lifebatch.errors import LifebatchError
from lifebatch.limits import check_generation


class Schedule:
    """The generations that are exported: the first, every so many after it, and the last."""

    def __init__(
        self, first: int, last: int, every: int = 1, digits: int = 0, *, is_timed: bool = False
    ) -> None:
        check_generation(last - first)
        check_generation(last)
        if every < 1:
            raise LifebatchError(f"every is at least 1, not {every}")
        self.first = first
        self.last = last
        self.every = every
        self.digits = digits  # to which {gen} is padded
        # This is the advice for too many frames. If --seconds chose the step, --every is refused.
        self.way_to_fewer = "lower --seconds" if is_timed else "raise --every"

    @property
    def count(self) -> int:
        steps, rest = divmod(self.last - self.first, self.every)
        return steps + 2 if rest else steps + 1

    def __iter__(self) -> Iterator[int]:
        yield from range(self.first, self.last, self.every)
        yield self.last

    def last_alone(self) -> "Schedule":
        return Schedule(self.last, self.last, self.every, self.digits)

    def last_few(self, count: int) -> "Schedule":
        """The last so many of its generations, of which there are at least two."""
        skipped = max(0, self.count - count)
        return Schedule(self.first + skipped * self.every, self.last, self.every, self.digits)
