"""What each engine does: how much it cites, how it agrees with others and with itself, and what it searches for."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, combinations, groupby, pairwise
from typing import NamedTuple

from citelens.library.metrics.facts import CITED, PAGE, SITE, Facts, by_prompt, citing_any
from citelens.library.metrics.intervals import Figure, Sample
from citelens.library.metrics.periods import first_day
from citelens.library.metrics.selection import query_key
from citelens.library.metrics.verdicts import Verdicts, counted, prompted

# The answers to each prompt, by engine and by the first day of their period.
Asked = dict[str, dict[tuple[str, str], list[Facts]]]


class Engine(NamedTuple):
    engine: str
    answers: int
    citations: int
    sites: int
    hidden_sources: int
    citing_rate: Figure
    own_rate: Figure | None
    rival_rate: Figure | None
    verdicts: Verdicts


class Overlap(NamedTuple):
    engines: tuple[str, str]
    sites: Figure
    pages: Figure


class Volatility(NamedTuple):
    engine: str
    sites: Figure
    pages: Figure


class Missed(NamedTuple):
    prompt: str
    prompt_key: str
    engine: str
    period: str | None
    answers: int
    rivals: list[str]
    own_was_retrieved: bool
    unknown_sources: int


class Query(NamedTuple):
    query: str
    answers: int
    engines: list[str]


class Organic(NamedTuple):
    engine: str
    answers: int
    pages: Figure
    sites: Figure


def by_engine(answers: Iterable[Facts]) -> dict[str, list[Facts]]:
    found: defaultdict[str, list[Facts]] = defaultdict(list)
    for each in answers:
        found[each.engine].append(each)
    return dict(sorted(found.items(), key=lambda item: (-len(item[1]), item[0])))


def engine_row(engine: str, answers: Sequence[Facts], own: Sequence[str], rivals: Sequence[str]) -> Engine:
    sample, citations = Sample(by_prompt(answers)), sum([sum(each.counts) for each in answers])
    sites = set(chain.from_iterable(map(CITED[SITE], answers)))

    def rate(wanted: Sequence[str]) -> Figure | None:
        return sample.rate(by_prompt(citing_any(answers, wanted))) if wanted else None

    return Engine(
        engine=engine,
        answers=len(answers),
        citations=citations,
        sites=len(sites - {None}),
        hidden_sources=sum([each.hidden for each in answers]),
        citing_rate=sample.rate(by_prompt([each for each in answers if each.sites])),
        own_rate=rate(own),
        rival_rate=rate(rivals),
        verdicts=counted(prompted(answers), citations),
    )


def asked(answers: Iterable[Facts], period: str) -> Asked:
    found: Asked = {}
    for each in answers:
        if each.prompt:
            found.setdefault(each.group, {}).setdefault((each.engine, first_day(each.day, period)), []).append(each)
    return found


def agreement(prompts: Asked) -> tuple[list[Overlap], list[Volatility]]:
    """Both compare the sets that were cited for one prompt: between engines in a period, and between periods."""
    found: defaultdict[tuple[str, str], _Means] = defaultdict(_Means)
    for prompt, cells in prompts.items():
        compared = _compared(tuple(cells))
        for column in (SITE, PAGE) if compared else ():
            sets = _cited(cells.values(), column)
            for engines, pairs in compared.items():
                found[engines].add(prompt, column, _jaccard(sets, pairs), apart=engines[0] == engines[1])
    measured = [(engines, found[engines].figures()) for engines in sorted(found) if found[engines]]
    return (
        [Overlap(engines, *figures) for engines, figures in measured if engines[0] != engines[1]],
        [Volatility(engine, *figures) for (engine, other), figures in measured if engine == other],
    )


def missed(prompts: Asked, own: Sequence[str], rivals: Sequence[str]) -> list[Missed]:
    """By each engine's latest period for the prompt. Those with the most rivals come first."""
    found = []
    for key, cells in prompts.items() if own and rivals else ():
        for engine, first in dict(sorted(cells)).items():
            answers = cells[engine, first]
            cited = {site for each in answers for site in each.sites}
            if cited.isdisjoint(own) and (named := [site for site in rivals if site in cited]):
                was_retrieved = any(site in own for each in answers for site in each.retrieved_sites)
                unknown = sum(each.hidden + each.sites.count(None) for each in answers)
                prompt = answers[0].prompt or ""
                found.append(Missed(prompt, key, engine, first or None, len(answers), named, was_retrieved, unknown))
    return sorted(found, key=lambda each: (-len(each.rivals), each.prompt, each.engine))


