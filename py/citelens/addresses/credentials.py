"""Passwords, keys and a mail's recipient, which a record must not carry to whoever it is sent to."""

import re
from collections.abc import Iterator
from dataclasses import fields, replace
from typing import Any
from urllib.parse import unquote

from citelens.addresses.written import unfiltered
from citelens.record import Record
from citelens.record.parts import Part

_IN_USER = r"[^\s/\\?#\"<>|]"
# An inner address ends at the outer one's next value, which can be a mail address: `?to=https://a.com&from=ann@b.com`.
_USER = (
    rf"(?:(?:(?<=^http://)|(?<=^https://)){_IN_USER}{{1,2000}}"
    rf"|(?<=://)(?:(?!&[\w.;-]{{1,50}}=){_IN_USER}){{1,2000}})(?=@)"
)
# In a source's address a plain `key` or `token` often names the page, so only these count there.
_SECRET = r"api[-_]?key|access[-_]token|auth[-_]token|client[-_]secret|passw(?:or)?d"
# An address that AWS, Google Cloud or Azure has presigned. In any other, `sig` can be part of the page's name.
_SIGNER = r"x-(?:amz|goog)-(?:credential|signature|security-token)|(?:AWSAccessKey|GoogleAccess|Key-Pair-)Id"
_PRESIGNED = re.compile(rf"[?&;](?:(?:{_SIGNER})=|sv=20\d\d-\d\d-\d\d)", re.IGNORECASE)
_SIGNING = rf"{_SECRET}|{_SIGNER}|signature|sig|sk[ot]id"
_VALUE = r"=[^\s&#\"<>()\[\]|]+"
# A provider's key, as an error message or a shell's transcript repeats it. The long run tells it from "sk-hynix-…".
_KEY_STARTS = ("sk-", "pplx-", "xai-", "tvly-", "gsk_", "AIza", "Bearer ")
_KEY = re.compile(
    rf"(?<![\w/.-])(?:{'|'.join(_KEY_STARTS)})"
    r"(?=[\w.-]{0,200}?(?:\d|[a-z][A-Z]))(?=[\w.-]{0,200}?[^\W_]{16})[\w-]++(?:\.[\w-]{8,}+)*+",
    re.ASCII,
)
_MAY_HOLD = re.compile(rf"@|[?&#](?:{_SECRET})=|{_PRESIGNED.pattern}", re.IGNORECASE)
_ADDRESS = re.compile(r"https?://[^\s\"<>]+", re.IGNORECASE)
_IN_ADDRESS = re.compile(rf"{_USER}|(?<=[?&#])(?:{_SECRET}){_VALUE}", re.IGNORECASE)
_IN_PRESIGNED = re.compile(rf"{_USER}|(?<=[?&#;])(?:{_SIGNING}){_VALUE}", re.IGNORECASE)
_SOURCE_KEY = re.compile(_SECRET, re.IGNORECASE)
_PRESIGNED_KEY = re.compile(rf"(?:amp;)?(?:{_SIGNING})", re.IGNORECASE)
_ORIGIN_KEY = re.compile(
    r".*(?:key|key[-_]?id|token|secret|passw(?:or)?d|signature|credentials?)|pwd?|auth|authorization|jwt|session(?:_?id)?"
    rf"|{_SIGNING}",
    re.IGNORECASE,
)
_PARTS = re.compile(r"([^/?#]*//)(?:[^/\\?#]*@)?([^?#]*)(?:\?([^#]*))?(?:#(.*))?", re.DOTALL)
# An address inside another, plain or percent-encoded, as wrappers and sign-in pages hold one.
_INNER = re.compile(r"[^?&#;]++")
_ESCAPE = re.compile(r"%[2-7][0-9A-Fa-f]|.", re.DOTALL)
_ESCAPED_MARK = re.compile(r"%(?:25)*+(?:3[DF]|40)", re.IGNORECASE)
_INNER_USER = re.compile(f"{_USER}@")
_PAIR = re.compile(r"(?<=[?&#;])([\w-]++)(=[^\s?&#\"<>()\[\]|]++)&?")
_MOST_ENCODINGS = 3
# Safe Links' note of the recipient and the tenant, also inside another wrapper or on a line of its own.
_BAR = r"(?:\||[%*-](?:25)*+7C)"
_RECIPIENT = re.compile(rf"data(?:=(?:3D)?|[%*-](?:25)*+3D)0\d{_BAR}0\d{_BAR}(?:[\w%*|@+=-]|\.(?=\w))*+", re.ASCII)
_FREE_FIELDS = ("prompt", "queries", "title", "label", "snippet", "detail")  # no offset points into them
_ADDRESS_FIELDS = ("url", "redirect", "link", "final_url")


