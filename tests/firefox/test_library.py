"""Saving from Firefox's sidebar, and the library page there."""

import pytest

from e2e.chat import GREEN, URL, thread
from firefox.driver import eventually

TEXTS = "return [...document.querySelectorAll(arguments[0])].map((each) => each.textContent)"


def tabs(firefox):
    firefox.send("Marionette:SetContext", value="content")
    return set(firefox.send("WebDriver:GetWindowHandles"))


@pytest.mark.thorough
def test_a_saved_answer_is_in_the_report(firefox):
    firefox.open(URL, thread(GREEN))
    firefox.read()
    firefox.click_button("Save")
    firefox.wait_for(".save [data-saved]")
    assert firefox.texts(".toast") == ["Saved to the library."]

    before = tabs(firefox)
    firefox.click_button("Open the library")
    [tab] = eventually(lambda: tabs(firefox) - before)
    firefox.send("WebDriver:SwitchToWindow", handle=tab)
    sites = eventually(lambda: firefox.in_page(TEXTS, "#table-sites tbody th"))
    assert sites == ["leaf.example", "kettle.example"]
    firefox.in_page("document.querySelector('#table-sites th a').click()")
    assert len(eventually(lambda: firefox.in_page(TEXTS, ".cited-claims .words"))) == 3
    firefox.in_page("document.querySelector('.top .actions .icon-download').parentElement.click()")
    [file] = eventually(lambda: [each for each in firefox.downloads.glob("*.jsonl") if each.stat().st_size])
    assert len(file.read_bytes().splitlines()) == 2
