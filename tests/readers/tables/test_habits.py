"""What trackers, benchmarks and people's own scripts do to a table."""

import json

import pytest

import citelens
from tables import FARES, FERRY, TIDES, as_csv

TEXT = "Twice [1]. At ebb [2]."


def answers(*rows, **options):
    return citelens.read(as_csv(rows), **options).answers


def cited(answer):
    return [(answer.text[: each.at].split(" ")[-1], each.url) for each in answer.citations]


@pytest.mark.parametrize(
    "cell",
    [
        str([("Ferry", FERRY), ("Tides", TIDES)]),
        json.dumps([[FERRY, "Ferry", 0.9], [TIDES, "Tides", 0.8]]),
        json.dumps([["[2]", TIDES], ["[1]", FERRY]]),
        json.dumps([[FERRY, TIDES]]),
    ],
)
def test_a_pair_in_a_list_is_one_source(cell):
    (answer,) = answers(["answer", "citations"], [TEXT, cell])
    assert (cited(answer), len(answer.sources)) == ([("Twice", FERRY), ("ebb", TIDES)], 2)


@pytest.mark.parametrize("cell", [f"{FERRY}; N/A; {FARES}", f"{FERRY},None,{FARES}", f"{FERRY}\n-\n{FARES}"])
def test_a_missing_source_keeps_its_place(cell):
    (answer,) = answers(["answer", "citations"], ["Twice [1]. At ebb [3]. Daily [2].", cell])
    assert cited(answer) == [("Twice", FERRY), ("ebb", FARES)]
    assert [gap.kind for gap in answer.gaps] == ["unresolved_marker"]


def test_an_address_that_was_cut_to_a_width_gives_only_its_site():
    (answer,) = answers(["answer", "citations"], [TEXT, f"['{FERRY}', 'https://example.org/ti..."])
    assert [(each.url, each.host) for each in answer.sources] == [(FERRY, "example.com"), (None, "example.org")]


@pytest.mark.parametrize(
    ("heading", "cell"), [("citations", "character(0)"), ("sources", "set()"), ("reference", "It sails twice a day.")]
)
def test_what_is_no_source(heading, cell):
    (answer,) = answers(["prompt", "response", heading], ["When?", "Twice.", cell])
    assert (answer.citations, answer.gaps) == ((), ())


def test_an_answer_that_is_written_only_in_its_first_row():
    rows = [["When?", "Gemini", TEXT, FERRY], ["When?", "Gemini", "", TIDES], ["When?", "Claude", "", FARES]]
    gemini, claude = answers(["prompt", "engine", "response", "url"], *rows)
    assert (cited(gemini), cited(claude)) == ([("Twice", FERRY), ("ebb", TIDES)], [("", FARES)])


def test_a_row_for_each_brand_is_one_answer_but_a_second_run_is_another():
    rows = [["When?", brand, TEXT, f"{FERRY} {TIDES}"] for brand in ("Skua", "Tern")]
    assert len(answers(["prompt", "brand", "response", "citations"], *rows)) == 1
    assert len(answers(["prompt", "brand", "response", "citations"], *rows, *rows)) == 2


@pytest.mark.parametrize("day", ["2026-03-04", "46085", "20260304", "4.3.2026", "Mar 4, 2026"])
def test_a_column_of_times_tells_two_runs_of_a_day_apart(day):
    rows = [[day, time, "When?", url] for time, url in (("9:00", FERRY), ("9:00", TIDES), ("17:30", FERRY))]
    found = [(each.answered_at, len(each.citations)) for each in answers(["Date", "Time", "Prompt", "URL"], *rows)]
    assert found == [("2026-03-04T09:00:00Z", 2), ("2026-03-04T17:30:00Z", 1)]


def test_citations_that_are_only_counted_are_a_gap():
    counted, none = answers(["prompt", "response", "num_citations"], ["When?", "Twice.", "12"], ["Why?", "Tides.", "0"])
    assert ([(gap.kind, gap.count) for gap in counted.gaps], none.gaps) == ([("hidden_sources", 12)], ())


