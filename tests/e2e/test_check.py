"""Checking sources in the panel, against a loopback site."""

import gzip

import pytest

import corpus
from checked import fetched
from e2e.chat import expect, expect_state, exported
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
    expect_read,
    open_queue,
    paste,
    report,
    statuses,
)
from e2e.library import expect_accessible
from e2e.live import expect_outcome, offer
from loopback import article, encrypted, pdf, redirect

TIDES = "Spring tides reach six metres at the north quay."
PAYWALL = article("Fares are changing.", "Subscribe to continue reading.")
FILLER = [f"Paragraph {n} tells of gulls, nets and the weather on the far side of the bay." for n in range(150)]


def test_the_whole_path(web):
    site = web.site
    site.routes = {
        "/news": (200, {"Content-Type": "text/html", "Cache-Control": "max-age=9999"}, article(BOARD, FERRY).encode()),
        "/old": redirect("http://moved.example/boats", **{"Set-Cookie": "seen=1"}),
        "/boats": article(BOARD, BOAT),
        "/slow": site.stall,
        "/members": (403, {}, b"No"),
        "/tides.pdf": (200, {"Content-Type": "application/pdf"}, pdf([BOARD], [TIDES])),
    }
    web.driver.context.add_cookies([{"name": "id", "value": "PRIVATE", "url": NEWS}])
    web.agree_to(*ALL_SITES)
    html = answer(
        (FERRY, NEWS),
        (BOAT, "http://yard.example/old", "http://slow.example/slow"),
        ("Dogs travel free on every crossing.", "http://club.example/members", "http://club.example/lost"),
        (TIDES, "http://port.example/tides.pdf"),
        extra="<p>The island has no cars at all.</p>",
    )
    panel = web.show(html)
    button(panel, "Check sources").click()
    expect(panel.locator(".consent")).to_contain_text("Redirects can lead anywhere")
    expect_accessible(panel)
    assert site.requests == []
    offer(panel, "Allow all sites").click()

    expect(panel.locator(".claim").first.locator(".passage blockquote")).to_have_text(FERRY)
    expect(panel.locator(".outcome")).to_contain_text("Read 3 of 6 sources.", timeout=60_000)
    assert statuses(panel) == ["ok", "redirected", "timed_out", "blocked", "not_found", "ok"]
    assert {(each.headers["Cookie"], each.headers["Referer"]) for each in site.requests} == {(None, None)}
    assert "moved.example/boats" in web.asked()
    expect(panel.locator(".tally")).to_have_text("3 matching, 3 not read")
    expect(panel.locator(".claim").last).to_contain_text("Passage, page 2")
    expect(panel.locator(".claim").nth(1)).to_contain_text("All sources together")
    expect(panel.locator(".scores")).to_contain_text("Citation recall: 75%")
    expect(panel.locator(".sentence")).to_have_text("The island has no cars at all.")
    expect(panel.locator(".caveat")).to_contain_text("read the passage")
    panel.get_by_role("button", name="Needs attention").click()
    expect(panel.locator(".claim-text")).to_have_text([BOAT, "Dogs travel free on every crossing."])
    panel.get_by_role("button", name="Needs attention").click()

    site.routes["/news"] = article(BOARD, FERRY.replace("45%", "54%"))
    site.routes["/boats"] = article('<div class="ad">Buy rope</div>', BOARD, f"<p><b>{BOAT}</b></p>")
    site.routes["/slow"] = 410, {}, b""
    check(panel, "Re-check")
    ferry = panel.locator(".claim").first
    expect(ferry.locator(".passage blockquote")).to_have_text(FERRY)
    expect(ferry.locator(".caution")).to_contain_text("The source has changed this passage")
    expect(ferry.locator("del, ins")).to_have_text(["45", "54"])
    expect(ferry.locator(".badge")).to_have_text("≠Passage differs")
    expect(ferry.locator(".claim-text mark.doubted")).to_contain_text("45")
    expect(panel.locator(".outcome")).to_contain_text(
        "1 verdict changed (1 from “Passage matches” to “Passage differs”)"
    )
    expect(panel.locator(".look-first li").first).to_have_text(f"≠ Passage differs {FERRY}")
    expect_accessible(panel)
    changes = [[each["change"] for each in citation["check"]["evidence"]] for citation in citations(panel)]
    assert changes == [["modified"], ["unchanged"], [], [], [], ["unchanged"]]

    button(panel, "More formats").click()
    with panel.expect_download() as download:
        panel.get_by_role("menuitem", name="HTML report").click()
    assert "<ins>54</ins>" in download.value.path().read_text("utf-8")
    open_queue(panel)
    expect(panel.get_by_role("tab", selected=True)).to_contain_text("Changed")
    expect(panel.locator(".review ins")).to_have_text("54")
    expect_accessible(panel)


