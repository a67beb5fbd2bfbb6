"""Shares with their intervals."""

from dataclasses import dataclass

from citelens.lab.extras import require

Interval = tuple[float, float]


@dataclass(frozen=True)
class Share:
    """`value` and `interval` are None when `of` is 0."""

    count: int
    of: int
    value: float | None
    interval: Interval | None

    def words(self) -> str:
        if self.interval is None:
            return "none to count"
        return f"{percent(self.value)} ({self.count:,} of {self.of:,}; {percent_range(self.interval)})"


def share(count: int, of: int) -> Share:
    return Share(count, of, round(count / of, 4), wilson(count / of, of)) if of else Share(0, 0, None, None)


def wilson(value: float, size: float) -> Interval:
    """The 95% interval."""
    proportion = require("statsmodels.stats.proportion", "lab", "The lab")
    low, high = proportion.proportion_confint(value * size, size, method="wilson")
    return round(max(float(low), 0), 4), round(min(float(high), 1), 4)


def percent(value: float | None) -> str:
    return "–" if value is None else f"{value:.0%}"


def percent_range(interval: Interval | None) -> str:
    return f"{interval[0] * 100:.0f}–{interval[1]:.0%}" if interval else ""
