"""The sidebar follows the tab in front, and an answer that changes in it."""

import pytest

from e2e.chat import BLACK, GREEN, URL, thread
from firefox.driver import BUTTON, eventually

pytestmark = pytest.mark.thorough

SOURCE, ELSEWHERE = "https://assam.example/", "https://claude.ai/chat/1"
INVITATION = "main[data-state=needs-click]"


def expect_claims(firefox, *claims):
    assert eventually(lambda: firefox.texts("main[aria-busy=false] .claim-text"), [*claims].__eq__) == [*claims]


def badge(firefox):
    return firefox.in_window("return document.querySelector(arguments[0]).getAttribute('badge') ?? ''", BUTTON)


def has_loaded(firefox, url):
    script = "return gBrowser.currentURI.spec === arguments[0] && !gBrowser.selectedTab.hasAttribute('busy')"
    return firefox.in_window(script, url)


def test_a_source_keeps_the_list_until_its_tab_moves_on(firefox):
    firefox.open(URL, thread(BLACK))
    firefox.read()
    firefox.proxy.hosts |= {"assam.example", "claude.ai"}
    firefox.click("a.address")
    assert eventually(lambda: has_loaded(firefox, SOURCE))
    firefox.wait_for(".source-tab")
    expect_claims(firefox, "Black tea takes a full boil.")
    firefox.in_window("openTrustedLinkIn(arguments[0], 'current')", ELSEWHERE)
    firefox.wait_for(INVITATION)


def test_a_sidebar_reopened_from_the_menu_is_about_the_tab_in_front(firefox):
    firefox.open(URL, thread(GREEN))
    firefox.read()
    firefox.open(ELSEWHERE, thread())
    firefox.in_window("window.shown = SidebarController.currentID; SidebarController.hide()")
    firefox.in_window("SidebarController.show(window.shown)")
    firefox.wait_for(INVITATION)


def test_a_changed_answer_is_read_again_or_loses_its_badge(firefox):
    firefox.open(URL, thread(GREEN))
    firefox.read()
    firefox.in_page("document.querySelector('main').innerHTML = arguments[0]", BLACK)
    expect_claims(firefox, "Black tea takes a full boil.")
    assert eventually(lambda: badge(firefox), "1".__eq__) == "1"
    firefox.in_window("SidebarController.hide()")
    firefox.in_page("document.querySelector('main').innerHTML = arguments[0]", GREEN)
    assert eventually(lambda: badge(firefox), "".__eq__) == ""
