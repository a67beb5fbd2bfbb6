"""Read the rest in tabs, and supplying a source. Every address, the private ones too, is the test's own server."""

import pytest

from e2e.chat import expect, exported, until
from e2e.checking import BOARD, BOAT, FERRY, answer, button, citations, expect_read, statuses
from e2e.tab_sites import SAID, TIDES, behind_a_check, drawn, for_members, leaving_for, video
from loopback import pdf, redirect

DRAWN, MEMBERS, WALL = "http://harbour.example/news", "http://yard.example/boats", "http://tides.example/march"
RULES = "chrome.declarativeNetRequest.getSessionRules()"


def open_tabs(web):
    return web.driver.background.evaluate("chrome.tabs.query({}).then((tabs) => tabs.map((tab) => tab.url ?? ''))")


def expect_tabs(web, before, *more):
    assert until(web.page, lambda: open_tabs(web) == [*before, *more])


def read_in_tabs(panel, count):
    button(panel, "Read the rest in tabs").click()
    expect(panel.locator(".consent")).to_contain_text("ordinary visits, with your cookies")
    button(panel, f"Open {count} tabs").click()


def verdicts(panel):
    return [each["check"]["verdict"] for each in citations(panel)]


def test_a_drawn_page_and_a_signed_in_one_are_judged_and_a_wall_is_handed_over(web):
    web.site.routes = {
        "/news": drawn(FERRY),
        "/boats": lambda request: for_members(request.headers["Cookie"]),
        **dict.fromkeys(("/march", "/march?"), lambda request: behind_a_check(request.headers["Cookie"])),
    }
    web.driver.context.add_cookies([{"name": "member", "value": "1", "url": MEMBERS}])
    panel = web.checked(answer((FERRY, DRAWN), (BOAT, MEMBERS), (TIDES, WALL)))
    assert verdicts(panel) == ["unreadable"] * 3
    before = open_tabs(web)

    read_in_tabs(panel, 3)
    expect_read(panel, 2, 3)
    assert verdicts(panel) == ["supported", "supported", "unreadable"]
    assert "Tolliver" not in str(exported(panel))
    expect(panel.locator(".waiting")).to_contain_text("tides.example: The site showed a robot check")
    expect_tabs(web, before, WALL)
    assert "/touched" not in web.site.paths()

    [wall] = [page for page in web.driver.context.pages if page.url == WALL]
    with wall.expect_navigation():
        button(panel, "Go to tab").click()
    button(panel, "Use this tab").click()
    expect(panel.get_by_role("alert")).to_contain_text("This may not be the cited page.")
    button(wall, "I am a person").click()
    expect(wall.locator("article")).to_contain_text(TIDES)
    button(panel, "Use this tab").click()
    expect(panel.locator(".passage blockquote")).to_have_text([FERRY, BOAT, TIDES])
    expect(panel.locator(".waiting, .supplying")).to_have_count(0)
    expect_tabs(web, before, f"{WALL}?")

    button(panel, "Take this text back").nth(1).click()
    expect(panel.locator(".passage blockquote")).to_have_text([FERRY, TIDES])
    assert verdicts(panel) == ["supported", "unreadable", "supported"]


def test_tabs_give_a_transcript_and_a_members_file_and_reach_no_private_address(web):
    def for_a_member(reply):
        return lambda request: reply if request.headers["Cookie"] else (403, {}, b"")

    web.site.routes = {
        "/watch?v=isle42": video("The old lighthouse was", "switched off in 1987."),
        "/minutes.pdf": for_a_member((200, {"Content-Type": "application/pdf"}, pdf([BOARD]))),
        "/header": for_a_member(redirect("http://printer.lan/secret")),
        "/script": leaving_for(web.site.url("/secret")),
        "/secret": drawn(FERRY),
        "/staff": (401, {"WWW-Authenticate": "Basic"}, b""),
    }
    names = ("films.example/watch?v=isle42", "board.example/minutes.pdf", "board.example/header", "inn.example/script")
    film, minutes, *inward = (f"http://{name}" for name in names)
    staff = "http://office.example/staff"
    web.driver.context.add_cookies([{"name": "member", "value": "1", "url": minutes}])
    panel = web.checked(answer((SAID, film), (BOARD, minutes), (FERRY, *inward, staff)))
    before = open_tabs(web)
    read_in_tabs(panel, 5)
    expect_read(panel, 2, 5)
    assert statuses(panel) == ["ok", "ok", "refused", "refused", "blocked"]
    expect(panel.locator(".passage blockquote")).to_have_text([SAID, BOARD])
    assert "/secret" not in web.site.paths()
    button(panel, "Skip office.example").click()
    expect_tabs(web, before)


@pytest.mark.thorough
def test_three_tabs_are_open_at_once_and_none_outlasts_a_cancel_or_the_panel(web):
    web.site.routes["/news"] = "<title>Harbour news</title><progress></progress><script>0</script>"
    addresses = [f"http://isle{n}.example/news" for n in range(5)]
    panel = web.checked(answer((FERRY, *addresses)))
    before = open_tabs(web)
    for end in (button(panel, "Cancel").click, web.driver.close_panel):
        read_in_tabs(panel, 5)
        until(web.page, lambda: sorted(open_tabs(web)[len(before) :]) == addresses[:3])
        expect(panel.locator("body")).to_contain_text("Visited 0 of 5 sources")
        end()
        expect_tabs(web, before)
    until(web.page, lambda: "tabIds" not in str(web.driver.background.evaluate(RULES)))
