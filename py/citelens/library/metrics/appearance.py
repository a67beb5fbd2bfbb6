"""How often a search shows an AI answer at all."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from citelens.library.metrics.facts import Facts, by_prompt
from citelens.library.metrics.intervals import Figure, Sample


class Appearance(NamedTuple):
    engine: str
    no_answer: int
    answer_rate: Figure


def appearance(searches: Sequence[Facts]) -> list[Appearance]:
    """For each engine that has ever shown none. A chat always answers, so its 100% would only dilute the figure."""
    found = []
    for engine, count in sorted(Counter([each.engine for each in searches if each.no_answer]).items()):
        own = [each for each in searches if each.engine == engine]
        asked = Sample(by_prompt(own))
        found.append(Appearance(engine, count, asked.rate(Counter([x.group for x in own if not x.no_answer]))))
    return found
