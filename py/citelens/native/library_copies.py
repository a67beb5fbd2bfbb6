"""Finds the tables that are grown copies of earlier ones, though each row could have come out the same again."""

import json
from collections import Counter, defaultdict
from collections.abc import Mapping

from citelens.library.observations import Labels
from citelens.library.rewriting import Meaning, is_grown_copy
from citelens.native.library import Library
from citelens.native.library_inputs import File, Version
from citelens.native.library_rewrites import Said
from citelens.native.library_schema import GONE


def rejoin(library: Library, versions: Mapping[File, Version], said: Said) -> Counter[str]:
    """While the library is being written: a copy's old rows become the earlier answers. Gives the change in counts."""
    counts = Counter[str]()
    if said.meaning is Meaning.NEW_RUN or not versions:
        return counts
    repeats = _repeats(library, versions)
    for file, version in versions.items():
        if file.key not in repeats or not (same := _copied(library, file, version.last, repeats[file.key])):
            continue
        counts.subtract(name for key in same for name in version.held.get(key, ()))
        counted = ("unchanged", "dated_before") if said.day else ("unchanged",)
        counts.update(counted * len(same))
        library.withdraw(list(same))
        earlier = {each.id: each for each in library.observations(same.values())}
        version.labels.update((key, each.labels) for key, each in earlier.items())
        library.put(each.labelled(said.labels) for each in earlier.values() if said.labels - each.labels != Labels())
        library.repoint({new: earlier[old] for new, old in same.items() if old in earlier})
        for held in (each.held for each in versions.values()):
            for new in held.keys() & same.keys():
                was = held.pop(new)
                held[same[new]] = counted if held is version.held else was
    return counts


def _repeats(library: Library, versions: Mapping[File, Version]) -> dict[str, dict[str, dict[str, str]]]:
    """By file and earlier file, the id of each added row with that of its undated twin. One pass serves all."""
    query = f"""SELECT new.file, old.file, new.id, old.id, added.rowid, earlier.rowid FROM inputs AS new
        CROSS JOIN observations AS added ON added.id = new.id AND added.rowid > ?
        CROSS JOIN inputs AS old ON old.twins = new.twins AND old.number = new.number AND old.file != new.file
        CROSS JOIN observations AS earlier ON earlier.id = old.id
        WHERE new.file IN (SELECT value FROM json_each(?)) AND NOT new.states_date AND old.settings IS NOT '{GONE}'"""
    lasts = {file.key: version.last for file, version in versions.items()}
    rows = library.connection.execute(query, (min(lasts.values()), json.dumps(list(lasts))))
    found: dict[str, dict[str, dict[str, str]]] = defaultdict(lambda: defaultdict(dict))
    for file, other, new, old, new_turn, old_turn in rows:
        if old_turn <= lasts[file] < new_turn:
            found[file][other][new] = old
    return found


def _copied(library: Library, file: File, last: int, repeats: Mapping[str, Mapping[str, str]]) -> dict[str, str]:
    """The repeats of the file that it is a grown copy of, if any."""
    query = f"""SELECT id, observations.rowid FROM inputs JOIN observations USING (id)
        WHERE file = ? AND settings IS NOT '{GONE}'"""
    original = max(repeats, key=lambda each: len(repeats[each]))
    before, now = (dict(library.connection.execute(query, (key,))) for key in (original, file.key))
    same = {new: old for new, old in repeats[original].items() if new in now and old in before}
    further = {key for key, turn in now.items() if turn > last and key not in same}
    shared = {*same.values(), *(before.keys() & now.keys())}
    return same if further and is_grown_copy(library.facts(set(before)), shared, library.facts(further)) else {}
