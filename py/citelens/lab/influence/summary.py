"""The findings of a run taken together, with the three layers kept apart."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import correlation, fmean

from citelens.lab.influence.experiment import LEAST_KL, LEAST_SURFACE, Finding
from citelens.lab.influence.support import Quality, quality
from citelens.lab.runs import Setup
from citelens.lab.shares import Share, percent, share

MEASURES = "This measures the generator named here, not the engine that wrote any original answer."
FORMULAS = "The formulas for fidelity, influence and overrun are Citelens's own."


@dataclass(frozen=True)
class CorrectnessLayer:
    exact: Share
    contains: Share
    mean_f1: float


@dataclass(frozen=True)
class FidelityLayer:
    """`gold_given` counts the gold documents that the generator was shown at all."""

    mean_f1: float
    precision: Share
    recall: Share
    gold_given: Share


@dataclass(frozen=True)
class InfluenceLayer:
    """`rank_agreement` is Spearman's correlation of the surface measure with KL, over all documents."""

    influential: Share
    cited_without_influence: Share
    influential_without_citation: Share
    questions_with_gap: Share
    unsteady: Share
    rank_agreement: float | None


@dataclass(frozen=True)
class Comparison:
    """`direct_where_answered` leaves out the questions that map first declined, so that it covers the same ones."""

    declined: Share
    map_first: Quality
    direct_where_answered: Quality


@dataclass(frozen=True)
class Summary:
    """A layer is None where no question has the gold that it needs."""

    questions: int
    cite_nothing: Share
    cut_short: Share
    correctness: CorrectnessLayer | None
    fidelity: FidelityLayer | None
    influence: InfluenceLayer
    direct: Quality
    comparison: Comparison | None


@dataclass(frozen=True)
class InfluenceResult:
    summary: Summary
    notes: tuple[str, ...]
    generator: Setup
    questions: tuple[Finding, ...]


def summed_up(findings: Sequence[Finding], setup: Setup) -> InfluenceResult:
    summary = Summary(
        questions=len(findings),
        cite_nothing=_share([not each.cited for each in findings]),
        cut_short=_share([each.cut_short for each in findings]),
        correctness=_correctness(findings),
        fidelity=_fidelity(findings),
        influence=_influence(findings),
        direct=quality([each.support for each in findings]),
        comparison=_comparison(findings),
    )
    methods = dict.fromkeys(each.kl_method for each in findings)
    return InfluenceResult(summary, (MEASURES, *map(_method_note, methods), FORMULAS), setup, tuple(findings))


def layer_rows(summary: Summary) -> dict[str, list[tuple[str, str]]]:
    """Each layer's figures in words, for the terminal and the page."""
    right, faithful, influence = summary.correctness, summary.fidelity, summary.influence
    agreement = influence.rank_agreement
    return {
        "Answer correctness": [
            ("Exactly the gold answer", right.exact.words()),
            ("Holds the gold answer", right.contains.words()),
            ("Mean word F1", percent(right.mean_f1)),
        ]
        if right
        else [("Not measured", "there is no gold answer")],
        "Citation fidelity": [
            *(
                [
                    ("Mean F1 against gold", percent(faithful.mean_f1)),
                    ("Cited documents that are gold", faithful.precision.words()),
                    ("Gold documents cited", faithful.recall.words()),
                    ("Gold documents given", faithful.gold_given.words()),
                ]
                if faithful
                else [("Not measured", "there is no gold evidence")]
            ),
            ("Replies that cite nothing", summary.cite_nothing.words()),
            *([("Replies cut at --max-tokens", summary.cut_short.words())] if summary.cut_short.count else []),
        ],
        "Influence": [
            ("Influential documents", influence.influential.words()),
            ("Cited, without influence", influence.cited_without_influence.words()),
            ("Influential, without citation", influence.influential_without_citation.words()),
            ("Questions with either gap", influence.questions_with_gap.words()),
            *([("Replies that differ when repeated", influence.unsteady.words())] if influence.unsteady.count else []),
            *([] if agreement is None else [("Surface against KL, by rank", f"{agreement:.2f}")]),
        ],
    }


