"""A list of cells with more columns than its x and y, which a heading tells apart."""

import csv
import re
from collections.abc import Iterator

from lifebatch.errors import LifebatchError, brief
from lifebatch.formats import number_arrays
from lifebatch.formats.plaintext.coordinates import are_pairs
from lifebatch.formats.plaintext.lines import Rows, Text
from lifebatch.formats.plaintext.list_heading import Heading, head_of, listed
from lifebatch.formats.plaintext.marks import IS_ALIVE, STATE_NAMES
from lifebatch.formats.source import Source
from lifebatch.patterns import Pattern


def applies(text: Text) -> bool:
    """Empty columns beside plain pairs do not count."""
    head = head_of(text.rows.text)
    if not head.heading or len(head.heading.names) == 2:
        return False
    return head.heading.has_other_names or not are_pairs(text.rows.text[head.end :])


def read(text: Text) -> Pattern:
    source = text.header.source
    head = head_of(text.rows.text)
    heading = head.heading
    assert heading
    places = sorted((heading.x, heading.y))
    states = [index for index, name in enumerate(heading.names) if name in STATE_NAMES]
    # For each other column that may yet say which cells live, the answers seen in it.
    answers: dict[int, set[bool]] = {
        index: set() for index in range(len(heading.names)) if index not in places + states
    }
    numbers = []
    for fields in _records(source, text.rows.after(head.end), heading):
        pair = [number_arrays.whole(fields[index].encode()) for index in places]
        if all(_is_alive(fields[index], heading.names[index]) for index in states):
            numbers += pair
        for index in list(answers):
            word = _without_fraction(fields[index])
            if word in IS_ALIVE:
                answers[index].add(IS_ALIVE[word])
            else:
                del answers[index]
    source.line = None
    for index, seen in answers.items():
        if len(seen) == 2 and not states:
            raise LifebatchError(
                f"column {index + 1} may say which cells live, or every row may be a live cell; "
                "for the first, name it 'alive', and for the second, take it out"
            )
    if any(name for index, name in enumerate(heading.names) if index not in places + states):
        source.left_out.append("its other columns")
    pairs = number_arrays.integers(source, b" ".join(numbers)).reshape(-1, 2)
    return listed(text.header, head.lines, pairs, is_row_first=heading.is_row_first)


def _records(source: Source, rows: Rows, heading: Heading) -> Iterator[list[str]]:
    """Each row that is not blank, with a field for each name. An error will name its line."""
    lines = rows.text.decode().lower().split("\n")
    if heading.separator == " ":
        lines = [" ".join(line.split()) for line in lines]
    reader = csv.reader(lines, delimiter=heading.separator, skipinitialspace=True, strict=True)
    line_numbers = list(rows.line_numbers())
    width = len(heading.names)
    try:
        for record in reader:
            source.line = line_numbers[reader.line_num - 1]
            fields = [field.strip() for field in record]
            if any(fields[width:]):
                raise LifebatchError(f"the row has more than the heading's {width} columns")
            if any(fields):
                yield fields + [""] * (width - len(fields))
    except csv.Error as error:
        source.line = line_numbers[reader.line_num - 1]
        raise LifebatchError(f"not valid CSV: {error}") from None


def _is_alive(field: str, name: str) -> bool:
    word = _without_fraction(field)
    if word not in IS_ALIVE:
        raise LifebatchError(f"a cell's {name!r} is true or false, not {brief(field)!r}")
    return IS_ALIVE[word]


def _without_fraction(field: str) -> str:
    return re.sub(r"\.0+\Z", "", field) if "." in field else field
