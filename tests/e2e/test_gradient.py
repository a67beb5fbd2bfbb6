"""The gradient and the map in the panel, on a site where a blog cites a PDF that cites a study which says otherwise."""

import pytest

from e2e.chat import chip, expect, exported, thread, turn
from e2e.checking import ALL_SITES, answer, button, check
from e2e.library import expect_accessible
from gradient_site import BEES, CLAIM, GRANT, OTHERWISE, UNREAD, add_routes, linked_pdf, page

ROOFS = f"{CLAIM} and absorb most of the rain that falls on them."
BLOG, NEWS, STUDY = "http://blog.example/blog", "http://town.example/news", "http://lab.example/study"
# The darkest pixel under the first mark, which is ink only if the mark lies on the printed words.
INK = """(mark) => {
  const canvas = document.querySelector(".pdf-page canvas");
  const [box, whole] = [mark, canvas].map((each) => each.getBoundingClientRect());
  const place = [box.x - whole.x, box.y - whole.y, box.width, box.height].map((n) => n * canvas.width / whole.width);
  return canvas.getContext("2d").getImageData(...place).data.reduce((least, each) => Math.min(least, each));
}"""


@pytest.fixture
def roofs(web, monkeypatch):
    monkeypatch.setattr(web.site, "url", lambda path: f"http://lab.example{path}")
    add_routes(web.site)
    return web


def whole_answer():
    return answer(
        (ROOFS, BLOG, NEWS),
        (f"{BEES[:-1]} and repel the pigeons from 40 window ledges.", "http://garden.example/garden"),
        (GRANT, "http://shop.example/shop"),
        (UNREAD, "http://gone.example/gone"),
        extra=f"<p>{BEES}</p>",
    )


def checked(web, html):
    panel = web.checked(html)
    button(panel, "Dismiss").click()
    panel.set_viewport_size({"width": 320, "height": 900})
    return panel


def press(control):
    control.focus()
    control.press("Enter")


def trace(card):
    press(button(card, "Trace evidence"))
    return card.locator(".atom")


def downloaded(panel, control):
    with panel.expect_download() as download:
        control.click()
    return download.value.path().read_text("utf-8")


def expect_fit(panel):
    expect_accessible(panel)
    assert panel.evaluate("[document.documentElement, rows].map((each) => each.scrollWidth - each.clientWidth)") == [
        0,
        0,
    ]


def test_the_five_steps_by_keyboard(roofs):
    panel = checked(roofs, whole_answer())
    roofs.site.requests.clear()
    card = panel.locator(".claim").first

    atoms = trace(card)
    expect(atoms.locator(".atom-text")).to_have_text([CLAIM, "Green roofs absorb most of the rain that falls on them"])
    expect(atoms.last.locator(".atom-words mark").first).to_have_text("Green roofs")

    expect(atoms.first.locator(".segments button")).to_have_text(["✓ 0", "→✓ 2", "→✗ 0", "✗ 0"])
    expect(card.locator(".searched")).to_contain_text("Searched 4 of 5 sources")
    expect(card.locator(".searched li")).to_contain_text("not found")

    press(button(atoms.first, "Passes on support: 2"))
    blog = card.locator(".excerpt").first
    expect(blog.locator("blockquote")).to_contain_text("according to a city report")
    expect(blog.locator(".explanation")).to_contain_text("Passes on support.")
    assert roofs.asked() == []

    press(button(blog, "Unravel"))
    report = blog.locator(".excerpt").first
    expect(report).to_contain_text("Okafor")
    assert roofs.asked() == ["blog.example/report.pdf"]
    press(button(report, "Unravel"))
    study = report.locator(".excerpt")
    expect(study.locator("blockquote")).to_contain_text(OTHERWISE[:-1])
    expect(report.locator(".origin-note")).to_contain_text("says otherwise than the page that cites it")
    expect(study.locator("[data-state=cycle], [data-state=open]")).to_have_count(1)
    expect(card.locator(".atom > .origin-note").first).to_contain_text(
        "“Forty roofs, two summers”, which says otherwise"
    )
    press(button(card, "Unravel all, to their origins"))
    expect(card.locator(".atom > .origin-note").last).to_contain_text("2 sources lead back to one origin")
    expect(study.locator("[data-state=cycle]")).to_contain_text("already on this trail")
    expect(card.locator(".gradient-task")).to_have_count(0)
    expect_fit(panel)

    press(button(study, "Read in source"))
    expect(panel.locator(".reader-text mark")).to_contain_text(OTHERWISE[:-1])
    expect(panel.locator(".reader-text")).to_contain_text("We metered forty buildings")
    expect(panel.locator(".reader .atom-text")).to_have_text(CLAIM)
    expect_accessible(panel)
    expect(card).to_be_hidden()
    panel.keyboard.press("Escape")
    expect(button(study, "Read in source")).to_be_focused()

    roofs.site.requests.clear()
    press(button(report, "Read in source").first)
    expect(panel.locator(".pdf-frame")).to_have_attribute("aria-busy", "false")
    mark = panel.locator(".pdf-page mark")
    expect(mark).to_have_text(f"{CLAIM} [2].")
    expect(mark).to_be_in_viewport(ratio=1)
    assert (mark.evaluate(INK) < 128, roofs.asked()) == (True, [])
    expect_accessible(panel)
    panel.set_viewport_size({"width": 1000, "height": 800})
    expect(card).to_be_visible()
    press(button(panel, "Next page"))
    expect(panel.locator(".pdf-page")).to_contain_text("Okafor")
    press(button(panel, "To the passage"))
    expect(mark).to_have_count(1)
    press(button(panel, "Close the reader"))

    [excerpt, _] = exported(panel)["answers"][0]["gradients"][0]["atoms"][0]["excerpts"]
    [origin] = excerpt["references"][0]["excerpts"][0]["references"]
    assert (origin["url"], origin["excerpts"][0]["kind"]) == (STUDY, "contradiction")
    button(panel, "More formats").click()
    assert OTHERWISE[:-1] in downloaded(panel, panel.get_by_role("menuitem", name="HTML"))

    roofs.site.requests.clear()
    panel = roofs.reopen()
    press(button(trace(panel.locator(".claim").first).first, "Passes on support: 2"))
    expect(panel.locator(".excerpt .excerpt .excerpt").first).to_contain_text(OTHERWISE[:-1])
    assert roofs.asked() == []


