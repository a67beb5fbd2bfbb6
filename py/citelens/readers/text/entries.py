"""Read one line of a source list."""

import re
from dataclasses import dataclass, field, replace
from typing import Literal

from citelens.addresses import urls
from citelens.addresses.written import is_web, schemeless, unescape
from citelens.readers.references import Reference
from citelens.readers.text.scan import SUPERSCRIPTS, Link, find_links, masked, plain_label
from citelens.readers.text.sources import reference

Style = Literal["definition", "bracket", "number", "row", "bullet"]

_BRACKET = r"(?:\\?\[\[?|[【［])\^?(?:[a-z]{3,8}: ?)?[0-9]{1,3}\^?(?:\]?\\?\]|[】］])"
_HEAD = re.compile(
    r"[ \t>]*+(?P<bullet>[-*+•] ++)?(?:"
    r"\\?\[(?P<name>[^\[\]\n]{1,200}?)\\?\]:"
    rf"|(?:\*\*)?(?P<brackets>(?:{_BRACKET}[ ,]*+)++)(?!\(http)(?:\*\*)?"
    r"|(?:\*\*)?(?P<number>\([0-9]{1,3}\)|[0-9]{1,3}(?:\\?[.)](?![0-9])|[、:](?![0-9])|(?= ++https?:))"
    r"|[¹²³⁴-⁹][⁰¹²³⁴-⁹]{0,2}+)(?:\*\*)?"
    r")?[ \t]*+"
)
_ROW = re.compile(r"\| *+\\?\[?([0-9]{1,3})\\?[\].]? *+\|(.*+)")
_KEY = re.compile(r"(?:((?!web|source|cite)(?<![a-z])[a-z]{3,8}:) ?)?([0-9]++)")
_TARGET = re.compile(r"<?([^\s<>]++)>?(?: ++[\"'(](.*)[\"')])? *+")
_SPACED_ADDRESS = re.compile(r"https?://[^\s/]++/(?:(?! [-–—|] |://).){1,300}\.(?:pdf|html?|docx?|pptx?|aspx?|php)")
# Gemini's "Title, accessed April 25, 2025, url", in any language.
_ACCESSED = re.compile(r"(?:^|, )[^,]{2,40}?(?:, ?)?(?<![0-9])20[0-9]{2}[^,，\x00]{0,24}[,，、] *+\x00++\s*+$")
_ACCESS_WORD = re.compile(
    r"(?i)access|acess|acced|acceso|consult|zugriff|abgerufen|geopend|eri[şs]im|diakses|truy cập|otwierano|"
    r"обращени|доступ|hämtad|访问|檢索|存取|アクセス|액세스|เข้าถึง"
)
_EDGES = " \t\n-–—:|,.;*_<>"
_LINK_ONLY = re.compile(r"[\s*_<(-]*+(?:(?:URL|Link|Source)[*_]*+:[\s*_]*+)?\x00++[\s*_>).]*+", re.IGNORECASE)


