"""The sources in one cell: an address, several, a numbered list, or a list as JSON or Python prints it."""

import ast
import json
import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from citelens.addresses import sites, urls
from citelens.readers.references import Reference
from citelens.readers.tables.values import flag, is_blank, kind_of_use, whole_number, with_line_breaks, words
from citelens.readers.text.entries import read_entry
from citelens.readers.text.errors import is_lost_value
from citelens.readers.text.scan import find_links, label_number
from citelens.readers.text.sources import reference

_DEEPEST = 4
_LONGEST_CUT = 300  # characters
_LONGEST_LITERAL = 1_000_000  # characters
_ADDRESS_KEYS = ("url", "link", "uri", "href", "source_url", "link_target", "source", "web", "url_citation")
_OTHER_ADDRESS_KEY = re.compile(
    r"(?:source|page|cited|citation|reference|result|final|original)_?(?:url|link|uri)|website"
)
_CITED_KEYS = ("cited", "is_cited", "iscited", "used", "citationcount", "citation_count")
_NUMBER_KEYS = ("marker", "number", "citation_number", "text", "index", "id", "position")
_QUOTED = re.compile(r"""u?'((?:[^'\\]|\\.)*+)'|"((?:[^"\\]|\\.)*+)\"""")
_OPENS_LIST = re.compile(r"""[\[({]\s*+(?:[\[({'"]|u')""")
# A comma inside an address stays, as does an address inside another's query.
_NEXT_ADDRESS = re.compile(r"(?:\s*+[;|，；]\s*+|\s*+,\s*+|\s++)(?=(?:\[\d{1,3}\]:? ?|\d{1,3}[.)] )?https?://)")
# Most cells hold only such, and reading them as lines of a list would take a fifth of a table's time.
_PLAIN_ADDRESS = re.compile(r"https?://[\w./%=&?#+-]++(?<=[\w/])", re.ASCII)
_PLAIN_ADDRESSES = re.compile(rf"{_PLAIN_ADDRESS.pattern}(?:(?:[ \n|]|[,;] | \| ){_PLAIN_ADDRESS.pattern})*+", re.ASCII)
_BETWEEN = re.compile(r"\s*+[;|，；、]\s*+|,\s*+")
_BETWEEN_ITEMS = re.compile(r"[;|\n]|,(?=[\s,]|https?://|[Nn](?:one|ull|/?[Aa]|a[Nn])\b)")
_CUT_ADDRESS = re.compile(r"""(https?://[^\s/'"]++/?)[^\s'"]*?(?:\.{3}|…)$""")
_SAYS_NONE = re.compile(
    r"(?:no|keine|not?) (?:\w+ ){0,2}(?:sources?|citations?|links?|urls?|quellen|found)\b.{0,20}|[\d.]+", re.I
)


class Listed(NamedTuple):
    reference: Reference
    number: int | None = None  # where the cell gives it one
    is_cited: bool | None = None
    has_place: bool = True  # not in a set, which Python prints in any order


def sources_in(cell: object, depth: int = 0) -> list[Listed]:
    if depth > _DEEPEST or not isinstance(cell, str | list | tuple | set | Mapping) or not cell:
        return []
    if isinstance(cell, set):
        return [each._replace(has_place=False) for each in sources_in(sorted(cell, key=str), depth)]
    if isinstance(cell, Mapping) and all(urls.split(str(key)) for key in cell):
        return [Listed(reference(key, title=words(title) or None)) for key, title in cell.items()]
    if isinstance(cell, Mapping):
        return list(_of_object({str(key).lower(): value for key, value in cell.items()}, depth))
    if not isinstance(cell, str):
        # An item that is empty keeps its place, since markers count them.
        items = [each for item in cell for each in sources_in(item, depth + 1) or [Listed(Reference())]]
        return _as_one(cell, items) if depth else items
    return _of_text(cell.strip(), depth)


