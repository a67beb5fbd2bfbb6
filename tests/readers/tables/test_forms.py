"""A table gives the same answers however it was saved, and what is in its cells is read as people write it."""

import json
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import citelens
from tables import ANSWERS, CITATIONS, FARES, FERRY, TIDES, as_csv, as_lines, as_objects, as_parquet, as_workbook

HEAD, *BODY = ANSWERS


def cited(answer):
    return [(answer.text[: each.at].split(" ")[-1], each.url) for each in answer.citations]


def uncited(answer):
    return [each.url for each in answer.sources if not each.cited]


def read(*rows, **options):
    return citelens.read(as_csv(rows), **options)


def with_dates(*dates):
    return as_csv([HEAD, *([*row[:2], date, *row[3:]] for row, date in zip(BODY, dates, strict=True))])


def test_one_row_an_answer():
    record = citelens.read(as_csv(ANSWERS))
    first, second, third = record.answers
    assert record.origin.columns == {heading.lower(): heading for heading in HEAD}
    assert (first.prompt, first.engine, first.answered_at) == (BODY[0][0], "chatgpt", "2026-03-04T00:00:00Z")
    assert cited(first) == [("café", FERRY), ("ebb", TIDES)]
    assert (cited(second), uncited(second)) == ([('"£14"', FARES)], [FERRY])
    assert (third.text, third.sources, third.gaps, record.gaps) == ("No.", (), (), ())


def test_one_row_a_citation_is_gathered_and_put_in_order():
    times, fares = citelens.read(as_csv(CITATIONS)).answers
    assert (times.engine, times.text) == ("google-ai-overview", "")
    assert (cited(times), uncited(times), cited(fares)) == ([("", FERRY), ("", TIDES)], [FARES], [("", FARES)])


SAVINGS = {
    "semicolons": as_csv(ANSWERS, ";").encode("cp1252"),
    "Excel's Unicode text": as_csv(ANSWERS, "\t").encode("utf-16"),
    "sep=": f"sep=;\r\n{as_csv(ANSWERS, ';')}".encode("utf-8-sig"),
    "all quoted": as_csv(ANSWERS, quoting=1, lineterminator="\r"),
    "title rows": as_csv([["Ferry study, March"], ["Source:", FERRY], [], *ANSWERS]),
    "empty rows and columns": as_csv([row for each in ANSWERS for row in (["", *each, ""], [""] * 7)]),
    "two files joined": "\ufeff" + as_csv(ANSWERS[:2]) + "\ufeff" + as_csv([HEAD, *BODY[1:]]),
    "a footer": as_csv([*ANSWERS, ["Total", "", "", "", "4"], ["Exported by Harbour Tool"]]),
    "escaped line breaks": as_csv([[cell.replace("\n", "\\n") for cell in row] for row in ANSWERS]),
    "German": as_csv([["Frage", "Plattform", "Datum", "Antwort", "Quellen"], *BODY]),
    "day first": with_dates("04/03/2026", "25/03/2026", "25.3.26"),
    "month first": with_dates("3/4/2026", "3/25/2026 12:00 AM", "Mar 25, 2026"),
    "Excel's days": with_dates("46085", "46106", "1774396800"),
    "JSON Lines": as_lines(ANSWERS),
    "a JSON array": json.dumps(as_objects(ANSWERS), indent=1),
    "rows under a key": json.dumps({"data": as_objects(ANSWERS)}),
    "pandas's columns": json.dumps({name: dict(enumerate(cells)) for name, *cells in zip(*ANSWERS, strict=True)}),
    "merged cells": as_workbook(ANSWERS, lambda sheet: sheet.merge_cells("C3:C4")),
    "in a fence": f"```csv\n{as_csv(ANSWERS)}```\n",
    "JSON in a fence": f"```jsonl\n{as_lines(ANSWERS)}```\n",
    "fixed spaces": as_csv(ANSWERS).replace(" ", "\xa0"),
    "dicts": as_objects(ANSWERS),
    "a workbook": as_workbook([["Study"], HEAD, *([*r[:2], datetime.fromisoformat(r[2]), *r[3:]] for r in BODY)]),
}


@pytest.mark.parametrize("saving", SAVINGS)
def test_it_reads_as_the_clean_file(saving):
    record = citelens.read(SAVINGS[saving])
    assert (record.answers, record.gaps) == (citelens.read(as_csv(ANSWERS)).answers, ())


