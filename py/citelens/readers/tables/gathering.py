"""Rows into groups, each of which holds all the rows of its answers. They need not be next to each other."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

from citelens.readers.references import stable_id, tidy
from citelens.readers.table_choices import Choices, Group, QuestionError, listed
from citelens.readers.tables import dates, own_table, reply_rows
from citelens.readers.tables.columns import Layout, layouts_of, taken_in
from citelens.readers.tables.engines import engine_named
from citelens.readers.tables.headings import meanings, words_of
from citelens.readers.tables.objects import SAMPLE
from citelens.readers.tables.sheets import Row, Sheet
from citelens.readers.tables.source_cells import has_address
from citelens.readers.tables.values import Entry, is_blank, is_ranking, whole_number, words
from citelens.record.errors import InputError

# Takes each entry's key and JSON, and gives the entries of each key together, in the order of the keys' first rows.
Grouper = Callable[[Iterable[tuple[str, str]]], Iterable[Sequence[str]]]

_CONTEXT = ("id", "prompt", "engine", "model", "run", "answer", "date")  # the same in each row of an answer
_FOOTER = re.compile(
    r"(?:(?:grand |sub)?totals?|sum|summe|gesamt)\W*+$|(?:exported|generated) (?:by|on|at|from)\b", re.I
)
_OF_A_SOURCE = ("sources", "site", "retrieved")
_BRAND = re.compile(r"(?:(?:target|tracked) )?(?:brand|competitor|entity|company)(?: name)?")
_STATUS = re.compile(r"(?:(?:run|request|response) )?status")
_FAILED = re.compile(r"(?:api[ _])?(?:error|failed|failure|timeout|timed[ _]out|blocked|rate[ _]limited)\b", re.I)
_SPEAKER = re.compile(r"(?:(?:message|author) )?role|speaker|sender")
_ASKERS, _HELPERS = ("user", "human"), ("system", "developer", "tool", "function")
_COUNT = re.compile(r"(?:n|num|no|number|total)(?: of)? (?:citations|sources)|(?:citation|source)s? count|citations")


class Part(NamedTuple):
    """A group, or a row that can't be read."""

    place: str  # its first row, after its sheet's name if there are several
    group: Group | None
    fault: str | None = None


def in_memory(entries: Iterable[tuple[str, str]]) -> Iterable[Sequence[str]]:
    groups: dict[str, list[str]] = {}
    for key, entry in entries:
        groups.setdefault(key, []).append(entry)
    return groups.values()


def parts_of(sheets: Sequence[Sheet], choices: Choices, grouper: Grouper = in_memory) -> Iterator[Part]:
    """Every question is asked before the first part is given."""
    tables = _tables(sheets, choices)
    if choices.review and any(table.has_choices for table in tables):
        headings = list(dict.fromkeys(heading for table in tables for heading in table.sheet.headings))
        review = QuestionError("Are these the right columns?", "", (), headings, _taken(tables, sheets))
        review.sheets = [sheet.name for sheet in sheets] * (len(sheets) > 1)
        raise review
    order = _DateOrder(choices.day_first)
    entries = (each for table in tables for each in table.entries(order, is_alone=len(tables) == 1))
    about = ""
    for group in grouper(entries):
        about = about or json.dumps({"columns": _taken(tables, sheets), "day_first": order.settled()})[:-1]
        place, fault, _ = group[0].split("\n", 2)
        rows = ",".join(each.rpartition("\n")[2] for each in group)
        yield Part(place, None, fault) if fault else Part(place, Group(f'{about}, "entries": [{rows}]}}'.encode()))
    if not about:
        raise InputError("The table has headings, but no rows.")


def _taken(tables: Sequence["_Table"], sheets: Sequence[Sheet]) -> dict[str, str]:
    roles = dict.fromkeys(role for table in tables for role in table.taken)
    taken = {role: ", ".join(dict.fromkeys(x.taken[role] for x in tables if role in x.taken)) for role in roles}
    return taken | ({"sheet": ", ".join(table.sheet.name for table in tables)} if len(sheets) > 1 else {})


class _DateOrder:
    """One date such as 25/12/2026 shows the order of all in the table."""

    def __init__(self, day_first: bool | None) -> None:
        self._given = day_first
        self._examples: dict[bool | None, str] = {}

    def see(self, cell: str, place: str) -> None:
        day_first, month_first = dates.readings(cell)
        if day_first != month_first:
            self._examples.setdefault(
                None if day_first and month_first else bool(day_first), f"“{cell}” in row {place}"
            )

    def settled(self) -> bool:
        examples = self._examples
        if self._given is not None or None not in examples:
            return bool(self._given)
        if (True in examples) != (False in examples):
            return True in examples
        both = f" The table has both {examples[True]} and {examples[False]}." if True in examples else ""
        raise QuestionError(f"Does the day or the month come first in {examples[None]}?{both}", "day_first")


