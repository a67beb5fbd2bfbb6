"""Each run counts once, however its files are added, and what is no answer counts not at all."""

import json
import shutil
import sqlite3
from pathlib import Path

import pytest

from citelens.library import merging
from citelens.native import library as stored
from libraries import answer, write

FROZEN = Path(__file__).parents[1] / "library" / "version-1"


def text(words):
    return f"{words} is brewed hot [1].\n\n[1] https://tea.example/\n"


def reply(site="tea.example", words="Green tea wants cool water.", **fields):
    message = {"role": "assistant", "content": f"{words}[1]"}
    choices = [{"index": 0, "message": message, "finish_reason": "stop"}]
    body = {"model": "sonar", "object": "chat.completion", "citations": [f"https://{site}/"], "choices": choices}
    return json.dumps({"prompt": "Which water?", "response": body | fields}) + "\n"


def put(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(content, "utf-8")


def days(cli):
    return sorted((json.loads(x)["at"] or "")[:10] for x in cli("library", "list", "-f", "jsonl").splitlines())


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_growing_folder_adds_only_what_is_new(cli, jobs):
    put("in/a.md", text("Oolong"))
    put("in/log.jsonl", reply())
    cli("add", "in", "--captured-at", "2026-12-01", "--jobs", jobs)
    put("in/b.md", text("Assam"))
    put("in/log.jsonl", reply() * 2)
    said = cli("add", "in", "--captured-at", "2026-12-08", "--jobs", jobs)
    assert said.startswith("2 answers added") and "2 kept an earlier run's date; --redate" in said
    Path("in").rename("moved")
    cli("add", "moved", "--captured-at", "2026-12-15", "--tag", "other settings", "--jobs", jobs)
    assert days(cli) == ["2026-12-01"] * 2 + ["2026-12-08"] * 2


def test_a_wrong_date_is_corrected_and_stays_so_through_an_older_export(cli):
    put("a.md", text("Oolong"))
    cli("add", "a.md", "--captured-at", "2025-12-01")
    cli("library", "export", "-o", "older.jsonl")
    assert cli("add", "a.md", "--captured-at", "2026-12-01", "--redate").startswith("0 answers added, 1 updated")
    cli("add", "older.jsonl")
    assert days(cli) == ["2026-12-01"]
    cli("library", "redate", "-", "--to", "2026-12-03", given=cli("library", "list", "-f", "ids"))
    cli("add", "a.md", "--captured-at", "2026-12-08", "--tag", "again")
    assert days(cli) == ["2026-12-03"]


def test_a_file_whose_answer_came_by_an_export_is_not_added_again(cli):
    put("in/a.md", text("Oolong"))
    cli("add", "in", "--captured-at", "2026-12-01", "-l", "first.db")
    cli("library", "export", "-o", "first.jsonl", "-l", "first.db")
    cli("add", "first.jsonl")
    cli("add", "in", "--captured-at", "2026-12-08")
    assert days(cli) == ["2026-12-01"]


def test_what_was_deleted_stays_so_when_its_folder_is_added_again(cli):
    put("in/a.md", text("Oolong"))
    cli("add", "in")
    cli("library", "delete", "-", given=cli("library", "list", "-f", "ids"))
    assert "1 stayed deleted" in cli("add", "in")
    assert cli("add", "in/a.md").startswith("1 answer added")


@pytest.mark.parametrize(
    "replies",
    [
        [reply(f"site{n}.example", id="chatcmpl-1", created=1770768226 + n * 604800) for n in range(5)],
        [reply(f"site{n}.example", id="chatcmpl-1") for n in range(5)],
        [reply()] * 5,
    ],
    ids=["one id", "one id and no time", "no id"],
)
@pytest.mark.parametrize("in_one_file", [True, False])
def test_five_runs_count_as_five_however_often_they_are_added_or_moved(cli, replies, in_one_file):
    for number, each in enumerate(["".join(replies)] if in_one_file else replies):
        put(f"in/{number}.jsonl", each)
    assert cli("add", "in").startswith("5 answers added")
    shutil.copytree("in", "backup")
    cli("add", "in", "backup", "--tag", "again")
    cli("library", "export", "-o", "out.jsonl")
    cli("add", "out.jsonl")
    assert len(days(cli)) == 5
    assert cli("add", "out.jsonl", "-l", "copy.db").startswith("5 answers added")


def test_a_table_that_grows_and_is_sorted_or_saved_under_a_new_name_adds_only_its_new_rows(cli):
    rows = [f"Which tea for day {n}?,ChatGPT,Tea {n} is brewed hot.,https://tea.example/{n}\n" for n in (1, 1, 2, 3, 4)]
    heading = "Prompt,Engine,Answer,Sources\n"
    put("in/runs.csv", heading + "".join(rows[:3]))
    put("in/prompts.csv", "Keyword,Prompt\ntea,Which tea for day 1?\n")
    assert cli("add", "in", "--captured-at", "2026-12-01").startswith("3 answers added, 1 input skipped")
    put("in/runs.csv", heading + "".join(reversed(rows[:4])))
    cli("add", "in", "--captured-at", "2026-12-08")
    Path("in/runs.csv").unlink()
    put("in/runs-new.csv", heading + "".join(rows))
    cli("add", "in", "--captured-at", "2026-12-15")
    assert days(cli) == ["2026-12-01"] * 3 + ["2026-12-08", "2026-12-15"]


def test_one_reply_logged_twice_counts_once(cli):
    put("log.jsonl", reply(id="r-81f3", created=1770768226) * 2)
    assert cli("add", "log.jsonl").startswith("1 answer added, 1 already there")


def test_what_is_no_answer_is_listed_as_skipped(cli):
    frame = "<html><body><p>An advertisement [1].</p><p>[1] https://ads.example/</p></body></html>"
    others = {
        "README.md": "# Our captures\n\nSee [the wiki](https://wiki.example/) for how we made them.\n",
        "list.txt": "Which tea is best?\nIs oolong green?\nHow hot for sencha?\n",
        "Acme brief.md": "# Acme\n\nThe client sells kettles at [its shop](https://acme.example/), and wants more.\n",
        "keywords.txt": "best green tea\ncheap kettles\n",
        "run-7.txt": "Error: 429 Too Many Requests, see https://api.example/limits\n",
        "Tee-Dateien/frame.html": frame,
        "Tee_fichiers/frame.html": frame,
    }
    for name, content in {"Tee.md": text("Oolong"), **others}.items():
        put(f"in/{name}", content)
    assert cli("add", "in").startswith("1 answer added, 5 inputs skipped.")
    listed = [json.loads(line) for line in cli("library", "failures", "-f", "jsonl").splitlines()]
    assert {Path(each["input"]).name for each in listed} == {name.partition("/")[0] for name in others}
    assert all(each["reason"].startswith("Skipped") for each in listed)
    put("plain.txt", "Assam is brewed hotter.")
    assert cli("add", "plain.txt", "--engine", "claude").startswith("1 answer added")
    assert cli("add", "in/Acme brief.md", "--engine", "claude").startswith("1 answer added")
    put("listed.md", "Ceylon takes milk.\n\nSources:\n- https://tea.example/assam\n- https://leaf.example/\n")
    assert cli("add", "listed.md").startswith("1 answer added")


def test_cut_replies_that_share_an_opening_are_not_each_compared_with_all(cli, monkeypatch):
    compared, closest = [], merging.closest
    monkeypatch.setattr(stored, "_LATEST", 3)
    monkeypatch.setattr(merging, "closest", lambda new, rest: compared.append(len(rest)) or closest(new, rest))
    opening = "Here is what I found about the question that you asked. Garden"
    cut = (answer(f"site{n}.example", words=f"{opening} {n}", unfinished=True) for n in range(40))
    assert cli("add", write(Path("in.jsonl"), cut)).startswith("40 answers added")
    assert max(compared) <= 6


def test_no_credential_of_an_old_observation_reaches_an_export(cli):
    shutil.copy(FROZEN / "library.db", "answers.db")
    with sqlite3.connect("answers.db") as database:
        database.execute(
            "UPDATE observations SET observation = replace(observation, 'https://', 'https://ann:s3cret@')"
        )
    database.close()
    put("old.jsonl", (FROZEN / "export.jsonl").read_text("utf-8").replace("https://", "https://ann:s3cret@"))
    cli("add", "old.jsonl", "-l", "copy.db")
    for name in ("answers.db", "copy.db"):
        exported = cli("library", "export", "-l", name)
        assert (len(exported.splitlines()), "s3cret" in exported) == (4, False)
        assert b"s3cret" not in Path(name).read_bytes()


def test_a_backup_in_one_clients_folder_gives_it_no_other_clients_answers(cli):
    put("a/a.md", text("Oolong"))
    put("b/b.md", text("Assam"))
    cli("add", "a", "--project", "A")
    cli("library", "export", "-o", "b/backup.jsonl")
    cli("add", "b", "--project", "B")
    assert len(cli("library", "list", "--project", "B", "-f", "ids").split()) == 1
    cli("add", "b/backup.jsonl", "--project", "B")
    assert len(cli("library", "list", "--project", "B", "-f", "ids").split()) == 2


def test_no_report_or_export_replaces_a_file_that_was_added(cli):
    put("in/a.json", reply())
    cli("add", "in")
    for command in (["report"], ["library", "export"]):
        assert "would destroy it" in cli(*command, "-o", "in/a.json", code=2)
        cli(*command, "-o", "in/out.json")
        cli("add", "in")
        cli(*command, "-o", "in/out.json")
    assert Path("in/a.json").read_text("utf-8") == reply()
    Path("in/out.json").chmod(0o444)
    assert "out.json is read-only" in cli("report", "-o", "in/out.json", code=2)


def test_lists_of_keywords_and_addresses_are_skipped(cli):
    put("in/keywords.txt", "best bike\nbest helmet\ncheap lock\n")
    put("in/pages.txt", "https://a.com/x\nhttps://b.com/y\n")
    assert cli("add", "in", "--engine", "chatgpt").startswith("0 answers added, 1 input skipped")
    assert "pages.txt" in cli("library", "failures")


def test_a_help_desks_queries_are_asked_about(cli):
    put("desk.csv", "Query,Response\nHow do I sign in?,Open Settings.\nWhere is my invoice?,Under Billing.\n")
    assert "hold an AI's answers?" in cli("add", "desk.csv", code=1)
    assert cli("add", "desk.csv", "--column", "answer=Response", "--engine", "chatgpt").startswith("2 answers added")