@pytest.mark.needs("pyarrow")
def test_parquet():
    assert citelens.read(as_parquet(ANSWERS)) == citelens.read(as_csv(ANSWERS))
    with pytest.raises(citelens.InputError, match="Parquet file is damaged"):
        citelens.read(as_parquet(ANSWERS)[:-20])


def test_excels_way_to_write_a_carriage_return():
    assert (
        citelens.read(as_workbook([["prompt", "answer"], ["When?", "One._x000D_\nTwo."]])).answers[0].text
        == "One.\nTwo."
    )


def test_an_accent_that_comes_late_is_decoded():
    rows = [["prompt", "answer"], ["Long?", "Yes. " * 50_000], ["Où?", "Au café, près de l’église."]]
    assert citelens.read(as_csv(rows).encode("cp1252")).answers[1].text == rows[2][1]


@pytest.mark.parametrize(
    "cell",
    [
        f"{FERRY}, {TIDES}",
        f"{FERRY};{TIDES}",
        f"{FERRY} | {TIDES}",
        f"2. {TIDES}\n1. Ferry times - {FERRY}",
        f"[Ferry]({FERRY}) [Tides]({TIDES})",
        json.dumps([FERRY, TIDES]),
        str([{"title": "Ferry", "url": FERRY}, {"link": TIDES}]),
        f"['{FERRY}'\n '{TIDES}']",
        json.dumps({"2": TIDES, "1": FERRY}),
    ],
)
def test_a_cell_of_sources(cell):
    (answer,) = read(["prompt", "answer", "citations"], ["When?", "Twice [1]. At ebb [2].", cell]).answers
    assert cited(answer) == [("Twice", FERRY), ("ebb", TIDES)]


def test_numbered_columns_keep_their_places():
    (answer,) = read(
        ["answer", "Source 1", "Source 2", "Source 3"], ["Twice [1]. At ebb [3].", FERRY, "", TIDES]
    ).answers
    assert cited(answer) == [("Twice", FERRY), ("ebb", TIDES)]


def test_markers_take_nothing_from_a_list_that_was_cut_down():
    (answer,) = read(["answer", "sources"], ["Twice [2]. At ebb [5].", f"{FERRY} {TIDES}"]).answers
    assert [each.claim for each in answer.citations] == [None, None]
    assert {gap.kind for gap in answer.gaps} == {"unresolved_marker", "unplaced_citation"}


def test_columns_or_sheets_for_each_engine():
    wide = read(["Prompt", "ChatGPT", "Gemini", "Gemini sources"], ["When?", "Twice.", "Daily [1].", FERRY])
    sheets = as_workbook(
        ChatGPT=[["prompt", "answer"], ["When?", "Twice."]],
        Gemini=[["prompt", "answer", "url"], ["When?", "Daily [1].", FERRY]],
        Notes=[["Asked in March"]],
    )
    for record in (wide, citelens.read(sheets)):
        assert [(x.engine, cited(x)) for x in record.answers] == [("chatgpt", []), ("gemini", [("Daily", FERRY)])]


def test_a_blank_prompt_goes_on_and_a_linked_cell_gives_its_address():
    rows = [["Prompt", "Answer", "Link"], ["When?", "Twice.", "Ferry times"], [None, None, TIDES]]
    (answer,) = citelens.read(as_workbook(rows, lambda sheet: setattr(sheet["C2"], "hyperlink", FERRY))).answers
    assert [(each.url, each.title) for each in answer.citations] == [(FERRY, "Ferry times"), (TIDES, None)]


@pytest.mark.parametrize(
    ("heading", "kinds"),
    [("type", ("Citation", "search_result")), ("status", ("cited", "not cited")), ("kind", ("ai_overview", "organic"))],
)
def test_a_column_of_kinds_tells_cited_from_retrieved(heading, kinds):
    (answer,) = read(["prompt", "url", heading], ["When?", FERRY, kinds[0]], ["When?", TIDES, kinds[1]]).answers
    assert (cited(answer), uncited(answer)) == ([("", FERRY)], [TIDES])


@pytest.mark.parametrize("second", ["2.00E+00", "２", "#2", "2,0", ""])
def test_a_position_however_it_is_written(second):
    rows = [["When?", second, TIDES], ["When?", "1", FERRY], ["Why?", "1", FERRY]]
    assert cited(read(["prompt", "position", "url"], *rows).answers[0]) == [("", FERRY), ("", TIDES)]


