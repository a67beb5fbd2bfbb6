"""Put a PDF's lines into paragraphs and table rows, across its pages. Most reports have no tags that say."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from citelens.readers.reports.pdf_lines import LABEL, Line

Cell = list[Line]
Row = list[Cell]  # a paragraph is a row of one cell

_CLOSES = re.compile(r"(?:[.!?:。！？：][\"”’)」]?|⁂)$")
_FIRST_WORD = re.compile(r"[!-\u2e7f\uac00-\ud7af]*+")
_MOST_OPEN = 40  # cells that a line may be under
_TALL, _WIDE = 3, 25  # lines and letters of a column of text, at least


@dataclass(frozen=True)
class Measures:
    size: float  # of the body's letters
    pitch: float  # from line to line, in ems
    right: float  # the margin


def measure(pages: Sequence[Sequence[Line]]) -> Measures:
    sizes: Counter[float] = Counter()
    pitches: Counter[float] = Counter()
    for lines in pages:
        for line in lines:
            # A long source list, in small print, must not pass for the body.
            sizes[round(line.size, 1)] += sum(len(p.letters) for p in line.pieces if not (p.link or p.is_code))
        for above, line in pairwise(sorted(lines, key=lambda line: line.rank)):
            if abs(above.size - line.size) < 0.1 and 0.9 < (pitch := (above.y - line.y) / line.size) < 2.6:
                pitches[round(pitch, 1)] += 1 if _CLOSES.search(_prose(above)) else 5
    rights = sorted(line.right for lines in pages for line in lines)
    pitch = pitches.most_common(1)[0][0] if pitches else 1.3
    return Measures(sizes.most_common(1)[0][0], pitch, rights[len(rights) * 97 // 100])


def rows_of(pages: Sequence[Sequence[Line]], measures: Measures) -> Iterator[Row]:
    rows: list[Row] = []
    headers: list[Row] = []
    for lines in pages:
        is_in_table = bool(rows) and len(rows[-1]) > 1
        found = _side_by_side(_stacks(_below(headers, lines) if is_in_table else lines, measures))
        if found and is_in_table and _continue_row(rows[-1], found[0]):
            del found[0]
        for index, row in enumerate(found):
            # One table can follow another with nothing between them.
            if not rows or len(row) != len(rows[-1]):
                headers = [*headers[-_MOST_OPEN:], row] if len(row) > 1 else []
            if index == 0 and rows and len(rows[-1]) == len(row) == 1:
                rows[-1][0] += row[0]
            else:
                rows.append(row)
    for row in rows:
        yield from [row] if len(row) > 1 else ([lines] for lines in _paragraphs(row[0], measures))


def has_columns(rows: Sequence[Row]) -> bool:
    """Whether running text stands side by side. A table opens with short headings, and is drawn row by row."""
    for above, row in pairwise([[], *rows]):
        if len(row) > 1 and len(above) > 1:
            first, last = row[0][0], above[-1][0]
            is_drawn_down = first.page == last.page and above[0][0].rank < first.rank < last.rank
            if is_drawn_down and _is_running(row[0]) and _is_running(above[-1]):
                return True
        elif sum(len(cell) >= _TALL and _is_running(cell) for cell in row) > 1:
            return True
    return False


def _is_running(cell: Cell) -> bool:
    return any(len(line.text) >= _WIDE for line in cell)


def _below(headers: Sequence[Row], lines: Sequence[Line]) -> Sequence[Line]:
    """A page repeats its table's header, and the rest of a row that was cut can stand close under it."""
    every = (sorted(line.text for cell in header for line in cell) for header in headers)
    words = next((each for each in every if sorted(line.text for line in lines[: len(each)]) == each), [])
    gone = [line.rank for line in lines[: len(words)]]
    return [replace(line, rank=line.rank - sum(rank < line.rank for rank in gone)) for line in lines[len(words) :]]


def _stacks(lines: Sequence[Line], measures: Measures) -> list[Cell]:
    """Lines that stand close under one another: a cell, or a paragraph or several."""
    drawn = sorted(lines, key=lambda line: line.rank)
    stacks: list[Cell] = []
    for line in lines:
        above = [stack for stack in stacks[-_MOST_OPEN:] if stack[-1].y > line.y + 1 and _overlap(stack, [line])]
        stack = min(above, key=lambda stack: stack[-1].y, default=None)
        if stack and _is_under(stack[-1], line, drawn, measures):
            stack.append(line)
        else:
            stacks.append([line])
    return stacks


def _is_under(above: Line, line: Line, drawn: Sequence[Line], measures: Measures) -> bool:
    size = max(above.size, line.size)
    if _is_markers(line):
        return above.y - line.y < 1.3 * measures.pitch * max(size, measures.size)
    # A table is drawn cell by cell, so a neighbour drawn between two lines puts them in different rows.
    if line.rank != above.rank + 1 and not _is_markers(above):
        for one, step in ((above, 1), (line, -1)):
            other = drawn[(one.rank + step) % len(drawn)]
            if not (_overlap([one], [other]) or _is_markers(other)) and abs(one.y - other.y) < 12 * size:
                return False
    pitch = (above.y - line.y) / max(size, measures.size if _is_markers(above) else 0) / measures.pitch
    if pitch <= 1.15:
        return True
    # A marker or a formula makes its line taller.
    is_taller = any(piece.size < 0.9 * size for each in (above, line) for piece in each.pieces)
    runs_on = not _CLOSES.search(_prose(above)) or line.text[0].islower()
    is_alike = abs(above.size - line.size) < 0.1 * size and line.rank - above.rank in (0, 1)
    return is_alike and (
        (pitch < 2.3 and runs_on and (is_taller or line.text[0].islower())) or (pitch < 1.3 and is_taller)
    )


