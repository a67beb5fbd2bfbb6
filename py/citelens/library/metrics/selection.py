"""Which answers: a report's filters, and the answers behind each of its figures."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from typing import Any

from citelens.addresses import sites, urls
from citelens.library.metrics import brands, periods
from citelens.library.metrics.facts import Checked, Facts
from citelens.library.metrics.names import page_name
from citelens.library.site_list import KINDS
from citelens.record.errors import InputError
from citelens.record.names import engine_name

# What an answer does with the selected site or page.
ROLES = {
    "cited": "cite",
    "first": "open their citations with",
    "retrieved": "retrieved but do not cite",
    "seen": "retrieved or cite",
}
ROLES |= {"checked": "have a judged citation of"}
TRAITS: dict[str, tuple[str, Callable[[Facts], object]]] = {
    "citations": ("that cite something", lambda each: each.sites),
    "hidden": ("with hidden sources", lambda each: each.hidden),
    "no_site": ("with a citation of no known site", lambda each: not all(each.sites)),
    "no_page": ("with a citation of no known page", lambda each: not all(each.pages)),
    "incomplete": ("that were not read whole", lambda each: each.is_incomplete),
    "no_date": ("with no date", lambda each: not each.at),
    "no_prompt": ("with no prompt", lambda each: not each.prompt),
    "verdicts": ("with a judged citation", lambda each: any(checked.is_read for checked in each.checks)),
    "unchecked": ("with a citation that was not checked", lambda each: each.citations() > len(each.checks)),
    "organic": ("with organic results", lambda each: each.organic),
    "answer": ("that showed an AI answer", lambda each: not each.no_answer),
    "no_answer": ("that showed no AI answer", lambda each: each.no_answer),
}


@dataclass(frozen=True, kw_only=True)
class Selection:
    """Every field narrows it, but `links`, which counts ordinary links as citations."""

    engines: tuple[str, ...] = ()
    origin: str | None = None
    project: str | None = None
    tag: str | None = None
    since: str | None = None
    until: str | None = None
    links: bool = False
    answered: bool = False  # without the searches that showed no AI answer
    site: str | None = None
    page: str | None = None
    host: str | None = None  # every page of a subdomain
    brand: str | None = None  # of the project; `verdict` is then that of a claim which names it
    brand_role: str = "mentioned"
    kind: str | None = None  # of some cited source
    owner: str | None = None
    role: str = "cited"
    any_site: tuple[str, ...] = ()
    having: str | None = None
    verdict: str | None = None  # of some citation
    judge: tuple[str, int | None] | None = None  # of the same citation, with its version
    prompt: str | None = None  # a key
    other_than: tuple[str, ...] = ()  # prompts' keys
    query: str | None = None
    shared_in: str | None = None  # a period: the prompts that each of `engines` answered in the same one
    repeated_in: str | None = None  # a period: the prompts that an engine answered in several
    also: tuple[str, ...] = ()  # two days: the prompts that the same engine also answered between them

    @property
    def subject(self) -> str | None:
        return self.page or self.host or self.site

    def covers(self, site: str | None, page: str | None) -> bool:
        is_on_host = not self.host or f"{page}/".startswith((f"{self.host}/", f"{self.host}?"))
        return is_on_host and self.site in (None, site) and self.page in (None, page)

    def admits(self, checked: Checked) -> bool:
        is_by_judge = not self.judge or (checked.is_read and checked.decider == self.judge)
        return is_by_judge and self.verdict in (None, checked.verdict) and self.covers(checked.site, checked.page)

    def to_dict(self) -> dict[str, Any]:
        return {each.name: value for each in fields(self) if (value := getattr(self, each.name)) != each.default}

    def filters_in_words(self) -> str:
        parts = (
            self.project and f"project {self.project}",
            self.tag and f"tag {self.tag}",
            ", ".join(map(engine_name, self.engines)),
            self.origin
            and {"api": "API replies", "page": "pages", "text": "copied text"}.get(self.origin, self.origin),
            periods.in_words(self.since, self.until),
            self.links and "ordinary links counted",
        )
        return " · ".join(part for part in parts if part)

    @property
    def title(self) -> str:
        words = self.filters_in_words() or "all answers"
        return words[0].upper() + words[1:]

    def in_words(self) -> str:
        subject = self.subject or " or ".join(self.any_site)
        clauses = (
            "Searches" if self.having in ("answer", "no_answer") else "Answers",
            self.prompt and "to one prompt",
            self.other_than and "to prompts outside the set",
            (self.shared_in or self.repeated_in or self.also) and "to the prompts compared",
            subject and f"that {ROLES[self.role]} {subject}",
            self.brand and f"that {brands.ROLES[self.brand_role][0].format(self.brand)}",
            self.kind and f"that cite a source of the kind “{self.kind}”",
            self.owner and f"that cite a site of {self.owner}",
            self.having and TRAITS[self.having][0],
            self.verdict and f"with the verdict {self.verdict.replace('_', ' ')}",
            self.judge and f"judged by {self.judge[0]}",
            self.query and f"that searched for “{self.query}”",
        )
        return " · ".join(filter(None, (" ".join(each for each in clauses if each), self.filters_in_words())))


def selection_from(value: Mapping[str, Any]) -> Selection:
    names = {each.name for each in fields(Selection)}
    given: dict[str, Any] = {k: tuple(v) if isinstance(v, list) else v for k, v in value.items() if v and k in names}
    given |= {name: periods.checked_day(given[name]) for name in ("since", "until") if name in given}
    selection = Selection(**given)
    if selection.brand_role not in brands.ROLES:
        raise InputError(f"A brand has no role {selection.brand_role!r}. Choose from {', '.join(brands.ROLES)}.")
    if selection.kind and selection.kind not in KINDS:
        raise InputError(f"{selection.kind!r} is not a kind of source. Choose from {', '.join(KINDS)}.")
    if selection.since and selection.until and selection.since > selection.until:
        raise InputError(f"The first day, {selection.since}, is after the last, {selection.until}.")
    return selection


def subject_named(text: str) -> Selection | None:
    """The answers that cite a site, a subdomain or a page, if `text` is spelled like one."""
    url = text.strip() if "://" in text else f"https://{text.strip()}"
    host, page = urls.host(url), page_name(url)
    if not host or not page or ("://" not in text and (" " in url or not sites.as_host(host))):
        return None
    if page != host:
        return Selection(page=page)
    return Selection(site=host) if host == sites.site(host) else Selection(host=host)


def query_key(query: str) -> str:
    return query.casefold()
