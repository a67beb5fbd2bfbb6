"""A library in one SQLite file. Every change is one transaction, so it happens whole or not at all."""

from __future__ import annotations

import gc
import json
import sqlite3
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from citelens.library import merging, observations, projects, sameness
from citelens.library.metrics import facts
from citelens.library.metrics.facts import Facts
from citelens.library.metrics.samples import BlindSample, sample_from
from citelens.library.observations import Labels, Observation
from citelens.library.projects import Project
from citelens.library.rows import Row, row_of
from citelens.native import library_schema
from citelens.native.library_schema import GONE, TABLES, VERSION
from citelens.record import times
from citelens.record.errors import InputError
from citelens.text.plain import well_formed

_T = TypeVar("_T")
_APPLICATION = int.from_bytes(b"CTLN")
# Runs of one prompt can share a key by the thousand, and the captures of one run are saved close together.
_LATEST = 25
_FAULTS = (ValueError, TypeError, LookupError, AttributeError, RecursionError, sqlite3.DatabaseError)


class LibraryError(InputError):
    """The library itself is in trouble, as opposed to one input."""


@contextmanager
def without_collector() -> Iterator[None]:
    """A library's facts hold no garbage, and looking for some would double the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class Library:
    """What is damaged is passed over, and named in `damaged` with the cause."""

    def __init__(self, connection: sqlite3.Connection, path: Path | None = None) -> None:
        self._db, self.path = connection, path
        self.damaged: dict[str, str] = {}
        self._parsed = lru_cache(maxsize=8 * _LATEST)(observations.from_json)
        if self._is_empty():
            with self.writing():
                if self._is_empty():  # another process may have been quicker
                    library_schema.create(self._db)
                    self._db.execute(f"PRAGMA application_id = {_APPLICATION}")
        if self._one("PRAGMA application_id") != _APPLICATION:
            raise LibraryError("The file is another program's database, not a Citelens library.")
        if (found := self._one("PRAGMA user_version")) > VERSION:
            raise LibraryError(f"The library's version is {found}, and this Citelens reads {VERSION}. Upgrade it.")
        self._db.executescript("PRAGMA synchronous = FULL; PRAGMA secure_delete = ON")
        if found < VERSION:
            try:
                self._upgrade()
            except sqlite3.OperationalError as error:
                if not error.sqlite_errorname.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN")):
                    raise
                # An archived library is upgraded in a temporary copy, which is as read-only as it is.
                self._db = sqlite3.connect("", isolation_level=None)
                connection.backup(self._db)
                self._upgrade()
                self._db.execute("PRAGMA query_only = ON")

    @property
    def connection(self) -> sqlite3.Connection:
        return self._db

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Holds the lock from the first read, so that two processes can't both find an answer missing."""
        self._db.execute("PRAGMA cache_size = -120000")  # kB; a batch touches pages all over the indexes
        with self._transaction("BEGIN IMMEDIATE"):
            yield

    @contextmanager
    def reading(self) -> Iterator[None]:
        with self._transaction("BEGIN"):
            yield

    def save(self, incoming: Iterable[Observation]) -> Counter[str]:
        return Counter(outcome for _, outcome in self.merge(incoming))

    def merge(self, incoming: Iterable[Observation]) -> list[tuple[str, merging.Outcome]]:
        """Each one's id in the library, with what became of it. Which input it came from is not known."""
        outcomes: list[tuple[str, merging.Outcome]] = []
        with self.writing():
            for each in incoming:
                outcomes.append(self._merge(each))
                if outcomes[-1][1] == "added":
                    self._leave_unclaimed(each)
        return outcomes

    def merge_row(
        self, row: Row, seeks: Sequence[str], on_same: Callable[[Observation], None]
    ) -> tuple[str, merging.Outcome]:
        """Most are like no other, and are stored without being read. `on_same` is given the stored one of its run."""
        if not (ids := self._filed_under(seeks)):
            self._put_row(row)
            return row.id, "added"
        ((key, outcome),), changed = merging.merge([self._parsed(row.observation)], lambda _: self._candidates(ids))
        if outcome == "added":
            self._put_row(row)
        else:
            on_same(next(self._candidates([key])))
            self.put(changed)
        return key, outcome

    def put(self, changed: Iterable[Observation]) -> None:
        for each in changed:
            self._put_row(row_of(each))

    def relabel(self, ids: Sequence[str], added: Labels, removed: Labels) -> int:
        """How many of them it changed."""
        with self.writing():
            count = self._change(ids, lambda each: each.labelled(added, removed))
            if count and removed != Labels():  # so that adding a file again labels it again
                self._db.execute("UPDATE inputs SET settings = NULL WHERE settings != ?", (GONE,))
        return count

    def redate(self, ids: Sequence[str], at: str) -> int:
        return self._change(ids, lambda each: each if each.observed_at == at else each.dated(at, times.now()))

    def delete(self, ids: Sequence[str], *, is_undone_last: bool = False) -> None:
        """They stay in the bin until it is emptied."""
        with self.writing():
            turn = "min(deletion) - 1" if is_undone_last else "max(deletion) + 1"
            deletion = self._one(f"SELECT coalesce({turn}, 1) FROM bin")
            query = f"INSERT INTO bin SELECT id, {deletion}, observation FROM observations WHERE id = ?"
            self._db.executemany(query, zip(ids))
            self.withdraw(ids)

    def withdraw(self, ids: Sequence[str]) -> None:
        """Without the bin."""
        with self.writing():
            for name in ("observations", "facts"):
                self._db.executemany(f"DELETE FROM {name} WHERE id = ?", zip(ids))
            self._db.execute("DELETE FROM keys WHERE id NOT IN (SELECT id FROM facts)")

    def binned(self) -> Iterator[Observation]:
        """The last deleted come first."""
        rows = self._db.execute("SELECT id, CAST(observation AS BLOB) FROM bin ORDER BY deletion DESC, rowid")
        found = (self._read(f"{key} in the bin", observations.from_json, text) for key, text in rows)
        return (each.without_credentials() for each in found if each)

    def restore(self, ids: Sequence[str] | None = None) -> int:
        """Those with these ids, or else those of the last deletion. Another version of one gives way to it."""
        with self.writing():
            rows = self._db.execute("SELECT rowid, id, deletion FROM bin ORDER BY deletion DESC, rowid").fetchall()
            if ids is not None and (absent := set(ids) - {key for _, key, _ in rows}):
                raise InputError(f"No answer in the bin has the id {min(absent)!r}. `citelens library bin` lists them.")
            wanted, count, last = set(ids or ()), 0, None
            gave_way: dict[str, Observation] = {}
            for row, key, deletion in rows:
                if key in wanted or (ids is None and last in (None, deletion)):
                    (text,) = self._db.execute(
                        "SELECT CAST(observation AS BLOB) FROM bin WHERE rowid = ?", (row,)
                    ).fetchone()
                    if found := self._read(f"{key} in the bin", observations.from_json, text):
                        gave_way.pop(key, None)
                        alike = self._candidates(self._filed_under(sameness.seeks(found)))
                        gave_way |= dict.fromkeys(sameness.other_versions(found, alike), found)
                        self._merge(found.without_credentials())
                        self._db.execute("DELETE FROM bin WHERE rowid = ?", (row,))
                        count, last = count + 1, deletion
            if gave_way:
                self.delete(list(gave_way), is_undone_last=True)
                self.repoint(gave_way)
        return count

    def repoint(self, successors: Mapping[str, Observation]) -> None:
        """The inputs that gave each id stand for its successor from now on."""
        query = "SELECT id, digest, file, place FROM inputs WHERE id IN (SELECT value FROM json_each(?))"
        found = self._db.execute(query, (json.dumps(list(successors)),))
        rows = [(successors[key].id, successors[key].day, *where) for key, *where in found]
        self._db.executemany("UPDATE inputs SET id = ?, day = ? WHERE digest = ? AND file = ? AND place = ?", rows)

    def empty_bin(self) -> int:
        with self.writing():
            self._db.execute("DELETE FROM unclaimed WHERE id NOT IN (SELECT id FROM facts)")
            return self._db.execute("DELETE FROM bin").rowcount

    def erase(self) -> None:
        with self.writing():
            for name in TABLES:
                self._db.execute(f"DELETE FROM {name}")
        self._db.execute("VACUUM")

    def count(self) -> int:
        return self._one("SELECT count(*) FROM facts")

    def has(self, key: str) -> bool:
        return bool(self._one("SELECT count(*) FROM observations WHERE id = ?", well_formed(key)))

    def ids(self) -> list[str]:
        """In the order of saving, from the indexes alone. Those that have lost their observation come last."""
        kept = sorted(self._db.execute("SELECT rowid, id FROM observations"))
        lost = self._db.execute("SELECT id FROM facts EXCEPT SELECT id FROM observations")
        return [row[-1] for row in (*kept, *lost)]

    @without_collector()
    def facts(self, only: Set[str] | None = None) -> list[Facts]:
        with suppress(*_FAULTS):
            rows = self._db.execute("SELECT id, facts FROM facts")
            found = facts.from_json(text for key, text in rows if only is None or key in only)
            if len(found) == (self._one("SELECT count(*) FROM observations") if only is None else len(only)):
                return found
        ids = (key for key in self.ids() if only is None or key in only)
        return [each for key in ids if self._text(key) for each in self._facts_of(key)]

    def matching(self, terms: Sequence[str]) -> set[str]:
        query = f"SELECT id FROM observations WHERE {' AND '.join(['instr(words, ?)'] * len(terms)) or 1}"
        return {key for (key,) in self._db.execute(query, terms)}

    def whole(self, ids: Iterable[str]) -> list[str]:
        """Those of them that are not damaged."""
        return [key for key in ids if self._text(key, is_checked=True)]

    def texts(self, ids: Iterable[str]) -> Iterator[bytes]:
        """Each as `Observation.to_json` writes it."""
        return (text for key in ids if (text := self._text(key, is_checked=True)))

    def observations(self, ids: Iterable[str]) -> Iterator[Observation]:
        for key in ids:
            if (text := self._text(key)) and (found := self._read(key, observations.from_json, text)):
                yield found

    def projects(self) -> list[Project]:
        return self._all("project", projects.project_from)

    def put_project(self, project: Project) -> None:
        self._db.execute("INSERT OR REPLACE INTO projects VALUES (?, ?)", (project.name, json.dumps(project.to_dict())))

    def samples(self) -> list[BlindSample]:
        return self._all("sample", sample_from)

    def put_sample(self, sample: BlindSample) -> None:
        self._db.execute("INSERT OR REPLACE INTO samples VALUES (?, ?)", (sample.name, sample.to_json()))

    def delete_sample(self, sample: BlindSample) -> None:
        self._db.execute("DELETE FROM samples WHERE name = ?", (sample.name,))

    def note_input(self, name: str, fault: str | None) -> None:
        if fault is None:
            self._db.execute("DELETE FROM failures WHERE input = ?", (name,))
        else:
            self._db.execute("INSERT OR REPLACE INTO failures VALUES (?, ?, ?)", (name, fault, times.now()))

    def failures(self) -> list[tuple[str, str, str]]:
        return self._db.execute("SELECT input, reason, at FROM failures ORDER BY rowid").fetchall()

    def _upgrade(self) -> None:
        """An observation loses only the credentials in its addresses. All that is derived from it is derived again."""
        with self.writing():
            if self._one("PRAGMA user_version") < VERSION:  # another process may have been quicker
                library_schema.upgrade(self._db)
                for (key,) in self._db.execute("SELECT id FROM observations ORDER BY rowid").fetchall():
                    if (text := self._text(key)) and (found := self._read(key, observations.from_json, text)):
                        safe = found.without_credentials()
                        self._put_row(row_of(safe))
                        self._leave_unclaimed(safe)

    def _merge(self, new: Observation) -> tuple[str, merging.Outcome]:
        (outcome,), changed = merging.merge([new], lambda keys: self._candidates(self._filed_under(keys)))
        self.put(changed)
        return outcome

    def _change(self, ids: Sequence[str], change: Callable[[Observation], Observation]) -> int:
        count = 0
        with self.writing():
            for each in self.observations(ids):
                if (changed := change(each)) != each:
                    self.put([changed])
                    count += 1
        return count

    def _filed_under(self, keys: Sequence[str]) -> set[str]:
        """The first key is an id."""
        query = f"SELECT id FROM keys WHERE key IN ({', '.join('?' * (len(keys) - 1))}) LIMIT {_LATEST}"
        found = self._db.execute(query, keys[1:]).fetchall()
        if len(found) == _LATEST:
            query = f"SELECT id FROM keys WHERE key = ? ORDER BY turn DESC LIMIT {_LATEST}"
            found = [row for key in keys[1:] for row in self._db.execute(query, (key,))]
        return {key for (key,) in found} | ({keys[0]} if self.has(keys[0]) else set())

    def _candidates(self, ids: Iterable[str]) -> Iterator[Observation]:
        for key in ids:
            if (text := self._text(key)) and (found := self._read(key, self._parsed, text)):
                yield found

    def _put_row(self, row: Row) -> None:
        """A key that no longer fits stays: it only brings up a candidate that is then turned down."""
        query = """INSERT INTO observations VALUES (?1, ?2, ?3, ?4)
            ON CONFLICT DO UPDATE SET words = ?2, observation = ?3, checksum = ?4 RETURNING rowid"""
        values = row.id, row.words, row.observation, zlib.crc32(row.observation.encode())
        ((turn,),) = self._db.execute(query, values)
        self._db.execute("INSERT INTO facts VALUES (?1, ?2) ON CONFLICT DO UPDATE SET facts = ?2", (row.id, row.facts))
        keys = [(key, turn, row.id) for key in row.keys if key != row.id]
        self._db.executemany("INSERT OR IGNORE INTO keys VALUES (?, ?, ?)", keys)
        self.damaged.pop(row.id, None)

    def _leave_unclaimed(self, observation: Observation) -> None:
        pairs = [(each, observation.id) for each in sameness.likenesses(observation)]
        self._db.executemany("INSERT OR IGNORE INTO unclaimed VALUES (?, ?)", pairs)

    def _text(self, key: str, *, is_checked: bool = False) -> bytes | None:
        query = "SELECT CAST(observation AS BLOB), checksum FROM observations WHERE id = ?"
        found = self._read(key, lambda _: self._db.execute(query, (key,)).fetchone(), b"")
        if not found or not found[0]:
            if found or self._one("SELECT count(*) FROM facts WHERE id = ?", key):  # else it was deleted
                self.damaged.setdefault(key, "It is missing.")
            return None
        text, checksum = found
        if is_checked and zlib.crc32(text) != checksum:
            whole = self._read(key, observations.from_json, text)
            return whole.to_json().encode() if whole else None
        return bytes(text)

    def _facts_of(self, key: str) -> list[Facts]:
        """Damaged ones are derived again."""
        with suppress(*_FAULTS):
            (found,) = facts.from_json(x for (x,) in self._db.execute("SELECT facts FROM facts WHERE id = ?", (key,)))
            return [found]
        return facts.from_json(row_of(each).facts for each in self.observations([key]))

    def _all(self, kind: str, read: Callable[[object], _T]) -> list[_T]:
        rows = self._db.execute(f"SELECT name, CAST({kind} AS BLOB) FROM {kind}s ORDER BY name").fetchall()
        found = (self._read(f"The {kind} {name!r}", lambda x: read(json.loads(x)), text) for name, text in rows)
        return [each for each in found if each is not None]

    def _read(self, name: str, read: Callable[[bytes], _T], text: bytes) -> _T | None:
        try:
            return read(text)
        except (ValueError, RecursionError) as error:
            self.damaged[name] = str(error) if isinstance(error, InputError) else "It is not whole JSON."
        except sqlite3.DatabaseError as error:
            if not error.sqlite_errorname.startswith("SQLITE_CORRUPT"):
                raise
            self.damaged[name] = "Its part of the file can't be read."
        return None

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[None]:
        if self._db.in_transaction:
            yield
            return
        self._db.execute(begin)
        with self._db:  # commits, or rolls back
            yield

    def _is_empty(self) -> bool:
        return not self._one("SELECT count(*) FROM sqlite_master") and not self._one("PRAGMA user_version")

    def _one(self, query: str, *values: str) -> int:
        return int(self._db.execute(query, values).fetchone()[0])
