"""Compare a report's two periods, with one error rate for the first page and the sites together."""

from collections.abc import Sequence
from dataclasses import replace

from citelens.library.metrics import noise, pairing
from citelens.library.metrics.catalog import Catalog
from citelens.library.metrics.changes import MOST_PERIODS, Comparison, SiteChanges, by_period
from citelens.library.metrics.facts import Facts
from citelens.library.metrics.finder import Finder
from citelens.library.metrics.names import prompt_key
from citelens.library.metrics.pairing import Days, Pairs, ThinPeriod, within
from citelens.library.metrics.question import Question
from citelens.library.metrics.selection import Selection
from citelens.library.metrics.summary import Measures, Move, Summary

_Sides = tuple[list[Facts], list[Facts]]


def compare(finder: Finder, question: Question, searches: list[Facts]) -> tuple[Summary, Comparison | None]:
    """Without days to compare against, the last two full periods; if those share nothing, the summary is of all."""
    catalog = finder.catalog
    days, sides, thin = _periods(finder, question, searches)
    answers, asked = _paired(sides)
    sites = SiteChanges(answers, [*catalog.own, *catalog.rivals])
    is_whole = not answers.is_comparable and not question.against
    if is_whole and days:
        answers, asked = _paired(([], searches))
    measures = Measures(answers, asked, catalog, finder.mentions)
    moves, changes = [move for move, _ in measures.tested], None
    if days:
        moves, changes = _decided(measures, sites, catalog, days, question.tail)
    real = {each.site for each in changes.sites if not each.within_noise} if changes else set()
    moves += [each._replace(within_noise=each.name not in real) for each in measures.sites()]
    summary = Summary(
        before=days[0] if days and not is_whole else None,
        after=days[1] if days and not is_whole else _span(searches),
        is_paired=answers.is_matched,
        is_whole=is_whole,
        answers=len(answers.after),
        prompts=len({each.group for each in answers.after if each.prompt}),
        thin_periods=thin,
        moves=moves,
        kinds=measures.kinds(),
        prompts_to_work_on=measures.openings(set(map(prompt_key, question.prompts))),
    )
    return summary, changes


def _periods(
    finder: Finder, question: Question, searches: list[Facts]
) -> tuple[tuple[Days, Days] | None, _Sides, list[ThinPeriod]]:
    """The two to compare, their searches, and the thin ones that were passed over for them."""
    selection, period = question.selection, question.period
    if question.against:
        days = pairing.given_days(finder.library, selection, question.against, period)
        return days, (_between(finder, selection, days[0]), _between(finder, selection, days[1])), []
    grouped = by_period(searches, period)
    # Only the latest can matter, and a library may have years of them.
    grouped = dict(list(grouped.items())[-MOST_PERIODS:])
    firsts = pairing.thin_periods(grouped)
    full = [first for first in grouped if first not in firsts][-2:]
    passed = (first for first in firsts if len(full) < 2 or first > full[0])
    thin = [ThinPeriod(*within(selection, first, period), len(grouped[first])) for first in passed]
    if len(full) < 2:
        return None, ([], searches), thin
    days = within(selection, full[0], period), within(selection, full[1], period)
    return days, (grouped[full[0]], grouped[full[1]]), thin


def _paired(sides: _Sides) -> tuple[Pairs, Pairs]:
    """The answers, and all the searches."""
    answers = Pairs(*([each for each in side if not each.no_answer] for side in sides))
    return answers, answers if sum(map(len, answers.whole)) == sum(map(len, sides)) else Pairs(*sides)


def _decided(
    measures: Measures, sites: SiteChanges, catalog: Catalog, days: tuple[Days, Days], top: int | None
) -> tuple[list[Move], Comparison]:
    """Three families: the user's own figures in all; the engines, rivals and other brands; and every other site."""
    alone = catalog.own if len(catalog.own) == 1 else []  # its test is that of the user's own figure
    named = [site for site in (*catalog.own, *catalog.rivals) if site not in alone]
    chief = [test for move, test in measures.tested if measures.is_chief(move)]
    others = [test for move, test in measures.tested if not measures.is_chief(move)]
    first, second, third = noise.limits([chief, others + sites.tests(named), sites.tests()])
    moves = []
    for move, test in measures.tested:
        is_real = test.shows(move.change and move.change.value, first if measures.is_chief(move) else second)
        moves.append(move if test is noise.UNTESTED else move._replace(p_value=test.p, within_noise=not is_real))
    limits = dict.fromkeys(named, second) | dict.fromkeys(alone, first)
    return moves, sites.compared(days, top, limits, third)


def _between(finder: Finder, selection: Selection, days: Days) -> list[Facts]:
    return finder.select(replace(selection, since=days[0], until=days[1]))


def _span(searches: Sequence[Facts]) -> Days | None:
    times = [each.at for each in searches if each.at]
    return (min(times)[:10], max(times)[:10]) if times else None
