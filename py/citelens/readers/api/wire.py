"""Bytes or text, in chunks of any size, to JSON values: server-sent events, JSON Lines, or plain JSON."""

import codecs
import json
import re
from collections.abc import Iterator

from citelens.readers.api.fields import parsed

_LINE_END = re.compile(r"\r\n?|\n")
_FIELD = re.compile(r"(?:data|event|id|retry)?:")
_DATA = re.compile(r"data:\s*+(?=[{\[])")
_BETWEEN_VALUES = re.compile(r"[\s,\[\]]*+")
_SSE_START = re.compile(
    r"[\ufeff\s]*+(?:HTTP/[\d.]++ \d{3}.*+\s++(?:[\w-]++:.*+\s++)*?)?"  # as `curl -i` prints it
    r"(?:(?:event|id|retry)?:[^\r\n]*+\s++|data:\s?\"v\d\"\s++)*+data:\s*+[{\[]"
)
_DECODER = json.JSONDecoder(strict=False)


def looks_like_sse(text: str) -> bool:
    return _SSE_START.match(text[:20_000]) is not None


class Wire:
    def __init__(self) -> None:
        self.damaged = 0  # events that are not JSON, other than a last one that was cut short
        self.is_cut = False  # the input ends inside a value
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")  # the only encoding of these on the wire
        self._line: list[str] = []
        self._after_cr = False
        self._data: list[str] = []
        self._broken = False
        self._document: list[str] = []
        self._is_sse = False
        self._is_lines = False

    def feed(self, chunk: str | bytes) -> Iterator[object]:
        text = chunk if isinstance(chunk, str) else self._decoder.decode(chunk)
        if not text:
            return
        *whole, rest = _LINE_END.split(text.removeprefix("\n") if self._after_cr else text)
        self._after_cr = text.endswith("\r")
        for end in whole:
            self._line.append(end)
            yield from self._end_line()
        self._line.append(rest)

    def close(self) -> Iterator[object]:
        yield from self._end_line()
        yield from self._end_event()
        document, at = "\n".join(self._document), 0
        # Value by value, so that an array that was cut still gives its first items.
        while (between := _BETWEEN_VALUES.match(document, at)) and between.end() < len(document):
            try:
                value, at = _DECODER.raw_decode(document, between.end())
            except (ValueError, RecursionError):
                if "\xa0" not in document:
                    self.is_cut = True
                    return
                document = document.replace("\xa0", " ")  # as `parsed` does
            else:
                yield value
        self.is_cut = self._broken or (document.startswith("[") and not document.endswith("]"))

    def _end_line(self) -> Iterator[object]:
        line = "".join(self._line).lstrip("\ufeff").strip()
        self._line.clear()
        if _FIELD.match(line):
            self._is_sse = True
            self._document.clear()
            yield from self._field(line)
        elif not line:
            yield from self._end_event()
        elif self._data:
            self._data.append(line)
        elif line[0] in "{[" and not self._document and (value := parsed(line)) is not None:
            yield from self._intact(value)
        elif self._is_sse or (line[0] == "{" and self._is_lines and not self._document):
            # A provider that fails in mid-stream can write a bare error body, over several lines.
            self._data.append(line)
            if not self._is_sse:
                yield from self._end_event()
        elif self._document or line[0] in "{[":
            self._document.append(line)

    def _field(self, line: str) -> Iterator[object]:
        if line.startswith(":"):
            return
        data = line[5:].lstrip() if line.startswith("data:") else None
        value = parsed(data) if data else None
        # Many logs drop the blank line between events, so a line that is whole needs none.
        if isinstance(value, dict) and not (self._data and self._data[-1].endswith(("[", ",", ":"))):
            yield from self._end_event()
            yield from self._intact(value)
        elif not self._data and line.count("data:") > line.startswith("data:") and (glued := _glued(line)):
            yield from glued
        elif data and data != "[DONE]":
            self._data.append(data)

    def _end_event(self) -> Iterator[object]:
        if self._data:
            data, self._data = "\n".join(self._data), []
            if (value := parsed(data)) is not None:
                yield from self._intact(value)
            elif data[0] != "{" and (prefixed := _glued(data)):  # a log's time or mark stands before "data:"
                for each in prefixed:
                    yield from self._intact(each)
            elif data[0] in "{[" or '{"' in data:
                self.damaged += self._broken
                self._broken = True

    def _intact(self, value: object) -> Iterator[object]:
        self.damaged += self._broken
        self._broken, self._is_lines = False, True
        yield value


def _glued(line: str) -> list[object]:
    """The events of lines that lost their ends, as `iter_lines` gives them."""
    values, at = [], 0
    while data := _DATA.search(line, at):
        try:
            value, at = _DECODER.raw_decode(line, data.end())
        except (ValueError, RecursionError):
            break
        values.append(value)
    return values
