"""The page for the client: this period against the last, in a few sentences, one table and two charts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from citelens.library.metrics import periods
from citelens.library.metrics.changes import Turnover
from citelens.library.metrics.report import Report
from citelens.library.metrics.summary import Move, Opening
from citelens.record.names import engine_name
from citelens.text.plain import plural, shortened
from citelens.views.report import findings
from citelens.views.report.cells import NOTHING, Cell, Column, Table, count, rate
from citelens.views.report.moves import Behind, change_cell
from citelens.views.report.source_tables import KIND_NAMES

# What fits on one printed page. The detail has the rest, and the page says so.
_ENGINES, _BARS, _PROMPTS = 6, 8, 4
_LONGEST_LIST, _LONGEST_PROMPT, _LONGEST_NAME = 150, 90, 24  # characters


@dataclass(frozen=True)
class FirstPage:
    """Each of `charts` is a table with a column of bars."""

    title: str
    byline: str
    findings: list[Cell]
    engines: Table
    charts: list[Table]
    turnover: list[Cell]
    prompts: Table | None
    notes: list[Cell]


def first_page(report: Report) -> FirstPage:
    selection, summary = report.question.selection, report.summary
    dates = periods.in_words(*summary.after) if summary.after else None
    if summary.before:
        dates = f"{dates}, against {periods.in_words(*summary.before)}"
    size = plural(summary.answers, "answer") + f" to {plural(summary.prompts, 'prompt')}" * bool(summary.prompts)
    agency = report.question.agency and f"Prepared by {report.question.agency}"
    filters = replace(selection, project=None, since=None, until=None).filters_in_words()
    behind = Behind(report)
    return FirstPage(
        title=selection.project or "All answers",
        byline=" · ".join(filter(None, (agency, dates, size, filters))),
        findings=list(findings.findings(report, behind)),
        engines=_engine_table(report, behind, _ENGINES),
        charts=[each for each in (_standing_chart(report, behind, _BARS), _kind_chart(report, behind)) if each.rows],
        turnover=list(_turnover(report)),
        prompts=_prompt_table(report, behind),
        notes=list(findings.notes(report)),
    )


def whole_tables(report: Report, page: FirstPage) -> Iterator[Table]:
    """For the detail, those that the first page had to cut short."""
    behind, shown = Behind(report), {each.id: len(each.rows) for each in (page.engines, *page.charts)}
    for whole in (_engine_table(report, behind, None), _standing_chart(report, behind, None)):
        if len(whole.rows) > shown.get(whole.id, 0):
            about = f"The first page’s table, whole. {whole.about}".strip()
            yield replace(whole, id=f"{whole.id}-whole", about=about)


def _engine_table(report: Report, behind: Behind, most: int | None) -> Table:
    moves = {each[:3]: each for each in report.summary.moves}
    own = next((each.name for each in report.brands if each.group == "own"), None)
    measures: list[tuple[str, str | None, str, str]] = [
        ("own", None, "Cite you", "Cited before")
        if report.catalog.own
        else ("citing", None, "Cite something", "Cited before")
    ]
    measures += [("brand", own, f"Mention {shortened(own, _LONGEST_NAME)}", "Mentioned before")] if own else []
    engines = list(dict.fromkeys(each.engine for each in moves.values() if each.engine))
    is_compared = any(each.before for each in moves.values())
    has_shown = any(each.measure == "shown" for each in moves.values())
    columns = [Column("Engine", numeric=False), Column("Answers")]
    for *_, now, then in measures:
        columns += [Column(now), Column(then), Column("Change")][: 3 if is_compared else 1]
    rows = []
    for engine in [*[None] * (len(engines) > 1), *engines[:most]]:
        # A lone engine's figures are the totals, which are the ones that were tested.
        found = [moves.get((*each[:2], engine if len(engines) > 1 else None)) for each in measures]
        answers = behind.answers(found[0]) if found[0] else None
        row = [Cell(engine_name(engine) if engine else "All engines")]
        row.append(count(int(found[0].after.denominator), answers) if found[0] and answers else Cell("0"))
        for move in found:
            row += _cells(move, behind, is_compared)
        rows.append(row + _cells(moves.get(("shown", None, engine)), behind, is_compared=False) * has_shown)
    columns += [Column("AI answer shown")] * has_shown
    about = "▲ and ▼ mark a real move." * report.summary.is_paired
    compared = {each.engine for each in moves.values() if each.before}
    if is_compared and (apart := [engine_name(each) for each in engines[:most] if each not in compared]):
        about += f" Nothing to compare, so not in All engines: {', '.join(apart)}."
    if rest := len(engines) - len(engines[:most]):
        about += f" The detail has {plural(rest, 'more engine')}."
    return Table("by-engine", "By engine", about.strip(), columns, rows)


def _cells(move: Move | None, behind: Behind, is_compared: bool, scale: float | None = None) -> list[Cell]:
    cells = [Cell(NOTHING)] * 3
    if move:
        cells[0] = _barred(rate(move.after, behind.after(move)), move.after.value, scale)
    if move and move.before:
        cells[1:] = rate(move.before, behind.before(move)), change_cell(move, behind)
    return cells[: 3 if is_compared else 1]


def _barred(cell: Cell, value: float | None, scale: float | None) -> Cell:
    length = (value or 0) / (scale or 1)
    return cell if scale is None else replace(cell, bar=(length, length, length))


def _standing_chart(report: Report, behind: Behind, most: int | None) -> Table:
    """The brands, or else the sites."""
    measure, sides = "brand" if report.brands else "site", {each.name: each.group for each in report.brands}
    moves = [x for x in report.summary.moves if x.measure == measure and not x.engine and x.after.value is not None]
    marks = {x.name: sides[x.name] if report.brands else report.catalog.side(x.name) for x in moves if x.name}
    kept = sorted(moves, key=lambda x: (marks[x.name or ""] != "own", -x.after.numerator))[:most]
    is_compared, scale = any(x.before for x in kept), max((x.after.value or 0 for x in kept), default=0)
    rows = [
        [Cell(x.name or "", behind.either(x), mark=marks[x.name or ""]), *_cells(x, behind, is_compared, scale)]
        for x in sorted(kept, key=lambda x: -x.after.numerator)
    ]
    now = Column("Answers mentioning" if report.brands else "Answers citing")
    columns = [Column(measure.capitalize(), numeric=False), now, *[Column("Before"), Column("Change")] * is_compared]
    about = f"The detail has {plural(len(moves) - len(kept), f'more {measure}')}." * (len(moves) > len(kept))
    return Table("standing", "Who is mentioned" if report.brands else "Who is cited", about, columns, rows)


def _kind_chart(report: Report, behind: Behind) -> Table:
    kinds = sorted(report.summary.kinds, key=lambda each: (each.kind == "other", -each.after.numerator))
    is_compared, scale = any(x.before for x in kinds), max((x.after.value or 0 for x in kinds), default=0)
    rows = []
    for kind, after, before in kinds:
        now, then = (replace(each, kind=kind) for each in (behind.now, behind.then))
        row = [Cell(KIND_NAMES[kind], now if after.numerator else then), _barred(rate(after, now), after.value, scale)]
        rows.append([*row, rate(before, then)] if before else row)
    columns = [Column("Kind", numeric=False), Column("Share of citations"), *[Column("Before")] * is_compared]
    return Table("kind-shares", "Kinds of source", "", columns, rows)


def _turnover(report: Report) -> Iterator[Cell]:
    if (changes := report.changes) and changes.comparable:
        for word, sites in (("new", changes.new), ("lost", changes.lost)):
            yield Cell(f"{plural(len(sites), f'{word} site')}: {_some(sites)}." if sites else f"No {word} site.")


def _some(sites: Sequence[Turnover]) -> str:
    names: list[str] = []
    for each in sites:
        if names and len(", ".join([*names, each.site])) > _LONGEST_LIST:
            return f"{', '.join(names)} and {len(sites) - len(names):,} more, all listed in the detail"
        names.append(each.site)
    return ", ".join(names)


def _prompt_table(report: Report, behind: Behind) -> Table | None:
    if not report.catalog.own and not any(each.group == "own" for each in report.brands):
        return None
    rows = [
        [
            Cell(shortened(each.prompt, _LONGEST_PROMPT), replace(behind.now, prompt=each.prompt_key, also=())),
            Cell(f"{each.present:,} of {each.answers:,}"),
            Cell(", ".join(shortened(name, _LONGEST_NAME) for name, _ in each.others) or NOTHING),
            Cell(_remark(each)),
        ]
        for each in report.summary.prompts_to_work_on[:_PROMPTS]
    ]
    columns = [Column("Prompt", numeric=False), Column("Answers with you"), Column("There instead", numeric=False)]
    if any(row[-1].text for row in rows):
        columns.append(Column("Note", numeric=False))
    about = "" if rows else _why_no_prompt(report)
    return Table("work", "Prompts to work on", about, columns, [row[: len(columns)] for row in rows])


def _why_no_prompt(report: Report) -> str:
    if not report.summary.prompts:
        return "The answers’ prompts are not known."
    if not report.catalog.own and report.answers_without_text:
        return "None was found, but answers whose text is not known are left out."
    which = "each of the project’s prompts that was answered" if report.question.prompts else "every prompt"
    return f"You are cited or mentioned in most answers to {which}."


def _remark(opening: Opening) -> str:
    if opening.present_before and opening.present_before > opening.present:
        return f"You were in {opening.present_before:,} before"
    return "Retrieved, not cited" if opening.retrieved else "Some sources unknown" if opening.unknown else ""
