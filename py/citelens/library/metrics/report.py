"""Every figure of a report, computed once for all its forms."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

from citelens.library.metrics import changes, engines, verdicts
from citelens.library.metrics.appearance import Appearance, appearance
from citelens.library.metrics.brands import BrandRow, brand_rows
from citelens.library.metrics.catalog import Catalog
from citelens.library.metrics.changes import Comparison, Point
from citelens.library.metrics.comparing import compare
from citelens.library.metrics.engines import Engine, Missed, Organic, Overlap, Query, Volatility
from citelens.library.metrics.facts import CITED, PAGE, SITE, Facts, by_prompt, citing_any
from citelens.library.metrics.finder import Finder
from citelens.library.metrics.groups import Group, groups
from citelens.library.metrics.intervals import Figure, Sample
from citelens.library.metrics.mentions import with_text
from citelens.library.metrics.names import prompt_key
from citelens.library.metrics.question import Question
from citelens.library.metrics.sample_results import SampleResults, results_of
from citelens.library.metrics.samples import sample_for
from citelens.library.metrics.shares import Share, shares
from citelens.library.metrics.summary import Summary
from citelens.library.metrics.verdicts import ByJudge, Verdicts
from citelens.version import VERSION

FORMAT = "citelens-report/1"
_TREND_SITES, _MOST_TREND_SITES = 6, 24


@dataclass(frozen=True, kw_only=True)
class Report:
    question: Question
    catalog: Catalog
    answers: int
    no_answer: int  # searches that showed no AI answer, which no other figure counts
    answers_with_citations: int
    prompts: int
    citations: int
    hidden_sources: int
    citations_without_site: int
    citations_without_page: int
    judged_citations: int
    incomplete_answers: int
    undated_answers: int
    answers_without_prompt: int
    answers_without_text: int  # counted where brands are named, whose figures leave them out
    answers_outside_prompt_set: int
    answers_with_queries: int
    origins: dict[str, int]
    own_rate: Figure | None
    verdicts: Verdicts
    judges: list[ByJudge]
    sample: SampleResults | None  # the one with the report's own filters
    counts: dict[str, int]  # how many rows each list would have without a limit
    sites: list[Share]
    uncited_sites: list[Share]
    pages: list[Share]
    uncited_pages: list[Share]
    summary: Summary
    brands: list[BrandRow]
    kinds: list[Group]
    owners: list[Group]
    appearance: list[Appearance]
    changes: Comparison | None
    trend: list[Point]
    engines: list[Engine]
    overlap: list[Overlap]
    volatility: list[Volatility]
    missed: list[Missed]
    queries: list[Query]
    organic: list[Organic]

    def to_dict(self) -> dict[str, Any]:
        asked = self.question
        found = {}
        for name in (each.name for each in fields(self) if each.name not in ("question", "catalog")):
            value = getattr(self, name)
            if name in ("sites", "uncited_sites"):
                found[name] = [{"site": each.name, **_figures(each)} for each in value]
            elif name in ("pages", "uncited_pages"):
                found[name] = [{"page": each.name, "url": each.url, **_figures(each)} for each in value]
            else:
                found[name] = _plain(value)
        named = {"own": self.catalog.own, "rivals": self.catalog.rivals, "agency": asked.agency or None}
        about = {"filters": asked.selection.to_dict(), "period": asked.period, **named}
        return {"format": FORMAT, "citelens": VERSION, **about, **found}


def build_report(finder: Finder, question: Question) -> Report:
    searches, top = finder.select(question.selection), question.top
    answers = [each for each in searches if not each.no_answer]
    catalog = finder.catalog
    named = [*catalog.own, *catalog.rivals]
    sites, pages = shares(answers, SITE, top, named), shares(answers, PAGE, question.tail)
    per_engine, prompts = engines.by_engine(answers), engines.asked(answers, question.period)
    engine_rows = [engines.engine_row(*each, catalog.own, catalog.rivals) for each in per_engine.items()]
    grouped = changes.by_period(answers, question.period)
    overlap, volatility = engines.agreement(prompts)
    missed = engines.missed(prompts, catalog.own, catalog.rivals)
    queries, query_count = engines.queries(answers, question.tail)
    summary, comparison = compare(finder, question, searches)
    worded = with_text(answers, finder.mentions)
    kinds, owners = groups(answers, catalog)
    citations, checks = sum(each.citations for each in engine_rows), verdicts.prompted(answers)
    counted, sample = verdicts.counted(checks, citations), sample_for(question.selection, question.samples)
    in_set = set(map(prompt_key, question.prompts))
    return Report(
        question=question,
        catalog=catalog,
        answers=len(answers),
        no_answer=len(searches) - len(answers),
        answers_with_citations=sum([bool(each.sites) for each in answers]),
        prompts=len(prompts),
        citations=citations,
        hidden_sources=sum([each.hidden for each in answers]),
        citations_without_site=_unplaced(answers, SITE),
        citations_without_page=_unplaced(answers, PAGE),
        judged_citations=counted.read,
        incomplete_answers=sum([each.is_incomplete for each in answers]),
        undated_answers=sum([not each.at for each in answers]),
        answers_without_prompt=sum([not each.prompt for each in answers]),
        answers_without_text=len(answers) - len(worded),
        answers_outside_prompt_set=sum([each.group not in in_set for each in answers]) if in_set else 0,
        answers_with_queries=sum([bool(each.queries) for each in answers]),
        origins=dict(Counter([each.origin for each in answers])),
        own_rate=Sample(by_prompt(answers)).rate(by_prompt(citing_any(answers, catalog.own))) if catalog.own else None,
        verdicts=counted,
        judges=verdicts.by_judge(checks),
        sample=results_of(sample, answers) if sample else None,
        counts={
            "sites": sites.cited_count,
            "uncited_sites": sites.uncited_count,
            "pages": pages.cited_count,
            "uncited_pages": pages.uncited_count,
            "engines_with_sites": sites.engine_count,
            "engines_with_pages": pages.engine_count,
            "missed": len(missed),
            "queries": query_count,
            "trend": len(grouped),
        },
        sites=sites.cited,
        uncited_sites=sites.uncited,
        pages=pages.cited,
        uncited_pages=pages.uncited,
        summary=summary,
        brands=brand_rows(worded, catalog.brands, finder.mentions, question.tail),
        kinds=kinds,
        owners=owners,
        appearance=appearance(searches) if len(answers) < len(searches) else [],
        changes=comparison,
        trend=changes.trend(grouped, question.period, _followed(sites.cited, catalog)),
        engines=engine_rows,
        overlap=overlap,
        volatility=volatility,
        missed=missed[:top],
        queries=queries,
        organic=list(engines.organic(per_engine)),
    )


def _followed(cited: Sequence[Share], catalog: Catalog) -> list[str]:
    """The user's sites, then the rivals, the most cited of each first. Other sites fill up a short list."""
    ranked = list(dict.fromkeys([*(each.name for each in cited), *catalog.own, *catalog.rivals]))
    ranked.sort(key=lambda site: ("own", "rival", None).index(catalog.side(site)))
    return ranked[: min(max(len(catalog.own) + len(catalog.rivals), _TREND_SITES), _MOST_TREND_SITES)]


def _unplaced(answers: Sequence[Facts], column: int) -> int:
    """The citations of no known site, or page."""
    cited_in = CITED[column]
    lacking = [each for each in answers if None in cited_in(each)]
    return sum(count for each in lacking for name, count in zip(cited_in(each), each.counts, strict=True) if not name)


def _figures(share: Share) -> dict[str, Any]:
    return dict(zip(Share._fields[2:], (*share[2:5], *map(_parts, share[5:-1]), share[-1]._asdict()), strict=True))


def _parts(figure: Figure) -> dict[str, float | None]:
    """Three times as quick as `_asdict`, and a large report has 150,000."""
    value, numerator, denominator, low, high = figure
    return {"value": value, "numerator": numerator, "denominator": denominator, "low": low, "high": high}


def _plain(value: object) -> Any:
    if isinstance(value, tuple) and hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return list(map(_plain, value)) if isinstance(value, list) else value