def test_each_engine_keeps_its_sources():
    each = {
        "chatgpt": {"text": "Twice [1].", "citations": [FERRY]},
        "meta-ai": {"text": "Daily.", "citations": [TIDES]},
    }
    wide = [
        ["prompt", "ChatGPT response", "ChatGPT sources", "Meta AI response", "Meta AI sources"],
        ["When?", "Twice [1].", FERRY, "Daily.", TIDES],
    ]
    for table in (
        json.dumps({"prompt": "When?", "responses": each}),
        json.dumps({"prompt": "When?", "results": [{"engine": name, **fields} for name, fields in each.items()]}),
        as_csv(wide),
    ):
        found = [(answer.engine, answer.citations[0].url) for answer in citelens.read(table).answers]
        assert found == [("chatgpt", FERRY), ("meta-ai", TIDES)]


@pytest.mark.parametrize(
    ("table", "question", "columns"),
    [
        (
            [["Prompt", "Source URL", "Answer", "Answer: URL"], ["When?", TIDES, "Twice.", FERRY]],
            "“Source URL” or “Answer: URL”",
            {"sources": "Answer: URL"},
        ),
        ([["Prompt", "URL", "Times cited"], ["When?", FERRY, "14"]], "sums up many answers", {"sources": "URL"}),
        (
            [["Question", "Best Answer", "Source"], ["When?", "Twice a day.", FERRY]],
            "Does “Best Answer” hold",
            {"answer": None},
        ),
        (
            [["query", "response", "domain", "competitors_cited"], ["When?", "Twice.", "a.org", "{example.com}"]],
            "sites in “competitors_cited”",
            {"sources": "competitors_cited"},
        ),
        (
            [["prompt", "Claude", "Claude top pages", "Gemini"], ["When?", "Twice.", FERRY, "Daily."]],
            "addresses in “Claude top pages”",
            {"answer": "Claude", "sources": "Claude top pages"},
        ),
    ],
    ids=["the right source", "totals", "a benchmark", "the user's own site", "an engine's pages"],
)
def test_a_column_that_was_not_taken_can_raise_a_question(table, question, columns):
    with pytest.raises(citelens.InputError, match=question):
        answers(*table)
    (answer,) = answers(*table, columns=columns)
    assert [each.host for each in answer.sources] == ["example.com"]


def of_line(**fields):
    return citelens.read(json.dumps({"prompt": "When?", "answer": "Twice.", **fields})).answers[0]


@pytest.mark.parametrize(
    "sources",
    [
        [{"url": FERRY, "is_cited": True}, {"url": TIDES, "is_cited": False}],
        [{"sourceUrl": FERRY, "type": "cited"}, {"pageUrl": TIDES, "type": "retrieved"}],
        [{"url": FERRY, "citationCount": 2}, {"url": TIDES, "citationCount": 0}],
        {"citations": [FERRY], "more": [TIDES]},
    ],
)
def test_a_source_says_whether_it_was_cited(sources):
    assert [(each.url, each.cited) for each in of_line(sources=sources).sources] == [(FERRY, True), (TIDES, False)]


def test_other_shapes_of_a_row():
    assert [each.title for each in of_line(sources={FERRY: "Ferry", TIDES: "Tides"}).sources] == ["Ferry", "Tides"]
    assert [each.url for each in of_line(sources=[], grounding_urls=[FERRY]).citations] == [FERRY]
    assert of_line(prompt=[{"role": "user", "content": "Why?"}]).prompt == "Why?"
    with pytest.raises(citelens.InputError, match="“answer” holds lists"):
        of_line(answer=["Twice.", "Daily."], sources=[FERRY])


def test_markers_count_in_a_databases_array_but_not_in_a_set():
    array, printed_set = answers(
        ["answer", "citations"], [TEXT, f'{{"{TIDES}","{FERRY}"}}'], [f"{TEXT} Or so.", str({FERRY, TIDES})]
    )
    assert cited(array) == [("Twice", TIDES), ("ebb", FERRY)]
    assert [(each.url, each.claim) for each in printed_set.citations] == [(FERRY, None), (TIDES, None)]


def test_a_bare_site_keeps_its_place_unless_it_is_a_caption():
    text = "Twice [1]. At ebb [3]."
    for cell in (f"{FERRY}; example.org; {FARES}", f"example.com\n{FERRY}\nexample.org\n{TIDES}\nexample.net\n{FARES}"):
        assert cited(answers(["answer", "citations"], [text, cell])[0]) == [("Twice", FERRY), ("ebb", FARES)]


