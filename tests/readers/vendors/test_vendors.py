import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from api_replies import FERRY, FIRST, PIER, SECOND, TIDES, cited, kinds
from citelens import InputError, read
from citelens.cli.app import app
from citelens.readers.session import owners
from corpus import SHARED, faults, labels, needs_corpus
from framework_replies import CITED
from tables import as_csv
from vendor_replies import (
    APIFY,
    CLAUDE,
    CLORO,
    GEMINI,
    MARKED,
    OVERVIEW,
    PROMPT,
    RANKED,
    VENDORS,
    WHEN,
    bright_data,
    chatgpt_stream,
    dataforseo,
    links,
    organic_items,
    overview,
    oxylabs,
    oxylabs_results,
    pages,
    serpapi,
)


def answer_of(value):
    (answer,) = read(value).answers
    return answer


def of_blocks(*blocks):
    return answer_of(overview(list(blocks)))


@pytest.mark.parametrize("name", VENDORS)
def test_a_reply_gives_its_prompt_engine_date_and_what_is_cited(name):
    engine, reply = VENDORS[name]
    record = read(json.dumps(reply))
    (answer,) = record.answers
    assert (answer.engine, answer.prompt, answer.answered_at, cited(answer)) == (engine, PROMPT, WHEN, CITED)
    assert answer.text.replace("- ", "").split() == f"{FIRST} {SECOND}".split()
    assert [each.url for each in answer.sources if not each.cited] == [PIER]
    assert (answer.gaps, record.gaps, record.unanswered) == ((), (), ())
    assert len(owners(reply)) == 1
    if engine == OVERVIEW:
        assert [(each.rank, each.url) for each in record.organic] == list(enumerate(RANKED, 1))


def test_a_part_that_was_saved_alone_is_read_and_an_envelope_gives_its_prompt():
    task, result = VENDORS["dataforseo"][1]["tasks"][0], VENDORS["oxylabs-chatgpt"][1]["results"][0]
    found = {**task["result"][0], "keyword": PROMPT, "item_types": [], "check_url": "https://www.google.com/search?q=a"}
    trimmed = {"status_code": 20000, "tasks": [{"result": [found]}]}
    for part in (
        overview(),
        {"ai_overview": overview()},
        task,
        found,
        trimmed,
        result,
        result["content"],
        CLORO,
        CLAUDE,
    ):
        assert cited(answer_of(part)) == CITED
    assert cited(answer_of(json.dumps(json.dumps(task)))) == CITED
    assert answer_of({"prompt": "When?", "response": CLORO}).prompt == "When?"


@pytest.mark.parametrize(
    ("reply", "reason", "cause"),
    [
        (serpapi(), "none_shown", None),
        (serpapi(ai_overview={"page_token": "t"}), "not_fetched", "second request"),
        (serpapi(ai_overview={"error": "Try again later."}), "failed", "Try again later."),
        (serpapi(status="Error", error="No results"), "failed", "No results"),
        (serpapi(status="Processing"), "not_fetched", "still processing"),
        (serpapi({"start": 10}), "not_fetched", "first page"),
        (serpapi(ai_overview={"new_shape": [FIRST]}), "not_fetched", "neither"),
        (organic_items(), "none_shown", None),
        (organic_items({"type": "ai_overview", "asynchronous_ai_overview": True}), "not_fetched", "load_async"),
        (dataforseo("serp/google/organic", 40602), "not_fetched", "40602"),
        (dataforseo("serp/google/organic", 40101), "failed", "A message. (40101)"),
        ({"input": {"url": "https://chatgpt.com/", "prompt": PROMPT}, "error": "Timed out"}, "failed", "Timed out"),
        ({"general": {"search_engine": "google", "query": PROMPT}}, "not_fetched", "brd_ai_overview"),
        (oxylabs_results(), "none_shown", None),
        (oxylabs_results(render=None), "not_fetched", "rendered"),
        (oxylabs("https://chatgpt.com/", 613, prompt=PROMPT), "failed", "613"),
        (APIFY, "none_shown", None),
    ],
)
def test_no_overview_is_told_from_one_not_fetched_and_from_an_error(reply, reason, cause):
    record = read(reply)
    assert (record.answers, [(each.prompt, each.reason) for each in record.unanswered]) == ((), [(PROMPT, reason)])
    assert [cause in gap.detail for gap in record.gaps] == [True] * bool(cause)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (serpapi({"engine": "google_shopping"}), "SerpApi.*google_shopping"),
        (dataforseo("backlinks/summary", items=[]), "DataForSEO.*backlinks"),
        ({"status_code": 40100, "status_message": "Not authorized.", "tasks": None}, "Not authorized"),
        (oxylabs("https://shop.example/", price=3), "Oxylabs.*no AI answer"),
    ],
)
def test_a_reply_about_something_else_is_refused_and_in_a_batch_is_a_gap(reply, cause):
    with pytest.raises(InputError, match=cause):
        read(reply)
    record = read([reply, CLORO])
    assert (len(record.answers), kinds(record)) == (1, ["unknown_markup"])


