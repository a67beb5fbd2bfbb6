"""Every format that Citelens reads, each known by a mark that only it has.

A mark is cheap, and imports little: every paste is held to all of them. A reader is loaded when its format turns up.
"""

import re
from collections.abc import Callable, Iterable
from importlib import import_module
from typing import NamedTuple

from citelens.readers import copied, exports, json_text, logs, saved
from citelens.readers.api.wire import looks_like_sse
from citelens.readers.given import HEAD, Given
from citelens.readers.saved import Html
from citelens.record import Record
from citelens.record.errors import InputError

Reader = Callable[[Given], Iterable[Record] | Html]

WORKBOOK_PART = "xl/workbook.xml"
_EXPORTED = re.compile(r"(?:.*/)?conversations(?:(?:[-_]\d+)?\.json|[^/]*\.zip)", re.IGNORECASE)
_GEMINI_STREAM = re.compile(r'(?m)^\[\["wrb\.fr",')
_CLOCK = r"\d\d?[:.]\d\d(?:[:.]\d\d)?(?:\s?[AaPp]\.?\s?[Mm]\.?)?"
_DAY = r"\d{1,4}[-./]\d\d?(?:[-./]\d{1,4})?"
_MESSAGE = rf"\u200e?(?:\[(?:{_DAY},? {_CLOCK}|{_CLOCK}, {_DAY})\]|{_DAY},? {_CLOCK} -) "
_SAID = rf"\n{_MESSAGE}[^:\n]{{1,40}}: "
_CHAT_LOG = re.compile(rf"\s*+{_MESSAGE}(?s:.*?){_SAID}")
_ROBOTS = re.compile(r"(?i)(?=(?:\s*+#.*+|\s*+sitemap:.*+)*+\s*+user-agent:)(?:\s*+(?:#|[a-z-]++ ?:).*+)++\s*+")
_PYTHON_REPR = re.compile(r"\s*+\[?\{'\w+': ")
_OPENINGS = {
    "a Git LFS pointer to a file that was not downloaded": r"version https://git-lfs\.github\.com/spec/",
    "a file of subtitles": r"WEBVTT\b|\d++\s++\d\d:\d\d:\d\d,\d{3} --> ",
    "a patch": r"diff --git a/|--- \S.*+\s++\+\+\+ \S.*+\s++@@ ",
    "a Python traceback": r"Traceback \(most recent call last\):\s++File ",
}


class Format(NamedTuple):
    name: str
    mark: Callable[[Given], object]
    reader: Reader
    suffixes: tuple[str, ...] = ()  # of the files that are taken from a folder


def _loaded(module: str, function: str) -> Reader:
    def read(given: Given) -> Iterable[Record] | Html:
        reader: Reader = getattr(import_module(f"citelens.readers.{module}"), function)
        return reader(given)

    return read


def _refused(cause: str) -> Reader:
    def refuse(given: Given) -> Iterable[Record]:
        raise InputError(cause)

    return refuse


def _export(export: exports.Export) -> Format:
    return Format(export.name, lambda given: export.opens(given.text), _refused(export.cause))


def _opening(name: str, pattern: str) -> Format:
    opens = re.compile(rf"\s*+(?:{pattern})")
    return Format(name, lambda given: opens.match(given.text), _refused(f"The input is {name}, not an answer."))


def _is_table(given: Given) -> bool:
    from citelens.readers.tables.delimited import dialect_of

    return not logs.is_log(given.text) and dialect_of(given.text) is not None


def _opens_with_tag(given: Given) -> bool:
    return given.text[:HEAD].lstrip().startswith("<")