@pytest.mark.thorough
def test_the_map_its_exports_and_an_uncited_sentence(roofs):
    hostile = "<img src=x onerror=alert(1)></text><script>"
    roofs.site.routes["/shop"] = roofs.site.routes["/shop"].replace("Ladders and buckets", hostile.replace("<", "&lt;"))
    panel = checked(roofs, whole_answer())
    panel.get_by_role("tab", name="Map").click()
    remarks = panel.locator(".map-remark")
    expect(remarks.filter(has_text="Goes beyond")).to_contain_text("repel the pigeons")
    expect(remarks.filter(has_text="Supported by another source").first).to_contain_text("Council backs planted roofs")
    expect(remarks.filter(has_text="nothing was found")).to_contain_text(hostile)
    expect(panel.locator(".map [data-node]")).to_have_count(12)
    expect(panel.locator(".map")).to_contain_text(hostile)
    expect(panel.locator("#rows :is(img, script)")).to_have_count(0)
    button(panel, "Unravel all references").click()
    expect(remarks.first).to_contain_text("Its origin says otherwise")
    expect(panel.locator(".gradient-task")).to_have_count(0)
    button(panel, "Re-cite").click()
    recited = downloaded(panel, button(panel, "Download"))
    assert "⟦repel the pigeons" in recited
    expect(panel.get_by_label("Re-cited answer")).to_have_value(recited)
    expect_fit(panel)
    assert "Its origin says otherwise" in downloaded(panel, button(panel, "Map as SVG"))

    remarks.get_by_text("Supported by another source").click()
    remarks.get_by_role("button", name=BEES[:-1]).click()
    sentence = panel.locator(".uncited-sentence")
    expect(button(sentence, "Trace evidence")).to_be_focused()
    button(sentence, "Supports: 1").click()
    expect(sentence.locator(".excerpt")).to_contain_text("not cited for this")


