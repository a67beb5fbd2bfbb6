"""A file that has changed since it was added is a new run, a correction or more of the same; in doubt, `add` asks."""

import json
import os
import random
from collections import Counter
from pathlib import Path

import pytest

from citelens.native import library_rewrites

FIRST, SECOND, THIRD = "2026-12-01", "2026-12-08", "2026-12-15"
WORDS = ("leaf", "kettle", "water", "steep", "brew", "cup", "pot", "garden", "spring", "roast", "smoke", "milk")


def words(seed):
    return " ".join(random.Random(seed).choices(WORDS, k=50)).capitalize() + "."


def row(number, run=0, **cells):
    text, source = words(f"{number} {run:d}"), f"https://tea.example/{number}"
    return {"Prompt": f"Which tea for day {number}?", "Engine": "ChatGPT", "Answer": text, "Sources": source} | cells


def overview(number, run=0, **cells):
    return row(number, run, **{"Engine": "AI Overview"} | cells)


def save(rows, without=(), name="runs.csv"):
    headings = [each for each in rows[0] if each not in without]
    lines = (headings, *([each[heading] for heading in headings] for each in rows))
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text("".join(",".join(line) + "\n" for line in lines), "utf-8")


def add(cli, day, *options, code=0):
    return cli("add", "runs.csv", *(("--captured-at", day) if day else ()), *options, code=code)


def stored(cli):
    return [json.loads(line) for line in cli("library", "export").splitlines()[1:]]


def days(cli):
    return Counter(each["observed_at"] and each["observed_at"][:10] for each in stored(cli))


def cells(cli):
    answers = (each["record"]["answers"][0] for each in stored(cli))
    return sorted((x["prompt"], x["text"], " ".join(source["url"] for source in x["sources"])) for x in answers)


def cells_of(rows):
    return sorted((each["Prompt"], each["Answer"], each["Sources"]) for each in rows)


EDITS = {
    "a word": lambda x: {"Answer": x["Answer"].replace(" ", " green ", 1)},
    "the end cut off": lambda x: {"Answer": x["Answer"][:100].strip()},
    "a source": lambda _: {"Sources": "https://leaf.example/"},
    "a source more": lambda x: {"Sources": f"{x['Sources']} https://leaf.example/"},
    "a source fewer": lambda x: {"Sources": x["Sources"].split()[0]},
    "the prompt": lambda _: {"Prompt": "Which tea for Sunday?"},
    "the engine": lambda _: {"Engine": "Claude"},
}


@pytest.mark.parametrize("edit", EDITS)
@pytest.mark.parametrize("dated_by", ["a column", "the option"])
def test_an_edited_row_takes_the_place_of_its_earlier_version(cli, edit, dated_by):
    more, day = ({"Date": FIRST}, None) if dated_by == "a column" else ({}, FIRST)
    rows = [row(n, **more) for n in range(3)] + [row(3, Sources="https://tea.example/3 https://pot.example/", **more)]
    save(rows)
    add(cli, day, "--tag", "first")
    for version in ([*rows[:3], rows[3] | EDITS[edit](rows[3])], rows):
        save(version)
        said = add(cli, day)
        assert said.startswith("0 answers added, 1 corrected")
        assert cells(cli) == cells_of(version)
        assert [each["tags"] for each in stored(cli)] == [["first"]] * 4
        assert "corrected" not in add(cli, day, "--redate" if day else "--jobs=1")
        assert cells(cli) == cells_of(version)


def test_an_edit_beside_a_new_weeks_rows_is_asked_about_and_keeps_its_date(cli):
    rows = [row(n) for n in range(4)]
    save(rows)
    add(cli, FIRST)
    rows = [row(n, 1) for n in range(4)] + rows[:3] + [rows[3] | EDITS["a word"](rows[3])]
    save(rows)
    for _ in range(2):
        assert "--rewritten corrected" in add(cli, SECOND, code=1)
        assert days(cli) == {FIRST: 4}
    assert "--rewritten" in cli("library", "failures")
    assert "would destroy it" in cli("report", "-o", "runs.csv", code=2)
    assert add(cli, SECOND, "--rewritten", "corrected").startswith("4 answers added, 1 corrected")
    assert (days(cli), cells(cli)) == ({FIRST: 4, SECOND: 4}, cells_of(rows))
    assert "--rewritten" not in cli("library", "failures")
    assert len(cli("library", "bin", "-f", "ids").split()) == 1
    assert add(cli, THIRD).startswith("0 answers added")


