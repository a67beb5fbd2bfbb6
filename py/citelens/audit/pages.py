"""What an audit keeps of a response. The hosts only fetch and parse, as they do for a check."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from datetime import date
from typing import Any

from citelens import sites, urls
from citelens.audit.dates import Dated, file_date, page_date
from citelens.audit.main_text import main_part, text_of
from citelens.audit.structured import offered_price
from citelens.checking.documents import Document, clean_line
from citelens.checking.visits import Response, examine
from citelens.readers.pages.tree import Node, Page
from citelens.readers.references import tidy

_MARKDOWN_LINK = re.compile(r"(!?)\[([^\[\]\n]{0,300})\]\(([^\s()]{1,2000})[^()\n]{0,200}\)")
_MARKDOWN_HEADING = re.compile(r"#{1,6} +")
_TABLE_RULE = re.compile(r"[|: -]+")
_PAID_LINK = re.compile(r"sponsored|ugc", re.IGNORECASE)


@dataclass(frozen=True)
class Content:
    """A page's own part. `links` are its text and address for each link to another site, in the text's order."""

    document: Document
    headings: tuple[str, ...] = ()
    links: tuple[tuple[str, str], ...] = ()
    dated: Dated | None = None
    listed_price: str | None = None
    canonical: str | None = None


@dataclass(frozen=True)
class Read:
    """An attempt to read a page, with a check's statuses. `url` is where it ended."""

    status: str
    detail: str | None = None
    url: str | None = None
    content: Content | None = None

    def to_dict(self) -> dict[str, Any]:
        held = asdict(replace(self, content=None))
        if self.content:
            document = self.content.document
            held["content"] = asdict(self.content) | {"document": [document.text, document.title, document.pages]}
        return held


def read_from_dict(held: Mapping[str, Any]) -> Read:
    if not (content := held["content"]):
        return Read(**held)
    text, title, pages = content["document"]
    rebuilt = {
        "document": Document(text, title, tuple(pages)),
        "headings": tuple(content["headings"]),
        "links": tuple(map(tuple, content["links"])),
        "dated": content["dated"] and Dated(**content["dated"]),
    }
    return Read(**{**held, "content": Content(**content | rebuilt)})


def read_page(response: Response, page: Page | None = None) -> Read:
    """`page` is the capture, by `plan.PLAN`, of what `visits.html_of` gives for the response."""
    fetched = examine(response, page)
    url, today = response.final_url or response.url or None, date.fromisoformat(response.at[:10])
    if fetched.document is None:
        return Read(fetched.visit.status, fetched.visit.detail, url)
    content = _of_page(page, url, today) if page else _of_file(fetched.document, response.body, url, today)
    if not content.document.text:
        return Read("unsupported", "The page has no text apart from its menus and links.", url)
    return Read(fetched.visit.status, fetched.visit.detail, url, content)


def _of_page(page: Page, url: str | None, today: date) -> Content:
    part = main_part(page)
    document = text_of(part, page.title)
    metas = {node.get("property"): node.get("content") for node in page.root.having("meta")}
    stated = (*(node.get("href") for node in page.root.having("canonical")), metas.get("og:url"))
    canonical = next((each for each in stated if each and urls.split(each)), None)
    amount, currency = metas.get("product:price:amount"), metas.get("product:price:currency") or ""
    own = {_site(each) for each in (url, canonical) if each} or _home_site(page.root)
    headings = (clean_line(node.text()) for node in part.descendants() if node.tag in ("h1", "h2", "h3"))
    return Content(
        document,
        tuple(filter(None, headings)),
        tuple((text, href) for text, href in _links(part) if _site(href) not in own),
        page_date(page, part, document, today),
        tidy(offered_price(page.scripts) or (amount and f"{amount} {currency}"[:40])),
        canonical,
    )


def _links(part: Node) -> Iterator[tuple[str, str]]:
    for node in part.descendants():
        href = (node.get("href") or "").strip() if node.tag == "a" else ""
        href = f"https:{href}" if href.startswith("//") else href
        if urls.split(href) and not _PAID_LINK.search(node.get("rel") or "") and (text := clean_line(node.text())):
            yield text, href


def _site(url: str) -> str:
    return sites.site(urls.host(url) or "")


def _home_site(root: Node) -> set[str]:
    """A file that states no address belongs to the site that its menus link to most."""
    menus = Counter(_site(href) for node in root.all("furniture") for _, href in _links(node))
    return {site for site, count in menus.most_common(1) if count > 2}


def _of_file(document: Document, data: bytes, url: str | None, today: date) -> Content:
    if document.pages:
        return Content(document, dated=file_date(document, data, today))
    content = _of_markdown(document.text)
    links = tuple((text, href) for text, href in content.links if not url or _site(href) != _site(url))
    return replace(content, links=links, dated=file_date(content.document, data, today))


def _of_markdown(text: str) -> Content:
    """A draft is often Markdown, whose marks are not its words. Plain text passes unchanged."""
    links = [(clean_line(each[2]), each[3]) for each in _MARKDOWN_LINK.finditer(text) if not each[1]]
    lines, headings = [], []
    for line in _MARKDOWN_LINK.sub(lambda each: "" if each[1] else each[2], text).replace("**", "").split("\n"):
        if mark := _MARKDOWN_HEADING.match(line):
            headings.append(line := line[mark.end() :])
        if not _TABLE_RULE.fullmatch(line):
            lines.append(clean_line(line.replace("|", "\t") if line.startswith("|") else line))
    document = Document("\n".join(filter(None, lines)), headings[0] if headings else None)
    return Content(document, tuple(headings), tuple(each for each in links if each[0] and urls.split(each[1])))
