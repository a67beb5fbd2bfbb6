"""From a PDF or a Word file to a record."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from citelens.addresses.written import is_web
from citelens.readers.draft import Draft, make_record
from citelens.readers.given import Given
from citelens.readers.references import tidy
from citelens.readers.reports import marks
from citelens.readers.reports.citations import citation_edits
from citelens.readers.reports.document import Block, Document
from citelens.readers.reports.lists import ORNAMENT, Listing, find_lists
from citelens.readers.reports.prose import prose_of
from citelens.readers.text import engines
from citelens.readers.text.edits import apply_edits
from citelens.readers.text.losses import lost
from citelens.readers.text.restarts import doubt_about
from citelens.readers.text.scan import find_links
from citelens.readers.text.source_lists import bibliography_start
from citelens.readers.text.sources import Sources, reference
from citelens.record import TYPED_FORMS, Gap, Origin, Record
from citelens.record.errors import InputError
from citelens.text.plain import plural

MAX_TEXT = 5_000_000  # characters


@dataclass
class _Turn:
    blocks: list[Block] = field(default_factory=list)
    sources: Sources = field(default_factory=Sources)
    prompt: str | None = None


def read_pdf(given: Given) -> list[Record]:
    from citelens.readers.reports.pdf import pdf_document  # a Word file needs no pypdf

    return [_record(pdf_document(given.data), given, "pdf")]


def read_word(given: Given) -> list[Record]:
    from citelens.readers.reports.word import word_document

    return [_record(word_document(given.data), given, "docx")]


def _record(document: Document, given: Given, markup: str) -> Record:
    if sum(len(run.text) for run in document.runs()) > MAX_TEXT:
        raise InputError(f"The {document.noun} has more than the limit of {MAX_TEXT:,} characters.")
    lists = find_lists(document.blocks)
    engine = engines.of_address(given.url) or marks.engine_of(document, lists)
    turns = list(_turns(document.blocks, lists, is_thread=engine == "perplexity"))
    drafts = [_draft(turn, document, engine or "unknown") for turn in turns]
    if not drafts or not (engine or marks.cites_like_an_answer(document, lists, drafts)):
        raise _not_an_answer(document)
    _list_uncited(turns, drafts)
    engine = engine or marks.engine_of_chips(document, drafts)
    for draft in drafts:
        draft.engine, draft.markup = engine, markup
    _tell_losses(document, drafts)
    if engine == "unknown" or marks.engine_in_margin(document):
        detail = f"The {document.noun} is no export that Citelens knows. Text and links around the answer count too."
        drafts[0].gaps.append(Gap(kind="unknown_markup", detail=detail))
    else:
        _tell_additions(document, lists, drafts)
    if document.has_columns:
        detail = (
            "The PDF seems to be set in columns, which were read as a table. Sentences may be cut or out of order, "
            "and markers on the wrong claim. Use the engine's own export, or the Word file."
        )
        for draft in drafts:
            draft.gaps.append(Gap(kind="unknown_markup", detail=detail))
    origin = Origin(kind="text", url=given.url, title=tidy(document.title), captured_at=given.captured_at)
    return make_record(origin, drafts)


def _tell_additions(document: Document, lists: Sequence[Listing], drafts: Sequence[Draft]) -> None:
    """Whoever passes a report on can put pages around it."""
    if _has_cover(drafts[0]):
        detail = f"The {document.noun} has links above its first marker. They count, but may be a cover page's."
        drafts[0].gaps.append(Gap(kind="unknown_markup", detail=detail))
    if lists and _has_afterword(document.blocks[lists[-1].end :]):
        detail = f"The {document.noun} has links below its source list. They count, but may have been added later."
        drafts[-1].gaps.append(Gap(kind="unknown_markup", detail=detail))


def _has_cover(draft: Draft) -> bool:
    """With links of its own, in a paragraph above the first that has a marker."""
    first = min((place.at for place in draft.places if place.form not in TYPED_FORMS), default=0)
    start = draft.text.rfind("\n\n", 0, first)
    return any(place.at <= start for place in draft.places)


def _has_afterword(blocks: Sequence[Block]) -> bool:
    """With links of its own. A thread's last answer, which may have no list, closes with the ornament."""
    is_linked = any(is_web(run.link or "") for block in blocks for run in block.runs)
    return is_linked and not any(block.text == ORNAMENT for block in blocks)


def _not_an_answer(document: Document) -> InputError:
    has_links = any(run.link for run in document.runs())
    why = (
        "it has no engine's mark, and does not cite as one does"
        if has_links
        else "it has no engine's mark and no links"
    )
    return InputError(
        f"The {document.noun} is not recognisably an AI answer: {why}. If it is one, use the engine's own export, "
        "or paste its text. If it is a source, give it to the check of the answer that cites it."
    )