def test_ordinary_results_are_no_engines_answer():
    (answer,) = read(["query", "source", "url"], ["ferry", "organic", TIDES], ["ferry", "ai_overview", FERRY]).answers
    assert cited(answer) == [("", FERRY)]


def test_runs_stay_apart_but_a_sources_own_country_splits_nothing():
    head = ["prompt", "engine", "country", "url"]
    runs = [["When?", "Gemini", country, url] for country in ("US", "DE") for url in (FERRY, TIDES)]
    first, second = read(head, *runs).answers
    assert cited(first) == cited(second)
    assert first.id != second.id
    sources = [["When?", "Gemini", *each] for each in (("US", FERRY), ("DE", TIDES), ("US", FARES))]
    assert len(read(head, *sources).answers) == 1
    assert len(read(["prompt", "answer"], *[["When?", "Twice."]] * 2).answers) == 2


def test_no_overview_an_error_and_an_empty_row_are_no_answers():
    record = read(
        ["query", "AI Overview", "has AIO", "url"],
        ["a", "No AI Overview", "", ""],
        ["b", "", "no", FERRY],
        ["c", "Error: 429 Too Many Requests", "", ""],
        ["d", "N/A", "", ""],
    )
    assert not record.answers
    assert [each.reason for each in record.unanswered] == ["none_shown", "none_shown", "failed", "not_fetched"]


def test_a_cell_can_hold_a_whole_reply():
    message = {"role": "assistant", "content": "Twice.[1]"}
    reply = {"object": "chat.completion", "model": "sonar", "citations": [FERRY], "choices": [{"message": message}]}
    (answer,) = read(["prompt", "response"], ["When?", json.dumps(reply)]).answers
    assert (answer.prompt, answer.engine, cited(answer)) == ("When?", "perplexity", [("Twice.", FERRY)])


def test_a_cell_that_excel_cut_has_a_gap():
    (answer,) = read(["prompt", "answer"], ["When?", ("Twice a day. " * 3000)[:32_767]]).answers
    assert [gap.kind for gap in answer.gaps] == ["lossy_save"]


WORDS = st.text(st.sampled_from([*"abcé海 ,;\t|\"'\n"]), max_size=20).map(lambda words: f"Ferry{words}sails")


@settings(max_examples=40)
@given(
    st.lists(st.tuples(WORDS, st.permutations([FERRY, TIDES, FARES])), min_size=1, max_size=4),
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.randoms(),
)
def test_any_cells_in_any_order_keep_their_citations(answers, delimiter, encoding, random):
    wanted = {f"{number} {prompt}": urls for number, (prompt, urls) in enumerate(answers)}
    rows = [[prompt, str(at), url] for prompt, urls in wanted.items() for at, url in enumerate(urls, 1)]
    random.shuffle(rows)
    record = citelens.read(as_csv([["prompt", "position", "source_url"], *rows], delimiter).encode(encoding))
    assert {each.prompt: [citation.url for citation in each.citations] for each in record.answers} == wanted


@settings(max_examples=60)
@given(st.sampled_from([as_csv(ANSWERS), as_csv(CITATIONS, ";"), as_lines(ANSWERS)]), st.data())
def test_a_damaged_table_gives_a_record_or_a_clear_error(text, data):
    at = data.draw(st.integers(0, len(text)))
    damaged = text[:at] + data.draw(st.text('",;\n\0{[1', max_size=3)) + text[at + data.draw(st.integers(0, 40)) :]
    try:
        record = citelens.read(damaged)
    except citelens.InputError as error:
        assert str(error)
    else:
        assert citelens.read(record.to_json()) == record


@pytest.mark.parametrize("between", [" ", "\n", "|", ", ", "; ", " | "])
def test_plain_addresses_read_as_those_among_others_do(between):
    plain = [f"{FERRY}?day=2&to=a_b#top", f"{TIDES}/", "https://example.net/a.pdf"]
    others = [*plain, "https://example.net/Ferry_(boat)"]
    alone, among = (read(["prompt", "sources"], ["When?", between.join(each)]).answers[0] for each in (plain, others))
    assert [each.url for each in among.citations] == others
    assert alone.sources == among.sources[:3]