def _of_text(cell: str, depth: int) -> list[Listed]:
    if is_blank(cell) or _SAYS_NONE.fullmatch(cell) or is_lost_value(cell):
        return []
    if _PLAIN_ADDRESSES.fullmatch(cell) and all(map(urls.split, plain := _PLAIN_ADDRESS.findall(cell))):
        return [Listed(reference(each)) for each in plain]
    if _OPENS_LIST.match(cell) and (value := literal(cell)) is not None:
        return sources_in(value, depth + 1)
    if cell[0] + cell[-1] in ("[]", "{}") and (cell[1:].startswith("http") or _hosts(cell[1:-1])) and "](" not in cell:
        cell = cell[1:-1]
    if cut := _CUT_ADDRESS.search(cell, max(0, len(cell) - _LONGEST_CUT)):
        # Printed to a width. What is left of the last address is no page's, but may still name its site.
        site = Reference(host=urls.host(cut[1]) if cut[1].endswith("/") else None)
        before = cell[: cut.start()].rstrip("'\" ,;|")
        return [*(sources_in(before, depth + 1) if "://" in before else ()), Listed(site)]
    if items := _with_empty_items(cell):
        return [each for item in items for each in sources_in(item, depth + 1) or [Listed(Reference())]]
    if depth and not re.search(r"\s", cell) and urls.split(cell):
        return [Listed(reference(cell))]
    return list(_of_lines(with_line_breaks(cell), is_item=depth > 0))


def has_address(cell: object) -> bool:
    return any(each.reference.url or each.reference.host for each in sources_in(cell))


def _as_one(fields: Sequence[object], items: list[Listed]) -> list[Listed]:
    """Within a list, ("Title", address) or ["[1]", address] is one source."""
    linked = [each for each in items if each.reference.url]
    if len(linked) != 1 or not all(isinstance(each, str | int | float | None) for each in fields):
        return items
    others = [each for each in fields if each is not None and "://" not in str(each)]
    numbers = (whole_number(each) for each in others if not isinstance(each, float))
    title = next((each for each in others if isinstance(each, str) and whole_number(each) is None), None)
    number = next((each for each in numbers if each is not None), None)
    return [Listed(replace(linked[0].reference, title=title or None), number)]


def _with_empty_items(cell: str) -> list[str] | None:
    """Addresses with "N/A" or a bare site among them, which keeps the place of one that the script did not get."""
    items = [each for part in _BETWEEN_ITEMS.split(cell) if (each := part.strip())]
    others = [each for each in items if "://" not in each]
    if not 0 < len(others) < len(items) or any(" " in each for each in items):
        return None
    # A site that is also in an address is its caption.
    linked = " ".join(each for each in items if "://" in each).lower()
    return items if all(is_blank(x) or (sites.as_host(x) and x.lower() not in linked) for x in others) else None


def literal(cell: str) -> object:
    with suppress(ValueError, RecursionError):
        return json.loads(cell, strict=False)
    with suppress(ValueError, RecursionError):  # PostgreSQL's array
        return json.loads(f"[{cell.removeprefix('{').removesuffix('}')}]", strict=False)
    if not _QUOTED.sub("", cell).strip("[](){} \r\n"):  # NumPy prints no commas, and Python would join the strings
        return [one or other for one, other in _QUOTED.findall(cell)]
    with (
        suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError),
        warnings.catch_warnings(action="ignore"),
    ):
        return ast.literal_eval(cell) if len(cell) <= _LONGEST_LITERAL else None
    return None


