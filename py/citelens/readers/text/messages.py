"""A mail's text as its messages, without what mail programs put around them: headers, quote marks and signatures."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from citelens.readers.text.verbatim import masked, verbatim_spans
from citelens.record import TYPED_FORMS, Answer, Gap

_FROM = r"From|Von|De|Da|Van|Från|Fra|Od|От|差出人|发件人"
_FIELD = r"[ *]{0,2}[^\W\d][\w -]{0,20}+[:：].*+(?:\n|\Z)"
_TIME = r"[0-9]:[0-9]{2}"
# An answer can draft a mail or quote a letter, but gives them no time of day.
_BREAK = re.compile(
    r"^(?:(?:[-_]{2,}+[^\n-]{0,40}+-*+|Begin forwarded message:) *+\n\n?)?"
    rf"[ *]{{0,2}}(?:{_FROM}) ?[:：].*+\n(?=(?:.++\n){{0,3}}.{{0,60}}{_TIME})(?:{_FIELD}){{2,8}}+"
    rf"|^(?P<wrote>(?=.{{0,60}}{_TIME}|.{{0,40}}20[0-9]{{2}}.{{0,100}}@)(?=.{{0,40}}20[0-9]{{2}}|.{{0,150}}@)\w.{{10,200}}+"
    r"(?:\n(?!>).{1,80}+)?(?<=:)\n++(?=>))",
    re.MULTILINE,
)
_QUOTED = re.compile(r"(?:>.*+\n?|\n(?=>))++")
_QUOTE_MARK = re.compile(r"^> ?", re.MULTILINE)
_SIGN_OFF = (
    r"(?i:--|(?:(?:with )?(?:best|kind|warm|many) )?(?:regards|wishes|thanks)|best|cheers|thank you"
    r"|(?:yours )?sincerely|(?:mit )?(?:freundliche|viele|beste)n? grü(?:ß|ss)en?|(?:bien )?cordialement"
    r"|(?:un )?saludos?|cordiali saluti|atenciosamente|met vriendelijke groet(?:en)?|с уважением)[,!]? *+"
)
# Short, and neither a sentence, nor a list's heading or item, nor with a marker or a chip.
_NAME_LINE = r"(?![-*•\d][\d.)]*+ .*://|.*(?:\[\^?\d|\]\(|(?<![A-Z])[a-z]{3}[.!?](?: |$)|:$)).{1,150}+$"
_SIGNATURE = re.compile(
    r"^(?:-- \n(?![^\[]{0,1500}+\[\^?[0-9])(?s:.{0,1500}+)\Z"
    rf"|{_SIGN_OFF}\n\n?(?:{_NAME_LINE}\n?){{1,12}}+"
    r"|(?:Get|Sent from) Outlook(?: for \w++)? ?<\S+>$|Sent from my \w++$"
    r"|.{0,300}aka\.ms(?:/|%2F)LearnAboutSenderIdentification.*+"
    r"|(?:\[(?:cid:|image: |https?://\S+\.(?:png|jpe?g|gif)(?=\]))[^\[\]\n]*+\] *+(?:<\S+> *+)?)++$)",
    re.MULTILINE,
)
_DEEPEST = 10  # replies within replies
_ONLY_LINKS = Gap(kind="copied", detail="The message has links but no markers, so some may be its sender's own.")
_OUTER_LINKS = Gap(kind="copied", detail="Links above or below all the markers count, but may be the sender's own.")
_REPEATED = Gap(kind="copied", detail="Another message cites alike, so this may be the same answer, edited.")
_LEFT_OUT = Gap(kind="copied", detail="A message with links but no markers was taken for a note, and left out.")


def messages(text: str, depth: int = 0) -> list[str]:
    """A text that shows no sign of a mail is one message, unchanged."""
    if depth == _DEEPEST:
        return [text]
    if _QUOTED.fullmatch(body := text.strip()):
        return messages(_QUOTE_MARK.sub("", body), depth + 1)
    parts = list(_parts(text)) if _BREAK.search(text) else [text]
    if len(parts) == 1:
        return [unsigned(text) if depth else text]
    return [message for part in parts if part.strip() for message in messages(part, depth + 1)]


def unsigned(text: str) -> str:
    return _SIGNATURE.sub("", text)


def without_notes(found: Iterable[Answer]) -> tuple[tuple[Answer, ...], tuple[Gap, ...]]:
    """The answers among a mail's messages, and the record's gaps. A reply's quotation of an answer is no second one."""
    every = {(answer.text, answer.sources): answer for answer in reversed(list(found))}
    cited = [answer for answer in reversed(every.values()) if answer.sources or answer.gaps]
    if marked := tuple(filter(_is_marked, cited)):
        return tuple(map(with_doubt, _once_each(marked))), (_LEFT_OUT,) * (len(marked) < len(cited))
    return tuple(
        replace(each, gaps=(*(gap for gap in each.gaps if gap != _ONLY_LINKS), _ONLY_LINKS)) for each in cited
    ), ()


def _once_each(answers: Sequence[Answer]) -> list[Answer]:
    """A copy can have a note above it, other line breaks, or only some of the sentences. The fullest one stays."""
    cited = [_cited(answer) for answer in answers]
    seen: set[tuple[str, str]] = set()
    lists: set[frozenset[str]] = set()
    kept: dict[int, Answer] = {}
    for index in sorted(range(len(answers)), key=lambda n: (-len(cited[n]), len(answers[n].text))):
        answer, pairs = answers[index], cited[index]
        sources = frozenset(source for _, source in pairs)
        if not (pairs and pairs <= seen):
            is_alike = pairs & seen or (len(sources) > 1 and sources in lists)
            is_untold = is_alike and _REPEATED not in answer.gaps
            kept[index] = replace(answer, gaps=(*answer.gaps, _REPEATED)) if is_untold else answer
        seen |= pairs
        lists.add(sources)
    return [kept[index] for index in sorted(kept)]


def _cited(answer: Answer) -> set[tuple[str, str]]:
    """Each claim's words, with its source."""
    claims = {each.id: " ".join(answer.text[each.start : each.end].split()) for each in answer.claims}
    marks = (each for each in answer.citations if each.form not in TYPED_FORMS)
    return {(claims.get(each.claim or "", answer.id), each.source) for each in marks}


def with_doubt(answer: Answer) -> Answer:
    """A notice or a signature that was not recognised stands in a paragraph outside those that have markers."""
    marks = [each.at for each in answer.citations if each.form not in TYPED_FORMS]
    if not marks or _OUTER_LINKS in answer.gaps:
        return answer
    start, end = answer.text.rfind("\n\n", 0, marks[0]), f"{answer.text}\n\n".find("\n\n", marks[-1])
    is_inside = all(start <= each.at <= end for each in answer.citations)
    return answer if is_inside else replace(answer, gaps=(*answer.gaps, _OUTER_LINKS))


def _is_marked(answer: Answer) -> bool:
    is_listed = any(not source.cited for source in answer.sources)
    has_gap = any(gap != _ONLY_LINKS for gap in answer.gaps)
    return is_listed or has_gap or any(each.form not in TYPED_FORMS for each in answer.citations)


def _parts(text: str) -> Iterator[str]:
    visible = masked(text, verbatim_spans(text))
    done = 0
    while found := _BREAK.search(visible, done):
        yield text[done : found.start()]
        done = found.end()
        if found["wrote"] and (quoted := _QUOTED.match(text, done)):
            yield quoted[0]
            done = quoted.end()
    yield text[done:]
