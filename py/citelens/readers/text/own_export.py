"""Citelens's own Markdown export, whose parts are marked so that nothing in it has to be guessed."""

import re
from collections.abc import Iterator
from dataclasses import replace

from citelens.addresses.written import unescape
from citelens.readers.draft import Draft
from citelens.readers.references import Reference
from citelens.readers.text.edits import Edit, apply_edits, citing, unresolved
from citelens.readers.text.scan import find_links, masked, verbatim_spans
from citelens.record import Gap
from citelens.record.names import ENGINE_NAMES

NO_PROMPT = "Answer"

_SIGNPOST = re.compile(r'(?m)^\[citelens\]: # "(answer|text|sources|check|record)"$')
_FACT = re.compile(r"(?m)^(#|- \*\*\w++:\*\*) (.*+)")
# The export escapes every bracket of the answer's own, so these are its marks.
_MARK = re.compile(r"(?<!\\)\[(?:([0-9]{1,9})|\+([0-9]{1,9}) hidden|\?(?: ×([0-9]{1,9}))?)\]")
_SOURCE = re.compile(r"(?m)^- (?:\[([0-9]{1,9})\] )?(?:\*(?!\*)(.+?)\*(?: · (\S++))? \(no address\)$|(\[.*+))")
_GAP = re.compile(r"(?m)^- \*\*([\w ]{1,60}?)(?: \(([0-9]{1,9})\))?:\*\* (.*+)")
_ENGINES = {name: engine for engine, name in ENGINE_NAMES.items()}


def signpost(part: str) -> str:
    """A link definition that nothing uses: renderers hide it, and it needs no HTML."""
    return f'[citelens]: # "{part}"'


def is_export(text: str) -> bool:
    return _SIGNPOST.match(text.lstrip()) is not None


def read_export(text: str) -> tuple[list[Draft], list[Gap]]:
    """The answers, and the gaps that belong to none."""
    drafts: list[Draft] = []
    gaps: list[Gap] = []
    head = body = ""
    pieces = _SIGNPOST.split(text.lstrip())[1:]
    for part, words in zip(pieces[::2], pieces[1::2], strict=True):
        if part == "answer":
            head = words
        elif part == "text":
            body = words
        elif part == "sources":
            drafts.append(_draft(head, body, words))
            head = body = ""
        elif part == "record":  # a check's links lead to passages, and are not citations
            gaps += _gaps(words)
    # The file was cut short.
    return [*drafts, *([_draft(head, body, "")] if body else [])], gaps


def _draft(head: str, body: str, tail: str) -> Draft:
    facts = {name.strip("-*: "): unescape(value) for name, value in _FACT.findall(head)}
    draft = Draft(engine=_ENGINES.get(facts.get("Engine", ""), "unknown"), model=facts.get("Model"))
    draft.prompt = None if facts.get("#") == NO_PROMPT else facts.get("#")
    listed = list(_sources(tail))
    draft.listed = [source for _, source in listed]
    draft.gaps = list(_gaps(tail))
    apply_edits(draft, body, _edits(body, dict(listed)))
    return draft


def _edits(body: str, numbered: dict[str, Reference]) -> Iterator[Edit]:
    verbatim = verbatim_spans(body)
    # A bare address is the answer's own words: the export links only what counts.
    links = [link for link in find_links(body, verbatim) if link.is_source and link.form == "markdown_link"]
    for link in links:
        if link.marker is None:
            words = body[slice(*link.label_span)]
            yield citing(link.start, link.end, link.form, Reference(url=link.url, label=link.label), words=words)
        else:
            yield citing(link.start, link.end, "marker", Reference(url=link.url, marker=link.marker))
    for mark in _MARK.finditer(masked(body, verbatim)):
        if mark[1] in numbered:
            yield citing(*mark.span(), "marker", replace(numbered[mark[1]], marker=int(mark[1])))
        elif mark[2]:
            yield Edit(*mark.span(), gaps=[Gap(kind="hidden_sources", count=int(mark[2]))])
        else:
            yield Edit(*mark.span(), gaps=[unresolved(mark[0], int(mark[3] or 1))])


def _sources(tail: str) -> Iterator[tuple[str, Reference]]:
    for number, name, host, linked in _SOURCE.findall(tail.partition("\n## Gaps\n")[0]):
        if name:
            yield number, Reference(title=unescape(name), host=unescape(host) or None)
        for link in find_links(linked)[:1]:
            # The export names the host apart only where the label is a title.
            host = unescape(linked[link.end :].removeprefix(" · ")) or None
            yield number, Reference(url=link.url, title=link.label if host else None, host=host)


def _gaps(words: str) -> Iterator[Gap]:
    for name, count, detail in _GAP.findall(words.partition("## Gaps")[2]):
        yield Gap(kind=name.lower().replace(" ", "_"), count=int(count) if count else None, detail=unescape(detail))
