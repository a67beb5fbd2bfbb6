"""Lift the citations out of one answer of a report. Style shows what copied text leaves to guesswork."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from citelens.addresses import urls
from citelens.readers.references import Reference
from citelens.readers.reports.document import Run
from citelens.readers.reports.lists import entry_of
from citelens.readers.reports.prose import Prose
from citelens.readers.text.bare_numbers import bare_number_edits, is_power, may_be_marker
from citelens.readers.text.digits import source_column_edits
from citelens.readers.text.doubts import uncertain
from citelens.readers.text.edits import Edit, blanked, citing, unresolved
from citelens.readers.text.engines import is_own_link
from citelens.readers.text.linked import chip_edit, leftover_edits, link_edits
from citelens.readers.text.numbered import marker_edits, numbers_edit
from citelens.readers.text.scan import Link, masked
from citelens.readers.text.sources import Sources, reference
from citelens.record import TYPED_FORMS, Gap

_FOOTNOTE = re.compile(r"#fn:?([0-9]{1,3})")
_REPEAT = re.compile(r"\[[0-9]{1,3}:[0-9]{1,3}\]")
_RAISED = re.compile(r"[1-9][0-9]{0,2}+(?:(?:[, ]{1,2}|[-–])[1-9][0-9]{0,2}+)*+,?")
_POWERS = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
_EXPONENT = re.compile(r"[-−+]?[0-9]++[-+]?")
_ELEMENT = re.compile(r"[A-Z][a-z]?(?![a-z])")
_NOTE = re.compile(r" ?[^\W\d_]")
_LONGEST_PILL = 50
_LONGEST_RANGE = 30


def citation_edits(prose: Prose, sources: Sources, notes: Mapping[str, Sequence[Run]], engine: str) -> list[Edit]:
    text = prose.text
    edits = list(_link_edits(prose, sources, engine))
    edits += (_note_edit(*span, notes.get(note, ())) for span, note in prose.notes)
    visible = blanked(masked(text, prose.code), edits)
    edits += leftover_edits(text, visible)
    visible = blanked(visible, edits)
    bracketed = list(marker_edits(visible, sources))
    edits += _raised_edits(blanked(visible, bracketed), prose, sources)
    if sources.engine == "gemini" and not any(map(is_marker, edits)):
        # Made from its Markdown, or pasted as plain text, the digits are level with the words.
        level = bare_number_edits(blanked(visible, [*edits, *bracketed]), sources, engine, len(bracketed))
        edits += level if sum(map(is_marker, level)) >= max(3, len(sources.entries) / 5) else ()
    elif sources.engine == "gemini":
        edits += source_column_edits(blanked(visible, [*edits, *bracketed]), sources)
    # Beside markers of another style, a bracketed number is the model's own or a quotation's.
    if sum(map(is_marker, edits)) > len(bracketed) and sources.engine == "gemini":
        words = (text[each.start : each.end] for each in bracketed)
        bracketed = [replace(e, words=w, places=(), gaps=[uncertain(w)]) for e, w in zip(bracketed, words, strict=True)]
    return [_unless_footnote(edit, text) for edit in edits] + bracketed


def _unless_footnote(edit: Edit, text: str) -> Edit:
    """A PDF sets an editor's footnote as it does a marker, and the note's own paragraph opens with the number."""
    number = text[edit.start : edit.end]
    opens_note = number.isdecimal() and text.endswith("\n\n", 0, edit.start) and _NOTE.match(text, edit.end)
    if not (opens_note and is_marker(edit)):
        return edit
    detail = f"A footnote has the number {number}, so a marker {number} above it may be the footnote's."
    return Edit(edit.start, edit.end, gaps=[Gap(kind="uncertain_marker", count=1, detail=detail)])


def is_marker(edit: Edit) -> bool:
    return any(place.form not in TYPED_FORMS for place in edit.places)


def _link_edits(prose: Prose, sources: Sources, engine: str) -> Iterator[Edit]:
    others = []
    for link in prose.links:
        label = link.label or ""
        if (footnote := _FOOTNOTE.fullmatch(link.url)) and (link.marker or _REPEAT.fullmatch(label)):
            yield numbers_edit(link.start, link.end, [int(footnote[1])], sources)
        elif link.marker and not link.is_source:
            if not _is_page_number(link, prose):
                yield numbers_edit(link.start, link.end, [link.marker], sources)
        elif _is_pill(link, prose) and not is_own_link(link.url, engine):
            yield chip_edit(link.start, link.end, reference(link.url), label)
        elif link.form == "bare_url" and link.is_source:
            # The printed address may have been wrapped.
            yield citing(link.start, link.end, link.form, reference(link.url), words=label.replace(" ", ""))
        elif not _is_made_from_a_name(link):
            others.append(link)
    yield from link_edits(prose.text, others, sources, engine)


def _is_page_number(link: Link, prose: Prose) -> bool:
    """As in a table of contents: bare, level with the words, and closing a line that is no sentence."""
    if not prose.text[link.start : link.end].isdecimal() or prose.text[link.end : link.end + 1].strip():
        return False
    line = prose.text[max(link.start - _LONGEST_PILL, 0) : link.start].rpartition("\n")[2]
    is_level = link.start not in prose.small and not any(start <= link.start < end for start, end in prose.raised)
    return is_level and prose.text[link.end : link.end + 1] != " " and not re.search(r"\w[.!?](?!\.)", line)


def _is_pill(link: Link, prose: Prose) -> bool:
    is_named = link.form == "html_anchor" and link.marker is None and link.end - link.start <= _LONGEST_PILL
    return is_named and link.is_source and link.start in prose.small


def _is_made_from_a_name(link: Link) -> bool:
    """Perplexity's export makes a link of any word that looks like a host, such as "Node.js" or "README.md"."""
    return link.url.rstrip("/").lower() == f"http://{link.label}".lower() and urls.is_home(link.url)


def _note_edit(start: int, end: int, note: Sequence[Run]) -> Edit:
    entry = entry_of(note)
    if not entry.links:
        return Edit(start, end, gaps=[unresolved(f"a footnote with no address, “{entry.words[:80]}”")])
    references: list[Reference] = entry.references()
    return citing(start, end, "footnote", *references)


def _numbers(words: str) -> Iterator[int]:
    for first, last in re.findall("([0-9]+)(?:[-–]([0-9]+))?", words):
        start, end = int(first), int(last or first)
        yield from range(start, end + 1) if 0 <= end - start <= _LONGEST_RANGE else (start, end)


def _raised_edits(visible: str, prose: Prose, sources: Sources) -> Iterator[Edit]:
    for start, end in prose.raised:
        words = visible[start:end]
        before = visible[max(start - 12, 0) : start]
        is_isotope = not before[-1:].strip() and _ELEMENT.match(visible, end)
        # ChatGPT links its chips, so what it leaves unlinked is no marker, unless a print has lost every link.
        is_unlisted = sources.engine == "chatgpt" and not sources.entries
        if _RAISED.fullmatch(words) and not (is_isotope or is_unlisted or is_power(before, words)):
            yield numbers_edit(start, end, _numbers(words), sources)
        elif _EXPONENT.fullmatch(words):
            is_doubtful = words in sources.entries and (before[-1:].isdigit() or may_be_marker(visible, start, end))
            yield Edit(start, end, words.translate(_POWERS), gaps=[uncertain(words)] if is_doubtful else [])
