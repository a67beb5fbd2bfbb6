"""The findings of a run taken together, with the three layers kept apart."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from citelens.lab.extras import require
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
    by_surface = f"changes the short answer, or {LEAST_SURFACE:.0%} of the reply's words"
    if method == "exact":
        return (
            f"A document is influential if leaving it out gives a KL divergence of {LEAST_KL:g} nat or more. KL is "
            "exact: summed over every token of the reply but its markers, and over the whole vocabulary."
        )
    if method == "lower_bound":
        return (
            f"A document is influential if leaving it out {by_surface}, or gives a KL divergence of {LEAST_KL:g} nat "
            "or more. KL is a lower bound: an endpoint gives only its likeliest tokens, and two replies can be "
            "compared only up to the first token at which they part."
        )
    return f"A document is influential if leaving it out {by_surface}. The generator gave no probabilities for KL."


def _share(facts: Sequence[bool]) -> Share:
    return share(sum(facts), len(facts))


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
    cited = [bool(each.gold) for found in findings if found.fidelity for each in found.documents if each.cited]
    gold = [
        [each.cited for each in found.documents if each.title == title]
        for found in findings
        for title in found.gold_titles
    ]
    recall, given = _share([any(each) for each in gold]), _share([bool(each) for each in gold])
    return FidelityLayer(round(fmean(scores), 4), _share(cited), recall, given)


def _influence(findings: Sequence[Finding]) -> InfluenceLayer:
    documents = [each for found in findings for each in found.documents]
    pairs = [(each.without.surface, each.without.kl) for each in documents if each.without.kl is not None]
    agreement = None
    if len(pairs) >= 10 and all(len(set(column)) > 1 for column in zip(*pairs, strict=True)):
        agreement = round(float(require("scipy.stats", "lab", "The lab").spearmanr(pairs).statistic), 4)
    gaps = [bool(each.cited_without_influence or each.influential_without_citation) for each in findings]
    return InfluenceLayer(
        influential=_share([each.influential for each in documents]),
        cited_without_influence=_share([not each.influential for each in documents if each.cited]),
        influential_without_citation=_share([not each.cited for each in documents if each.influential]),
        questions_with_gap=_share(gaps),
        unsteady=_share([each.repeat.surface > 0 for each in findings]),
        rank_agreement=agreement,
    )


def _comparison(findings: Sequence[Finding]) -> Comparison | None:
    pairs = [(each.support, each.map_first) for each in findings if each.map_first]
    if not pairs:
        return None
    return Comparison(
        declined=_share([mapped.declined for _, mapped in pairs]),
        map_first=quality([mapped.support for _, mapped in pairs]),
        direct_where_answered=quality([direct for direct, mapped in pairs if not mapped.declined]),
    )