def _of_object(fields: Mapping[str, object], depth: int) -> Iterator[Listed]:
    if all(whole_number(key) is not None for key in fields):
        for key, value in fields.items():
            yield from (each._replace(number=whole_number(key)) for each in sources_in(value, depth + 1))
        return
    if all(isinstance(each, list) for each in fields.values()) and not fields.keys() & _ADDRESS_KEYS:
        yield from _of_groups(fields, depth)
        return
    keys = (*_ADDRESS_KEYS, *filter(_OTHER_ADDRESS_KEY.fullmatch, fields), "domain")
    found = (each for key in keys for each in sources_in(fields.get(key), depth + 1)[:1])
    inner = next((each.reference for each in found if each.reference.url or each.reference.host), Reference())
    title = next((value for key in ("title", "name", "source") if isinstance(value := fields.get(key), str)), None)
    numbers = (label_number(str(fields[key])) or whole_number(fields[key]) for key in _NUMBER_KEYS if key in fields)
    number = next((each for each in numbers if each is not None), None)
    title = None if title == inner.url else title
    yield Listed(replace(inner, title=inner.title or title), number, _is_cited(fields))


def _of_groups(groups: Mapping[str, object], depth: int) -> Iterator[Listed]:
    """As in {"cited": […], "more": […]}."""
    names_cited = any(kind_of_use(name.removesuffix("s")) for name in groups)
    for name, group in groups.items():
        is_cited = bool(kind_of_use(name.removesuffix("s"))) if names_cited else None
        yield from (each._replace(is_cited=is_cited, has_place=False) for each in sources_in(group, depth + 1))


def _is_cited(fields: Mapping[str, object]) -> bool | None:
    said = [bool(whole_number(fields[key])) or flag(str(fields[key])) for key in _CITED_KEYS if key in fields]
    # These two are the type of every item in some providers' lists, used or not.
    kinds = (fields.get(key) for key in ("type", "status") if fields.get(key) not in ("citation", "search_result"))
    return next((each for each in (*said, *map(kind_of_use, kinds)) if each is not None), None)


def _of_lines(cell: str, *, is_item: bool) -> Iterator[Listed]:
    lines = [line.strip() for line in cell.splitlines() if line.strip()]
    has_links = "://" in cell
    number = None
    for line in lines:
        entry = read_entry(line) if "://" not in line else None
        if "://" in line:
            found = [each for piece in _pieces(line) for each in _linked(piece)]
        elif hosts := _hosts(entry.words if entry else line):
            found = [Listed(each, _number(line) if len(hosts) == 1 else None) for each in hosts]
            # Beside whole addresses, a bare site is the caption of one.
            found = [each for each in found if not has_links or each.number or each.reference.url]
        elif has_links:  # a title or a passage that belongs to an address
            found, number = [], _number(line) or number
        else:
            titles = [entry.words] if entry else [line] if is_item else re.split(r"\s*+[;|]\s*+", line)
            found = [Listed(Reference(title=title), _number(line)) for title in titles if title]
        for each in found:
            yield each if each.number is not None else each._replace(number=number)
            number = None


def _pieces(line: str) -> list[str]:
    return _NEXT_ADDRESS.split(line) if line.count("://") > 1 and "](" not in line else [line]


def _linked(piece: str) -> list[Listed]:
    links = [link for link in find_links(piece) if link.is_source]
    if len(links) == 2 and piece.startswith(f"{links[1].url}]("):  # a script's pattern ran on through a Markdown link
        del links[0]
    entry = read_entry(piece) or read_entry(f"- {piece}")
    if len(links) == 1 and entry:
        return [Listed(each, _number(piece) or links[0].marker) for each in entry.references()[:1]]
    if not links and "://" in piece and urls.split(piece):
        return [Listed(reference(piece))]
    named = ((link, None if link.marker or link.label == link.url else link.label) for link in links)
    return [Listed(reference(link.url, title=title), link.marker) for link, title in named]


def _number(line: str) -> int | None:
    entry = read_entry(line)
    return whole_number(entry.keys[0].lstrip("^")) if entry and entry.keys else None


def _hosts(line: str) -> list[Reference]:
    """Empty unless the line is nothing but sites, or addresses without their scheme."""
    found = []
    for piece in (word for each in _BETWEEN.split(line) for word in each.split()):
        name, slash, path = piece.partition("/")
        if not (host := sites.as_host(name)):
            return []
        found.append(reference(f"https://{piece}") if slash and path else Reference(host=host))
    return found