def test_cancelling_keeps_what_has_arrived_and_the_rest_can_follow(web):
    web.site.routes = {"/news": article(BOARD, FERRY), "/slow": web.site.stall}
    web.grant(*ALL_SITES)
    panel = web.show(answer((FERRY, NEWS), (BOAT, "http://slow.example/slow")))
    button(panel, "Check sources").click()
    expect(panel.locator(".task")).to_contain_text("Checked 1 of 2 sources")
    assert statuses(panel) == ["ok", None]  # the panel exports meanwhile
    offer(panel, "Cancel").click()
    expect_outcome(panel, "Cancelled. Read 1 of 2 sources.")
    web.site.routes["/slow"] = article(BOARD, BOAT)
    check(panel, "Check 1 more source")
    assert statuses(panel) == ["ok", "ok"]
    assert web.site.paths().count("/news") == 1


def test_links_only_reads_no_page_and_falls_back_to_get(web):
    web.site.routes = {
        "/news": article(FERRY),
        "/shy": lambda request: (405, {}, b"") if request.command == "HEAD" else article(BOAT),
    }
    web.grant(*ALL_SITES)
    panel = web.show(answer((FERRY, NEWS, "http://a.example/shy", "http://b.example/lost")))
    check(panel, "Links only")
    expect(panel.locator(".tally")).to_have_text("2 of 3 links reached")
    expect(panel.locator(".status").last).to_contain_text("Page not found (HTTP 404, link test only)")
    asked = sorted(f"{each.command} {each.path}" for each in web.site.requests)
    assert asked == ["GET /lost", "GET /shy", "HEAD /lost", "HEAD /news", "HEAD /shy"]
    assert [each["check"] for each in citations(panel)] == [None] * 3


def test_retry_after_and_the_limit_on_size_are_kept(web):
    replies = iter([(429, {"Retry-After": "1"}, b""), article(FERRY)])
    web.site.routes = {
        "/news": lambda _: next(replies),
        "/busy": (503, {"Retry-After": "3600"}, b""),
        "/huge": (200, {"Content-Type": "text/plain"}, b"word " * 4_100_000),
    }
    panel = web.checked(answer((FERRY, NEWS, "http://busy.example/busy", "http://big.example/huge")))
    assert statuses(panel) == ["ok", "unreachable", "too_large"]
    first, second = (each.arrived for each in web.site.requests if each.path == "/news")
    assert second - first > 0.9
    check(panel := web.show(answer((FERRY, "http://busy.example/other"))))
    assert statuses(panel) == ["blocked"]
    assert [path for path in web.asked() if path.startswith("busy")] == ["busy.example/busy"]


def test_another_answer_is_checked_from_the_cache(web):
    panel = web.checked()
    paste(panel, f"{BOAT} [1]\n\nSources:\n[1] {NEWS}")
    check(panel)
    expect(panel.locator(".passage blockquote")).to_have_text(BOAT)
    assert web.site.paths() == ["/news"]


def test_a_source_loads_nothing_and_its_words_stay_text(web):
    loads = (
        '<img src="http://a.example/img"><link rel="stylesheet" href="http://a.example/css">'
        '<link rel="preload" as="fetch" href="http://a.example/preload"><link rel="prefetch" href="http://a.example/p">'
        '<script src="http://a.example/js"></script><iframe src="http://a.example/frame"></iframe>'
        '<video src="http://a.example/video"></video><meta http-equiv="refresh" content="0;url=http://a.example/r">'
        '<form name="title"><input name="firstChild"><input id="localName"></form>'
    )
    words = "The sign at the quay reads <img src=x> in red paint."
    hints = "<http://a.example/hinted>; rel=preload; as=fetch, <http://a.example/next>; rel=prefetch"
    body = article(loads, words.replace("<", "&lt;"), *FILLER).encode()
    web.site.routes["/news"] = 200, {"Content-Type": "text/html", "Link": hints}, body
    panel = web.checked(answer((words.replace("<", "&lt;"), NEWS)))
    expect(panel.locator(".passage blockquote")).to_have_text(words)
    check(panel, "Re-check")
    assert web.asked() == ["harbour.example/news"] * 2


