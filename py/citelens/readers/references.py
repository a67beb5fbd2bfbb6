"""What an engine says about a source, and the source that this amounts to."""

from __future__ import annotations

import hashlib
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from citelens.addresses import mail_filters, redirects, sites, urls
from citelens.record import Source
from citelens.record.kinds import Route
from citelens.text.plain import well_formed

_UNSEEN = Source(id="", url=None, host=None, site=None, cited=False)


@dataclass(frozen=True)
class Reference:
    """One mention of a source, in the engine's words. Every field is optional; pass addresses as they came."""

    url: str | None = None
    title: str | None = None
    label: str | None = None
    host: str | None = None  # the publisher, where `url` is missing or opaque
    marker: int | None = None
    quote: str | None = None  # the passage that this citation points at
    snippet: str | None = None  # the engine's preview of the page as a whole
    file_id: str | None = None
    redirect: str | None = None
    retrieved: bool | None = None
    fetch_status: str | None = None
    route: Route | None = None  # how it was recovered, if the input did not show it

    def resolved(self) -> Reference:
        """The same mention with its address unwrapped, its host settled and its words tidied."""
        return _resolved(self)

    def source_key(self) -> str | None:
        """What makes two resolved mentions one source. None when nothing identifies it."""
        if self.url:
            return f"page {urls.page_key(self.url)}"
        if self.file_id:
            return f"file {self.file_id}"
        if self.title:
            return f"named {self.host or ''} {self.title}"
        if self.redirect:
            return f"redirect {self.redirect}"
        return f"labelled {self.host or ''} {self.label or ''}" if self.host or self.label else None


@lru_cache(maxsize=512)  # several steps of reading one answer ask for it
def _resolved(said: Reference) -> Reference:
    url = redirects.unwrap(well_formed(said.url).strip()) if said.url else None
    if url and urls.split(url) is None:
        url = None
    redirect, host = said.redirect, said.host and urls.host(f"https://{well_formed(said.host)}")
    quote = tidy(said.quote) or (urls.fragment_quote(url) if url else None)
    if url and redirects.is_opaque(url):
        redirect, url = url, None if redirects.is_google_token(url) else url
        host = host or mail_filters.named_host(redirect)
    elif url:
        host = urls.host(url)
    return Reference(
        url=url,
        title=tidy(said.title),
        label=tidy(said.label),
        host=host or None,
        marker=said.marker,
        quote=quote,
        snippet=tidy(said.snippet),
        file_id=tidy(said.file_id),
        redirect=redirect,
        retrieved=said.retrieved,
        fetch_status=said.fetch_status,
        route=said.route,
    )


class SourceList:
    """The sources of one answer, in first-seen order. Later mentions fill in what earlier ones left out."""

    def __init__(self, route: Route | None = None) -> None:
        self._route = route
        self._sources: dict[str, Source] = {}

    def add(self, reference: Reference, *, cited: bool) -> Source | None:
        key = reference.source_key()
        if key is None:
            return None
        old = self._sources.get(key, _UNSEEN)
        host = old.host or reference.host
        # A chip's number is not a name for its source.
        label = reference.label if reference.marker is None or not reference.url else None
        self._sources[key] = Source(
            id=old.id or stable_id("s", key),
            url=old.url or (urls.canonical(reference.url) if reference.url else None),
            host=host,
            site=sites.site(host) if host else None,
            title=old.title or reference.title,
            cited=old.cited or cited,
            label=old.label or label,
            snippet=old.snippet or reference.snippet,
            file_id=old.file_id or reference.file_id,
            retrieved=old.retrieved if reference.retrieved is None else bool(old.retrieved or reference.retrieved),
            fetch_status=reference.fetch_status or old.fetch_status,
            redirect=old.redirect or reference.redirect,
            route=old.route or reference.route or self._route,
        )
        return self._sources[key]

    def all(self) -> tuple[Source, ...]:
        return tuple(self._sources.values())


def stable_id(prefix: str, *parts: object) -> str:
    digest = hashlib.sha256("\x1f".join(map(str, parts)).encode(errors="replace")).hexdigest()
    return f"{prefix}-{digest[:16]}"


def tidy(words: str | None) -> str | None:
    """One line of NFC text, or None if that is empty."""
    return unicodedata.normalize("NFC", " ".join(well_formed(words).split())) or None if words else None
