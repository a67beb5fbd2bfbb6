"""A table's first rows, and which columns they offer for a role: a heading proposes, and its cells must agree."""

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import groupby, islice

from citelens.readers.lone_address import is_answers_address
from citelens.readers.table_choices import ROLES, QuestionError, listed
from citelens.readers.tables import dates
from citelens.readers.tables.engines import engine_named
from citelens.readers.tables.headings import (
    LOOSE,
    SURE,
    Meaning,
    is_engines_name,
    meanings,
    words_of,
)
from citelens.readers.tables.sheets import Cell, Row
from citelens.readers.tables.source_cells import has_address, sources_in
from citelens.readers.tables.values import flag, is_blank, kind_of_use, whole_number, words
from citelens.readers.text.errors import is_lost_value
from citelens.record.errors import InputError

TRIED = 30  # cells of a column
_LAST_PLACE = 200  # a higher rank is a site's, among all sites
_SCORE = re.compile(r"(?:not? )?(?:mention(?:ed)?|cited|present|absent|found|listed|linked|visible|partial)\W*", re.I)


class Sample:
    """`named` is what the user said. `taken` and `ranks` fill as columns are chosen, which narrows the offers."""

    def __init__(self, headings: list[str], sample: Sequence[Row], named: Mapping[str, str], name: str) -> None:
        self.name = name  # the sheet's
        self.headings, self.rows, self.named = headings, [row.cells for row in sample], named
        self.taken: dict[str, list[str]] = {role: self._find(name) for role, name in named.items() if name}
        self.ranks: dict[str, int] = {}

    def offers(self, role: str) -> list[tuple[str, Meaning]]:
        offers = ((name, each) for name in self.free() for each in meanings(name) if each.role == role)
        if role == "cited" and self.has_one_source_a_row():
            kinds = [name for name in self.free() if False in set(map(kind_of_use, self.cells(name)))]
            if kinds := [name for name in kinds if None not in map(flag, self.cells(name))]:
                return [(name, Meaning(role, SURE)) for name in kinds]
        return [(name, each) for name, each in offers if self._agrees(name, each)]

    def cells(self, heading: str, *, every: bool = False) -> list[Cell]:
        filled = (cell for row in self.rows if not is_blank(cell := row.get(heading, "")))
        return list(islice(filled, None if every else TRIED))

    def free(self) -> list[str]:
        return [each for each in self.headings if not any(each in names for names in self.taken.values())]

    def has_one_source_a_row(self) -> bool:
        headings = (
            self.taken.get("sources") or self.taken.get("site") or next(([name] for name, _ in self.offers("site")), [])
        )
        return len(headings) == 1 and all(len(sources_in(cell)) <= 1 for cell in self.cells(headings[0]))

    def question(self, role: str, question: str, options: Sequence[str] = ()) -> QuestionError:
        taken = {each: ", ".join(self.taken[each]) for each in ROLES if self.taken.get(each)}
        return QuestionError(question, role, options, self.headings, taken)

    def _agrees(self, heading: str, meaning: Meaning) -> bool:
        cells = self.cells(heading)

        def most(test: Callable[[Cell], object]) -> bool:
            return 2 * sum(bool(test(cell)) for cell in cells) > len(cells)

        match meaning.role:
            case _ if not cells:
                return meaning.rank != LOOSE
            # Under an engine's bare name, trackers keep whether it mentioned the brand.
            case "answer" if is_engines_name(heading) and most(lambda cell: _is_score(words(cell))):
                return False
            case "prompt" | "answer" | "claim":
                can_be_yes = meaning.rank == SURE and all(each.role != "shown" for each in meanings(heading))
                return most(
                    lambda cell: words(cell) and (can_be_yes or flag(cell) is None) and whole_number(cell) is None
                )
            case "sources" | "retrieved" | "site":
                # In a benchmark, "reference" is the expected answer.
                is_plain = words_of(heading) not in ("source", "reference", "ref")
                is_named = meaning.rank == SURE and is_plain and most(_names_sources)
                return (is_named or any(map(has_address, cells))) and not most(is_own_address)
            case "engine":
                return most(words) and (meaning.rank == SURE or any(map(_names_engine, cells)) or heading == "system")
            case "date":
                return most(lambda cell: any(dates.readings(words(cell))))
            case "cited":
                return self._can_flag_sources() and most(lambda cell: flag(cell) is not None)
            case "shown":
                return most(lambda cell: flag(cell) is not None)
            case "position":
                is_place = most(lambda cell: (number := whole_number(cell)) is not None and number <= _LAST_PLACE)
                return is_place and self.has_one_source_a_row()
            case "run" if words_of(heading).split()[0] in ("id", "sample"):  # more often each row's own
                return self.has_one_source_a_row() and self._is_of_answers(heading, in_blocks=True)
            case "run" if meaning.rank != SURE:
                return not self.has_one_source_a_row() or self._is_of_answers(heading)
            case "title":
                return self.has_one_source_a_row()
        return most(words)

    def _can_flag_sources(self) -> bool:
        """Beside a list, or beside "cited URL", "cited" says whether the user's own site was."""
        heading = words_of((self.taken.get("sources") or self.taken.get("site") or [""])[0])
        return self.has_one_source_a_row() and not heading.startswith("cited") and not heading.endswith("s")

    def _is_of_answers(self, heading: str, *, in_blocks: bool = False) -> bool:
        """A country or a file can be the source's. An answer's fills every row, and comes in blocks."""
        sources = (self.taken.get("sources") or self.taken.get("site") or [self.offers("site")[0][0]])[0]
        context = [each for role in ("prompt", "engine") for each in self.taken.get(role, ())]
        rows = [row for row in self.rows if row.get(sources)]
        keys = [(*(str(row.get(each)) for each in context), words(row.get(heading))) for row in rows]
        blocks = [key for key, _ in groupby(keys)]
        if not all(key[-1] for key in blocks):
            return False
        values: dict[str, str] = {}
        is_not_the_sources = any(
            values.setdefault(str(row[sources]), key[-1]) != key[-1] for row, key in zip(rows, keys, strict=True)
        )
        has_blocks = 2 * len(blocks) <= len(rows) and len(blocks) == len(set(blocks))
        return has_blocks or (is_not_the_sources and not in_blocks)

    def _find(self, name: str) -> list[str]:
        """The heading as it is written or nearly so, or several with commas between them."""
        for spelling in (str, words_of):
            if found := [each for each in self.headings if spelling(each) == spelling(name.strip())]:
                return found[:1]
        if "," in name:
            return [heading for each in name.split(",") for heading in self._find(each)]
        raise InputError(f"The table has no column “{name.strip()[:80]}”. It has {listed(self.headings, 'and')}.")


def _names_sources(cell: Cell) -> bool:
    if is_lost_value(words(cell)):
        return True
    return whole_number(cell) is None and flag(cell) is None and any(each.reference.title for each in sources_in(cell))


def _is_score(cell: str) -> bool:
    return flag(cell) is not None or _SCORE.fullmatch(cell) is not None


def _names_engine(cell: Cell) -> bool:
    return engine_named(words(cell)) is not None or words(cell).lower() in ("google", "bing")


def is_own_address(cell: Cell) -> bool:
    return isinstance(cell, str) and is_answers_address(cell)
