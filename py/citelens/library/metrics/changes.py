"""How the sites' rates change: between two periods, and over all of them."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from math import sqrt
from typing import NamedTuple

from citelens.library.metrics import noise, periods
from citelens.library.metrics.facts import Facts, by_prompt
from citelens.library.metrics.intervals import Figure, Sample
from citelens.library.metrics.pairing import Days, Pairs

MOST_PERIODS = 26
_MOST_REAL = 100  # real moves that are listed although fewer rows were asked for


class Change(NamedTuple):
    site: str
    kind: str  # new, lost, up, down or same
    within_noise: bool
    before: Figure
    after: Figure
    change: Figure
    p_value: float | None


class Turnover(NamedTuple):
    """A site that only one of the periods cites, and in how many answers."""

    site: str
    answers: int
    within_noise: bool


class Comparison(NamedTuple):
    """With `matched`, only prompts that the same engine answered in both periods count. `new` and `lost` are whole."""

    before: Days
    after: Days
    matched: bool
    comparable: bool  # false between different prompts, where no site is new or lost
    prompts: int
    answers_before: int
    answers_after: int
    answers_left_out: int
    sites_compared: int
    sites: list[Change]
    new: list[Turnover]
    lost: list[Turnover]


class Point(NamedTuple):
    since: str
    until: str
    answers: int
    rates: dict[str, Figure]


class SiteChanges:
    """In two steps, since what counts as noise depends on all else that the report tests."""

    def __init__(self, pairs: Pairs, named: Collection[str]) -> None:
        self._pairs, self._named = pairs, set(named)
        self._old, self._new = _citing(pairs.before), _citing(pairs.after)
        self._counts = {
            x: (len(self._old.get(x, ())), len(self._new.get(x, ()))) for x in {*self._old, *self._new, *named}
        }
        self._tests = {x: self._test(x) for x, counts in self._counts.items() if sum(counts) >= noise.FEWEST_PROMPTS}

    def tests(self, sites: Collection[str] | None = None) -> list[noise.Test]:
        """Without `sites`, those of all that are not named."""
        return [test for x, test in self._tests.items() if (x not in self._named if sites is None else x in sites)]

    def compared(self, days: tuple[Days, Days], top: int | None, limits: dict[str, float], limit: float) -> Comparison:
        """`limits` has the greatest p of a real move for each named site, and `limit` for the rest."""
        pairs, counts = self._pairs, self._counts
        before, after = len(pairs.before), len(pairs.after)
        sizes = [by_prompt(side) for side in (pairs.before, pairs.after)]
        old_sample, new_sample, both = Sample(sizes[0]), Sample(sizes[1]), Sample(*sizes, weights=(-1, 1))
        moves = {site: now * before - then * after for site, (then, now) in counts.items() if before and after}
        real = {x for x, test in self._tests.items() if test.shows(moves.get(x), limits.get(x, limit))}
        new, lost = self._only(self._new, 0), self._only(self._old, 1)
        # A move against the root of its counts, so that a big site's wobble does not crowd out a small one's change.
        ranked = sorted(moves, key=lambda x: (x not in real, -abs(moves[x]) / sqrt(sum(counts[x]) + 1), x))
        shown = len(ranked) if top is None else max(top, min(len(real), _MOST_REAL))
        changes = []
        for site in (site for rank, site in enumerate(ranked) if rank < shown or site in self._named):
            then, now = (by_prompt(side.get(site, ())) for side in (self._old, self._new))
            kind = "new" if site in new else "lost" if site in lost else "up" if moves[site] > 0 else "down"
            figures = old_sample.rate(then), new_sample.rate(now), both.change(then, now)
            p_value = (self._tests.get(site) or self._test(site)).p if pairs.is_matched else None
            changes.append(Change(site, kind if moves[site] else "same", site not in real, *figures, p_value))
        turnover = (
            sorted((Turnover(x, sum(counts[x]), x not in real) for x in sites), key=lambda x: (-x.answers, x.site))
            for sites in (new, lost)
        )
        left_out = sum(map(len, pairs.whole)) - before - after
        return Comparison(
            *days,
            pairs.is_matched,
            pairs.is_comparable,
            pairs.prompts,
            before,
            after,
            left_out,
            len(ranked),
            changes,
            *turnover,
        )

    def _test(self, site: str) -> noise.Test:
        return self._pairs.test(self._old.get(site, ()), self._new.get(site, ()))

    def _only(self, cited: Collection[str], other: int) -> set[str]:
        """Judged by the whole of the other period. Between different prompts, no site is new or lost."""
        pairs = self._pairs
        if not pairs.is_comparable:
            return set()
        return set(cited) - {site for each in pairs.whole[other] for site in each.sites}


def by_period(answers: Sequence[Facts], period: str) -> dict[str, list[Facts]]:
    """The dated answers by their period's first day, in order."""
    found: defaultdict[str, list[Facts]] = defaultdict(list)
    for each in answers:
        found[periods.first_day(each.day, period)].append(each)
    return {first: found[first] for first in sorted(found) if first}


def trend(grouped: dict[str, list[Facts]], period: str, sites: Sequence[str]) -> list[Point]:
    """The latest periods that have answers."""
    points = []
    for first, answers in list(grouped.items())[-MOST_PERIODS:]:
        sample, citing = Sample(by_prompt(answers)), _citing(answers, set(sites))
        rates = {site: sample.rate(by_prompt(citing.get(site, ()))) for site in sites}
        points.append(Point(*periods.bounds(first, period), len(answers), rates))
    return points


def _citing(answers: Sequence[Facts], only: set[str] | None = None) -> dict[str, list[Facts]]:
    found: defaultdict[str, list[Facts]] = defaultdict(list)
    for each in answers:
        for site in each.known_sites() if only is None else only.intersection(each.sites):
            found[site].append(each)
    return found
