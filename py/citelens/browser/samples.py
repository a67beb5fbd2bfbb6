"""The calls for a sample that the user labels."""

from dataclasses import replace
from typing import TypedDict

from citelens.browser.calls import Payload, call
from citelens.browser.stored import (
    Choices,
    Contents,
    StoredSample,
    choices_of,
    contents_in,
    observations_in,
    sample_in,
    stored_sample,
)
from citelens.library.metrics import facts, samples
from citelens.library.metrics.finder import Finder
from citelens.library.metrics.sample_results import results_of
from citelens.library.metrics.selection import Selection
from citelens.record import times
from citelens.views import blind
from citelens.views.report import verdict_tables
from citelens.views.report.cells import Table


class Sampling(TypedDict):
    """The sample for some filters if there is one, and what a draw would give."""

    sample: blind.SampleView | None
    results: list[Table]
    outdated: str | None
    others: list[tuple[str, Selection]]  # the library's other samples
    citations: int
    size: int
    largest: int
    seed: int
    question: str
    choices: list[blind.LabelChoice]


@call("samples.overview")
def overview(library: Payload, *, selection: Selection) -> tuple[Sampling, Choices]:
    """Results wait until the sample is labelled, as their every move would tell the last citation's verdict."""
    contents = contents_in(library)
    answers, sample = _selected(contents, selection), samples.sample_for(selection, contents.samples)
    results, citations = results_of(sample, answers) if sample else None, len(samples.population_of(answers))
    found: Sampling = {
        "sample": blind.sample_view(sample) if sample else None,
        "results": verdict_tables.sample_tables(results) if results and results.labelled == results.size else [],
        "outdated": verdict_tables.outdated(results) if results and not results.is_current else None,
        "others": [(each.selection.title, each.selection) for each in contents.samples if each is not sample],
        "citations": citations,
        "size": min(samples.DEFAULT_SIZE, citations),
        "largest": min(samples.LARGEST, citations),
        "seed": samples.DEFAULT_SEED,
        "question": blind.QUESTION,
        "choices": blind.CHOICES,
    }
    return found, choices_of(contents)


@call("samples.draw")
def draw(library: Payload, *, selection: Selection, size: int, seed: int) -> StoredSample:
    """If these filters have a sample, it is drawn again with its own size, seed and labels."""
    contents = contents_in(library)
    answers, kept = _selected(contents, selection), samples.sample_for(selection, contents.samples)
    if kept:
        return stored_sample(samples.redrawn(kept, answers, times.now()))
    return stored_sample(samples.draw(answers, selection, times.now(), size=size, seed=seed))


@call("samples.resize")
def resize(sample: Payload, *, size: int) -> StoredSample:
    return stored_sample(samples.resized(sample_in(sample), size))


@call("samples.citation")
def blind_citation(stored: Payload, *, citation: str) -> blind.BlindCitation:
    return blind.blind_citation(observations_in(stored), citation)


@call("samples.label")
def labelled(sample: Payload, *, key: str, label: samples.Label) -> tuple[StoredSample, blind.SampleView]:
    changed = samples.with_label(sample_in(sample), key, label, times.now())
    return stored_sample(changed), blind.sample_view(changed)


@call("samples.join")
def join(sample: Payload, *, other: str) -> StoredSample:
    """Adds an imported sample to the stored one for its filters."""
    return stored_sample(samples.joined(sample_in(sample), sample_in(other)))


@call("samples.move")
def move(sample: Payload, *, project: str, to: str) -> StoredSample | None:
    """The sample once `project` is called `to`; None if it is not one of that project."""
    found = sample_in(sample)
    moved = replace(found, selection=replace(found.selection, project=to))
    return stored_sample(moved) if found.selection.project == project else None


def _selected(contents: Contents, selection: Selection) -> list[facts.Facts]:
    return Finder(contents.facts, links=selection.links).select(samples.filters_of(selection))
