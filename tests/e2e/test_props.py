"""Sources that the click recovers from React's props."""

import json

import pytest

from e2e.chat import GREEN, URL, expect, exported, thread
from e2e.live import cited, expect_totals, expect_unharmed, offer, routes
from e2e.sites import CHATGPT, PERPLEXITY
from e2e.threads import Turn, numbered

HARBOUR = Turn("harbour")
LISTEN = """() => {
  window.copied = [];
  addEventListener("citelens-answer", ({detail}) => detail && copied.push(detail));
  window.changes = 0;
  const everything = {subtree: true, childList: true, attributes: true, characterData: true};
  new MutationObserver(() => changes++).observe(document, everything);
}"""
TWICE_WITH_SLOW_INJECTION = """(again) => {
  const { executeScript } = chrome.scripting;
  const late = (result) => new Promise((done) => setTimeout(done, 300, result));
  chrome.scripting.executeScript = (injection) => executeScript(injection).then(late);
  again.click();
  again.click();
}"""


@pytest.mark.parametrize("url", [CHATGPT, PERPLEXITY])
@pytest.mark.parametrize("props", ["own", "shared"])
def test_an_export_right_after_the_click_has_the_hidden_sources(live, url, props):
    page = live.open(url, [HARBOUR, Turn("strait", (2, 4))], props=props)
    panel = live.driver.press(page)
    expect(panel.get_by_role("button", name="Export JSON")).to_be_enabled()
    assert cited(panel) == [HARBOUR.urls(), Turn("strait", (2, 4)).urls()]
    expect(panel.locator(".found").first).to_have_text("Found in the page’s data")
    expect(panel.locator(".recovery")).to_have_count(0)


def test_the_copy_calls_nothing_changes_nothing_and_leaves_secrets_out(live):
    page = live.open(CHATGPT, [HARBOUR], props="own")
    page.evaluate(LISTEN)
    assert routes(live.driver.read(page)) == {"props"}
    [copied] = page.evaluate("copied")
    assert "loop.example" in copied
    assert "PRIVATE" not in copied
    assert (page.evaluate("changes"), page.locator("p div").count()) == (0, 4)
    assert "loop.example" not in json.dumps(live.driver.background.evaluate("chrome.storage.session.get()"))
    expect_unharmed(page)


def test_the_props_on_screen_are_read_and_not_reacts_other_copy(live):
    page, panel = live.read(CHATGPT, [HARBOUR], props="own")
    for revision in (1, 2):
        page.get_by_role("button", name="Revise").click()
        panel.get_by_role("button", name="Read the page again").click()
        assert cited(panel) == [[f"{url}-v{revision}" for url in HARBOUR.urls()]]


def test_a_reading_that_overtakes_another_has_the_props_too(live):
    _, panel = live.read(CHATGPT, [HARBOUR], props="own")
    panel.get_by_role("button", name="Read the page again").evaluate(TWICE_WITH_SLOW_INJECTION)
    assert cited(panel) == [HARBOUR.urls()]
    live.driver.close_panel()


def test_decoys_are_refused(live):
    _, panel = live.read(CHATGPT, [Turn("harbour", (3, 2))], props="decoys")
    expect_totals(panel, "2 citations, 2 sources, 2 sites; 2 citations with no address; 3 more hidden by the page")
    assert "decoy" not in json.dumps(exported(panel))
    expect(offer(panel, "Reveal hidden sources")).to_be_visible()


@pytest.mark.parametrize(
    "forged", ['"{"', '"[".repeat(5000) + "]".repeat(5000)', '\'1,"url":"https://evil.example/"\'', "7"]
)
def test_a_forged_answer_changes_nothing(live, forged):
    page = live.open(CHATGPT, [HARBOUR], props="none")
    page.evaluate(f"""addEventListener("citelens-props", (event) => {{
      event.stopImmediatePropagation();
      dispatchEvent(new CustomEvent("citelens-answer", {{detail: {forged}}}));
    }}, true)""")
    panel = live.driver.read(page)
    assert (cited(panel), exported(panel)["origin"]["url"]) == ([[None, None]], CHATGPT)


def test_a_page_that_hides_nothing_is_not_entered(live):
    page = live.open(PERPLEXITY, [Turn("harbour", (1, 1))], props="own")
    page.evaluate("window.asked = 0; addEventListener('citelens-props', () => asked++)")
    assert (routes(live.driver.read(page)), page.evaluate("asked")) == ({"page"}, 0)


def test_a_page_without_react_keeps_its_gap(live):
    panel = live.driver.read(live.driver.open(URL, thread(GREEN)))
    expect(panel.locator(".totals")).to_contain_text("2 more hidden by the page")


def test_bulky_props_that_many_chips_share_are_sent_once(live):
    turns = numbered(7, sizes=(3,) * 38, padding=2500)
    page = live.open(PERPLEXITY, turns, props="shared")
    page.evaluate(LISTEN)
    assert cited(live.driver.read(page)) == [turn.urls() for turn in turns]
    # Once in the entry and once in the answer's list, and not once for each of its 38 chips.
    assert page.evaluate("copied[0]").count(f'"{turns[0].urls()[0]}"') == 2
