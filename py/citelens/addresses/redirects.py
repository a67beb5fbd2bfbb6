"""Redirect links: unwrap those that hold their target, and recognise those that hide it."""

import base64
import re
from functools import lru_cache
from urllib.parse import unquote

from citelens.addresses import mail_filters, urls

GOOGLE_HOST = r"(?:www\.)?google\.(?:com|cat|[a-z]{2}|com?\.[a-z]{2})"
_GOOGLE = re.compile(GOOGLE_HOST)
_MAX_WRAPPERS = 5

# (host, path) -> the query keys that hold the target
_TARGET_KEYS = {
    ("duckduckgo.com", "/l"): ("uddg",),
    ("l.facebook.com", "/l.php"): ("u",),
    ("lm.facebook.com", "/l.php"): ("u",),
    ("youtube.com", "/redirect"): ("q",),
}
_SHORTENERS = frozenset({"t.co", "bit.ly", "tinyurl.com", "lnkd.in", "goo.gl", "ow.ly", "buff.ly", "is.gd"})


@lru_cache(maxsize=4096)
def unwrap(url: str) -> str:
    """The target of a redirect that holds it, else `url` itself."""
    for _ in range(_MAX_WRAPPERS):
        target = _target(url)
        if target is None or urls.split(target) is None:
            break
        url = target
    return url


def is_google(url: str) -> bool:
    address = urls.split(url)
    return address is not None and _GOOGLE.fullmatch(address.hostname) is not None


def is_google_token(url: str) -> bool:
    """A link of Google's result pages whose target only a request can tell. Unwrap first."""
    address = urls.split(url)
    return address is not None and is_google(url) and address.path in ("/goto", "/url")


def is_geminis(url: str) -> bool:
    """A link of Gemini's API. Google's terms leave it to people to open, and it lasts for 30 days."""
    address = urls.split(url)
    is_redirect = address is not None and address.path.startswith("/grounding-api-redirect/")
    return is_redirect and urls.host(url) == "vertexaisearch.cloud.google.com"


def is_googles(url: str) -> bool:
    """An opaque link of Google's result pages or of Gemini. Unwrap first."""
    return is_google_token(url) or is_geminis(url)


@lru_cache(maxsize=4096)
def is_opaque(url: str) -> bool:
    """Whether `url` only leads to the source, so that its host must not get the credit. Unwrap first."""
    address = urls.split(url)
    if address is None:
        return False
    host = urls.host(url)
    return (
        is_googles(url)
        or mail_filters.is_filtered(address)
        or (host in _SHORTENERS and len(address.path) > 1)
        or (host == "bing.com" and address.path == "/ck/a")
    )


def _target(url: str) -> str | None:
    address = urls.split(url)
    if address is None:
        return None
    host = urls.host(url) or ""
    if is_google_token(url):
        return _parameter(address, "url", "q")
    if is_google(url) and address.path.startswith("/amp/s/"):
        return "https://" + url.partition("/amp/s/")[2]
    if host == "bing.com" and address.path == "/ck/a":
        return _bing_target(urls.query_value(address, "u") or "")
    if host == "out.reddit.com":
        return _parameter(address, "url")
    if host == "href.li":
        return url.partition("?")[2]
    keys = _TARGET_KEYS.get((host, address.path.rstrip("/")))
    return _parameter(address, *keys) if keys else mail_filters.target(address)


def _parameter(address: urls.Address, *keys: str) -> str | None:
    # A plus sign here belongs to the target's own query; it is not a space.
    pairs = [pair.partition("=") for pair in address.query.split("&")]
    values = (unquote(value) for key in keys for name, _, value in pairs if name == key)
    target = next((value for value in values if urls.split(value)), None)
    # A browser carries the fragment across the redirect.
    return f"{target}#{address.fragment}" if target and address.fragment and "#" not in target else target


def _bing_target(value: str) -> str | None:
    try:
        target = base64.urlsafe_b64decode(value.removeprefix("a1") + "==").decode()
    except ValueError:
        return None
    return f"https://www.bing.com{target}" if target.startswith("/") else target
