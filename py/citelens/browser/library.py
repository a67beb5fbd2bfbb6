"""The calls for the library. A payload is a list of stored observations or of their facts, unless it says otherwise.

What loads the judge is imported where it is used, since opening a report must not wait for that.
"""

import json
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Literal, TypedDict

from citelens.browser.calls import ExportedFile, Payload, call, held, record_in
from citelens.browser.readings import file_stem
from citelens.browser.stored import (
    Choices,
    Contents,
    StoredSample,
    choices_of,
    contents_in,
    finder_of,
    observations_in,
    sample_in,
    stored_sample,
    whole_in,
)
from citelens.exporters import FORMATS, export
from citelens.library import observations, projects, sameness, transfer
from citelens.library.brands import Brand, brand_named
from citelens.library.grid import Grid, build_grid
from citelens.library.metrics import facts, periods
from citelens.library.metrics.catalog import Catalog
from citelens.library.metrics.finder import Finder
from citelens.library.metrics.mentions import mentions_from, read_mentions
from citelens.library.metrics.question import Question
from citelens.library.metrics.report import Report, build_report
from citelens.library.metrics.selection import Selection, subject_named
from citelens.library.observations import Observation
from citelens.library.projects import Project
from citelens.library.site_list import ListedSite, read_site_list
from citelens.readers.decoding import decode
from citelens.record import times
from citelens.record.errors import InputError
from citelens.record.stored import record_from_dict
from citelens.record.verdicts import has_findings
from citelens.views import lookup
from citelens.views.report import ReportView, build_view

if TYPE_CHECKING:
    from citelens.browser.revising import Entry
    from citelens.library.merging import Outcome
    from citelens.library.prompt_lists import PromptList
    from citelens.library.rows import Row

_ROWS = 50


class Labels(TypedDict, total=False):
    projects: Sequence[str]
    tags: Sequence[str]


class Incoming(TypedDict):
    observation: str
    seeks: list[str]  # a stored row with one of these keys is a candidate for it


class Merged(TypedDict):
    outcomes: "list[tuple[str, Outcome]]"  # by the id in the library
    rows: "list[Row]"
    checks: "list[Entry]"


class Listing(TypedDict):
    about: str
    subject: str | None  # the brand, site or page selected
    ids: list[str]  # of every match
    items: list[lookup.Listed]


class Header(TypedDict):
    observations: int
    projects: list[Project]
    samples: list[StoredSample]


@call("library.prepare")
def prepare(record: Payload) -> list[Incoming]:
    return incoming_of(observations.observe(record_in(record), observations.Labels(), times.now()))


@call("library.merge")
def merge(payload: Payload) -> Merged:
    """Merges the `incoming` observations into the `stored` ones that they seek, and gives the rows to put."""
    from citelens.library import merging
    from citelens.library.rows import row_of

    given = json.loads(payload)
    outcomes, changed = merging.merge(map(observations.from_dict, given["incoming"]), finder_of(given["stored"]))
    return {"outcomes": outcomes, "rows": list(map(row_of, changed)), "checks": _entries(changed)}


@call("library.versions")
def other_versions(payload: Payload) -> list[str]:
    """The ids of the observations that give way if the `incoming` ones are restored."""
    given = json.loads(payload)
    stored, give_way = finder_of([*given["stored"], *given["incoming"]]), set[str]()
    for each in map(observations.from_dict, given["incoming"]):
        if each.id not in give_way:  # of two that are restored together, the first stands
            give_way.update(sameness.other_versions(each, stored(sameness.seeks(each))))
    return sorted(give_way)


@call("library.renew")
def renew(stored: Payload) -> "list[Row]":
    """The rows of observations that an earlier version stored, as this one would write them."""
    from citelens.library.rows import row_of

    return [row_of(each.without_credentials()) for each in whole_in(json.loads(stored))]


