"""What is kept when an answer is saved again."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Literal

from citelens.library.findings import progress, review_steps, with_findings
from citelens.library.metrics.names import page_of
from citelens.library.observations import Observation
from citelens.library.sameness import closest, is_unfinished, keys, seeks
from citelens.record import Record

Outcome = Literal["added", "updated", "unchanged", "skipped"]


def merge(
    incoming: Iterable[Observation], stored: Callable[[Sequence[str]], Iterable[Observation]]
) -> tuple[list[tuple[str, Outcome]], list[Observation]]:
    """Each one's id in the library with what became of it, and the observations to store."""
    outcomes = []
    changed: dict[str, Observation] = {}
    filed: dict[str, set[str]] = {}
    for new in incoming:
        sought = seeks(new)
        candidates = {each.id: each for each in stored(sought)}
        candidates |= {each: changed[each] for key in sought for each in filed.get(key, ())}
        old = closest(new, candidates.values())
        kept = combine(old, new) if old else new
        outcome: Outcome = "unchanged" if kept == old else "updated" if old else "added"
        outcomes.append((kept.id, outcome))
        if outcome != "unchanged":
            changed[kept.id] = kept
            for key in keys(kept):
                filed.setdefault(key, set()).add(kept.id)
    return outcomes, list(changed.values())


def combine(old: Observation, new: Observation) -> Observation:
    """The fuller capture, with the latest checks and every review and label of both, at the date that stands."""
    is_better = (_fullness(new.record), progress(new.answer)) > (_fullness(old.record), progress(old.answer))
    return _joined(old, new, *((new.record, old.record) if is_better else (old.record, new.record)))


def corrected(old: Observation, new: Observation) -> Observation:
    """Like `combine`, but the new words and sources stand even if they are fewer."""
    return _joined(old, new, new.record, old.record)


def _joined(old: Observation, new: Observation, fuller: Record, thinner: Record) -> Observation:
    record = with_findings(_with_thread(fuller, thinner), thinner)
    steps = review_steps(record)
    earlier: list[Record] = []
    for each in (*old.earlier, *new.earlier, thinner):
        if not review_steps(each) <= steps:
            earlier.append(each)
            steps |= review_steps(each)
    kept = replace(
        old,
        observed_at=min(filter(None, (old.observed_at, new.observed_at)), default=None)
        if old.day != new.day
        else old.observed_at,
        labels=old.labels | new.labels,
        record=record,
        earlier=tuple(earlier),
        extra={**new.extra, **old.extra},
    )
    redated = max(old, new, key=lambda each: each.dated_at or "")
    return kept.dated(redated.observed_at, redated.dated_at) if redated.dated_at else kept


def _with_thread(record: Record, other: Record) -> Record:
    """A saved file often lacks its address, and without the thread a visit on another day would count again."""
    answer, thread = record.answers[0], other.answers[0].thread
    return record if answer.thread or not thread else replace(record, answers=(replace(answer, thread=thread),))


def _fullness(record: Record) -> tuple[int, ...]:
    answer = record.answers[0]
    addressed = {source.id for source in answer.sources if page_of(source)}
    return (
        not record.unanswered,
        answer.markup != "citelens-csv",  # it has only the cited claims
        not is_unfinished(answer),
        sum(citation.source in addressed for citation in answer.citations),
        len(answer.citations),
        -sum(gap.count or 1 for gap in answer.gaps),
        answer.prompt is not None,
        answer.engine != "unknown",
        len(answer.sources),
        len(answer.queries),
        sum(1 + bool(result.url) for result in record.organic),
        len(answer.text),
    )