class _Table:
    def __init__(self, sheet: Sheet, layouts: list[Layout], named: Mapping[str, str], speaker: str = "") -> None:
        self.sheet, self.taken = sheet, taken_in(layouts)
        self._layouts, self._named, self._speaker = layouts, named, speaker
        self.is_own = own_table.is_own(sheet.headings)
        self.has_choices = bool(layouts) and not self.is_own
        self._known = set(sheet.headings)
        self._brand, self._count, self._status = (
            next((each for each in sheet.headings if pattern.fullmatch(words_of(each))), "")
            for pattern in (_BRAND, _COUNT, _STATUS)
        )
        if self.is_own:
            self.taken = own_table.TAKEN

    def entries(self, order: _DateOrder, *, is_alone: bool) -> Iterator[tuple[str, str]]:
        above: list[Entry] = [{} for _ in self._layouts]
        brands: list[set[str]] = [set() for _ in self._layouts]
        asked = ""
        for row in self.sheet.rows:
            place = str(row.number) if is_alone else f"{row.number} of {' '.join(self.sheet.name.split())}"
            head = f"{place}\n"
            speaker = words(row.cells.get(self._speaker)).lower() if self._speaker else ""
            if fault := row.fault or self._fault(row):
                yield head, f"{head}{tidy(fault)}\n"
            elif row.other is not None:
                yield head, f"{head}\n{json.dumps({'other': row.other}, default=str)}"
            elif speaker in _ASKERS:
                asked = " ".join(words(row.cells.get(each)) for each in self._layouts[0].columns.get("answer", ()))
            elif speaker not in _HELPERS:
                for index, layout in enumerate(self._layouts):
                    if entry := self._entry(row, layout, above[index]):
                        entry = {"prompt": asked, **entry} if asked else entry
                        # A tracker repeats an answer for each brand that it looks for in it.
                        brand = words(row.cells.get(self._brand))
                        if brand and entry == above[index] and brand not in brands[index]:
                            brands[index].add(brand)
                            continue
                        above[index], brands[index] = entry, {brand}
                        order.see(entry.get("date") or entry.get("answered_at", ""), place)
                        yield self._key(entry), f"{head}\n{json.dumps(entry, default=str)}"

    def _fault(self, row: Row) -> str | None:
        """A row of JSON can have keys that the first rows lacked. Its sources must not be lost."""
        if self.sheet.is_grid or row.other is not None:
            return None
        for heading in row.cells.keys() - self._known:
            self._known.add(heading)
            for role in (each.role for each in meanings(heading)[:1] if not each.rank):
                if role not in self.taken and role not in self._named:
                    self._layouts = [each._replace(columns={**each.columns, role: [heading]}) for each in self._layouts]
                    self.taken = taken_in(self._layouts)
        wanted = (
            name
            for each in self._layouts
            for role in ("answer", "error", *_OF_A_SOURCE)
            for name in each.columns.get(role, ())
        )
        return None if any(name in row.cells for name in wanted) else "The row lacks the columns that the others have."

    def _entry(self, row: Row, layout: Layout, above: Entry) -> Entry | None:
        entry: dict[str, Any] = {}
        for role, headings in layout.columns.items():
            cells = [row.cells.get(heading, "") for heading in headings]
            if role in ("sources", "retrieved"):
                value: object = cells[0] if len(cells) == 1 else cells if any(cells) else ""
            else:
                value = " ".join(filter(None, map(words, cells))) if role != "site" else cells[0]
            if role == "date" and len(cells) > 1:
                value = str(value).replace("T00:00:00 ", " ") if words(cells[0]) else ""
            if value and (self.is_own or not isinstance(value, str) or not is_blank(value)):
                entry[role] = value
        if self.is_own:
            return {**entry, "is_own": True} if own_table.is_row(entry) else None
        if not entry or (self.sheet.is_grid and _is_footer(entry)) or is_ranking(entry.get("engine")):
            return None
        if len(self._layouts) == 1 and "answer" in layout.columns and not entry.keys() & _OF_A_SOURCE:
            self._say_why_no_sources(row, entry)
        if "cited" in layout.columns:
            entry.setdefault("cited", "0")
        if self.sheet.is_grid and above and _goes_on(entry, layout, above):
            is_same = all(entry.get(role, above.get(role)) == above.get(role) for role in _CONTEXT)
            shared = _CONTEXT if is_same else ("prompt", "date", "run")
            entry = {role: above[role] for role in shared if role in above} | entry | {"goes_on": is_same}
        elif len(self._layouts) > 1 and not entry.keys() & {"answer", *_OF_A_SOURCE}:
            return None  # this engine was not asked
        if "engine" not in entry and (engine := layout.engine or engine_named(self.sheet.name)):
            entry["engine"] = engine
        return entry

    def _say_why_no_sources(self, row: Row, entry: dict[str, Any]) -> None:
        if _FAILED.match(status := words(row.cells.get(self._status))):
            entry.setdefault("error", f"{status} {entry.get('answer', '')}")
            entry.pop("answer", None)
        elif "answer" in entry and (count := whole_number(row.cells.get(self._count))):
            entry["count"] = count

    def _key(self, entry: Entry) -> str:
        if self.is_own:
            return stable_id("", *own_table.key_of(entry))
        # Scripts stamp each citation's row with its own second, so only the day counts here.
        days = [time and time[:10] for time in dates.readings(entry.get("date", ""))]
        return stable_id("", *(entry.get(role) for role in _CONTEXT[:-1]), days if any(days) else entry.get("date"))


