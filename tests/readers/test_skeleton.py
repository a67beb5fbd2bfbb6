"""A skeleton must read like its page, and say nothing that the page said."""

import re

import pytest
from selectolax.lexbor import LexborHTMLParser

import citelens
import corpus
import saved_pages
from citelens.native.capture import capture_whole
from citelens.readers.skeleton import skeleton

# This page is known for an overview only by the words "AI Overview".
OURS = [
    pytest.param(path, id=f"{path.parent.name}/{path.stem}")
    for path in saved_pages.SAVED
    if path != saved_pages.FOLDER / "google" / "redesigned.html"
]
STAND_IN = re.compile(r"lorem|ipsum|dolor|sit|amet|qu[a-j]+", re.IGNORECASE)
OWN = "https://www.perplexity.ai/"  # cited on one page, and kept as the page's own host


def shape(record):
    answers = [
        (each.engine, each.markup, len(each.citations), len(each.sources), [(gap.kind, gap.count) for gap in each.gaps])
        for each in record.answers
    ]
    return answers, len(record.organic), [(gap.kind, gap.count) for gap in record.gaps]


@pytest.mark.parametrize("path", [*OURS, *corpus.sampled(corpus.inputs("pages"), every=4)])
def test_a_skeleton_reads_like_its_page_and_holds_none_of_it(path):
    url = corpus.labels(path)["url"]
    record = citelens.read(path, url)
    scrubbed = skeleton(capture_whole(path.read_text("utf-8"), url))
    assert shape(citelens.read(scrubbed)) == shape(record)
    sources = [source for answer in record.answers for source in answer.sources]
    assert not [source.host for source in sources if source.host and f"{source.host}/" in scrubbed.replace(OWN, "")]
    document = LexborHTMLParser(scrubbed)
    document.strip_tags(["script"])
    prose = re.sub(r"https://site\d+\.\S*", " ", document.body.text(separator=" "))
    assert not [word for word in re.findall(r"[^\W\d]+", prose) if not STAND_IN.fullmatch(word)]


def test_nothing_private_survives_anywhere():
    page = """<title>Zebulon's chat</title><body data-user="zebulon" data-mail="zebulon@corp.example">
      <!-- zebulon@corp.example --><script>token = "zebulon"</script><style>.a { content: "zebulon" }</style>
      <h2 id="zebulon-results" title="Zebulon" onclick="zebulon()" style="background: url(/zebulon); height: 4px">
      Zebulon 5550123</h2><input name="q" value="zebulon"><textarea>zebulon</textarea>
      <img src="data:image/png;zebulon" alt="zebulon" srcset="zebulon.png 2x"><svg><text>zebulon</text></svg>
      <a href="https://zebulon.example/zebulon?zebulon=5550123#:~:text=zebulon" class="new-chip bg-[url(/zebulon)]"
        data-kind="reference">ゼブロン</a><a href="mailto:zebulon@corp.example">x</a>
      <div data-props='{"zebulon@corp.example": ["zebulon", 5550123]}' data-id="5550123"></div>
      <iframe srcdoc="zebulon" src="https://intranet.example/zebulon"></iframe>"""
    scrubbed = skeleton(capture_whole(page, "https://zebulon.example/c/1"))
    assert not re.findall("zebulon|corp|intranet|5550123|ゼ", scrubbed, re.IGNORECASE)
    for hook in ('class="new-chip"', 'data-kind="reference"', "data-user=", "height: 4px"):
        assert hook in scrubbed
