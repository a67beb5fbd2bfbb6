"""A PDF as blocks of runs."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from citelens.readers.reports.document import Block, Document, Run, without_start, words_of
from citelens.readers.reports.pdf_annotations import with_links
from citelens.readers.reports.pdf_file import TooLargeError, opened_pdf
from citelens.readers.reports.pdf_layout import Cell, Measures, Row, has_columns, measure, rows_of
from citelens.readers.reports.pdf_lines import LABEL, Line, lines_of, without_margins
from citelens.readers.reports.pdf_text import PageText, Piece, Typeface
from citelens.record.errors import InputError

MAX_PIECES = 300_000  # 500 pages of a report have a third of that

_UNSPACED = re.compile("[\u0e00-\u0e7f\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef]")
_JOINS_NEXT = re.compile(r"(?:\S[-‐‑–—/]|\s)$")
_STOP = re.compile(r"[.,;:!?)](?!\w)")
_CUT_MARKER = re.compile(r"\[[0-9]*+ [0-9]*+\]")  # by a narrow cell
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_UNREADABLE = re.compile("[\x00-\x08\x0e-\x1f\ufffd]")
_LARGE = 1.1  # of the size of the body
_SMALL = 0.88  # of the size of the words around


def pdf_document(data: bytes) -> Document:
    faces: dict[int, Typeface] = {}
    pages: list[list[Line]] = []
    loose: list[str] = []
    count = pictured = 0
    with opened_pdf(data) as reader:
        heights = [(float(page.mediabox.bottom), float(page.mediabox.top)) for page in reader.pages]
        for number, (page, height) in enumerate(zip(reader.pages, heights, strict=True)):
            drawn = PageText(page, faces)
            if (count := count + len(drawn.pieces)) > MAX_PIECES:
                raise TooLargeError(f"The PDF has more than the limit of {MAX_PIECES:,} pieces of text.")
            seen = [piece for piece in drawn.pieces if min(height) <= piece.y <= max(height) and _is_sane(piece)]
            pieces, unplaced = with_links(page, seen)
            pages.append(lines_of(pieces, number))
            loose += unplaced
            pictured += drawn.has_picture
        about = {key: str(reader.metadata[key]) for key in reader.metadata} if reader.metadata else {}
    pages, margins = without_margins(pages, heights)
    _refuse_unreadable("".join(line.text for lines in pages for line in lines), pictured)
    measures = measure(pages)
    rows = list(rows_of(pages, measures))
    return Document(
        "PDF",
        list(_Blocks(pages, rows, measures)),
        title=about.get("/Title"),
        makers=[about.get(key, "") for key in ("/Author", "/Creator", "/Producer")],
        fonts=[face.name for face in faces.values()],
        margins=margins,
        loose_links=loose,
        has_columns=has_columns(rows),
    )


def _is_sane(piece: Piece) -> bool:
    return abs(piece.left) + abs(piece.right) + piece.size < 1e6 and (piece.size == 0 or piece.size >= 1)


def _refuse_unreadable(text: str, pictured: int) -> None:
    advice = "Export the report from the engine again, as"
    if pictured and len(text) < 20 * pictured:
        raise InputError(f"The PDF is scanned, or holds only pictures of its pages. {advice} PDF or Word.")
    if not text:
        raise InputError(f"The PDF holds no text. {advice} PDF or Word.")
    if len(_UNREADABLE.findall(text)) > len(text) / 5:
        raise InputError(f"The PDF's fonts do not say which letters they draw. {advice} PDF or Word.")
    if len(_RIGHT_TO_LEFT.findall(text)) > len(text) / 5:
        raise InputError(
            f"The PDF is written from right to left, and does not keep the order of its words. {advice} Word."
        )


class _Blocks:
    def __init__(self, pages: Sequence[Sequence[Line]], rows: Sequence[Row], measures: Measures) -> None:
        self._rows = rows
        self._body = measures.size
        lines = [line for lines in pages for line in lines]
        self._headings = sorted({round(line.size) for line in lines if line.size > _LARGE * self._body}, reverse=True)
        self._marker_sizes = {
            round(piece.size, 1) for line in lines for piece in line.pieces if _is_raised(piece, line)
        }

    def __iter__(self) -> Iterator[Block]:
        return map(self._block, self._rows)

    def _block(self, row: Row) -> Block:
        if all(piece.is_code and not piece.link for cell in row for line in cell for piece in line.pieces):
            lines = sorted((line for cell in row for line in cell), key=lambda line: (-round(line.y), line.left))
            return Block("code", [Run(" ".join(line.text for line in lines), is_code=True)])
        if len(row) > 1:
            return Block("row", cells=[self._runs(cell) for cell in row])
        runs, size = self._runs(row[0]), row[0][0].size
        if size > _LARGE * self._body:
            return Block("heading", runs, level=min(self._headings.index(round(size)) + 1, 6))
        if not (runs[0].is_raised or runs[0].link) and (label := LABEL.match(words_of(runs[:4]))):
            return Block("item", without_start(runs, label.end()), number=int(label[1]) if label[1] else None)
        return Block("paragraph", runs)

    def _runs(self, lines: Cell) -> list[Run]:
        sizes: Counter[float] = Counter()
        for piece in (piece for line in lines for piece in line.pieces if piece.size and not piece.link):
            sizes[piece.size] += sum(map(str.isalpha, piece.text))
        size = next((size for size, letters in sizes.most_common(1) if letters), self._body)
        runs: list[Run] = []
        for line in lines:
            for index, piece in enumerate(line.pieces):
                is_small = 0 < piece.size < _SMALL * size
                # Alone on its line, a marker has no baseline to stand above.
                is_raised = _is_raised(piece, line) or (
                    is_small and line.size < _SMALL * size and round(piece.size, 1) in self._marker_sizes
                )
                run = Run(piece.text, piece.link, is_raised, is_small, piece.is_code)
                if index:
                    before = line.pieces[index - 1]
                    is_apart = piece.left - before.right > 0.15 * min(piece.size or size, before.size or size)
                    if (is_apart and _takes_space(runs[-1], run)) or (index == 1 and LABEL.fullmatch(before.text)):
                        runs.append(Run(" "))
                elif runs and _takes_space(runs[-1], run) and not _JOINS_NEXT.search(words_of(runs[-2:])):
                    runs.append(Run("\n"))
                runs.append(run)
        return runs


def _is_raised(piece: Piece, line: Line) -> bool:
    return 0 < piece.size < _SMALL * line.size and piece.y > line.y + 0.04 * line.size


def _takes_space(before: Run, after: Run) -> bool:
    """Chinese, Japanese and Thai have none between words, and the padding of code or a chip is none either."""
    if _UNSPACED.match(before.text[-1:]) or _UNSPACED.match(after.text):
        return False
    if before.link and before.link == after.link and _CUT_MARKER.fullmatch(f"{before.text} {after.text}"):
        return False
    if (before.is_raised or before.is_small) and _STOP.match(after.text):
        return False
    is_padding = before.is_code != after.is_code and (after.text[:1] in ".,;:)’" or before.text.endswith("("))
    return not is_padding
