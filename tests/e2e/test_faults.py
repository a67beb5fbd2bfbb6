"""A killed worker, a closed tab, navigation, a double click and lost access, in the middle of each kind of action."""

import threading

import pytest

from citelens_build.driver import import_library
from citelens_build.sample_library import export_file
from e2e.chat import expect, expect_state, exported, until
from e2e.checking import (
    ALL_SITES,
    BOARD,
    BOAT,
    FERRY,
    NEWS,
    answer,
    button,
    check,
    citations,
    open_queue,
    open_settings,
    report,
    statuses,
)
from e2e.library import eventually, expect_accessible, go, imported, open_library, save, stored
from e2e.live import expect_outcome, from_menu
from loopback import article, pdf

# The next request of each kind ends the worker that it is for, as the browser does when memory runs out.
# A kind may be followed by a part of the request, since sources arrive in any order.
KILL = """(kinds) => {
  const post = (window.post ??= Worker.prototype.postMessage);
  window.doomed = kinds;
  Worker.prototype.postMessage = function (message, ...rest) {
    const matches = ([kind, part = ""]) => JSON.parse(message.request).kind === kind && message.request.includes(part);
    const index = message.request ? doomed.findIndex((each) => matches(each.split(" "))) : -1;
    if (index < 0) return post.call(this, message, ...rest);
    doomed.splice(index, 1);
    this.terminate();
  };
}"""
# Holds back the next request of a kind, until `release()`.
# Notes that a page has told the panel of a change.
HEAR = """if (location.protocol === "chrome-extension:") {
  const { connect } = chrome.tabs;
  chrome.tabs.connect = (...given) => {
    const port = connect(...given);
    port.onMessage.addListener((message) => void (window.hasMoved ||= "change" in message));
    return port;
  };
}"""
HOLD = """(kind) => {
  const post = Worker.prototype.postMessage;
  Worker.prototype.postMessage = function (message, ...rest) {
    if (!message.request || JSON.parse(message.request).kind !== kind) return post.call(this, message, ...rest);
    Worker.prototype.postMessage = post;
    document.body.dataset.held = kind;
    window.release = () => post.call(this, message, ...rest);
  };
}"""
TIDES, SLOW = "http://harbour.example/tides.pdf", "http://yard.example/slow"


def kill_over(page, *kinds):
    page.evaluate(KILL, list(kinds))


def try_again(page, then):
    button(page, "Try again").first.click()
    expect(page.locator(then).first).to_be_visible()


@pytest.fixture
def gate(web):
    """Every address of yard.example waits for it."""
    opened = threading.Event()
    web.site.routes |= {f"/slow{n}": lambda _: opened.wait(60) and article(BOAT) for n in range(4)}
    web.site.routes["/news"] = article(BOARD, FERRY)
    yield opened
    opened.set()


def test_a_killed_worker_is_never_blamed_on_a_source_and_each_view_can_try_again(web):
    web.site.routes = {"/news": article(FERRY), "/tides.pdf": (200, {}, pdf([BOARD]))}
    panel = web.show(answer((FERRY, NEWS), (BOARD, TIDES)))
    kill_over(panel, "checks.plan")
    button(panel, "Check sources").click()
    expect_outcome(panel, "That failed")
    assert statuses(panel) == [None, None]

    kill_over(panel, "saving.save")
    save(panel, "Could not save.")
    kill_over(panel, "library.prepare")
    button(panel, "Library options").click()
    panel.get_by_role("button", name="Save automatically").click()
    panel.keyboard.press("Escape")
    expect(panel.locator(".save-problem")).to_contain_text("The library was not updated.")
    expect_accessible(panel)
    assert stored(web.driver) == []
    try_again(panel, ".save [data-saved]")

    web.grant(*ALL_SITES)
    web.page.bring_to_front()
    kill_over(panel, "checks.response /news", "checks.response /tides.pdf")  # the panel's worker, and the second one
    check(panel)
    assert (statuses(panel), panel.evaluate("doomed")) == (["ok", "ok"], [])

    report(panel, "Last year's figure")
    eventually(web.driver, lambda found: found[0]["record"]["answers"][0]["citations"][0]["review"])
    expect(panel.locator(".citation-body").first).not_to_contain_text("Reading the source")
    kill_over(panel, "checks.queue")
    open_queue(panel)
    try_again(panel, ".review")
    button(panel, "Back").click()
    kill_over(panel, "audit.answers")
    from_menu(panel, "Audit your page")
    expect(panel.locator(".message h2")).to_have_text("The audit did not open")
    try_again(panel, ".audit")


