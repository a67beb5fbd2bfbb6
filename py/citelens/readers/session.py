"""Detect each value's format, hand it to its reader, and make one record of all that was read."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from citelens.readers.api import envelopes
from citelens.readers.api.anthropic import AnthropicReader
from citelens.readers.api.bedrock import BedrockReader
from citelens.readers.api.census import Census
from citelens.readers.api.cohere import CohereReader
from citelens.readers.api.completions import CompletionsReader
from citelens.readers.api.compose import compose
from citelens.readers.api.fields import Json, child, plain, string
from citelens.readers.api.gemini import GeminiReader
from citelens.readers.api.interactions import InteractionsReader
from citelens.readers.api.messages import MessageReader, opened, thread_of, words_of
from citelens.readers.api.mistral import MistralReader
from citelens.readers.api.reply import CUT, Reader, Reply
from citelens.readers.api.responses import ResponsesReader
from citelens.readers.api.wire import Wire
from citelens.readers.conversations.chatgpt import ChatGptReader
from citelens.readers.conversations.chatgpt_logged_out import ChatGptLoggedOutReader
from citelens.readers.conversations.chatgpt_stream import ChatGptStreamReader
from citelens.readers.conversations.claude import ClaudeReader
from citelens.readers.conversations.perplexity import PerplexityReader
from citelens.readers.draft import Draft, make_record
from citelens.readers.references import tidy
from citelens.record import Gap, Origin, Record
from citelens.record.errors import InputError

if TYPE_CHECKING:
    from citelens.readers.vendors import Vendor
    from citelens.readers.vendors.search import Search

_APIS = (
    ResponsesReader,
    AnthropicReader,
    CompletionsReader,
    InteractionsReader,
    GeminiReader,
    BedrockReader,
    CohereReader,
    MistralReader,
    MessageReader,
)
# A site's own data also holds other branches and suggestions, so that its readers account for it, and no census.
_READERS = (*_APIS, ChatGptReader, ChatGptStreamReader, ChatGptLoggedOutReader, ClaudeReader, PerplexityReader)
_ASKING = ("user", "system", "developer", "tool")


def owners(outer: Json) -> list[str]:
    """The names of the formats whose marks a value has: at most one, unless the marks are at fault."""
    for value in filter(None, (child(outer, *path) for path in envelopes.PATHS)):
        found = [reader.__name__ for reader in _READERS if reader.opens(value)]
        if found := found + [vendor.name for vendor in _vendors(value)]:
            return found
    if thread_of(outer) or opened(outer)[0] in _ASKING:
        return [MessageReader.__name__]
    return ["batch row"] if envelopes.row_name(outer) is not None and envelopes.failure(outer) else []


def awaits_more(outer: Json) -> bool:
    """Whether the next value is part of the same answer, as after a prompt, a pause or an overview's token."""
    if string(outer, "ai_overview", "page_token"):
        return True
    is_paused = "pause_turn" in (outer.get("stop_reason"), string(outer, "response", "stop_reason"))
    return opened(outer)[0] in _ASKING or (is_paused and envelopes.row_name(outer) is None)


def is_event(value: Json) -> bool:
    return value.get("type") == "ping" or any(reader.is_event(value) for reader in _READERS)


