"""Each selector must match the same elements in the browser and in the command line's parser."""

import html
import random
import re

import pytest
from selectolax.lexbor import LexborHTMLParser

from citelens.audit import plan as audit
from citelens.readers.live import hooks
from citelens.readers.pages import PLANS

ELEMENTS = 1500
# The parser moves or empties these, so a random page can't hold them.
_UNPLACEABLE = {"html", "head", "body", "script", "noscript", "title", "textarea", "iframe", "template", "svg", "math"}
_ATTRIBUTE = re.compile(r"""\[([\w-]+)(?:[~*^$|]?=(?:"([^"]*)"|'([^']*)'|([^\]\s]+))(?: i)?)?\]""")
_MATCH = """([page, selectors]) => {
  const document = new DOMParser().parseFromString(page, "text/html");
  return selectors.map((selector) => [...document.querySelectorAll(selector)].map((each) => each.getAttribute("n")));
}"""


def alternatives(selector):
    """A list's members, so that none hides behind another that matches the same elements."""
    depth = start = 0
    for at, char in enumerate(f"{selector},"):
        depth += (char in "([") - (char in ")]")
        if char == "," and not depth:
            yield selector[start:at].strip()
            start = at + 1


def page_for(selector):
    """A seeded tree of the tags, classes and attributes that the selector names, and of plain elements between them."""
    attributes = [(found[1], found[2] or found[3] or found[4] or "x") for found in _ATTRIBUTE.finditer(selector)]
    bare = _ATTRIBUTE.sub(" ", selector)
    attributes += [("class", name) for name in re.findall(r"\.([\w-]+)", bare)]
    attributes += [("id", name) for name in re.findall(r"#([\w-]+)", bare)]
    tags = [*sorted(set(re.findall(r"(?<![\w.#:-])[a-z][\w-]*", bare)) - _UNPLACEABLE), "div", "span"]
    chance, pieces, unclosed = random.Random(selector), [], []
    for number in range(ELEMENTS // 10 if len(attributes) + len(tags) < 5 else ELEMENTS):
        while unclosed and chance.random() < len(unclosed) / 9:
            pieces.append(f"</{unclosed.pop()}>")
        own = dict(chance.sample(attributes, min(chance.choice((0, 1, 1, 2, 3)), len(attributes))))
        unclosed.append(chance.choice(tags))
        written = "".join(f' {name}="{html.escape(value)}"' for name, value in own.items())
        pieces.append(f'<{unclosed[-1]} n="{number}"{written}>{chance.choice(("", "text"))}')
    return f"<!doctype html><body>{''.join(pieces)}"


def disagreements(driver, selectors):
    found = []
    for selector in sorted({each for listed in selectors for each in alternatives(listed)}):
        page = page_for(selector)
        [in_browser] = driver.context.pages[0].evaluate(_MATCH, [page, [selector]])
        native = {node.mem_id: node.attributes.get("n") for node in LexborHTMLParser(page).css(selector)}
        if list(native.values()) != in_browser:
            found.append(selector)
    return found


@pytest.mark.parametrize("plan", [*PLANS, audit.PLAN], ids=lambda plan: plan.name)
@pytest.mark.thorough
def test_both_hosts_match_the_same_elements(driver, plan):
    assert (
        disagreements(driver, [plan.detect, *plan.regions.values(), *plan.landmarks.values(), *plan.parts.values()])
        == []
    )


def test_the_comparison_finds_a_form_that_the_hosts_read_differently(driver):
    assert disagreements(driver, [":is(.x, .y) div, .x div"]) == [":is(.x, .y) div"]


def test_the_browser_accepts_the_selectors_that_only_it_uses(driver):
    own = (
        each for site in hooks.LIVE_SITES for each in (site.card, site.pressed, site.sources_button, site.close_button)
    )
    selectors = [*filter(None, own), hooks.LOADING, hooks.PAGER_BUTTON]
    assert driver.context.pages[0].evaluate(_MATCH, ["", selectors]) == [[]] * len(selectors)
