"""Copied text as a format: what shows that a text is an answer, and what shows that it is something else."""

import binascii
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from citelens.addresses import sites
from citelens.readers import link_lists
from citelens.readers.given import Given
from citelens.readers.lone_address import refuse_lone_address
from citelens.readers.text import read_text
from citelens.record import Gap, Record
from citelens.record.errors import InputError

MAX_TEXT = 20_000_000  # characters

_WEIGHED = 200_000  # characters
_HEAVIEST = 400  # characters of one line, so that a picture as base64 does not outweigh its report
_CODE_BESIDE_CITATIONS = 4  # times the prose; a selection's code has lost its fences
_FENCED = re.compile(r"(?ms)^[ \t>]*+(```|~~~).*?(?:^[ \t>]*+\1|\Z)")
_ADDRESS = re.compile(r"https?://[^\s\"'<>]++")
_CITES = re.compile(r"\]\(@|\[\^?\d{1,3}\]")
_WORDS = re.compile(r"(?<![^\W\d_])(?:[^\W\d_]++[,'’]? ){2}[^\W\d_]|[^\x00-\u058f\W]{2}|@")
# Each is tried on a line whose addresses have become "@".
_OTHER_KINDS = {
    "a printed Python object": r"\b[A-Z]\w++\(\w++=.*?, \w++=|[{,] ?'\w++': ",
    "a piece of JSON or of a stream": r'^\s*+"[\w@$./-]++": |[{,\[]\s?\\?"[\w@$./-]++\\?"[:,]\s?[\\"\[{\dtfn]',
    "a log": r"^\W{0,2}(?:\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d:\d\d:\d\d|^\W?(?:DEBUG|INFO|WARNING|ERROR|TRACE)\b[:\] ]"
    r"|^(?:\d++\.){3}\d++ - |^(?:[<>] )?(?:HTTP/\d|(?:GET|POST) /|(?i:authorization|cookie|host|accept): \S)"
    r"|^(?:[<>] )?[A-Za-z]++(?:-[A-Za-z]++)++: \S++(?: \S++)?$|^\W{0,2}curl |^\s*+(?:-H|--header|-d|--data\S*+) ['\"]",
    "XML": r"^\s*+<[?!/]?(?!@|(?:img|span|div|a|p|br|sup|b|details|summary)\b)[\w:.-]++[^<>]*+>(?:.*>)?\s*+$",
    "program code or settings": r"^\s*+(?:import [\w.{*]++|from [\w.]++ import |def \w++\(|class \w++[(:]|#include|#!/"
    r"|(?:export|const|let|var) \w++ ?=|function\b.*\(|[\w.\[\]\"'-]++ ?[+:]?= ?\S|[\w.]++\(.*\)[;:,]?$|[)}\]]++[;,]?$"
    r"|(?:- )?[a-z][\w-]*+:(?: [^\s@]++| [\"'].*)?$|[A-Z][A-Z-]++[:;][^\s@])|\) ?[;{]$|\w \{$|^ {4}.*[=(].*[):,]$",
    "encoded data": r"^[A-Za-z0-9+/=_-]{60,}+$",
}
_OTHER_KIND = re.compile("|".join(f"({pattern})" for pattern in _OTHER_KINDS.values()))

_PLAIN_EQUALS = re.compile(r"(?<!charset)=(?![0-9A-F]{2}|\r?\n|\Z)")
# An escape in an address, an escaped letter, or a line that is cut at the width of mail.
_OF_QUOTED_PRINTABLE = re.compile(
    r"(?m)[?&][\w.-]{1,40}+=3D|=[C-F][0-9A-F]=[89AB][0-9A-F]|=20\r?$|^.{68,75}=\r?\n(?!http)(?=[^\[\s\d*-])"
)

_MOST_ITEMS = 1000  # lines
_LIST_HEADING = re.compile(
    r"(?i)\A(?:(?:#.{0,80}+|\W{0,4}(?:\w++ )?(?:sources|references|citations|links|urls|domains|sites)\b[\w :*]{0,20}+)"
    r"[\r\n]\s*+){1,5}+"
)
_BULLET = re.compile(r"\A(?:[-*+•]\s|\d{1,4}[.)]\s|\[\^?\d{1,4}\]:?)\s*+")
_BETWEEN_ITEMS = re.compile(r"[,;]?\s++|[,;]$")
_WEB_ADDRESS = re.compile(r"""[<"']?https?://[^\s\u3000-\u303f\uff00-\uffef]++""")
_ITEMS = {"mail addresses": re.compile(r"[\w.+-]++@[\w.-]++"), "numbers": re.compile(r"[-+]?\d[\d.,]*+")}
_TABLE_INSIDE = Gap(
    kind="joined_answers",
    detail="A table of prompts and answers was read as part of one answer. For an answer from each row, give it alone.",
)
_ONLY_LINKS = Gap(
    kind="unknown_markup",
    detail="The text is only a list of links with notes. It may be a reading list, and no answer.",
)


