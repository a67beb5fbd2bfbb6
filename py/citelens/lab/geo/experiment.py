"""Run the trials, and sum up who was cited first."""

from collections.abc import Sequence
from dataclasses import dataclass

from citelens.lab.extras import require
from citelens.lab.generators import Request
from citelens.lab.geo.effects import Effect, Outcome, fit
from citelens.lab.geo.factors import FACTORS, POSITION
from citelens.lab.geo.trials import Trial
from citelens.lab.replies import cited_numbers
from citelens.lab.runs import Run, Setup
from citelens.lab.shares import Interval

_SOURCES = (1, 2)
_FIRST_MARKER = r"\A(?!\s*<think>)(?s:.*?)\[[12]\]"


@dataclass(frozen=True)
class Example:
    question: str
    favoured: str
    other: str


@dataclass(frozen=True)
class FactorResult:
    """`win_share` gives both orders equal weight. It and the odds ratio are None without a citation in each order."""

    name: str
    label: str
    study: str | None
    trials: int
    uncited: int
    wins: int
    win_share: float | None
    win_share_interval: Interval | None
    odds_ratio: float | None
    odds_ratio_interval: Interval | None
    separated: bool
    example: Example


@dataclass(frozen=True)
class GeoResult:
    """`uncited` counts the replies that cite neither source, which are in no share."""

    first_listed_share: float | None
    position: Effect | None
    trials: int
    uncited: int
    temperature: float
    factors: tuple[FactorResult, ...]
    generator: Setup


def run_trials(trials: Sequence[Trial], run: Run, temperature: float, label: str = "") -> GeoResult:
    """`label` names a comparison that is not one of the 18 factors."""
    outcomes = []
    for trial in trials:
        reply = run.ask(Request(trial.prompt(), run.max_tokens, trial.seed, temperature, until=_FIRST_MARKER))
        if cited := cited_numbers(reply.text, _SOURCES)[0]:
            outcomes.append(Outcome(trial.factor, trial.group, trial.favoured_first, cited[0] == 1))
    effects = fit(outcomes)
    factors = tuple(
        _factor_result(
            [each for each in trials if each.factor == name],
            [each for each in outcomes if each.factor == name],
            effects.get(name),
            label or name,
        )
        for name in dict.fromkeys(trial.factor for trial in trials)
    )
    first = round(sum(each.first_won for each in outcomes) / len(outcomes), 4) if outcomes else None
    uncited = len(trials) - len(outcomes)
    return GeoResult(first, effects.get(POSITION), len(trials), uncited, temperature, factors, run.setup())


def win_share(outcomes: Sequence[Outcome]) -> tuple[int, float | None, Interval | None]:
    """The favoured version's wins, the mean of its share in each order, and that mean's interval."""
    if outcomes and outcomes[0].factor == POSITION:
        orders = [[each.first_won for each in outcomes]]
    else:
        orders = [
            [each.first_won == first for each in outcomes if each.favoured_first == first] for first in (True, False)
        ]
    wins = sum(map(sum, orders))
    if not all(orders):
        return wins, None, None
    value = sum(sum(each) / len(each) for each in orders) / len(orders)
    size = len(orders) ** 2 / sum(1 / len(each) for each in orders)  # an unbalanced mean is worth fewer trials
    proportion = require("statsmodels.stats.proportion", "lab", "lab geo")
    low, high = proportion.proportion_confint(value * size, size, method="wilson")
    return wins, round(value, 4), (round(max(float(low), 0), 4), round(min(float(high), 1), 4))


def _factor_result(
    trials: Sequence[Trial], outcomes: Sequence[Outcome], effect: Effect | None, label: str
) -> FactorResult:
    first = trials[0]
    known = next((factor for factor in FACTORS if factor.name == first.factor), None)
    wins, share, interval = win_share(outcomes)
    return FactorResult(
        name=first.factor,
        label=known.label if known else label,
        study=known.study if known else None,
        trials=len(trials),
        uncited=len(trials) - len(outcomes),
        wins=wins,
        win_share=share,
        win_share_interval=interval,
        odds_ratio=effect.odds_ratio if effect else None,
        odds_ratio_interval=effect.interval if effect else None,
        separated=bool(effect and effect.separated),
        example=Example(first.question, first.favoured, first.other),
    )
