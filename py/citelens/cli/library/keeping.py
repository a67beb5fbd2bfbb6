"""`citelens library`: finding, labelling, deleting and exporting answers, and setting up a project."""

import json
import sys
from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import cast

from citelens.cli.batch import Outcome
from citelens.cli.library.reporting import check_filters, find_brands
from citelens.cli.output import destination, write
from citelens.cli.terminal import library as printing
from citelens.cli.terminal.console import console_on
from citelens.library import projects, transfer
from citelens.library.brands import Brand
from citelens.library.grid import build_grid
from citelens.library.metrics import facts
from citelens.library.metrics.facts import Facts
from citelens.library.metrics.finder import Finder
from citelens.library.metrics.samples import is_within
from citelens.library.metrics.selection import Selection
from citelens.library.rows import row_of, search_terms
from citelens.native.library import Library
from citelens.native.terminal import printable
from citelens.record import times
from citelens.record.errors import InputError
from citelens.text.plain import plural
from citelens.views import lookup


def select(library: Library, selection: Selection, search: str | None = None) -> list[Facts]:
    matching, known = library.facts(library.matching(search_terms(search)) if search else None), library.projects()
    try:
        check_filters(selection, matching, known)
    except InputError:  # the name may be that of answers which the search passed over
        check_filters(selection, library.facts() if search else matching, known)
    finder = Finder(matching, links=selection.links, catalog=projects.chosen(known, selection.project).catalog())
    if selection.brand:
        find_brands(library, finder, replace(selection, brand=None), 0)
    return finder.select(selection)


def list_answers(library: Library, selection: Selection, search: str | None, top: int | None, name: str) -> None:
    found = lookup.latest_first(select(library, selection, search))
    shown = list(map(lookup.listed, found[: top or (50 if name == "table" and top is None else None)]))
    _print_answers(selection.in_words(), shown, len(found), name)


def list_bin(library: Library, name: str) -> None:
    shown = [lookup.listed(each) for each in facts.from_json(row_of(each).facts for each in library.binned())]
    _print_answers("In the bin", shown, len(shown), name)


def _print_answers(about: str, shown: list[lookup.Listed], total: int, name: str) -> None:
    if name == "table":
        with console_on(sys.stdout.buffer) as console:
            printing.print_answers(console, about, shown, total)
    elif name == "ids":
        sys.stdout.writelines(f"{printable(each.id)}\n" for each in shown)
    else:
        print_lines(map(asdict, shown))


def list_claims(library: Library, selection: Selection, name: str) -> None:
    ids = [each.id for each in lookup.latest_first(select(library, selection))]
    catalog = projects.chosen(library.projects(), selection.project).catalog()
    claims = lookup.claims_behind(library.observations(ids), selection, catalog)
    if name == "table":
        with console_on(sys.stdout.buffer) as console:
            printing.print_claims(console, claims, selection.brand)
    else:
        print_lines(map(asdict, claims))


def list_failures(library: Library, name: str) -> None:
    failures = library.failures()
    if name == "table":
        sys.stdout.writelines(printable(f"{at}  {place}: {reason}") + "\n" for place, reason, at in failures)
        print(f"{plural(len(failures), 'input')} not added.")
    else:
        print_lines({"input": place, "reason": reason, "at": at} for place, reason, at in failures)


def given_ids(arguments: list[str]) -> list[str]:
    """ "-" stands for those on standard input."""
    return list(dict.fromkeys(key for x in arguments for key in (sys.stdin.read().split() if x == "-" else [x])))


def known_ids(library: Library, arguments: list[str]) -> list[str]:
    """One wrong id stops the command before it changes anything."""
    ids = given_ids(arguments)
    if wrong := [key for key in ids if not library.has(key)]:
        raise InputError(f"No answer has the id {wrong[0]!r}. `citelens library list` shows the ids.")
    return ids


def show(library: Library, ids: list[str], name: str, output: Path | None) -> None:
    with destination(output) as file:
        read = (Outcome(each.id, [each.as_read]) for each in library.observations(ids))
        write(read, name, file, is_one_file=len(ids) == 1)


def export(library: Library, selection: Selection, output: Path | None, name: str) -> None:
    """Read in one transaction, so that the file is of one moment."""
    with library.reading():
        ids = [each.id for each in select(library, selection)] if selection.to_dict() else library.ids()
        if name == "parquet" and output:
            from citelens.native.parquet import write_parquet

            write_parquet(library.texts(ids), output)
            ids = [key for key in ids if key not in library.damaged]
        else:
            ids = library.whole(ids)
            known = [each for each in library.projects() if selection.project in (None, each.name)]
            samples = [each for each in library.samples() if is_within(each, selection)]
            with destination(output) as file:
                file.write(transfer.header_line(len(ids), known, samples).encode(errors="replace"))
                file.writelines(text + b"\n" for text in library.texts(ids))
    print(f"{plural(len(ids), 'answer')} exported.", file=sys.stderr)


def set_up_project(library: Library, name: str, changes: Mapping[str, object], day: str | None, as_json: bool) -> None:
    every = library.facts()
    if changes:
        with library.writing():
            known = next((each for each in library.projects() if each.name == name), projects.Project(name))
            library.put_project(projects.project_from({**known.to_dict(), **changes, **_brands(known, changes)}))
    else:
        check_filters(Selection(project=name or None), every, library.projects())
    project = projects.chosen(library.projects(), name)
    grid = build_grid(every, project, day or times.now()[:10])
    if as_json:
        cells = ((row.prompt, *pair) for row in grid.rows for pair in zip(project.engines, row.cells, strict=True))
        print_lines({"prompt": text, "engine": engine, "answers": x.count, "url": x.url} for text, engine, x in cells)
    else:
        with console_on(sys.stdout.buffer) as console:
            printing.print_project(console, project, grid)


def _brands(known: projects.Project, changes: Mapping[str, object]) -> dict[str, object]:
    """They are added to those that it has, unless None is among them."""
    given = cast(list[Brand | None], changes.get("brands", []))
    return {"brands": [*(() if None in given else known.brands), *filter(None, given)]}


def print_lines(rows: Iterable[Mapping[str, object]]) -> None:
    sys.stdout.writelines(json.dumps(row, ensure_ascii=sys.stdout.isatty()) + "\n" for row in rows)
