"""Every saved page, served at its real address and read by a press of the toolbar button."""

import re
import unicodedata
from datetime import UTC, datetime

import pytest

import citelens
import corpus
import saved_pages
from citelens.record.stored import record_from_dict
from citelens.views.answer import build_view
from citelens_build.demo import SAMPLE
from e2e.chat import expect, exported, highlighted

SAVED = [pytest.param(path, id=f"{path.parent.name}/{path.stem}") for path in saved_pages.SAVED]


def letters(text):
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFC", text))


@pytest.mark.parametrize("path", corpus.sampled(SAVED, every=4))
def test_a_saved_page(driver, path):
    expected = saved_pages.expected(path)
    page = driver.open(expected["url"], path.read_text("utf-8"))
    panel = driver.read(page)
    record = exported(panel)
    saved_pages.check(record, expected)

    view = build_view(record_from_dict(record), anchored=True)
    claims = [claim for answer in view.answers for claim in answer.claims]
    whole = view.scopes[0]
    expect(panel.locator(".totals")).to_have_text(
        ["; ".join((whole.counts, *whole.caveats))] if whole.state != "no-answer" else []
    )
    expect(panel.locator(".claim .source-line")).to_have_count(
        sum(len(each["citations"]) for each in record["answers"])
    )
    for index, claim in enumerate(claims):
        if claim.anchor:
            panel.locator(".claim-text").nth(index).dispatch_event("click")
            for _ in range(200):
                if letters(highlighted(page)) == letters(claim.anchor.exact):
                    break
                page.wait_for_timeout(25)
            assert letters(highlighted(page)) == letters(claim.anchor.exact)


@corpus.needs_corpus
@pytest.mark.parametrize("path", corpus.sampled_pages(every=8))
def test_the_extension_agrees_with_the_library(driver, path):
    url = corpus.labels(path)["url"]
    record = exported(driver.read(driver.open(url, path.read_text("utf-8"))))
    native = citelens.read(path.read_bytes(), url).to_dict()
    for key in ("answers", "organic", "gaps", "versions"):
        assert record[key] == native[key]


def test_the_sample_is_read_from_its_file_and_stamped_with_the_click(driver):
    before = datetime.now(UTC).replace(microsecond=0)
    record = exported(driver.read(driver.open(SAMPLE)))
    [answer] = record["answers"]
    assert (answer["engine"], len(answer["citations"])) == ("chatgpt", 10)
    assert before <= datetime.fromisoformat(record["origin"]["captured_at"]) <= datetime.now(UTC)
