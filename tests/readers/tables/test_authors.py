"""Whether an AI wrote a table's answers: rankings, surveys and FAQs are asked about."""

import pytest

import citelens
from tables import FARES, FERRY, TIDES, as_csv

TEXT = "Twice [1]. At ebb [2]."


def answers(*rows, **options):
    return citelens.read(as_csv(rows), **options).answers


def test_a_search_engines_ranks_are_not_taken_for_citations():
    rows = [["ferry", "ChatGPT", "1", FERRY], ["ferry", "Bing", "1", TIDES]]
    with pytest.raises(citelens.InputError, match="“Bing” may be search rankings"):
        answers(["query", "engine", "rank", "url"], *rows)
    assert len(answers(["query", "engine", "rank", "url"], *rows, columns={"sources": "url"})) == 2
    assert len(answers(["query", "engine", "rank", "cited url"], *rows)) == 2


@pytest.mark.parametrize(
    "table",
    [
        [
            ["Keyword", "Search Volume", "URL", "Position Type"],
            ["ferry", "90", FERRY, "AI overview"],
            ["ebb", "9", TIDES, "Organic"],
        ],
        [["Keyword", "AI Overview", "Volume", "URL"], ["ferry", "TRUE", "90", FERRY]],
        [["Keyword", "Search engine", "Rank", "URL"], ["ferry", "Google Mobile", "3", FERRY]],
        [["query", "rank", "title", "link"], ["ferry", "1", "Times", FERRY]],
    ],
    ids=["kinds", "beside an overview", "a tracker's engine", "results"],
)
def test_a_report_of_rankings_is_asked_about(table):
    with pytest.raises(citelens.InputError, match="may be search rankings"):
        answers(*table)


def test_a_query_with_only_rankings_is_no_answer():
    rows = [
        ["ferry", FERRY, "AI overview"],
        ["ferry", FARES, "Paid"],
        ["ebb", TIDES, "Organic"],
        ["ebb", FARES, "People also ask"],
    ]
    record = citelens.read(as_csv([["query", "url", "type"], *rows]))
    assert [(x.prompt, [(each.at, each.url) for each in x.citations]) for x in record.answers] == [
        ("ferry", [(0, FERRY)])
    ]
    assert ([each.prompt for each in record.unanswered], [gap.kind for gap in record.gaps]) == (
        ["ebb"],
        ["not_fetched"],
    )


@pytest.mark.parametrize(
    "table",
    [
        [["Respondent ID", "Question", "Response"], ["1", "What could be better?", "More ferries."]],
        [["Agent", "Question", "Reply"], ["Ann", "Where is my bag?", "On the ferry."]],
        [["title", "url", "article"], ["Times", FERRY, "The ferry sails twice a day."]],
    ],
    ids=["survey", "help desk", "articles"],
)
def test_answers_that_show_no_sign_of_an_ai_are_asked_about(table):
    with pytest.raises(citelens.InputError, match="hold an AI's answers"):
        answers(*table)
    assert answers(*table, columns={"answer": table[0][-1]})[0].text == table[1][-1]


@pytest.mark.parametrize(
    "table",
    [
        [["Question", "URL", "Answer"], ["Bikes?", f"{FERRY}/1", "They go free."], ["Dogs?", f"{FERRY}/2", "On deck."]],
        [
            ["Question", "Answer"],
            *[[f"{x}?", f'<p>See <a href="{FERRY}/{x}">this</a>.</p>'] for x in ("Bikes", "Dogs")],
        ],
        [["Question", "Answer"], ["Bikes?", "<p>They go free.</p>"]],
        [["Which AI do you use?", "Response"], ["Gemini", "It writes my mails."]],
        [["Model", "Engine", "Link", "Text"], ["Golf", "1.5 TSI", FERRY, "A family car."]],
        [["Question", "Answer"], *[[f"Why {number}?", "Tides."] for number in range(40)], ["When?", f"See {FERRY}"]],
        [
            ["Question", "Answer"],
            ["When?", f"**Twice**, see [this][1].\n\n[1]: {FERRY}"],
            ["Why?", f"- Ebb\n- {TIDES}"],
        ],
        [["Question", "Upvotes", "Reply"], ["When?", "3", f"Twice [1].\n\n[1] {FERRY}"]],
        [["Question", "Source URL", "Answer"], ["When?", FERRY, "Twice a day."], ["Why?", TIDES, "At ebb."]],
        [["Question", "Search engine", "Link", "Answer"], ["When?", "Google", FERRY, "Twice a day."]],
        [["Question", "Sources", "Answer"], ["Which port?", f"{FERRY} {TIDES}", "Oban"]],
        [["Completion time", "Question", "Response"], ["9:00", "What could be better?", "More ferries."]],
    ],
    ids=[
        *("FAQ", "FAQ with links", "FAQ in HTML", "survey on AI", "cars", "FAQ with one link", "Markdown", "forum"),
        *("snippets", "Google's snippet", "quiz", "form"),
    ],
)
def test_tables_that_only_look_like_an_ais_are_asked_about(table):
    with pytest.raises(citelens.InputError, match="hold an AI's answers"):
        answers(*table)
    assert len(answers(*table, columns={"answer": table[0][-1]})) == len(table) - 1


@pytest.mark.parametrize(
    "headings",
    [
        ["question", "snippet", "title", "link"],
        ["Question", "Snippet", "Title", "Source URL"],
        ["Query", "Featured snippet", "Title", "Sources"],
        ["Query", "Cited by", "Title", "URL"],
    ],
)
def test_questions_with_a_link_each_are_asked_about(headings):
    table = [headings, ["When?", "Twice a day.", "Times", FERRY], ["Why?", "At ebb.", "Tides", TIDES]]
    with pytest.raises(citelens.InputError, match="what an AI's answers cited"):
        answers(*table)
    assert len(answers(*table, columns={"sources": headings[-1]})) == 2


@pytest.mark.parametrize(
    "table",
    [
        [["Question", "AI response"], ["When?", "Twice."]],
        [["Question", "Answer", "Engine"], ["When?", "Twice.", "Phind"]],
        [["Question", "Answer", "Model"], ["When?", "Twice.", "meta-llama/Llama-3.1-8B"]],
        [["Question", "Answer", "Is AI"], ["When?", "Twice.", "yes"]],
        [["Question", "Answer", "Sources"], ["When?", "Twice.", ""]],
        [["Question", "Answer"], ["Why?", "Tides."], ["When?", f"Twice [1].\n\n[1] {FERRY}"]],
        [["Question", "Answer"], ["When?", f"Twice. ([Ferry]({FERRY}))"]],
        [["Question", "Answer", "URLs"], ["When?", "Twice.", f"{FERRY} {TIDES}"]],
        [["Question", "Citation"], ["When?", FERRY]],
        [["query", "rank", "url", "AI tool"], ["ferry", "1", FERRY, "Phind"]],
    ],
)
def test_one_sign_of_an_ai_is_enough(table):
    assert len(answers(*table)) == len(table) - 1
