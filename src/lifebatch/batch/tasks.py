"""The tasks of a command, in order. A range of soups is never listed whole."""

from collections.abc import Iterator, Sequence
from itertools import chain

from lifebatch.run.one_seed import Task
from lifebatch.run.seeds import SoupSeed

Keys = range | Sequence[str]


class Soups:
    """A range of them travels to a worker as its ends alone."""

    def __init__(self, keys: Keys) -> None:
        self.keys = keys

    def __len__(self) -> int:
        return len(self.keys)

    def __iter__(self) -> Iterator[Task]:
        return map(_soup_task, self.keys)


Part = Sequence[Task] | Soups


class Tasks:
    def __init__(self, listed: Sequence[Task], soups: Sequence[Keys] = ()) -> None:
        self.listed = listed
        self.soups = soups
        self.count = len(listed) + sum(map(len, soups))
        self.are_graded = bool(listed and listed[0].graded_file)

    def __iter__(self) -> Iterator[Task]:
        return chain(self.listed, self.all_soups())

    def all_soups(self) -> Iterator[Task]:
        return map(_soup_task, chain.from_iterable(self.soups))

    def longest_labels(self) -> list[str]:
        """Some, among which is the longest. A range rises, so its last soup stands for it."""
        last_soups = [_soup_task(keys[-1]) for keys in self.soups]
        return [task.seed.label for task in [*self.listed, *last_soups]]

    def sample_of_soups(self) -> list[Task]:
        """A few, among which one comes twice if any soup is given twice.

        Two ranges overlap only if one holds the other's first key, so those keys are enough.
        """
        first_keys = {str(keys[0]) for keys in self.soups}
        first_numbers = sorted(int(key) for key in first_keys if key.isdigit())
        sample: list[object] = []
        for keys in self.soups:
            if isinstance(keys, range):
                sample += [number for number in first_numbers if number in keys]
            else:
                sample += keys
        return list(map(_soup_task, sample))

    def part(self, start: int, most: int) -> Part:
        """From one task on: some that are listed, or else soups of one range."""
        if start < len(self.listed):
            return self.listed[start : start + most]
        start -= len(self.listed)
        for keys in self.soups:
            if start < len(keys):
                break
            start -= len(keys)
        return Soups(keys[start : start + most])


def _soup_task(key: object) -> Task:
    return Task(SoupSeed(str(key)))