@pytest.mark.parametrize("without", [(), ("Prompt",)])
@pytest.mark.parametrize(
    ("said", "counted"),
    [("new-run", {FIRST: 5, SECOND: 5}), ("continued", {FIRST: 5, SECOND: 1})],
)
def test_a_run_that_mostly_repeats_the_last_is_asked_about(cli, without, said, counted):
    save([overview(n) for n in range(5)], without)
    add(cli, FIRST)
    save([overview(n, n == 2) for n in range(5)], without)
    assert "--rewritten new-run" in add(cli, SECOND, code=1)
    assert days(cli) == {FIRST: 5}
    for _ in range(2):
        add(cli, SECOND, "--rewritten", said)
        assert days(cli) == counted


@pytest.mark.parametrize("edit", EDITS)
def test_an_edited_copy_under_a_new_name_corrects_the_original(cli, edit):
    rows = [*map(row, range(3)), row(3, Sources="https://tea.example/3 https://pot.example/")]
    save(rows, name="in/runs.csv")
    cli("add", "in", "--captured-at", FIRST)
    save(rows := [rows[3] | EDITS[edit](rows[3]), *rows[:3]], name="in/runs (1).csv")
    assert "0 answers added, 1 corrected" in cli("add", "in", "--captured-at", FIRST)
    cli("add", *Path("in").iterdir(), "--captured-at", SECOND, "--tag", "again")
    assert (days(cli), cells(cli)) == ({FIRST: 4}, cells_of(rows))


def test_a_grown_copy_beside_its_original_adds_only_its_new_rows(cli):
    for week, day in enumerate((FIRST, SECOND, THIRD)):
        save([row(n, run, Note=day) for run in range(week + 1) for n in range(3)], name=f"in/runs ({week}).csv")
        assert cli("add", "in", "--captured-at", day).startswith("3 answers added")
    assert days(cli) == {FIRST: 3, SECOND: 3, THIRD: 3}


@pytest.mark.parametrize("make", [row, overview])
@pytest.mark.parametrize("name", ["runs.csv", "second.csv"])
@pytest.mark.parametrize("day", [FIRST, SECOND])
def test_a_second_run_counts_whole_though_one_answer_came_out_the_same(cli, make, name, day):
    save([make(n) for n in range(4)])
    add(cli, FIRST)
    save([make(n, n) for n in range(4)], name=name)
    assert cli("add", name, "--captured-at", day).startswith("4 answers added. The library holds 8.")
    cli("add", name, "--captured-at", THIRD, "--tag", "again")
    assert days(cli) == Counter([FIRST, day] * 4)


def test_a_run_that_wholly_repeats_the_last_counts_if_the_user_says_so(cli):
    for day in (FIRST, SECOND):
        save([overview(n, Note=day) for n in range(3)])
        add(cli, day, "--rewritten", "new-run")
    assert days(cli) == {FIRST: 3, SECOND: 3}


def test_another_answer_pasted_into_a_cell_is_asked_about(cli):
    save([row(n) for n in range(4)])
    add(cli, FIRST)
    save(rows := [row(n, n == 2) for n in range(4)])
    add(cli, FIRST, code=1)
    add(cli, FIRST, "--rewritten", "corrected")
    assert cells(cli) == cells_of(rows)


def test_a_corrected_date_is_asked_about(cli):
    save([row(0, Date="2025-12-01"), *(row(n, Date="2025-12-01") for n in (1, 2))])
    add(cli, None)
    save([row(0, Date=FIRST), *(row(n, Date="2025-12-01") for n in (1, 2))])
    add(cli, None, code=1)
    add(cli, None, "--rewritten", "corrected")
    assert days(cli) == {FIRST: 1, "2025-12-01": 2}


@pytest.mark.parametrize("is_saved_again", [False, True])
def test_a_table_that_is_written_over_each_week_counts_whole_in_each(cli, is_saved_again):
    """Most searches show no answer, and one answer never changes."""
    for week, day in enumerate((FIRST, SECOND, THIRD)):
        note = {f"Note {week}": ""} if is_saved_again else {}
        rows = [overview(n, week * n, **{"Has AI Overview": "yes"}, **note) for n in range(3)]
        rows += [overview(n, Answer="", Sources="", **{"Has AI Overview": "no"}, **note) for n in range(3, 8)]
        save(rows)
        said = add(cli, day)
        assert said == f"3 answers added, 5 searches with no AI answer noted. The library holds {8 * week + 8}.\n"
        assert add(cli, day).startswith("0 answers added")
    assert add(cli, "2026-12-22").startswith("0 answers added")
    assert days(cli) == {FIRST: 8, SECOND: 8, THIRD: 8}