def test_each_search_of_a_batch_keeps_its_own_results_and_reaches_the_report(tmp_path):
    fetched = {
        **serpapi(ai_overview=overview()),
        "search_parameters": {"engine": "google_ai_overview", "page_token": "t"},
    }
    del fetched["organic_results"]
    other = serpapi({"q": "tides"}, organic_results=pages("link", [TIDES]))
    batch = [serpapi(ai_overview={"page_token": "t"}), fetched, other, serpapi({"q": "pier"}, error="Quota")]
    assert read(batch).organic == ()
    for name, text in (("a.json", json.dumps(batch, indent=1)), ("a.jsonl", "\n".join(map(json.dumps, batch)))):
        (path := tmp_path / name).write_text(text)
        first, second, third = json.loads(CliRunner().invoke(app, ["extract", str(path), "-f", "json"]).stdout)
        assert (first["answers"][0]["prompt"], [each["url"] for each in first["organic"]]) == (PROMPT, RANKED)
        assert ([each["url"] for each in second["organic"]], third["unanswered"][0]["reason"]) == ([TIDES], "failed")
    assert "Google AI Overview showed no answer for “tides”." in CliRunner().invoke(app, ["extract", str(path)]).stdout
    library = ["--library", str(tmp_path / "study.db")]
    CliRunner().invoke(app, ["add", str(path), *library])
    report = json.loads(CliRunner().invoke(app, ["report", *library, "-f", "json"]).stdout)
    assert (report["answers"], report["no_answer"]) == (1, 1)


def test_blocks_keep_their_tables_links_and_missing_references():
    cells = [[{"snippet": "Ferry"}, {"snippet": "Twice", "reference_indexes": [0]}]]
    shop = {"text": "ticketsGo to product viewer dialog for this item.", "link": "https://www.google.com/search?q=a"}
    answer = of_blocks(
        {"type": "table", "table": [["ignored"]], "detailed": [["Boat", "Sails"], *cells]},
        {"snippet": f"Buy {shop['text']} at the pier.", "snippet_links": [shop, {"text": "the pier", "link": PIER}]},
        {"type": "expandable", "title": "Tides:", "text_blocks": [{"snippet": SECOND}], "reference_indexes": [1, 7]},
    )
    table = "| Boat | Sails |\n| --- | --- |\n| Ferry | Twice |"
    assert answer.text == f"{table}\n\nBuy tickets at the pier.\n\nTides:\n\n{SECOND}"
    assert cited(answer) == [
        ("Ferry | Twice", FERRY),
        ("Buy tickets at the pier.", PIER),
        (f"Tides:\n\n{SECOND}", TIDES),
    ]
    assert [each.cited for each in answer.sources if each.url == PIER] == [False]
    assert kinds(answer) == ["unresolved_marker"]


def test_googles_own_links_give_it_no_credit():
    references = [
        {"index": 0, "link": "/goto?url=CAES", "source": "example.com", "title": "Ferry"},
        {"index": 1, "link": "https://www.google.com/search?ibp=oshop", "source": "Google", "title": "A ticket"},
    ]
    answer = answer_of({"text_blocks": [{"snippet": FIRST, "reference_indexes": [0, 1]}], "references": references})
    assert [(each.url, each.site) for each in answer.sources] == [(None, "example.com"), (None, None)]


