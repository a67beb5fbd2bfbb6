"""`citelens add`: read inputs into a library, in steps that a later run need not repeat."""

import hashlib
import io
import os
import sys
import time
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import BinaryIO, NamedTuple
from uuid import uuid4

from citelens.cli import inputs
from citelens.cli.inputs import Piped, Task
from citelens.cli.library.arriving import Arrived, Given, arrived
from citelens.cli.progress import Progress
from citelens.library import observations, projects, transfer
from citelens.library.metrics import samples
from citelens.library.observations import Labels, Observation
from citelens.library.rewriting import Meaning
from citelens.native import library_copies, library_rewrites
from citelens.native.library import Library, LibraryError
from citelens.native.library_inputs import File, Inputs, Read
from citelens.native.terminal import printable
from citelens.readers.decoding import encoding_of
from citelens.readers.intake import MAX_INPUT
from citelens.readers.references import stable_id
from citelens.record.errors import InputError
from citelens.text.plain import plural, well_formed
from citelens.version import VERSION

_STEP, _STEP_SECONDS = 5000, 5.0  # the most that an interruption makes the next run read again
_SNIFFED = 400  # bytes
_TABLES = frozenset({".csv", ".tsv", ".xlsx", ".json", ".jsonl", ".ndjson"})
_WHICH = (
    "Some answers in it have given way to others since it was added, so nothing new was taken from it. Add it with "
    "--rewritten new-run if all its prompts were run again, --rewritten corrected if the new answers replace the old, "
    "or --rewritten continued if they are further answers."
)


class _Input(NamedTuple):
    name: str
    file: File
    digest: str
    known: Sequence[Read]  # what an earlier run made of it, if it need not be read again


def add_all(arguments: list[str], given: Given, library: Library, jobs: int) -> int:
    is_one_file = len(arguments) == 1 and not os.path.isdir(arguments[0])  # noqa: PTH112
    total = None if is_one_file else lambda: sum(1 for _ in inputs.files(arguments, None, []))
    with Progress(total, shares_terminal=False) as progress:
        adder = _Adder(library, given, progress, {str(Path(each)) for each in arguments})
        try:
            adder.add(progress.track(_oldest_first(inputs.files(arguments, library.path, progress.skipped))), jobs)
            adder.settle(jobs)
        except KeyboardInterrupt:
            adder.commit()
            print(f"{adder.summary()} Run the same command to go on.", file=sys.stderr)
            return 130
        for path, is_assets, is_export in progress.skipped:
            what = "the images and frames of a saved page" if is_assets else "a kind of file that holds no answers"
            adder.note(path, f"Skipped: it is {'an earlier export' if is_export else what}.")
        adder.commit()
    print(adder.summary())
    if adder.unused:
        print("citelens: `citelens library failures` lists what was not added.", file=sys.stderr)
    return 1 if progress.failures else 0


