"""Counts of the objects that seeds leave, and the file that they are written to."""

from collections import Counter
from collections.abc import Sequence

from lifebatch.files import extension_of
from lifebatch.files.staging import StagedFiles

COLUMNS = ("apgcode", "name", "count", "seed")


class Census:
    """Its memory follows the kinds of object, however many seeds there are."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.first_seeds: dict[str, str] = {}

    def add(self, seed: str, codes: Sequence[str]) -> None:
        self.counts.update(codes)
        has_new_kind = len(self.counts) > len(self.first_seeds)
        if has_new_kind:
            self.first_seeds = dict.fromkeys(codes, seed) | self.first_seeds

    def merge(self, other: "Census") -> None:
        """Takes in the census of seeds that come after its own."""
        self.counts.update(other.counts)
        self.first_seeds = other.first_seeds | self.first_seeds

    def write(self, path: str, staged: StagedFiles, *, as_json_lines: bool = False) -> None:
        from lifebatch.files.tables import csv_lines, inert, json_lines
        from lifebatch.formats.named_patterns import NAME_OF

        codes = sorted(self.counts, key=lambda code: (-self.counts[code], code))
        rows = [
            (code, NAME_OF.get(code), self.counts[code], self.first_seeds[code]) for code in codes
        ]
        if as_json_lines or extension_of(path) == ".jsonl":
            text = json_lines(COLUMNS, rows)
        else:
            text = csv_lines([COLUMNS, *((*facts, inert(seed)) for *facts, seed in rows)])
        staged.write(path, [text.encode()])
