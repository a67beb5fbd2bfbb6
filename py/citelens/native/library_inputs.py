"""Which observation each input became, so that a file counts once however often it is added, and each run in it once.

An input is a file, or one line of it. It is known by its bytes, and never by the date that it was given.
"""

import os
import re
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property, partial
from typing import Literal, NamedTuple

from citelens.library import merging, observations, sameness
from citelens.library.observations import Labels, Observation
from citelens.library.rows import Row, row_of
from citelens.native.library import Library
from citelens.native.library_schema import CORRECTED, GONE
from citelens.readers.references import stable_id
from citelens.record import times

Fate = merging.Outcome | Literal["deleted", "repeated"]

_MOST = 200  # inputs with one digest, or observations with one likeness, that are looked at
_AFTER = "after "
_NUMBER = re.compile(rb"[0-9]+")


class Arrival(NamedTuple):
    """An observation with all that can be worked out before the library is asked, and so in another process."""

    row: Row
    seeks: list[str]
    likenesses: list[str]
    day: str | None
    states_date: bool
    is_answer: bool
    is_page: bool
    is_row: bool
    is_unrepeatable_row: bool  # in any other table, the same words are the same run
    twins: str | None  # shared by runs that only their number tells apart
    number: int
    is_own_run: bool  # it is no other file's twin: a reply as the API sent it, with neither id nor time
    is_in_collection: bool  # its file can grow or be saved again, and still hold it


@dataclass(frozen=True)
class File:
    key: str
    path: bytes
    stamp: str | None  # its size and time; None for a pipe
    changed_at: float | None
    is_named: bool  # by the user, and not just found in a folder

    @staticmethod
    def at(path: str, *, is_named: bool) -> "File":
        whole = os.fsencode(path if path == "-" else os.path.realpath(path))
        stamp, changed_at = _stamp(whole)
        return File(stable_id("f", whole), whole, stamp, changed_at, is_named)


class Read(NamedTuple):
    """What is noted of one observation of an input."""

    id: str
    day: str | None
    states_date: bool
    twins: str | None
    number: int
    settings: str | None
    is_kept: bool


class Version(NamedTuple):
    """What is in a file that has changed since it was added, or that may be a changed copy of one."""

    last: int  # the row number of the library's last observation before any of this version's
    held: dict[str, Sequence[str]]  # ids, and how each was counted
    rivals: dict[str, Observation]  # rows that differ from the stored observation that they were taken for, by its id
    labels: dict[str, Labels]  # what observations had before they were given this version's

    def hold(self, key: str, counted_as: Sequence[str]) -> None:
        if key in self.held:  # two rows are of one run, so neither corrects it
            self.rivals.pop(key, None)
        self.held.setdefault(key, counted_as)


