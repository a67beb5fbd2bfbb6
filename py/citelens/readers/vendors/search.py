"""One search as a vendor reports it: its answer, or why there is none."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Self

from citelens.addresses import redirects, sites, urls
from citelens.readers.api.census import Census
from citelens.readers.api.fields import Json, child, items, moment, string
from citelens.readers.draft import Draft, make_record
from citelens.readers.pages.google_cards import source_address
from citelens.readers.references import Reference, tidy
from citelens.readers.text import engines
from citelens.readers.text.errors import is_error_message, may_be_notice
from citelens.record import TYPED_FORMS, Gap, OrganicResult, Origin, Record, Unanswered
from citelens.record.kinds import NoAnswerReason

OVERVIEW, AI_MODE = "google-ai-overview", "google-ai-mode"
_NO_ANSWER = "The vendor reports neither an answer that Citelens can read, nor that none was shown."
_UNMARKED = "The vendor lists sources, but not which of them the answer cites, so none counts as cited."
_MAYBE_NOTICE = "This may be no answer, but a notice of the site, such as to sign in."


@dataclass
class Search:
    engine: str
    markup: str
    prompt: str = ""
    asked_at: str | None = None
    model: str = ""
    organic: list[Reference] = field(default_factory=list)
    token: str = ""  # shared by a search and the second request that fetches its overview
    drafts: list[Draft] = field(default_factory=list)
    reason: NoAnswerReason = "not_fetched"
    gap: Gap | None = field(default_factory=lambda: Gap(kind="unknown_markup", detail=_NO_ANSWER))

    def answered(self, draft: Draft, read_from: object, *, marks_cited: bool = False) -> Self:
        """`marks_cited` says that the vendor tells which sources are cited, so that it can also say "none"."""
        if not (draft.text.strip() or draft.places or draft.listed):
            return self
        is_cited = any(place.form not in TYPED_FORMS for place in draft.places)
        if not (is_cited or draft.listed) and is_error_message(draft.text.strip()):
            return self.failed(draft.text[:200])
        draft.engine, draft.markup, draft.answered_at = self.engine, self.markup, self.asked_at
        draft.prompt, draft.model = draft.prompt or self.prompt, self.model
        census = Census()
        census.count(read_from)
        if draft.listed and not (is_cited or marks_cited or draft.gaps):
            draft.gaps.append(Gap(kind="unplaced_citation", detail=_UNMARKED))
        if not draft.text.strip():
            draft.gaps.append(Gap(kind="unknown_markup", detail="The vendor gives sources, but no text."))
        draft.gaps += filter(None, [census.gap([draft])])
        if not is_cited and may_be_notice(draft.text.strip()):
            draft.gaps.append(Gap(kind="unknown_markup", detail=_MAYBE_NOTICE))
        self.drafts.append(draft)
        self.gap = None
        return self

    def asked(self, prompt: str) -> None:
        """Give the prompt to a reply that holds none."""
        self.prompt = self.prompt or prompt
        for draft in self.drafts:
            draft.prompt = draft.prompt or prompt

    def completes(self, earlier: Self) -> bool:
        """Whether this is the second request of `earlier`. If so, it takes over what only the first one holds."""
        if not self.token or self.token != earlier.token or earlier.drafts or self.organic:
            return False
        self.asked(earlier.prompt)
        self.organic = earlier.organic
        return True

    def none_shown(self) -> Self:
        self.reason, self.gap = "none_shown", None
        return self

    def not_fetched(self, why: str) -> Self:
        self.reason, self.gap = (
            "not_fetched",
            Gap(kind="not_fetched", detail=tidy(f"No answer was fetched: {why}.")),
        )
        return self

    def failed(self, cause: str) -> Self:
        detail = tidy(f"The vendor sent an error: {cause}")
        self.reason, self.gap = "failed", Gap(kind="failed_reply", count=1, detail=detail)
        return self

    def record(self, url: str | None, captured_at: str | None) -> Record:
        when = self.asked_at or captured_at
        search = Unanswered(engine=self.engine, prompt=tidy(self.prompt), asked_at=when, reason=self.reason)
        origin = Origin(kind="api", url=url, captured_at=when)
        gaps = filter(None, [self.gap])
        return make_record(origin, self.drafts, gaps, _ranked(self.organic), () if self.drafts else (search,))


def source(entry: object) -> Reference:
    """A page, by the names that vendors give its fields."""
    fields = {"url": entry} if isinstance(entry, str) else child(entry)
    given = first(fields, "direct_url", "url", "link", "href")
    url = source_address(given)
    title, label = first(fields, "title", "label"), first(fields, "source", "source_name")
    host = None
    if url and redirects.is_opaque(url):
        names = (first(fields, "domain"), first(fields, "displayed_link", "url_shown").partition(" ")[0], label, title)
        host = next(filter(None, (urls.host(name.rstrip("›")) or sites.as_host(name) for name in names)), None)
        host = None if host and redirects.is_google(f"https://{host}/") else host
    snippet = first(fields, "snippet", "description")
    return Reference(url=url, title=title, label=label, host=host, snippet=snippet, retrieved=True)


def sources(holder: object, *keys: str) -> list[Reference]:
    return [source(entry) for key in keys for entry in items(holder, key)]


def first(fields: Json, *keys: str) -> str:
    return next(filter(None, (string(fields, key) for key in keys)), "")


def time_of(fields: Json, *keys: str) -> str | None:
    return moment(first(fields, *keys).removesuffix(" UTC").replace(" +", "+"))


def engine_at(url: str) -> str | None:
    """The engine whose page a vendor opened."""
    address = urls.split(url)
    if address and redirects.is_google(url) and address.hostname.removeprefix("www.").startswith("google."):
        return AI_MODE if urls.query_value(address, "udm") == "50" or address.path == "/aimode" else OVERVIEW
    return engines.of_address(url)


def _ranked(results: Iterable[Reference]) -> Iterator[OrganicResult]:
    pages = {page.url or page.redirect: page for page in map(Reference.resolved, results) if page.url or page.redirect}
    for rank, page in enumerate(pages.values(), 1):
        yield OrganicResult(
            rank=rank,
            url=page.url and urls.canonical(page.url),
            host=page.host,
            site=page.host and sites.site(page.host),
            title=page.title,
            redirect=page.redirect,
        )
