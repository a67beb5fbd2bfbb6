"""The names under which pages, prompts and citations are counted."""

import re
import unicodedata
from collections import Counter
from functools import lru_cache

from citelens.addresses import redirects, urls
from citelens.readers.references import stable_id
from citelens.record import Answer, OrganicResult, Source
from citelens.text.plain import letters

_QUOTES = str.maketrans("‘’“”", "''\"\"")
# Most addresses have nothing to respell or leave out, and a library has millions.
_PLAIN = re.compile(r"https?://(?:www\.)?((?:[a-z0-9-]++\.)++[a-z]++(?:/[\w/.~-]*+)?)", re.ASCII)


def page_name(url: str) -> str | None:
    """The address without its scheme, `www.` and last slash, since engines spell one page in all those ways."""
    if plain := _PLAIN.fullmatch(url):
        return plain[1].rstrip("/")
    address = urls.split(url)
    if address is None:
        return None
    path, _, query = urls.page_key(url).split("/", 3)[3].partition("?")
    port = f":{address.port}" if address.port else ""
    return f"{urls.host(url)}{port}/{path}".rstrip("/") + (f"?{query}" if query else "")


def page_of(source: Source | OrganicResult) -> str | None:
    """None where the engine hides the address, or gives only a redirect."""
    return _page_at(source.url) if source.url else None


@lru_cache(maxsize=16384)
def _page_at(url: str) -> str | None:
    return None if redirects.is_opaque(url) else page_name(url)


@lru_cache(maxsize=256)
def prompt_key(prompt: str) -> str:
    """Equal for prompts that differ only in case, spacing, the shape of quotes or their last punctuation."""
    words = unicodedata.normalize("NFKC", prompt).casefold().translate(_QUOTES).split()
    return stable_id("p", " ".join(words).rstrip("?.!。 "))


def citation_keys(answer: Answer) -> list[str]:
    """By claim and page, and how many before have the same. Ids come from offsets, which Markdown shifts."""
    words = {x.id: letters(answer.text[x.start : x.end]) for x in answer.claims}
    pages = {source.id: page_of(source) or source.id for source in answer.sources}
    seen: Counter[tuple[str, str]] = Counter()
    keys = []
    for each in answer.citations:
        place = words.get(each.claim or "") or each.id, pages[each.source]
        keys.append(stable_id("k", *place, seen[place]))
        seen[place] += 1
    return keys
