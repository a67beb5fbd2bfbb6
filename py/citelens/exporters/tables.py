"""One row for each citation: CSV for Excel, and tab-separated text to paste into Sheets."""

import csv
import io
from collections.abc import Iterable, Iterator

from citelens.addresses.urls import web_address
from citelens.readers.gaps import gaps_in_words
from citelens.record import Answer, Record
from citelens.record.verdicts import effective_check, evidence_of, is_overruled, reason_of, verdict_of
from citelens.text.plain import one_line
from citelens.views.check import spans_in_words
from citelens.views.citations import Cited, cited

COLUMNS = (
    *("answer_id", "captured_at", "engine", "origin", "model", "prompt", "role", "position", "claim"),
    *("url", "canonical_url", "host", "site", "title", "label", "quote", "form", "marker", "gaps"),
    *("citation_id", "source_id", "origin_url"),
    *("verdict", "confidence", "reason", "overruled", "claim_verdict", "uncovered"),
    *("passage", "passage_link", "passage_change", "passage_now", "passage_sha256", "source_status", "checked_at"),
    *("judge", "judge_version", "answered_at"),
)
_FORMULA_STARTS = tuple("=+-@＝＋－＠")
_LONGEST_CELL = 32_767  # Excel's limit, in UTF-16 units

Row = dict[str, str | int | None]


def write_csv(records: Iterable[Record]) -> Iterator[str]:
    return _table(records, ",", "\r\n")


def write_tsv(records: Iterable[Record]) -> Iterator[str]:
    return _table(records, "\t", "\n")


def _table(records: Iterable[Record], delimiter: str, line_end: str) -> Iterator[str]:
    # Without the mark, Excel reads the file in the system's legacy encoding.
    yield "\ufeff" + delimiter.join(COLUMNS) + line_end
    for record in records:
        chunk = io.StringIO(newline="")
        writer = csv.writer(chunk, delimiter=delimiter, lineterminator=line_end)
        writer.writerows([text_cell(row.get(column)) for column in COLUMNS] for row in _rows(record))
        yield chunk.getvalue()


def _rows(record: Record) -> Iterator[Row]:
    origin = record.origin
    about: Row = {"captured_at": origin.captured_at, "origin": origin.kind, "origin_url": web_address(origin.url)}
    for search in record.unanswered:
        asked: Row = {"engine": search.engine, "prompt": search.prompt, "answered_at": search.asked_at}
        gaps = "" if record.answers else gaps_in_words(record.gaps)
        yield {**about, **asked, "role": "no_answer", "reason": search.reason, "gaps": gaps}
    if not record.answers and not record.unanswered:
        yield {**about, "role": "no_answer", "gaps": gaps_in_words(record.gaps)}
    for answer in record.answers:
        about |= {
            "answer_id": answer.id,
            "engine": answer.engine,
            "model": answer.model,
            "answered_at": answer.answered_at,
            "prompt": answer.prompt,
            "gaps": gaps_in_words((*answer.gaps, *record.gaps)),
        }
        # An answer that cites nothing keeps a row: it holds the gaps, and it belongs in any denominator.
        for row in _citation_rows(answer, record) or [{"role": "no_citation"}]:
            yield about | row


def _citation_rows(answer: Answer, record: Record) -> list[Row]:
    together = {claim.id: claim.check.verdict for claim in answer.claims if claim.check}
    return [
        {
            "role": "citation",
            "position": position,
            "claim": each.claim,
            "url": web_address(each.citation.url),
            "canonical_url": web_address(each.source.url),
            "host": each.source.host,
            "site": each.source.site,
            "title": each.citation.title or each.source.title,
            "label": each.citation.label or each.source.label or each.source.file_id,
            "quote": each.citation.quote,
            "form": each.citation.form,
            "marker": each.citation.marker,
            "citation_id": each.citation.id,
            "source_id": each.source.id,
            "claim_verdict": together.get(each.citation.claim or ""),
            **_findings(each, answer),
        }
        for position, each in enumerate(cited(answer, record.origin), 1)
    ]


def _findings(each: Cited, answer: Answer) -> Row:
    citation, visit = each.citation, each.source.visit
    latest = visit or citation.check
    row: Row = {"source_status": visit.status if visit else None, "checked_at": latest.checked_at if latest else None}
    if verdict := verdict_of(citation):
        overruled = "yes" if is_overruled(citation) else "no"
        row |= {"verdict": verdict, "reason": reason_of(citation), "overruled": overruled}
    if check := effective_check(citation):
        if check.verdict != "unreadable":
            row |= {"judge": check.judge, "judge_version": check.judge_version or 1}
        if check.verdict != "unclear":
            uncovered = " … ".join(spans_in_words(answer, check.uncovered))
            row |= {"confidence": f"{check.confidence:.2f}", "uncovered": uncovered}
    for best in evidence_of(citation)[:1]:
        row |= {
            "passage": best.quote.exact,
            "passage_link": web_address(best.link),
            "passage_change": best.change,
            "passage_now": best.current,
            "passage_sha256": best.sha256,
        }
    return row


def text_cell(value: str | int | None) -> str:
    if value is None:
        return ""
    words = one_line(str(value))
    if words.startswith(_FORMULA_STARTS):
        words = "'" + words
    if len(words) > _LONGEST_CELL // 2:
        units = words.encode("utf-16-le", "replace")
        if len(units) > 2 * _LONGEST_CELL:
            return units[: 2 * (_LONGEST_CELL - 1)].decode("utf-16-le", "ignore") + "…"
    return words
