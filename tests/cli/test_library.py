"""The library's commands, as their users run them."""

import json
import re
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import duckdb
import pytest

import checked
import saved_pages
from citelens.checking import reviews
from libraries import NOW, answer, run, write

TEXT = "Tea is hot [1].\n\n[1] https://tea.example/\n"


@pytest.fixture
def filled(cli):
    judged = checked.check(checked.answer_citing(f"{checked.FERRY} [1]"), f"<p>{checked.FERRY}")
    records = [
        answer("a.com/1", "b.com/1", "a.com/1", retrieved=["c.com"], words="Oolong"),
        answer("b.com/2", engine="claude", day="2026-12-08", prompt="Hot\x1b[2J tea?"),
        reviews.review(judged, checked.first(judged).id, "overrule", NOW, verdict="partial", note="Hm"),
    ]
    cli("add", write(Path("in.jsonl"), records), "--project", "Tea")
    return cli


def report(cli, *options):
    return json.loads(cli("report", "-f", "json", *options))


def ids(cli, *options):
    return cli("library", "list", "-f", "ids", *options).split()


def test_the_contract(tmp_path):
    page, library = saved_pages.FOLDER / "chatgpt" / "classic.html", tmp_path / "new" / "a.db"
    assert run("add", page, page, "--library", library)[:1] == (0,)
    code, out, err = run("report", "--library", library, "--format", "json")
    found = json.loads(out)
    assert (code, err, found["answers"], found["hidden_sources"]) == (0, "", 2, 2)
    assert sum(each["citations"] for each in found["sites"]) == 6
    assert all(each["answers_citing"] in (1, 2) and "." in each["site"] for each in found["sites"])


def test_add_goes_on_where_it_stopped_and_keeps_a_table_of_failures(cli):
    Path("in").mkdir()
    Path("in/a.md").write_text(TEXT)
    Path("in/b.json").write_text('{"cut": ')
    Path("in/c.html").write_text("<html><title>Shop</title><p>Nothing here</p>")
    assert "b.json" in cli("add", "in", code=1)
    failures = [json.loads(line) for line in cli("library", "failures", "-f", "jsonl").splitlines()]
    assert [Path(each["input"]).name for each in failures] == ["b.json", "c.html"]
    assert failures[1]["reason"].startswith("No answer found")
    Path("in/b.json").write_text(answer("a.com").to_json())
    assert cli("add", "in").startswith("1 answer added, 1 input added before, 1 input skipped. The library holds 2.")
    assert "1 input not added" in cli("library", "failures")
    assert cli("add", "in/a.md", "--captured-at", "2026-12-01").startswith("0 answers added, 1 updated.")
    assert cli("add", "in/a.md", "--captured-at", "2026-12-02").startswith("0 answers added")


def test_filters_and_wrong_ones(filled):
    assert report(filled, "--engine", "claude")["answers"] == report(filled, "--until", "2026-12-07")["answers"] == 1
    assert report(filled, "--project", "Tea")["answers"] == 3
    assert "It has: Tea" in filled("report", "--project", "tea", code=1)
    assert "no engine named 'gpt'" in filled("report", "--engine", "gpt", code=1)
    assert "not a day" in filled("report", "--since", "12/01/2026", code=2)
    assert "would destroy it" in filled("library", "export", "-o", "answers.db", code=2)
    assert "There is no library" in filled("report", "-l", "other.db", code=1)
    assert not Path("other.db").exists()


def test_the_terminal_shows_denominators_and_no_escape(filled):
    shown = filled("report", "--own", "a.com", "--rival", "b.com", "--intervals") + filled("library", "list")
    assert "2 of 3" not in filled("report", "--own", "a.com")
    assert "a.com (yours)" in shown and "2 of 3" in shown and "Hot\ufffd[2J tea?" in shown and "\x1b" not in shown