@pytest.mark.parametrize("later", [(3, 4, 5, 6), (0, 1, 2, 3, 10, 11, 12, 13), (1, 2, 3, 10, 11, 12, 13)])
def test_a_table_that_is_pruned_or_continued_is_no_new_run(cli, later):
    for day, numbers in ((FIRST, range(4)), (SECOND, later)):
        save([row(n % 10, n // 10) for n in numbers])
        add(cli, day)
    assert days(cli) == {FIRST: 4, SECOND: sum(n > 3 for n in later)}


def test_a_row_that_left_earlier_is_not_corrected_by_a_later_one(cli):
    for rows in ([row(n) for n in range(4)], [row(n) for n in range(3)], [*map(row, range(3)), row(3, 1)]):
        save(rows)
        add(cli, FIRST)
    assert days(cli) == {FIRST: 5}


def test_a_table_of_the_last_few_runs_counts_the_run_that_it_still_holds_once(cli):
    for day, runs in ((FIRST, (1, 2, 3)), (SECOND, (3, 4, 5))):
        save([row(n, run) for run in runs for n in (1, 2)])
        add(cli, day)
    assert days(cli) == {FIRST: 6, SECOND: 4}


def test_a_dated_table_of_the_last_two_weeks_is_never_asked_about(cli):
    for weeks in ((FIRST,), (FIRST, SECOND), (SECOND, THIRD), ("2026-12-22",)):
        save([overview(n, Date=day) for day in weeks for n in range(3)])
        add(cli, None)
    assert set(days(cli).values()) == {3}


def test_a_text_that_is_written_over_is_another_answer_unless_it_reads_the_same(cli):
    def put(text):
        Path("a.md").write_text(f"{text} [1]\n\n[1] https://tea.example/\n", "utf-8")

    for seed in (1, 2):
        put(words(seed))
        assert cli("add", "a.md").startswith("1 answer added")
    put(words(2).replace(" ", " green ", 1))
    cli("add", "a.md", code=1)
    assert "1 corrected. The library holds 2." in cli("add", "a.md", "--rewritten", "corrected")


def test_a_citation_that_is_taken_out_of_a_text_leaves_its_answer(cli):
    for sources in (["https://tea.example/", "https://pot.example/"], ["https://tea.example/"]):
        listed = [f"[{number}] {each}" for number, each in enumerate(sources, 1)]
        Path("a.md").write_text(f"{words(1)}{''.join(x[:3] for x in listed)}\n\n" + "\n".join(listed), "utf-8")
        cli("add", "a.md")
        assert [each[2].split() for each in cells(cli)] == [sources]


def test_an_edited_text_counts_once_though_its_file_was_never_known(cli):
    def put(text):
        Path("a.md").write_text(f"{text} [1]\n\n[1] https://tea.example/\n", "utf-8")

    put(words(1))
    cli("add", "a.md", "--engine", "claude", "--captured-at", FIRST, "-l", "first.db")
    cli("library", "export", "-o", "first.jsonl", "-l", "first.db")
    cli("add", "first.jsonl")
    put(f"{words(1)} Serve it hot.")
    os.utime("a.md", (4e9, 4e9))
    cli("add", "a.md", "--engine", "claude", "--captured-at", SECOND)
    assert days(cli) == {FIRST: 1}


def test_an_interrupted_run_leaves_the_correction_to_the_next(cli, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    save(rows := [row(n) for n in range(4)])
    add(cli, FIRST)
    save(rows := [*rows[:3], rows[3] | EDITS["a word"](rows[3])])
    with monkeypatch.context() as patch:
        patch.setattr(library_rewrites, "settle", interrupt)
        add(cli, FIRST, code=130)
    add(cli, FIRST)
    assert cells(cli) == cells_of(rows)


def projects(cli):
    return Counter((name, each["observed_at"][:10]) for each in stored(cli) for name in each["projects"])


def test_a_grown_copy_of_overviews_adds_only_its_new_rows(cli):
    for week, day in enumerate((FIRST, SECOND, THIRD)):
        save([overview(n, run) for run in range(week + 1) for n in range(3)], name=f"in/runs ({week}).csv")
        assert cli("add", "in", "--captured-at", day).startswith("3 answers added")
    assert days(cli) == {FIRST: 3, SECOND: 3, THIRD: 3}


def test_a_weeks_file_with_a_prompt_more_is_no_copy_of_the_last(cli):
    for week, day in enumerate((FIRST, SECOND)):
        save([overview(n, week * (n == 0)) for n in range(5 + week)], name=f"in/{week}.csv")
        cli("add", "in", "--captured-at", day)
    assert days(cli) == {FIRST: 5, SECOND: 6}


def test_the_later_of_two_versions_stands_whatever_their_names(cli):
    save(rows := [row(n) for n in range(4)], name="in/runs.csv")
    save(rows, name="old.csv")
    os.utime("old.csv", (1e9, 1e9))
    save(rows := [*rows[:3], rows[3] | EDITS["a word"](rows[3])], name="in/runs (1).csv")
    cli("add", "in", "--captured-at", FIRST)
    cli("add", "old.csv", "--captured-at", FIRST)
    assert cells(cli) == cells_of(rows)
    save([row(n) for n in range(4)], name="in/runs.csv")
    os.utime("in/runs.csv", (1e9, 1e9))
    cli("add", "in/runs (1).csv", "--captured-at", FIRST, "-l", "other.db")
    cli("add", "in/runs.csv", "--captured-at", FIRST, "-l", "other.db", code=1)


def test_a_new_run_leaves_the_labels_of_the_last_alone(cli):
    for week, (day, client) in enumerate(((FIRST, "Ann"), (SECOND, "Bo"))):
        save([overview(n, week * n) for n in range(4)])
        add(cli, day, "--project", client)
    assert projects(cli) == {("Ann", FIRST): 4, ("Bo", SECOND): 4}


def test_rows_that_were_asked_about_are_labelled_only_once_that_is_settled(cli):
    for week, client in enumerate(("Ann", "Bo")):
        save([row(n, week * (n == 2)) for n in range(4)])
        add(cli, FIRST, "--project", client, code=week)
    assert projects(cli) == {("Ann", FIRST): 4}
    add(cli, FIRST, "--project", "Bo", "--rewritten", "continued")
    assert projects(cli) == {("Ann", FIRST): 4, ("Bo", FIRST): 4}


def test_one_clients_table_corrects_nothing_of_anothers(cli):
    save(rows := [row(n, Sources="https://tea.example/ https://pot.example/") for n in range(4)])
    add(cli, FIRST, "--project", "Ann")
    own = [rows[2] | EDITS["a source fewer"](rows[2]), row(3, 1)]
    save([*rows[:2], *own], name="bo.csv")
    cli("add", "bo.csv", "--captured-at", FIRST, "--project", "Bo")
    assert cells(cli) == cells_of([*rows, *own])


def test_undoing_a_correction_takes_the_later_version_out(cli):
    save(first := [row(n) for n in range(4)])
    add(cli, FIRST)
    rows = first
    for _ in range(2):
        save(rows := [*rows[:3], rows[3] | EDITS["a word"](rows[3])])
        add(cli, FIRST)
    cli("library", "undo", cli("library", "bin", "-f", "ids").split()[-1])
    assert cells(cli) == cells_of(first)
    add(cli, SECOND)
    assert cells(cli) == cells_of(first)


def test_a_deleted_row_stays_so_when_its_table_grows(cli):
    save(rows := [row(n) for n in range(3)])
    add(cli, FIRST)
    cli("library", "delete", stored(cli)[0]["id"])
    save([*rows, row(3)])
    assert "1 stayed deleted" in add(cli, SECOND)
    assert days(cli) == {FIRST: 2, SECOND: 1}


def test_a_dated_table_that_gains_an_engine_column_does_not_count_twice(cli):
    save(rows := [row(n, Date=FIRST) for n in range(3)], without=["Engine"])
    add(cli, None)
    save(rows)
    add(cli, None, code=1)
    assert "3 corrected. The library holds 3." in add(cli, None, "--rewritten", "corrected")


def test_corrected_for_a_folder_bins_no_clear_run(cli):
    for week, day in enumerate((FIRST, SECOND)):
        save([row(n, week) for n in range(3)], name="in/runs.csv")
        cli("add", "in", "--captured-at", day, "--rewritten", "corrected")
    assert days(cli) == {FIRST: 3, SECOND: 3}


def test_a_row_whose_sources_are_only_listed_was_read_whole(cli):
    save([row(0), row(1, Sources="https://tea.example/ https://pot.example/"), row(2, Answer=f"{words(2)[:-1]}…")])
    add(cli, FIRST)
    assert cli("library", "list", "--having", "incomplete", "-f", "ids").split() == [stored(cli)[2]["id"]]
