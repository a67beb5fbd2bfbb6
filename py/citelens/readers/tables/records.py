"""A group of rows into a record for each of its answers."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from citelens.readers import replies
from citelens.readers.draft import make_record
from citelens.readers.references import stable_id, tidy
from citelens.readers.table_choices import Group
from citelens.readers.tables import dates, own_table
from citelens.readers.tables.drafts import draft_of, sources_of
from citelens.readers.tables.engines import engine_named, engine_of
from citelens.readers.tables.source_cells import Listed
from citelens.readers.tables.values import Entry, flag, is_ranking
from citelens.readers.text.errors import is_error_message, is_lost_value
from citelens.record import Gap, Origin, Record, Unanswered, stored
from citelens.record.errors import InputError
from citelens.text.plain import plural

_ONE_GO = 2  # seconds between the rows that a script writes for one answer
_FULL_CELL = range(32_764, 32_768)  # Excel's limit, less the spaces that were trimmed
_SHORTEST_CUT = 100  # characters
_DATA = re.compile(r"""\[?\s*+\{\s*+["']|[A-Z]\w++\(\w++=""")
_MORE = re.compile(r"(?:\+ ?|\band )(\d{1,3}) (?:more|others?)\W{0,3}$")
_NONE_SHOWN = re.compile(
    r"\W*+(?:(?:no|keine?) (?:ai[ -])?(?:overview|aio|summary|ai answer|ai mode)"
    r"|(?:an )?(?:ai )?overview (?:is |was )?not)"
    r"(?! .*(?:load|fetch|pars)).{0,50}|not (?:shown|triggered)\W*+",
    re.IGNORECASE,
)

Run = list[tuple[Entry, list[Listed]]]


def read_group(
    group: Group, url: str | None, captured_at: str | None, seen: Counter[str] | None = None
) -> list[Record]:
    """`seen` has the ids of the table's earlier answers."""
    fields = json.loads(group)
    entries: list[Entry] = fields["entries"]
    if "other" in entries[0]:
        return _other(
            entries[0]["other"], Origin(kind="text", url=url, captured_at=captured_at, columns=fields["columns"])
        )

    def origin_of(entry: Entry) -> Origin:
        time = _time(entry, fields["day_first"]) or captured_at
        return Origin(kind="text", url=url, captured_at=time, columns=fields["columns"])

    if entries[0].get("is_own"):
        entries = [{**each, "answered_at": _time(each, fields["day_first"], "answered_at") or ""} for each in entries]
        return list(own_table.records(entries, origin_of(entries[0]), Counter() if seen is None else seen))
    runs = enumerate(_runs(entries, fields["day_first"]))
    return [record for number, run in runs for record in _records(run, number, origin_of(run[0][0]))]


def _time(entry: Entry, day_first: bool, role: str = "date") -> str | None:
    by_day, by_month = dates.readings(entry.get(role, ""))
    return (by_day or by_month) if day_first else (by_month or by_day)


def _runs(entries: Sequence[Entry], day_first: bool) -> Iterator[Run]:
    """Rows with the same prompt, engine, day and text are one answer, unless something shows a second run."""
    rows = [(entry, sources_of(entry)) for entry in entries]
    are_whole = any(len(listed) > 1 or isinstance(entry.get("sources"), list) for entry, listed in rows)
    are_whole = are_whole or not any(listed for _, listed in rows)
    by_time: dict[str | None, Run] = {}
    for row in rows:
        by_time.setdefault(None if "id" in row[0] else _time(row[0], day_first), []).append(row)
    sittings: list[Run] = []
    last = None
    for time in sorted(by_time, key=str):
        moment = datetime.fromisoformat(time) if time else None
        sittings += [[]] * (not (moment and last and (moment - last).total_seconds() <= _ONE_GO))
        sittings[-1] += by_time[time]
        last = moment
    for sitting in sittings:
        run: Run = []
        numbers: set[int | None] = set()
        for entry, listed in sitting:
            if run and not entry.get("goes_on") and (are_whole or _starts_again(run, numbers, entry, listed)):
                yield run
                run, numbers = [], set()
            run.append((entry, listed))
            numbers.update(each.number for each in listed)
        yield run


def _starts_again(run: Run, numbers: set[int | None], entry: Entry, listed: list[Listed]) -> bool:
    if "id" in entry or "claim" in entry:
        return False
    if run[-1][0].get("goes_on") or not listed or not run[-1][1]:
        return bool(run[-1][0].get("goes_on") or "answer" in entry)
    if "answer" in entry:
        return len(run) == 1 and run[0][1] == listed
    number = listed[0].number
    is_shared = run[-1][1][0].number == number and run[-1][1] != listed and len(numbers) > 1
    return number in (0, 1) and number in numbers and (number == 0 or 0 not in numbers) and not is_shared


def _records(run: Run, number: int, origin: Origin) -> list[Record]:
    entry = run[0][0]
    text, engine = entry.get("answer", ""), engine_of(entry.get("engine", ""), entry.get("model", ""))
    if "date" in entry and not any(dates.readings(entry["date"])):
        raise InputError(f"“{entry['date'][:40]}” is not a date that Citelens can read.")
    if len({*map(engine_named, re.split("[,;|]", entry.get("engine", "")))} - {None}) > 1:
        raise InputError(f"“{entry['engine'][:60]}” names several engines, so the row is not of one answer.")
    if search := _unanswered(entry, engine or "unknown", origin, run):
        return [search]
    if _DATA.match(text):
        return _embedded(text, entry, origin)
    draft = draft_of(run, engine)
    if len(text.encode("utf-16-le", "replace")) // 2 in _FULL_CELL:
        detail = "The answer fills a spreadsheet's cell to its limit, so its end and its sources may be cut off."
        draft.gaps.append(Gap(kind="lossy_save", detail=detail))
    elif len(text) >= _SHORTEST_CUT and text.endswith(("...", "…")):
        detail = "The answer ends in an ellipsis, so it may have been cut to a length, and its sources with it."
        draft.gaps.append(Gap(kind="lossy_save", detail=detail))
    if (count := entry.get("count")) and not draft.places and not draft.listed:
        detail = f"The table counts {plural(count, 'citation')} for this answer, but does not list them."
        draft.gaps.append(Gap(kind="hidden_sources", count=count, detail=detail))
    if is_lost_value(cell := str(entry.get("sources"))):
        draft.gaps.append(Gap(kind="lossy_save", detail=f"The table has “{cell[:40]}” in place of the sources."))
    if more := _MORE.search(str(entry.get("sources", ""))[-30:]):
        detail = f"The table leaves out {plural(int(more[1]), 'more source')} of this answer."
        draft.gaps.append(Gap(kind="hidden_sources", count=int(more[1]), detail=detail))
    draft.markup, draft.model = "table", entry.get("model")
    draft.prompt = entry.get("prompt") or draft.prompt
    draft.answered_at = origin.captured_at if "date" in entry else None
    sources = [each.reference.url or each.reference.host for _, listed in run for each in listed]
    draft.run = stable_id("", entry.get("id"), entry.get("run"), draft.model, draft.answered_at, number, *sources)[-10:]
    return [make_record(origin, [draft])]


def _unanswered(entry: Entry, engine: str, origin: Origin, run: Run) -> Record | None:
    """Beside a search that showed no answer, addresses are its ordinary results."""
    text, is_shown = entry.get("answer", ""), flag(entry.get("shown"))
    said = entry.get("error") or text
    search = Unanswered(
        engine=engine, prompt=tidy(entry.get("prompt")), asked_at=origin.captured_at, reason="none_shown"
    )
    if _NONE_SHOWN.fullmatch(said) or (is_shown is False and not said):
        return make_record(origin, (), unanswered=[search])
    if not text and not is_shown and all(is_ranking(each.get("cited")) for each, _ in run):
        gap = Gap(kind="not_fetched", count=1, detail="A query has only search rankings, which are no AI answer.")
        return make_record(origin, (), [gap], unanswered=[replace(search, reason="not_fetched")])
    if any(listed for _, listed in run):
        return None
    if is_error_message(text) or (not text and flag(said) is not False and said):
        gap = Gap(
            kind="failed_reply", count=1, detail=f"The table has an error in place of an answer: {tidy(said[:200])}"
        )
        return make_record(origin, (), [gap], unanswered=[replace(search, reason="failed")])
    if text or is_shown or "retrieved" in entry:
        return None
    gap = Gap(kind="failed_reply", count=1, detail="A row has neither an answer nor a source, and does not say why.")
    return make_record(origin, (), [gap], unanswered=[replace(search, reason="not_fetched")])


def _embedded(text: str, entry: Entry, origin: Origin) -> list[Record]:
    """A cell can hold the provider's whole reply."""
    try:
        value = json.loads(text, strict=False)
    except (ValueError, RecursionError):
        value = []
    prompt = tidy(entry.get("prompt"))
    return [
        replace(record, answers=tuple(replace(each, prompt=each.prompt or prompt) for each in record.answers))
        for record in _other(value, origin)
    ]


def _other(value: Any, origin: Origin) -> list[Record]:
    if stored.is_stored(value):
        return [stored.record_from_dict(value)]
    found = replies.read_values(value if isinstance(value, list) else [value], origin.url, origin.captured_at)
    if not found:
        raise InputError("It holds data that is neither text nor a whole reply as JSON.")
    return [replace(each, origin=replace(each.origin, columns=origin.columns)) for each in found]