@dataclass
class Entry:
    """`keys` are what markers call it, and `words` what follows them, continuation lines included."""

    style: Style
    keys: list[str]
    words: str
    links: list[Link]
    key_links: list[Link] = field(default_factory=list)  # where the numbers are links themselves
    indent: int = 0
    notes_at: int | None = None  # where its sub-items start in `words`

    def extend(self, line: str) -> None:
        self.words += "\n" + line.strip()
        self.links = _web_links(self.words)

    def nest(self, line: str) -> None:
        """Add a line of a sub-item."""
        at = len(self.words) + 1
        self.notes_at = self.notes_at or at
        self.words += "\n" + line.strip()
        self.links += (replace(link, start=link.start + at, end=link.end + at) for link in _web_links(line.strip()))

    def mend_address(self, tail: str) -> None:
        self.words += tail.strip()
        self.links = _web_links(self.words)

    def may_be_group(self) -> bool:
        """With several pages under it and none of its own, it is either one source or a heading over several."""
        return self.notes_at is not None and len(self.links) > 1 and self.links[0].start >= self.notes_at

    def prose(self) -> str:
        """The words with the links masked."""
        return masked(self.words, ((link.start, link.end) for link in self.links))

    def has_address(self) -> bool:
        return bool(self.links or self.key_links)

    def is_address_only(self) -> bool:
        return _LINK_ONLY.fullmatch(self.prose()) is not None

    def ends_in_address(self) -> bool:
        """As in "Title, https://…", the address spelled out."""
        words = self.prose().rstrip("\x00").rstrip()
        label = self.links[-1].label or "http" if self.links else ""
        return words.endswith((",", "，", "、")) and label.startswith("http")

    def access_note(self) -> int | None:
        """Where Gemini's date of access starts."""
        prose = self.prose()
        words = prose.rstrip().rstrip("\x00")
        found = _ACCESSED.search(prose[: len(words) + 1], max(len(words) - 70, 0))
        return found.start() if found and _ACCESS_WORD.search(found[0]) else None

    def references(self) -> list[Reference]:
        """Its source comes first, then any other page that it links to."""
        target = _TARGET.fullmatch(self.words) if self.style == "definition" and self.keys[0][0] != "^" else None
        if target and is_web(url := unescape(target[1])):
            return [reference(url, title=target[2] and unescape(target[2]))]
        # Perplexity leaves the spaces in a file's name as they are.
        if _SPACED_ADDRESS.fullmatch(self.words) and "." not in self.words.split()[0].rpartition("/")[2]:
            return [reference(unescape(self.words).replace(" ", "%20"))]
        if (note := self.access_note()) is not None:
            return [reference(self.links[-1].url, title=plain_label(self.words[:note]))]
        links = self.links or self.key_links[:1]
        if not links:
            title = self._title(None)
            return [Reference(title=title)] if title else []
        if not links[0].is_source:
            return [Reference(title=plain_label(self.words.partition("\n")[0]), file_id=links[0].url.partition("#")[0])]
        main = self.article() or links[0]
        title = self._title(main if self.links else None)
        return [reference(main.url, title=title), *(reference(link.url) for link in links if link is not main)]

    def article(self) -> Link | None:
        """The one page that follows a link to a home page: on the same site, or closing the item after a comma."""
        pages = [link for link in self.links if not urls.is_home(link.url)]
        if len({link.url for link in pages}) != 1 or pages[0] is self.links[0]:
            return None
        home = (urls.host(self.links[0].url) or "").removeprefix("www.")
        closes = pages[-1] is self.links[-1] and self.ends_in_address()
        return pages[0] if closes or urls.is_within(urls.host(pages[0].url) or "", home) else None

    def _title(self, link: Link | None) -> str | None:
        label = link.label if link else None
        if label and " " in label:
            return label
        prose = self.prose()[: self.notes_at]
        lines = (re.sub(r"[(<]?\x00++[)>]?", " ", line).strip(_EDGES) for line in prose.split("\n"))
        title = plain_label(next(filter(None, lines), ""))
        if not title and label and "." not in label and not label.isdigit():
            return label
        return None if title == "undefined" else title


def read_entry(line: str) -> Entry | None:
    """None unless the line is shaped like an item of a list."""
    if row := _ROW.fullmatch(line):
        cells = row[2].replace(" | ", "\n").strip(" |")
        return Entry("row", [str(int(row[1]))], cells, _web_links(cells))
    head = _HEAD.match(line)
    assert head is not None
    words = line[head.end() :].rstrip()
    if name := head["name"]:
        key = definition_key(name)
        target = _TARGET.fullmatch(words)
        if key[0] == "^" or key.isdigit() or (target and ":" in target[1]):
            return Entry("definition", [key], words, _web_links(words))
        return None
    if numbers := head["brackets"] or head["number"]:
        keys = [kind + str(int(number)) for kind, number in _KEY.findall(numbers.translate(SUPERSCRIPTS))]
        return Entry("bracket" if head["brackets"] or numbers[0] == "(" else "number", keys, words, _web_links(words))
    if words.startswith(("[", "<a ")) and (entry := _with_linked_keys(words)):
        return entry
    if head["bullet"] or is_link_line(words):
        return Entry("bullet", [], words, _web_links(words))
    return None


def definition_key(name: str) -> str:
    return " ".join(name.replace("\\", "").lower().split()).removesuffix("^") or name


def is_link_line(line: str) -> bool:
    links = _web_links(line)
    return bool(links) and Entry("bullet", [], line, links).is_address_only()


def _with_linked_keys(words: str) -> Entry | None:
    """Deep research closes with `[1](url) [4](url) Title`, and the page's address on a line of its own."""
    key_links: list[Link] = []
    done = 0
    for link in find_links(words):
        # An upload's address is `file://…`.
        if link.marker is None or "://" not in link.url or words[done : link.start].strip(" ,"):
            break
        key_links.append(link)
        done = link.end
    rest = words[done:].strip()
    if not key_links or not rest.strip(_EDGES):
        return None
    return Entry("bracket", [str(link.marker) for link in key_links], rest, _web_links(rest), key_links)


def _web_links(words: str) -> list[Link]:
    if "://" in words:
        return [link for link in find_links(words) if link.is_source]
    span = schemeless(words) if "/" in words or "www." in words else None
    return [Link(*span, f"https://{unescape(words[slice(*span)])}", "bare_url", span)] if span else []
