"""The gradient under the user's judge, here a scripted endpoint on this machine."""

# ruff: noqa: F401, F811 (fixtures)

import pytest

from e2e.chat import expect
from e2e.checking import button, check
from e2e.judges import CLAIMS, show
from e2e.test_endpoint_judge import NAME, browser, chat, server, use


@pytest.mark.thorough
def test_the_judge_finds_excerpts_and_the_maps_tab_sends_nothing_unasked(web, chat):
    panel = show(web, claims=CLAIMS[:2])
    check(panel)
    use(panel, chat.address)
    check(panel, "Re-check")
    chat.bodies.clear()
    panel.get_by_role("tab", name="Map").click()
    expect(button(panel, "Draw the map")).to_be_visible()
    assert chat.bodies == []
    button(panel, "Draw the map").click()
    panel.locator(".map .opens").first.click()
    panel.locator(".segments [data-kind=support]").click()
    expect(panel.locator(".excerpt").first).to_contain_text(f"Judge: {NAME}")
    expect(panel.locator(".explanation").first).to_contain_text("So it is.")
