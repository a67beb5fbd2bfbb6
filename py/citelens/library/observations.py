"""An observation: one answer as it was seen once, with the user's labels."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from citelens.addresses import credentials
from citelens.library.metrics.names import page_of, prompt_key
from citelens.readers.references import stable_id, tidy
from citelens.record import Answer, Record, Unanswered, times
from citelens.record.errors import InputError
from citelens.record.stored import record_from_dict
from citelens.text.plain import well_formed

FORMAT = "citelens-observation/1"
LONGEST_LABEL = 100
VERSIONS = "first_version"  # an extra field: the id that a corrected answer had at first
_TWIN = re.compile(r"(a-[0-9a-f]{16})-([0-9]{1,9})")


@dataclass(frozen=True)
class Labels:
    projects: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()

    @staticmethod
    def of(projects: Iterable[str] | None, tags: Iterable[str] | None) -> Labels:
        return Labels(_names(projects or ()), _names(tags or ()))

    def __or__(self, other: Labels) -> Labels:
        return Labels.of(self.projects + other.projects, self.tags + other.tags)

    def __sub__(self, other: Labels) -> Labels:
        return Labels.of(set(self.projects) - set(other.projects), set(self.tags) - set(other.tags))


@dataclass(frozen=True, kw_only=True)
class Observation:
    """`record` has one answer. `earlier` are replaced captures, kept only for reviews that fit nowhere in it.

    For a search that showed no AI answer, `record.unanswered` has the search, and an empty answer stands in for it.
    """

    id: str
    has_message_id: bool
    observed_at: str | None
    saved_at: str
    labels: Labels
    record: Record
    earlier: tuple[Record, ...] = ()
    dated_at: str | None = None  # when the user last corrected its date
    extra: Mapping[str, Any] = field(default_factory=dict)

    @property
    def answer(self) -> Answer:
        return self.record.answers[0]

    @property
    def is_answer(self) -> bool:
        return not self.record.unanswered

    @property
    def as_read(self) -> Record:
        """The record to show or export, which has no stand-in."""
        return self.record if self.is_answer else replace(self.record, answers=())

    @property
    def day(self) -> str | None:
        return self.observed_at and self.observed_at[:10]

    @cached_property
    def pages(self) -> frozenset[str]:
        """Those that it cites."""
        return frozenset(filter(None, (page_of(source) for source in self.answer.sources if source.cited)))

    @cached_property
    def prompt_key(self) -> str | None:
        return prompt_key(self.answer.prompt) if self.answer.prompt else None

    def dated(self, at: str | None, dated_at: str | None) -> Observation:
        record = replace(self.record, origin=replace(self.record.origin, captured_at=at))
        return replace(self, observed_at=at, dated_at=dated_at, record=record)

    def numbered(self, number: int) -> Observation:
        """As one of several runs that have the same words and no id. Readers number those of one input in this way."""
        answer = replace(self.answer, id=f"{twin_of(self.answer)[0]}-{number}")
        return replace(
            self, id=_id(self.record, answer, self.observed_at), record=replace(self.record, answers=(answer,))
        )

    def without_credentials(self) -> Observation:
        """The first release kept them in addresses."""
        record, *earlier = map(credentials.without_credentials, (self.record, *self.earlier))
        return replace(self, record=record, earlier=tuple(earlier))

    def labelled(self, added: Labels, removed: Labels | None = None) -> Observation:
        return replace(self, labels=(self.labels - (removed or Labels())) | added)

    def to_json(self) -> str:
        known = {
            "format": FORMAT,
            "id": self.id,
            "has_message_id": self.has_message_id,
            "observed_at": self.observed_at,
            "saved_at": self.saved_at,
            "projects": self.labels.projects,
            "tags": self.labels.tags,
            "record": self.record.to_dict(),
            "earlier": [each.to_dict() for each in self.earlier],
            **({"dated_at": self.dated_at} if self.dated_at else {}),
        }
        return well_formed(json.dumps({**known, **self.extra}, ensure_ascii=False, separators=(",", ":")))


def observe(
    record: Record, labels: Labels, now: str, *, prompt: str | None = None, engine: str | None = None
) -> Iterator[Observation]:
    """One for each answer, and for each search that showed none. `prompt` and `engine` fill in what is not said."""
    record = credentials.without_credentials(record)  # a check, or the first release, may have left some
    searches = [(_stand_in(each), (each,)) for each in record.unanswered if each.reason == "none_shown"]
    for read, unanswered in (*((each, ()) for each in record.answers), *searches):
        named = engine if engine and read.engine == "unknown" else read.engine
        answer = replace(read, prompt=read.prompt or tidy(prompt), engine=named)
        observed_at = _time(answer.answered_at) or _time(record.origin.captured_at)
        yield Observation(
            id=_id(record, answer, observed_at),
            # An export's id is kept, but not the words that may have made it.
            has_message_id=read.markup != "citelens-csv"
            and not read.id.startswith(stable_id("a", read.engine, read.prompt, read.text)),
            observed_at=observed_at,
            saved_at=now,
            labels=labels,
            record=replace(record, answers=(answer,), unanswered=unanswered),
        )


def twin_of(answer: Answer) -> tuple[str, int]:
    """The id of the first answer with these words, and this one's number among them."""
    found = _TWIN.fullmatch(answer.id)
    return (found[1], int(found[2])) if found else (answer.id, 1)


