"""The page audit in the panel. Every address here is the test's own loopback server."""

import json

import pytest

from audited import PROMPT, THIN, audited, rival
from e2e.chat import chip, expect, thread, turn
from e2e.checking import ALL_SITES, button, check
from e2e.library import expect_accessible
from e2e.live import from_menu
from loopback import pdf, redirect

MINE, HERON, STORK = "http://mine.example/kettle", "http://heron.example/heron", "http://stork.example/stork"
CLAIM = "The Heron is the kettle that most of the reviews pick for its handle."


@pytest.fixture
def site(web):
    web.site.routes = {"/kettle": THIN, "/heron": rival(), "/stork": rival("Stork", "$59")}
    return web.site


def citing(*addresses, prompt=PROMPT, number=1):
    return turn(prompt, f"<p>{CLAIM}{''.join(map(chip, addresses))}</p>", number)


def open_audit(panel):
    from_menu(panel, "Audit your page")
    expect(panel.locator(".audit")).to_be_visible()
    return panel


def expect_summary(panel, words):
    expect(panel.locator(".audit-head h2")).to_have_text(words, timeout=60_000)


def give_file(within, name, data):
    within.locator("input[type=file]").set_input_files({"name": name, "mimeType": "", "buffer": data})


def test_an_address_is_audited_as_on_the_command_line(web, site):
    web.agree_to(*ALL_SITES)
    panel = open_audit(web.show(thread(citing(HERON, STORK, "http://gone.example/gone"))))
    expect(panel.get_by_label("Prompt")).to_have_value(PROMPT)
    panel.get_by_label("Your page").fill(MINE)
    button(panel, "Audit").click()
    expect(button(panel, "Allow all sites")).to_be_focused()
    assert site.requests == []
    expect_accessible(panel)
    button(panel, "Allow all sites").click()
    expect_summary(panel, "8 to do. Compared with 2 of 3 cited pages.")
    expect(panel.locator(".audit-pages")).to_contain_text("Left out. Page not found.")

    price = panel.locator("[data-factor=price]")
    price.locator("summary").press("Enter")
    expect(price.locator("mark")).to_have_text(["$79", "$59"])
    expect_accessible(panel)

    with panel.expect_download() as download:
        button(panel, "JSON").click()
    native = audited(THIN, site.routes["/heron"], site.routes["/stork"], addresses=[HERON, STORK])
    mine, theirs = (json.loads(each)["factors"] for each in (download.value.path().read_bytes(), native.to_json()))
    assert [each["findings"][1:] for each in mine] == [each["findings"][1:] for each in theirs]
    assert [each["summary"] for each in mine] == [each["summary"] for each in theirs]

    give_file(panel.locator(".audit-pages"), "gone.pdf", pdf(["The Egret gooseneck kettle is yours for $65."]))
    expect(panel.locator(".audit-head h2")).to_contain_text("Compared with 3 of 3", timeout=60_000)

    site.routes["/kettle"], site.requests = rival("Ibis"), []
    button(panel, "Audit again").click()
    expect_summary(panel, "Nothing to do. Compared with 3 of 3 cited pages.")
    assert site.paths() == ["/kettle"]

    with panel.expect_download() as download:
        button(panel, "HTML report").click()
    expect_accessible(web.driver.open("http://report.example/", download.value.path().read_text("utf-8")))


@pytest.mark.thorough
def test_an_open_tab_is_audited_against_the_chosen_answer_and_found_among_its_sources(web, site):
    web.grant(*ALL_SITES)
    web.driver.open(MINE)
    panel = open_audit(web.show(thread(citing(HERON, MINE), citing(STORK, prompt="And the Stork?", number=2))))
    panel.get_by_label("Answer").select_option(index=0)
    expect(panel.get_by_label("Prompt")).to_have_value(PROMPT)
    button(panel, "Use an open tab").click()
    tab = panel.get_by_role("list", name="Open tabs").get_by_role("button", name="Our gooseneck kettle")
    expect(tab).to_be_visible()
    expect_accessible(panel, ".audit-give")
    tab.click()
    button(panel, "Audit").click()
    expect_summary(panel, "8 to do. Compared with 1 of 2 cited pages.")
    expect(panel.locator(".audit-notice").first).to_contain_text("Your page is itself cited, as page 2.")
    assert "/stork" not in site.paths()

    button(panel, "Back").click()
    check(panel)
    expect_summary(open_audit(panel), "8 to do. Compared with 1 of 2 cited pages.")


def test_a_checks_guards_hold_and_a_run_can_be_cancelled(web, site):
    web.grant(*ALL_SITES)
    site.routes |= {"/secret": THIN, "/inward": redirect(site.url("/secret")), "/slow": site.stall}
    panel = open_audit(web.show(thread(citing(HERON, site.url("/secret"), "http://heron.example/inward"))))
    for address, problem in (("my page", "is not a web address"), (site.url("/secret"), "Private address")):
        panel.get_by_label("Your page").fill(address)
        button(panel, "Audit").click()
        expect(panel.get_by_role("alert")).to_contain_text(problem)
    panel.get_by_label("Your page").fill("http://mine.example/slow")
    button(panel, "Audit").click()
    button(panel, "Cancel").click()
    expect(button(panel, "Audit")).to_be_enabled()
    expect(panel.get_by_role("alert")).to_have_count(0)

    give_file(panel, "draft.html", THIN.encode("utf-16"))
    button(panel, "Audit").click()
    expect_summary(panel, "8 to do. Compared with 1 of 3 cited pages.")
    assert "/secret" not in site.paths()


@pytest.mark.thorough
def test_a_markdown_draft_is_read_in_the_worker(web, site):
    web.grant(*ALL_SITES)
    panel = open_audit(web.show(thread(citing(HERON))))
    draft = "# Our kettle\n\nIt is the kettle that we use for [tea](https://wiki.example/Tea_(meal)) in the office."
    give_file(panel, "draft.md", draft.encode())
    button(panel, "Audit").click()
    evidence = panel.locator("[data-factor=evidence]")
    evidence.locator("summary").click(timeout=60_000)
    expect(evidence.locator("mark").first).to_have_text("tea")
