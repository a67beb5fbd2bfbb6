"""What was saved stays saved."""

import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from citelens.library import observations
from citelens.library.metrics import facts
from citelens.library.rows import row_of
from citelens.native.library import Library
from citelens.native.library_file import open_library
from citelens.record.errors import InputError
from libraries import answer, command, observed, run, write

FROZEN = Path(__file__).parents[1] / "library" / "version-1"
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and resource limits")


def batch(start, stop):
    return [answer("a.com/1", prompt=f"Prompt {number}") for number in range(start, stop)]


def count(path):
    with open_library(path) as library:
        ids = [each.id for each in library.facts()]
        assert len(list(library.observations(ids))) == len(ids)
    with closing(sqlite3.connect(path)) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    return len(ids)


@pytest.fixture
def path(tmp_path):
    with open_library(tmp_path / "a.db", create=True) as library:
        library.save(map(observed, batch(0, 5)))
    return tmp_path / "a.db"


def test_processes_that_make_and_fill_one_library_at_once(tmp_path):
    files = [write(tmp_path / f"{start}.jsonl", batch(start, start + 100)) for start in (0, 50, 100)]
    adders = [subprocess.Popen(command("add", each, "-l", tmp_path / "a.db"), stdout=subprocess.PIPE) for each in files]
    added = [int(each.communicate()[0].split()[0]) for each in adders]
    assert ([each.returncode for each in adders], sum(added), count(tmp_path / "a.db")) == ([0, 0, 0], 200, 200)


KILLED = """
import os, signal
from citelens.cli import main
from citelens.cli.library import add
from citelens.native.library import Library

add._STEP, add._STEP_SECONDS = 100, 1e9
note_input = Library.note_input

def die(self, name, *rest):
    self._db.execute("PRAGMA cache_size = 1")  # so that half a transaction is in the file itself
    note_input(self, name, *rest)
    if name.endswith(":150"):
        os.kill(os.getpid(), signal.SIGKILL)

Library.note_input = die
main()
"""


@posix
def test_a_kill_in_mid_write_loses_only_what_the_next_run_adds(path):
    arguments = ("add", write(path.with_name("in.jsonl"), batch(5, 255)), "-l", path)
    assert subprocess.run([sys.executable, "-c", KILLED, *arguments]).returncode == -signal.SIGKILL
    assert path.with_name("a.db-journal").exists()
    assert count(path) == 105
    assert run(*arguments)[1].startswith("150 answers added, 100 inputs added before.")
    assert count(path) == 255


@posix
def test_a_disk_that_fills_up(path):
    import resource

    arguments, room = ("add", write(path.with_name("in.jsonl"), batch(5, 105)), "-l", path), path.stat().st_size + 9000
    code, _, err = run(*arguments, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
    assert (code, "full" in err, "Traceback" in err) == (1, True, False)
    assert 5 <= count(path) < 105
    assert (run(*arguments)[0], count(path)) == (0, 105)


@pytest.mark.parametrize(
    ("change", "cause"),
    [("PRAGMA user_version = 99", "version is 99"), ("PRAGMA application_id = 1", "another program's")],
)
def test_a_newer_or_foreign_database_is_refused_untouched(path, change, cause):
    with closing(sqlite3.connect(path)) as database:
        database.execute(change)
    assert_refused(path, cause)


@pytest.mark.parametrize("content", [b"x", b"Tea is hot. " * 50])
def test_another_file_is_refused_untouched(path, content):
    path.write_bytes(content)
    assert_refused(path, "not a Citelens library")


def assert_refused(path, cause):
    before = path.read_bytes()
    with pytest.raises(InputError, match=cause), open_library(path, create=True):
        pass
    assert (path.read_bytes(), list(path.parent.iterdir())) == (before, [path])


@pytest.mark.parametrize("name", ["library.db", "export.jsonl"])
def test_a_library_of_version_1_opens_whole(tmp_path, name):
    """These files were written by the first release. Never write them again."""
    path, lines = tmp_path / "a.db", (FROZEN / "export.jsonl").read_text("utf-8").splitlines()
    if name == "library.db":
        shutil.copy(FROZEN / name, path)
    else:
        assert run("add", FROZEN / name, "-l", path)[0] == 0
    frozen = list(map(observations.from_json, lines[1:]))
    with open_library(path) as library:
        stored = library.facts()
        assert list(library.observations(each.id for each in stored)) == frozen
        assert stored == facts.from_json(row_of(each).facts for each in frozen)
        assert [checked.verdict for each in stored for checked in each.checks] == ["partial"]
        assert library.save(frozen) == {"unchanged": 3}
        assert library.matching(["ferry"]) == {frozen[2].id}
        assert [(each.name, each.prompts, each.own) for each in library.projects()] == [
            ("Tea", ("Which tea?",), ("a.com",))
        ]
    assert frozen[2].answer.citations[0].review.verdict == "partial"


def test_a_read_only_library_of_version_1_is_read_whole_and_refuses_changes(tmp_path):
    path = Path(shutil.copy(FROZEN / "library.db", tmp_path / "a.db"))
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True, isolation_level=None)) as connection:
        library = Library(connection)
        assert (sum(len(each.checks) for each in library.facts()), library.samples()) == (1, [])
        with pytest.raises(sqlite3.OperationalError, match="readonly"):
            library.erase()
    assert path.read_bytes() == (FROZEN / "library.db").read_bytes()
