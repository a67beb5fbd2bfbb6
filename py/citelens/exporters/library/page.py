"""A report as one HTML file that loads nothing. Its one script opens the answers behind a figure."""

from functools import lru_cache

from citelens.exporters.html.elements import Content, Markup, dotted, markup, outside_link, tag, when, words
from citelens.exporters.html.shell import html_page
from citelens.exporters.library import chart
from citelens.library.metrics.facts import Cited, Facts, address
from citelens.library.metrics.finder import Finder
from citelens.library.metrics.mentions import Backing, Said
from citelens.library.metrics.report import Report
from citelens.library.metrics.selection import Selection
from citelens.record import times
from citelens.views.lookup import latest_first, listed, verdict_name
from citelens.views.report import build_view
from citelens.views.report.cells import Cell, Column, Table
from citelens.views.report.first_page import FirstPage

# Past this many answers, a figure keeps only its latest few, so that the file stays small enough to send.
MOST_ANSWERS, FEW_ANSWERS = 3000, 20
_PRINTED = 12  # rows of a table, besides the user's and the rivals'
_SCRIPT = "exporters/library/page.js"
_DIALOG = """<dialog aria-labelledby="behind"><form method="dialog"><h2 id="behind">Answers</h2><button>Close</button>
</form><p class="note"></p><ol></ol></dialog>"""
_MARKS = {"own": "yours", "rival": "rival"}
_METHOD = (
    "Press a figure for the answers behind it. “20% to 30%” is a 95% interval. Intervals describe prompts like these, "
    "not everything that people ask."
)
_SWITCH = '<label class="switch"><input type="checkbox" id="detailed"> Show counts and intervals</label>'


def write_html(report: Report, finder: Finder) -> str:
    view, figures = build_view(report), _Figures(finder, None if report.answers <= MOST_ANSWERS else FEW_ANSWERS)
    filled = [table for table in view.tables if table.rows]
    detail = tag(
        "article.detail",
        tag("h2.title", "The detail: ", words(view.scope)),
        tag("div.headline", (tag("div", tag("small", each.name), figures.cell(each.cell)) for each in view.headline)),
        tag("ul.caveats", (tag("li", figures.cell(each)) for each in view.caveats)),
        tag("nav", (tag("a", table.title, href=f"#{table.id}") for table in filled)),
        tag("p.note", f"Made on {when(times.now())}. {_METHOD} ", Markup(_SWITCH)),
        (_section(table, figures) for table in filled),
        tag(
            "section.lacking",
            tag("h2", "Nothing to show yet") if len(filled) < len(view.tables) else None,
            [tag("p.note", tag("b", table.title), ". ", table.about) for table in view.tables if not table.rows],
        ),
    )
    body = _first_page(view.first_page, figures), detail
    answers = markup(_answer(each, finder.mentions.get(each.id)) for each in figures.answers)
    content = *body, Markup(_DIALOG), Markup(f"<template>{answers}</template>")
    return "".join(
        html_page("Which sites get cited", view.scope, content, "exporters/library/page.css", script=_SCRIPT)
    )


def _first_page(page: FirstPage, figures: "_Figures") -> Markup:
    def lines(kind: str, cells: list[Cell]) -> Markup:
        return tag(f"ul.{kind}", (tag("li", figures.cell(each)) for each in cells))

    return tag(
        "article.first",
        tag("h1", words(page.title)),
        tag("p.byline", words(page.byline)),
        lines("findings", page.findings),
        _section(page.engines, figures) if page.engines.rows else None,
        tag("div.charts", (_section(each, figures) for each in page.charts)),
        tag("section", tag("h2", "New and lost sites"), lines("turnover", page.turnover)) if page.turnover else None,
        _section(page.prompts, figures) if page.prompts else None,
        lines("notes.note", page.notes),
    )


