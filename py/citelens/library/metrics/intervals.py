"""95% intervals that resample prompts, by leaving each out in turn (the jackknife).

Answers to one prompt resemble each other, so the prompt is the unit. The bootstrap's percentile interval is too narrow
at an analyst's 20 prompts, and empty for a site that is never cited. Every figure here is a weighted sum of ratios,
for which the jackknife has a closed form whose cost grows only with the prompts that cite the site.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import chain, repeat
from math import inf, pi, sqrt, tan
from operator import mul, truediv
from typing import NamedTuple

ByPrompt = Mapping[str, float]
_Z = 1.959963984540054


class Figure(NamedTuple):
    """`value` is the plain ratio, unless it averages or subtracts several. None where it is not defined."""

    value: float | None
    numerator: float
    denominator: float
    low: float | None = None
    high: float | None = None


class Sample:
    """The denominators of a figure, by prompt: one for a plain ratio, or several, each with its weight."""

    def __init__(self, *denominators: ByPrompt, weights: Sequence[float] = ()) -> None:
        self._denominators, self._is_plain = denominators, len(denominators) == 1
        self._totals = [sum(each.values()) for each in denominators]
        self.total, self._is_defined = sum(self._totals), bool(denominators) and all(self._totals)
        prompts = denominators[0] if self._is_plain else dict.fromkeys(chain(*denominators))
        # Leaving out a prompt must leave something in every denominator.
        self._has_interval = self._is_defined and min(map(len, denominators)) > 1
        self._prompts, self._t = len(prompts), t_quantile(len(prompts) - 1) if self._has_interval else inf
        if self._is_plain and self._has_interval:
            self._pull_squares = sum([(n / (self.total - n)) ** 2 for n in denominators[0].values()])
        elif self._is_defined and not self._is_plain:
            self._weights = weights or [1 / len(denominators)] * len(denominators)
            pairs = zip(denominators, self._totals, strict=True) if self._has_interval else ()
            pulls = [[n / (total - n) for n in map(each.get, prompts, repeat(0))] for each, total in pairs]
            self._products = [[sum(map(mul, one, other)) for other in pulls] for one in pulls]
            self._pulls = dict(zip(prompts, zip(*pulls, strict=True), strict=False))

    def rate(self, *counts: ByPrompt) -> Figure:
        """From 0 to 1, with Wilson's interval on the number of independent trials that would vary as much."""
        value, part, variance = self._measure(counts)
        if value is None or variance is None:
            return Figure(value, part, self.total)
        rate = value if value < 1 else 1.0
        spread = rate * (1 - rate)
        trials = self._prompts if spread < 1e-12 else min(self.total, spread / variance) if variance else self.total
        pull = self._t * self._t / trials
        middle, half = rate + pull / 2, sqrt(pull * (spread + pull / 4))
        low, high = (middle - half) / (1 + pull), (middle + half) / (1 + pull)
        low, high = 0.0 if low < 0 or not rate else low, 1.0 if high > 1 or rate == 1 else high
        return Figure(value, part, self.total, low, high)

    def mean(self, sums: ByPrompt, *, least: float, most: float = inf) -> Figure:
        value, part, variance = self._measure([sums])
        if value is None or not variance:  # a few equal values do not show that the next will be equal too
            return Figure(value, part, self.total)
        half = self._t * sqrt(variance)
        return Figure(value, part, self.total, max(value - half, least), min(value + half, most))

    def change(self, before: ByPrompt, after: ByPrompt) -> Figure:
        """For the weights -1 and 1. The variance gains that of one changed answer, so that it is never zero."""
        value, part, variance = self._measure([before, after])
        if value is None or variance is None:
            return Figure(value, part, self.total)
        half = self._t * sqrt(variance + 1 / (self._totals[0] * self._totals[1]))
        return Figure(value, part, self.total, max(value - half, -1.0), min(value + half, 1.0))

    def _measure(self, counts: Sequence[ByPrompt]) -> tuple[float | None, float, float | None]:
        """The value, its numerator and its variance.

        Without prompt i, a ratio r moves by (r * n[i] - count[i]) / (total - n[i]); the first part is r's pull.
        """
        if not self._is_defined:
            return None, sum(sum(each.values()) for each in counts), None
        value, part, squares = self._plain(counts[0]) if self._is_plain else self._weighted(counts)
        if not self._has_interval:
            return value, part, None
        return value, part, squares * (self._prompts - 1) / self._prompts if squares > 1e-12 * value * value else 0.0

    def _plain(self, counts: ByPrompt) -> tuple[float, float, float]:
        sizes, total, part = self._denominators[0], self.total, sum(counts.values())
        ratio, squares = part / total, 0.0
        if self._has_interval:
            squares, twice = ratio * ratio * self._pull_squares, 2 * ratio
            for key, count in counts.items():
                size = sizes[key]
                rest = float(total - size)
                squares += count * (count - twice * size) / (rest * rest)
        return ratio, part, squares

    def _weighted(self, counts: Sequence[ByPrompt]) -> tuple[float, float, float]:
        sums = [sum(each.values()) for each in counts]
        terms = list(map(truediv, map(mul, self._weights, sums), self._totals))
        return sum(terms), sum(sums), self._squares(terms, counts) if self._has_interval else 0.0

    def _squares(self, terms: Sequence[float], counts: Sequence[ByPrompt]) -> float:
        squares, drops = 0.0, dict[str, float]()
        for index, term in enumerate(terms):
            if term:
                squares += term * sum(map(mul, terms, self._products[index]))
                sizes, total, weight = self._denominators[index], self._totals[index], self._weights[index]
                for key, count in counts[index].items():
                    drops[key] = drops.get(key, 0.0) + weight * count / (total - sizes[key])
        for key, drop in drops.items():
            squares += drop * (drop - 2 * sum(map(mul, terms, self._pulls[key])))
        return squares


@cache
def t_quantile(freedom: int) -> float:
    """Student's t at 0.975: exact for 1 and 2 degrees of freedom, then Fisher's expansion (within 0.2%)."""
    if freedom <= 2:
        return tan(0.475 * pi) if freedom == 1 else 0.95 * sqrt(2 / (1 - 0.95**2))
    terms = (
        (_Z**3 + _Z) / 4,
        (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / 96,
        (3 * _Z**7 + 19 * _Z**5 + 17 * _Z**3 - 15 * _Z) / 384,
        (79 * _Z**9 + 776 * _Z**7 + 1482 * _Z**5 - 1920 * _Z**3 - 945 * _Z) / 92160,
    )
    return _Z + sum(term / float(freedom) ** power for power, term in enumerate(terms, 1))
