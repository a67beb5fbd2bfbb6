"""A table's cells under their headings, whatever file they came in."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, time
from itertools import chain, islice
from typing import NamedTuple

from citelens.readers.decoding import without_colours
from citelens.readers.tables.headings import LIKELY, LONGEST, roles_in
from citelens.record.errors import InputError

MOST_TITLE_ROWS = 20
MOST_COLUMNS = 2000

Cell = str | list[object] | dict[str, object]


class Row(NamedTuple):
    number: int  # as a spreadsheet counts them
    cells: dict[str, Cell]  # by heading; an empty one is left out
    fault: str | None = None
    other: object = None  # a line of JSON that is no row, but a reply or a saved record


class Sheet(NamedTuple):
    """`rows` can be read once. JSON has no row of headings, so there they are the keys of the first rows."""

    headings: list[str]
    rows: Iterator[Row]
    name: str = ""
    is_grid: bool = True


def cell_of(value: object) -> Cell:
    if isinstance(value, str):
        return without_colours(value).replace("\xa0", " ").replace("\u202f", " ").strip().strip("\ufeff\x1a\0")
    if isinstance(value, list | dict):
        return value
    if isinstance(value, float) and (value != value or value.is_integer()):
        return "" if value != value else str(int(value))
    if isinstance(value, bytes):
        return value.decode(errors="replace").strip()
    return "" if value is None else value.isoformat() if isinstance(value, date | time) else str(value)


def heading_row(rows: Sequence[Sequence[str]]) -> int:
    """Which of the first rows holds the headings: the first that names the most, else the first of full width."""
    rows = rows[: MOST_TITLE_ROWS + 1]
    filled = [sum(map(bool, row)) for row in rows]
    wide = [number for number, count in enumerate(filled) if 2 * count > max(filled)] or [0]
    named = {number: len(roles_in([each for each in rows[number] if len(each) <= LONGEST])) for number in wide}
    best = max(wide, key=lambda number: named[number])
    return best if named[best] > 1 or named[wide[0]] else next((each for each in wide if named[each]), wide[0])


def is_data(row: Sequence[Cell]) -> bool:
    """Headings hold no address. A table that opens with one has none, and its columns get numbers."""
    return sum(map(bool, row)) > 1 and any("://" in str(cell) for cell in row)


def sheet_of(grid: Iterable[Sequence[object]], name: str = "") -> Sheet | None:
    """None if there is nothing in it. Title rows, empty rows and repeats of the headings are passed over."""
    cells = ((number, [cell_of(each) for each in row]) for number, row in enumerate(grid, 1) if any(row) or 0 in row)
    filled = ((number, row) for number, row in cells if any(row) and not _is_fence(row))
    first = list(islice(filled, MOST_TITLE_ROWS + 1))
    if not first:
        return None
    at = heading_row([[str(each) for each in row] for _, row in first])
    is_named = len(roles_in(list(map(str, first[at][1])), LIKELY)) > 1
    if is_data(first[at][1]) or (is_data(first[0][1]) and not is_named):
        first, at = [(0, [""] * max(len(row) for _, row in first)), *first], 0
    written = first[at][1]
    while len(written) > MOST_COLUMNS and not written[-1]:
        written.pop()
    if len(written) > MOST_COLUMNS:
        raise InputError(f"The table has more than the limit of {MOST_COLUMNS:,} columns.")
    headings = _distinct([" ".join(str(each).split()) for each in written])
    rest = chain(first[at + 1 :], filled)
    rows = (_row(number, row, headings) for number, row in rest if row != written)
    return Sheet(headings, rows, name)


def _is_fence(row: Sequence[Cell]) -> bool:
    """Around a table that was copied from a chat."""
    return isinstance(row[0], str) and row[0].startswith("```") and "\n" not in row[0] and not any(row[1:])


def _row(number: int, cells: list[Cell], headings: list[str]) -> Row:
    if any(cells[len(headings) :]):
        return Row(number, {}, f"The row has more cells than the table's {len(headings)} headings.")
    return Row(number, {heading: cell for heading, cell in zip(headings, cells, strict=False) if cell})


def _distinct(headings: list[str]) -> list[str]:
    seen: Counter[str] = Counter()
    named = []
    for number, heading in enumerate(headings, 1):
        heading = heading or f"Column {number}"
        seen[heading] += 1
        named.append(heading if seen[heading] == 1 else f"{heading} ({seen[heading]})")
    return named