class Inputs:
    """All but `earlier` and `stays_deleted` must be called while the library is being written."""

    def __init__(self, library: Library, *, redate: bool) -> None:
        self._library, self._redate = library, redate
        self._db: sqlite3.Connection = library.connection
        self.has_unclaimed = self._db.execute("SELECT 1 FROM unclaimed").fetchone() is not None
        self._file: File | None = None
        self._numbers: dict[int, int] = {}  # the last of each set of twins in this file
        self._paths: dict[str, bytes | None] = {}
        self.versions: dict[File, Version] = {}  # their files' stamps are brought up to date by library_rewrites.py
        self.new_runs: set[bytes] = set()  # the paths of files of which nothing is an earlier observation
        self._is_new = False  # this file was not added before
        self._last = 0  # the row number of the last observation before this file's
        (self._first,) = self._db.execute("SELECT coalesce(max(rowid), 0) FROM observations").fetchone()

    def stays_deleted(self, file: File, key: str) -> bool:
        """Naming a file brings its answers back, but not those that were picked out from among the rest."""
        return not file.is_named or key in self._picked_out

    @cached_property
    def _picked_out(self) -> set[str]:
        query = f"""SELECT id FROM inputs WHERE id NOT IN (SELECT id FROM facts) AND file IN (SELECT file FROM inputs
            JOIN observations USING (id) WHERE observations.rowid <= ? AND settings IS NOT '{GONE}')"""
        return {key for (key,) in self._db.execute(query, (self._first,))}

    def earlier(self, file: File, digest: str) -> list[Read]:
        query = """SELECT id, day, states_date, twins, number, settings,
            EXISTS (SELECT 1 FROM facts WHERE facts.id = inputs.id)
            FROM inputs WHERE digest = ? AND file = ? ORDER BY place"""
        return list(map(Read._make, self._db.execute(query, (digest, file.key))))

    def pass_over(self, file: File, reads: Sequence[Read]) -> None:
        self._enter(file)
        for each in reads:
            if each.twins:
                self._numbers[hash(each.twins)] = max(each.number, self._numbers.get(hash(each.twins), 0))

    def take(
        self, file: File, digest: str, settings: str | None, arrivals: Sequence[Arrival]
    ) -> list[tuple[str, Fate, str | None]]:
        """The id, fate and day of each in the library. With the same `settings`, it need not be read again."""
        self._enter(file)
        fates = []
        for place, arrival in enumerate(arrivals):
            key, number, fate = self._take(file, digest, place, arrival)
            if arrival.twins:
                self._numbers[hash(arrival.twins)] = max(number, self._numbers.get(hash(arrival.twins), 0))
            day = arrival.day if fate in ("added", "repeated") else self._day_of(key)
            self._db.execute(
                "INSERT OR REPLACE INTO inputs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                (digest, file.key, place, key, day, arrival.states_date, arrival.twins, number, settings),
            )
            if self.has_unclaimed:
                self._db.execute("DELETE FROM unclaimed WHERE id = ?", (key,))
            fates.append((key, fate, day))
        return fates

    def _take(self, file: File, digest: str, place: int, arrival: Arrival) -> tuple[str, int, Fate]:
        number = max(arrival.number, self._numbers.get(hash(arrival.twins), 0) + 1) if arrival.twins else 1
        query = f"SELECT file, id, number, day FROM inputs WHERE digest = ? AND place = ? LIMIT {_MOST}"
        same_bytes = self._db.execute(query, (digest, place)).fetchall()
        if len(same_bytes) == _MOST:
            same_bytes += self._db.execute(query.replace("WHERE", "WHERE file = ? AND"), (file.key, digest, place))
        if file.path in self.new_runs:
            same_bytes = [each for each in same_bytes if each[0] == file.key]
            arrival = arrival._replace(is_own_run=bool(arrival.twins), is_unrepeatable_row=False)
        known = self._by_bytes(file, arrival, same_bytes) or self._by_words(file, arrival, number)
        if known and not self._library.has(known[0]) and (known[1] == CORRECTED or self.stays_deleted(file, known[0])):
            return *known, "deleted"
        key, number = known or (None, self._own_number(file, arrival, number))
        old = next(self._library.observations([key]), None) if key and self._library.has(key) else None
        if arrival.twins and number not in (arrival.number, CORRECTED):
            new = _observation(arrival).numbered(number)
            arrival = arrival._replace(row=row_of(new), seeks=sameness.seeks(new))
        if old := old or self._unclaimed(file, arrival):
            self._note_rival(file, old, arrival)
            return old.id, number, self._update(old, _observation(arrival))
        key, outcome = self._library.merge_row(arrival.row, arrival.seeks, partial(self._note_rival, file, new=arrival))
        if outcome == "added" and self._may_be_copied(file, arrival, number):
            self._begin_version(file, self._last)
        if self._redate and outcome != "added":
            (old,) = self._library.observations([key])
            outcome = "updated" if self._update(old, _observation(arrival)) == "updated" else outcome
        return key, number, "repeated" if same_bytes and not known and outcome == "added" else outcome

    def _may_be_copied(self, file: File, arrival: Arrival, number: int) -> bool:
        """Only the rest of a new table shows whether a row is an older table's, or came out the same again."""
        if not (self._is_new and file.stamp and arrival.is_row) or arrival.states_date:
            return False
        query = "SELECT 1 FROM inputs WHERE twins = ? AND number = ?"
        return self._db.execute(query, (arrival.twins, number)).fetchone() is not None

    def _note_rival(self, file: File, old: Observation, new: Arrival) -> None:
        if old.record.origin.kind != "text":
            return
        rival = _observation(new)
        if self._is_new and rival.record.origin.columns and file.stamp:
            self._begin_version(file, self._last)
        if version := self.versions.get(file):
            if old.labels | rival.labels != old.labels:
                version.labels.setdefault(old.id, old.labels)
            if sameness.content(rival) != sameness.content(old):
                version.rivals[old.id] = rival

    def _by_bytes(
        self, file: File, arrival: Arrival, same_bytes: Sequence[tuple[str, str, int, str | None]]
    ) -> tuple[str, int] | None:
        """It is this file, a moved one, or a copy. But an engine can say the same on another day, in another file."""
        if own := [(key, number) for where, key, number, _ in same_bytes if where == file.key]:
            return own[0]
        held = {key for where, key, *_ in same_bytes if self._still_at(where)}
        if arrival.is_own_run:  # run-1.json and run-2.json are two runs, though a model said the same in both
            series = _NUMBER.sub(b"0", file.path)
            same_bytes = [x for x in same_bytes if _NUMBER.sub(b"0", self._still_at(x[0]) or b"") != series]
        fitting = [
            (key in held, day != arrival.day, key, number)
            for _, key, number, day in same_bytes
            # A page is never saved twice to the same bytes.
            if key not in held or arrival.is_page or None in (day, arrival.day) or day == arrival.day
        ]
        return min(fitting)[2:] if fitting else None

    def _by_words(self, file: File, arrival: Arrival, number: int) -> tuple[str, int] | None:
        """What the file held before it grew, or was saved under a new name."""
        if not arrival.twins or not arrival.is_in_collection:
            return None
        query = "SELECT id FROM inputs WHERE twins = ? AND number = ? AND file = ?"
        found = self._db.execute(query, (arrival.twins, number, file.key)).fetchone()
        if not found and arrival.is_unrepeatable_row:
            query = "SELECT id FROM inputs WHERE twins = ? AND number = ? ORDER BY day DESC"
            found = self._db.execute(query, (arrival.twins, number)).fetchone()
        return (found[0], number) if found else None

    def _own_number(self, file: File, arrival: Arrival, number: int) -> int:
        if not arrival.is_own_run:
            return number
        query = """SELECT number FROM inputs WHERE twins = ? AND number >= ? AND file != ?
            AND (day IS NULL OR ?4 IS NULL OR day = ?4) ORDER BY number DESC LIMIT 1"""
        found = self._db.execute(query, (arrival.twins, number, file.key, arrival.day)).fetchone()
        return int(found[0]) + 1 if found else number

    def _unclaimed(self, file: File, arrival: Arrival) -> Observation | None:
        """An earlier reading of this input, or of the text before it was edited."""
        if not arrival.likenesses:
            return None
        query = f"SELECT id FROM unclaimed WHERE likeness = ? LIMIT {_MOST}"
        ids = {key for each in arrival.likenesses for (key,) in self._db.execute(query, (each,))}
        if not ids:
            return None
        new = _observation(arrival)
        fitting = []
        for old in self._library.observations(filter(self._library.has, [new.id] if new.id in ids else ids)):
            if arrival.states_date and old.day not in (None, new.day):
                continue
            is_exact = sameness.is_read_again(old, new, exactly=True)
            # A file that was saved since may hold a later run, unless no engine would write so much twice.
            is_edited = new.record.origin.kind == "text" and not arrival.is_row and sameness.is_unrepeatable(new.answer)
            if is_exact or ((is_edited or _is_older(file, old)) and sameness.is_read_again(old, new, exactly=False)):
                fitting.append(((not is_exact, old.day != new.day, old.saved_at, old.id), old))
        return min(fitting)[1] if fitting else None

    def _update(self, old: Observation, new: Observation) -> merging.Outcome:
        if self._redate and new.observed_at != old.observed_at:
            new = new.dated(new.observed_at, times.now())
        elif old.observed_at and new.observed_at != old.observed_at:
            new = new.dated(old.observed_at, None)
        kept = merging.combine(replace(old, dated_at=None) if new.dated_at else old, new)
        if kept == old:
            return "unchanged"
        self._library.put([kept])
        return "updated"

    def _day_of(self, key: str) -> str | None:
        return next((each.day for each in self._library.observations(filter(self._library.has, [key]))), None)

    def _enter(self, file: File) -> None:
        if file is not self._file:
            self._file, self._numbers = file, {}
            self._paths[file.key] = file.path if file.stamp else None
            (self._last,) = self._db.execute("SELECT coalesce(max(rowid), 0) FROM observations").fetchone()
            earlier = self._db.execute("SELECT stamp FROM files WHERE file = ?", (file.key,)).fetchone()
            self._is_new, stamp = earlier is None, earlier and earlier[0]
            self._db.execute("INSERT OR REPLACE INTO files VALUES (?, ?, ?)", (file.key, file.path, file.stamp))
            if stamp and file.stamp and stamp != file.stamp:
                self._begin_version(file, int(stamp.removeprefix(_AFTER)) if stamp.startswith(_AFTER) else self._last)

    def _begin_version(self, file: File, last: int) -> None:
        """The stamp stands until the change is settled, so that an interrupted run leaves that to the next."""
        self._is_new = False
        self.versions.setdefault(file, Version(last, {}, {}, {}))
        self._db.execute("UPDATE files SET stamp = ? WHERE file = ?", (f"{_AFTER}{last}", file.key))

    def _still_at(self, key: str) -> bytes | None:
        """The file's path, if it is still as it was when it was added."""
        if key not in self._paths:
            found = self._db.execute("SELECT path, stamp FROM files WHERE file = ?", (key,)).fetchone()
            self._paths[key] = found[0] if found and found[1] and _stamp(found[0])[0] == found[1] else None
        return self._paths[key]