def test_reasoning_is_left_out_and_a_shortened_list_is_a_gap():
    (answer,) = answers(["answer", "citations"], ["<think>See [2].</think>\nTwice [1].", f"{FERRY}, {TIDES} (+7 more)"])
    assert (answer.text, cited(answer)) == ("Twice.", [("Twice", FERRY)])
    assert [(gap.kind, gap.count) for gap in answer.gaps] == [("hidden_sources", 7)]


@pytest.mark.parametrize("scores", [("Yes", "No"), ("Mentioned", "Not mentioned")])
def test_a_grid_of_mentions_holds_no_answers(scores):
    with pytest.raises(citelens.InputError, match="No column is headed as answers"):
        answers(["Prompt", "ChatGPT", "Gemini"], ["When?", *scores])


def test_a_failed_run_and_a_row_of_several_engines_are_no_answers():
    record = citelens.read(
        as_csv(
            [
                ["prompt", "engine", "status", "response"],
                ["When?", "Gemini", "ok", "Twice."],
                ["Why?", "Gemini", "failed", "Just a moment"],
                ["How?", "Gemini, Claude", "ok", "By sea."],
            ]
        )
    )
    assert ([x.text for x in record.answers], [x.reason for x in record.unanswered]) == (["Twice."], ["failed"])
    assert any("several engines" in gap.detail for gap in record.gaps)


@pytest.mark.parametrize(
    ("heading", "cells", "counts"),
    [
        ("participant_id", "aabb", [2, 2]),
        ("sample", "1122", [2, 2]),
        ("id", "aabb", [2, 2]),
        ("id", "1234", [4]),
        ("sample_id", "1234", [4]),
    ],
)
def test_runs_are_told_apart_but_not_by_a_rows_own_id(heading, cells, counts):
    rows = [[cell, "When?", url] for cell, url in zip(cells, (FERRY, TIDES, FERRY, FARES), strict=True)]
    assert [len(each.citations) for each in answers([heading, "prompt", "url"], *rows)] == counts


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        (
            f'<div class="md"><h2>Times</h2>\n<p>It sails <b>twice</b>.<sup><a href="{FERRY}">1</a></sup></p>'
            "<svg><title>Icon</title></svg><ol><li> <p>Tea &amp; buns</p></li><li>Soup</li></ol></div>",
            "## Times\n\nIt sails **twice**.\n\n1. Tea & buns\n\n2. Soup",
        ),
        (f'<p>Twice [1].</p><h3>Sources</h3><ol><li><a href="{FERRY}">Ferry</a></li></ol>', "Twice."),
        (f'<p>Twice<a href="#n">[1]</a>.<!-- a > b --></p><p>[1] <{FERRY}></p>', "Twice."),
        (f"Twice.<br><br>At ebb [1].<br><br>[1] {FERRY}", "Twice.\n\nAt ebb."),
        (f"Write <p> or <br> there [1].\n\n[1] {FERRY}", "Write <p> or <br> there."),
        (
            f'It sails <b>twice</b> &amp; <i>on time</i>, says <a href="{FERRY}">Ann</a>.',
            "It sails **twice** & on time, says Ann.",
        ),
        (f"<strong>Write</strong> `<b>x</b> &amp;` or <b> [1].\n\n[1] {FERRY}", "**Write** `<b>x</b> &amp;` or <b>."),
    ],
)
def test_an_answer_that_was_saved_as_html(cell, text):
    (answer,) = answers(["prompt", "response"], ["When?", cell])
    assert (answer.text, [each.url for each in answer.citations], answer.gaps) == (text, [FERRY], ())


@pytest.mark.parametrize(("heading", "cells"), [("Cited Status", ("Cited", "Not cited")), ("Cited", ("No", "No"))])
def test_cited_can_be_about_the_users_own_site(heading, cells):
    table = [["Prompt", "URL", heading], ["When?", FERRY, cells[0]], ["When?", TIDES, cells[1]]]
    with pytest.raises(citelens.InputError, match="may be about your site"):
        answers(*table)
    assert len(answers(*table, columns={"cited": None})[0].citations) == 2
    assert len(answers(*table, columns={"cited": heading})[0].citations) == cells.count("Cited")