def _is_markers(line: Line) -> bool:
    """Whether the line holds only what the margin cut from the end of a sentence."""
    return all(piece.link or not any(map(str.isalpha, piece.text)) for piece in line.pieces) and (
        any(piece.link or piece.is_small_number for piece in line.pieces)
        and "://" not in line.text
        and not LABEL.match(line.text)
    )


def _overlap(one: Cell, other: Cell) -> bool:
    return _left(one[-9:]) < _right(other[-9:]) and _left(other[-9:]) < _right(one[-9:])


def _left(cell: Cell) -> float:
    return min(line.left for line in cell)


def _right(cell: Cell) -> float:
    return max(line.right for line in cell)


def _side_by_side(stacks: Sequence[Cell]) -> list[Row]:
    rows: list[Row] = []
    floor = 0.0
    for stack in stacks:
        if rows and stack[0].y + 0.6 * stack[0].size > floor and len(rows[-1]) < _MOST_OPEN:
            # A cell can hold several paragraphs.
            if cell := next((cell for cell in rows[-1] if _overlap(cell, stack)), None):
                cell += stack
            else:
                rows[-1].append(stack)
            floor = min(floor, stack[-1].y)
        else:
            rows.append([stack])
            floor = stack[-1].y
    return [sorted(row, key=_left) for row in rows]


def _continue_row(row: Row, rest: Row) -> bool:
    """Give a row the part of it that fell on the next page, if `rest` is that."""
    columns = [[cell for cell in row if _overlap(cell, part)] for part in rest]
    if any(len(cells) != 1 for cells in columns):
        return False
    pairs = [(cells[0], part) for cells, part in zip(columns, rest, strict=True)]
    # A cell that opens in lower case goes on from the page before, unless its column's cells all open so.
    runs_on = any(part[0].text[0].islower() and cell[0].text[0].isupper() for cell, part in pairs)
    if not runs_on and pairs[0][0] is row[0]:
        return False
    for cell, part in pairs:
        cell += part
    return True


def _paragraphs(lines: Cell, measures: Measures) -> Iterator[Cell]:
    start = 0
    for index in range(1, len(lines)):
        if _opens_paragraph(lines[start], lines[index - 1], lines[index], measures):
            yield lines[start:index]
            start = index
    yield lines[start:]


def _opens_paragraph(first: Line, above: Line, line: Line, measures: Measures) -> bool:
    if _is_markers(line) and "/" not in line.text:
        return (
            not _is_markers(above)
            and above.right + (line.pieces[0].right - line.left) + 4 * above.size < measures.right
        )
    if _opens_with_chip(line) and not _is_address(above):
        return above.right + (line.pieces[0].right - line.left) + 4 * above.size < measures.right
    word = _FIRST_WORD.findall(line.text)[0]
    room = measures.right - above.right - 2 * above.size
    is_full = room < max(len(word) * (line.right - line.left) / len(line.text) * 1.2, 2 * line.size)
    if label := LABEL.match(" ".join(piece.text for piece in line.pieces[:2])):
        earlier = LABEL.match(" ".join(piece.text for piece in first.pieces[:2]))
        is_next = label[1] and earlier and earlier[1] and int(label[1]) == int(earlier[1]) + 1
        if not label[1] or is_next or not is_full or abs(line.left - above.left) > 2:
            return True
    is_inset = _is_markers(above) or _is_code(above) or _is_code(line)
    if abs(above.size - line.size) > 0.06 * line.size and not is_inset:
        return True
    if _is_code(above) and _is_code(line):
        return True
    is_closed = bool(_CLOSES.search(_prose(above)))
    if above.page != line.page and is_closed and not line.text[0].islower():
        return True
    if is_full:
        return is_closed and line.left < above.left - line.size and above is not first
    return is_closed or not line.text[0].islower() or "://" in line.text[:9]


def _opens_with_chip(line: Line) -> bool:
    """One that the margin cut from its sentence. Only ChatGPT's list opens with one of its own, the first."""
    first = line.pieces[0]
    return bool(first.link or first.is_small_number) and first.size < 0.9 * line.size and first.text.strip() != "1"


def _is_address(line: Line) -> bool:
    """Or the rest of one."""
    return "://" in line.text or " " not in line.text


def _is_code(line: Line) -> bool:
    return all(piece.is_code for piece in line.pieces)


def _prose(line: Line) -> str:
    """Without its markers."""
    return "".join(piece.text for piece in line.pieces if piece.size > 0.9 * line.size or not piece.size).rstrip()
