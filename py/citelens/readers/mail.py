"""A saved mail (.eml): the answer in its text, and the reports attached to it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from email import message_from_bytes, policy
from email.errors import MessageError
from email.message import Message
from typing import Any, NamedTuple

from citelens.readers import copied
from citelens.readers.decoding import decode, without_colours
from citelens.readers.draft import make_record
from citelens.readers.given import Given
from citelens.readers.references import tidy
from citelens.readers.reports.reader import read_pdf, read_word
from citelens.readers.saved import Html, saved_page
from citelens.readers.text import read_text
from citelens.readers.text.messages import unsigned, without_notes
from citelens.record import Answer, Gap, Origin, Record, times
from citelens.record.errors import InputError

MAX_MAIL = 50_000_000  # bytes
MAX_PARTS = 200
MAX_HEADER = 2000  # characters of one that is read; parsing it takes quadratic time

_ATTACHED = {"pdf": read_pdf, "docx": read_word, "md": copied.read, "markdown": copied.read, "txt": copied.read}
_PART = re.compile(rb"^content-type:", re.IGNORECASE | re.MULTILINE)
_NEXT_MAIL = re.compile(rb"\nFrom \S++ .{0,40}[0-9]{4}\r?\n[\w-]++:")
_EDITED_HEADER = re.compile(rb"[^\r\n]*[^\s:](?:[ \t]++[\r\n]|\r(?!\n))")
_FLOWED = re.compile(r"^(>*+) ?(.*+)", re.MULTILINE)
_WEB_LINK = re.compile(r"href=[\"']?https?://", re.IGNORECASE)


class _ShortHeaders(policy.EmailPolicy):
    def header_fetch_parse(self, name: str, value: str) -> Any:
        if len(value) > MAX_HEADER:
            raise InputError(f"The mail's {name} is longer than the limit of {MAX_HEADER:,} characters.")
        return super().header_fetch_parse(name, value)


class _Contents(NamedTuple):
    subject: str | None
    sent_at: str | None
    texts: list[str]
    pages: list[str]
    files: list[tuple[str, bytes]]


def read(given: Given) -> list[Record] | Html:
    mail = _opened(given.data.removeprefix(b"\xef\xbb\xbf").lstrip())
    when = mail.sent_at or given.captured_at
    written = [read_text(unsigned(text), given.url) for text in mail.texts]
    found = [answer for record in written for answer in record.answers]
    gaps = [gap for record in written for gap in record.gaps]
    for name, content in mail.files:
        try:
            found += _attached(name, content)
        except InputError as error:
            gaps.append(Gap(kind="unknown_markup", detail=tidy(f"The attachment “{name[:99]}” was not read. {error}")))
    has_addresses = any(source.url for answer in found for source in answer.sources)
    if not has_addresses and not gaps and (page := next(filter(_WEB_LINK.search, mail.pages), None)):
        return saved_page(page, given.url, when)
    answers, left_out = without_notes(found)
    if not answers:
        raise InputError(" ".join(["The mail holds no answer with citations.", *(gap.detail or "" for gap in gaps)]))
    origin = Origin(kind="text", url=given.url, title=mail.subject, captured_at=when)
    return [replace(make_record(origin, (), dict.fromkeys([*gaps, *left_out])), answers=answers)]


def _opened(data: bytes) -> _Contents:
    if len(data) > MAX_MAIL:
        raise InputError(f"The mail is larger than the limit of {MAX_MAIL // 1_000_000} MB.")
    if len(_PART.findall(data)) > MAX_PARTS:
        raise InputError(f"The mail has more than the limit of {MAX_PARTS} parts.")
    if data.startswith(b"From ") and _NEXT_MAIL.search(data):
        raise InputError("The input is a mailbox of several mails. Save the one that holds the answer as .eml.")
    if _EDITED_HEADER.match(data):  # other line ends hide the blank line and the soft breaks
        data = b"\n".join(map(bytes.rstrip, data.splitlines()))
    try:
        message = message_from_bytes(data, policy=_ShortHeaders())
        contents = _Contents(tidy(message["Subject"]), times.from_mail(str(message["Date"] or "")), [], [], [])
        for part in message.walk():
            _take(part, contents)
    except InputError:
        raise
    except (MessageError, ValueError, LookupError, AttributeError, TypeError, RecursionError) as error:
        raise InputError("The mail's headers are damaged.") from error
    if sum(map(len, contents.texts)) > copied.MAX_TEXT:
        raise InputError(f"The mail's text is larger than the limit of {copied.MAX_TEXT // 1_000_000} MB.")
    return contents


def _take(part: Message, contents: _Contents) -> None:
    name, kind, content = part.get_filename() or "", part.get_content_type(), part.get_payload(decode=True)
    if not isinstance(content, bytes):
        return
    if name and not kind.startswith("image/") and not kind.endswith("-signature"):
        contents.files.append((name, content))
    elif kind == "text/html":
        contents.pages.append(decode(content, part.get_content_charset()))
    elif kind == "text/plain":
        text = without_colours(decode(content, part.get_content_charset())).replace("\r\n", "\n")
        if str(part.get_param("format")).lower() == "flowed":
            text = "".join(_unflowed(text, drops_space=str(part.get_param("delsp")).lower() == "yes"))
        contents.texts.append(text)


def _unflowed(text: str, *, drops_space: bool) -> Iterator[str]:
    """RFC 3676: a line that ends in a space goes on in the next."""
    open_quote = None
    for quote, words in _FLOWED.findall(text):
        if quote != open_quote:
            yield "\n" * (open_quote is not None) + (quote and f"{quote} ")
        open_quote = quote if words.endswith(" ") and words != "-- " else None
        yield f"{words}\n" if open_quote is None else words[: -1 if drops_space else None]


def _attached(name: str, content: bytes) -> list[Answer]:
    reader = _ATTACHED.get(name.rpartition(".")[2].lower())
    if reader is None:
        raise InputError("If it holds an answer, save it and give it to Citelens by itself.")
    answers = [answer for record in reader(Given(content)) for answer in record.answers]
    if not any(answer.sources or answer.gaps for answer in answers):
        raise InputError("It cites nothing.")
    return answers