def test_a_reference_waits_for_access_and_a_private_one_is_refused(roofs):
    private = f"http://127.0.0.1:{roofs.site.server_port}/study"
    links = f'<a href="{STUDY}">a study</a> and <a href="{private}">a report</a>'
    roofs.site.routes["/blog"] = page("Roofs", f"{CLAIM}, according to {links}.")
    roofs.grant("http://blog.example/*")
    roofs.agree_to(
        "http://lab.example/*", "https://lab.example/*", "http://www.lab.example/*", "https://www.lab.example/*"
    )
    panel = roofs.show(answer((f"{CLAIM}.", BLOG)))
    expect(panel.locator(".gradient")).to_have_count(0)
    expect(panel.get_by_role("tab", name="Map")).to_have_count(0)
    check(panel)
    button(trace(panel.locator(".claim")), "Passes on support: 1").click()
    study, refused = (panel.locator(".atom > ul > li > ul > .reference").nth(index) for index in range(2))
    button(refused, "Unravel").click()
    expect(refused).to_contain_text("private")
    button(study, "Unravel").click()
    expect(study.locator(".consent")).to_contain_text("access to lab.example")
    expect_accessible(panel, ".claim")
    button(study, "Not now").click()
    button(study, "Unravel").click()
    assert roofs.asked() == ["blog.example/blog"]
    button(study, "Allow this site").click()
    expect(study.locator("blockquote")).to_contain_text("12%")
    assert roofs.asked() == ["blog.example/blog", "lab.example/study"]
    assert not set(ALL_SITES) & set(roofs.granted())

    copy = {"name": "copy.html", "mimeType": "text/html", "buffer": page("A copy", f"{CLAIM}.", BEES).encode()}
    refused.locator("input[type=file]").set_input_files(copy)
    button(refused, "Read in source").click()
    expect(panel.locator(".reader-text")).to_contain_text(BEES)


def test_a_supplied_pdf_is_searched_and_drawn_but_never_fetched_over(roofs):
    roofs.site.routes["/members"] = (403, {}, b"No")
    panel = checked(roofs, answer((BEES, "http://club.example/members"), (GRANT, NEWS)))
    lines = [
        "These are notes from the garden.",
        "",
        "Sedum flowers feed wild",
        "bees in late summer.",
        "Cut them in March.",
    ]
    file = {"name": "notes.pdf", "mimeType": "application/pdf", "buffer": linked_pdf("Notes", [lines])}
    card = panel.locator(".claim").first
    card.locator("input[type=file]").set_input_files(file)
    expect(card.locator(".passage")).to_be_visible()
    roofs.site.routes["/members"] = page(
        "Members", "This page tells visitors about the club and all of its many rooms."
    )
    roofs.site.requests.clear()
    button(trace(card), "Supports: 1").click()
    button(card, "Read in source").click()
    expect(panel.locator(".pdf-page mark")).to_have_text(lines[2:4])

    panel = roofs.reopen()
    other = panel.locator(".claim").last
    trace(other)
    expect(other.locator(".searched")).to_contain_text("Supply it again")
    button(trace(panel.locator(".claim").first), "Supports: 1").click()
    button(panel, "Read in source").click()
    expect(panel.locator(".reader .caution")).to_contain_text("only what was stored")
    expect(panel.locator(".reader-text mark")).to_have_text(BEES)
    assert roofs.asked() == ["town.example/news"]


@pytest.mark.thorough
def test_a_long_trail_ends_at_the_limit_and_a_stalled_one_can_be_cancelled(roofs):
    for step in range(5):
        link = f'<a href="http://lab.example/{step + 1}">a study</a>'
        roofs.site.routes[f"/{step}"] = page(f"Step {step}", f"{CLAIM}, according to {link}.")
    first, roofs.site.routes["/1"] = roofs.site.routes["/1"], roofs.site.stall
    panel = checked(roofs, answer((f"{CLAIM}.", "http://blog.example/0")))
    button(trace(panel.locator(".claim")), "Passes on support: 1").click()
    button(panel, "Unravel").click()
    expect(panel.locator(".gradient-task")).to_contain_text("Fetched 0 of 1 page")
    button(panel.locator(".gradient-task"), "Cancel").click()
    expect(button(panel, "Unravel")).to_be_visible()
    roofs.site.routes["/1"] = first
    button(panel, "Unravel all, to their origins").click()
    expect(panel.locator("[data-state=too_deep]")).to_contain_text("the limit is 3 references in a row")
    assert "/4" not in roofs.site.paths()
    assert panel.evaluate("rows.scrollWidth - rows.clientWidth") == 0


@pytest.mark.thorough
def test_a_thread_has_a_map_for_each_answer(roofs):
    turns = [("Do bees come?", BEES, "http://garden.example/garden"), ("Is there a grant?", GRANT, NEWS)]
    html = thread(*(turn(ask, f"<p>{says}{chip(url)}</p>", n) for n, (ask, says, url) in enumerate(turns, 1)))
    panel = checked(roofs, html)
    panel.get_by_role("tab", name="Map").click()
    panel.locator(".map-view").get_by_role("button", name="Is there a grant?").click()
    expect(panel.locator(".map [data-node] > title")).to_have_text([GRANT, "Council backs planted roofs"])
