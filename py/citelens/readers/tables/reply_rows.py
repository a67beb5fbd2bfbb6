"""A table with a vendor's reply in each row. Its columns alone don't say which sources are cited, or where."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress

from citelens.readers.api.fields import Json, child
from citelens.readers.tables.sheets import Cell, Row
from citelens.readers.tables.source_cells import literal
from citelens.readers.vendors.flattened import nested, vendor_of

# Vendors' keys that are headings in people's own tables too.
_ANYONES = {"ai_overview", "answer_html", "answer_text_markdown", "content", "links_attached", "response"}
_TRIED = 20  # rows
_WHOLE_FLOAT = re.compile(r"[0-9]{1,15}\.0")  # in a column of numbers with a blank


def vendor_in(headings: Sequence[str], sample: Sequence[Row]) -> str | None:
    if not headings:  # every row is a reply already
        return next(filter(None, (vendor_of(nested(child(row.other))) for row in sample[:_TRIED])), None)
    rows = ({key: cell for key, cell in row.cells.items() if key not in _ANYONES} for row in sample[:_TRIED])
    return next(filter(None, (vendor_of(_reply(cells, headings)) for cells in rows if cells)), None)


def as_reply(row: Row, headings: Sequence[str]) -> Row:
    return row if row.other is not None else row._replace(other=_reply(row.cells, headings))


def _reply(cells: dict[str, Cell], headings: Sequence[str]) -> Json:
    # Bright Data's mark is there though its cell is empty.
    has_mark = "links_attached" in headings and ("answer_text" in headings or "answer_text_markdown" in headings)
    marks = {"links_attached": None, "prompt": ""} if has_mark else {}
    return nested(marks | {key: _value(cell) for key, cell in cells.items() if cell != ""})


def _value(cell: Cell) -> object:
    if not isinstance(cell, str):
        return cell
    if cell.startswith(("[", "{")) and isinstance(value := literal(cell), list | dict):
        with suppress(TypeError, ValueError, RecursionError):  # Python can write what no reply holds
            json.dumps(value)
            return value
    if _WHOLE_FLOAT.fullmatch(cell):
        return cell[:-2]
    return cell.lower() == "true" if cell.lower() in ("true", "false") else cell
