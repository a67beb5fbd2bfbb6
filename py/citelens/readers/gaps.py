"""A gap in words, where its reader gave no detail."""

from collections import Counter
from collections.abc import Iterable

from citelens.record import Gap
from citelens.record.kinds import GapKind
from citelens.text.plain import one_line, plural

_COUNTED_GAPS = ("hidden_sources", "unresolved_marker")
# Each gap as a clause of the totals line.
_CLAUSES: dict[GapKind, str] = {
    "still_streaming": "the answer is unfinished",
    "partial_thread": "only part of the thread is loaded",
    "unreadable_frame": "a framed report could not be read",
    "unknown_markup": "layout not recognised, so citations may be missing",
    "copied": "copied, so citations may be missing",
    "lossy_save": "saved in a way that drops sources",
    "uncertain_marker": "some numbers may be markers",
    "unplaced_citation": "some citations have no place in the text",
    "failed_search": "a search failed",
    "failed_reply": "the provider sent an error",
    "not_fetched": "an answer was not fetched",
    "joined_answers": "may be several answers read as one",
}


def gap_clause(kind: GapKind) -> str:
    return _CLAUSES.get(kind, kind.replace("_", " "))


def describe_gap(gap: Gap) -> str:
    """A gap as one sentence."""
    if gap.kind == "hidden_sources":
        return gap.detail or f"{plural(gap.count or 1, 'more source')} hidden by the page."
    if gap.kind == "unresolved_marker":
        return f"{plural(gap.count or 1, 'marker')} with no source" + (f": {gap.detail}" if gap.detail else ".")
    clause = gap_clause(gap.kind)
    return gap.detail or f"{clause[:1].upper()}{clause[1:]}."


def worth_telling(gaps: Iterable[Gap]) -> list[Gap]:
    """Where a file has lost its addresses, that is said once, and not again for each marker."""
    every = list(gaps)
    is_lossy = any(gap.kind == "lossy_save" for gap in every)
    return [gap for gap in every if not (is_lossy and gap.kind == "unresolved_marker")]


def gaps_in_words(gaps: Iterable[Gap]) -> str:
    """All of `gaps` in a few sentences, with the counts added up."""
    counts: Counter[GapKind] = Counter()
    others = []
    for gap in gaps:
        if gap.kind in _COUNTED_GAPS:
            counts[gap.kind] += gap.count or 1
        else:
            others.append(describe_gap(gap))
    summed = [describe_gap(Gap(kind=kind, count=count)) for kind, count in counts.items()]
    return one_line(" ".join(dict.fromkeys(summed + others)))
