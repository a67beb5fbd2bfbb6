"""What the panel says when there is no plain list, and how it follows tabs."""

import shutil

import pytest

from citelens_build.paths import UNPACKED
from e2e.chat import (
    BLACK,
    GREEN,
    STOP_BUTTON,
    URL,
    chip,
    expect,
    expect_badge,
    expect_highlight,
    expect_state,
    exported,
    thread,
    turn,
)
from e2e.library import expect_accessible
from e2e.thrifty import launch

UNKNOWN = """<!doctype html><title>A new design</title><main>
<p id="first">Oolong is partly oxidised, says <a href="https://one.example/">one</a>.</p>
<p id="second">White tea is only withered, says <a href="https://two.example/">two</a>.</p></main>"""


def append(page, selector, html):
    page.locator(selector).evaluate("(element, html) => element.insertAdjacentHTML('beforeend', html)", html)


def test_loading_shows_until_the_list_is_there(driver):
    driver.close_panel()
    driver.context.add_init_script("""
      window.states = [];
      const note = () => states.push(document.querySelector('main')?.dataset.state);
      new MutationObserver(note).observe(document, {subtree: true, childList: true});
    """)
    panel = driver.read(driver.open(URL, thread(GREEN)))
    assert list(dict.fromkeys(filter(None, panel.evaluate("states")))) == ["loading", "listed"]


def test_a_streaming_answer_refreshes_when_it_is_done(driver):
    page = driver.open(URL, thread(GREEN, STOP_BUTTON))
    panel = driver.read(page)
    expect_state(panel, "streaming")
    expect_accessible(panel)
    expect(panel.get_by_text("Still streaming")).to_be_visible()
    append(page, ".markdown", f"<p>Keep it airtight.{chip('https://tin.example/')}</p>")
    expect(panel.locator(".totals")).to_contain_text("5 citations")
    page.get_by_test_id("stop-button").evaluate("(button) => button.remove()")
    expect_state(panel, "listed")
    expect_badge(driver, "5")
    assert [gap["kind"] for gap in exported(panel)["answers"][0]["gaps"]] == ["hidden_sources"]


def test_a_search_without_an_overview_has_no_answer(driver):
    result = '<div class="g"><a href="https://leaf.example/"><h3>Leaf Atlas</h3></a></div>'
    html = f'<!doctype html><title>tea</title><div id="search"><div id="rso">{result}</div></div>'
    panel = driver.read(driver.open("https://www.google.com/search?q=tea", html))
    expect(panel.get_by_role("heading", name="No answer here")).to_be_visible()
    expect(panel.locator(".organic .address")).to_have_text(["leaf.example"])
    assert exported(panel)["answers"] == []


def test_an_answer_with_no_citations(driver):
    panel = driver.read(driver.open(URL, thread(turn("Hello?", "<p>Hello to you.</p>"))))
    expect(panel.get_by_role("heading", name="This answer has no citations")).to_be_visible()
    expect_badge(driver, "0")


def test_an_unknown_layout_never_looks_like_no_citations(driver):
    panel = driver.read(driver.open(URL, UNKNOWN))
    expect(panel.locator(".totals")).to_contain_text("layout not recognised")
    expect(panel.get_by_text("has no citations")).to_have_count(0)
    expect(panel.locator(".claim .address")).to_have_text(["one.example", "two.example"])


def test_on_an_unknown_page_the_selection_is_read(driver):
    page = driver.open("https://assistant.example/chat", UNKNOWN)
    page.evaluate("getSelection().setBaseAndExtent(second.firstChild, 6, second, 3)")
    [answer] = exported(driver.read(page))["answers"]
    assert answer["text"] == "tea is only withered, says two."
    assert [citation["url"] for citation in answer["citations"]] == ["https://two.example/"]


def test_a_new_tab_needs_its_own_click_and_the_old_one_keeps_its_list(driver):
    first = driver.open(URL, thread(GREEN))
    panel = driver.read(first)
    second = driver.open(f"{URL}-2", thread(BLACK))
    expect(panel.get_by_role("heading", name="Click Citelens to read this tab")).to_be_visible()
    driver.read(second)
    expect(panel.locator(".totals")).to_contain_text("1 citation,")
    first.bring_to_front()
    expect(panel.locator(".totals")).to_contain_text("4 citations")