class _Adder:
    def __init__(self, library: Library, given: Given, progress: Progress, named: set[str]) -> None:
        self._library, self._given, self._progress, self._named = library, given, progress, named
        self._inputs = Inputs(library, redate=given.redate)
        self.unused = 0
        # With the version in it, an upgrade reads everything again, and may find more.
        self._settings = stable_id("g", VERSION, ascii(replace(given, captured_at=None, redate=False, rewritten=None)))
        self._reading: deque[_Input] = deque()
        self._read: list[tuple[_Input, Arrived]] = []
        self._imported: list[Observation] = []
        self._notes: list[tuple[str, str | None]] = []
        self._waiting, self._committed = 0, time.monotonic()
        self._counts: Counter[str] = Counter()
        self._day = given.captured_at and given.captured_at[:10]

    def add(self, sources: Iterable[Path | Task | str], jobs: int) -> None:
        for each in arrived(self._unread(sources), self._given, jobs, with_likenesses=self._inputs.has_unclaimed):
            self._take(each)
        self.commit()

    def settle(self, jobs: int) -> None:
        """Deals with the files that have changed, now that all of each has been seen."""
        versions = self._inputs.versions
        with self._library.writing():
            said = library_rewrites.Said(self._day, self._given.labels, self._given.rewritten)
            self._counts.update(library_copies.rejoin(self._library, versions, said))
            settled = library_rewrites.settle(self._library, versions, said)
        again, asked = [], {name for name, reason, _ in self._library.failures() if reason == _WHICH}
        for file, meaning, uncounted, corrected in settled:
            name = os.fsdecode(file.path)
            for each in uncounted:  # a copy is known as one only from its first old row on
                self._counts.subtract(versions[file].held.get(each.id) or _as_added(not each.no_answer, each.day))
            self._counts["corrected"] += corrected
            if meaning is None:
                self._progress.report(name, _WHICH)
            if meaning is None or well_formed(name) in asked:
                self.note(name, None if meaning else _WHICH)
            if meaning is Meaning.NEW_RUN and uncounted:
                self._inputs.new_runs.add(file.path)
                again.append(Path(name))
        versions.clear()
        known = self._counts["known"]
        self.add(again, jobs)
        self._counts["known"] = known

    def _unread(self, sources: Iterable[Path | Task | str]) -> Iterator[Task | Piped | None]:
        """The tasks, with None for each that an earlier run has finished. An export is taken in on the way."""
        for source in sources:
            if not isinstance(source, Task) and self._import(source):
                continue
            name = source.name if isinstance(source, Task) else str(source)
            file, seen = File.at(name, is_named=name in self._named), Counter[int]()
            for task in inputs.tasks(source, self._given.choices):
                digest = _digest(task, seen)
                known = self._inputs.earlier(file, digest)
                known = known if all(self._is_done(file, each) for each in known) else []
                self._reading.append(_Input(task.name, file, digest, known))
                yield None if known else task

    def _take(self, found: Arrived) -> None:
        read = self._reading.popleft()
        self._progress.tell_columns(read.name, found.columns)
        if found.fault:
            self._progress.report(read.name, found.fault)
        elif found.left_out:  # as for `extract`, this is no error; but an audit must be able to list it
            print(printable(f"citelens: {read.name}: {found.left_out}"), file=sys.stderr)
            self._counts["skipped"] += not found.arrivals
        self._read.append((read, found))
        self._waiting += len(found.arrivals) or 1
        self.note(read.name, found.fault or found.left_out)

    def note(self, name: str, reason: str | None) -> None:
        is_file = not name.startswith(("-:", "http://", "https://")) and name != "-"
        place = os.path.abspath(name) if is_file else name  # noqa: PTH100 - a Path for each line is slow
        self._notes.append((well_formed(place), reason and well_formed(reason)))
        self.unused += reason is not None
        if self._waiting >= _STEP or time.monotonic() - self._committed > _STEP_SECONDS:
            self.commit()

    def commit(self) -> None:
        """An input is noted as done in the same transaction as its answers."""
        read, imported, notes = self._read, self._imported, self._notes
        self._read, self._imported, self._notes, self._waiting = [], [], [], 0
        with self._library.writing():
            counts = self._library.save(imported)
            for each, found in read:
                counts.update(self._store(each, found))
            for note in notes:
                self._library.note_input(*note)
        self._counts += counts
        self._committed = time.monotonic()

    def summary(self) -> str:
        counts = self._counts
        clauses = [f"{plural(counts['added'], 'answer')} added"]
        if searches := counts["no_answer"]:
            clauses += [f"{searches:,} search{'es' * (searches > 1)} with no AI answer noted"]
        clauses += [f"{counts['updated']:,} updated"] * bool(counts["updated"])
        clauses += [f"{counts['corrected']:,} corrected"] * bool(counts["corrected"])
        clauses += [f"{counts['unchanged']:,} already there"] * bool(counts["unchanged"])
        clauses += [f"{plural(counts['known'], 'input')} added before"] * bool(counts["known"])
        clauses += [f"{plural(counts['skipped'], 'input')} skipped"] * bool(counts["skipped"])
        remarks = {
            "undated": "had no date; --captured-at gives one.",
            "dated_before": "kept an earlier run's date; --redate changes it.",
            "deleted": "stayed deleted; `citelens library bin` lists what can be restored.",
            "repeated": "had the same bytes in another file, and counted as a new run.",
        }
        said = "".join(f" {counts[name]:,} {words}" for name, words in remarks.items() if counts[name])
        return f"{', '.join(clauses)}. The library holds {self._library.count():,}.{said}"

    def _is_done(self, file: File, read: Read) -> bool:
        if not read.is_kept:
            return self._inputs.stays_deleted(file, read.id)
        is_dated = read.day or not self._given.captured_at
        return read.settings == self._settings and bool(is_dated) and not self._given.redate

    def _store(self, read: _Input, found: Arrived) -> Iterator[str]:
        """Yields what to count."""
        if read.known:
            self._inputs.pass_over(read.file, read.known)
            for place, known in enumerate(read.known):
                counted = ["known"] * (not place) + ["deleted"] * (not known.is_kept)
                yield from self._held(read.file, known.id, None if known.states_date else known.day or "", counted)
            return
        # What was left out is said again on every run.
        settings = None if found.left_out else self._settings
        taken = self._inputs.take(read.file, read.digest, settings, found.arrivals)
        for each, (key, fate, day) in zip(found.arrivals, taken, strict=True):
            counted = [fate]
            if fate in ("added", "repeated"):
                counted = _as_added(each.is_answer, day) + ["repeated"] * (fate == "repeated")
            yield from self._held(read.file, key, None if each.states_date else day or "", counted)

    def _held(self, file: File, key: str, given_day: str | None, counted: list[str]) -> Sequence[str]:
        """`given_day` is None for one that states its own."""
        if self._day and given_day not in (None, self._day) and "deleted" not in counted:
            counted.append("dated_before")
        if version := self._inputs.versions.get(file):
            version.hold(key, _shared(tuple(counted)))
        return counted

    def _import(self, source: Path | str) -> bool:
        """Whether it was an export."""
        try:
            if isinstance(source, str):
                return self._import_from("-", sys.stdin.buffer)
            if not source.is_file():  # a pipe can be read only once
                return False
            with source.open("rb") as file:
                return self._import_from(str(source), file)
        except OSError:
            return False  # reading it as an input names the cause

    def _import_from(self, name: str, file: BinaryIO) -> bool:
        start = file.peek(_SNIFFED)[:_SNIFFED] if isinstance(file, io.BufferedReader) else b""
        encoding = encoding_of(start, "utf-8")
        if not encoding or not transfer.is_export(start.decode(encoding, "replace")):
            return False
        fault = None
        try:
            self._read_export(name, io.TextIOWrapper(file, encoding, "surrogateescape"))
        except LibraryError:
            raise
        except (InputError, UnicodeError) as error:
            fault = str(error) if isinstance(error, InputError) else "The export is cut short in mid-character."
            self._progress.report(name, fault)
        self.note(name, fault)
        return True

    def _read_export(self, name: str, text: Iterable[str]) -> None:
        lines = ((number, line) for number, raw in enumerate(text, 1) if (line := raw.strip("\ufeff\x1a\0 \t\n")))
        header = transfer.read_header(next(lines)[1])
        with self._library.writing():
            known = {each.name: each for each in self._library.projects()}
            for project in header.projects:
                self._library.put_project(projects.joined(known.get(project.name, project), project))
            for sample in header.samples:
                kept = samples.sample_for(sample.selection, self._library.samples())
                self._library.put_sample(samples.joined(kept or sample, sample))
        count, labels = 0, self._given.labels
        # A backup that lies in one client's folder holds the other clients' answers too.
        if name not in self._named and labels != Labels():
            labels, words = Labels(), "It is a library's export, so its answers keep their own projects and tags."
            print(printable(f"citelens: {name}: {words} To label them all, add it by name."), file=sys.stderr)
        for number, line in lines:
            count += 1
            try:
                if well_formed(line) != line:
                    raise InputError("It is not in UTF-8 any more. Export the library again.")
                found = observations.from_json(line).without_credentials()
            except InputError as error:
                self._progress.report(f"{name}:{number}", str(error))
                self.note(f"{name}:{number}", str(error))
            else:
                self._imported.append(found.labelled(labels))
                self._waiting += 1
                self.note(f"{name}:{number}", None)
        if count < header.observations:
            raise InputError(f"The export is cut short: it has {count:,} of its {header.observations:,} answers.")


