"""Opening the page's cards, scrolling through its thread, and putting it back."""

import pytest

from e2e.chat import expect, expect_highlight, exported
from e2e.library import expect_accessible
from e2e.live import cited, expect_outcome, expect_totals, expect_unharmed, from_menu, offer, routes
from e2e.sites import CHATGPT, OTHER, PERPLEXITY
from e2e.threads import Turn, numbered

HARBOUR, STRAIT = Turn("harbour"), Turn("strait", (2,))
REVEAL, WHOLE = "Reveal hidden sources", "Read whole thread"
ON_SCREEN = """() => [...document.querySelectorAll("[data-user-message-bubble], [class='group/query']")]
  .map((prompt) => [prompt.textContent, Math.round(prompt.getBoundingClientRect().top)])
  .filter(([, top]) => top >= 0 && top < innerHeight)"""


def scroll(page, top, prompt):
    page.locator("#scroller").evaluate("(scroller, top) => scroller.scrollTo({top})", top)
    page.get_by_text(prompt).wait_for()


@pytest.mark.parametrize(
    ("url", "options", "found"),
    [
        pytest.param(PERPLEXITY, {}, "5 addresses in 2 cards", id="hover cards"),
        pytest.param(CHATGPT, {"shell": True}, "3 addresses in 2 cards", id="linked chips"),
        pytest.param(CHATGPT, {}, "6 addresses in 3 cards", id="dialogs and the sources panel"),
    ],
)
def test_cards_are_opened_paged_and_closed(live, url, options, found):
    page, panel = live.read(url, [HARBOUR, STRAIT], **options)
    before = exported(panel)
    page.get_by_label("Message").focus()
    offer(panel, REVEAL).click()
    expect_outcome(panel, f"Found {found}.")
    assert cited(panel) == [HARBOUR.urls(), STRAIT.urls()]
    assert "card" in routes(panel)
    assert exported(panel)["answers"][0]["claims"] == before["answers"][0]["claims"]
    expect(offer(panel, REVEAL)).to_have_count(0)
    assert page.evaluate("document.activeElement.ariaLabel") == "Message"
    expect_unharmed(page)
    assert [each.url for each in live.sites.seen if ".example/" in each.url] == []


def test_what_was_revealed_stays_with_its_thread(live):
    page, panel = live.read(PERPLEXITY, [HARBOUR])
    offer(panel, REVEAL).click()
    expect_outcome(panel, "Found 3 addresses")
    panel.get_by_role("button", name="Read the page again").click()
    assert cited(panel) == [HARBOUR.urls()]

    live.driver.close_panel()
    panel = live.driver.read(page)
    assert cited(panel) == [HARBOUR.urls()]

    with page.expect_response("**/rest/thread/*"):
        page.reload()
    panel.get_by_role("button", name=HARBOUR.sentence(0)).click()
    expect_highlight(page, HARBOUR.sentence(0))
    assert cited(panel) == [HARBOUR.urls()]

    # The same words at another address are another thread.
    page.evaluate("history.pushState(null, '', '/search/twin'); dispatchEvent(new PopStateEvent('popstate'))")
    expect(panel.locator(".totals")).to_contain_text("2 more hidden by the page")
    assert routes(panel) == {"page"}


def test_a_card_that_shows_too_few_sources_leaves_the_gap(live):
    page, panel = live.read(PERPLEXITY, [HARBOUR], stuck="site0-0")
    offer(panel, REVEAL).click()
    expect_outcome(panel, "Nothing found. The cards that opened do not match")
    expect(panel.locator(".totals")).to_contain_text("2 more hidden by the page")
    expect_unharmed(page)


def test_a_page_whose_chips_open_nothing_says_so_and_can_be_tried_again(live):
    page, panel = live.read(PERPLEXITY, [Turn("harbour", (3,))])
    page.evaluate("""() => {
      window.deaf = new AbortController();
      for (const type of ["pointerover", "mouseover", "pointermove", "mousemove"])
        addEventListener(type, (event) => event.stopPropagation(), {capture: true, signal: deaf.signal});
    }""")
    offer(panel, REVEAL).click()
    expect_outcome(panel, "Nothing found. No card opened.")
    expect(offer(panel, "Follow Perplexity")).to_be_visible()
    page.evaluate("deaf.abort()")
    offer(panel, REVEAL).click()
    expect_outcome(panel, "Found 3 addresses")


def test_what_was_revealed_goes_when_its_chip_is_reused_for_other_sources(live):
    page, panel = live.read(PERPLEXITY, [Turn("harbour", (3,))])
    offer(panel, REVEAL).click()
    expect_outcome(panel, "Found 3 addresses")
    page.locator(".citation .citation").evaluate("(chip) => (chip.firstChild.data = 'gazette')")
    expect(panel.locator(".totals")).to_contain_text("2 more hidden by the page")
    assert cited(panel) == [[None]]
    expect(panel.locator(".outcome")).to_have_count(0)
    expect(offer(panel, REVEAL)).to_be_visible()