def test_cited_is_each_sources_though_each_row_has_its_own_second():
    rows = [["When?", "2026-03-04 09:00:01", FERRY, "yes"], ["When?", "2026-03-04 09:00:02", TIDES, "no"]]
    assert [each.cited for each in answers(["prompt", "date", "url", "cited"], *rows)[0].sources] == [True, False]


def test_a_markdown_table_amid_prose():
    table = (
        f"| Prompt | Engine | Answer |\n|-|-|-|\n| When? | Gemini | [Twice]({FERRY}). |\n| Why? | Claude | Tides. |\n"
    )
    record = citelens.read(
        f"# March\n\nI asked these on Monday, at noon.\n\n{table}\nMore, next week.\n".replace("\n", "\r")
    )
    assert (record.answers, record.gaps) == (citelens.read(table).answers, ())
    for text in (f"Try these [1]:\n\n{table}\n[1] {TIDES}", f"## May\n{table}\n## June\n{table}"):
        record = citelens.read(text)
        assert (len(record.answers), [gap.kind for gap in record.gaps]) == (1, ["joined_answers"])


def test_a_markdown_table_of_prompts_and_answers():
    table = (
        "# March\r\n\r\n| **Prompt** | Engine | Answer | Sources |\r\n|:--|---|---|--:|\r\n"
        f'| When? | Gemini | "Twice" [1].<br>Flood \\| ebb [2]. | {FERRY}<br>{TIDES} |\r\n|Why?|Claude|Tides.||\r\n'
    )
    record = citelens.read(table)
    gemini, claude = record.answers
    assert (gemini.text, cited(gemini)) == ('"Twice".\nFlood | ebb.', [('"Twice"', FERRY), ("ebb", TIDES)])
    assert (claude.prompt, claude.engine, claude.citations, record.gaps) == ("Why?", "claude", (), ())


def test_search_arena_gives_an_answer_for_each_side_and_turn():
    def chat(*said):
        return [{"role": ("user", "assistant")[at % 2], "content": each} for at, each in enumerate(said)]

    battle = {
        "model_a": "ppl-sonar-pro",
        "model_b": "api-gpt-4o-search",
        "timestamp": 1742318938245,
        "messages_a": chat("When?", "At ebb [2].", "How much?", "Little [1]."),
        "messages_b": chat("When?", "Daily.", "How much?", "Much [1]."),
        "system_a_metadata": {"web_search_trace": [[["[1]", FERRY], ["[2]", TIDES]], [["[1]", FARES]]]},
        "system_b_metadata": {"web_search_trace": [[], [["[1]", FERRY]]]},
    }
    found = citelens.read(json.dumps(battle)).answers
    assert [(each.engine, each.prompt, cited(each), each.gaps) for each in found] == [
        ("perplexity", "When?", [("ebb", TIDES)], ()),
        ("perplexity", "How much?", [("Little", FARES)], ()),
        ("chatgpt", "When?", [], ()),
        ("chatgpt", "How much?", [("Much", FERRY)], ()),
    ]
    assert (found[0].model, found[0].answered_at[:10]) == ("ppl-sonar-pro", "2025-03-18")


def test_a_cell_loses_a_terminals_colours():
    (answer,) = answers(["prompt", "url"], ["\x1b[32mWhen?\x1b[0m", FERRY], ["When?", f"\x1b[4m{TIDES}\x1b[0m"])
    assert (answer.prompt, cited(answer)) == ("When?", [("", FERRY), ("", TIDES)])


def test_half_a_character_in_a_faulty_row_does_not_stop_the_record_being_saved():
    rows = [{"prompt": "When?", "answer": "Twice.", "date": each} for each in ("2026-03-04", "2026-03-05", "\ud800")]
    assert "“\ufffd” is not a date".encode() in citelens.read(rows).to_json().encode()


