"""Bytes to text, for files as people really save them. chardet decides."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import IO

from citelens.record.errors import InputError

_NOT_TEXT = {
    b"%PDF-": "a PDF, which has lost the answer's chips; save the page as HTML instead",
    b"\x89PNG\r\n": "an image",
    b"\xff\xd8\xff": "an image",
    b"GIF89a": "an image",
    b"\x1f\x8b": "gzip data; unpack it first",
    b"\xd0\xcf\x11\xe0": "an old Office document, or one with a password; save it as .xlsx or .docx without one",
    b"SQLite format 3\0": "an SQLite database; give a library with --library",
    b"{\\rtf": "rich text (RTF); save it as plain text or HTML",
}
# These show in the bytes, and outrank a label: browsers and editors re-encode a page and leave its label.
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_SAMPLE = 200_000  # bytes
_COLOUR = re.compile(r"\x1b\[[\d;]{0,40}+[mK]")


def decode(data: bytes, declared: str | None = None) -> str:
    """`declared` is the label that came with the bytes. One inside them, as in `<meta charset>`, is found."""
    if data.startswith(b'{"') and not declared and b"\0" not in data:
        with suppress(UnicodeDecodeError):
            return data.decode()  # chardet would take a quarter of the time that a log's line takes to add
    return data.decode(_required_encoding(data, declared), "replace").lstrip("\ufeff")


def decode_lines(file: IO[bytes]) -> Iterator[str]:
    """A file of any size, with its line ends. It must be able to seek, and is left open."""
    file.seek(0)
    sample = file.read(_SAMPLE)
    while sample.isascii() and b"\0" not in sample and (later := file.read(_SAMPLE)):
        sample = later  # the first accent can come late
    encoding = _required_encoding(sample, is_whole=not file.read(1))
    file.seek(0)
    text = io.TextIOWrapper(file, encoding, "replace", newline="")
    try:
        # Joining files leaves a byte order mark before each one's first line.
        yield from (line.lstrip("\ufeff") for line in text)
    finally:
        if not file.closed:
            text.detach()


def without_colours(text: str) -> str:
    """What was copied from a terminal, or logged from one, has their codes."""
    return _COLOUR.sub("", text) if "\x1b" in text else text


def _required_encoding(data: bytes, declared: str | None = None, *, is_whole: bool = True) -> str:
    for start, kind in _NOT_TEXT.items():
        if data.startswith(start):
            raise InputError(f"The input is {kind}.")
    if not (encoding := encoding_of(data, declared, is_whole=is_whole)):
        raise InputError("The input is binary data, not a page, text or JSON.")
    return encoding


def encoding_of(data: bytes, declared: str | None = None, *, is_whole: bool = True) -> str | None:
    """None if the bytes are not text."""
    # Not in the snapshot: a press reads no bytes.
    from chardet import EncodingEra, detect
    from chardet.output_names import PREFERRED_SUPERSET
    from chardet.registry import CJK_SUPERSETS, lookup_encoding

    named = lookup_encoding(declared or "")
    # On the web a label means its Windows superset: "iso-8859-1" is Windows-1252.
    label = named and {**PREFERRED_SUPERSET, **CJK_SUPERSETS}.get(named, named)
    return detect(
        # A terminal's colours and titles are no sign of binary data.
        re.sub(rb"\x1b(?=[][])|\a", b" ", data) if b"\x1b" in data else data,
        max_bytes=len(data) + (1 if is_whole else -4),  # a page's first accent can come after a megabyte of script
        # The code pages of DOS, old Macs and mainframes would only be wrong guesses at a lone curly quote.
        encoding_era=EncodingEra.ALL if label else EncodingEra.MODERN_WEB | EncodingEra.LEGACY_ISO,
        include_encodings=(label, *_UNICODE) if label else None,
        no_match_encoding=label or "cp1252",
        prefer_superset=True,
        compat_names=False,
    )["encoding"]
