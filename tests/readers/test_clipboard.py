import json
from html import escape

import pytest
from selectolax.lexbor import LexborHTMLParser

import citelens
from captures import CHATGPT, capture
from citelens.readers.clipboard import read_clipboard
from citelens.readers.intake import Html

LEAF = "https://leaf.example/tea"
PILL = f'<span data-testid="webpage-citation-pill"><a href="{LEAF}">Leaf</a></span>'
MARKDOWN = f'Tea is a leaf. ([Leaf][1])\n\n[1]: {LEAF} "Tea"'
NUMBERED = f"Tea is a leaf.[1]\n\nCitations:\n[1] {LEAF}"


def pasted(html, text=None, chips_of=()):
    """With no `text`, it is the HTML's words, as in a selection."""
    document = LexborHTMLParser(html)
    shown, code = document.body.text(), "\n".join(each.text() for each in document.css("pre"))
    pages = [{**capture(html, url), "url": None} for url in (None, *chips_of)]
    return read_clipboard({"text": shown if text is None else text, "shown": shown, "code": code, "pages": pages})


def outline(record):
    [answer] = record.answers
    return answer.engine, [(each.form, each.url) for each in answer.citations], [gap.kind for gap in answer.gaps]


@pytest.mark.parametrize(
    ("text", "html"),
    [
        (MARKDOWN, f'<p>Tea is a leaf. (<a href="{LEAF}">Leaf</a>)</p>'),
        (MARKDOWN, f"<p>Tea is a leaf. {PILL}</p>"),
        (MARKDOWN, f"<pre>{MARKDOWN}</pre>"),
        (NUMBERED, f'<p>Tea is a leaf.[1]</p><p>Citations:<br>[1] <a href="{LEAF}">{LEAF}</a></p>'),
        (f"Tea is a leaf: {LEAF}", f"<pre>Tea is a leaf: {LEAF}</pre>"),
        (f"Try green tea. {LEAF}\n{LEAF}/green", f"<div>Try green tea. {LEAF}</div><div>{LEAF}/green</div>"),
    ],
)
def test_text_that_holds_its_citations_is_read_as_a_file_would_be(text, html):
    assert pasted(html, text) == read_clipboard({"text": text}) == citelens.read(text)


def test_addresses_in_code_do_not_outweigh_chips():
    record = pasted(f"<p>Tea is a leaf. {PILL}</p><pre>[docs](https://code.example/) https://api.example/</pre>")
    assert outline(record) == ("chatgpt", [("chip", LEAF)], ["copied"])


def test_addresses_in_code_are_no_citations_without_chips_either():
    record = pasted(f"<p>{'Run this. ' * 30}</p><pre>curl https://api.example/</pre>")
    assert outline(record) == ("unknown", [], ["copied"])


def test_chips_without_their_answers_container_are_read_but_name_no_engine():
    html = f'Tea is a leaf. <a class="citation" href="{LEAF}">Leaf</a>'
    assert outline(pasted(html, chips_of=["https://perplexity.ai/"])) == ("unknown", [("chip", LEAF)], ["copied"])


def test_another_sites_references_are_not_chips():
    html = f'<cite class="citation">{"A long title. " * 9}<a href="{LEAF}">Tea</a></cite>'
    assert outline(pasted(html, chips_of=["https://perplexity.ai/"]))[1] == [("html_anchor", LEAF)]


def test_links_that_the_text_lacks_are_a_gap():
    html = f'<p>Tea is <a href="https://other.example/">a leaf</a>.[1]</p><p>[1] {LEAF}</p>'
    assert outline(pasted(html, NUMBERED))[1:] == ([("marker", LEAF)], ["copied"])


def test_copied_text_without_citations_is_not_known_to_have_had_none():
    assert outline(read_clipboard({"text": "Tea is a leaf."})) == ("unknown", [], ["copied"])


def test_data_and_source_code_are_read_whatever_their_colouring():
    record = citelens.read("Tea is a leaf.")
    text = json.dumps(record.to_dict())
    assert pasted(f'<span>{escape(text)}</span><a href="{LEAF}"></a>', text) == record
    source = f"<!doctype html><!-- saved from url=(0028){CHATGPT} --><p>Tea"
    assert pasted(f"<pre>{escape(source)}</pre>", source) == Html(source, CHATGPT, None)


def test_a_copied_link_is_refused():
    with pytest.raises(citelens.InputError, match="address of a ChatGPT conversation"):
        pasted(f'<a href="{CHATGPT}">Tea</a>', CHATGPT)