@call("library.checks")
def joined_checks(records: Payload) -> "list[Entry]":
    """One entry for each answer, with the checks and reviews of all the records that have it."""
    from citelens.library import merging

    answers: dict[str, Observation] = {}
    for record in map(record_from_dict, json.loads(records)):
        for each in observations.observe(record, observations.Labels(), times.now()):
            answers[each.answer.id] = merging.combine(answers.get(each.answer.id, each), each)
    return _entries(answers.values())


@call("library.label")
def label(stored: Payload, *, add: Labels | None = None, remove: Labels | None = None) -> "list[Row]":
    """The rows of those that it changes."""
    from citelens.library.rows import row_of

    added, removed = (observations.Labels.of(x.get("projects"), x.get("tags")) for x in (add or {}, remove or {}))
    pairs = ((each, each.labelled(added, removed)) for each in whole_in(json.loads(stored)))
    return [row_of(new) for old, new in pairs if new.labels != old.labels]


@call("library.record")
def record_of(observation: Payload) -> str:
    return observations.from_json(observation).as_read.to_json()


@call("library.report")
def report(
    library: Payload, *, selection: Selection, against: Selection | None = None, top: int = _ROWS, mentions: str = "{}"
) -> tuple[ReportView, Choices]:
    """Without days to compare `against`, the last two periods with answers are compared."""
    contents = contents_in(library)
    return build_view(_measured(contents, selection, against, top, mentions)[0]), choices_of(contents)


@call("library.branded")
def branded(library: Payload, *, selection: Selection) -> tuple[str, list[str]]:
    """What their mentions depend on besides the answers, and the answers whose mentions a selection can need."""
    found, known, _ = contents_in(library)
    brands = projects.chosen(known, selection.project).brands
    ids = [each.id for each in Finder(found).select(Selection(project=selection.project))] if brands else []
    return held([selection.links, *(each.names for each in brands)]), ids


@call("library.mentions")
def mentioned(stored: Payload, *, selection: Selection, projects: Sequence[Project]) -> dict[str, str]:
    """By observation. Joined into one object, they are the `mentions` of other calls."""
    found = read_mentions(json.loads(stored), _catalog(projects, selection).brands, links=selection.links)
    return {key: held(said) for key, said in found.items()}


@call("library.choices")
def choices(library: Payload) -> Choices:
    return choices_of(contents_in(library))


@call("library.file")
def file(
    library: Payload,
    *,
    format: Literal["json", "csv", "html"],
    selection: Selection,
    against: Selection | None = None,
    top: int = _ROWS,
    mentions: str = "{}",
) -> ExportedFile:
    from citelens.exporters.library import MEDIA_TYPES, report_file

    rows = top if format == "html" else None
    text = report_file(*_measured(contents_in(library), selection, against, rows, mentions), format)
    stem = file_stem("report", (selection.project or "")[:40], times.now()[:10])
    return {"name": f"{stem}.{format}", "mediaType": MEDIA_TYPES[format], "text": text}


@call("library.sheet")
def sheet(stored: Payload, *, with_header: bool) -> ExportedFile:
    """A part of the sheet of citations. The parts, joined, are the file."""
    text = "".join(export((each.as_read for each in observations_in(stored)), "csv"))
    name, text = f"citelens-citations-{times.now()[:10]}.csv", text if with_header else text.partition("\n")[2]
    return {"name": name, "mediaType": FORMATS["csv"].media_type, "text": text}


@call("library.grid")
def grid(library: Payload, *, project: str, day: str | None = None) -> Grid:
    found, known, _ = contents_in(library)
    return build_grid(found, projects.chosen(known, project), periods.checked_day(day or times.now()[:10]))


@call("library.list")
def listing(
    listed: Payload, *, selection: Selection, limit: int, projects: Sequence[Project] = (), mentions: str = "{}"
) -> Listing:
    """The latest come first."""
    finder = _finder(facts.from_lists(json.loads(listed)), projects, selection, mentions)
    found = lookup.latest_first(finder.select(selection))
    ids, items = [each.id for each in found], list(map(lookup.listed, found[:limit]))
    return {"about": selection.in_words(), "subject": selection.brand or selection.subject, "ids": ids, "items": items}


