"""The little that reports need of an answer. Stores keep it as a JSON list, so a change here needs a migration."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from operator import attrgetter
from typing import Any, NamedTuple

from citelens.library.metrics.names import citation_keys, page_of, prompt_key
from citelens.record import Answer, Citation, Record, counts_as_citation
from citelens.record.verdicts import is_overruled, verdict_of

SITE, PAGE = 0, 1
USER = "user"
Names = Sequence[str | None]
# A cited source: its site and page, its citations, and how its address is spelled: with "*" for the page's name, or
# None for "https://*".
Cited = tuple[str | None, str | None, int, str | None]
_Columns = tuple[Names, Names, Sequence[int], Names]

_NOTHING: _Columns = (), (), (), ()
_INCOMPLETE = frozenset(
    {"still_streaming", "unknown_markup", "unreadable_frame", "failed_reply", "failed_search", "unplaced_citation"}
    | {"copied", "lossy_save", "joined_answers"}
)
_LONGEST_PROMPT, _LONGEST_OPENING = 300, 120


class Checked(NamedTuple):
    """A citation that has a verdict. The last four are its check's, whether or not the user overruled that."""

    site: str | None
    page: str | None
    key: str
    verdict: str
    overruled: bool
    judged: str | None
    judge: str
    version: int | None
    support: float | None

    @property
    def is_read(self) -> bool:
        return self.verdict != "unreadable"

    @property
    def decider(self) -> tuple[str, int | None]:
        """The judge whose verdict stands, and its version."""
        return (USER, None) if self.overruled else (self.judge, self.version)


class Facts(NamedTuple):
    """The sources are in columns, since a report counts one at a time, mostly without a loop of its own."""

    id: str
    engine: str
    origin: str
    at: str | None
    day: str  # empty if it has no date
    group: str  # its prompt's key; without a prompt, its own id
    prompt: str | None
    opening: str
    url: str | None
    projects: Sequence[str]
    tags: Sequence[str]
    queries: Sequence[str]
    hidden: int
    is_incomplete: bool
    sites: Names  # of the cited sources, in the order of their first citations
    pages: Names
    counts: Sequence[int]
    spellings: Names
    retrieved_sites: Names  # of those listed but not cited
    retrieved_pages: Names
    shows_retrieved: bool
    organic: Sequence[int] | None  # cited pages that rank, of how many; the same for sites
    with_links: _Columns | None  # the cited sources if ordinary links counted, where that differs
    checks: Sequence[Checked] = ()
    link_checks: Sequence[Checked] = ()  # those of ordinary links
    no_answer: bool = False  # a search that showed no AI answer

    def citations(self) -> int:
        return sum(self.counts)

    def cited(self) -> Iterator[Cited]:
        return zip(self.sites, self.pages, self.counts, self.spellings, strict=True)

    def known_sites(self) -> set[str]:
        return set(filter(None, self.sites))

    def counting_links(self) -> Facts:
        if not self.with_links:
            return self
        columns: dict[str, Any] = dict(zip(("sites", "pages", "counts", "spellings"), self.with_links, strict=True))
        return self._replace(**columns, checks=[*self.checks, *self.link_checks], link_checks=())


# By SITE or PAGE.
CITED: Sequence[Callable[[Facts], Names]] = attrgetter("sites"), attrgetter("pages")
RETRIEVED: Sequence[Callable[[Facts], Names]] = attrgetter("retrieved_sites"), attrgetter("retrieved_pages")
_GROUP = attrgetter("group")


def stored_facts(key: str, record: Record, at: str | None, projects: Sequence[str], tags: Sequence[str]) -> list[Any]:
    """As in `Facts`, but with a row for each source, and without the day."""
    answer = record.answers[0]
    counted = [each for each in answer.citations if counts_as_citation(each, record.origin)]
    cited = _cited(answer, counted)
    linked, pages = {each.source for each in answer.citations}, {each[PAGE] for each in cited} - {None}
    listed = [each for each in answer.sources if not each.cited and (each.retrieved or each.id not in linked)]
    seen = dict.fromkeys((each.site, page_of(each)) for each in listed if each.site and each.retrieved is not False)
    has_list = bool(seen) or any(each.retrieved for each in answer.sources)
    checks = _checks(answer)
    return [
        key,
        answer.engine,
        record.origin.kind,
        at,
        prompt_key(answer.prompt) if answer.prompt else key,
        answer.prompt and _shortened(answer.prompt, _LONGEST_PROMPT),
        _shortened(answer.text, _LONGEST_OPENING),
        record.origin.url,
        projects,
        tags,
        answer.queries,
        hidden_sources(answer),
        is_incomplete(record),
        cited,
        [each for each in seen if each[PAGE] not in pages] if has_list else None,
        _organic(record, cited) if record.organic else None,
        _cited(answer, answer.citations) if len(counted) < len(answer.citations) else None,
        [checked for each, checked in checks if counts_as_citation(each, record.origin)],
        [checked for each, checked in checks if not counts_as_citation(each, record.origin)],
        bool(record.unanswered),
    ]