def queries(answers: Iterable[Facts], top: int | None) -> tuple[list[Query], int]:
    """The commonest, and how many there are."""
    found: defaultdict[str, list[str]] = defaultdict(list)
    for each in answers:
        for query in set(map(query_key, each.queries)) if each.queries else ():
            found[query].append(each.engine)
    ranked = sorted(found, key=lambda query: (-len(found[query]), query))[:top]
    return [Query(query, len(found[query]), sorted(set(found[query]))) for query in ranked], len(found)


def organic(engines: dict[str, list[Facts]]) -> Iterator[Organic]:
    for engine, answers in engines.items():
        sums: list[Counter[str]] = [Counter() for _ in range(4)]
        shown = [(each.group, each.organic) for each in answers if each.organic]
        for prompt, counts in shown:
            for total, count in zip(sums, counts, strict=True):
                total[prompt] += count
        if shown:
            yield Organic(engine, len(shown), Sample(+sums[1]).rate(+sums[0]), Sample(+sums[3]).rate(+sums[2]))


@lru_cache(maxsize=256)
def _compared(cells: tuple[tuple[str, str], ...]) -> dict[tuple[str, str], list[tuple[int, int]]]:
    """The places of the cells to compare, by their engines. Most prompts of a project have the same cells."""
    places = {cell: place for place, cell in enumerate(cells)}
    found = defaultdict(list)
    for _, period in groupby(sorted(cells, key=lambda cell: cell[::-1]), key=lambda cell: cell[1]):
        for one, other in combinations(period, 2):
            found[one[0], other[0]].append((places[one], places[other]))
    for earlier, later in pairwise(sorted(cells)):
        if earlier[0] == later[0] and earlier[1]:
            found[earlier[0], later[0]].append((places[earlier], places[later]))
    return found


def _cited(cells: Iterable[Sequence[Facts]], column: int) -> list[set[str | None] | None]:
    """None where sources were cited but none of them is known, which is not the same as citing nothing."""
    cited_in = CITED[column]
    found: list[set[str | None] | None] = []
    for answers in cells:
        names = set(cited_in(answers[0]) if len(answers) == 1 else chain.from_iterable(map(cited_in, answers)))
        if None in names:
            found.append(names - {None} or None)
        else:
            found.append(names if names or not any(each.hidden for each in answers) else None)
    return found


def _jaccard(sets: Sequence[set[str | None] | None], pairs: Iterable[tuple[int, int]]) -> list[float]:
    """Two empty sets are not compared."""
    found = []
    for first, second in pairs:
        one, other = sets[first], sets[second]
        if one is not None and other is not None and (one or other):
            shared = len(one & other)
            found.append(shared / (len(one) + len(other) - shared))
    return found


class _Means:
    """The mean Jaccard index of pairs of sets, of sites and of pages."""

    def __init__(self) -> None:
        self._sums, self._pairs = (dict[str, float](), dict[str, float]()), (dict[str, int](), dict[str, int]())

    def __bool__(self) -> bool:
        return any(self._pairs)

    def add(self, prompt: str, column: int, indexes: list[float], *, apart: bool) -> None:
        if indexes:
            self._sums[column][prompt] = len(indexes) - sum(indexes) if apart else sum(indexes)
            self._pairs[column][prompt] = len(indexes)

    def figures(self) -> tuple[Figure, Figure]:
        sites, pages = (Sample(self._pairs[each]).mean(self._sums[each], least=0, most=1) for each in (SITE, PAGE))
        return sites, pages