def test_sources_that_a_vendor_does_not_call_cited_are_listed_with_a_gap():
    block = {"answer_text": [{"text": [FIRST]}], "source_panel": {"items": pages()}}
    for reply in (
        oxylabs_results(ai_overviews=[block]),
        {**APIFY, "aiOverview": {"content": FIRST, "sources": pages()}},
    ):
        answer = answer_of(reply)
        assert (answer.text, answer.citations, len(answer.sources), kinds(answer)) == (
            FIRST,
            (),
            3,
            ["unplaced_citation"],
        )


def test_a_cited_source_without_a_chip_counts_at_its_link_or_without_a_claim():
    assert cited(answer_of(GEMINI)) == [(None, FERRY), (None, TIDES)]
    text = f"It is late. [The ferry]({FERRY}) sails twice. See [the pier]({PIER})."
    answer = answer_of(
        dataforseo("ai_optimization/gemini/llm_scraper", markdown=text, sources=pages(urls=[FERRY, TIDES]))
    )
    assert answer.text == "It is late. The ferry sails twice. See the pier."
    assert [(each.url, each.cited) for each in answer.sources] == [(FERRY, True), (PIER, False), (TIDES, True)]


def test_sources_behind_a_plus_are_recovered_from_the_stream_or_counted_as_hidden():
    reply = bright_data(MARKED, links_attached=links(("Ferry 1+", FERRY), ("Tides", TIDES)))
    answer = answer_of({**reply, "response_raw": chatgpt_stream([FERRY, PIER], [TIDES])})
    assert (cited(answer), answer.gaps) == ([CITED[0], (FIRST, PIER), CITED[1]], ())
    assert answer.citations[0].label == "Ferry"
    for raw in (None, '[{"v": "cut', chatgpt_stream([TIDES, PIER], [TIDES]), chatgpt_stream([FERRY], [TIDES])):
        answer = answer_of({**reply, "response_raw": raw})
        assert (cited(answer), [(gap.kind, gap.count) for gap in answer.gaps]) == (CITED, [("hidden_sources", 1)])


def test_bright_datas_download_as_a_table_reads_as_its_json():
    reply = {**VENDORS["bright-data"][1], "answer_text": "", "error": ""}
    failed = {**dict.fromkeys(reply, ""), "input": reply["input"], "error": "Timed out"}
    rows = [[cell if isinstance(cell, str) else json.dumps(cell) for cell in each.values()] for each in (reply, failed)]
    record = read(as_csv([list(reply), *rows]))
    assert (record.answers, [each.reason for each in record.unanswered]) == (read(reply).answers, ["failed"])


def test_a_key_that_others_share_names_no_vendor():
    for value in (
        {"text_blocks": [{"text": FIRST}]},
        {"results": [{"content": FIRST}]},
        {"tasks": [], "success": True},
    ):
        assert owners(value) == []


def test_a_field_of_sources_that_is_new_gives_a_gap():
    reply = {**VENDORS["bright-data"][1], "inline_citations": pages(urls=["https://example.edu/new"])}
    assert kinds(answer_of(reply)) == ["unknown_markup"]


def test_blocks_past_the_limit_give_a_gap():
    block = {"snippet": SECOND}
    for _ in range(200):
        block = {"snippet": FIRST, "list": [block]}
    assert "32 levels" in of_blocks(block).gaps[0].detail


WORDS = st.text("abé🚢Z", min_size=1, max_size=6).map(lambda word: f"W{word} it.")
CITING = st.tuples(WORDS, st.lists(st.integers(0, 4), max_size=3, unique=True))


@given(st.lists(st.tuples(CITING, st.lists(CITING, max_size=3)), min_size=1, max_size=5))
def test_every_index_is_a_citation_after_its_own_words_or_a_gap(tree):
    def block(words, indexes, under=()):
        return {"snippet": words, "reference_indexes": indexes, "list": [block(*each) for each in under]}

    answer = of_blocks(*(block(*own, under) for own, under in tree))
    flat = [(words, index) for own, under in tree for words, indexes in (own, *under) for index in indexes]
    known = [(words, (FERRY, TIDES, PIER)[index]) for words, index in flat if index < 3]
    assert [each.url for each in answer.citations] == [url for _, url in known]
    assert all(answer.text[: each.at].endswith(words) for each, (words, _) in zip(answer.citations, known, strict=True))
    assert kinds(answer).count("unresolved_marker") == len(flat) - len(known)


