"""The two forms of text that are only a drawing: a run's own, and anyone else's."""

from lifebatch.core import PLANE
from lifebatch.errors import LifebatchError
from lifebatch.formats.header import Header, Origin
from lifebatch.formats.plaintext import coordinates
from lifebatch.formats.plaintext.lines import Rows, Text
from lifebatch.formats.plaintext.marks import DrawnCells, RowError, live_mark_in, read_drawing
from lifebatch.patterns import Form, Hint, Pattern


def read_own(text: Text) -> Pattern:
    header = text.header
    drawing = draw(header, text.rows)
    grid = header.topology.box if header.topology else None
    if grid:
        if drawing.box.height < grid.height:
            # If dead cells were written as spaces, an editor may have trimmed whole rows away.
            drawing = draw(header, text.rows, keep_empty_rows=True)
        is_cut = drawing.last_width < grid.width and not header.source.data.endswith(b"\n")
        if drawing.box.width > grid.width or drawing.box.height != grid.height or is_cut:
            raise LifebatchError(
                f"the drawing is {drawing.box.size_text}, cut short or edited, "
                f"but the file states a {grid.size_text} grid"
            )
    return _pattern(text, drawing)


def read(text: Text) -> Pattern:
    drawing = draw(text.header, text.rows)
    if coordinates.are_pairs(text.rows.text):
        text.header.source.warn(
            "pairs of 0 and 1 are read as a matrix; for a list of cells, put 'x,y' above"
        )
    if not drawing.box:
        raise LifebatchError("there are no cells in the file, only comments")
    return _pattern(text, drawing)


def _pattern(text: Text, drawing: DrawnCells) -> Pattern:
    """A drawing is a whole board, unless it states a grid or is a shape as LifeWiki gives them."""
    header = text.header
    text.rows.warn_of_gap(header.source, drawing.gap)
    is_named_cells = header.source.name.lower().endswith((".cells", ".cells.gz"))
    looks_like_lifewiki = is_named_cells or any(note.mark == "!" for note in text.notes)
    is_cropped = drawing.grid.bounds == drawing.box
    is_shape = header.topology or (looks_like_lifewiki and is_cropped)
    form = Form.SHAPE if is_shape else Form.BOARD
    hint = Hint(form, drawing.box.moved(*text.corner), has_position=header.topology == PLANE)
    origin = Origin.CORNER if header.is_opened else Origin.UNPLACED
    return header.pattern(drawing.grid.moved(*text.corner), hint, origin)


def draw(
    header: Header, rows: Rows, *, keep_empty_rows: bool = False, keep_gaps: bool = False
) -> DrawnCells:
    source = header.source
    mark = live_mark_in(rows.text, source.options)
    if mark and mark.encode() not in rows.text:
        if header.is_opened:  # A run's own file, such as a golden one, has the usual marks.
            mark = None
        else:
            source.warn(f"no cell is marked {mark!r}, so all are dead")
    try:
        return read_drawing(
            rows.text, mark, header.states, keep_empty_rows=keep_empty_rows, keep_gaps=keep_gaps
        )
    except RowError as error:
        source.line = rows.line_of(error.row)
        raise LifebatchError(str(error)) from None
