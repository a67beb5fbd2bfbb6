"""Find the answers of a selection. A report asks for hundreds, which share most of their filters."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import compress
from typing import Any, TypeVar, cast

from citelens.library.metrics import brands, periods
from citelens.library.metrics.catalog import Catalog
from citelens.library.metrics.columns import Columns, Flags, among, both, coded, flagged
from citelens.library.metrics.facts import CITED, PAGE, RETRIEVED, SITE, Facts
from citelens.library.metrics.mentions import Mentions
from citelens.library.metrics.selection import TRAITS, Selection, query_key

_T = TypeVar("_T")


class Finder:
    """`catalog` and `mentions` are those of one project."""

    def __init__(
        self,
        library: Sequence[Facts],
        *,
        links: bool = False,
        catalog: Catalog | None = None,
        mentions: Mentions | None = None,
    ) -> None:
        self.catalog, self.mentions = catalog or Catalog(), mentions or {}
        self.library = list(map(Facts.counting_links, library)) if links else library
        self._columns = Columns(self.library)
        self._known: dict[Hashable, object] = {}

    def select(self, selection: Selection) -> list[Facts]:
        return self._facts(self.numbers(selection))

    def numbers(self, selection: Selection) -> list[int]:
        """The answers' places in the library, in order."""
        scope = self._filtered(selection)
        if selection.shared_in or selection.repeated_in or selection.also:
            scope = both(scope, self._compared(selection))
        if selection.having:
            scope = both(scope, self._once(Finder._with_trait, selection.having))
        if known := set(selection.other_than):
            scope = both(scope, self._columns.where("group", lambda prompt: prompt not in known))
        found, library = list(flagged(scope, self._candidates(selection))), self.library
        if selection.brand:
            brand, role = self.catalog.brand(selection.brand), selection.brand_role
            found = [x for x in found if brands.is_about(library[x], brand, self.mentions, role, selection.verdict)]
        if (selection.verdict and not selection.brand) or selection.judge:
            found = [each for each in found if any(map(selection.admits, library[each].checks))]
        return found

    def _once(self, work: Callable[..., _T], *given: Hashable) -> _T:
        """Not `functools.cache`, which would keep a library alive."""
        if (key := (work, *given)) not in self._known:
            self._known[key] = work(self, *given)
        return cast(_T, self._known[key])

    def _facts(self, numbers: Iterable[int]) -> list[Facts]:
        return list(map(self.library.__getitem__, numbers))

    def _filtered(self, selection: Selection) -> Flags:
        days = selection.since or selection.until
        wanted = {
            "no_answer": selection.answered,
            "engine": selection.engines,
            "origin": selection.origin,
            "projects": selection.project,
            "tags": selection.tag,
            "day": days and (selection.since or "0", selection.until or "A"),
        }
        flags = [self._once(Finder._passing, *each) for each in wanted.items() if each[1]]
        return reduce(both, flags) if flags else b"\1" * len(self.library)

    def _passing(self, column: str, wanted: Any) -> Flags:
        return self._columns.where(column, lambda value: _FILTERS[column](value, wanted))

    def _with_trait(self, name: str) -> Flags:
        return bytes(map(bool, map(TRAITS[name][1], self.library)))

    def _compared(self, selection: Selection) -> Flags:
        """The answers whose prompt was also put to the other engines, or in another period."""
        prompted = both(self._filtered(selection), self._once(Finder._passing, "prompt", True))
        if period := selection.shared_in:
            cells = self._once(Finder._cells, "group", period)
            sides = (both(prompted, self._once(Finder._passing, "engine", (x,))) for x in selection.engines)
            shared = [set(compress(cells, side)) for side in sides]
            return both(prompted, among(cells, reduce(set.intersection, shared) if shared else set()))
        dated = both(prompted, self._once(Finder._passing, "day", ("0", "A")))
        if selection.also:
            other = self._filtered(replace(selection, engines=(), since=selection.also[0], until=selection.also[1]))
            return both(dated, self._once(Finder._asked_among, other))
        asked, firsts = self._once(Finder._cells, "group", "engine"), self._column(selection.repeated_in or "")
        repeats = Counter([key for key, _ in set(compress(zip(asked, firsts, strict=True), dated))])
        return both(dated, among(asked, {key for key, count in repeats.items() if count > 1}))

    def _asked_among(self, other: Flags) -> Flags:
        asked = self._once(Finder._cells, "group", "engine")
        return among(asked, set(compress(asked, other)))

    def _cells(self, *names: str) -> list[int]:
        return coded(zip(*map(self._column, names), strict=True))

    def _column(self, name: str) -> list[Any]:
        """That of a period has its first days."""
        if name not in periods.PERIODS:
            return self._columns.values(name)
        days = self._columns.values("day")
        return list(map({day: periods.first_day(day, name) for day in set(days)}.get, days))

    def _candidates(self, selection: Selection) -> Sequence[int] | None:
        """None stands for all."""
        found = []
        if selection.subject:
            found.append(self._once(Finder._playing, selection.site, selection.page, selection.host, selection.role))
        if selection.any_site:
            found.append(self._once(Finder._citing_any, selection.any_site))
        if selection.kind or selection.owner:
            found.append(self._once(Finder._citing_group, selection.owner, selection.kind))
        for names_of, name in ((_prompt, selection.prompt), (_queries, selection.query)):
            found += [sorted(self._columns.having(names_of, [name]))] if name else []
        return reduce(lambda one, other: sorted(set(one).intersection(other)), found) if found else None

    def _playing(self, site: str | None, page: str | None, host: str | None, role: str) -> list[int]:
        column, library = PAGE if page or host else SITE, self.library
        cited_in, names = CITED[column], {page or site or ""}
        if host:
            pages = self._columns.index(cited_in).keys() | self._columns.index(RETRIEVED[PAGE]).keys()
            covers = Selection(page=page, host=host).covers
            names = {each for each in pages if each and covers(None, each)}
        cited = self._columns.having(cited_in, names)
        if role == "first":
            return [each for each in sorted(cited) if cited_in(library[each])[0] in names]
        if role == "checked":
            return sorted({each for each in cited for x in library[each].checks if x.is_read and x[column] in names})
        if role == "cited":
            return sorted(cited)
        listed = self._columns.having(RETRIEVED[column], names)
        if role == "retrieved":
            return sorted(listed - cited)
        return list(flagged(self._once(Finder._passing, "shows_retrieved", True), sorted(listed | cited)))

    def _citing_any(self, sites: tuple[str, ...]) -> list[int]:
        return sorted(self._columns.having(CITED[SITE], filter(None, sites)))

    def _citing_group(self, owner: str | None, kind: str | None) -> list[int]:
        catalog, sites = self.catalog, set(filter(None, self._columns.index(CITED[SITE])))
        whole = [site for site in sites - catalog.split if catalog.is_of(site, None, owner, kind)]
        by_page = [
            number
            for number in self._columns.having(CITED[SITE], sites & catalog.split)
            if any(site and catalog.is_of(site, page, owner, kind) for site, page, _, _ in self.library[number].cited())
        ]
        return sorted(self._columns.having(CITED[SITE], whole).union(by_page))


# Whether a column's value passes a filter.
_FILTERS: dict[str, Callable[[Any, Any], object]] = {
    "no_answer": lambda value, _: not value,
    "engine": lambda value, engines: value in engines,
    "origin": lambda value, origin: value == origin,
    "projects": lambda value, project: project in value,
    "tags": lambda value, tag: tag in value,
    "day": lambda value, days: value and days[0] <= value <= days[1],
    "prompt": lambda value, _: value,
    "shows_retrieved": lambda value, _: value,
}


def _prompt(facts: Facts) -> tuple[str]:
    return (facts.group,)


def _queries(facts: Facts) -> Iterator[str]:
    return map(query_key, facts.queries)