@call("library.search")
def search(*, query: str) -> tuple[list[str], Selection | None]:
    """Its terms, and the answers that cite it if it is spelled like a site or a page."""
    from citelens.library.rows import search_terms

    return search_terms(query), subject_named(query)


@call("library.claims")
def claims(stored: Payload, *, selection: Selection, projects: Sequence[Project] = ()) -> list[lookup.CitedClaim]:
    return list(lookup.claims_behind(observations_in(stored), selection, _catalog(projects, selection)))


@call("library.brands")
def brands_typed(*, own: str, rivals: str) -> Sequence[Brand]:
    """From a line for each."""
    lines = ((line, is_own) for text, is_own in ((own, True), (rivals, False)) for line in text.splitlines())
    return [brand_named(line, is_own=is_own) for line, is_own in lines if line.strip()]


@call("library.sites")
def sites_listed(data: Payload) -> Sequence[ListedSite]:
    return read_site_list(data)


@call("library.prompts")
def prompts(data: Payload, *, name: str = "") -> "PromptList":
    """From a file's bytes, or pasted text."""
    from citelens.library.prompt_lists import read_prompts

    return read_prompts(data, name)


@call("library.project")
def tidied(*, project: Project, into: Project | None = None) -> Project:
    """Tidies it, or refuses a site that is none. With `into`, adds it to that one, as an import does."""
    return projects.joined(into, project) if into else project


@call("library.header")
def header(*, observations: int, projects: Sequence[Project], samples: Sequence[str] = ()) -> ExportedFile:
    """An export file is this text, then each observation and a line feed."""
    text = transfer.header_line(observations, projects, map(sample_in, samples))
    return {"name": f"citelens-library-{times.now()[:10]}.jsonl", "mediaType": "application/jsonl", "text": text}


@call("library.open")
def read_header(first_line: Payload) -> Header:
    """Refuses other files than an export, and newer versions."""
    found = transfer.read_header(decode(first_line) if isinstance(first_line, bytes) else first_line)
    return {
        "observations": found.observations,
        "projects": found.projects,
        "samples": list(map(stored_sample, found.samples)),
    }


@call("library.read")
def read_lines(chunk: Payload, *, line: int) -> tuple[list[Incoming], list[str]]:
    """Whole lines of an export file, from the number `line`: their observations, and what is wrong with the rest."""
    found, failures = [], []
    for number, each in enumerate((chunk if isinstance(chunk, bytes) else chunk.encode(errors="replace")).split(b"\n")):
        try:
            found += [observations.from_json(each).without_credentials()] if each.strip() else []
        except InputError as error:
            failures.append(f"Line {line + number:,}: {error}")
    return incoming_of(found), failures


def incoming_of(found: Iterable[Observation]) -> list[Incoming]:
    return [{"observation": each.to_json(), "seeks": sameness.seeks(each)} for each in found]


def _entries(changed: Iterable[Observation]) -> "list[Entry]":
    from citelens.browser.revising import entry_of

    return [entry_of(each.record, each.answer) for each in changed if has_findings(each.answer)]


def _catalog(known: Iterable[Project], selection: Selection) -> Catalog:
    return projects.chosen(known, selection.project).catalog()


def _finder(found: list[facts.Facts], known: Iterable[Project], selection: Selection, mentions: str) -> Finder:
    said = mentions_from(json.loads(mentions))
    return Finder(found, links=selection.links, catalog=_catalog(known, selection), mentions=said)


def _measured(
    contents: Contents, selection: Selection, against: Selection | None, top: int | None, mentions: str
) -> tuple[Report, Finder]:
    project = projects.chosen(contents.projects, selection.project)
    finder = _finder(contents.facts, contents.projects, selection, mentions)
    question = Question(
        selection=selection,
        prompts=project.prompts,
        period=project.period,
        against=(against.since, against.until) if against and (against.since or against.until) else None,
        top=top,
        tail=top,
        samples=contents.samples,
        agency=project.agency,
    )
    return build_report(finder, question), finder
