"""Days, weeks and months, in UTC. A day is "2026-12-25", and a week starts on Monday."""

from calendar import monthrange
from datetime import date
from functools import lru_cache

from citelens.record.errors import InputError

PERIODS = ("day", "week", "month")


def checked_day(text: str) -> str:
    try:
        return date.fromisoformat(text.strip()).isoformat()
    except ValueError:
        raise InputError(f"{text!r} is not a day. Write it like 2026-12-25.") from None


def bounds(day: str, period: str) -> tuple[str, str]:
    """The first and last day of the period that `day` is in."""
    moment = date.fromisoformat(day)
    if period == "week":
        return shifted(day, -moment.weekday()), shifted(day, 6 - moment.weekday())
    if period == "month":
        return f"{day[:8]}01", f"{day[:8]}{monthrange(moment.year, moment.month)[1]}"
    return day, day


@lru_cache(maxsize=4096)
def first_day(day: str, period: str) -> str:
    """Empty where the day is."""
    return day and bounds(day, period)[0]


def shifted(day: str, days: int) -> str:
    return date.fromordinal(min(max(date.fromisoformat(day).toordinal() + days, 1), date.max.toordinal())).isoformat()


def name(first: str, period: str) -> str:
    return {"week": f"Week of {first}", "month": first[:7]}.get(period, first)


def in_words(since: str | None, until: str | None) -> str:
    if since and until:
        return since if since == until else f"{since} to {until}"
    return f"from {since}" if since else f"until {until}" if until else ""
