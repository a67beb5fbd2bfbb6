"""Where a table can be read in two ways it is asked about, and what can't be read is named."""

import io
import zipfile

import pytest

import citelens
from citelens.readers.table_choices import QuestionError
from citelens.views.table_form import form_of
from tables import ANSWERS, CITATIONS, FERRY, TIDES, as_csv, as_lines, as_workbook

TWO_SHEETS = as_workbook(
    March=[["prompt", "answer"], ["When?", "Once."]], May=[["prompt", "answer"], ["When?", "Twice."]]
)


@pytest.mark.parametrize(
    ("table", "question", "reply", "holds"),
    [
        (
            [["question", "answer", "model_output"], ["When?", "Once.", "Twice."]],
            "“answer” or “model_output”.*--column answer=",
            {"columns": {"answer": "Model output"}},
            lambda answer: answer.text == "Twice.",
        ),
        (
            [["prompt", "answer", "brand page"], ["When?", "Twice.", FERRY]],
            "Are the addresses in “brand page”",
            {"columns": {"sources": None}},
            lambda answer: not answer.sources,
        ),
        (
            [["prompt", "answer", "date"], ["When?", "Twice.", "03/04/2026"]],
            "“03/04/2026” in row 2.*--day-first",
            {"day_first": True},
            lambda answer: answer.answered_at == "2026-04-03T00:00:00Z",
        ),
        (
            [["Query", "URL", "Clicks"], ["ferry", FERRY, "3"]],
            "that an AI answer cited",
            {"columns": {"sources": "URL"}},
            lambda answer: answer.citations[0].url == FERRY,
        ),
        (
            CITATIONS[1:],
            "no row of headings",
            {"columns": {"prompt": "Column 1", "sources": "Column 4"}},
            lambda answer: answer.citations[0].url == TIDES,
        ),
        (
            [["prompt", "url", "date"], ["When?", FERRY, "2019-05-01"], ["When?", TIDES, "2023-01-09"]],
            "differs for each of its sources",
            {"columns": {"date": None}},
            lambda answer: len(answer.citations) == 2,
        ),
        (TWO_SHEETS, "“March” or “May”.*--sheet", {"sheet": "may"}, lambda answer: answer.text == "Twice."),
        (
            as_workbook(Answers=[["no", "AI answer"], [1, "Twice."]], Cited=[["no", "url"], [1, FERRY]]),
            "Sheets are not joined",
            {"sheet": "Answers"},
            lambda answer: answer.text == "Twice.",
        ),
    ],
    ids=["answer", "sources", "date", "rankings", "no headings", "published", "sheet", "sources apart"],
)
def test_it_asks_and_takes_the_reply(table, question, reply, holds):
    data = table if isinstance(table, bytes) else as_csv(table)
    with pytest.raises(citelens.InputError, match=question):
        citelens.read(data)
    assert holds(citelens.read(data, **reply).answers[0])


def padded_workbook():
    with zipfile.ZipFile(file := io.BytesIO(as_workbook(ANSWERS)), "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", b" " * 11_000_000)
    return file.getvalue()


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        (as_csv(ANSWERS[:1]), {}, "headings, but no rows"),
        (as_csv(ANSWERS)[:120], {}, "cut short, or a quote is not closed in row 2"),
        (as_csv([["name", "website"], ["Al", FERRY]]), {}, "no column is headed as prompts or answers"),
        (as_csv([["prompt", "answer", *map(str, range(2000))], ["a", "b"]]), {}, "limit of 2,000 columns"),
        (as_csv([["prompt", "answer"], ["When?", '{"said": "Twice."}']]), {}, "Row 2: .* neither text nor a whole"),
        (as_csv(ANSWERS), {"columns": {"answer": "Text"}}, "no column “Text”. It has “Prompt”"),
        (as_csv(ANSWERS), {"columns": {"reply": "Answer"}}, "Choose from prompt, answer"),
        (TWO_SHEETS, {"sheet": "June"}, "no sheet “June”"),
        (as_workbook(ANSWERS).replace(b"xl/worksheets/sheet1", b"xl/worksheets/sheet9"), {}, "empty|damaged"),
        (padded_workbook(), {}, "expands more than the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 50 else "",
)
def test_a_refusal_names_its_cause(data, options, cause):
    with pytest.raises(citelens.InputError, match=cause):
        citelens.read(data, **options)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (as_csv(ANSWERS) + "Why?,Gemini,2026-03-25,Tides, mostly,,x\n", "Row 5: The row has more cells"),
        (as_csv([*ANSWERS, ["Why?", "Gemini", "Tuesday", "Tides.", ""]]), "Row 5: “Tuesday” is not a date"),
        (as_lines(ANSWERS) + '{"Prompt": "Why', "Row 4: The line is damaged"),
        ("Starting\n".join(["", as_lines(ANSWERS)]).replace("Starting", '{"Prompt": '), "Row 1: The line is damaged"),
    ],
    ids=["cells", "date", "last line", "first line"],
)
def test_a_bad_row_costs_no_other(data, cause):
    record = citelens.read(data)
    assert len(record.answers) == 3
    assert cause in record.gaps[0].detail


def test_the_form_for_a_tie_shows_what_else_was_taken():
    with pytest.raises(QuestionError) as question:
        citelens.read(as_csv([["answer", "output", "url"], ["Once.", "Twice.", FERRY]]))
    values = {field.name: field.value for field in form_of(question.value, {}).fields}
    assert values == {"prompt": "", "answer": None, "sources": "url", "engine": "", "date": "", "cited": ""}
