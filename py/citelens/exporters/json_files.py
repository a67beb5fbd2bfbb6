"""Whole records, as JSON and as JSON Lines."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from citelens.record import Record

# JSON allows these in a string, but terminals act on the controls, and many line readers end a line at the rest.
_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029]")


def inert(written: str) -> str:
    """The same JSON value, safe to print and to read by lines."""
    if written.isascii() and "\x7f" not in written:  # far quicker to tell
        return written
    return _UNSAFE.sub(lambda char: f"\\u{ord(char[0]):04x}", written)


def write_json(records: Iterable[Record]) -> Iterator[str]:
    rest = iter(records)
    first = list(islice(rest, 2))
    if len(first) == 1:
        yield inert(first[0].to_json())
    else:
        yield from json_array(record.to_dict() for record in chain(first, rest))


def write_json_lines(records: Iterable[Record]) -> Iterator[str]:
    for record in records:
        yield inert(json.dumps(record.to_dict(), ensure_ascii=False, separators=(",", ":"))) + "\n"


def json_array(items: Iterable[object]) -> Iterator[str]:
    """An indented array, one item at a time."""
    opening = "["
    for item in items:
        yield opening + ("\n" + inert(json.dumps(item, ensure_ascii=False, indent=2))).replace("\n", "\n  ")
        opening = ","
    yield "[]\n" if opening == "[" else "\n]\n"