def without_credentials(record: Record) -> Record:
    """Addresses lose them. In other text they become stars, so that every offset holds."""
    if record.origin.url and (url := _cleared(record.origin.url, _ORIGIN_KEY)) != record.origin.url:
        record = replace(record, origin=replace(record.origin, url=url))
    texts = [record.origin.url, record.origin.title, *(gap.detail for gap in record.gaps)]
    texts += (words for each in record.organic for words in (each.url, each.redirect, each.title))
    texts += (each.prompt for each in record.unanswered)
    for answer in record.answers:
        texts += (answer.text, answer.prompt, answer.thread, *answer.queries, *(gap.detail for gap in answer.gaps))
        texts += (words for x in answer.citations for words in (x.url, x.redirect, x.title, x.label, x.quote))
        texts += (words for x in answer.sources for words in (x.url, x.redirect, x.title, x.label, x.snippet))
        texts += (each.visit.final_url for each in answer.sources if each.visit)
    joined = "\n".join(filter(None, texts))
    has_key = any(start in joined for start in _KEY_STARTS) and _KEY.search(joined)
    may_hold = _MAY_HOLD.search(joined) or _ESCAPED_MARK.search(joined)
    is_mailed = _RECIPIENT.search(joined) or unfiltered(spaced := joined.replace("\n", " ")) != spaced
    if not has_key and not is_mailed and not (may_hold and _ADDRESS.sub(_starred, joined) != joined):
        return record
    cleaned: Record = _clean(record)
    return cleaned


def _clean(value: Any, name: str = "") -> Any:
    if isinstance(value, Part):
        return replace(value, **{each.name: _clean(getattr(value, each.name), each.name) for each in fields(value)})
    if isinstance(value, tuple):
        return tuple(_clean(each, name) for each in value)
    if isinstance(value, str) and name in _ADDRESS_FIELDS:
        return _cleared(_RECIPIENT.sub("data=", value), _PRESIGNED_KEY if _PRESIGNED.search(value) else _SOURCE_KEY)
    if isinstance(value, str):
        words = unfiltered(value) if name in _FREE_FIELDS else value
        return _KEY.sub(_stars, _ADDRESS.sub(_starred, _RECIPIENT.sub(_stars, words)))
    return value


def _starred(address: re.Match[str]) -> str:
    url = (_IN_PRESIGNED if _PRESIGNED.search(address[0]) else _IN_ADDRESS).sub(_stars, address[0])
    return _without(url, set(_encoded_secrets(url, _SOURCE_KEY)), "*")


def _stars(secret: re.Match[str]) -> str:
    return "*" * len(secret[0])


def _cleared(url: str, secret_key: re.Pattern[str]) -> str:
    parts = _PARTS.fullmatch(url)
    if parts is None:
        return url

    def kept(mark: str, pairs: str | None) -> str:
        if pairs is None:
            return ""
        named = (pair for pair in pairs.split("&") if not ("=" in pair and secret_key.fullmatch(pair.split("=")[0])))
        safe = [pair for pair in named if not _KEY.fullmatch(pair.partition("=")[2])]
        return mark + "&".join(safe) if safe else ""

    url = parts[1] + parts[2] + kept("?", parts[3]) + kept("#", parts[4])
    return _without(url, {*_secrets(url, secret_key), *_encoded_secrets(url, secret_key)}, "")


def _without(url: str, offsets: set[int], filler: str) -> str:
    return "".join(filler if at in offsets else char for at, char in enumerate(url)) if offsets else url


def _secrets(url: str, secret_key: re.Pattern[str]) -> Iterator[int]:
    """The offsets of their characters, wherever in the address they are."""
    keys = (secret_key, _PRESIGNED_KEY) if _PRESIGNED.search(url) else (secret_key,)
    pairs = _PAIR.finditer(url)
    secret = (pair for pair in pairs if any(key.fullmatch(pair[1]) for key in keys) or _KEY.match(pair[2][1:]))
    for found in (*_INNER_USER.finditer(url), *secret):
        yield from range(*found.span())


def _encoded_secrets(url: str, secret_key: re.Pattern[str], depth: int = _MOST_ENCODINGS) -> Iterator[int]:
    for inner in _INNER.finditer(url) if depth and _ESCAPED_MARK.search(url) else ():
        letters = list(_ESCAPE.finditer(url, *inner.span()))
        decoded = "".join(unquote(each[0]) for each in letters)
        for at in (*_secrets(decoded, secret_key), *_encoded_secrets(decoded, secret_key, depth - 1)):
            yield from range(*letters[at].span())
