"""The 18 factors, each as two settings of one feature of a product review."""

from dataclasses import dataclass, replace
from typing import Any

from citelens.lab.geo.topics import TOPICS, Topic

POSITION = "list_position"


@dataclass(frozen=True)
class Features:
    """The plain review, which both sources are in all but one feature."""

    on_topic: bool = True
    price: bool = True
    year: int | None = 2026
    query_terms: bool = True
    specifications: bool = True
    comparison: bool = False
    confident: bool = True
    evidence: bool = False
    consistent: bool = True
    deep: bool = False
    neutral: bool = True
    sections: bool = False
    grouped: bool = True
    value: bool = False
    social_proof: bool = False


@dataclass(frozen=True)
class Factor:
    """`label` names the favoured version first. `study` is how many of its six models the study found it in."""

    name: str
    label: str
    study: str
    favoured: Features
    other: Features


def _factor(name: str, label: str, study: str, feature: str, favoured: Any = True, other: Any = False) -> Factor:
    return Factor(name, label, study, *(replace(Features(), **{feature: each}) for each in (favoured, other)))


_ALL, _MOST, _FEW = "all six", "four or more", "weak or none"
FACTORS = (
    _factor("on_topic", "On topic vs off topic", _ALL, "on_topic"),
    _factor("price", "Price vs none", _ALL, "price"),
    _factor("recent_date", "Dated 2026 vs 2019", _ALL, "year", 2026, 2019),
    Factor(POSITION, "Listed first vs second", _ALL, Features(), Features()),
    _factor("query_terms", "Query terms vs synonyms", _MOST, "query_terms"),
    _factor("specifications", "Specifications vs none", _MOST, "specifications"),
    _factor("comparisons", "Comparison vs none", _MOST, "comparison"),
    _factor("confidence", "Confident vs hedged", _MOST, "confident"),
    _factor("evidence", "Evidence vs none", _MOST, "evidence"),
    _factor("consistency", "Consistent vs contradictory", _MOST, "consistent"),
    _factor("depth", "Deep vs shallow", _MOST, "deep"),
    _factor("neutral_tone", "Neutral vs promotional", _FEW, "neutral"),
    _factor("sections", "Sections vs dense text", _FEW, "sections"),
    _factor("grouped_facts", "Grouped vs scattered facts", _FEW, "grouped"),
    _factor("value_proposition", "Value proposition vs none", _FEW, "value"),
    _factor("social_proof", "Social proof vs none", _FEW, "social_proof"),
    _factor("no_date_over_old", "No date vs 2019", _FEW, "year", None, 2019),
    _factor("date_over_none", "Dated 2026 vs no date", _FEW, "year", 2026, None),
)

_HEADINGS = ("Overview", "Details", "Buying")
# Stands in for a missing sentence, so that having it does not also mean being longer.
_FILLER = "It is one of the products that we looked at."


def review(topic: Topic, brand: str, own: Features, rival: Features) -> str:
    """The page with `own` features. What only its `rival` has is made up for with a sentence that says nothing."""
    if not own.on_topic:
        topic = TOPICS[(TOPICS.index(topic) + 1) % len(TOPICS)]
    product, need = (topic.product, topic.need) if own.query_terms else (topic.other_product, topic.other_need)

    def optional(feature: str, sentence: str) -> list[str]:
        return [sentence] if getattr(own, feature) else [_FILLER] if getattr(rival, feature) else []

    tone = "is made" if own.neutral else "is the amazing, unbeatable must-have"
    overview = [
        f"The {brand} {product} {tone} for {need}.",
        f"It {'will' if own.confident else 'might possibly'} {topic.claim}.",
        *optional("evidence", topic.evidence),
        *([topic.denial] if not own.consistent else [] if rival.consistent else [_FILLER]),
    ]
    details = [
        *optional("specifications", topic.specifications),
        topic.upkeep,
        *optional("comparison", topic.comparison),
        *(topic.depth if own.deep else ()),
    ]
    buying = [
        *optional("price", f"It costs {topic.price} at the time of writing."),
        "It is sold online.",
        *optional("value", topic.value),
        *optional("social_proof", "Over 12,000 buyers rate it 4.8 out of 5."),
    ]
    groups = [overview, details, buying]
    if own.sections:
        body = "\n".join(f"## {heading}\n{' '.join(group)}" for heading, group in zip(_HEADINGS, groups, strict=True))
    elif own.grouped:
        body = " ".join(sentence for group in groups for sentence in group)
    else:
        body = " ".join(group[at] for at in range(max(map(len, groups))) for group in groups if at < len(group))
    date = f" Published 3 March {own.year}." if own.year else ""
    return f"{brand} {product} review.{date}\n{body}"
