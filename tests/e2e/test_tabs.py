"""The panel shows the tab in front, or says whose list it shows."""

import pytest

from e2e.chat import BLACK, GREEN, URL, expect, expect_state, exported, thread
from e2e.checking import ALL_SITES, FERRY, NEWS, answer, button
from loopback import article, redirect

ELSEWHERE = "http://chat.example/answer"


def open_source(web, url=NEWS):
    web.site.routes |= {"/news": article(FERRY), "/answer": article("Another answer.")}
    panel = web.show(answer((FERRY, url)))
    with web.driver.context.expect_page() as opened:
        panel.locator("a.address").click()
    expect(opened.value.locator("article")).to_contain_text(FERRY)
    opened.value.wait_for_load_state()
    return panel, opened.value


def expect_lent(panel):
    expect(panel.locator(".source-tab")).to_contain_text("This list is of another tab")
    expect(panel.locator(".claim-text")).to_have_text([FERRY])


def expect_invitation(panel):
    expect_state(panel, "needs-click")
    expect(button(panel, "Export JSON")).to_have_count(0)
    expect(panel.locator(".source-tab")).to_have_count(0)


@pytest.mark.parametrize("origins", [(), ALL_SITES], ids=["no access", "all sites"])
@pytest.mark.thorough
def test_a_source_tab_that_moves_on_gives_the_list_back(web, origins):
    if origins:
        web.grant(*origins)
    panel, source = open_source(web)
    source.goto(ELSEWHERE)
    expect_invitation(panel)
    source.go_back(wait_until="commit")
    expect_invitation(panel)
    button(panel, "Show the list again").click()
    expect_lent(panel)
    source.go_forward(wait_until="commit")
    expect_invitation(panel)
    web.page.bring_to_front()
    expect_state(panel, "listed")
    expect(panel.locator(".source-tab")).to_have_count(0)


def test_a_source_tab_that_moves_on_in_place_gives_the_list_back(web):
    web.grant(*ALL_SITES)
    web.site.routes["/news?utm_source=chatgpt.com"] = article(FERRY)
    panel, source = open_source(web, f"{NEWS}?utm_source=chatgpt.com")
    source.evaluate("history.replaceState(null, '', '/news#top')")
    source.reload()
    expect_lent(panel)
    source.evaluate("history.pushState(null, '', '/answer')")
    expect_invitation(panel)


def test_an_unseen_move_in_place_gives_the_list_back_once_the_source_has_settled(web):
    panel, source = open_source(web)
    source.evaluate("setInterval(() => history.pushState(null, '', `/${Math.random()}`), 200)")
    expect_invitation(panel)


def test_the_list_stays_through_the_redirects_of_the_source_itself(web):
    web.site.routes["/old"] = redirect("http://port.example/news")
    panel, _ = open_source(web, "http://harbour.example/old")
    expect_lent(panel)
    button(panel, "Go to it").click()
    expect(panel.locator(".source-tab")).to_have_count(0)
    expect_state(panel, "listed")


def test_the_list_leaves_a_source_when_the_answer_is_left(web):
    panel, _ = open_source(web)
    web.page.evaluate("(html) => { history.pushState(null, '', '/c/black'); document.body.innerHTML = html }", BLACK)
    expect_invitation(panel)
    expect(button(panel, "Show the list again")).to_have_count(0)


def test_the_list_leaves_a_source_when_the_answer_goes_to_another_window(web):
    panel, _ = open_source(web)
    [tab] = [each for each in web.driver.background.evaluate("chrome.tabs.query({})") if each.get("url") == URL]
    web.driver.background.evaluate("(tabId) => chrome.windows.create({tabId})", tab["id"])
    expect_invitation(panel)


def reopen_without_a_press(driver):
    """As from the browser's own menu: the panel's page starts anew, and nothing is pressed."""
    driver.panel.reload()
    return driver.panel


def test_a_reopened_panel_shows_the_tab_in_front_and_not_the_last_press(web):
    other = web.driver.open(f"{URL}-black", thread(BLACK))
    web.driver.read(other)
    web.show(answer((FERRY, NEWS)))
    other.bring_to_front()
    panel = reopen_without_a_press(web.driver)
    expect(panel.locator("main[aria-busy=false] .claim-text")).to_have_text(["Black tea takes a full boil."])
    assert exported(panel)["origin"]["url"] == other.url


def test_a_press_is_not_replayed_on_the_next_page_of_its_tab(web):
    web.show(answer((FERRY, NEWS)))
    web.page.goto("https://claude.ai/chat/1")
    expect_invitation(reopen_without_a_press(web.driver))


def test_a_press_that_arrives_after_a_switch_does_not_take_the_panel(web):
    panel = web.show(answer((FERRY, NEWS)))
    [pressed] = web.driver.background.evaluate("chrome.tabs.query({active: true})")
    web.driver.open(f"{URL}-black", thread(BLACK))
    expect_invitation(panel)
    press = {f"press:{pressed['windowId']}": {"tabId": pressed["id"], "at": "2026-12-01T10:00:00.000Z"}}
    panel.evaluate("(press) => chrome.storage.session.set(press)", press)
    panel.evaluate("chrome.storage.session.getKeys()")
    expect_invitation(panel)


def test_a_press_works_after_the_background_script_was_stopped(driver):
    page = driver.open(URL, thread(GREEN))
    session = driver.context.new_cdp_session(page)
    session.send("ServiceWorker.enable")
    session.send("ServiceWorker.stopAllWorkers")
    assert driver.background.evaluate("chrome.runtime.id") == driver.extension_id
    expect(driver.read(page).locator(".totals")).to_contain_text("4 citations")