@given(st.lists(st.tuples(WORDS, st.sampled_from(["\\[1\\]", f"[[1]]({FERRY})", f"([A]({FERRY}))", ""])), min_size=1))
def test_each_form_of_chip_leaves_the_words_whole(sentences):
    text = " ".join(f"{words} {chip}".strip() for words, chip in sentences)
    answer = answer_of(
        bright_data(text, links_attached=links(("A", FERRY)), citations=pages(urls=[FERRY], cited=False))
    )
    assert answer.text == " ".join(words for words, _ in sentences)
    ends = [len(" ".join(words for words, _ in sentences[: at + 1])) for at, (_, chip) in enumerate(sentences) if chip]
    assert [each.at for each in answer.citations] == ends


@needs_corpus
def test_real_replies_match_their_labels():
    found = [path for folder in ("vendors", "frameworks") for path in (SHARED / "field" / folder).glob("*.json")]
    for path in (each for each in found if not each.name.endswith(".expected.json")):
        record, expected = read(path), labels(path)
        wrong = faults(record.to_dict(), expected)
        if hidden := expected.get("hidden"):  # labelled as hidden, and recovered here
            assert len(record.answers[0].citations) == len(expected["inline"]) + hidden
            wrong = [each for each in wrong if each.startswith(("missing", "misplaced"))]
        assert not wrong, path.name
        assert [each.prompt for each in (*record.answers, *record.unanswered) if each.prompt] == expected.get(
            "queries", []
        )
        assert len(record.organic) == len(expected.get("organic", ()))


def flattened(value, prefix=""):
    """As json_normalize does: lists stay whole."""
    if not isinstance(value, dict):
        return {prefix[1:]: value}
    return {name: cell for key, each in value.items() for name, cell in flattened(each, f"{prefix}.{key}").items()}


@pytest.mark.parametrize("name", VENDORS)
def test_a_flattened_reply_reads_as_the_reply(name):
    row, whole = flattened(VENDORS[name][1]), read(VENDORS[name][1])
    for data in (as_csv([list(row), row.values()]), json.dumps([row])):
        record = read(data)
        assert (record.answers, record.organic, record.gaps) == (whole.answers, whole.organic, ())


def test_flattened_rows_tell_no_overview_from_a_later_page():
    rows = [flattened(each) for each in (VENDORS["serpapi"][1], serpapi(), serpapi({"start": 10.0}))]
    headings = list(dict.fromkeys(key for row in rows for key in row))
    record = read(as_csv([headings, *([row.get(key) for key in headings] for row in rows)]))
    assert (len(record.answers), [each.reason for each in record.unanswered]) == (1, ["none_shown", "not_fetched"])


@pytest.mark.parametrize(
    "text", ["Log in to get answers based on saved chats.", "Please sign in to continue.", "Something went wrong."]
)
def test_a_sites_notice_is_no_answer(text):
    google = organic_items({"type": "ai_overview", "markdown": text})
    for reply in (bright_data(text), google, as_csv([["prompt", "answer"], [PROMPT, text]])):
        record = read(reply)
        assert (record.answers, [each.reason for each in record.unanswered]) == ((), ["failed"])
        assert text in record.gaps[0].detail


@pytest.mark.parametrize(
    ("text", "doubts"), [("Log in to the ferry's site.", 1), ("Melde dich an, um fortzufahren.", 1), ("At nine.", 0)]
)
def test_what_may_be_a_notice_has_a_gap(text, doubts):
    assert kinds(answer_of(bright_data(text))) == ["unknown_markup"] * doubts


def test_a_flattened_reply_under_other_headings_is_asked_about():
    row = flattened(VENDORS["serpapi"][1])
    with pytest.raises(InputError, match="is part of a reply"):
        read(as_csv([[key.title() for key in row], row.values()]))


@pytest.mark.parametrize("cell", ["[{'link': 'https://exa", "[{(1, 2): 3}]"])
def test_a_flattened_list_that_is_damaged_is_a_gap(cell):
    row = flattened(VENDORS["serpapi"][1]) | {"ai_overview.references": cell}
    assert kinds(answer_of(as_csv([list(row), row.values()]))) == ["unresolved_marker"] * 2
