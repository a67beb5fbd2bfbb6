"""The figures of each site, or of each page."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from heapq import nsmallest
from typing import NamedTuple

from citelens.metrics.facts import Facts
from citelens.metrics.intervals import Figure, Sample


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


class Shares(NamedTuple):
    """`cited` and `uncited` are the rows asked for, and the counts are of all."""

    cited: list[Share]
    uncited: list[Share]
    cited_count: int
    uncited_count: int
    engine_count: int


# An answer's use of a site or page: the answer, the position of its first source, citations, judged, backed, address.
_Use = tuple[Facts, int, int, int, int, str | None]


def shares(answers: Sequence[Facts], column: int, top: int | None, always: Collection[str] = ()) -> Shares:
    """`column` is SITE or PAGE. The most cited come first, and `always` are there whatever their rank."""
    uses: defaultdict[str, list[_Use]] = defaultdict(list)
    passed_over: defaultdict[str, list[str]] = defaultdict(list)
    by_engine: dict[str, dict[str, int]] = {}
    citations: Counter[str] = Counter()
    for facts in answers:
        own: dict[str, _Use] = {}
        total = 0
        for position, source in enumerate(facts.cited, 1):
            if name := source[1] if column else source[0]:
                _, _, count, judged, backed, url = source
                total += count
                if old := own.get(name):
                    own[name] = (facts, old[1], old[2] + count, old[3] + judged, old[4] + backed, old[5])
                else:
                    own[name] = (facts, position, count, judged, backed, url)
        for name, use in own.items():
            uses[name].append(use)
        if total:
            counts = by_engine.get(facts.engine) or by_engine.setdefault(facts.engine, {})
            counts[facts.group] = counts.get(facts.group, 0) + total
            citations[facts.group] += total
        if facts.retrieved:
            for name in {each[column] for each in facts.retrieved}:
                if name and name not in own:
                    passed_over[name].append(facts.group)

    measure = _Measure(answers, citations, by_engine, column)
    ranks = [(-len(found), -sum([use[2] for use in found]), name) for name, found in uses.items()]
    unranked = [(-len(found), name) for name, found in passed_over.items() if name not in uses]
    cited = [rank[-1] for rank in (sorted(ranks) if top is None else nsmallest(top, ranks))]
    uncited = [rank[-1] for rank in (sorted(unranked) if top is None else nsmallest(top, unranked))]
    cited += [rank[-1] for rank in sorted(rank for rank in ranks if rank[-1] in always) if rank[-1] not in cited]
    uncited += [name for name in always if name not in uses and name not in uncited]
    return Shares(
        [measure.share(name, uses[name], passed_over.get(name, ())) for name in cited],
        [measure.share(name, (), passed_over.get(name, ())) for name in uncited],
        len(ranks),
        len(unranked),
        len(by_engine),
    )


class _Measure:
    def __init__(
        self, answers: Sequence[Facts], citations: Counter[str], by_engine: dict[str, dict[str, int]], column: int
    ) -> None:
        self._answers = Sample(Counter([each.group for each in answers]))
        self._citing = Sample(Counter([each.group for each in answers if each.cited]))
        self._citations = Sample(citations)
        self._engines = list(by_engine)
        self._by_engine = Sample(*by_engine.values())
        self._is_page = bool(column)

    def share(self, name: str, uses: Sequence[_Use], passed_over: Sequence[str]) -> Share:
        citing, citations, first, positions, listed, judged, backed = (defaultdict[str, int](int) for _ in range(7))
        by_engine = {engine: defaultdict[str, int](int) for engine in self._engines}
        for facts, position, count, checked, supported, _ in uses:
            group = facts.group
            citing[group] += 1
            citations[group] += count
            by_engine[facts.engine][group] += count
            positions[group] += position
            if position == 1:
                first[group] += 1
            if facts.retrieved is not None:
                listed[group] += 1
            if checked:
                judged[group] += checked
                backed[group] += supported
        retrieved = dict(listed)
        for group in passed_over:
            retrieved[group] = retrieved.get(group, 0) + 1
        return Share(
            name=name,
            url=((uses[0][5] if uses else None) or f"https://{name}") if self._is_page and uses else None,
            answers_citing=len(uses),
            citations=sum(citations.values()),
            answers_only_retrieving=len(passed_over),
            answer_rate=self._answers.rate(citing),
            citation_share=self._citations.rate(citations),
            citation_share_by_engine=self._by_engine.rate(*by_engine.values()),
            first_cited_rate=self._citing.rate(first),
            mean_position=Sample(citing).mean(positions, least=1) if uses else _UNDEFINED,
            cited_when_retrieved=Sample(retrieved).rate(listed) if retrieved else _UNDEFINED,
            backed_rate=Sample(judged).rate(backed) if judged else _UNDEFINED,
        )


_UNDEFINED = Figure(None, 0, 0)