def test_the_list_of_a_virtual_thread_follows_a_new_version_but_not_scrolling(live):
    turns = numbered(13)
    page, panel = live.read(PERPLEXITY, turns, list="virtual")
    page.locator(".prose p").first.evaluate("(claim) => (claim.firstChild.data = 'The ferry has sunk.')")
    first = panel.locator(".claim-text").first
    expect(first).to_have_text("The ferry has sunk.")
    scroll(page, 2000, turns[5].prompt)
    expect(panel.get_by_text("The page shows other answers now")).to_be_visible()
    expect(first).to_have_text("The ferry has sunk.")
    expect_accessible(panel)
    panel.get_by_role("button", name="Read again", exact=True).click()
    expect(panel.get_by_role("button", name=turns[5].sentence(0))).to_be_visible()
    expect(panel.get_by_text("The page shows other answers now")).to_have_count(0)


def start_revealing_many(live, url):
    page, panel = live.read(url, [Turn("harbour", (3,) * 150)])
    offer(panel, REVEAL).click()
    panel.wait_for_selector("progress:not([value='0'])[value]")
    return page, panel


def test_cancelling_keeps_what_was_found_and_closes_the_card(live):
    page, panel = start_revealing_many(live, PERPLEXITY)
    offer(panel, "Cancel").click()
    expect_outcome(panel, "Cancelled. Found")
    [urls] = cited(panel)
    assert (urls[:3], urls[-1]) == (HARBOUR.urls()[:3], None)
    expect(offer(panel, REVEAL)).to_be_visible()
    expect_unharmed(page)


def test_closing_the_panel_midway_puts_the_page_back(live):
    page, _ = start_revealing_many(live, CHATGPT)
    live.driver.close_panel()
    expect_unharmed(page)
    page.wait_for_function("document.activeElement === document.body")


def test_moving_to_another_thread_midway_stops_and_carries_nothing_over(live):
    page, panel = start_revealing_many(live, PERPLEXITY)
    page.get_by_role("button", name="Other thread").dispatch_event("click")
    expect(panel.locator(".claim-text")).to_have_text([OTHER.sentence(0)])
    expect_outcome(panel, "the page moved on")
    assert cited(panel) == [[None]]
    expect_unharmed(page)


@pytest.mark.parametrize(
    ("url", "kind", "start"), [(CHATGPT, "reversed", (-500, 10)), (PERPLEXITY, "virtual", (2000, 5))]
)
def test_a_virtual_thread_is_read_whole_and_put_back(live, url, kind, start):
    turns = numbered(13)
    page = live.open(url, turns, list=kind, props="own")
    scroll(page, start[0], turns[start[1]].prompt)
    panel = live.driver.read(page)
    shown = page.evaluate(ON_SCREEN)
    offer(panel, WHOLE).click()
    expect_outcome(panel, "Read the whole thread: 13 answers.")
    assert (cited(panel), exported(panel)["gaps"]) == ([turn.urls() for turn in turns], [])
    assert page.evaluate(ON_SCREEN) == shown != []

    # Only its number tells this claim from the other of its turn, and one letter from those of other turns.
    panel.get_by_role("button", name=turns[1].sentence(1)).click()
    expect_highlight(page, turns[1].sentence(1))
    panel.get_by_role("button", name="Read the page again").click()
    assert len(cited(panel)) == 13


@pytest.mark.thorough
def test_revealing_reaches_the_turns_that_are_unmounted_again(live):
    turns = numbered(6, sizes=(2,))
    page, panel = live.read(PERPLEXITY, turns, list="virtual", recycle=True)
    # Mounted from its first turn on, this page shows that it has more only by the blank space below.
    assert [gap["kind"] for gap in exported(panel)["gaps"]] == ["partial_thread"]
    from_menu(panel, WHOLE)
    expect_outcome(panel, "Read the whole thread: 6 answers.")
    offer(panel, REVEAL).click()
    expect_outcome(panel, "Found 12 addresses")
    assert cited(panel) == [turn.urls() for turn in turns]
    assert page.locator("#scroller").evaluate("(scroller) => scroller.scrollTop") == 0
    expect_unharmed(page)


def test_an_answer_that_comes_after_the_whole_thread_joins_it(live):
    page, panel = live.read(CHATGPT, numbered(5), list="reversed", props="own")
    offer(panel, WHOLE).click()
    expect_outcome(panel, "5 answers")
    live.sites.go_on.set()
    page.get_by_role("button", name="Send").click()
    page.get_by_text("The tomorrow ferry calls at pier 2").wait_for()
    page.get_by_role("button", name="Send").wait_for()
    panel.get_by_role("button", name="Read the page again").click()
    expect_totals(panel, "24 citations, 24 sources, 5 sites")
    scroll(page, -9000, numbered(5)[1].prompt)
    panel.get_by_role("button", name="Read the page again").click()
    assert len(cited(panel)) == 6


def test_a_cancelled_scroll_keeps_the_gap_and_the_position(live):
    page, panel = live.read(CHATGPT, numbered(26), list="reversed", props="own")
    shown = page.evaluate(ON_SCREEN)
    offer(panel, WHOLE).click()
    expect(panel.locator(".task")).to_contain_text("Loading older turns")
    offer(panel, "Cancel").click()
    expect_outcome(panel, "There may be more.")
    assert [gap["kind"] for gap in exported(panel)["gaps"]] == ["partial_thread"]
    assert page.evaluate(ON_SCREEN) == shown
