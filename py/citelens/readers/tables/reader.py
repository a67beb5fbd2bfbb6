"""A whole table in memory: its answers, or some of its columns."""

import io
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, islice

from citelens.readers.draft import make_record
from citelens.readers.given import Given
from citelens.readers.references import tidy
from citelens.readers.table_choices import Choices
from citelens.readers.tables import files, objects
from citelens.readers.tables.columns import column_for
from citelens.readers.tables.gathering import Part, parts_of
from citelens.readers.tables.records import read_group
from citelens.readers.tables.sheets import Sheet
from citelens.readers.tables.values import words
from citelens.record import Gap, Origin, Record
from citelens.record.errors import InputError


def read(given: Given) -> list[Record]:
    return _records(sheets_of(given.content), given.choices, given.url, given.captured_at)


def read_values(values: Iterable[object], given: Given) -> list[Record]:
    return _records([objects.sheet_of_values(values)], given.choices, given.url, given.captured_at)


def sheets_of(content: bytes | str) -> list[Sheet]:
    """The headings and rows of CSV, TSV, XLSX, JSON Lines or Parquet. Empty for text that is no table."""
    if isinstance(content, bytes):
        return files.sheets_in(io.BytesIO(content), io.BytesIO())
    return files.sheets_of_text(line.lstrip("\ufeff") for line in io.StringIO(content, newline=""))


def read_column(content: bytes | str, role: str, heading: str | None = None) -> list[str] | None:
    """The filled cells of the first column with this role or heading, if there is one.

    Raises `QuestionError` if several columns could be it.
    """
    for sheet in sheets_of(content):
        sample = list(islice(sheet.rows, objects.SAMPLE))
        if found := column_for(role, sheet.headings, sample, heading):
            cells = []
            for row in chain(sample, sheet.rows):
                if row.fault:
                    raise InputError(f"Row {row.number}: {row.fault}")
                cells.append(words(row.cells.get(found)))
            return list(filter(None, cells))
    return None


def _records(sheets: Sequence[Sheet], choices: Choices, url: str | None, captured_at: str | None) -> list[Record]:
    """Rows that can't be read give one gap."""
    records: list[Record] = []
    faulty: list[Part] = []
    seen: Counter[str] = Counter()
    for part in parts_of(sheets, choices):
        try:
            records += read_group(part.group, url, captured_at, seen) if part.group else []
        except InputError as error:
            part = part._replace(fault=str(error))
        faulty += [part] * bool(part.fault)
    if faulty:
        cause = f"Row {faulty[0].place}: {faulty[0].fault}"
        if not records:
            raise InputError(cause)
        detail = f"{len(faulty):,} of the table's rows could not be read. {cause}"
        origin = Origin(kind="text", url=url, captured_at=captured_at, columns=records[0].origin.columns)
        records.append(make_record(origin, (), [Gap(kind="unknown_markup", count=len(faulty), detail=tidy(detail))]))
    return records