def hidden_sources(answer: Answer) -> int:
    return sum(gap.count or 1 for gap in answer.gaps if gap.kind in ("hidden_sources", "unresolved_marker"))


def is_incomplete(record: Record) -> bool:
    answer = record.answers[0]
    gaps = [gap for gap in (*answer.gaps, *record.gaps) if gap.kind in _INCOMPLETE]
    if len(gaps) == 1 and gaps[0].kind == "unplaced_citation":
        # A table's sources have no place in the text, but each is known and counts.
        counted = sum(x.form == "annotation" and not x.claim and x.at == len(answer.text) for x in answer.citations)
        return counted != gaps[0].count
    return bool(gaps)


def from_json(texts: Iterable[str]) -> list[Facts]:
    rest = iter(texts)
    slices = iter(lambda: ",".join(islice(rest, 100)), "")
    return from_lists(value for each in slices for value in json.loads(f"[{each}]"))


def from_lists(values: Iterable[list[Any]]) -> list[Facts]:
    """What repeats between answers is shared, which halves the memory of a large library."""
    known: dict[Any, Any] = {}
    shared = known.setdefault

    def columns(rows: list[Any]) -> _Columns:
        # A damaged answer keeps the facts of release 0.1.0, which have two more counts here, and end before the checks.
        sites, pages, counts, *_, spellings = zip(*rows, strict=True)
        names = tuple(map(shared, sites, sites)), tuple(map(shared, pages, pages))
        return *names, shared(counts, counts), shared(spellings, spellings)

    found = []
    for value in values:
        key, engine, origin, at, group, prompt, opening, url, projects, tags, queries, hidden, is_cut = value[:13]
        cited, retrieved, organic, with_links = value[13:17]
        checks, link_checks, no_answer = value[17:] or ((), (), False)
        sites, pages = zip(*retrieved, strict=True) if retrieved else ((), ())
        day, projects, tags, queries = at[:10] if at else "", tuple(projects), tuple(tags), tuple(queries)
        facts = (
            key,
            shared(engine, engine),
            shared(origin, origin),
            at,
            shared(day, day),
            shared(group, group),
            shared(prompt, prompt),
            opening,
            url,
            projects and shared(projects, projects),
            tags and shared(tags, tags),
            queries and shared(queries, queries),
            hidden,
            is_cut,
            *(columns(cited) if cited else _NOTHING),
            sites and tuple(map(shared, sites, sites)),
            pages and tuple(map(shared, pages, pages)),
            retrieved is not None,
            organic,
            columns(with_links) if with_links else None,
            list(map(Checked._make, checks)) if checks else (),
            list(map(Checked._make, link_checks)) if link_checks else (),
            no_answer,
        )
        found.append(Facts._make(facts))
    return found


def by_prompt(answers: Iterable[Facts]) -> Counter[str]:
    return Counter(map(_GROUP, answers))


def citing_any(answers: Iterable[Facts], sites: Iterable[str]) -> list[Facts]:
    lacks = set[str | None](sites).isdisjoint
    return [each for each in answers if not lacks(each.sites)]


def address(page: str, spelling: str | None) -> str:
    return (spelling or "https://*").replace("*", page)


def _cited(answer: Answer, citations: Sequence[Citation]) -> list[Cited]:
    sources = {source.id: (source, page_of(source)) for source in answer.sources}
    firsts: dict[str, str] = {}
    counts = Counter(firsts.setdefault(sources[each.source][1] or each.source, each.source) for each in citations)
    found: list[Cited] = []
    for key, count in counts.items():
        source, page = sources[key]
        is_plain = not page or not source.url or source.url == f"https://{page}"
        url = None if is_plain else (source.url or "").replace("*", "%2A").replace(page or "", "*", 1)
        found.append((source.site, page, count, url))
    return found


def _checks(answer: Answer) -> list[tuple[Citation, Checked]]:
    if not any(map(verdict_of, answer.citations)):
        return []
    places = {source.id: (source.site, page_of(source)) for source in answer.sources}
    found = []
    for each, key in zip(answer.citations, citation_keys(answer), strict=True):
        if verdict := verdict_of(each):
            check = each.check
            own = (check.verdict, check.judge, check.judge_version, check.support) if check else (None, "", None, None)
            found.append((each, Checked(*places[each.source], key, verdict, is_overruled(each), *own)))
    return found


def _organic(record: Record, cited: Sequence[Cited]) -> tuple[int, int, int, int]:
    """A result whose address is hidden could be any page of its site, so that site's pages are not compared."""
    ranking = [(each.site, page_of(each)) for each in record.organic]
    sites, pages = {site for site, _ in ranking}, {page for _, page in ranking}
    unsure = {site for site, page in ranking if page is None}
    compared = [page for site, page, *_ in cited if page and (page in pages or not unsure & {site, None})]
    cited_sites = {site for site, *_ in cited if site and (site in sites or None not in sites)}
    return sum(page in pages for page in compared), len(compared), len(cited_sites & sites), len(cited_sites)


def _shortened(text: str, longest: int) -> str:
    words = " ".join(text[: 2 * longest].split())
    return words if len(words) <= longest else f"{words[: longest - 1]}…"
