"""CSV and its kin, and how they are told from prose that has commas in it."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from citelens.readers.tables.headings import LIKELY, LONGEST, SURE, roles_in, words_of
from citelens.readers.tables.sheets import MOST_TITLE_ROWS, heading_row, is_data
from citelens.record.errors import InputError

HEAD = 200_000  # characters that are looked at to tell the dialect
MAX_CELL = 20_000_000  # characters
csv.field_size_limit(max(MAX_CELL, csv.field_size_limit()))

_ROWS = 60
_LONGEST_TITLE = 300
_CITES = re.compile(r"\[\^?\d{1,3}\]|\]\(http")
_SOURCES = re.compile(r"""[\["']{0,2}https?://""")
_RULE = re.compile(r"[:\s]*+-[-:\s]*+")  # under the headings of a Markdown table

_MARKDOWN_TABLE = re.compile(r"(?m)^ *+(\|.*+)\n *+\|[-:| ]++(?:\s++\|.*+)++")
_OF_MORE_THAN_NOTES = re.compile(rf"(?m){_CITES.pattern}|://|^ *+\||\|\s*?$|```")


class Dialect(NamedTuple):
    delimiter: str
    is_quoted: bool = True


_MARKDOWN = Dialect("|", is_quoted=False)


def dialect_of(text: str) -> Dialect | None:
    """None unless `text` opens as a table does: a row of headings, and rows that fit it."""
    head, best, found = text[:HEAD], 0, None
    if _is_markdown(head):
        return _MARKDOWN
    for delimiter in (each for each in ",;\t|" if each in head):
        # Scripts that join cells with tabs quote nothing.
        for dialect in (Dialect(delimiter), *[Dialect(delimiter, False)] * (delimiter == "\t" and '"' in head)):
            # In prose a space follows each comma.
            is_tight = delimiter == "\t" or re.search(rf"\{delimiter}\S", head.lstrip()[:2000].partition("\n")[0])
            if (fit := _fit(_first_rows(head, dialect), delimiter, is_tight=bool(is_tight))) > best:
                best, found = fit, dialect
    if found is None and (one := re.match(r'\s*+"?([^\r\n"]{1,80})"?[\r\n]++(?="|(?<="\n)|(?<="\r\n))', head)):
        rows = _first_rows(head, Dialect(","))
        is_column = roles_in([one[1]], LIKELY) == {"answer"} and len(rows) > 1 and {1} == set(map(len, rows))
        return Dialect(",") if is_column else None
    if found is None and re.match(r'(?i)\s*+"?(?:url|link|source_url)"?[\r\n]++"?https?://', head):
        return Dialect(",")
    return found


def rows_of(lines: Iterable[str], dialect: Dialect) -> Iterator[list[str]]:
    reader = _reader(lines, dialect)
    done = 0
    try:
        for row in reader:
            done += 1
            yield row
    except csv.Error as error:
        if "field limit" in str(error):
            raise InputError(f"Row {done + 1} has a cell over the limit of {MAX_CELL // 1_000_000} MB.") from None
        cause = "is cut short, or a quote is not closed" if "end of data" in str(error) else "has a stray quote"
        raise InputError(f"The table {cause} in row {done + 1}.") from None


def markdown_runs(text: str) -> Iterator[tuple[re.Match[str], set[str]]]:
    """Each table of prompts and answers, with its roles. An answer can itself be a table of "Question" and "Answer"."""
    for found in _MARKDOWN_TABLE.finditer(re.sub(r"\r\n?", "\n", text)):
        headings = _markdown_cells(found[1])
        roles = roles_in(headings, SURE)
        is_of_runs = roles & {"engine", "model"} or {"prompt", "query"} & set(map(words_of, headings))
        if is_of_runs and {"prompt", "answer"} <= roles:
            yield found, roles


def _is_markdown(head: str) -> bool:
    """Under no more than a title; or amid notes that cite nothing, if it has engines or sources too."""
    found, roles = next(markdown_runs(head), (None, set()))
    if not found:
        return False
    notes = found.string[: found.start()] + found.string[found.end() :]
    if re.fullmatch(r"\s*+(?:#.*+\s*+)?", notes):
        return True
    return bool(roles & {"engine", "model", "sources"}) and not _OF_MORE_THAN_NOTES.search(notes)


def _markdown_rows(lines: Iterable[str]) -> Iterator[list[str]]:
    has_begun = is_over = False
    for number, line in enumerate(lines, 1):
        is_row = line.lstrip().startswith("|")
        if is_row and is_over:
            raise InputError(f"The text has a second table, from line {number}. Give each table on its own.")
        has_begun, is_over = has_begun or is_row, is_over or (has_begun and not is_row and bool(line.strip()))
        yield _markdown_cells(line) if is_row else []


def _markdown_cells(line: str) -> list[str]:
    cells = re.split(r"(?<!\\)\|", line.strip().removeprefix("|").removesuffix("|"))
    cells = [re.sub(r"<br ?/?>", "\n", each.replace("\\|", "|")).strip() for each in cells]
    return [] if all(re.fullmatch(r":?-+:?", each) for each in cells) else cells


def _reader(lines: Iterable[str], dialect: Dialect) -> Iterator[list[str]]:
    if dialect == _MARKDOWN:
        return _markdown_rows(lines)
    return csv.reader(
        lines,
        delimiter=dialect.delimiter,
        quoting=csv.QUOTE_MINIMAL if dialect.is_quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )


def _first_rows(head: str, dialect: Dialect) -> list[list[str]]:
    rows: list[list[str]] = []
    filled = (row for row in _reader(io.StringIO(head, newline=""), dialect) if "".join(row).strip(" \x1a\0"))
    try:
        for row in islice(filled, MOST_TITLE_ROWS + _ROWS):
            rows.append(row)
    except csv.Error:
        # The head can end inside a cell, and a stray quote is for the reader to name.
        with suppress(IndexError):
            rows.append([""] * len(rows[-1]) if dialect.delimiter != "\t" or len(head) == HEAD else [])
    return rows


def _fit(rows: list[list[str]], delimiter: str, *, is_tight: bool) -> int:
    """More for the dialect that gives more named columns and more whole rows; 0 if it gives no table."""
    if not rows:
        return 0
    if is_tight and _lacks_headings(rows, delimiter):
        return len(rows)
    at = heading_row(rows)
    titles, headings, body = rows[:at], rows[at], rows[at + 1 :]
    named = [each.strip() for each in headings if each.strip()]
    if len(named) < 2 or any(len(title := "".join(row)) > _LONGEST_TITLE or _CITES.search(title) for row in titles):
        return 0
    if delimiter == "|" and body and _RULE.fullmatch("".join(body[0])):
        return 0
    whole = sum(len(row) == len(headings) for row in body)
    roles = roles_in(named)
    if (
        len(roles) > 1
        and roles & {"prompt", "answer"}
        and (2 * len(roles) > len(named) or whole or not body or is_tight)
    ):
        # An answer can hold such a table too, but then prose goes on around it.
        is_marked = any(_CITES.search(each) and "sources" not in roles_in([each]) for each in named)  # not "urls[0]"
        is_table = 2 * sum(len(row) > 1 for row in body) >= len(body) and not is_marked
        return 1000 * len(roles) + whole if is_table else 0
    return 1 + whole if (is_tight or titles) and _is_grid(named, body, whole, delimiter, has_title=bool(titles)) else 0


def _lacks_headings(rows: list[list[str]], delimiter: str) -> bool:
    """Rows of one width, with a column of addresses. Two cells with a tab between are an entry of a source list."""
    widths = set(map(len, rows))
    if delimiter == "|" or len(rows) < 2 or len(widths) > 1 or min(widths) < 2 + (delimiter == "\t"):
        return False
    others = (cell for row in rows for cell in row if not _SOURCES.match(cell))
    columns = (sum(bool(_SOURCES.match(cell)) for cell in column) for column in zip(*rows, strict=True))
    return is_data(rows[0]) and any(2 * count > len(rows) for count in columns) and any(others)


def _is_grid(headings: list[str], body: list[list[str]], whole: int, delimiter: str, *, has_title: bool) -> bool:
    """With headings that say nothing, the shape alone must show it."""
    if delimiter == "|" or not whole or whole < 0.9 * len(body) - (len(body) > 3):
        return False
    if any(len(each) > LONGEST or len(each.split()) > 6 or "://" in each or each[-1] in ".!" for each in headings):
        return False
    if delimiter == "\t":  # a selection from a page has tabs between the cells of an answer's own table
        return not has_title and not any(_CITES.search(cell) for row in body for cell in row)
    return True