def is_older_file(library: Library, file: File, other: str) -> bool:
    """Whether it was last saved before the file with that key."""
    (path,) = library.connection.execute("SELECT path FROM files WHERE file = ?", (other,)).fetchone() or (b"-",)
    return int(file.changed_at or 0) < int(_stamp(path)[1] or 0)


def was_added(library: Library, path: str) -> bool:
    """Whether the library read answers from this file, as it is now, or has yet to settle its changes."""
    file = File.at(path, is_named=True)
    query = """SELECT 1 FROM files WHERE file = ?1 AND (stamp = ?2 OR stamp GLOB '[a-z]*')
        AND EXISTS (SELECT 1 FROM inputs WHERE file = ?1)"""
    return library.connection.execute(query, (file.key, file.stamp)).fetchone() is not None


def _observation(arrival: Arrival) -> Observation:
    return observations.from_json(arrival.row.observation)


def _is_older(file: File, observation: Observation) -> bool:
    try:
        saved = datetime.fromisoformat(observation.saved_at).timestamp()
    except ValueError:
        return False
    return file.changed_at is not None and file.changed_at < saved + 1  # which is in whole seconds


def _stamp(path: bytes) -> tuple[str | None, float | None]:
    if path == b"-" or not os.path.isfile(path):  # noqa: PTH113
        return None, None
    found = os.stat(path)  # noqa: PTH116
    return f"{found.st_size} {found.st_mtime_ns}", found.st_mtime
