"""What a single cell says."""

import re
from collections.abc import Mapping
from typing import Any

from citelens.readers.tables.sheets import Cell

Entry = Mapping[str, Any]  # one row's cells by role; a blank one is left out

# What scripts and people write for "nothing".
_NOTHING = re.compile(
    r"none|null|nan|nat|nil|#?n/?a|<na>|\\N|undefined|[-–—]+|\[\s*\]|\{\s*\}|(?:set|list|c)?\(\)|character\(0\)",
    re.IGNORECASE,
)
_YES = "1 1.0 1,0 true t yes y x ✓ ✔ ✅ used wahr ja vrai oui verdadero sí si sim vero да истина 是 はい 예"
_NO = "0 0.0 0,0 false f no n ✗ ✘ ❌ unused falsch nein nee faux non falso não нет ложь 否 いいえ 아니오"
# These say so under any heading, such as "type" or "status".
_CITED = ("cited", "citation", "inline", "inline citation", "ai overview")
_RETRIEVED = ("uncited", "not cited", "retrieved", "consulted", "search result", "search results")
# The other parts of a page of results, as rank trackers name them.
_RANKINGS = (
    *("organic", "organic result", "paid", "ad", "ads", "sponsored", "featured snippet", "people also ask"),
    *("local pack", "image pack", "knowledge panel", "knowledge graph", "top stories", "sitelinks", "video carousel"),
)
_KINDS = dict.fromkeys(_CITED, True) | dict.fromkeys((*_RETRIEVED, *_RANKINGS), False)
_FLAGS = dict.fromkeys(_YES.split(), True) | dict.fromkeys(_NO.split(), False)


def is_blank(cell: Cell | None) -> bool:
    return not cell or (isinstance(cell, str) and len(cell) < 13 and _NOTHING.fullmatch(cell) is not None)


def words(cell: object) -> str:
    """A linked cell of a workbook gives the words that it shows, and a chat gives what its user last said."""
    if isinstance(cell, list) and cell and isinstance(cell[-1], dict):
        cell = cell[-1].get("content") if cell[-1].get("role") == "user" else None
    if isinstance(cell, dict):
        cell = cell.get("title")
    return cell if isinstance(cell, str) and not is_blank(cell) else ""


def with_line_breaks(text: str) -> str:
    """Scripts write them as a backslash and an n, to keep a row on one line. TeX's \\nu is none."""
    is_escaped = "\\n" in text and "\n" not in text and re.search(r"\\n(?:\\[nr]|[-*#\[\d]|http)", text)
    return re.sub(r"(?:\\r)?\\n", "\n", text) if is_escaped else text


def flag(cell: object) -> bool | None:
    return _FLAGS.get(cell.lower(), kind_of_use(cell)) if isinstance(cell, str) and len(cell) < 17 else None


def kind_of_use(cell: object) -> bool | None:
    """Whether it calls a source cited, or only retrieved."""
    return _KINDS.get(cell.lower().replace("_", " ")) if isinstance(cell, str) and len(cell) < 17 else None


def is_ranking(cell: object) -> bool:
    return kind_of_use(cell) is False and str(cell).lower().replace("_", " ") in _RANKINGS


def whole_number(cell: object) -> int | None:
    found = re.fullmatch(r"[#\[]?(\d{1,6}(?:[.,]\d{0,15})?(?:[eE]\+?0?\d)?)\]?", str(cell))
    number = float(found[1].replace(",", ".")) if found else None
    return int(number) if number is not None and number.is_integer() else None
