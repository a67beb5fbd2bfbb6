"""Lists of a library's answers, and of the claims that name a brand or that a site or page was cited for."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from citelens.library.metrics.catalog import Catalog
from citelens.library.metrics.facts import Facts
from citelens.library.metrics.mentions import Backing, names_of, statements
from citelens.library.metrics.names import page_of
from citelens.library.metrics.selection import Selection
from citelens.library.observations import Observation
from citelens.readers.claims import readable
from citelens.record import counts_as_citation
from citelens.record.names import engine_name, source_name
from citelens.record.verdicts import verdict_of
from citelens.text.plain import plural
from citelens.views.wording import VERDICT_NAMES

_UNSOURCED = Backing("No source is cited", None, None, None)


@dataclass(frozen=True)
class Listed:
    id: str
    engine: str
    prompt: str | None
    opening: str
    at: str | None
    url: str | None
    totals: str
    projects: list[str]
    tags: list[str]


@dataclass(frozen=True)
class CitedClaim:
    observation: str
    engine: str
    prompt: str | None
    at: str | None
    claim: str
    title: str
    url: str | None
    verdict: str | None
    verdict_name: str | None


def latest_first(facts: Iterable[Facts]) -> list[Facts]:
    return sorted(facts, key=lambda each: each.at or "", reverse=True)


def listed(facts: Facts) -> Listed:
    counts = [plural(facts.citations(), "citation"), plural(len(facts.known_sites()), "site")]
    totals = ", ".join(counts) + (f"; {facts.hidden:,} more hidden" if facts.hidden else "")
    totals += "; incomplete" if facts.is_incomplete else ""
    totals = "no AI answer was shown" if facts.no_answer else totals
    engine, labels = engine_name(facts.engine), (list(facts.projects), list(facts.tags))
    return Listed(facts.id, engine, facts.prompt, facts.opening, facts.at, facts.url, totals, *labels)


def verdict_name(verdict: str | None) -> str | None:
    return next((name for known, name in VERDICT_NAMES.items() if known == verdict), verdict)


def claims_behind(observations: Iterable[Observation], selection: Selection, catalog: Catalog) -> Iterator[CitedClaim]:
    """Those that name the selection's brand, or else those that its site or page was cited for."""
    if not selection.brand:
        yield from (claim for each in observations for claim in cited_claims(each, selection))
        return
    brand, names = catalog.brand(selection.brand), names_of(catalog.brands)
    for each in observations:
        about = (each.id, engine_name(each.answer.engine), each.answer.prompt, each.observed_at)
        # Those that are not counted are shown only to the one who asks for them.
        is_sure = selection.brand_role != "uncapitalised"
        found = [x._replace(is_sure=x.is_sure == is_sure) for x in names.find(each.answer.text)]
        for name, claim, sources in statements(each.record, found, catalog.brands, selection.links):
            for title, url, _, verdict in (sources or [_UNSOURCED]) if name == brand.name else ():
                if selection.verdict in (None, verdict):
                    yield CitedClaim(*about, claim, title, url, verdict, verdict_name(verdict))


def cited_claims(observation: Observation, selection: Selection) -> Iterator[CitedClaim]:
    """Each claim once for each page. With no site or page selected, those of all."""
    answer = observation.answer
    claims = {claim.id: readable(answer.text[claim.start : claim.end]) for claim in answer.claims}
    sources = {source.id: source for source in answer.sources if selection.covers(source.site, page_of(source))}
    counted = (
        each for each in answer.citations if selection.links or counts_as_citation(each, observation.record.origin)
    )
    for (claim, key), citation in {(each.claim, each.source): each for each in counted}.items():
        if source := sources.get(key):
            about = (observation.id, engine_name(answer.engine), answer.prompt, observation.observed_at)
            judged = (verdict := verdict_of(citation)), verdict_name(verdict)
            yield CitedClaim(*about, claims.get(claim or "", ""), source_name(source), source.url, *judged)
