"""The figures of each brand, and the claims made about it."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from citelens.library.metrics.catalog import Tracked
from citelens.library.metrics.facts import Facts, by_prompt
from citelens.library.metrics.intervals import Figure, Sample
from citelens.library.metrics.mentions import Backing, Mentions, Said

# How an answer stands to a brand. A source that is not known could be the brand's own site.
ROLES: dict[str, tuple[str, Callable[[Facts, Tracked, Said], bool]]] = {
    "mentioned": ("mention {}", lambda _, brand, said: brand.name in said.brands),
    "first": ("mention {} before any other brand", lambda _, brand, said: brand.name in said.brands[:1]),
    "uncited": (
        "mention {} and do not cite its site",
        lambda facts, brand, said: brand.name in said.brands and not _cites(facts, brand) and is_known(facts),
    ),
    "unmentioned": (
        "cite the site of {} and do not mention it",
        lambda facts, brand, said: said.has_text and brand.name not in said.brands and _cites(facts, brand),
    ),
    "uncapitalised": ("have {} only without its capitals", lambda _, brand, said: brand.name in said.doubtful),
}
_NOTHING = Said((), ())


class BrandClaim(NamedTuple):
    observation: str
    engine: str
    prompt: str | None
    at: str | None
    claim: str
    sources: list[Backing]


class BrandRow(NamedTuple):
    """The three counts of citing are None for a brand with no known site. `verdicts` counts its claims' sources."""

    name: str
    aliases: list[str]
    group: str | None
    sites: list[str]
    answers_mentioning: int
    mention_rate: Figure
    share_of_voice: Figure
    first_mention_rate: Figure
    mentioned_not_cited: int | None
    mentioned_maybe_cited: int | None
    cited_not_mentioned: int | None
    answers_without_capitals: int
    verdicts: dict[str, int]
    claims: list[BrandClaim]


def brand_rows(answers: Sequence[Facts], brands: Sequence[Tracked], said: Mentions, most: int | None) -> list[BrandRow]:
    """The most mentioned first. Each has at most `most` claims: those that a source differs from, then the latest."""
    if not brands:
        return []
    found = [(each, said[each.id]) for each in answers if each.id in said]
    found.sort(key=lambda pair: pair[0].at or "", reverse=True)
    asked = Sample(by_prompt(answers))
    naming = Sample(Counter([each.group for each, its in found if its.brands]))
    voices = Sample(Counter([each.group for each, its in found for _ in its.brands]))
    rows = []
    for brand in brands:
        own = [(each, its) for each, its in found if brand.name in its.brands]
        mentioning = Counter([each.group for each, _ in own])
        claims = [
            BrandClaim(each.id, each.engine, each.prompt, each.at, *statement[1:])
            for each, its in own
            for statement in its.statements
            if statement.brand == brand.name
        ]
        rows.append(
            BrandRow(
                brand.name,
                list(brand.names[1:]),
                brand.side,
                list(brand.sites),
                len(own),
                asked.rate(mentioning),
                voices.rate(mentioning),
                naming.rate(Counter([each.group for each, its in own if its.brands[0] == brand.name])),
                *_citing(answers, [each for each, _ in own], brand),
                sum(brand.name in its.doubtful for _, its in found),
                dict(Counter(x.verdict for claim in claims for x in claim.sources if x.verdict)),
                sorted(claims, key=_urgency)[:most],
            )
        )
    return sorted(rows, key=lambda each: -each.answers_mentioning)


def is_about(facts: Facts, brand: Tracked, said: Mentions, role: str, verdict: str | None) -> bool:
    its = said.get(facts.id, _NOTHING)
    if not ROLES[role][1](facts, brand, its):
        return False
    own = (each for each in its.statements if each.brand == brand.name)
    return not verdict or any(source.verdict == verdict for each in own for source in each.sources)


def _citing(
    answers: Sequence[Facts], mentioning: list[Facts], brand: Tracked
) -> tuple[int | None, int | None, int | None]:
    if not brand.sites:
        return None, None, None
    sites = set(brand.sites)
    citing = {each.id for each in answers if not sites.isdisjoint(each.sites)}
    without = [each for each in mentioning if each.id not in citing]
    known = sum(map(is_known, without))
    return known, len(without) - known, len(citing) - len(mentioning) + len(without)


def _urgency(claim: BrandClaim) -> tuple[bool, bool, bool]:
    verdicts = {each.verdict for each in claim.sources}
    is_doubted = "supported" not in verdicts and not verdicts.isdisjoint(("partial", "not_found"))
    return "conflict" not in verdicts, not is_doubted, not verdicts


def _cites(facts: Facts, brand: Tracked) -> bool:
    return any(site in facts.sites for site in brand.sites)


def is_known(facts: Facts) -> bool:
    """Whether the site of its every source is."""
    return not facts.hidden and not facts.is_incomplete and all(facts.sites)
