"""From text to a record: split it into turns, then lift each turn's citations out of its prose."""

import re
from dataclasses import replace

from citelens.readers.draft import Draft, make_record
from citelens.readers.text import doubts, engines, own_export
from citelens.readers.text.bare_numbers import bare_number_edits
from citelens.readers.text.digits import unlisted_edits
from citelens.readers.text.edits import Edit, apply_edits, blanked
from citelens.readers.text.linked import leftover_edits, link_edits, reference_link_edits
from citelens.readers.text.losses import lost
from citelens.readers.text.mailed_links import as_markdown
from citelens.readers.text.messages import messages, with_doubt, without_notes
from citelens.readers.text.numbered import marker_edits
from citelens.readers.text.scan import find_links, find_markers, masked, verbatim_spans
from citelens.readers.text.source_lists import bibliography_start, names_only_sites
from citelens.readers.text.sources import Sources, reference
from citelens.readers.text.turns import Turn, split_turns
from citelens.readers.text.wrapping import unwrapped
from citelens.record import TYPED_FORMS, Origin, Record

_LINE_END = re.compile("\r\n?|[\u2028\u2029]")
_FIXED_SPACE = re.compile("[\xa0\u2007\u202f]")
# Perplexity's export hides the markers of the sources that it did not cite.
_INTERFACE = re.compile(
    r"<span style=\"display: ?none;?\">(?:\s*+\[[^\[\]\n]{1,20}+\])*+\s*+</span>|\\?\[cite\\?_(?:start|end)\\?\]"
)
_OUTER_FENCE = re.compile(r"(`{3,}+|~{3,}+) *+(markdown|md|text|txt|plaintext|) *+", re.IGNORECASE)
_INNER_FENCE = re.compile(r"(?m)^(`{3,}+|~{3,}+) *+(\S*+)")


def read(text: str, url: str | None, captured_at: str | None) -> Record:
    text = _evened(text)
    origin = Origin(kind="text", url=url, captured_at=captured_at)
    if own_export.is_export(text):
        return make_record(origin, *own_export.read_export(text))
    bodies = messages(text)
    turns = (turn for body in bodies for turn in split_turns(as_markdown(_unfenced(body))))
    drafts = (_draft(turn, engines.of_address(url)) for turn in turns)
    record = make_record(origin, (draft for draft in drafts if draft.text.strip() or _holds_anything(draft)))
    answers, gaps = without_notes(record.answers) if len(bodies) > 1 else ((), ())
    if answers:
        return replace(record, answers=answers, gaps=gaps)
    return record if bodies == [text] else replace(record, answers=tuple(map(with_doubt, record.answers)))


def read_answer(text: str, listed: Sources, engine: str | None) -> Draft:
    """Text that is known to be one answer. Its markers point into `listed`, unless it has a list of its own."""
    turns = list(split_turns(_unfenced(_evened(text)), may_be_joined=False)) or [Turn("")]
    if not any(turn.sources.entries for turn in turns):
        for turn in turns:
            turn.sources.add(listed)
    whole, *rest = (_draft(turn, engine) for turn in turns)
    for part in rest:
        whole.text += "\n\n"
        shift = len(whole.text)
        for place in part.places:
            span = place.span and (place.span[0] + shift, place.span[1] + shift)
            whole.places.append(replace(place, at=place.at + shift, span=span))
        whole.gaps += (gap if gap.at is None else replace(gap, at=gap.at + shift) for gap in part.gaps)
        whole.text += part.text
        whole.listed += part.listed
    return whole


def _evened(text: str) -> str:
    return _FIXED_SPACE.sub(" ", _LINE_END.sub("\n", text)).replace("\x00", "\ufffd")


def _unfenced(text: str) -> str:
    """A model that is asked for Markdown can put its whole answer in a code fence."""
    first, _, rest = text.strip().partition("\n")
    body, _, last = rest.rpartition("\n")
    fence = _OUTER_FENCE.fullmatch(first)
    if not fence or last.strip() != fence[1]:
        return text
    is_markdown = fence[2].lower() in ("markdown", "md")
    # A bare fence inside closes the first block, unless it closes a block that named its language.
    languages = [language for marks, language in _INNER_FENCE.findall(body) if marks == fence[1]]
    if len(languages) % 2 or not all(languages[::2]):
        return text
    return body if is_markdown or (find_markers(body) and any(t.sources.entries for t in split_turns(body))) else text


def _draft(turn: Turn, engine: str | None) -> Draft:
    text, sources = unwrapped(turn.text), turn.sources
    engine = engine or turn.engine or engines.of_text(text, sources)
    verbatim = verbatim_spans(text)
    links = find_links(text, verbatim)
    if sources.engine == "gemini" and (end := bibliography_start(text, links)) < len(text):
        sources.others += (reference(link.url) for link in links if link.start >= end and link.is_source)
        text = text[:end]
        verbatim = verbatim_spans(text)
        links = find_links(text, verbatim)

    # Each pass sees only what the passes before it left.
    edits = link_edits(text, links, sources, engine)
    visible = masked(masked(text, verbatim), ((link.start, link.end) for link in links))
    leftovers = list(leftover_edits(text, visible))
    edits += leftovers
    edits += (Edit(*found.span()) for found in _INTERFACE.finditer(visible))
    edits += reference_link_edits(text, blanked(visible, edits), sources)
    edits += _number_edits(blanked(visible, edits), sources, engine, edits)
    is_marked = any(place.form not in TYPED_FORMS for edit in edits for place in edit.places)
    unlisted = [] if is_marked or sources.entries else unlisted_edits(blanked(visible, edits))
    edits += unlisted
    visible = blanked(visible, edits)
    doubtful = (
        *doubts.in_fences(text, verbatim, sources.has),
        *doubts.odd_brackets(visible, sources.has),
        *doubts.bare_chips(visible),
    )
    edits += (Edit(at, at + 1, text[at], gaps=[gap]) for at, gap in doubtful)

    draft = Draft(engine=engine, prompt=turn.prompt, gaps=list(turn.gaps))
    draft.listed = [each for each in sources.references() if not engines.is_own_link(each.url, engine)]
    apply_edits(draft, text, edits)
    if engine == "chatgpt" and not is_marked and any(edit.gaps for edit in leftovers):
        draft.gaps.append(lost("The text has ChatGPT's markers, but not their addresses.", engine))
    elif unlisted:
        draft.gaps.append(lost("The text has numbers that look like markers, but no list of their addresses.", engine))
    elif not sources.entries and not is_marked and names_only_sites(visible):
        draft.gaps.append(lost("The text names its sources' sites, but has lost their addresses.", engine))
    return draft


def _number_edits(visible: str, sources: Sources, engine: str, earlier: list[Edit]) -> list[Edit]:
    bracketed = list(marker_edits(visible, sources))
    marked = sum(place.form not in TYPED_FORMS for edit in (*earlier, *bracketed) for place in edit.places)
    bare = bare_number_edits(blanked(visible, bracketed), sources, engine, marked)
    if bare and sources.engine == "gemini":
        # Its export drops the fences around code, and escapes the brackets in it.
        bracketed = [edit for edit in bracketed if visible[edit.start] != "\\"]
    return bracketed + bare


def _holds_anything(draft: Draft) -> bool:
    return bool(draft.places or draft.listed or draft.gaps)