def _is_footer(entry: Entry) -> bool:
    if "answer" in entry or not any(_FOOTER.match(entry.get(role, "")) for role in ("prompt", "date", "engine", "id")):
        return False
    return not any(has_address(entry.get(role)) for role in _OF_A_SOURCE)


def _goes_on(entry: Entry, layout: Layout, above: Entry) -> bool:
    """A row with a blank prompt is under the prompt above it, as merged cells leave it.

    So is a source's row that repeats all but a long answer, which scripts write only once.
    """
    if "answer" in above and "answer" not in entry and "prompt" in entry and entry.keys() & {"sources", "site"}:
        return all(entry.get(role) == above.get(role) for role in _CONTEXT if role != "answer")
    lead = "prompt" if "prompt" in layout.columns else "answer" if "answer" in layout.columns else "id"
    if lead in entry or not entry.keys() & {"answer", *_OF_A_SOURCE}:
        return False
    is_other_engine = any(role in entry and entry[role] != above.get(role) for role in ("engine", "model", "run"))
    return is_other_engine or all(entry.get(role, above.get(role)) == above.get(role) for role in ("answer", "id"))


def _tables(sheets: Sequence[Sheet], choices: Choices) -> list[_Table]:
    names = [sheet.name for sheet in sheets]
    if not sheets:
        raise InputError("The table is empty.")
    if choices.sheet is not None and any(names):
        sheets = [each for each in sheets if each.name.casefold() == choices.sheet.casefold()]
        if not sheets:
            raise InputError(f"The workbook has no sheet “{choices.sheet[:80]}”. It has {listed(names, 'and')}.")
    tables, errors = [], []
    for sheet in sheets:
        try:
            tables.append(_table(sheet, choices))
        except InputError as error:
            errors.append((sheet.name, error))
    # A sheet whose columns tie holds answers as surely as one that could be read.
    rivals = [name for name, error in errors if isinstance(error, QuestionError) and error.options]
    # So does one with the sources that the answers' own sheet lacks.
    if apart := [name for name, error in errors if isinstance(error, QuestionError) and "sources" in error.taken]:
        rivals += apart * any("sources" not in table.taken for table in tables)
    holding = [name for name in names if name in rivals or any(name == table.sheet.name for table in tables)]
    engines = {engine_named(name) for name in holding}
    is_one_each = not rivals and None not in engines and len(engines) == len(holding)
    if (len(holding) > 1 and not is_one_each) or (not holding and len(sheets) > 1):
        raise QuestionError(
            f"Which sheet holds the answers: {listed(holding or names)}? Sheets are not joined.",
            "sheet",
            holding or names,
        )
    if not tables:
        raise next(error for name, error in errors if name in holding or not holding)
    return tables


def _table(sheet: Sheet, choices: Choices) -> _Table:
    if own_table.is_own(sheet.headings):
        return _Table(sheet, [Layout(own_table.columns_in(sheet.headings))], {})
    sample = list(islice(sheet.rows, SAMPLE))
    if vendor := reply_rows.vendor_in(sheet.headings, sample):
        rows = (reply_rows.as_reply(row, sheet.headings) for row in chain(sample, sheet.rows))
        table = _Table(sheet._replace(rows=rows), [], {})
        table.taken = {"answer": f"{vendor}'s reply"}
        return table
    layouts = layouts_of(sheet.headings, sample, choices.columns, sheet.name)
    speaker = "" if "prompt" in layouts[0].columns else _speakers_column(sheet.headings, sample)
    return _Table(sheet._replace(rows=chain(sample, sheet.rows)), layouts, choices.columns, speaker)


def _speakers_column(headings: Sequence[str], sample: Sequence[Row]) -> str:
    """A chat's log has a row for each message, and the user's is the prompt of the next."""
    for heading in (each for each in headings if _SPEAKER.fullmatch(words_of(each))):
        if {words(row.cells.get(heading)).lower() for row in sample} & {"assistant", "ai", "bot", "model", "gpt"}:
            return heading
    return ""
