"""The gradient's reader and the map in Firefox."""

import pytest

from e2e.chat import URL
from e2e.checking import BOARD, BOAT, answer
from loopback import pdf

pytestmark = pytest.mark.thorough

REPORT = "https://harbour.example/report.pdf"


def test_a_pdf_is_drawn_with_its_passage_marked_and_so_is_the_map(firefox):
    firefox.proxy.hosts.add("harbour.example")
    firefox.sites.pages[REPORT] = lambda request: request.send(pdf([BOAT], [BOARD]).decode(), "application/pdf")
    firefox.open(URL, answer((BOARD, REPORT)))
    firefox.read()
    firefox.click_button("Check sources")
    firefox.click_button("Allow all sites")
    firefox.allow()
    for selector in (".unfold", ".segments [data-kind=support]:enabled", ".excerpt .link-button"):
        firefox.wait_for(selector)
        firefox.click(selector)
    firefox.wait_for(".pdf-frame[aria-busy=false] canvas")
    assert firefox.texts(".pdf-page mark") == [BOARD]
    firefox.click("[aria-label='Close the reader']")
    firefox.click_button("Map")
    firefox.wait_for(".map [data-node]")
    assert firefox.texts(".map-summary") == ["1 atomic claim: 1 supported as cited."]