def _turns(blocks: Sequence[Block], lists: Sequence[Listing], *, is_thread: bool) -> Iterator[_Turn]:
    """A list closes the answers above it. What follows the last list belongs to the last answer."""
    stretches: list[_Turn] = []
    done = 0
    for listing in lists:
        above = list(blocks[done : listing.start])
        if above or not stretches:
            stretches.append(_Turn(above, listing.sources))
        else:
            stretches[-1].sources.add(listing.sources)
        done = listing.end
    if not stretches or (is_thread and any(block.text == ORNAMENT for block in blocks[done:])):
        stretches.append(_Turn())
    stretches[-1].blocks += blocks[done:]
    for stretch in stretches:
        yield from _questions(stretch) if is_thread else [stretch] if stretch.blocks else []


def _questions(stretch: _Turn) -> Iterator[_Turn]:
    """Each answer of a Perplexity thread has its question as a heading, and the ornament at its end."""
    blocks: list[Block] = []
    for block in stretch.blocks:
        if block.text != ORNAMENT:
            blocks.append(block)
        elif blocks:
            prompt = blocks.pop(0).text if len(blocks) > 1 and blocks[0].kind == "heading" else None
            yield _Turn(blocks, stretch.sources, prompt)
            blocks = []
    if blocks:
        yield _Turn(blocks, stretch.sources)


def _draft(turn: _Turn, document: Document, engine: str) -> Draft:
    prose = prose_of(turn.blocks)
    end = len(prose.text)
    draft = Draft(engine=engine, prompt=turn.prompt)
    if engine == "gemini":
        links = prose.links or find_links(prose.text)
        end = bibliography_start(prose.text, links)
        draft.listed += (reference(link.url) for link in prose.links if link.start >= end and link.is_source)
    elif engine == "unknown":
        draft.gaps += doubt_about(prose.text, turn.sources)
    edits = citation_edits(prose, turn.sources, document.notes, engine)
    apply_edits(draft, prose.text[:end], (edit for edit in edits if edit.end <= end))
    return draft


def _list_uncited(turns: Sequence[_Turn], drafts: Sequence[Draft]) -> None:
    """Where answers share a list, each one's sources run from its first new number to the next one's."""
    shared: dict[int, list[Draft]] = {}
    for turn, draft in zip(turns, drafts, strict=True):
        shared.setdefault(id(turn.sources), []).append(draft)
    for sources in {id(turn.sources): turn.sources for turn in turns}.values():
        owner, *later = shared[id(sources)]
        firsts: dict[str, Draft] = {}
        highest = 0
        for draft in (owner, *later) if later else ():
            numbers = [each.marker or 0 for place in draft.places for each in place.references]
            if new := [number for number in numbers if number > highest]:
                firsts[str(min(new))], highest = draft, max(new)
        for key, references in sources.entries.items():
            owner = firsts.get(key, owner)
            owner.listed += references
        owner.listed += (each for each in sources.others if not later)


def _repeats_addresses(draft: Draft) -> bool:
    """Whether a marker is followed by the address that it links to, as only in a list."""
    places = ((place.form, (place.references[0].url or "").partition("#")[0]) for place in draft.places)
    return any(one == ("marker", url) and form == "bare_url" for one, (form, url) in pairwise(places))


def _tell_losses(document: Document, drafts: Sequence[Draft]) -> None:
    used = {each.url for draft in drafts for each in draft.listed}
    loose = [link for link in document.loose_links if is_web(link) and not link.startswith(marks.LOGO_LINK)]
    loose = [link for link in loose if link not in used and not engines.of_address(link)]
    markers = sum(link.startswith("#fn") and "fnref" not in link for link in document.loose_links)
    if count := len(loose) + markers:
        detail = f"{plural(count, 'link')} of the {document.noun} could not be placed in its text."
        drafts[-1].gaps.append(Gap(kind="unplaced_citation", count=count, detail=detail))
        drafts[-1].listed += map(reference, loose)
    if any(map(_repeats_addresses, drafts)):
        detail = f"The {document.noun}'s closing list could not be told from its text, so some citations may be extra."
        drafts[-1].gaps.append(Gap(kind="unknown_markup", detail=detail))
    is_marked = any(place.form not in TYPED_FORMS for draft in drafts for place in draft.places)
    if not is_marked:
        if any(gap.kind == "unresolved_marker" for draft in drafts for gap in draft.gaps):
            what = "has markers, but has lost their addresses"
        else:
            what = "lists sources, but has lost its markers" if used else "has no markers, and may have lost them"
        drafts[0].gaps.append(lost(f"The {document.noun} {what}.", drafts[0].engine))