def test_a_stray_line_amid_json_lines_is_a_failure_and_not_an_answer(tmp_path):
    path, library = write(tmp_path / "replies.jsonl", [answer("a.com")]), tmp_path / "library.db"
    path.write_bytes(path.read_bytes() + b"Error: rate limit exceeded\nnull\n{broken\n")
    code, said, _ = run("add", path, "--library", library)
    assert (code, said.strip()) == (1, "1 answer added. The library holds 1.")
    assert run("library", "failures", "--library", library)[1].count("not a JSON object") == 3


def test_looking_up_both_ways(filled):
    (oolong,) = ids(filled, "OOLONG property")
    assert (
        ids(filled, "--cites", "https://www.a.com/1/") == ids(filled, "--cites=c.com", "--role=retrieved") == [oolong]
    )
    assert ids(filled, "%") != ids(filled) and ids(filled, "'; DROP TABLE facts; --") == []
    assert "https://b.com/1" in filled("library", "show", oolong)
    claims = map(json.loads, filled("library", "claims", "b.com", "-f", "jsonl").splitlines())
    assert [each["claim"][-22:] for each in claims] == ["has property number 1.", "has property number 2."]
    assert "Partly matches" in filled("library", "claims", checked.URL)


def test_a_search_outside_a_tag_finds_nothing_and_a_misspelt_tag_is_named(filled):
    filled("library", "label", *ids(filled, "oolong"), "--tag", "dark")
    assert (len(ids(filled, "ferry")), ids(filled, "ferry", "--tag", "dark")) == (1, [])
    assert "It has: dark" in filled("library", "list", "ferry", "--tag", "drak", code=1)


def test_labels_delete_undo_and_delete_all(filled):
    before, (oolong,) = filled("library", "export"), ids(filled, "oolong")
    filled("library", "label", "-", "--tag", "dark", given=oolong)
    assert ids(filled, "--tag", "dark") == [oolong]
    filled("library", "label", oolong, "--tag", "dark", "--remove")
    assert "No answer has the id" in filled("library", "delete", oolong, "o-wrong", code=1)
    filled("library", "delete", oolong)
    assert report(filled)["answers"] == 2
    assert filled("library", "undo") == "1 answer restored.\n"
    assert sorted(filled("library", "export").splitlines()) == sorted(before.splitlines())
    filled("library", "delete", oolong)
    assert "1 stayed deleted" in filled("add", "in.jsonl", "--project", "Tea")
    filled("library", "delete", "--all", given="n\n", code=1)
    filled("library", "delete", "--all", "--yes")
    assert (report(filled)["answers"], b"Oolong" in Path("answers.db").read_bytes()) == (0, False)


def test_the_bin_keeps_every_deletion_until_it_is_emptied(filled):
    first, second, third = ids(filled)
    for each in (first, second, third):
        filled("library", "delete", each)
    filled("library", "export", "-o", "out.jsonl")
    assert filled("library", "bin", "-f", "ids").split() == [third, second, first]
    filled("library", "undo", first)
    filled("library", "undo")
    assert ids(filled) == [first, third]
    assert "No answer in the bin" in filled("library", "undo", first, code=1)
    assert filled("library", "bin", "--empty") == "1 answer erased.\n"
    assert filled("library", "undo") == "There is no deletion to undo.\n"


def test_removing_an_absent_tag_is_no_success(filled):
    assert "nothing was removed" in filled("library", "label", *ids(filled), "--tag", "absent", "--remove", code=1)


@pytest.mark.parametrize("damage", ["substr(observation, 1, 90)", "'{}'", "x'ff00'", "''"])
def test_a_damaged_row_is_named_and_the_rest_is_saved(filled, damage):
    (oolong,) = ids(filled, "oolong")
    with closing(sqlite3.connect("answers.db")) as database, database:
        database.execute(f"UPDATE observations SET observation = {damage} WHERE id = ?", (oolong,))
        database.execute("UPDATE facts SET facts = '[1' WHERE id != ?", (oolong,))
    for command in (["export", "-o", "out.jsonl"], ["show", oolong], ["label", oolong, "--tag", "a"]):
        assert f"{oolong} is damaged" in filled("library", *command, code=1)
    assert filled("add", "out.jsonl", "-l", "copy.db").startswith("2 answers added.")
    filled("library", "delete", oolong)
    assert report(filled)["answers"] == 2