class NotProseError(InputError):
    pass


def has_signs(text: str) -> bool:
    """Raises `InputError` for an answer's address, in whatever wrapping."""
    refuse_lone_address(text)
    return _other_kind(text) is None


def read(given: Given) -> list[Record]:
    if len(given.text) > MAX_TEXT:
        raise InputError(f"The text is larger than the limit of {MAX_TEXT // 1_000_000} MB.")
    if not given.url and (kind := bare_list(given.text)):
        raise NotProseError(f"The input is a list of {kind}, not an answer. Give the answer's text too.")
    record = read_text(_unquoted(given.text), given.url, given.captured_at)
    if not given.url and record.answers and all(each.sources and not each.text for each in record.answers):
        raise NotProseError("The input is a list of links, not an answer. Give the answer's text too.")
    doubts = [_TABLE_INSIDE] * _holds_runs(given.text)
    is_nobodys = not given.url and all(each.engine == "unknown" for each in record.answers)
    doubts += [_ONLY_LINKS] * (is_nobodys and link_lists.kind_of(given.text[:_WEIGHED]) == "notes")
    return [replace(record, gaps=(*record.gaps, *doubts))]


def bare_list(text: str) -> str | None:
    """What its items are, if it has no words but headings, comments and the titles of links."""
    body = _LIST_HEADING.sub("", text[:_WEIGHED].lstrip())
    lines = [line for each in body.splitlines() if (line := _BULLET.sub("", each.strip()))]
    items = [item for line in lines[:_MOST_ITEMS] for item in _BETWEEN_ITEMS.split(line) if item]
    if len(items) < 1 + (body == text.lstrip()):
        return None
    if all(_WEB_ADDRESS.fullmatch(each) or sites.as_host(each.partition("/")[0]) for each in items):
        return "addresses"
    if link_lists.kind_of(text[:_WEIGHED]) == "titles":
        return "links"
    return next((kind for kind, item in _ITEMS.items() if len(lines) > 2 and all(map(item.fullmatch, items))), None)


def _holds_runs(text: str) -> bool:
    from citelens.readers.tables.delimited import markdown_runs

    return "|" in text and any(markdown_runs(_FENCED.sub("", text[:_WEIGHED])))


def _unquoted(text: str) -> str:
    """A mail's source is quoted-printable. One sign is too few, since an address can search for "?q=3D"."""
    if "=" not in text or _PLAIN_EQUALS.search(text):
        return text
    if len(set(_OF_QUOTED_PRINTABLE.findall(text))) < 2 and "utm_source=3D" not in text:
        return text
    data = binascii.a2b_qp(text.encode(errors="replace"))
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


def refusal(text: str) -> NotProseError:
    """For a text that has the marks of no format."""
    kind = _other_kind(text)
    advice = "Save a reply as JSON, as with model_dump_json()." if kind == "a printed Python object" else None
    advice = advice or "Citelens reads pages, copied answers, reports, tables, and replies as JSON or as a stream."
    return NotProseError(f"The input looks like {kind}, not like an answer. {advice}")


def unless_data(given: Given, read_data: Callable[[], list[Record]], *, takes_rows: bool = True) -> list[Record]:
    """For data amid other lines. Where it can't be read whole and those are prose, it is an answer's example."""
    try:
        records = read_data()
        if not any(record.gaps or (record.origin.columns and not takes_rows) for record in records) or not has_signs(
            given.text
        ):
            return records
    except InputError:
        if not has_signs(given.text):
            raise
    return read(given)


def _other_kind(text: str) -> str | None:
    """None if its words, links and markers outweigh the lines that only a program writes."""
    prose, cites = 0, False
    others: Counter[str] = Counter()
    for whole in _FENCED.sub("", text[:_WEIGHED]).splitlines():
        line = _ADDRESS.sub("@", whole[: 4 * _HEAVIEST])[:_HEAVIEST].rstrip()
        if found := _OTHER_KIND.search(line):
            others[list(_OTHER_KINDS)[(found.lastindex or 1) - 1]] += len(line)
        elif _WORDS.search(line):
            prose += min(len(whole), _HEAVIEST)
            cites = cites or _CITES.search(line) is not None
    if others.total() > prose * (_CODE_BESIDE_CITATIONS if cites else 1):
        return others.most_common(1)[0][0]
    return None
