"""A list of cells with more columns than its x and y, which a heading or JSON's keys tell apart."""

import csv
import re
from collections.abc import Iterator
from itertools import count

from lifebatch.core.cells import Ints
from lifebatch.errors import LifebatchError, brief
from lifebatch.formats import number_arrays
from lifebatch.formats.plaintext.lines import Rows
from lifebatch.formats.plaintext.list_heading import Heading
from lifebatch.formats.source import Source

# A list that has dead cells too says which are which under one of these names, in these words.
STATE_NAMES = ("alive", "live", "state")
_IS_ALIVE = dict.fromkeys(("true", "1", "alive", "live"), True)
_IS_ALIVE |= dict.fromkeys(("false", "0", "dead"), False)
Answers = dict[str, set[bool | None]]  # What each other column would say of its cells' being alive.


def answer(value: object) -> bool | None:
    return _IS_ALIVE.get(re.sub(r"\.0+\Z", "", str(value).lower()))


def is_alive(value: object, name: str) -> bool:
    if (said := answer(value)) is None:
        raise LifebatchError(f"a cell's {name!r} is true or false, not {brief(str(value))!r}")
    return said


def check_says_nothing(answers: Answers) -> None:
    if doubtful := [column for column, seen in answers.items() if seen == {True, False}]:
        raise LifebatchError(
            f"{min(doubtful)} may say which cells live, or every one may be alive; "
            "for the first, name it 'alive', and for the second, take it out"
        )


def pairs_in(source: Source, rows: Rows, heading: Heading) -> Ints:
    places = sorted((heading.x, heading.y))
    states = [index for index, name in enumerate(heading.names) if name in STATE_NAMES]
    others = [index for index in range(len(heading.names)) if index not in places + states]
    seen: dict[int, set[bool | None]] = {index: set() for index in others if not states}
    numbers = []
    for fields in _records(source, rows, heading):
        pair = [number_arrays.whole(fields[index].encode()) for index in places]
        if all(is_alive(fields[index], heading.names[index]) for index in states):
            numbers += pair
        for index, answers in seen.items():
            answers.add(answer(fields[index]))
    source.line = None
    check_says_nothing({f"column {index + 1}": answers for index, answers in seen.items()})
    if any(heading.names[index] for index in others):
        source.left_out.append("its other columns")
    return number_arrays.integers(source, b" ".join(numbers)).reshape(-1, 2)


def _records(source: Source, rows: Rows, heading: Heading) -> Iterator[list[str]]:
    """Each row that is not blank, with a field for each name. An error will name its line."""

    def lines() -> Iterator[str]:
        dropped = set(rows.dropped)
        numbers = (number for number in count(1) if number not in dropped)
        for source.line, line in zip(numbers, rows.text.decode().lower().split("\n"), strict=False):
            yield " ".join(line.split()) if heading.separator == " " else line

    reader = csv.reader(lines(), delimiter=heading.separator, skipinitialspace=True, strict=True)
    width = len(heading.names)
    try:
        for record in reader:
            fields = [field.strip() for field in record]
            if any(fields[width:]):
                raise LifebatchError(f"the row has more than the heading's {width} columns")
            if any(fields):
                yield fields + [""] * (width - len(fields))
    except csv.Error as error:
        raise LifebatchError(f"not valid CSV: {error}") from None