def _oldest_first(sources: Iterable[Path | Task | str]) -> Iterator[Path | Task | str]:
    """Of a table's versions the last to be read stands, and by name “runs (1).csv” comes before “runs.csv”."""
    for are_tables, run in groupby(sources, lambda x: isinstance(x, Path) and x.suffix.lower() in _TABLES):
        if are_tables:
            yield from map(Path, sorted(map(str, run), key=_age))
        else:
            yield from run


def _age(name: str) -> tuple[int, str]:
    path = Path(name)
    with suppress(OSError, ValueError):
        return int(path.stat().st_mtime), str(path.with_suffix(""))
    return 0, name


def _as_added(is_answer: bool, day: str | None) -> list[str]:
    return ["added" if is_answer else "no_answer"] + ["undated"] * (not day)


@cache
def _shared(names: tuple[str, ...]) -> tuple[str, ...]:
    """A million rows are counted in a few ways."""
    return names


def _digest(task: Task | Piped, seen: Counter[int]) -> str:
    """Of its bytes, and of how many before it in the file have the same. A stream's is like no other."""
    content = task.content if isinstance(task, Task) else None
    try:
        if isinstance(content, Path):
            content = content.read_bytes() if content.stat().st_size <= MAX_INPUT else None
    except OSError:
        content = None
    if content is None:
        return uuid4().hex
    # Without its end, a file of one line is the first line of the log that it grows into.
    digest = hashlib.sha256(content.rstrip(b"\r\n")).hexdigest()[:24]
    seen[hash(digest)] += 1
    return digest if seen[hash(digest)] == 1 else f"{digest}-{seen[hash(digest)]}"
