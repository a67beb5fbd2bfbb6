"""Invented answers for the library's and the metrics' tests."""

import json
import subprocess
import sys
from dataclasses import replace

from citelens.addresses.sites import site
from citelens.addresses.urls import host
from citelens.library.brands import brand_named
from citelens.library.metrics import facts
from citelens.library.metrics.finder import Finder
from citelens.library.metrics.mentions import read_mentions
from citelens.library.metrics.question import Question
from citelens.library.metrics.report import build_report
from citelens.library.metrics.selection import Selection
from citelens.library.observations import Labels, observe
from citelens.library.projects import project_from
from citelens.library.rows import row_of
from citelens.readers.draft import Draft, Place, make_record
from citelens.readers.references import Reference
from citelens.record import Gap, OrganicResult, Origin, Unanswered
from citelens.record.findings import Check

NOW = "2026-12-25T09:00:00Z"


def answer(
    *cited,
    prompt="Which tea?",
    engine="chatgpt",
    day="2026-12-01",
    retrieved=(),
    organic=(),
    hidden=0,
    verdicts=(),
    unfinished=False,
    words="Tea",
    **draft,
):
    """A record with one sentence for each citation. A source is an address without its scheme, or a `Reference`."""
    text, places = f"{words} is a drink that people brew from leaves.", []
    for number, source in enumerate(cited, 1):
        text += f" {words} has property number {number}."
        reference = Reference(url=_url(source)) if isinstance(source, str) else source
        places.append(Place(len(text), "chip", [reference], hidden=hidden if number == 1 else 0))
    listed = [Reference(url=_url(each), retrieved=True) for each in retrieved]
    gaps = [Gap(kind="still_streaming")] if unfinished else []
    ranked = [
        OrganicResult(rank=rank, url=url, host=host(url), site=site(host(url)))
        for rank, url in enumerate(map(_url, organic), 1)
    ]
    origin = Origin(kind="page", captured_at=day and f"{day}T09:00:00Z")
    made = Draft(engine, text=text, prompt=prompt, places=places, listed=listed, gaps=gaps, **draft)
    record = make_record(origin, [made], organic=ranked)
    if not verdicts:
        return record
    checks = [verdict and check(verdict) for verdict in verdicts]
    citations = tuple(replace(each, check=x) for each, x in zip(record.answers[0].citations, checks, strict=True))
    return replace(record, answers=(replace(record.answers[0], citations=citations),))


def no_answer(prompt, day):
    search = Unanswered(engine="google-ai-overview", prompt=prompt, reason="none_shown")
    return make_record(Origin(kind="page", captured_at=f"{day}T09:00:00Z"), [], unanswered=[search])


def check(verdict, **fields):
    given = {"confidence": 0.9, "reason": "Set.", "checked_at": NOW, "judge_version": 2, **fields}
    return Check(verdict=verdict, **given) if isinstance(verdict, str) else verdict


def _url(source):
    return source if "://" in source else f"https://{source}"


def observed(record, projects=(), tags=()):
    return next(observe(record, Labels.of(projects, tags), NOW))


def finder_of(records, *, links=False, brands=(), **project):
    """A brand is written as on the command line, and the other options are a project's fields."""
    rows = [row_of(observed(each)) for each in records]
    catalog = project_from({**project, "brands": list(map(brand_named, brands))}).catalog()
    mentions = read_mentions((json.loads(each.observation) for each in rows), catalog.brands, links=links)
    return Finder(facts.from_json(each.facts for each in rows), links=links, catalog=catalog, mentions=mentions)


def report_of(records, selection=None, **asked):
    selection = selection or Selection()
    project = {name: asked.pop(name) for name in ("own", "rivals", "brands", "sites") if name in asked}
    return build_report(finder_of(records, links=selection.links, **project), Question(selection=selection, **asked))


def write(path, records):
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(each.to_dict()) + "\n" for each in records)
    return path


def command(*arguments):
    return [sys.executable, "-m", "citelens", *map(str, arguments)]


def run(*arguments, given=b"", **options):
    done = subprocess.run(command(*arguments), input=given, capture_output=True, **options)
    return done.returncode, done.stdout.decode(), done.stderr.decode()
