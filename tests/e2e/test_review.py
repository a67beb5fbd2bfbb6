"""Kept checks, the review queue and re-checking when due."""

import json

import pytest

import checked
from citelens.sources.documents import sha256
from e2e.chat import chip, expect, expect_state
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
    paste,
    report,
)
from e2e.library import expect_accessible
from loopback import article

KEPT = """async () => {
  const opening = indexedDB.open("checks");
  await new Promise((done) => (opening.onsuccess = done));
  const counting = opening.result.transaction("answers").objectStore("answers").count();
  await new Promise((done) => (counting.onsuccess = done));
  opening.result.close();
  return counting.result;
}"""


def test_a_review_survives_a_reopened_panel_and_later_checks(web):
    panel = web.checked()
    later = [BOARD, FERRY, BOAT, "Fares stay as they are."]
    web.site.routes["/news"] = article(*later)
    report(panel, "That is <b>last</b> year's figure.")
    open_queue(panel)
    expect(panel.locator(".said")).to_contain_text("That is <b>last</b> year's figure.")
    expect(panel.locator(".history")).to_contain_text(sha256("\n".join(later))[:12])

    button(panel, "Correct passage").click()
    panel.get_by_label("The right passage").fill("Words that it never had")
    button(panel, "Save").click()
    expect(panel.get_by_role("alert")).to_contain_text("Those words are not in the source.")
    expect_accessible(panel)
    panel.get_by_label("The right passage").fill("a second boat has been ordered")
    button(panel, "Save").click()
    expect(panel.locator(".passage blockquote")).to_have_text(BOAT)
    expect(button(panel, "Correct passage")).to_be_focused()
    button(panel, "Overrule verdict").click()
    panel.get_by_label("Note").press("Escape")
    expect(button(panel, "Overrule verdict")).to_be_focused()
    button(panel, "Overrule verdict").click()
    panel.get_by_label("Your verdict").select_option(label="Partly matches")
    panel.get_by_label("Note").fill("Only in summer")
    expect_accessible(panel)
    button(panel, "Save").click()
    expect(panel.locator(".review .badge")).to_contain_text("Partly matches")
    button(panel, "Back").click()
    expect(panel.locator(".claim .reason")).to_have_text("Overruled in review: Only in summer")

    panel = web.reopen()
    check(panel, "Re-check")
    expect(panel.locator(".claim .badge")).to_contain_text("Partly matches")
    expect(panel.locator(".passage blockquote")).to_have_text(BOAT)
    history = citations(panel)[0]["review"]["history"]
    assert [(each["action"], each["passage"]) for each in history] == [
        ("report", FERRY),
        ("correct", FERRY),
        ("overrule", BOAT),
    ]
    assert history[0]["source_text"] == "\n".join(later)

    web.page.close()
    expect_state(panel, "needs-click")
    expect(panel.locator(".queue-button .count")).to_have_text("1")
    open_queue(panel)
    button(panel, "Revert").click()
    expect(panel.locator(".passage blockquote")).to_have_text(FERRY)
    button(panel, "Close").click()
    expect(panel.locator(".message")).to_contain_text("No review is open")
    expect_accessible(panel)
    panel.get_by_role("tab", name="Closed").click()
    expect(panel.locator(".history li")).to_have_count(5)
    panel.locator(".about").click()
    expect(panel.locator(".claim .badge")).to_contain_text("Passage matches")


def test_the_form_of_a_report_shows_its_buttons(web):
    panel = web.show(answer(*[(f"Boat {n} sails at noon.", NEWS) for n in range(12)]))
    flag = button(panel, "Report a problem").nth(10)
    flag.evaluate("flag => flag.scrollIntoView({block: 'end'})")
    flag.click()
    expect(button(panel, "Add to review queue")).to_be_in_viewport(ratio=0.9)


@pytest.mark.thorough
def test_a_report_is_kept_before_its_source_answers(web):
    web.site.routes["/news"] = web.site.stall
    web.grant(*ALL_SITES)
    panel = web.show(answer((FERRY, NEWS)))
    report(panel, "Never checked")
    panel = web.reopen()
    assert [each["note"] for each in citations(panel)[0]["review"]["history"]] == ["Never checked"]


