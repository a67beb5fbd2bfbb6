"""The figures of each site, or of each page."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from heapq import nlargest, nsmallest
from itertools import chain, compress
from operator import add
from typing import NamedTuple, cast

from citelens.library.metrics.facts import CITED, PAGE, RETRIEVED, Facts, Names, address, by_prompt
from citelens.library.metrics.intervals import Figure, Sample
from citelens.library.metrics.verdicts import Prompted, Verdicts, backed_rate, counted, prompted


class Share(NamedTuple):
    name: str
    url: str | None
    answers_citing: int
    citations: int
    answers_only_retrieving: int
    answer_rate: Figure
    citation_share: Figure
    citation_share_by_engine: Figure
    first_cited_rate: Figure
    mean_position: Figure
    cited_when_retrieved: Figure
    backed_rate: Figure
    verdicts: Verdicts


class Shares(NamedTuple):
    """`cited` and `uncited` are the rows asked for, and the counts are of all."""

    cited: list[Share]
    uncited: list[Share]
    cited_count: int
    uncited_count: int
    engine_count: int


# What the answers to each prompt do with a site or page. Its citations in each engine follow these counts.
_Tallies = dict[str, list[int]]
_LATEST, _ANSWERS, _FIRST, _POSITIONS, _LISTED, _PASSED_OVER, _CITATIONS, _ENGINES = range(8)
_UNDEFINED = Figure(None, 0, 0)


def shares(answers: Sequence[Facts], column: int, top: int | None, always: Collection[str] = ()) -> Shares:
    """`column` is SITE or PAGE. The most cited come first, and `always` are there whatever their rank."""
    citing = _answers_with(map(CITED[column], answers))
    passed_over = _answers_with(map(RETRIEVED[column], answers))
    unranked = [(-count, name) for name, count in passed_over.items() if name not in citing]
    most_retrieved = sorted(unranked) if top is None else nsmallest(top, unranked)
    uncited = list(dict.fromkeys([*(name for _, name in most_retrieved), *(x for x in always if x not in citing)]))
    # All that tie for the last place are counted, since their citations decide it.
    least = 0 if top is None else min(nlargest(top, citing.values()), default=0)
    contenders = [name for name, count in citing.items() if count >= least or name in always]

    measure = _Measure(answers, column, [*contenders, *uncited])
    contenders.sort(key=lambda name: (-citing[name], -measure.citations(name), name))
    cited = [name for rank, name in enumerate(contenders) if top is None or rank < top or name in always]
    first, rest = (list(map(measure.share, names)) for names in (cited, uncited))
    return Shares(first, rest, len(citing), len(unranked), measure.engine_count)


def _answers_with(names: Iterable[Names]) -> dict[str, int]:
    found = Counter(chain.from_iterable(map(set, names)))
    del found[None]
    return cast(dict[str, int], found)


class _Measure:
    def __init__(self, answers: Sequence[Facts], column: int, names: Iterable[str]) -> None:
        cited_in = CITED[column]
        by_engine: defaultdict[str, defaultdict[str, int]] = defaultdict(lambda: defaultdict(int))
        for each in answers:
            if total := sum(compress(each.counts, cited_in(each))):
                by_engine[each.engine][each.group] += total
        self.engine_count = len(by_engine)
        self._answers = Sample(by_prompt(answers))
        self._citing = Sample(by_prompt([each for each in answers if each.sites]))
        self._citations = Sample(sum(map(Counter, by_engine.values()), Counter()))
        self._by_engine = Sample(*by_engine.values())
        self._never_first = self._citing.rate({})
        self._checks: defaultdict[str | None, list[Prompted]] = defaultdict(list)
        for group, checked in prompted(answers):
            self._checks[checked.page if column else checked.site].append((group, checked))
        self._tallies: dict[str | None, _Tallies] = {name: {} for name in names}
        self._spellings: dict[str | None, str | None] = {}
        self._count(answers, column, {engine: place for place, engine in enumerate(by_engine, _ENGINES)})

    def _count(self, answers: Sequence[Facts], column: int, places: dict[str, int]) -> None:
        """The longest loop of a large report."""
        cited_in, retrieved_in, tallies = CITED[column], RETRIEVED[column], self._tallies
        lacks, blank = tallies.keys().isdisjoint, [0] * (_ENGINES + len(places))
        for number, each in enumerate(answers, 1):
            prompt, names, position = each.group, cited_in(each), 0
            if not lacks(names):
                engine, counts, is_listed = places[each.engine], each.counts, each.shows_retrieved
                for name in names:
                    if name in tallies:
                        tally = tallies[name].get(prompt) or tallies[name].setdefault(prompt, blank[:])
                        tally[_CITATIONS] += counts[position]
                        tally[engine] += counts[position]
                        if tally[_LATEST] != number:
                            tally[_LATEST] = number
                            tally[_ANSWERS] += 1
                            tally[_FIRST] += not position
                            tally[_POSITIONS] += position + 1
                            tally[_LISTED] += is_listed
                        if column == PAGE:
                            self._spellings.setdefault(name, each.spellings[position])
                    position += 1
            for name in retrieved_in(each):
                if name in tallies:
                    tally = tallies[name].get(prompt) or tallies[name].setdefault(prompt, blank[:])
                    if tally[_LATEST] != number:
                        tally[_LATEST] = number
                        tally[_PASSED_OVER] += 1

    def citations(self, name: str) -> int:
        return sum([tally[_CITATIONS] for tally in self._tallies[name].values()])

    def share(self, name: str) -> Share:
        tallies, checks = self._tallies.pop(name), self._checks.get(name, ())
        columns = list(zip(*tallies.values(), strict=True))[_ANSWERS:] or [()] * (_CITATIONS + self.engine_count)
        columns.append(tuple(map(add, columns[_LISTED - 1], columns[_PASSED_OVER - 1])))
        citing, first, positions, listed, passed_over, citations, *by_engine, retrieved = [
            dict(compress(zip(tallies, each, strict=True), each)) for each in columns
        ]
        total = sum(citations.values())
        return Share(
            name=name,
            url=address(name, self._spellings[name]) if name in self._spellings else None,
            answers_citing=sum(citing.values()),
            citations=total,
            answers_only_retrieving=sum(passed_over.values()),
            answer_rate=self._answers.rate(citing),
            citation_share=self._citations.rate(citations),
            citation_share_by_engine=self._by_engine.rate(*by_engine),
            first_cited_rate=self._citing.rate(first) if first else self._never_first,
            mean_position=Sample(citing).mean(positions, least=1) if citing else _UNDEFINED,
            cited_when_retrieved=Sample(retrieved).rate(listed) if retrieved else _UNDEFINED,
            backed_rate=backed_rate(checks) if checks else _UNDEFINED,
            verdicts=counted(checks, total),
        )