read_table = _loaded("tables.reader", "read")
# Known by their bytes, so that they are never decoded as text.
CONTAINERS = (
    Format(
        "account export",
        lambda given: any(map(_EXPORTED.fullmatch, given.members)),
        _loaded("replies", "read_export"),
        (".zip",),
    ),
    Format(
        "PDF report",
        lambda given: given.head.lstrip().startswith(b"%PDF-"),
        _loaded("reports.reader", "read_pdf"),
        (".pdf",),
    ),
    Format(
        "Word report",
        lambda given: "word/document.xml" in given.members,
        _loaded("reports.reader", "read_word"),
        (".docx",),
    ),
    Format("workbook", lambda given: WORKBOOK_PART in given.members, read_table, (".xlsx", ".xlsm")),
    Format("Parquet", lambda given: given.head.startswith(b"PAR1\x15"), read_table, (".parquet",)),
    Format("web archive", lambda given: given.head.startswith(b"bplist00"), saved.read_webarchive, (".webarchive",)),
    Format("MHTML", lambda given: saved.is_mhtml(given.head), saved.read_mhtml, (".mhtml", ".mht")),
    Format("mail", lambda given: saved.is_mail(given.head), _loaded("mail", "read"), (".eml",)),
)
# Known for what they are, though each is also JSON, a page, a table or text.
REFUSED = (
    *map(_export, (*exports.OWN, *exports.OTHERS, exports.LIBRARY)),
    Format(
        "Gemini's stream",
        lambda given: _GEMINI_STREAM.search(given.text, 0, HEAD),
        _refused("The input is the stream of Gemini's site, which Citelens does not read. Use it on the page itself."),
    ),
    Format(
        "chat log",
        lambda given: _CHAT_LOG.match(given.text, 0, HEAD),
        _refused("The input looks like a log of a chat, as WhatsApp saves it. Copy only the answer out of it."),
    ),
    Format(
        "robots.txt",
        lambda given: _ROBOTS.fullmatch(given.text) and re.search(r"(?i)allow ?:", given.text),
        _refused("The input is a site's robots.txt, not an answer."),
    ),
    *(_opening(name, pattern) for name, pattern in _OPENINGS.items()),
)
# Known by how they open.
TEXTS = (
    Format("JSON", lambda given: json_text.is_json(given.text), json_text.read, (".json", ".jsonl", ".ndjson")),
    Format("quoted JSON", lambda given: json_text.quoted(given.text), json_text.read_quoted),
    Format("JSON in a string", lambda given: json_text.is_in_string(given.text), json_text.read_strings),
    Format("stream", lambda given: looks_like_sse(given.text), _loaded("replies", "read_stream"), (".sse",)),
    Format(
        "printed dict",
        lambda given: _PYTHON_REPR.match(given.text),
        _refused("The input is a printed Python dict, not JSON. Save it with json.dump."),
    ),
    Format(
        "re-encoded mail",
        lambda given: saved.is_mail(Given(given.text).head),
        lambda given: _loaded("mail", "read")(Given(given.text, given.url, given.captured_at)),
    ),
    Format(
        "re-encoded MHTML",
        lambda given: saved.is_mhtml(Given(given.text).head),
        lambda given: saved.read_mhtml(Given(given.text, given.url, given.captured_at)),
    ),
    Format(
        "page",
        lambda given: _opens_with_tag(given) and saved.is_html(given.text),
        saved.read_page,
        (".html", ".htm", ".xhtml"),
    ),
)
# Known by the shape of what follows, so they yield to a text's opening.
SHAPES = (
    Format("log", lambda given: logs.is_log(given.text), logs.read),
    Format("table", _is_table, read_table, (".csv", ".tsv")),
    Format(
        "piece of a page",
        lambda given: saved.is_html(given.text) and not logs.is_log(given.text) and not _is_table(given),
        saved.read_page,
    ),
)
COPIED_TEXT = Format(
    "copied text", lambda given: copied.has_signs(given.text), copied.read, (".md", ".markdown", ".txt")
)
FORMATS = (*CONTAINERS, *REFUSED, *TEXTS, *SHAPES, COPIED_TEXT)


def claimants(given: Given) -> list[Format]:
    """The formats whose marks the input has: one, unless the marks are at fault. Raises `InputError` for none."""
    if found := [each for each in CONTAINERS if each.mark(given)]:
        return found
    if given.members or given.head.startswith(b"PK\x05\x06"):
        raise InputError(_other_zip(given.members))
    if not given.text or given.text.isspace():
        raise InputError("The input is empty.")
    for rank in (REFUSED, TEXTS, SHAPES, (COPIED_TEXT,)):
        if found := [each for each in rank if each.mark(given)]:
            return found
    raise copied.refusal(given.text)


def _other_zip(members: frozenset[str]) -> str:
    if members & {"content.xml", "xl/workbook.bin", "Index/Document.iwa"}:
        return "The input is an OpenDocument, Numbers, Pages or .xlsb file. Save it as .xlsx, .csv or .docx."
    return "The zip holds no conversations.json, so it is not a ChatGPT or Claude export."


def owner(given: Given) -> Format:
    return claimants(given)[0]
