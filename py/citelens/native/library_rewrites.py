"""Settles what a file's new version does to the observations that its last version gave."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from citelens.library import merging, sameness
from citelens.library.metrics.facts import Facts
from citelens.library.observations import Labels
from citelens.library.rewriting import Change, Meaning, Rewriting
from citelens.native.library import Library
from citelens.native.library_inputs import File, Version, is_older_file
from citelens.native.library_schema import CORRECTED, GONE

_AMONG = "IN (SELECT value FROM json_each(?))"


class Said(NamedTuple):
    """What the user says of the files."""

    day: str | None
    labels: Labels
    meaning: Meaning | None

    def is_other_client(self, projects: Sequence[str]) -> bool:
        return bool(projects and self.labels.projects) and set(projects).isdisjoint(self.labels.projects)


class Settled(NamedTuple):
    file: File
    meaning: Meaning | None  # None: only the user knows, and nothing new of the file was kept
    uncounted: Sequence[Facts] = ()  # those whose first outcome no longer holds
    corrected: int = 0


class _Noted(NamedTuple):
    turn: int  # its row number among the observations
    states_date: bool
    has_twins: bool


def settle(library: Library, versions: Mapping[File, Version], said: Said) -> list[Settled]:
    """While the library is being written. The file of a new run must then be read again."""
    settled = []
    for file, earlier, change in _changes(library, versions, said):
        is_copy = earlier != file.key
        is_older = is_copy and is_older_file(library, file, earlier)
        outcome = _settle(library, file, change, said.meaning, is_older=is_older)
        if outcome.meaning in (None, Meaning.NEW_RUN):
            _unlabel(library, file, versions[file].labels, outcome.uncounted)
        elif not is_older:
            ids = _correct_in_place(library, versions[file], change, said, is_copy=is_copy)
            uncounted = [*outcome.uncounted, *(each for each in change.kept if each.id in ids)]
            outcome = outcome._replace(uncounted=uncounted, corrected=outcome.corrected + len(ids))
        if outcome.meaning and change.gone and earlier == file.key:
            query = f"UPDATE inputs SET settings = '{GONE}' WHERE file = ? AND id {_AMONG}"
            library.connection.execute(query, (file.key, _listed(each.id for each in change.gone)))
        settled.append(outcome)
    unsettled = {each.file for each in settled if not each.meaning}
    stamps = [("changed" if file in unsettled else file.stamp, file.key) for file in versions]
    library.connection.executemany("UPDATE files SET stamp = ? WHERE file = ?", stamps)
    return settled


def _changes(library: Library, versions: Mapping[File, Version], said: Said) -> Iterator[tuple[File, str, Change]]:
    """Each with the key of the file that was its last version. One pass over a table serves all the files."""
    noted = _noted(library, [each.key for each in versions])
    old = {x: {key for key, row in noted[x.key].items() if row.turn <= versions[x].last} for x in versions}
    earlier = {file: file.key for file in versions if not old[file] <= versions[file].held.keys()}
    earlier |= _originals(library, {file: old[file] for file in versions if file not in earlier})
    noted |= _noted(library, set(earlier.values()) - set(noted))
    ids = {file: noted[earlier.get(file, file.key)] | noted[file.key] for file in versions}
    changed = [
        file
        for file, (last, held, rivals, _) in versions.items()
        if rivals
        or (said.meaning and file.is_named)
        or any(key not in held and x.turn <= last for key, x in ids[file].items())
    ]
    facts = {each.id: each for each in library.facts({key for x in changed for key in ids[x]})} if changed else {}
    for file in changed:
        last, held, *_ = versions[file]
        kept, gone, new = list[Facts](), list[Facts](), list[Facts]()
        for key, row in sorted(ids[file].items(), key=lambda pair: pair[1].turn):
            # Nobody edits a saved page or a reply that has an id, and those are told apart without this.
            if key in facts and (row.has_twins or facts[key].origin == "text"):
                if row.turn <= last:
                    (kept if key in held else gone).append(facts[key])
                elif key in noted[file.key]:
                    new.append(facts[key])
        if earlier.get(file, file.key) != file.key:  # one client's table is no version of another's
            gone = [each for each in gone if not said.is_other_client(each.projects)]
        dated = {key for key, row in ids[file].items() if row.states_date}
        yield file, earlier.get(file, file.key), Change(kept, gone, new, dated, said.day)


def _noted(library: Library, files: Iterable[str]) -> defaultdict[str, dict[str, _Noted]]:
    query = f"""SELECT file, id, observations.rowid, states_date, twins IS NOT NULL FROM inputs
        JOIN observations USING (id) WHERE file {_AMONG} AND settings IS NOT '{GONE}'"""
    noted = defaultdict[str, dict[str, _Noted]](dict)
    for file, key, *row in library.connection.execute(query, (_listed(files),)) if files else ():
        noted[file][key] = _Noted(*row)
    return noted


def _originals(library: Library, old: Mapping[File, Set[str]]) -> dict[File, str]:
    """For a file that was saved under a new name, the one that shares most with it."""
    query = f"SELECT DISTINCT id, file FROM inputs WHERE id {_AMONG} AND settings IS NOT '{GONE}'"
    files = defaultdict[str, list[str]](list)
    for key, where in library.connection.execute(query, (_listed(set().union(*old.values())),)) if old else ():
        files[key].append(where)
    shared = {file: Counter(x for key in ids for x in files[key] if x != file.key) for file, ids in old.items()}
    return {file: each.most_common(1)[0][0] for file, each in shared.items() if each}


def _settle(library: Library, file: File, change: Change, said: Meaning | None, *, is_older: bool) -> Settled:
    database = library.connection
    rewriting = Rewriting(change, lru_cache(1000)(lambda key: next(library.observations([key]), None)))
    meaning = said if change.gone or file.is_named else None
    if not meaning or (meaning is Meaning.CORRECTED and not file.is_named):
        assumed = rewriting.meaning() if change.gone and change.new else Meaning.CONTINUED
        # What was said for one file of a folder must not bin the last run of another.
        meaning = assumed if assumed is Meaning.NEW_RUN or not meaning else meaning
        if is_older and meaning is Meaning.CORRECTED and not said:
            meaning = None
    inputs_of = f"(digest, file) IN (SELECT digest, file FROM inputs WHERE id {_AMONG})"
    if meaning is None:
        new = [each.id for each in change.new]
        database.execute(f"DELETE FROM inputs WHERE {inputs_of}", (_listed(new),))
        library.withdraw(new)
        return Settled(file, None, [*change.new, *change.kept])
    if meaning is Meaning.NEW_RUN:
        again = [each for each in change.kept if each.id not in change.dated]
        ids = _listed(each.id for each in again)
        database.execute(f"UPDATE inputs SET settings = NULL WHERE file = ? AND {inputs_of}", (file.key, ids))
        # As another file's, so that the same words are numbered as a further run.
        query = f"UPDATE OR REPLACE inputs SET file = ?, settings = '{GONE}' WHERE file = ? AND id {_AMONG}"
        database.execute(query, (f"{file.key} before", file.key, ids))
        return Settled(file, meaning, again)
    pairs = list(rewriting.corrections()) if meaning is Meaning.CORRECTED else []
    if pairs:
        library.put(each.old for each in pairs)
        corrected = [each.corrected(states_date=each.new.id in change.dated) for each in pairs]
        library.put(corrected)
        library.repoint({each.id: each for each in corrected})  # for their days
        library.delete(old := [each.old.id for each in pairs])
        database.execute(f"UPDATE inputs SET number = {CORRECTED} WHERE id {_AMONG}", (_listed(old),))
        # So that taking the edit back is a correction too.
        database.execute(f"DELETE FROM inputs WHERE file = ? AND id {_AMONG}", (file.key, _listed(old)))
    paired = {each.new.id for each in pairs}
    return Settled(file, meaning, [each for each in change.new if each.id in paired], len(pairs))


def _unlabel(library: Library, file: File, labels: Mapping[str, Labels], mistaken: Sequence[Facts]) -> None:
    """An earlier run keeps no project or tag of the rows that were taken for it."""
    ids = [each.id for each in mistaken if each.id in labels]
    library.put(replace(each, labels=labels[each.id]) for each in list(library.observations(ids)))
    if ids:
        query = f"UPDATE inputs SET settings = NULL WHERE file = ? AND settings IS NOT '{GONE}' AND id {_AMONG}"
        library.connection.execute(query, (file.key, _listed(ids)))


def _correct_in_place(library: Library, version: Version, change: Change, said: Said, *, is_copy: bool) -> set[str]:
    """Rows that were taken for their earlier versions, of which the fuller would otherwise stand."""
    corrected = set()
    for old in list(library.observations(each.id for each in change.kept if each.id in version.rivals)):
        new = version.rivals[old.id].dated(old.observed_at, old.dated_at)
        is_same_form = (old.record.origin.kind, old.answer.markup) == (new.record.origin.kind, new.answer.markup)
        if is_copy and said.is_other_client(version.labels.get(old.id, old.labels).projects):
            continue
        if is_same_form and (not is_copy or (new.record.origin.columns and sameness.is_unrepeatable(old.answer))):
            library.put([merging.corrected(old, new)])
            corrected.add(old.id)
    return corrected


def _listed(values: Iterable[str]) -> str:
    return json.dumps(list(values))