def comparison_rows(summary: Summary) -> list[tuple[str, ...]]:
    """A heading and three rows; none without --map-first."""
    compared = summary.comparison
    if compared is None:
        return []
    ways = {"Direct": summary.direct, "Map first": compared.map_first}
    if compared.declined.count:
        ways["Direct, same questions"] = compared.direct_where_answered
    return [
        ("", *ways),
        ("Citation recall", *(each.recall.words() for each in ways.values())),
        ("Citation precision", *(each.precision.words() for each in ways.values())),
        ("Overrun", *(each.overrun.words() for each in ways.values())),
        ("Declined", *(compared.declined.words() if name == "Map first" else "" for name in ways)),
    ]


def _method_note(method: str | None) -> str:
    opening = "A document is influential if leaving it out"
    by_surface = f"changes the short answer, even by a figure or a name, or {LEAST_SURFACE:.0%} of all words (surface)"
    by_kl = f"shifts the probabilities at some token of the reply by a KL divergence of {LEAST_KL:g} nat or more (peak)"
    if method == "exact":
        return f"{opening} {by_kl}. KL is exact, over the whole vocabulary, and leaves out the markers."
    if method == "lower_bound":
        return (
            f"{opening} {by_surface}, or {by_kl}. KL is a lower bound: an endpoint gives only its likeliest tokens, "
            "and two replies can be compared only up to the first token at which they part."
        )
    return f"{opening} {by_surface}. The generator gave no probabilities for KL."


def _share(facts: Sequence[bool]) -> Share:
    """One fact a question."""
    return share([fact] for fact in facts)


def _correctness(findings: Sequence[Finding]) -> CorrectnessLayer | None:
    scored = [each.correctness for each in findings if each.correctness]
    if not scored:
        return None
    exact, contains = _share([each.exact for each in scored]), _share([each.contains for each in scored])
    return CorrectnessLayer(exact, contains, round(fmean(each.f1 for each in scored), 4))


def _fidelity(findings: Sequence[Finding]) -> FidelityLayer | None:
    scores = [each.fidelity.f1 for each in findings if each.fidelity]
    if not scores:
        return None
    known = [(each.gold_titles, each.documents) for each in findings if each.fidelity]
    return FidelityLayer(
        mean_f1=round(fmean(scores), 4),
        precision=share([bool(each.gold) for each in given if each.cited] for _, given in known),
        recall=share([any(e.cited and e.title == title for e in given) for title in gold] for gold, given in known),
        gold_given=share([any(each.title == title for each in given) for title in gold] for gold, given in known),
    )


def _influence(findings: Sequence[Finding]) -> InfluenceLayer:
    groups = [each.documents for each in findings]
    changes = [each.without for group in groups for each in group if each.without.kl is not None]
    surface, kl = _ranks([each.surface for each in changes]), _ranks([each.kl or 0 for each in changes])
    can_agree = len(changes) >= 10 and len(set(surface)) > 1 and len(set(kl)) > 1
    gaps = [bool(each.cited_without_influence or each.influential_without_citation) for each in findings]
    return InfluenceLayer(
        influential=share([each.influential for each in group] for group in groups),
        cited_without_influence=share([not each.influential for each in group if each.cited] for group in groups),
        influential_without_citation=share([not each.cited for each in group if each.influential] for group in groups),
        questions_with_gap=_share(gaps),
        unsteady=_share([each.repeat.surface > 0 for each in findings]),
        rank_agreement=round(correlation(surface, kl), 4) if can_agree else None,
    )


def _ranks(values: Sequence[float]) -> list[float]:
    """Ties share their mean rank."""
    ordered = sorted(values)
    return [(bisect_left(ordered, each) + bisect_right(ordered, each)) / 2 for each in values]


def _comparison(findings: Sequence[Finding]) -> Comparison | None:
    pairs = [(each.support, each.map_first) for each in findings if each.map_first]
    if not pairs:
        return None
    return Comparison(
        declined=_share([mapped.declined for _, mapped in pairs]),
        map_first=quality([mapped.support for _, mapped in pairs]),
        direct_where_answered=quality([direct for direct, mapped in pairs if not mapped.declined]),
    )
