"""Selecting on a page, copying with the real clipboard, and pasting on the panel."""

import pytest

import citelens
import corpus
import saved_pages
from citelens.native.capture import capture
from citelens.readers.pages import PLANS
from citelens.record import counts_as_citation
from citelens.record.stored import record_from_dict
from citelens_build.driver import SETTLED
from e2e.chat import GREEN, URL, expect, expect_state, exported, thread
from e2e.library import expect_accessible

OWN = ["chatgpt/classic", "claude/research-report", "perplexity/numbered", "gemini/report", "copilot/bing"]
REAL = [
    *("chatgpt/2026-07-ko-grouped", "claude/2026-01-ja-research-artifact", "perplexity/2026-08-headphones-trimmed"),
    *("google-ai-overview/2026-02-bananas", "gemini/2026-01-deep-research-ja", "copilot/2025-07-bing-quantum"),
]
SHARE_LINK = "https://chatgpt.com/share/6a1b"
# From the first to the last word of the first block that holds a chip.
SELECT_BLOCK = """(chip) => {
  const found = [...document.querySelectorAll(chip)].find((each) => each.checkVisibility());
  if (found) getSelection().selectAllChildren(found.parentElement.closest("p, li, td, div"));
  return Boolean(found);
}"""


@pytest.fixture
def panel(driver):
    return driver.read(driver.open("https://blank.example/", "<p>Nothing</p>"))


def copy(page):
    page.keyboard.press("ControlOrMeta+C")


def copy_all(page):
    page.keyboard.press("ControlOrMeta+A")
    copy(page)


def paste(panel):
    panel.locator("h1").click()
    panel.keyboard.press("ControlOrMeta+V")
    expect(panel.locator(".titles p")).to_have_text("Pasted text")
    panel.wait_for_selector(SETTLED)


def pasted(panel):
    paste(panel)
    record = record_from_dict(exported(panel))
    expect(panel.locator("main")).to_contain_text("Press the Citelens button on the page itself")
    panel.get_by_label("Back to the page").click()
    return record


def cited(record):
    """Sources, since a browser respells an address as it copies."""
    every = (citation for answer in record.answers for citation in answer.citations)
    return [citation.source for citation in every if counts_as_citation(citation, record.origin) and citation.url]


def check_page(driver, panel, path, url):
    html = path.read_text("utf-8")
    pressed, plan = cited(citelens.read(path, url)), capture(html, url).plan
    page = driver.open(url, html)
    copy_all(page)
    whole = cited(pasted(panel))
    if plan == "google":  # its sources are in comments and scripts
        assert set(whole) <= set(pressed)
        return
    # A selection ends with its last word, so a wordless chip after that is lost.
    assert whole == pressed or (whole == pressed[:-1] and "trimmed" in path.name)
    if page.evaluate(SELECT_BLOCK, next(each for each in PLANS if each.name == plan).regions["chip"]):
        copy(page)
        part = pasted(panel)
        assert set(cited(part)) <= set(pressed)
        assert cited(part) or plan == "gemini"  # its footnotes point at a list further down


@pytest.mark.parametrize("name", corpus.sampled(map(pytest.param, [*OWN, "google/ai-mode"]), every=3))
def test_a_copied_page_gives_what_a_press_gives(driver, panel, name):
    path = saved_pages.FOLDER / f"{name}.html"
    check_page(driver, panel, path, saved_pages.expected(path)["url"])


@corpus.needs_corpus
@pytest.mark.thorough
@pytest.mark.parametrize("name", REAL)
def test_a_copied_real_page(driver, panel, name):
    path = corpus.CORPUS / "pages" / f"{name}.html"
    check_page(driver, panel, path, corpus.labels(path)["url"])


def test_googles_markers_survive_without_their_sources(driver, panel):
    path = saved_pages.FOLDER / "google/comment-records.html"
    copy_all(driver.open(saved_pages.expected(path)["url"], path.read_text("utf-8")))
    paste(panel)
    expect_state(panel, "uncertain")
    expect(panel.locator("main")).to_contain_text("Copying left out the sources behind some markers.")


def test_chips_that_cannot_be_selected_are_not_taken_for_none(driver, panel):
    copy_all(driver.open(URL, thread(GREEN) + "<style>[data-testid*=pill] { user-select: none }</style>"))
    record = pasted(panel)
    assert (cited(record), [gap.kind for gap in record.answers[0].gaps]) == ([], ["copied"])


def test_a_selection_on_another_site_keeps_its_links_and_not_its_code(driver, panel):
    html = '<p>Tea is <a href="https://leaf.example/">a leaf</a>.</p><pre>curl https://api.example/tea</pre>'
    copy_all(driver.open("https://assistant.example/", html))
    panel.get_by_label("Paste or open a file").click()
    panel.keyboard.press("ControlOrMeta+V")
    expect(panel.locator(".claim .address")).to_have_text(["leaf.example"])


@pytest.mark.parametrize("target", ["main", "textarea"])
def test_a_dragged_selection(panel, target):
    make = """(html) => {
      const data = new DataTransfer();
      data.setData("text/html", html);
      data.setData("text/plain", "Tea is a leaf. Leaf");
      return data;
    }"""
    html = 'Tea is a leaf. <a class="group/tag" href="https://leaf.example/">Leaf</a>'
    panel.get_by_label("Paste or open a file").click()
    panel.dispatch_event(target, "drop", {"dataTransfer": panel.evaluate_handle(make, html)})
    expect(panel.locator(".totals")).to_contain_text("1 citation, 1 source, 1 site; copied")


def test_a_share_link_gets_advice_and_stays_in_the_box(driver, panel):
    copy_all(driver.open("https://mail.example/", f'<a href="{SHARE_LINK}">{SHARE_LINK}</a>'))
    paste(panel)
    expect(panel.get_by_role("alert")).to_contain_text("address of a ChatGPT conversation")
    expect(panel.get_by_label("Answer to read")).to_have_value(SHARE_LINK)
    expect_accessible(panel)


def test_refused_text_can_be_mended(panel):
    box, cut = panel.get_by_label("Answer to read"), '{"format": '
    panel.get_by_label("Paste or open a file").click()
    box.fill(cut)
    box.press("ControlOrMeta+Enter")
    expect(panel.get_by_role("alert")).to_contain_text("The JSON is damaged")
    expect(box).to_have_value(cut)
    box.fill("Tea is a leaf [1].\n\n[1] https://leaf.example/")
    box.press("ControlOrMeta+Enter")
    expect(panel.locator(".totals")).to_have_text("1 citation, 1 source, 1 site")


def test_escape_leaves_the_box_and_keeps_its_text(panel):
    box = panel.get_by_label("Answer to read")
    panel.get_by_label("Paste or open a file").click()
    box.fill("Half an answer")
    box.press("Escape")
    expect(box).to_have_count(0)
    panel.get_by_label("Paste or open a file").click()
    expect(box).to_have_value("Half an answer")
    box.clear()
