"""Which columns to take: the best that each role is offered. A tie is put to the user."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from citelens.readers.table_choices import MAIN_ROLES, ROLES, listed
from citelens.readers.tables import dates, questions
from citelens.readers.tables.engines import engine_named
from citelens.readers.tables.headings import (
    LIKELY,
    SURE,
    Meaning,
    words_of,
)
from citelens.readers.tables.sample import TRIED, Sample
from citelens.readers.tables.sheets import Row
from citelens.readers.tables.source_cells import sources_in
from citelens.readers.tables.values import words

_CLOCK = re.compile(r"\d\d?:\d\d(?::\d\d)?(?: ?[AaPp][Mm])?")
_NOUNS = {"sources": "the sources", "cited": "whether a source was cited"}


class Layout(NamedTuple):
    """The headings of each role. A table with columns for each engine has a layout for each."""

    columns: Mapping[str, Sequence[str]]
    engine: str | None = None


def layouts_of(headings: list[str], sample: Sequence[Row], named: Mapping[str, str], name: str) -> list[Layout]:
    chooser = _Chooser(headings, sample, named, name)
    engines = [] if {"answer", "sources"} & set(named) else chooser.engines()
    for role in ROLES:
        if not (engines and role in ("answer", "sources", "site", "engine", "cited", "position", "title")):
            chooser.take(role)
    chooser.take_clock()
    layouts = [Layout({**chooser.taken, **chooser.columns_of(engine)}, engine) for engine in engines]
    chooser.ask_about_ties()
    if layouts:
        questions.check_engines(chooser, {each.engine: each.columns for each in layouts})
        return layouts
    questions.check(chooser)
    said = (
        engine_named(words_of(each)) for role in ("answer", "shown", "sources") for each in chooser.taken.get(role, ())
    )
    return [Layout(chooser.taken, next(filter(None, said), None))]


def column_for(role: str, headings: list[str], sample: Sequence[Row], named: str | None = None) -> str | None:
    chooser = _Chooser(headings, sample, {} if named is None else {role: named}, "")
    chooser.take(role)
    chooser.ask_about_ties()
    return next(iter(chooser.taken.get(role, ())), None)


def taken_in(layouts: Sequence[Layout]) -> dict[str, str]:
    every = {role: dict.fromkeys(name for each in layouts for name in each.columns.get(role, ())) for role in ROLES}
    return {role: ", ".join(headings) for role, headings in every.items() if headings}


def _number_in(heading: str) -> list[int]:
    return [int(each) for each in re.findall(r"\d+", heading)]


class _Chooser(Sample):
    def __init__(self, headings: list[str], sample: Sequence[Row], named: Mapping[str, str], name: str) -> None:
        super().__init__(headings, sample, named, name)
        self._ties: dict[str, list[str]] = {}

    def engines(self) -> list[str]:
        found = [each.engine for _, each in (*self.offers("answer"), *self.offers("sources")) if each.engine]
        if found and any(engine_named(words_of(heading)) for heading, each in self.offers("answer") if not each.engine):
            found.append("google-ai-overview")
        return list(dict.fromkeys(found)) if len(set(found)) > 1 else []

    def columns_of(self, engine: str) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for role in ("answer", "sources"):
            offers = [
                (name, each)
                for name, each in self.offers(role)
                if (each.engine or engine_named(words_of(name))) == engine
            ]
            # A column that is headed with the engine's name alone can hold its sources.
            if role == "sources" and not offers and (only := found.get("answer")) and self._only_sources(only[0]):
                return {"sources": only}
            if best := self._best(role, offers):
                found[role] = best
        return found

    def take(self, role: str) -> None:
        if role not in self.named and (best := self._best(role, self.offers(role))):
            self.taken[role] = best

    def take_clock(self) -> None:
        """A time of day in a column of its own tells two runs of one day apart."""
        clocks = [each for each in self.free() if words_of(each) in ("time", "run time", "uhrzeit", "heure", "hora")]
        if clocks and "date" in self.taken and "date" not in self.named:
            times, days = self.cells(clocks[0]), self.cells(self.taken["date"][0])
            has_times = any(":" in words(cell).removesuffix("T00:00:00") for cell in days)
            if times and not has_times and all(_CLOCK.fullmatch(words(cell)) for cell in times):
                self.taken["date"] = [*self.taken["date"], clocks[0]]

    def ask_about_ties(self) -> None:
        """Once all roles are taken, so that the question can show the others."""
        for role, tied in self._ties.items():
            raise self.question(role, f"Which column holds {_NOUNS.get(role, f'the {role}')}: {listed(tied)}?", tied)

    def _best(self, role: str, offers: list[tuple[str, Meaning]]) -> list[str]:
        def standing(offer: tuple[str, Meaning]) -> tuple[bool, bool, int]:
            cells = self.cells(offer[0])
            lacks_pages = role == "sources" and not any("://" in str(cell) for cell in cells)
            # Beside "output", "answer" is as often the expected one.
            rank = SURE if role == "answer" and offer[1].rank == LIKELY else offer[1].rank
            return not cells, lacks_pages, rank

        if not offers or role == "run":
            return [name for name, _ in offers]
        top = min(map(standing, offers))
        if role == "sources" and any(offer[1].is_numbered and standing(offer) == top for offer in offers):
            # Exporters sort their headings as text, which puts "sources/10" before "sources/2".
            return sorted((name for name, each in offers if each.is_numbered), key=_number_in)
        best = [offer[0] for offer in offers if standing(offer) == top]
        self.ranks[role] = top[2]
        # In any other role, the first of a tie will do.
        if role in MAIN_ROLES and len({self._essence(role, name) for name in best}) > 1:
            self._ties.setdefault(role, best)
        return [max(best, key=lambda name: len(str(self.cells(name)[:1]))) if role == "date" else best[0]]

    def _only_sources(self, heading: str) -> bool:
        listed = (sources_in(cell) for cell in self.cells(heading))
        return all(each and all(not one.reference.title for one in each) for each in listed) and all(
            len(words(cell).split()) <= 2 * len(sources_in(cell)) for cell in self.cells(heading)
        )

    def _essence(self, role: str, heading: str) -> tuple[object, ...]:
        """Equal for two columns that say the same."""
        cells = [row.get(heading, "") for row in self.rows[:TRIED]]
        if role == "sources":
            return tuple(tuple(each.reference.resolved().source_key() for each in sources_in(cell)) for cell in cells)
        if role == "date":
            return tuple((next(filter(None, dates.readings(words(cell))), "") or "")[:10] for cell in cells)
        return tuple((role == "engine" and engine_named(words(cell))) or words(cell) for cell in cells)
