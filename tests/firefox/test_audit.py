"""The page audit, and copying, in Firefox."""

import json

import pytest

from audited import PROMPT, THIN, rival
from e2e.chat import URL, chip, thread, turn
from firefox.driver import eventually

pytestmark = pytest.mark.thorough

MINE, HERON = "https://mine.example/kettle", "https://heron.example/heron"
CLIPBOARD = "return navigator.clipboard.readText()"
# How many tabs are listed when the request for access first shows. A row that came later would push its button away.
NOTE_ROWS = """
  new window.MutationObserver(() => {
    if (document.querySelector(".audit-give .consent"))
      document.documentElement.dataset.rows ??= document.querySelectorAll(".audit-tabs li").length;
  }).observe(document.body, { childList: true, subtree: true });
"""


def test_an_open_tab_is_audited_and_the_record_is_copied(firefox):
    firefox.proxy.hosts.add("heron.example")
    firefox.sites.pages[HERON] = rival()
    firefox.open(MINE, THIN)
    firefox.open(URL, thread(turn(PROMPT, f"<p>Most reviews pick the Heron for its handle.{chip(HERON)}</p>")))
    firefox.read()
    firefox.click_button("Copy")
    assert eventually(lambda: "".join(firefox.texts(".toast"))) == "Copied as JSON"
    assert json.loads(firefox.in_window(CLIPBOARD))["answers"][0]["prompt"] == PROMPT

    firefox.click("[aria-label='More actions']")
    firefox.in_sidebar(NOTE_ROWS)
    for name in ("Audit your page", "Use an open tab", "Allow all sites"):
        firefox.click_button(name)
    assert firefox.in_sidebar("return document.documentElement.dataset.rows") == "1"
    firefox.allow()
    tabs = eventually(lambda: firefox.texts(".audit-tabs button"), lambda found: MINE in "".join(found))
    firefox.click_button(next(tab for tab in tabs if tab.endswith(MINE)))
    firefox.click_button("Audit")
    firefox.wait_for(".audit-head h2")
    assert "Compared with 1 of 1 cited page." in firefox.texts(".audit-head h2")[0]
    assert firefox.texts("[data-factor=price] mark") == ["$79"]