def test_a_prompt_set_and_its_sites(filled):
    Path("p.csv").write_text("prompt,intent\nwhich tea,buy\nWhich cup?,buy\n")
    grid = filled("library", "project", "Tea", "--prompts=p.csv", "--own=a.com", "--rival=b.com", "--day=2026-12-02")
    assert "Week of 2026-11-30: 1 of 8 captured." in grid
    assert [each["engine"] for each in report(filled, "--project", "Tea")["missed"]] == ["claude"]
    assert "Own sites: a.com. Rivals: none." in filled("library", "project", "Tea", "--rival", "")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_export_moves_the_whole_library(filled, encoding):
    filled("library", "project", "Tea", "--own", "a.com")
    exported = filled("library", "export")
    Path("out.jsonl").write_bytes(exported.replace("\n", "\r\n").encode(encoding))
    assert filled("add", "out.jsonl", "-l", "copy.db").startswith("3 answers added.")
    assert filled("library", "export", "-l", "copy.db") == exported
    assert '"note":"Hm"' in exported and '"own":["a.com"]' in exported
    assert filled("add", "out.jsonl").startswith("0 answers added, 3 already there.")


def test_an_export_that_is_cut_short_or_newer_says_so(filled):
    exported = filled("library", "export")
    Path("cut.jsonl").write_text("".join(exported.splitlines(keepends=True)[:3])[:-9], "utf-8")
    said = filled("add", "cut.jsonl", "-l", "copy.db", code=1)
    assert "cut.jsonl:3: It is not whole JSON" in said and "cut short: it has 2 of its 3" in said
    Path("newer.jsonl").write_text(exported.replace("library/1", "library/2"), "utf-8")
    assert "Upgrade" in filled("add", "newer.jsonl", "-l", "copy.db", code=1)
    assert report(filled, "-l", "copy.db")["answers"] == 1
    assert "That is an export" in filled("report", "-l", "cut.jsonl", code=1)


@pytest.mark.needs("pyarrow")
def test_the_manuals_duckdb_query_agrees_with_the_report(filled):
    filled("library", "export", "-f", "parquet", "-o", "tables")
    manual = (Path(__file__).parents[2] / "docs/reference/library.md").read_text("utf-8")
    rows = duckdb.connect().sql(re.search(r"```sql\n(.*?)```", manual, re.DOTALL)[1]).fetchall()
    assert len(rows) == 4
    for engine, site, answers, citations in rows:
        found = next(each for each in report(filled, "--engine", engine)["sites"] if each["site"] == site)
        assert (answers, citations) == (found["answers_citing"], found["citations"])


@pytest.mark.needs("pyarrow")
def test_parquet_names_a_damaged_row_and_counts_only_the_rest(filled):
    (oolong,) = ids(filled, "oolong")
    with closing(sqlite3.connect("answers.db")) as database, database:
        database.execute("UPDATE observations SET observation = '{}' WHERE id = ?", (oolong,))
    said = filled("library", "export", "-f", "parquet", "-o", "tables", code=1)
    assert "2 answers exported" in said and f"{oolong} is damaged" in said
    assert duckdb.sql("SELECT count(*) FROM 'tables/answers.parquet'").fetchall() == [(2,)]


def test_parquet_names_its_extra_when_that_is_missing(filled, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    assert "[parquet]" in filled("library", "export", "-f", "parquet", "-o", "tables", code=1)


def test_an_answer_that_the_library_has_dated_is_not_called_undated(cli):
    Path("a.md").write_text(TEXT)
    Path("b.md").write_text(TEXT.replace("hot", "green"))
    cli("add", "a.md", "--captured-at", "2026-12-01")
    assert "no date" not in cli("add", "a.md", "--tag", "again")
    assert "1 had no date" in cli("add", "a.md", "b.md")