class _Figures:
    """Writes cells, and collects the answers behind them."""

    def __init__(self, finder: Finder, most: int | None) -> None:
        self.answers: list[Facts] = []
        self._finder = Finder(latest_first(finder.library), catalog=finder.catalog, mentions=finder.mentions)
        self._most = most
        self._numbers: dict[int, int] = {}
        self._attributes: dict[Selection, dict[str, str]] = {}

    def cell(self, cell: Cell) -> Content:
        details = "; ".join(filter(None, (cell.note, cell.interval and f"95% interval {cell.interval}")))
        text = (
            tag("button", words(cell.text), type="button", title=details, **self._behind(cell.behind))
            if cell.behind
            else words(cell.text)
        )
        return [
            chart.bar(*cell.bar) if cell.bar else None,
            tag(f"span.{cell.mark}", text) if cell.mark and cell.mark not in _MARKS else text,
            tag(f"span.mark.{cell.mark}", _MARKS.get(cell.mark or "")),
            tag("span.open", outside_link("open", cell.url)),
            tag("small", cell.note),
            tag("small", cell.interval),
        ]

    def _behind(self, selection: Selection) -> dict[str, str]:
        if selection not in self._attributes:
            found = self._finder.numbers(selection)
            self._attributes[selection] = {
                "data-answers": " ".join(str(self._number(each)) for each in found[: self._most]),
                "data-count": str(len(found)),
                "data-about": selection.in_words(),
                "data-subject": selection.subject or "",
                "data-brand": selection.brand or "",
            }
        return self._attributes[selection]

    def _number(self, place: int) -> int:
        if place not in self._numbers:
            self._numbers[place] = len(self.answers)
            self.answers.append(self._finder.library[place])
        return self._numbers[place]


def _section(table: Table, figures: _Figures) -> Markup:
    def kind(column: Column) -> str:
        return ".numeric" if column.numeric else ""

    is_named = table.id in ("sites", "changes", "brands", "standing-whole")
    unprinted = {x for x, row in enumerate(table.rows) if x >= _PRINTED and not (is_named and row[0].mark in _MARKS)}
    head = tag("tr", (tag(f"th{kind(each)}", words(each.name), scope="col", title=each.help) for each in table.columns))
    rows = (
        tag(
            "tr.unprinted" if rank in unprinted else "tr",
            (
                tag(f"td{kind(column)}", markup(figures.cell(cell)) or "\xa0")
                for column, cell in zip(table.columns, row, strict=True)
            ),
        )
        for rank, row in enumerate(table.rows)
    )
    meanings = [tag("p", tag("b", each.name), ". ", each.help) for each in table.columns if each.help]
    return tag(
        "section",
        tag("h2", table.title),
        tag("p.note", table.about),
        chart.lines(table.chart) if table.chart else None,
        tag(
            "div.table" + ".detailed" * table.is_detailed,
            tag("table", tag("thead", head), tag("tbody", rows)) if table.rows else None,
            tabindex="0",
            role="group",
            **{"aria-label": table.title},
        ),
        tag("p.note.unprinted" if unprinted else "p.note", f"And {table.more:,} more." if table.more else None),
        tag("p.note.printed", f"And {table.more + len(unprinted):,} more." if unprinted else None),
        tag("details.note", tag("summary", "What the columns mean"), meanings)
        if meanings and not table.chart
        else None,
        id=table.id,
    )


def _answer(facts: Facts, said: Said | None) -> Markup:
    """Without the address of its chat, which is the user's own business: this file is for others."""
    about = listed(facts)
    heading = tag("b", words(about.prompt or about.opening or "An empty answer"))
    line = dotted(about.engine, when(about.at), about.totals)
    statements = (
        tag("blockquote", words(text), [_backing(each) for each in backings], **{"data-brand": brand})
        for brand, text, backings in (said.statements if said else ())
    )
    return tag("li", heading, tag("small", line), statements, tag("ol", map(_source, facts.cited())))


@lru_cache(maxsize=16384)
def _source(source: Cited) -> Markup:
    site, page, count, spelling = source
    name = words(page or f"{site or 'Unknown site'} (no address)")
    shown = outside_link(name, address(page, spelling)) if page else name
    return tag("li", shown, f" ×{count}" if count > 1 else None, **{"data-site": site or "", "data-page": page or ""})


def _backing(source: Backing) -> Markup:
    name = words(source.site or source.title)
    return tag("small", dotted(outside_link(name, source.url) or name, verdict_name(source.verdict)))
