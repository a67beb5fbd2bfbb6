"""Which words a citation stands for. docs/reference/record.md gives the rule with examples."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import islice

from citelens.text.sentences import Span, sentences, trim, without_marks

_LINE = re.compile(r"[^\n]+")
_WORD = re.compile(r"[^\W_]")
_PAGE_CELL = re.compile(r"[^\t]+")
_MARKDOWN_CELL = re.compile(r"(?:\\\||[^|])+")
# "Source:" and its like only introduce a citation, which is for the words before them.
_SOURCE_WORD = (
    r"(?:(?:data )?sources?|references?|refs?|citations?|links?|quellen?|fuentes?|fontes?|fonti|bron(?:nen)?"
    r"|источники?|出典|参考|来源|來源|출처)"
)
_POINTER = re.compile(rf"[\s(\[（*_]*+{_SOURCE_WORD}[*_]*+(?:\s?[:：]|[\d\W_]*+$)", re.IGNORECASE)
_UNSPACED = re.compile(r"\S+")
_LONGEST_POINTER = 5  # words before the citation; more would be a statement
_EMPHASIS = re.compile(r"(\*\*|__|`)(?=\S)(.{1,500}?)(?<=\S)\1")


class ClaimFinder:
    """Finds claims in one answer's text. `chips` holds the place of every chip and marker, but not of links."""

    def __init__(self, text: str, chips: Iterable[int]) -> None:
        self._text = text
        self._chips = sorted(chips)
        self._lines = [line.span() for line in _LINE.finditer(text) if _WORD.search(line[0]) or "|" in line[0]]
        self._sentences: dict[Span, list[Span]] = {}
        self._cells: dict[Span, list[Span]] = {}
        self._closings: dict[int, Span | None] = {}
        self._tables: dict[int, Span] = {}

    def for_chip(self, at: int) -> Span | None:
        """The claim of a chip or marker, which follows the words that it backs. None if the text has no words."""
        index = self._line_at(at)
        if index is None:
            return None
        line = self._lines[index]
        if index and self._is_pointer(line, at):
            return self._closing(index - 1)
        if at > line[1] and self._is_row(line):
            return self._table_ending_at(index)
        block = self._block(line, at)
        if block is None:
            return trim(self._text, *line)
        spans = self._split(block)
        if not spans:
            return None
        last = _sentence_before(spans, at)
        closes = last == len(spans) - 1 and not _WORD.search(self._text, min(at, block[1]), block[1])
        if last and self._is_pointer(spans[last], at):
            spans, last, closes = spans[:last], last - 1, last == len(spans) - 1
        first = last
        if closes:
            first = self._first_uncited(spans)
            if first == 0 and self._is_row(line):
                return trim(self._text, self._first_uncited_cell(line, block), spans[last][1])
        return spans[first][0], spans[last][1]

    def for_link(self, at: int) -> Span | None:
        """The sentence in which a link's text starts."""
        index = self._line_at(at)
        if index is None:
            return None
        line = self._lines[index]
        spans = self._split(self._block(line, at + 1) or line)
        if not spans:
            return None
        own = _sentence_before(spans, at + 1)
        if self._is_pointer(spans[own], at) and (own or (index and not self._is_row(line))):
            return spans[own - 1] if own else self._closing(index - 1)
        return spans[own]

    def _is_pointer(self, span: Span, at: int) -> bool:
        if not _POINTER.match(self._text, *span) or self._is_row(span):
            return False
        words = _UNSPACED.finditer(self._text, span[0], min(at, span[1]))
        return next(islice(words, _LONGEST_POINTER, None), None) is None

    def _closing(self, index: int) -> Span | None:
        """The claim of a chip that would close this line."""
        asked = index
        while index and index not in self._closings and self._is_pointer(self._lines[index], self._lines[index][0]):
            index -= 1
        if index not in self._closings:
            line = self._lines[index]
            self._closings[index] = self._table_ending_at(index) if self._is_row(line) else self.for_chip(line[1])
        self._closings[asked] = self._closings[index]
        return self._closings[asked]

    def _line_at(self, at: int) -> int | None:
        return max(bisect_right(self._lines, at, key=lambda line: line[0]) - 1, 0) if self._lines else None

    def _is_row(self, line: Span) -> bool:
        return bool(self._cells_of(line))

    def _cells_of(self, line: Span) -> list[Span]:
        if line not in self._cells:
            words = self._text[line[0] : line[1]]
            cell = _MARKDOWN_CELL if words.lstrip().startswith("|") else _PAGE_CELL if "\t" in words.lstrip() else None
            self._cells[line] = [each.span() for each in cell.finditer(self._text, *line)] if cell else []
        return self._cells[line]

    def _table_ending_at(self, index: int) -> Span:
        if index in self._tables:
            return self._tables[index]
        first = index
        while first and self._is_row(self._lines[first - 1]) and self._lines[first - 1][1] + 1 == self._lines[first][0]:
            first -= 1
        self._tables[index] = trim(self._text, self._lines[first][0], self._lines[index][1])
        return self._tables[index]

    def _block(self, line: Span, at: int) -> Span | None:
        """The paragraph or table cell that holds `at`; None for a cell without words, which speaks for its row."""
        cells = self._cells_of(line)
        if not cells:
            return without_marks(self._text, *line)
        cell = cells[max(bisect_right(cells, at, key=lambda each: each[0]) - 1, 0)]
        return cell if at <= cell[1] and _WORD.search(self._text, *cell) else None

    def _split(self, block: Span) -> list[Span]:
        if block not in self._sentences:
            self._sentences[block] = _join_wordless(self._text, sentences(self._text, *block, cited_at=self._chips))
        return self._sentences[block]

    def _first_uncited(self, spans: list[Span]) -> int:
        """A chip that closes a block reaches back to the last sentence that has a chip of its own."""
        earlier = bisect_right(self._chips, spans[-1][0]) - 1
        if earlier < 0 or self._chips[earlier] <= spans[0][0]:
            return 0
        return min(_sentence_before(spans, self._chips[earlier]) + 1, len(spans) - 1)

    def _first_uncited_cell(self, row: Span, cell: Span) -> int:
        """A cell alone seldom names its subject, so its claim reaches back likewise over the cells before it."""
        earlier = bisect_left(self._chips, cell[0]) - 1
        cited_until = self._chips[earlier] if earlier >= 0 else -1
        cells = self._cells_of(row)
        return cells[bisect_right(cells, cited_until, key=lambda each: each[0])][0]


def readable(words: str) -> str:
    """A claim's words for display: on one line, without Markdown's emphasis marks."""
    words = words.strip("|").replace("\t", " | ")
    return " ".join((_EMPHASIS.sub(r"\2", words) if "**" in words or "__" in words or "`" in words else words).split())


def _sentence_before(spans: list[Span], at: int) -> int:
    return max(bisect_left(spans, at, key=lambda span: span[0]) - 1, 0)


def _join_wordless(text: str, spans: list[Span]) -> list[Span]:
    """A stray stop or emoji belongs to the sentence before it."""
    joined: list[Span] = []
    for span in spans:
        if joined and not _WORD.search(text, *span):
            joined[-1] = (joined[-1][0], span[1])
        else:
            joined.append(span)
    return joined
