"""An invented library, for the screenshot, the tests and the benchmark: a tea shop's prompts, asked each week."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta
from itertools import count, islice, product
from random import Random

import citelens
from citelens.library import observations, transfer
from citelens.library.projects import DEFAULT_ENGINES, Project
from citelens.record import Record

PROJECT = "Tea guides"
FIRST_DAY = date(2026, 10, 5)
_TEAS = ("sencha", "matcha", "oolong", "pu-erh", "Darjeeling", "white tea", "gyokuro", "rooibos", "Assam", "jasmine")
_QUESTIONS = ("How should I brew {}?", "Where can I buy good {}?", "How long does {} keep?", "Is {} high in caffeine?")
_SITES = ("kettlelab", "leafatlas", "infusions", "steepwise", "ujigrowers", "teaforum", "cupnotes", "softwater")
_PATHS = ("guides", "reviews", "shop", "notes")


def export_file(answers: int = 640, prompts: int = 20) -> bytes:
    """The same arguments give the same file."""
    named = (question.format(tea) for question, tea in product(_QUESTIONS, _TEAS))
    asked = [next(named, None) or f"Which tea goes with dish {number}?" for number in range(prompts)]
    project = Project(PROJECT, tuple(asked), own=("leafatlas.example",), rivals=("kettlelab.example",))
    labels = observations.Labels.of([PROJECT], None)
    lines = [
        f"{each.to_json()}\n"
        for record in islice(_records(asked), answers)
        for each in observations.observe(record, labels, f"{FIRST_DAY}T09:00:00Z")
    ]
    return "".join([transfer.header_line(answers, [replace(project, name="", prompts=()), project]), *lines]).encode()


def _records(prompts: list[str]) -> Iterator[Record]:
    random = Random(1)
    for week in count():
        for (number, prompt), engine in product(enumerate(prompts), DEFAULT_ENGINES):
            tea = _TEAS[number % len(_TEAS)]
            claims = (
                f"Tasters gave {tea} {random.randint(2, 9)} minutes at {random.randint(60, 95)} °C, and found the cup "
                f"sweeter than in test {random.randint(1, 99)}. ([On {tea}]({_address(random, week, tea)}))"
                for _ in range(random.randint(3, 9))
            )
            record = citelens.read("\n\n".join(claims))
            queries = (f"{tea} {random.choice(_PATHS)}",) if engine in DEFAULT_ENGINES[:2] else ()
            answer = replace(record.answers[0], engine=engine, prompt=prompt, queries=queries)
            origin = replace(record.origin, captured_at=f"{FIRST_DAY + timedelta(weeks=week)}T09:{number % 60:02}:00Z")
            yield replace(record, origin=origin, answers=(answer,))


def _address(random: Random, week: int, tea: str) -> str:
    """Half go to a long tail of small sites, and the shop's own gains ground."""
    weights = (9, 3 + min(week, 8), 5, 4, 3, 2.5, 2, 1)
    site = random.choices(_SITES, weights)[0] if random.random() < 0.5 else f"teablog{int(1500 ** random.random()) + 9}"
    return f"https://{site}.example/{random.choice(_PATHS)}/{tea.lower().replace(' ', '-')}"
