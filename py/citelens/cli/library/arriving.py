"""From an input to the rows that a library would store, in this process or several."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from citelens.cli.batch import read_task
from citelens.cli.inputs import Piped, Task
from citelens.library import observations, sameness
from citelens.library.non_answers import PROMPT_LIST, is_prompt_table, why_no_answer
from citelens.library.observations import Labels, Observation
from citelens.library.rewriting import Meaning
from citelens.library.rows import row_of
from citelens.native.library_inputs import Arrival
from citelens.native.processes import in_order
from citelens.readers.gaps import gaps_in_words
from citelens.readers.references import stable_id
from citelens.readers.table_choices import NO_CHOICES, Choices
from citelens.record import Record, times
from citelens.text.plain import plural

# Handing a process one short line at a time costs more than reading it.
_BUNDLE, _BUNDLE_BYTES = 100, 500_000
_SNIFFED, _LARGEST_LIST = 20_000, 5_000_000  # bytes
_REPLY = re.compile(rb"[\s\xef\xbb\xbf\xff\xfe]*(?:[\[{]|data:|event:)")


@dataclass(frozen=True)
class Given:
    """What the user says of the inputs."""

    url: str | None
    captured_at: str | None
    prompt: str | None
    engine: str | None
    labels: Labels
    redate: bool = False
    choices: Choices = NO_CHOICES
    rewritten: Meaning | None = None


class Arrived(NamedTuple):
    arrivals: Sequence[Arrival] = ()
    fault: str | None = None
    left_out: str | None = None  # what it holds that is no observation, which is no error
    columns: Mapping[str, str] | None = None


def arrived(
    tasks: Iterable[Task | Piped | None], given: Given, jobs: int, *, with_likenesses: bool
) -> Iterator[Arrived]:
    """In order. None is a task that needs no reading."""
    if jobs == 1:
        yield from (_read(task, given, with_likenesses) for task in tasks)
        return
    work = partial(_read_all, given=given, with_likenesses=with_likenesses)
    # Enough ahead to keep the others busy while this process writes.
    for bundle in in_order(work, _bundles(tasks), jobs, stays_here=_stays_here, ahead=16):
        yield from bundle


def _stays_here(bundle: Sequence[Task | Piped | None]) -> bool:
    return isinstance(bundle[-1], Piped) or not any(bundle)


def _bundles(tasks: Iterable[Task | Piped | None]) -> Iterator[list[Task | Piped | None]]:
    bundle: list[Task | Piped | None] = []
    size = 0
    for task in tasks:
        bundle.append(task)
        if task:
            content = task.content if isinstance(task, Task) else None
            size += len(content) if isinstance(content, bytes) else _BUNDLE_BYTES
        if len(bundle) == _BUNDLE or size >= _BUNDLE_BYTES:
            yield bundle
            bundle, size = [], 0
    if bundle:
        yield bundle


def _read_all(tasks: Iterable[Task | Piped | None], given: Given, with_likenesses: bool) -> list[Arrived]:
    return [_read(task, given, with_likenesses) for task in tasks]


def _read(task: Task | Piped | None, given: Given, with_likenesses: bool) -> Arrived:
    if task is None:
        return Arrived()
    outcome = read_task(task, given.url, None)  # so that a date which the input states can be told from the user's
    if outcome.fault:
        return Arrived(left_out=f"Skipped. {PROMPT_LIST}") if _lists_prompts(task) else Arrived(fault=outcome.fault)
    now = times.now()
    records, reasons = _only_answers(outcome.records, task.name, given)
    found = [
        (each, each.observed_at if record.origin.captured_at or each.answer.answered_at else None)
        for record in records
        for each in observations.observe(
            _dated(record, given.captured_at), given.labels, now, prompt=given.prompt, engine=given.engine
        )
    ]
    start = _start(task) if any(not each.has_message_id for each, _ in found) else b""
    arrivals = [
        _arrival(each, stated, start, is_alone=len(found) == 1, with_likenesses=with_likenesses)
        for each, stated in found
    ]
    columns = next((each.origin.columns for each in outcome.records), None)
    if not reasons:
        return Arrived(arrivals, left_out=_left_out(records, len(arrivals)), columns=columns)
    skipped = f"{plural(len(reasons), 'part')} of it skipped" if arrivals else "Skipped"
    return Arrived(arrivals, left_out=f"{skipped}. {reasons[0]} {(arrivals and _left_out(records, 1)) or ''}".strip())


def _lists_prompts(task: Task | Piped) -> bool:
    with suppress(OSError, ValueError):
        path = Path(task.name)
        return path.is_file() and path.stat().st_size <= _LARGEST_LIST and is_prompt_table(path.read_bytes())
    return False


def _only_answers(records: Sequence[Record], name: str, given: Given) -> tuple[list[Record], list[str]]:
    """The records without what is no answer, and the reason for each of those."""
    kept, reasons = [], []
    name, is_vouched_for = os.path.basename(name), bool(given.engine or given.prompt)  # noqa: PTH119
    for record in records:
        found = [(each, why_no_answer(record, each, name, is_vouched_for=is_vouched_for)) for each in record.answers]
        reasons += [reason for _, reason in found if reason]
        if not any(reason for _, reason in found):
            kept.append(record)
        elif answers := tuple(each for each, reason in found if not reason):
            kept.append(replace(record, answers=answers))
    return kept, reasons


def _dated(record: Record, at: str | None) -> Record:
    is_due = at and not record.origin.captured_at
    return replace(record, origin=replace(record.origin, captured_at=at)) if is_due else record


def _arrival(found: Observation, stated: str | None, start: bytes, *, is_alone: bool, with_likenesses: bool) -> Arrival:
    kind, is_record = found.record.origin.kind, b'"citelens/' in start or b'"suffix_list"' in start
    first, number = observations.twin_of(found.answer)
    # Two records of a page can be two captures of it. Two replies, or two rows of a table, are two runs.
    has_twins = not found.has_message_id and (kind == "api" or (kind != "page" and not is_record))
    return Arrival(
        row=row_of(found),
        seeks=sameness.seeks(found),
        likenesses=sameness.likenesses(found) if with_likenesses else [],
        day=found.day,
        states_date=stated is not None,
        is_answer=found.is_answer,
        is_page=kind == "page",
        is_row=bool(found.record.origin.columns),
        is_unrepeatable_row=bool(found.record.origin.columns) and sameness.is_unrepeatable(found.answer),
        twins=stable_id("r", first, stated, *sorted(sameness.source_names(found.answer))) if has_twins else None,
        number=number if has_twins else 1,
        is_own_run=has_twins and kind == "api" and not (stated or is_record) and bool(_REPLY.match(start)),
        is_in_collection=not is_alone or kind == "text" or not _REPLY.match(start),
    )


def _start(task: Task | Piped) -> bytes:
    """Its first bytes, which read the same in UTF-16."""
    content = task.content if isinstance(task, Task) else b"data:"
    if isinstance(content, Path):
        with content.open("rb") as file:
            content = file.read(_SNIFFED)
    return (content or b"")[:_SNIFFED].replace(b"\0", b"")


def _left_out(records: Sequence[Record], observed: int) -> str | None:
    if not observed:
        return f"No answer found. {gaps_in_words(gap for each in records for gap in each.gaps)}".strip()
    count = sum(not each.answers and not each.unanswered for each in records)
    count += sum(search.reason != "none_shown" for each in records for search in each.unanswered)
    # A page's gaps are about the answers beside them, and the report tells of those.
    gaps = [gap for each in records if each.origin.kind != "page" or not each.answers for gap in each.gaps]
    if not count and not gaps:
        return None
    what = f"{plural(count, 'part')} of it held no answer that could be read" if count else "Some of it was not read"
    return f"{what}. {gaps_in_words(gaps)}".strip()