@pytest.mark.thorough
def test_a_review_outlasts_a_reading_that_lacks_its_citation(web):
    revealed = "http://yard.example/news"
    html = answer((FERRY, NEWS, revealed))
    panel = web.checked(html)
    report(panel, "Kept all the same", 1)
    expect(panel.locator(".citation-body").last).not_to_contain_text("Reading the source")
    panel = web.show(html.replace(chip(revealed), ""))
    expect(panel.locator(".citation")).to_have_count(1)
    check(panel, "Re-check")
    panel = web.show(html)
    assert citations(panel)[1]["review"]["history"][0]["note"] == "Kept all the same"


def test_deleting_takes_the_checks_from_the_panel_and_the_database(web):
    web.checked()
    panel = web.checked()
    assert panel.evaluate(KEPT) == 2
    open_settings(panel)
    button(panel, "Delete for this answer…").click()
    button(panel, "Delete").click()
    expect(panel.locator(".settings")).to_contain_text("Kept for 1 answer")
    button(panel, "Delete all…").click()
    button(panel, "Delete").click()
    expect(panel.locator(".settings")).to_contain_text("None are kept.")
    button(panel, "Back").click()
    expect(button(panel, "Check sources")).to_be_visible()
    assert (citations(panel)[0]["check"], panel.evaluate(KEPT)) == (None, 0)


def test_nothing_is_kept_from_a_private_window(web):
    panel = web.checked()
    # Automation can't press the button in a real one.
    web.driver.context.add_init_script("""
      if (location.pathname === "/panel.html" && localStorage.private) {
        delete localStorage.private;
        const { getCurrent } = chrome.windows;
        chrome.windows.getCurrent = async () => ({ ...(await getCurrent()), incognito: true });
      }""")
    panel.evaluate("localStorage.private = 1")
    web.driver.close_panel()
    panel = web.checked()
    report(panel, "Private")
    open_queue(panel)
    expect(panel.locator(".said")).to_contain_text("Private")
    assert panel.evaluate(KEPT) == 1
    assert citations(web.reopen())[0]["review"] is None


def test_what_is_due_is_rechecked_once_the_user_opts_in(web):
    web.site.routes = {"/news": article(BOARD, FERRY), "/boats": article(BOARD, BOAT.replace("north", "south"))}
    record = checked.answer_citing(f"{FERRY} [1] {BOAT} [2]", NEWS, "http://yard.example/boats")
    old = [checked.fetched(article(BOARD, words), at="2020-01-01T09:00:00Z") for words in (FERRY, BOAT)]
    web.grant(*ALL_SITES)
    panel = web.show(answer((FERRY, NEWS)))
    paste(panel, json.dumps(checked.check(record, *old).to_dict()))
    report(panel, "This keeps the record, and re-checks the first source")
    expect(panel.locator(".passage").first).to_contain_text("Unchanged")
    assert web.site.paths() == ["/news"]

    open_settings(panel)
    panel.get_by_label("Re-check kept answers").select_option(label="After a week")
    button(panel, "Back").click()
    expect(panel.locator("ins")).to_have_text("south")
    expect(panel.locator(".queue-button .count")).to_have_text("2")
    assert web.site.paths() == ["/news", "/boats"]


@pytest.mark.thorough
def test_a_half_written_note_survives_a_look_elsewhere(web):
    panel = web.checked()
    button(panel, "Report a problem").click()
    panel.get_by_label("What is wrong?").fill("The figure is of")
    other = web.driver.context.new_page()
    other.bring_to_front()
    expect(panel.locator(".claim")).to_have_count(0)
    web.page.bring_to_front()
    expect(panel.get_by_label("What is wrong?")).to_have_value("The figure is of")
    other.close()

    button(panel, "Add to review queue").click()
    open_queue(panel)
    button(panel, "Overrule verdict").click()
    panel.get_by_label("Your verdict").select_option("unclear")
    panel.get_by_label("Note").fill("Ask the")
    panel.get_by_role("tab", name="Closed").click()
    panel.get_by_role("tab", name="Open").click()
    expect(panel.get_by_label("Your verdict")).to_have_value("unclear")
    expect(panel.get_by_label("Note")).to_have_value("Ask the")
