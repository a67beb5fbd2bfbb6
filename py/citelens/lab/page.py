"""The self-contained HTML file around an experiment's results, in the look of the citation report."""

import hashlib
from base64 import b64encode
from collections.abc import Iterable, Sequence
from pkgutil import get_data

from citelens.exporters.report.elements import Content, Markup, markup, tag, words
from citelens.lab.runs import Setup
from citelens.summary import plural

_SHEETS = (("citelens.exporters.report", "report.css"), ("citelens.lab", "lab.css"))


def page(title: str, setup: Setup, *content: Content) -> str:
    style = " ".join(word for sheet in _SHEETS for word in (get_data(*sheet) or b"").decode().split())
    allowed = b64encode(hashlib.sha256(style.encode()).digest()).decode()
    header = tag(
        "header",
        tag("h1", title),
        tag("p.note", words(setup.line()), f" · {plural(setup.calls, 'call')}"),
        (tag("p.warning.gaps", note) for note in setup.notes),
    )
    footer = tag("footer", f"Made with Citelens {setup.citelens}. This file runs no script and loads nothing.")
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'sha256-{allowed}'; base-uri 'none'">
<meta http-equiv="X-DNS-Prefetch-Control" content="off">
<meta name="viewport" content="width=device-width, initial-scale=1">
{tag("title", title)}
<style>{style}</style>
<p class="brand"><b>Citelens</b> Lab</p>
{tag("main", header, content)}
{footer}
</html>
"""


def table(heading: Sequence[Content], rows: Iterable[Sequence[Content]], kind: str = "plain") -> Markup:
    """The first cell of each row names it. A space keeps an empty cell from being left out."""
    head = tag("thead", tag("tr", (tag("th", cell or " ", scope="col") for cell in heading)))
    body = (tag("tr", tag("th", row[0], scope="row"), (tag("td", cell or " ") for cell in row[1:])) for row in rows)
    return tag("div.card.wide", tag(f"table.{kind}", head, tag("tbody", body)), tabindex="0")


def shape(name: str, kind: str, **measures: float | str) -> Markup:
    """An SVG element. The page's policy allows no inline style, so sizes are attributes."""
    attributes = "".join(f' {key}="{markup(str(value))}"' for key, value in measures.items())
    return Markup(f'<{name} class="{kind}"{attributes}/>')
