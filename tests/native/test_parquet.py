"""The Parquet tables, written by one process or several."""

import pytest

from citelens.library.observations import Labels, from_json, observe
from citelens.native import parquet
from citelens.readers.draft import make_record
from citelens.record import Origin, Unanswered
from full_record import full_record
from libraries import NOW, answer

pytestmark = pytest.mark.needs("pyarrow")


def tables(records, folder):
    from pyarrow.parquet import read_table

    stored = (each.to_json().encode() for record in records for each in observe(record, Labels(), NOW))
    parquet.write_parquet(stored, folder)
    return {name: read_table(folder / f"{name}.parquet").to_pylist() for name in parquet.TABLES}


def test_several_processes_write_the_rows_of_one_in_the_same_order(tmp_path, monkeypatch):
    records = [answer(*(f"site-{x}.com/{n}" for x in range(n % 4)), prompt=f"Tea {n}?") for n in range(13)]
    alone = tables(records, tmp_path / "one")
    assert [each["prompt"] for each in alone["answers"]] == [f"Tea {n}?" for n in range(13)]
    assert [each["position"] for each in alone["citations"]][:6] == [1, 1, 2, 1, 2, 3]
    monkeypatch.setattr(parquet, "_SLICE", 2)
    assert tables(records, tmp_path / "several") == alone


def test_the_quick_reading_gives_the_rows_of_the_checked_one(tmp_path, monkeypatch):
    quick = tables([full_record()], tmp_path / "quick")
    assert {(each["verdict"], each["overruled"]) for each in quick["citations"]} > {("supported", True)}
    monkeypatch.setattr(parquet, "_read", from_json)
    assert tables([full_record()], tmp_path / "checked") == quick


def test_a_search_that_showed_no_answer_is_not_among_the_answers(tmp_path):
    search = Unanswered(engine="google-ai-overview", prompt="tea shop near me", reason="none_shown")
    found = tables([answer("a.com"), make_record(Origin(kind="api"), [], unanswered=[search])], tmp_path)
    assert len(found["answers"]) == 1
    assert [(each["engine"], each["prompt"]) for each in found["unanswered"]] == [(search.engine, search.prompt)]
