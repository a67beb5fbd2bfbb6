"""Find the links and numeric markers of Markdown, HTML or plain text, in time linear in its length.

A standard Markdown parser gives no offsets, and loses the middle one of `[1][2][3]`.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from citelens.addresses.written import bare_url_end, is_web, unescape
from citelens.readers.text.verbatim import masked, verbatim_spans
from citelens.record.kinds import Form
from citelens.text.sentences import Span

__all__ = ["Link", "Marker", "Scan", "find_links", "find_markers", "label_number", "masked", "scan", "verbatim_spans"]

_TOKEN = re.compile(
    r"\\[\\\[\]<!]|!?\[|\]|\n[ \t\r]*+(?=\n)|<(?:a|img)\s|<https?://|(?<![A-Za-z0-9])https?://", re.IGNORECASE
)
_IN_PARENTHESES = r"\((?:\\.|[^\s()\\]|\([^\s()]*+\))*+\)"
_DESTINATION = re.compile(
    rf"\(\s{{0,9}}+(?:<(?P<angled>[^<>\n]*+)>|(?P<plain>(?:\\.|[^\s()\\]|{_IN_PARENTHESES})*+))"
    r"(?:\s{1,9}+(?:\"(?P<title>(?:(?!\]\()[^\n]){0,1000}?)\"|'(?P<single>[^'\n]{0,1000}+)'))?\s{0,9}+\)"
)
# Not Markdown, but engines write it: a file name with spaces, or a text fragment with an odd bracket.
_LOOSE_DESTINATION = re.compile(
    r"\((https?://[^\s()#]++#:~:text=[^\s)\]]*+|https?://[^\s()/]++/[^()\[\]\"\n]{1,300}?\.[a-z]{3,4})\)"
)
_LOOKS_LIKE_TARGET = re.compile(r"$|[#/]|[A-Za-z][\w+.-]*+:|[^.]*+\.[A-Za-z/.]|[\w-]++/[A-Za-z]")
_AUTOLINK = re.compile(r"<(https?://[^\s<>\x00]++)>", re.IGNORECASE)
_ATTRIBUTES = r"(?:\"[^\"<]*+\"|'[^'<]*+'|[^<>])*+"
_ANCHOR = re.compile(rf"<a\s({_ATTRIBUTES})>(?:((?:[^<]++|<(?!/?a[\s>]))*+)</a\s*+>)?", re.IGNORECASE)
_IMAGE_TAG = re.compile(rf"<img\s({_ATTRIBUTES})>", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"([\w:-]++)(?:\s*+=\s*+(?:\"([^\"]*+)\"|'([^']*+)'|(\S++)))?")
_TAG = re.compile(r"</?[A-Za-z][^<>]*+>|!\[[^\[\]]*+\]\([^()]*+\)")
_LABEL_NUMBER = re.compile(r"\^?([0-9]{1,3})\^?|\[\^?([0-9]{1,4})\^?\]|\(([0-9]{1,3})\)|【([0-9]{1,3})】")
SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁽⁾", "0123456789()")

_KIND = (
    r"(?:web|page|news|post|video|image|chart|file|code|memory|cite|citation|reference|sources?|doc"
    r"|attached_file|code_file|generated_image|conversation_history)(?::\s?|\s(?:(?<=source\s)|(?<=sources\s))|(?<=doc))"
)
_PAGE = r",?\s(?:pp?\.?|pages?)\s?\d{1,4}+(?:\s?[-–]\s?\d{1,4}+)?"
_PAGES = re.compile(_PAGE, re.IGNORECASE)
# After "pp. 3", a comma brings another page and not another source.
_ITEM = rf"\d{{1,3}}(?:\s?\\?[-–—~]\s?\d{{1,3}})?(?:{_PAGE}(?=[;\\\])】］]))?"
_SEPARATOR = r"(?:,?\s(?:and|&)\s|\s?[,，、;]\s{0,2})"
_MARKER = re.compile(
    r"(?:\\?\[|[【［]|(?P<round>\()(?=sources?:?\s))"
    rf"(?P<double>\[)?(?P<prefix>\^(?:\d{{1,3}}\\?_)?|{_KIND})?"
    rf"(?P<items>{_ITEM}(?:{_SEPARATOR}(?:(?P=prefix))?{_ITEM}){{0,60}})"
    r"\^?(?(double)\])(?(round)\)|(?:\\?\]|[】］]))",
    re.IGNORECASE,
)
_RANGE = re.compile(r"(\d+)(?:\s?\\?[-–—~]\s?(\d+))?")
_WIDEST_RANGE = 50


@dataclass(frozen=True)
class Link:
    """`text[start:end]` is the whole link and `label_span` its visible part, which for a bare URL is the address.

    `url` is unescaped, and can be relative or of any scheme: test `is_source` before citing it.
    """

    start: int
    end: int
    url: str
    form: Form
    label_span: Span
    label: str | None = None
    title: str | None = None
    is_image: bool = False

    @property
    def is_source(self) -> bool:
        return not self.is_image and is_web(self.url)

    @property
    def marker(self) -> int | None:
        return label_number(self.label)


@dataclass(frozen=True)
class Marker:
    """`[1]`, `[1, 2]` or `[1-3]`, a range spelled out in `numbers`. `prefix` is "", "^", "^2_" or such as "web:"."""

    start: int
    end: int
    numbers: tuple[int, ...]
    prefix: str = ""


@dataclass(frozen=True)
class Scan:
    """Each list is in order. No link or marker is inside code or maths, and no marker is inside a link."""

    verbatim: list[Span]
    links: list[Link]
    markers: list[Marker]


def scan(text: str) -> Scan:
    verbatim = verbatim_spans(text)
    links = find_links(text, verbatim)
    outside_links = masked(text, ((link.start, link.end) for link in links))
    return Scan(verbatim, links, find_markers(outside_links, verbatim))


def find_links(text: str, skip: Sequence[Span] = ()) -> list[Link]:
    """Links and images outside `skip`, in order and disjoint: an address inside a link is not found again."""
    visible = masked(text, skip)
    links: list[Link] = []
    brackets: list[Span] = []
    at = 0
    while token := _TOKEN.search(visible, at):
        mark, start, at = token[0].lower(), token.start(), token.end()
        link = None
        if mark in ("[", "!["):
            brackets.append(token.span())
        elif mark[0] == "\n":
            brackets.clear()
        elif mark == "]":
            link = _markdown_link(text, brackets.pop(), start) if brackets else None
            if link and not link.is_image:
                brackets.clear()  # links do not nest
        elif mark[0] == "<":
            link = _autolink(visible, start) if mark[1] == "h" else _tag(text, start)
            at = start + 1
        elif mark[0] == "h":
            end = bare_url_end(visible, start)
            url, at = unescape(text[start:end]), max(at, end)
            link = Link(start, end, url, "bare_url", (start, end)) if is_web(url) else None
        if link:
            while links and links[-1].start >= link.start:
                links.pop()
            links.append(link)
            at = link.end
            if link.is_image and len(brackets) > 1:
                del brackets[:-1]  # only the nearest bracket can make a link of an image
    return links


def find_markers(text: str, skip: Sequence[Span] = ()) -> list[Marker]:
    """Bracketed numbers outside `skip`, which should cover links too. Years, `[0]` and `[0, 1]` are not markers."""
    markers = []
    for found in _MARKER.finditer(masked(text, skip)):
        written = found["prefix"] or ""
        prefix = written.replace("\\", "").lower()
        if prefix[:1].isalpha():
            prefix = prefix.rstrip().rstrip(":").replace("sources", "source") + ":"
        numbers = tuple(_numbers(_PAGES.sub("", found["items"].replace(written, "") if written else found["items"])))
        if numbers and -1 not in numbers and (prefix or 0 not in numbers):
            markers.append(Marker(found.start(), found.end(), numbers, prefix))
    return markers


def label_number(label: str | None) -> int | None:
    """The number of a label such as `1`, `[1]`, `[^1]`, `(1)` or `¹`."""
    found = _LABEL_NUMBER.fullmatch(label.translate(SUPERSCRIPTS)) if label and len(label) < 9 else None
    return int(found[found.lastindex or 0]) if found else None


def plain_label(words: str) -> str | None:
    """A label on one line, without tags, images, escapes or the emphasis around it."""
    return " ".join(unescape(_TAG.sub("", words).strip().strip("*`")).split()) or None


def _numbers(items: str) -> Iterator[int]:
    """Yields -1 for a range that no engine would cite, such as a score or a span of pages."""
    for first, last in _RANGE.findall(items):
        low, high = int(first), int(last or first)
        yield from range(low, high + 1) if 0 <= high - low <= _WIDEST_RANGE else (-1,)


def _markdown_link(text: str, opener: Span, close: int) -> Link | None:
    title = None
    if found := _DESTINATION.match(text, close + 1):
        url, title = found["angled"] or found["plain"] or "", found["title"] or found["single"]
    elif found := _LOOSE_DESTINATION.match(text, close + 1):
        url = found[1]
    if not found or not _LOOKS_LIKE_TARGET.match(url):
        return None
    start, inside = opener
    label = plain_label(text[inside:close])
    # "Wow![1](…)" is an exclamation and a marker, and "so![Title](…)" an exclamation and a link.
    is_image = inside - start == 2 and label_number(label) is None and not text[start - 1 : start].isalnum()
    return Link(
        start if is_image else inside - 1,
        found.end(),
        unescape(url).strip().replace(" ", "%20"),
        "markdown_link",
        (inside, close),
        label,
        title and unescape(title),
        is_image,
    )


def _autolink(text: str, start: int) -> Link | None:
    found = _AUTOLINK.match(text, start)
    if not found or not is_web(found[1]):
        return None
    return Link(start, found.end(), unescape(found[1]), "bare_url", found.span(1))


def _tag(text: str, start: int) -> Link | None:
    found = _ANCHOR.match(text, start) or _IMAGE_TAG.match(text, start)
    if not found:
        return None
    values = {name.lower(): "".join(value) for name, *value in reversed(_ATTRIBUTE.findall(found[1]))}
    is_image = found.re is _IMAGE_TAG
    url = values.get("src" if is_image else "href")
    if url is None:
        return None
    inside = found.span(2) if not is_image and found[2] is not None else (found.end(), found.end())
    label = plain_label(values.get("alt", "") if is_image else text[inside[0] : inside[1]])
    title = unescape(values.get("title", "")) or None
    return Link(start, found.end(), unescape(url).strip(), "html_anchor", inside, label, title, is_image)
