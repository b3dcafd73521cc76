"""Counts of the objects that seeds leave, and the file that they are written to."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from lifebatch.batch.report import csv_lines, inert
from lifebatch.job.staging import Outputs
from lifebatch.paths import extension_of

COLUMNS = ("apgcode", "name", "count", "seed")


@dataclass
class Census:
    """Its memory follows the kinds of object, however many seeds there are."""

    counts: Counter[str] = field(default_factory=Counter)
    first_seeds: dict[str, str] = field(default_factory=dict)

    def add(self, seed: str, codes: Sequence[str]) -> None:
        self.counts.update(codes)
        if len(self.counts) > len(self.first_seeds):
            self.first_seeds = dict.fromkeys(codes, seed) | self.first_seeds

    def add_later(self, other: "Census") -> None:
        self.counts.update(other.counts)
        self.first_seeds = other.first_seeds | self.first_seeds

    def write(self, path: str, outputs: Outputs) -> None:
        from lifebatch.formats.classics import NAME_OF

        in_order = sorted(self.counts.items(), key=lambda item: (-item[1], item[0]))
        rows = [
            (code, NAME_OF.get(code), count, self.first_seeds[code]) for code, count in in_order
        ]
        if extension_of(path) == ".jsonl":
            text = "".join(json.dumps(dict(zip(COLUMNS, row, strict=True))) + "\n" for row in rows)
        else:
            text = csv_lines([COLUMNS, *((*row[:-1], inert(row[-1])) for row in rows)])
        outputs.write(path, [text.encode()])