def test_lost_access_a_closed_tab_and_navigation_each_stop_a_check_and_keep_what_had_arrived(web, gate):
    web.driver.context.add_init_script(HEAR)
    html = answer((FERRY, NEWS), (BOAT, *(f"{SLOW}{n}" for n in range(4))))
    web.grant(*ALL_SITES)
    panel = web.show(html)
    button(panel, "Check sources").click()
    expect(panel.locator(".task")).to_contain_text("Checked 1 of 5")
    expect_accessible(panel)
    web.driver.background.evaluate("(origins) => chrome.permissions.remove({origins})", list(ALL_SITES))
    expect_outcome(panel, "Access to the sites was taken away")
    assert statuses(panel) == ["ok", None, None, None, None]

    web.agree_to(*ALL_SITES)
    web.page.bring_to_front()
    button(panel, "Check 4 more sources").click()
    button(panel, "Allow all sites").click()
    expect(panel.locator(".task")).to_contain_text("Checked 0 of 4")
    web.page.close()
    expect_state(panel, "needs-click")
    panel = web.show(html)
    assert statuses(panel) == ["ok", None, None, None, None]

    button(panel, "Check 4 more sources").click()
    expect(panel.locator(".task")).to_contain_text("Checked 0 of 4")
    panel.evaluate(HOLD, "readings.capture")
    button(panel, "Read the page again").click()
    panel.wait_for_selector("body[data-held]")
    button(panel, "Export JSON").click()
    panel.evaluate("void (window.hasMoved = false)")
    web.page.evaluate("history.pushState(null, '', '/c/other'); document.body.append('Another thread')")
    until(panel, lambda: panel.evaluate("window.hasMoved"))
    panel.evaluate("release()")
    expect(panel.locator(".toast")).to_have_text("Could not export: The page moved on.")
    gate.set()
    assert exported(panel)["origin"]["url"].endswith("/other")
    # A host gets two requests at once, so the other two come only if a check goes on.
    assert len({path for path in web.site.paths() if path.startswith("/slow")}) == 2


def test_a_double_click_is_one_click(web):
    web.site.routes["/news"] = article(FERRY, BOAT)
    web.grant(*ALL_SITES)
    panel = web.show(answer((FERRY, NEWS), (BOAT, NEWS)))
    button(panel, "Check sources").dblclick(delay=40)
    expect_outcome(panel, "Read 1 of 1 source.")
    assert web.site.paths() == ["/news"]

    downloads = []
    panel.on("download", lambda download: downloads.append(download))
    button(panel, "Export JSON").dblclick()
    expect(panel.locator(".toast")).to_contain_text("Exported")
    report(panel, "First")
    button(panel, "Report a problem").last.click()
    panel.get_by_label("What is wrong?").evaluate("""async (note) => {
      for (const _ of [1, 2]) {
        note.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", ctrlKey: true }));
        await new Promise((done) => setTimeout(done));
      }
    }""")
    expect(panel.locator(".queue-button .count")).to_have_text("2")
    assert len(downloads) == 1
    assert [len(each["review"]["history"]) for each in citations(panel)] == [1, 1]

    open_settings(panel)
    button(panel, "Delete for this answer…").dblclick(delay=40, position={"x": 12, "y": 24})
    expect(panel.locator(".settings")).to_contain_text("That can’t be undone.")
    expect(panel.locator(".settings")).to_contain_text("Kept for 1 answer")
    expect_accessible(panel)


@pytest.mark.thorough
def test_the_library_page_loses_nothing_to_a_killed_worker_or_a_second_press(web):
    sample = export_file(6)
    page = open_library(web.driver, "prompts")
    expect(page.locator(".forms")).to_be_visible()
    kill_over(page, "library.merge")
    assert "Import the file again to carry on" in import_library(page, sample)
    expect(page.locator("dialog h2")).to_contain_text("Imported part of")
    expect_accessible(page, "dialog")
    button(page, "Close").click()
    assert imported(page, sample) == "6 answers added."
    kill_over(page, "library.report")
    go(page, "Report")
    expect(page.get_by_role("alert")).to_be_visible()
    expect_accessible(page)
    try_again(page, ".headline")

    go(page, "Answers")
    page.get_by_label("Select all").check()
    button(page, "Delete").evaluate("(button) => [button.click(), button.click()]")
    expect(page.locator(".top .count")).to_have_text("0")
    expect(page.locator(".snack")).to_contain_text("Deleted 6 answers.")
    # With an answer saved meanwhile, undoing needs Python.
    save(web.show(answer((FERRY, NEWS))))
    page.bring_to_front()
    expect(page.locator(".listed .item")).to_have_count(1)
    kill_over(page, "library.read")
    button(page, "Undo").click()
    expect(page.locator(".snack")).to_contain_text("That was not undone.")
    expect_accessible(page, ".snack")
    button(page, "Undo").click()
    expect(page.locator(".top .count")).to_have_text("7")