def test_a_press_counts_while_an_earlier_attempt_is_still_failing(driver):
    panel = driver.read(driver.open(URL, thread(GREEN)))
    page = driver.open(f"{URL}-2", thread(BLACK))
    expect_state(panel, "needs-click")
    panel.evaluate("""() => {
      const inject = chrome.scripting.executeScript;
      window.tried = new Promise((done) => {
        chrome.scripting.executeScript = (details) => inject(details).catch((error) => {
          chrome.scripting.executeScript = inject;
          done();
          return new Promise((_, fail) => chrome.storage.session.onChanged.addListener(() => fail(error)));
        });
      });
    }""")
    page.reload()
    panel.evaluate("tried")
    driver.press(page)
    expect(panel.locator(".totals")).to_contain_text("1 citation,")


def test_a_page_that_extensions_cannot_read(driver):
    panel = driver.read(driver.open("chrome://version/"))
    expect(panel.get_by_role("heading", name="Extensions can’t read this page")).to_be_visible()


def test_another_thread_replaces_the_list(driver):
    page = driver.open(URL, thread(GREEN))
    panel = driver.read(page)
    page.evaluate("history.pushState(null, '', '/c/black'); document.querySelector('main').replaceChildren()")
    expect(panel.locator(".claim")).to_have_count(0)
    append(page, "main", BLACK)
    expect(panel.locator(".claim-text")).to_have_text(["Black tea takes a full boil."])
    assert exported(panel)["origin"]["url"] == "https://chatgpt.com/c/black"


def test_a_reload_is_read_again_but_another_site_needs_a_click(driver):
    page = driver.open(URL, thread(GREEN))
    panel = driver.read(page)
    page.route(URL, lambda route: route.fulfill(body=thread(BLACK), content_type="text/html"))
    page.reload()
    panel.get_by_role("button", name="Black tea takes a full boil.").click()
    expect_highlight(page, "Black tea takes a full boil.")
    page.goto("https://claude.ai/chat/1")
    expect_state(panel, "needs-click")
    expect_badge(driver, "")


def test_the_badge_goes_with_its_thread_while_the_panel_is_closed(driver):
    page = driver.open(URL, thread(GREEN))
    driver.read(page)
    expect_badge(driver, "4")
    driver.close_panel()
    page.evaluate("history.pushState(null, '', '/c/black')")
    expect_badge(driver, "")


def test_a_page_past_the_nesting_limit_is_refused_by_name(driver):
    panel = driver.read(driver.open(URL, thread(turn("Deep?", "<div>" * 300 + "Yes."))))
    expect_state(panel, "refused")
    expect(panel.locator(".message")).to_contain_text("nests elements more than")


@pytest.fixture
def copy(tmp_path):
    """A copy of the extension that a test may damage."""
    return shutil.copytree(UNPACKED, tmp_path / "extension")


@pytest.mark.thorough
def test_a_failed_start_can_be_retried(playwright, copy, tmp_path):
    wasm = copy / "pyodide" / "pyodide.asm.wasm"
    aside = wasm.rename(tmp_path / wasm.name)
    with launch(playwright, copy) as driver:
        panel = driver.read(driver.open(URL, thread(GREEN)))
        expect(panel.get_by_role("heading", name="Citelens failed to start")).to_be_visible()
        expect_accessible(panel)
        aside.rename(wasm)
        panel.get_by_role("button", name="Try again").click()
        expect(panel.locator(".totals")).to_contain_text("4 citations")


@pytest.mark.thorough
def test_a_bad_snapshot_falls_back_to_bytecode(playwright, copy):
    (copy / "pyodide" / "snapshot.bin").write_bytes(b"not a snapshot")
    with launch(playwright, copy) as driver:
        panel = driver.read(driver.open(URL, thread(GREEN)))
        expect(panel.locator(".totals")).to_contain_text("4 citations")


def test_a_reopened_panel_shows_the_last_record_before_python_starts(playwright, copy):
    with launch(playwright, copy) as driver:
        page = driver.open(URL, thread(GREEN))
        driver.read(page)
        while not any(key.startswith("tab:") for key in driver.background.evaluate("chrome.storage.session.getKeys()")):
            page.wait_for_timeout(25)
        driver.close_panel()
        (copy / "worker.js").write_text("// never starts")
        expect(driver.press(page).locator("main[aria-busy=true] .totals")).to_contain_text("4 citations")


def test_a_page_whose_script_never_answers_is_not_tried_for_ever(playwright, copy):
    (copy / "page.js").write_text("// never answers")
    with launch(playwright, copy) as driver:
        panel = driver.read(driver.open(URL, thread(GREEN)))
        expect_state(panel, "unreadable")
        expect_accessible(panel)