def _id(record: Record, answer: Answer, observed_at: str | None) -> str:
    """A reply's own time tells one run from the next. A page's is only that of the capture."""
    is_timed = record.origin.kind == "api" and answer.answered_at and not answer.thread
    sources = (source.url or source.id for source in answer.sources)
    when = (observed_at or "")[: None if is_timed else 10]
    return stable_id("o", answer.id, when, answer.engine, answer.prompt, answer.text, *sources)


def _stand_in(search: Unanswered) -> Answer:
    key = stable_id("a", search.engine, search.prompt, "")
    return Answer(id=key, engine=search.engine, prompt=search.prompt, answered_at=search.asked_at, text="")


def from_json(text: str | bytes) -> Observation:
    try:
        return from_dict(json.loads(text))
    except (ValueError, RecursionError) as error:
        raise error if isinstance(error, InputError) else InputError("It is not whole JSON.") from None


def from_dict(value: object) -> Observation:
    if not isinstance(value, dict) or not str(value.get("format")).startswith("citelens-observation/"):
        raise InputError("It is not an observation from a Citelens library.")
    rest = dict(value)
    if (found := rest.pop("format")) != FORMAT:
        raise InputError(f"The observation's format is {found!r}, and this Citelens reads {FORMAT!r}. Upgrade it.")

    def take(name: str, kind: type | tuple[type, ...], of: type | None = None) -> Any:
        item = rest.pop(name, None)
        if not isinstance(item, kind) or (of and isinstance(item, list) and not all(isinstance(x, of) for x in item)):
            raise InputError(f"The observation is damaged: its {name} is missing or of the wrong kind.")
        return item

    observed_at = take("observed_at", (str, type(None)))
    observation = Observation(
        id=well_formed(take("id", str)),
        has_message_id=take("has_message_id", bool),
        observed_at=observed_at and times.from_iso(observed_at),
        saved_at=take("saved_at", str),
        labels=Labels.of(take("projects", list, str), take("tags", list, str)),
        record=record_from_dict(take("record", dict)),
        earlier=tuple(map(record_from_dict, take("earlier", list, dict))),
        dated_at=take("dated_at", (str, type(None))),
        extra=rest,
    )
    if len(observation.record.answers) != 1:
        raise InputError("The observation is damaged: it does not hold exactly one answer.")
    return observation


def label(name: str) -> str:
    """A project's or a tag's name as it is stored."""
    tidied = tidy(name) or ""
    if len(tidied) > LONGEST_LABEL:
        raise InputError(f"The name of a project or tag can have at most {LONGEST_LABEL} characters.")
    return tidied


def _names(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(set(filter(None, map(label, names)))))


def _time(value: str | None) -> str | None:
    """A stored record's time is any text."""
    try:
        return times.from_iso(value) if value else None
    except InputError:
        return None
