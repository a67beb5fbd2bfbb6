"""Read the rest in tabs, in Firefox. Every host, the private one too, is played by the loopback proxy."""

import pytest

from e2e.chat import URL
from e2e.checking import BOARD, BOAT, FERRY, answer
from e2e.tab_sites import SAID, behind_a_check, drawn, for_members, video
from firefox.driver import eventually
from firefox.test_check import statuses, to
from loopback import article

pytestmark = pytest.mark.thorough


def test_the_rest_is_read_in_tabs_and_a_wall_is_handed_over(firefox):
    story, members, wall, film, inward = addresses = [
        f"https://{host}.example/watch?v=isle42" for host in ("story", "members", "wall", "film", "inward")
    ]
    firefox.proxy.hosts |= {"printer.lan", *(each.split("/")[2] for each in addresses)}
    firefox.sites.pages |= {
        story: drawn(FERRY),
        members: lambda request: request.send(for_members(request.headers["cookie"])),
        "https://members.example/": lambda request: request.send("Welcome.", **{"set-cookie": "member=1"}),
        wall: behind_a_check(None),
        film: video(SAID),
        inward: to("https://printer.lan/secret"),
    }
    firefox.open("https://members.example/")
    firefox.open(URL, answer((FERRY, story), (BOAT, members), (BOARD, wall), (SAID, film), (FERRY, inward)))
    firefox.read()
    count_tabs = "return gBrowser.tabs.length"
    before = firefox.in_window(count_tabs)
    firefox.click_button("Check sources")
    firefox.click_button("Allow all sites")
    firefox.allow()
    firefox.click_button("Read the rest in tabs")
    firefox.click_button("Open 5 tabs")
    assert eventually(lambda: "in tabs." in "".join(firefox.texts(".outcome")))
    assert statuses(firefox) == ["ok", "ok", "blocked", "ok", "unreachable"]
    assert firefox.texts(".passage blockquote") == [FERRY, BOAT, SAID]
    assert firefox.texts(".waiting bdi") == ["wall.example"]
    assert eventually(lambda: firefox.in_window(count_tabs) == before + 1)
    assert not [each for each in firefox.sites.seen if "printer.lan" in each.url or "touched" in each.url]

    firefox.sites.pages[wall] = article(BOARD)
    firefox.click_button("Go to tab")
    assert eventually(lambda: firefox.in_window("return gBrowser.selectedTab.label") == "Harbour news")
    firefox.click_button("Use this tab")
    assert eventually(lambda: firefox.texts(".passage blockquote") == [FERRY, BOAT, BOARD, SAID])
