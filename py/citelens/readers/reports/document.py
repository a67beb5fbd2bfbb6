"""What a PDF and a Word file have in common: blocks of styled runs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

PICTURE = "[…]"  # stands for a picture within a sentence, as Gemini's formulas are


class Run(NamedTuple):
    """A line break in `text` is one that the margin made. `link` is an address, or "#name" within the file."""

    text: str
    link: str | None = None
    is_raised: bool = False
    is_small: bool = False  # beside the words around it
    is_code: bool = False
    note: str | None = None  # the footnote that it refers to


@dataclass
class Block:
    """`level` is a heading's rank, and `number` what an item of a numbered list shows."""

    kind: Literal["paragraph", "heading", "item", "code", "row"]
    runs: list[Run] = field(default_factory=list)
    level: int = 0
    number: int | None = None
    cells: list[list[Run]] = field(default_factory=list)

    @property
    def text(self) -> str:
        return " ".join(words_of(self.runs).replace("\u200b", "").split())


@dataclass
class Document:
    noun: str  # what messages call the file
    blocks: list[Block]
    title: str | None = None
    makers: Sequence[str] = ()  # its author, and the programs that wrote it
    fonts: Sequence[str] = ()
    margins: Sequence[str] = ()  # its headers and footers
    notes: dict[str, list[Run]] = field(default_factory=dict)
    loose_links: Sequence[str] = ()  # those that cover no text
    has_columns: bool = False  # of running text, which its blocks have as a table's cells

    def runs(self) -> Iterator[Run]:
        for block in self.blocks:
            for runs in (block.runs, *block.cells):
                yield from runs


def words_of(runs: Sequence[Run]) -> str:
    return "".join(run.text for run in runs)


def without_start(runs: list[Run], length: int) -> list[Run]:
    for index, run in enumerate(runs):
        if len(run.text) > length:
            return [run._replace(text=run.text[length:]), *runs[index + 1 :]]
        length -= len(run.text)
    return []
