"""Live cells as pairs of numbers: a pair to a line, or all of them on one."""

import re

from lifebatch.errors import LifebatchError, brief
from lifebatch.formats import number_arrays
from lifebatch.formats.number_arrays import DECIMAL
from lifebatch.formats.plaintext import spreadsheet
from lifebatch.formats.plaintext.lines import Text
from lifebatch.formats.plaintext.list_heading import Head, head_of, heading_in, listed
from lifebatch.formats.plaintext.marks import marks_in
from lifebatch.patterns import Pattern

_PARTS = {b"n": rb'"?%s"?' % DECIMAL}
_PAIR = rb"\(?[ \t]*+%(n)s[ \t,;]++%(n)s[ \t]*+\)?[ \t,;]*+" % _PARTS
_BRACKETED = rb"(?:\([ \t]*+%(n)s[ \t,;]++%(n)s[ \t]*+\)[ \t,;]*+)++" % _PARTS
_PLAIN_PAIR = rb"\d++[ ,]\d++"  # The usual line is tried first, for speed alone.
_LINE = rb"(?:%s|%s|%s)(?=\n|\Z)" % (_PLAIN_PAIR, _PAIR, _BRACKETED)
_PAIRS = re.compile(rb"(?:[\s,;]*+%s)*+[\s,;]*+" % _LINE)
# Without brackets, pairs share a line only if it is the only one. Several would be a table.
_ONE_LINE = (
    rb"""(?x) \s*+
    (?: (?: %(n)s [ ]*+,[ ]*+ %(n)s (?:[ \t;]++|,[ ]++|(?=\n|\Z)) ){2,}+    # 1,2 3,4
      | (?: %(n)s [ ]*+;[ ]*+ %(n)s (?:[ \t,]++|(?=\n|\Z)) ){2,}+           # 1;2 3;4
      | (?: %(n)s [ ]++ %(n)s (?:[ ]*+[\t,;][ ]*+|(?=\n|\Z)) ){2,}+         # 1 2, 3 4
    ) \s*+
    """
    % _PARTS
)
_UNGROUPED_LINE = rb"\s*+%(n)s([ \t,;]++)%(n)s(?:\1%(n)s\1%(n)s)++[\s,;]*+" % _PARTS
# No matrix has a bracket, a negative number, or a number of ten or more.
_UNLIKE_STATES = rb"\(|-\d|(?<![\d.])(?<![eE]\+)\d\d|[eE]\+0?[1-9]"
_AS_SPACES = bytes.maketrans(b'(),;"', b"     ")


def are_pairs(text: bytes) -> bool:
    return bool(_PAIRS.fullmatch(text) and text.strip(b" \t\n,;"))


def could_be_matrix(numbers: bytes, states: int = 2) -> bool:
    if states < 10 and re.search(rb"[%d-9](?<![.\d].)" % states, numbers):
        return False
    return not re.search(_UNLIKE_STATES, numbers)


def applies(text: Text) -> bool:
    """Pairs of only 0 and 1 are left to be a matrix. One bad line does not hide the rest."""
    head = head_of(text.rows.text)
    if head.heading:
        return True
    body = text.rows.text[head.end :]
    pairs = body[: _end_of_pairs(text, body)]
    is_mostly_pairs = len(pairs) == len(body) or b"\n" in pairs.strip()
    # Lines above the pairs could be the size or the first rows of a drawing of states.
    states = text.header.states if head.lines else 2
    return is_mostly_pairs and not could_be_matrix(pairs, states)


def _end_of_pairs(text: Text, body: bytes) -> int:
    if b"\n" not in body.strip() and (re.fullmatch(_ONE_LINE, body) or _is_ungrouped(text, body)):
        return len(body)
    pairs = _PAIRS.match(body)
    assert pairs
    return pairs.end()


def _is_ungrouped(text: Text, body: bytes) -> bool:
    """It is one line of evenly spaced numbers, which with more states would be a row of them."""
    is_one_line = b"\n" not in body.strip()
    return is_one_line and text.header.states == 2 and bool(re.fullmatch(_UNGROUPED_LINE, body))


def read(text: Text) -> Pattern:
    source = text.header.source
    head = head_of(text.rows.text)
    rows = text.rows.without(0, head.end)
    heading = head.heading
    # Empty columns beside plain pairs do not make a spreadsheet.
    if heading and len(heading.names) > 2 and (heading.has_other_names or not are_pairs(rows.text)):
        pairs = spreadsheet.pairs_in(source, rows, heading)
        return listed(text.header, head.lines, pairs, is_row_first=heading.y < heading.x)
    if not rows.text:
        raise LifebatchError("there are no cells in the file, only a heading")
    end = _end_of_pairs(text, rows.text)
    if end < len(rows.text):
        source.line = rows.line_at(end)
        line = rows.text[end:].partition(b"\n")[0].decode()
        raise LifebatchError(f"{brief(line)!r} is not a pair of whole numbers")
    if _is_ungrouped(text, rows.text):
        source.warn("the line of numbers is read two at a time, as a list of cells")

    def whole(decimal: re.Match[bytes]) -> bytes:
        try:
            return number_arrays.whole(decimal[0])
        except LifebatchError:
            source.line = rows.line_at(decimal.start())
            raise

    spaced = rows.text.translate(_AS_SPACES)
    if marks_in(spaced, b".eE"):
        spaced = re.sub(DECIMAL, whole, spaced)
    pairs = number_arrays.integers(source, spaced).reshape(-1, 2)
    return listed(text.header, head.lines, pairs, is_row_first=_is_row_first(text, head))


def _is_row_first(text: Text, head: Head) -> bool:
    """A heading decides, even one in a comment. Only without any does the user's option."""
    noted = (heading_in(note.text.encode()) for note in text.notes)
    headings = [heading for heading in noted if heading and not heading.has_other_names]
    if head.heading:
        headings.append(head.heading)
    if headings:
        return any(heading.y < heading.x for heading in headings)
    return text.header.source.options.is_row_first