@pytest.mark.parametrize(
    ("table", "role"),
    [
        (
            [["Prompt", "Brand", "Mentioned", "URL"], ["Who?", "Tern", "No", TIDES]],
            "sources",
        ),
        (
            [["prompt", "domain", "response"], ["Who?", "a.org", "Skua."], ["Why?", "a.org", "Tides."]],
            "site",
        ),
        ([["prompt", "response", "ground_truth", "url"], ["When?", "At nine.", "Nine", FERRY]], "sources"),
        ([["prompt", "model", "url"], ["A red ferry", "painter-3", f"{FERRY}/1.png"]], "sources"),
        ([["prompt", "response", "Top 3 sources"], ["When?", f"See {TIDES}", FERRY]], "sources"),
        ([["Student", "Prompt", "Response"], ["Ann", "Describe a ferry", "It is big."]], "answer"),
        ([["Make", "Model", "Question", "Answer"], ["Skua", "S2", "Is it loud?", f"No: {FERRY}"]], "answer"),
        ([["Question", "Answer", "Engine"], ["Which oil?", "Use a thin one.", "1.5 TSI"]], "answer"),
        ([["Question", "Answer", "Model"], ["Is it loud?", "It hums.", "WAT28"]], "answer"),
        ([["Prompt", "Answer", "Is AI"], ["Why?", "Tides.", "yes"], ["How?", "The moon.", "no"]], "answer"),
        ([["Question", "Answer", "AI score"], ["Why?", "Tides, I think.", "0.3"]], "answer"),
        ([["Question", "Answer", "References"], ["When?", "It sails twice.", f"{FERRY} {TIDES}"]], "answer"),
        ([["Question", "Answer"], ["How?", f"Use x[1] or `rows[2]`, as at {FERRY}"]], "answer"),
    ],
    ids=[
        "brands",
        "own site",
        "right answer",
        "pictures",
        "sources left out",
        "essays",
        "goods",
        "cars",
        "washers",
        "by both",
        "detector",
        "references",
        "code",
    ],
)
def test_a_column_can_hold_something_other_than_its_heading_suggests(table, role):
    with pytest.raises(citelens.InputError, match=f"--column {role}="):
        answers(*table)


def test_a_tracker_of_mentions_can_have_a_row_for_each_citation():
    rows = [["Who?", "Skua", "Yes", url] for url in (FERRY, TIDES)]
    assert len(answers(["Prompt", "Brand", "Mentioned", "URL"], *rows)[0].citations) == 2


@pytest.mark.parametrize("heading", ["citations[{}]", "sources/{}/url"])
def test_numbered_columns_count_in_the_order_of_their_numbers(heading):
    (answer,) = answers(["prompt", "answer", *map(heading.format, (0, 10, 2))], ["When?", TEXT, FERRY, FARES, TIDES])
    assert cited(answer) == [("Twice", FERRY), ("ebb", TIDES)]


def test_a_row_for_each_message():
    rows = [["system", "Be brief."], ["user", f"Is {TIDES} right?"], ["assistant", f"See {FERRY}"]]
    (answer,) = answers(["role", "content", "model"], *([*row, "sonar"] for row in rows))
    assert (answer.prompt, [each.url for each in answer.citations]) == (rows[1][1], [FERRY])
    assert len(answers(["role", "content", "model"], ["developer", "Tides.", "sonar"])) == 1


def test_what_a_hasty_script_leaves():
    text = "It sails twice a day. " * 5 + "Then..."
    rows = [["When?", text, f"{FERRY})"], ["When?", text, f"{TIDES}]({TIDES})"], ["Why?", "API key not configured", ""]]
    record = citelens.read(as_csv([["prompt", "response", "citation_url"], *rows]))
    (answer,) = record.answers
    assert ([each.url for each in answer.citations], record.unanswered[0].reason) == ([FERRY, TIDES], "failed")
    assert "lossy_save" in [gap.kind for gap in answer.gaps]


@pytest.mark.parametrize("cell", ["[object Object],[object Object]", "System.Object[]", "#REF!", "<Response [200]>"])
def test_a_value_that_a_program_lost_is_neither_a_source_nor_an_answer(cell):
    record = citelens.read(as_csv([["prompt", "response", "citations"], ["When?", "Twice.", cell], ["Why?", cell, ""]]))
    (answer,), (failed,) = record.answers, record.unanswered
    assert (answer.sources, [gap.kind for gap in answer.gaps], failed.reason) == ((), ["lossy_save"], "failed")


def test_one_column_of_sources_beside_two_engines_is_asked_about():
    with pytest.raises(citelens.InputError, match="addresses in “Sources”"):
        answers(["prompt", "ChatGPT", "Gemini", "Sources"], ["When?", "Twice a day.", "Daily, at noon.", FERRY])
