"""A report as CSV for a pivot table: one row for each site and each page, with every figure's parts in columns.

Rows for each kind, owner and brand follow. A labelled sample adds a row for all engines and one for each, in columns of
their own.
"""

import csv
import io
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

from citelens.exporters.tables import text_cell
from citelens.library.metrics.changes import Comparison
from citelens.library.metrics.intervals import Figure
from citelens.library.metrics.report import Report
from citelens.library.metrics.sample_results import Corrected, SampleResults
from citelens.library.metrics.shares import Share
from citelens.views.report.verdict_tables import judge_words

_COUNTS, _FIGURES = Share._fields[2:5], Share._fields[5:-1]
_PARTS = ("", "_numerator", "_denominator", "_low", "_high")
_CHANGE = (
    "change_kind",
    "change_within_noise",
    "answer_rate_before",
    "answer_rate_after",
    "change",
    "change_low",
    "change_high",
)
_VERDICTS = ("supported", "partial", "conflict", "not_found", "unclear", "unread", "unchecked", "undecided")
_CORRECTED = (*Corrected._fields[2:5], "corrected_rate", *(f"corrected_rate_{name}" for name in Corrected._fields[6:]))
_SAMPLE = (*_CORRECTED, *(f"agreement{part}" for part in _PARTS), "kappa", "sample_drawn_at", "sample_is_current")
_ABOUT = ("answers", "hidden_sources", "filters")
_STANDING = ("owner", "kind", "no_answer")
_BRAND_FIGURES = ("mention_rate", "share_of_voice", "first_mention_rate")
_BRAND = (
    "answers_mentioning",
    *(figure + part for figure in _BRAND_FIGURES for part in _PARTS),
    *("mentioned_not_cited", "mentioned_maybe_cited", "cited_not_mentioned", "answers_without_capitals"),
)
COLUMNS = (
    *("unit", "name", "url", "group", *_COUNTS),
    *(figure + part for figure in _FIGURES for part in _PARTS),
    *(*_CHANGE, *_ABOUT),
    *(*_VERDICTS, "backed_rate_least", "backed_rate_most", "judges"),
)


def write_csv(report: Report) -> str:
    text = io.StringIO("\ufeff", newline="")
    text.seek(1)
    writer = csv.writer(text)
    columns = (*COLUMNS, *(_SAMPLE if report.sample else ()), *_STANDING, *(_BRAND if report.brands else ()))
    writer.writerow(columns)
    between, rest = [None] * len(_SAMPLE) * bool(report.sample), [None] * len(_BRAND) * bool(report.brands)
    writer.writerows([*map(_written, row), *between, *map(_written, end), *rest] for row, end in _rows(report))
    for named in chain(_group_rows(report), _sample_rows(report, report.sample) if report.sample else ()):
        writer.writerow([_written(named.get(name)) for name in columns])
    return text.getvalue()


def _rows(report: Report) -> Iterator[tuple[list[object], tuple[object, ...]]]:
    """Each with its last columns, `_STANDING`. A site that only the earlier period cites has a row too."""
    catalog, changes = report.catalog, _changes(report.changes) if report.changes else {}
    about = (report.answers, report.hidden_sources, report.question.selection.filters_in_words())
    judges, unmoved = "; ".join(map(judge_words, report.judges)), (None,) * len(_CHANGE)
    for unit, shares in (("site", report.sites + report.uncited_sites), ("page", report.pages + report.uncited_pages)):
        for share in shares:
            moved = changes.pop(share.name, unmoved) if unit == "site" else unmoved
            group = (catalog.side if unit == "site" else catalog.page_side)(share.name)
            parts = [part for figure in share if isinstance(figure, Figure) for part in figure]
            ends = share.verdicts.least, share.verdicts.most, judges if share.verdicts.read else None
            verdicts = [*(getattr(share.verdicts, name) for name in _VERDICTS), *ends]
            standing = catalog.standing(share.name, None) if unit == "site" else (None, None)
            row: list[object] = [unit, share.name, share.url, group, *share[2:5], *parts, *moved, *about, *verdicts]
            yield row, (*standing, report.no_answer)
        for site, moved in changes.items() if unit == "site" else ():
            known = {"unit": unit, "name": site, "group": catalog.side(site)}
            named = known | dict(zip((*_CHANGE, *_ABOUT), (*moved, *about), strict=True))
            if report.question.top is None:  # every cited site has had its row
                named |= dict.fromkeys(_COUNTS, 0) | _parts("answer_rate", Figure(0.0, 0, report.answers))
            yield [named.get(name) for name in COLUMNS], (*catalog.standing(site, None), report.no_answer)


def _changes(found: Comparison) -> dict[str, tuple[object, ...]]:
    """Every new and lost site is there, though only those that moved most have an interval."""
    changes: dict[str, tuple[object, ...]] = {}
    for site, kind, is_noise, before, after, change, _ in found.sites:
        changes[site] = (kind, _yes(is_noise), before.value, after.value, change.value, change.low, change.high)
    for kind, sites in (("new", found.new), ("lost", found.lost)):
        for site, answers, is_noise in sites:
            then, now = (0.0, answers / found.answers_after) if kind == "new" else (answers / found.answers_before, 0.0)
            changes.setdefault(site, (kind, _yes(is_noise), then, now, now - then, None, None))
    return changes


def _group_rows(report: Report) -> Iterator[dict[str, object]]:
    about = (report.answers, report.hidden_sources, report.question.selection.filters_in_words(), report.no_answer)
    every = dict(zip((*_ABOUT, "no_answer"), about, strict=True))
    for unit, groups in (("kind", report.kinds), ("owner", report.owners)):
        for name, _, answers, citations in groups:
            counts = {"answers_citing": answers.numerator, "citations": citations.numerator}
            figures = _parts("answer_rate", answers) | _parts("citation_share", citations)
            yield {"unit": unit, "name": name, **counts, **figures, **every}
    for brand in report.brands:
        row = {
            "unit": "brand",
            **brand._asdict(),
            **brand.verdicts,
            "unread": brand.verdicts.get("unreadable"),
            **every,
        }
        yield row | {key: part for name in _BRAND_FIGURES for key, part in _parts(name, getattr(brand, name)).items()}


def _parts(name: str, figure: Figure) -> dict[str, object]:
    return {name + part: value for part, value in zip(_PARTS, figure, strict=True)}


def _yes(value: bool) -> str:
    return "yes" if value else "no"


def _sample_rows(report: Report, sample: SampleResults) -> Iterator[dict[str, object]]:
    filters, is_current = report.question.selection.filters_in_words(), _yes(sample.is_current)
    for each in (sample.corrected, *sample.engines):
        agreement = (None,) * (len(_PARTS) + 1) if each.engine else (*sample.agreement.rate, sample.agreement.kappa)
        figures = dict(zip(_SAMPLE, (*each[2:], *agreement, sample.drawn_at, is_current), strict=True))
        yield {
            "unit": "sample",
            "name": each.engine or "all",
            "citations": each.citations,
            "filters": filters,
        } | figures


@lru_cache(maxsize=4096, typed=True)
def _written(value: object) -> object:
    if isinstance(value, float):
        return f"{value:.6f}".rstrip("0").rstrip(".").replace("-0", "-0" if round(value, 6) else "0")
    return text_cell(value) if isinstance(value, str) else value
