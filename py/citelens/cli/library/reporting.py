"""`citelens report`: from its options to its output."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import inf
from pathlib import Path

from citelens.cli.output import destination
from citelens.library import projects
from citelens.library.metrics import periods
from citelens.library.metrics.facts import Facts
from citelens.library.metrics.finder import Finder
from citelens.library.metrics.mentions import MOST_QUOTED, read_mentions
from citelens.library.metrics.question import Question
from citelens.library.metrics.report import build_report
from citelens.library.metrics.selection import Selection
from citelens.native.library import Library, without_collector
from citelens.record.errors import InputError
from citelens.record.names import ENGINE_NAMES
from citelens.views.lookup import latest_first

_SUFFIXES = {".json": "json", ".csv": "csv", ".html": "html", ".htm": "html", ".txt": "table", "": "table"}
_ROWS = {"table": 15, "html": 50}
_LONG_TAIL = 1000


@dataclass(frozen=True)
class Asked:
    selection: Selection
    named: projects.Project
    against: tuple[str | None, str | None] | None
    period: str | None
    top: int | None
    format: str
    output: Path | None
    detailed: bool


def report_format(name: str | None, output: Path | None) -> str:
    found = name or _SUFFIXES.get(output.suffix.lower() if output else "")
    if found is None:
        raise InputError("A report's file ends in .html, .csv, .json or .txt. For another, give --format.")
    return found


def days_between(text: str) -> tuple[str | None, str | None]:
    """For example "2026-12-01..2026-12-07", with either end left open, or one day."""
    since, dots, until = text.partition("..")
    first, last = (periods.checked_day(each) if each.strip() else None for each in (since, until if dots else since))
    return first, last


@without_collector()
def write_report(library: Library, asked: Asked) -> None:
    with library.reading():
        every, known, samples = library.facts(), library.projects(), library.samples()
    check_filters(asked.selection, every, known)
    project = projects.chosen(known, asked.selection.project)
    own, rivals = asked.named.own, asked.named.rivals
    project = replace(
        project,
        own=own or tuple(site for site in project.own if site not in rivals),
        rivals=rivals or tuple(site for site in project.rivals if site not in own),
    )
    top = _ROWS.get(asked.format) if asked.top is None else asked.top or None
    question = Question(
        selection=asked.selection,
        prompts=project.prompts,
        period=asked.period or project.period,
        against=asked.against,
        top=top,
        tail=_LONG_TAIL if top is None and asked.top is None else top,
        samples=samples,
        agency=project.agency,
    )
    finder = Finder(every, links=asked.selection.links, catalog=project.catalog())
    read = replace(asked.selection, since=None, until=None) if asked.against else asked.selection
    find_brands(library, finder, read, inf if asked.top == 0 else MOST_QUOTED)
    report = build_report(finder, question)
    with destination(asked.output) as file:
        if asked.format == "table":
            from citelens.cli.terminal.library import print_report

            print_report(report, file, detailed=asked.detailed)
        else:
            from citelens.exporters.library import report_file

            file.write(report_file(report, finder, asked.format).encode(errors="replace"))


def find_brands(library: Library, finder: Finder, selection: Selection, most_quoted: float) -> None:
    """Reads the selected answers' texts, if the project names a brand."""
    if brands := finder.catalog.brands:
        stored = map(json.loads, library.texts(each.id for each in latest_first(finder.select(selection))))
        finder.mentions = read_mentions(stored, brands, links=selection.links, most_quoted=most_quoted)


def check_filters(selection: Selection, library: Sequence[Facts], known: Sequence[projects.Project]) -> None:
    """A misspelt name would give an empty report that looks like a finding."""
    if selection.project:
        _check_name(
            "project", selection.project, {x for each in library for x in each.projects} | {x.name for x in known}
        )
    if selection.tag:
        _check_name("tag", selection.tag, {tag for each in library for tag in each.tags})
    for engine in selection.engines:
        _check_name("engine", engine, {*ENGINE_NAMES, *(each.engine for each in library)})


def _check_name(kind: str, name: str, names: set[str]) -> None:
    if name not in names:
        choices = ", ".join(sorted(filter(None, names))[:20])
        raise InputError(f"The library has no {kind} named {name!r}." + (f" It has: {choices}." if choices else ""))
