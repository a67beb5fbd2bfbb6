"""The first-run page: a packed copy, as from the store, waits for consent, and an unpacked one does not."""

import hashlib
import json
import shutil
import subprocess

import pytest
from playwright.sync_api import expect

from citelens.version import VERSION
from citelens_build.browsers import find_browser, is_root
from citelens_build.driver import export_json
from citelens_build.paths import UNPACKED
from e2e.chat import GREEN, URL, thread, until
from e2e.library import expect_accessible
from e2e.thrifty import launch

GATE = "Promise.all([chrome.action.getPopup({}), chrome.sidePanel.getOptions({}).then(({ path }) => path)])"
# Gives the number of tabs after the event, as if the browser had been running for this many seconds more.
INSTALL = """async ([reason, seconds]) => {
  Date.now = () => new Date().getTime() + 1000 * seconds;
  await Promise.all(chrome.runtime.onInstalled.dispatch({ reason }).results);
  return (await chrome.tabs.query({})).length;
}"""


def eventually(driver, look):
    return until(driver.context.pages[0], look)


def welcome(driver):
    [page] = eventually(driver, lambda: [each for each in driver.context.pages if each.url.endswith("welcome.html")])
    page.wait_for_selector("[data-state]")
    return page


def is_in_front(page):
    return page.evaluate("chrome.tabs.getCurrent()")["active"]


def is_gated(driver):
    popup, panel = driver.background.evaluate(GATE)
    return popup.endswith("welcome.html?popup") and panel == "welcome.html"


@pytest.fixture
def profile_with_packed_copy(tmp_path):
    """Chromium installs the packages that a profile's "External Extensions" lists."""
    folder = shutil.copytree(UNPACKED, tmp_path / "copy", ignore=shutil.ignore_patterns("vendor"))
    flags = [f"--pack-extension={folder}", f"--user-data-dir={tmp_path / 'packer'}", "--headless", "--no-message-box"]
    subprocess.run([find_browser(), *flags, *["--no-sandbox"] * is_root()], check=True, capture_output=True)
    package = folder.with_suffix(".crx")
    key = package.read_bytes().partition(b"\x0a\xa6\x02")[2][:294]  # the header's first field: an RSA key of 2048 bits
    name = "".join(chr(ord("a") + int(digit, 16)) for digit in hashlib.sha256(key).hexdigest()[:32])
    listing = tmp_path / "profile" / "External Extensions" / f"{name}.json"
    listing.parent.mkdir(parents=True)
    listing.write_text(json.dumps({"external_crx": str(package), "external_version": VERSION}))
    return listing.parents[1]


def test_a_packed_copy_reads_nothing_until_the_user_agrees(playwright, profile_with_packed_copy):
    with launch(playwright, None, profile=profile_with_packed_copy) as driver:
        page = welcome(driver)
        assert is_in_front(page)
        page.get_by_role("button", name="Decline").click()
        expect(page.get_by_role("button", name="Remove Citelens")).to_be_focused()
        expect_accessible(page)
        assert is_gated(driver)

    with launch(playwright, None, profile=profile_with_packed_copy) as driver:
        eventually(driver, lambda: is_gated(driver))
        assert [page.url for page in driver.context.pages] == ["about:blank"]
        tab = driver.open(URL, thread(GREEN))
        popup = driver.press(tab)
        expect(popup.get_by_role("heading")).to_have_text(["What Citelens reads, keeps and sends"])
        assert driver.background.evaluate("chrome.storage.session.get()") == {}
        popup.get_by_role("button", name="Agree and turn on").click()
        expect(popup.get_by_text("Citelens is on.")).to_be_focused()
        driver.close_panel()
        assert len(json.loads(export_json(driver.read(tab)))["answers"][0]["citations"]) == 5


@pytest.mark.thorough
def test_an_unpacked_copy_shows_the_page_once_and_does_not_wait(playwright):
    with launch(playwright) as driver:
        driver.read(driver.open(URL, thread(GREEN)))
        driver.close_panel()
        assert driver.background.evaluate(INSTALL, ["update", 60]) == 2
        driver.background.evaluate(INSTALL, ["install", 60])
        page = welcome(driver)
        assert not is_in_front(page)
        assert driver.background.evaluate(GATE) == ["", "panel.html"]
        expect(page.get_by_role("button")).to_have_count(0)
        with driver.context.expect_page() as opened:
            page.get_by_role("link", name="privacy policy").click()
        expect(opened.value.get_by_role("heading", level=1)).to_have_text("Privacy policy")
        for each in (opened.value, page):
            each.bring_to_front()
            each.set_viewport_size({"width": 320, "height": 700})
            assert each.evaluate("document.documentElement.scrollWidth <= innerWidth")
            expect_accessible(each)
        assert driver.background.evaluate(INSTALL, ["install", 60]) == 4

        page.get_by_role("link", name="Try it on a sample").click()
        page.wait_for_url("**/sample.html")
        panel = driver.read(page)
        assert len(json.loads(export_json(panel))["answers"][0]["citations"]) == 10
        panel.locator(".claim-text").first.click()
        expect(page.locator("link[href='highlight.css']")).to_be_attached()
        eventually(driver, lambda: page.evaluate("CSS.highlights.size"))