class Session:
    """One input: a reply, a stream, a conversation, or several of them in a row."""

    def __init__(self) -> None:
        self.reader: Reader | None = None
        self.error = ""  # what the provider or the connection said went wrong
        self._wire = Wire()
        self._drafts: list[Draft] = []
        self._gaps: list[Gap] = []
        self._titles: list[str | None] = []
        self._unknown = 0
        self._prompt = ""  # from the envelope of the reply that is being read
        self._asked = ""  # by the user's last message
        self._census = Census()
        self._searches: list[Search] = []
        self._refusal = ""  # why a vendor's reply could not be used

    def values(self, item: object) -> list[object]:
        """The JSON values that `item` completes. It is a raw chunk, an SDK's object or a value already."""
        if isinstance(item, str | bytes | bytearray | memoryview):
            found = list(self._wire.feed(item if isinstance(item, str) else bytes(item)))
        else:
            found = [plain(item)]
        return _flat(found)

    def last_values(self) -> list[object]:
        return _flat(self._wire.close())

    def feed(self, item: object) -> None:
        outer = plain(item)
        if not isinstance(outer, Mapping):
            return
        prompt = envelopes.prompt_of(outer)
        response = plain(outer.get("response")) if prompt else None
        role, message = opened(outer)
        if role in _ASKING:
            if role == "user" and (words := words_of(message).strip()):
                self._finish_reader()
                self._asked = words
        elif envelopes.row_name(outer) is not None:  # nothing runs on from one row into the next
            self._finish_reader()
            self._take(outer, prompt)
            self._finish_reader()
        elif isinstance(response, list | tuple):  # a stream's events
            self._finish_reader()
            self._unknown += not response
            for event in response:
                self._take({"response": plain(event)}, prompt)
            self._finish_reader()
        else:
            self._take({**outer, "response": response} if response else outer, prompt)

    def fail(self, message: str) -> None:
        self.error = tidy(message) or ""
        if self.reader and self.reader.reply.unfinished == CUT:
            self.reader.reply.unfinished = f"The reply broke off: {self.error}"
        elif self.reader is None or not self.reader.streamed:
            self._gaps.append(Gap(kind="failed_reply", count=1, detail=f"The provider sent an error: {self.error}"))

    def records(self, url: str | None = None, captured_at: str | None = None) -> list[Record]:
        """One for each search that a vendor reports, as each has its own ordinary results, and one for all the rest."""
        is_whole = not self.reader.streamed if self.reader else bool(self._searches)
        if self._wire.is_cut and is_whole:  # a cut stream has its own gap
            detail = "The JSON is damaged or cut short, so the rest of it could not be read."
            self._gaps.append(Gap(kind="unknown_markup", detail=detail))
        self._finish_reader()
        if not self._titles and not self._searches:
            if self.error or self._refusal:
                raise InputError(self._refusal or f"The provider sent an error instead of a reply: {self.error}")
            return []
        if unread := self._wire.damaged + self._unknown:
            detail = f"{unread} of the input's events or entries could not be read, so citations may be missing."
            self._gaps.append(Gap(kind="unknown_markup", count=unread, detail=detail))
        title = tidy(self._titles[0]) if len(self._titles) == 1 else None
        origin = Origin(kind="api", url=url, title=title, captured_at=captured_at)
        rest = [make_record(origin, self._drafts, self._gaps)] if self._titles or self._gaps else []
        return [*(search.record(url, captured_at) for search in self._searches), *rest]

    def drafts(self) -> tuple[list[Draft], list[Gap]]:
        """The answers before they are finished, for joining to a page, and the gaps beside them."""
        self._finish_reader()
        is_damaged = self._wire.is_cut or self._wire.damaged
        return self._drafts, [*self._gaps, *([Gap(kind="unknown_markup")] if is_damaged else [])]

    def required_records(self, url: str | None = None, captured_at: str | None = None) -> list[Record]:
        records = self.records(url, captured_at)
        if not records:
            raise InputError("The stream holds no whole event of a known provider.")
        return records

    def _take(self, outer: Json, prompt: str) -> None:
        for path in envelopes.PATHS:
            if (value := child(outer, *path)) and self._read(value, prompt if path else ""):
                return
        if self._read_searches(outer, prompt):
            return
        if messages := thread_of(outer):
            self._read_thread(outer, messages)
        elif message := envelopes.failure(outer):
            self.fail(message)
        elif self.reader is None or not self.reader.streamed:  # streams are full of events that carry nothing
            self._unknown += outer.get("type") != "ping"

    def _read_searches(self, outer: Json, prompt: str) -> bool:
        if self.reader and self.reader.streamed and self.reader.reply.unfinished == CUT:
            return False
        if any("." in str(key) for key in outer):
            from citelens.readers.vendors.flattened import nested

            outer = nested(outer)
        values = (child(outer, *path) for path in envelopes.PATHS)
        vendor, value = next(((each, value) for value in values for each in _vendors(value)), (None, outer))
        if vendor is None:
            return False
        self._finish_reader()
        try:
            for search in vendor.read(value):
                search.asked(prompt)
                if self._searches and search.completes(self._searches[-1]):
                    self._searches.pop()
                self._searches.append(search)
        except InputError as error:
            self._refusal = tidy(f"{vendor.name}'s reply can't be used: {error}") or ""
            self._gaps.append(Gap(kind="unknown_markup", count=1, detail=self._refusal))
        return True

    def _read_thread(self, thread: Json, messages: list[Json]) -> None:
        self._finish_reader()
        first, self._asked = len(self._drafts), ""
        for message in messages:
            self.feed({**message, "messages": None})
        self._finish_reader()
        self._asked = ""
        self._census.count({**thread, "messages": None})
        self._account_for(self._drafts[first:])

    def _read(self, value: Json, prompt: str) -> bool:
        reader = self.reader if prompt in ("", self._prompt) else None
        if reader is None or not (reader.is_event(value) or reader.is_whole(value)) or reader.is_over(value):
            kind = next((each for each in _READERS if each.opens(value)), None)
            if kind is None:
                return False
            self._finish_reader()
            reader = self.reader = kind()
            self._prompt = prompt
        reader.streamed = reader.streamed or reader.is_event(value)
        reader.feed(value)
        if isinstance(reader, _APIS):
            self._census.count(value)
        return True

    def _finish_reader(self) -> None:
        reader, self.reader = self.reader, None
        if reader:
            first = len(self._drafts)
            for reply in reader.finish():
                self._add(reply)
            self._account_for(self._drafts[first:])
            self._gaps += reader.gaps
            self._titles.append(reader.title)

    def _account_for(self, drafts: list[Draft]) -> None:
        census, self._census = self._census, Census()
        if gap := census.gap(drafts):
            (drafts[0].gaps if len(drafts) == 1 else self._gaps).append(gap)

    def _add(self, reply: Reply) -> None:
        draft = compose(reply)
        if not (draft.prompt or "").strip():
            draft.prompt = self._prompt or self._asked or None
        if draft.text.strip() or draft.places or draft.listed or draft.queries:
            self._drafts.append(draft)
        else:
            self._gaps += [Gap(kind=gap.kind, count=gap.count, detail=tidy(gap.detail)) for gap in draft.gaps]


def _vendors(value: Json) -> list["Vendor"]:
    """Loaded on first use: a first press reads streams, and never these."""
    from citelens.readers.vendors import VENDORS

    return [vendor for vendor in VENDORS if vendor.is_own(value)]


def _flat(values: Iterable[object]) -> list[object]:
    return [item for value in values for item in (value if isinstance(value, list | tuple) else [value])]