def test_the_engines_quote_is_looked_for(web):
    quoting = f"{NEWS}#:~:text="
    panel = web.checked(answer((FERRY, f"{quoting}The%20ferry%20carried"), (BOAT, f"{quoting}Three%20new%20boats")))
    expect(panel.locator(".claim").first).to_contain_text("The engine's own quote is in the page.")
    expect(panel.locator(".claim").last.locator(".caution")).to_contain_text("not in the page.Three new boats")


@pytest.mark.parametrize(
    ("claim", "markup"),
    [
        (FERRY, "The ferry carried <b>45%</b> of the <a href=/i>island's</a>\n   visitors in 2024."),
        (
            "Well-built ferries, café & all, crossed the sound 1,200 times between May and the end of September.",
            "Well-built ferries,<sup><a href=#n>[3]</a></sup> café &amp; all, crossed the sound 1,200&nbsp;times "
            "between May and the end of September.",
        ),
        (
            "連絡船は毎朝七時に港を出発します。",
            "島の案内です。連絡船は<em>毎朝七時</em>に港を出発します。",
        ),
    ],
    ids=["inline tags", "footnote and punctuation", "Japanese"],
)
def test_open_in_source_lands_on_the_passage(web, claim, markup):
    web.site.routes["/news"] = article(*FILLER, f'<p id="it">{markup}</p>', *FILLER)
    panel = web.checked(answer((claim.replace("&", "&amp;"), NEWS)))
    with web.driver.context.expect_page() as opened:
        panel.get_by_role("link", name="Open in source").first.click()
    expect(opened.value.locator("#it")).to_be_in_viewport()


@pytest.mark.thorough
def test_the_list_stays_beside_a_source_that_was_opened_from_it(web):
    panel = web.checked()
    panel.get_by_label("Filter").fill("ferry")
    with web.driver.context.expect_page() as opened:
        panel.get_by_role("link", name="Open in source").click()
    expect(opened.value.locator("article")).to_contain_text(FERRY)
    expect_accessible(panel)
    assert statuses(panel) == ["ok"]
    expect(panel.get_by_label("Filter")).to_have_value("ferry")
    web.page.close()
    expect_state(panel, "needs-click")


def test_a_source_that_cannot_be_fetched_is_read_from_its_tab(web):
    web.site.routes["/news"] = lambda request: article(BOARD, FERRY) if request.headers["Cookie"] else PAYWALL
    web.driver.context.add_cookies([{"name": "member", "value": "1", "url": NEWS}])
    panel = web.checked()
    expect(panel.locator(".status")).to_contain_text("Paywalled")
    with web.driver.context.expect_page() as opened:
        button(panel, "Open it in a tab").click()
    expect(opened.value.locator("article")).to_contain_text(FERRY)
    button(panel, "Use this tab").click()
    expect(panel.locator(".passage blockquote")).to_have_text(FERRY)
    expect(panel.locator(".status")).to_contain_text("Text read from your tab")
    expect(panel.locator(".supplying")).to_have_count(0)
    expect_outcome(panel, "Read the tab, and checked the claims that cite it.")

    report(panel, "Is that all visitors?")
    expect(panel.locator(".citation-body")).not_to_contain_text("Reading the source")
    assert citations(panel)[0]["review"]["history"][0]["source_text"] is None  # the page was a signed-in one


def test_a_source_can_be_supplied_as_a_file(web):
    web.grant(*ALL_SITES)
    panel = web.show(answer((BOAT, NEWS)))
    paste(panel, f"{TIDES} [1]\n\nSources:\n[1] http://port.example/lost")
    check(panel)
    expect_read(panel, 0, 1)
    chooser = panel.locator(".citation-body input[type=file]")
    chooser.set_input_files({"name": "quay.png", "mimeType": "image/png", "buffer": b"\x89PNG\r\n"})
    expect(panel.get_by_role("alert")).to_contain_text("an image")
    chooser.set_input_files({"name": "tides.pdf", "mimeType": "application/pdf", "buffer": pdf([TIDES])})
    expect(panel.locator(".passage blockquote")).to_have_text(TIDES)
    expect(panel.locator(".status")).to_contain_text("Text read from your file")


