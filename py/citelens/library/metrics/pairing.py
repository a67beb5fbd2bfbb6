"""Which two periods a report compares, and which of their answers can be paired."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import NamedTuple

from citelens.library.metrics import noise, periods
from citelens.library.metrics.facts import Facts
from citelens.library.metrics.selection import Selection
from citelens.record.errors import InputError

Days = tuple[str, str]
_EARLIEST, _LATEST = "0001-01-01", "9999-12-31"
_CELL = attrgetter("group", "engine")
_NEIGHBOURS = 4
_THIN = 3  # times fewer prompts and engines; one less where none of them is shared


class ThinPeriod(NamedTuple):
    since: str
    until: str
    answers: int


class Pairs:
    """A prompt that was not asked again would make its sites look lost, so it is left out where that is possible."""

    def __init__(self, earlier: list[Facts], later: list[Facts]) -> None:
        self.whole = earlier, later
        sizes = [Counter(map(_CELL, side)) for side in self.whole]
        shared = sizes[0].keys() & sizes[1].keys()
        self.is_matched, self.prompts = bool(shared), len({prompt for prompt, _ in shared})
        fewer, more = sorted(map(len, self.whole))
        # Where no prompt is known, periods of a like size may well have had the same ones.
        self.is_comparable = bool(shared) or (2 * fewer > more and not any(x.prompt for x in (*earlier, *later)))
        self.before, self.after = (
            [each for each in side if (each.group, each.engine) in shared] if 0 < len(shared) < len(cells) else side
            for side, cells in zip(self.whole, sizes, strict=True)
        )
        self.spare: set[str] = set()
        for side, own, other in zip((self.before, self.after), sizes, reversed(sizes), strict=True):
            self._leave_out(side, {cell: own[cell] - other[cell] for cell in shared if own[cell] > other[cell]})

    def test(self, before: Iterable[Facts], after: Iterable[Facts]) -> noise.Test:
        """From the answers of each period that have some trait."""
        differences: defaultdict[str, int] = defaultdict(int)
        for side, step in ((before, -1), (after, 1)) if self.is_matched else ():
            for each in [each for each in side if each.id not in self.spare] if self.spare else side:
                differences[each.group] += step
        return noise.sign_flip(differences.values())

    def _leave_out(self, side: list[Facts], surplus: dict[tuple[str, str], int]) -> None:
        """Periods can be swapped only if both have as many answers, so the test leaves out the earliest of the more."""
        for each in sorted(side, key=lambda each: (each.at, each.id)) if surplus else ():
            if surplus.get(cell := (each.group, each.engine)):
                surplus[cell] -= 1
                self.spare.add(each.id)


def thin_periods(grouped: dict[str, list[Facts]]) -> list[str]:
    """Those with a few stray answers, or only just begun, beside a full one."""
    cells = [set(map(_CELL, answers)) for answers in grouped.values()]
    thin = []
    for index, (first, own) in enumerate(zip(grouped, cells, strict=True)):
        fullest = max(cells[max(index - _NEIGHBOURS, 0) : index + _NEIGHBOURS + 1], key=len)
        shared = len({prompt for prompt, _ in own & fullest})
        if len(own) * (_THIN if shared else _THIN - 1) <= len(fullest) and shared < noise.FEWEST_PROMPTS:
            thin.append(first)
    return thin


def within(selection: Selection, first: str, period: str) -> Days:
    """The days of a period that the filters leave."""
    since, until = periods.bounds(first, period)
    return max(since, selection.since or _EARLIEST), min(until, selection.until or _LATEST)


def given_days(
    library: Sequence[Facts], selection: Selection, against: tuple[str | None, str | None], period: str
) -> tuple[Days, Days]:
    """An open end runs up to the other period, or to the library's first or last day. The earlier comes first."""
    since, until = against
    if since and until and since > until:
        raise InputError(f"The period to compare with starts on {since}, after its last day, {until}.")
    known = [each.at[:10] for each in library if each.at] or [_EARLIEST]
    if since and selection.until and selection.until < since:
        first = selection.since or min(selection.until, *known)
        return (first, selection.until), (since, until or max(since, *known))
    if until is None:
        until = periods.shifted(selection.since, -1) if selection.since else periods.bounds(since or _LATEST, period)[1]
    start = selection.since or periods.shifted(until, 1)
    before, after = (since or min(until, *known), until), (start, selection.until or max(start, *known))
    if not before[0] <= before[1] < after[0] <= after[1]:
        raise InputError("The period to compare with must end before the report's own period starts.")
    return before, after