OWN_PAGES = {
    "plain": ("text/html", article(BOARD, FERRY).encode()),
    "untidy": (
        "text/html",
        "<title> Cafe\u0301\n news </title><p>Cafe\u0301 🚢 <i>opens<b> at</i> nine.</b><div>10<sup>6</sup> gulls</div>"
        "<noscript><p>Turn it on.</p></noscript><table>Stray<tr><td>Fare<td>£4</table><pre>a\r\nb\n\nc</pre>"
        "<p hidden>No.<aside>Nor this.</aside><template><p>Nor this.</template><svg><title>Map</title></svg>"
        "<select><option>One</select><math><mi>x</mi><annotation>ex</annotation></math><!-- a comment -->".encode(),
    ),
    "shift-jis": ("text/html; charset=Shift_JIS", article("連絡船は毎朝七時に港を出発します。").encode("shift_jis")),
    "gbk": ("text/html", ('<meta charset="gbk">' + article("渡轮每天早上七点从港口出发。")).encode("gbk")),
    "latin": ("text/html; charset=iso-8859-1", article("Le bac part à l’aube.").encode("cp1252")),
    "undeclared": ("text/plain", "Паром ходит днём и вечером, а зимой расписание меняется.".encode("koi8-r")),
    "text": ("text/plain", f"{BOARD}\n\n{FERRY}".encode("utf-16")),
    "pdf": ("application/pdf", pdf([BOARD, FERRY], [BOAT])),
    "encrypted": ("application/pdf", encrypted(pdf([BOARD, FERRY]))),
}
REAL_PAGES = {path.stem: ("text/html", path.read_bytes()) for path in corpus.SHARED.glob("support/sources/*.html")}


@pytest.mark.parametrize(
    "pages",
    [OWN_PAGES, pytest.param(REAL_PAGES, marks=pytest.mark.skipif(not REAL_PAGES, reason="../shared is not here"))],
    ids=["own", "real"],
)
def test_both_hosts_give_the_same_text_and_hash(web, pages):
    web.site.routes = {f"/{name}": (200, {"Content-Type": kind}, body) for name, (kind, body) in pages.items()}
    native = [fetched(body, kind) for kind, body in pages.values()]
    # A page of a few lines is read only if it has something in common with its claim.
    claims = [each.document.text[slice(*each.document.spans[0])] if pages is OWN_PAGES else FERRY for each in native]
    assert sum(each.document is not None for each in native) >= len(pages) - (pages is REAL_PAGES)  # one is a paywall
    web.grant(*ALL_SITES)
    urls = [f"http://{name}.example/{name}" for name in pages]
    panel = web.show(answer(*zip(claims, urls, strict=True)))
    # The hash is of the normalised text, so the text itself is taken from what the worker is given.
    panel.evaluate("""() => {
      const post = Worker.prototype.postMessage;
      window.texts = {};
      Worker.prototype.postMessage = function (message, ...rest) {
        if (message.request?.includes('"checks.revise"'))
          for (const [[id], [, text]] of JSON.parse(message.payload).results) window.texts[id] = text?.[0];
        post.call(this, message, ...rest);
      };
    }""")
    check(panel)
    texts, sources = panel.evaluate("texts"), exported(panel)["answers"][0]["sources"]
    for name, source, expected in zip(pages, sources, native, strict=True):
        assert texts[source["id"]] == (expected.document and expected.document.text), name
        assert (source["visit"]["status"], source["visit"]["sha256"]) == (expected.visit.status, expected.visit.sha256)


def test_a_page_is_read_behind_a_refresh_and_not_when_it_is_cut_or_a_wall(web):
    packed = gzip.compress(article(FERRY, *(f"Note {n} is about the harbour." for n in range(900))).encode())
    headers = {"Content-Type": "text/html", "Content-Encoding": "gzip"}
    web.site.routes = {
        "/doi": "<meta http-equiv=refresh content='2; url=/whole'>",
        "/whole": (200, headers, packed),
        "/cut": (200, headers, packed[:-1000]),
        "/wall": "<h1>Gleich geht es weiter</h1><p>Wir arbeiten gerade an dieser Seite.</p>",
        "/unclosed": "<p>" + "".join(f"<b a={n}>" for n in range(200)) + "</p><p>x" * 3000,
    }
    web.grant(*ALL_SITES)
    panel = web.show(answer(*((FERRY, f"http://a.example/{name}") for name in ("doi", "cut", "wall", "unclosed"))))
    check(panel)
    visits = [each["visit"] for each in exported(panel)["answers"][0]["sources"]]
    assert [each["status"] for each in visits] == ["redirected", "unreachable", "unrecognised", "unsupported"]
    assert "formatting tags" in visits[3]["detail"]
