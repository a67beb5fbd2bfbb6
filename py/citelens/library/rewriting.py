"""What it means that some answers have left a file and others have come: a new run, a correction, or neither."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence, Set
from dataclasses import replace
from enum import StrEnum
from itertools import chain, islice
from typing import NamedTuple

from citelens.library import merging, sameness
from citelens.library.metrics.facts import Facts
from citelens.library.observations import VERSIONS, Observation
from citelens.text.plain import letters

_SAMPLE = 200  # answers that are read, where most of a file has changed
_CANDIDATES = 25  # new answers that an old one is compared with
_NO_CHANCE = 3  # answers, all of which will hardly come out the same again


class Meaning(StrEnum):
    NEW_RUN = "new-run"  # what stayed came out the same again
    CORRECTED = "corrected"  # what came takes the place of what left
    CONTINUED = "continued"  # what came is more


class Change(NamedTuple):
    """A file's observations, by what has become of them since it was last added."""

    kept: Sequence[Facts]
    gone: Sequence[Facts]
    new: Sequence[Facts]
    dated: Set[str]  # the ids of those that state their time
    day: str | None  # the one given to the rest


class Pair(NamedTuple):
    """One that left, and the one that stands in its place."""

    old: Observation
    new: Observation
    is_edit: bool  # the words are nearly the same

    def is_surely_corrected(self) -> bool:
        old, new, is_edit = self
        return is_edit and old.day == new.day and any(sameness.is_unrepeatable(each.answer) for each in (old, new))

    def corrected(self, *, states_date: bool) -> Observation:
        """The new one, with the old one's labels, findings and date."""
        old, new, _ = self
        new = new if states_date or not old.observed_at else new.dated(old.observed_at, old.dated_at)
        return merging.corrected(replace(old, id=new.id, observed_at=new.observed_at), new)


def change_by_table(stored: Sequence[Facts], kept: Set[str], new: Set[str]) -> Change:
    """Where files are not known: the rows of the same day that a table lacks, and has something like."""
    added = [each for each in stored if each.id in new]
    alike = {(each.day, key) for each in added for key in (_asked(each), each.opening) if key}
    others = (each for each in stored if each.origin == "text" and each.id not in kept and each.id not in new)
    gone = [each for each in others if {(each.day, _asked(each)), (each.day, each.opening)} & alike]
    dated = {each.id for each in (*gone, *added) if each.at}
    return Change([each for each in stored if each.id in kept], gone, added, dated, None)


def is_grown_copy(earlier: Sequence[Facts], shared: Set[str], further: Sequence[Facts]) -> bool:
    """Whether a table is an `earlier` one with `further` rows, and not a new run in which some came out the same."""
    answers = [each for each in earlier if not each.no_answer]
    same = [each for each in answers if each.id in shared]
    if len(shared) + len(further) <= len(earlier) or 2 * len(same) <= len(answers):
        return False
    asked = {_asked(each) for each in further if each.prompt}
    return 2 * sum(_asked(each) in asked for each in same) > len(same) or len(same) == len(answers) >= _NO_CHANCE


class Rewriting:
    def __init__(self, change: Change, load: Callable[[str], Observation | None]) -> None:
        self._change, self._load = change, load
        asked = {_asked(each) for each in change.new if each.prompt and not each.no_answer}
        kept = [each for each in change.kept if not each.no_answer]
        # A file that grows, or holds the last few runs, keeps old answers beside the new ones to their prompts.
        self._holds_runs = 2 * sum(_asked(each) in asked for each in kept) > len(kept)
        stayed, left = (Counter(x.day for x in each if not x.no_answer) for each in (change.kept, change.gone))
        self._days_gone = {day for day in left if left[day] > stayed[day]}
        self._answers_before = sum(left[day] + stayed[day] for day in left)

    def meaning(self) -> Meaning | None:
        """None where only the user can know."""
        gone = self._change.gone
        sample = gone[:: len(gone) // _SAMPLE + 1] if self._days_gone else gone
        pairs, could_be_run = list(self._pairs(sample)), self._could_come_again()
        if self._holds_runs and self._days_gone and not any(x.is_edit and x.old.day == x.new.day for x in pairs):
            return None if could_be_run and pairs else Meaning.CONTINUED
        # With no prompt to go by, other words are just another answer, unless the file may be a new run.
        pairs = [each for each in pairs if self._corrects(each) or (could_be_run and not self._holds_runs)]
        if not pairs:
            return Meaning.CONTINUED
        answered_anew = sum(each.old.is_answer and bool(each.old.prompt_key) and not each.is_edit for each in pairs)
        if 2 * answered_anew * len(gone) > self._answers_before * len(sample) > 0:
            return Meaning.NEW_RUN
        is_few = len(gone) * len(pairs) <= len(self._change.kept) * len(sample)
        return Meaning.CORRECTED if is_few and all(map(Pair.is_surely_corrected, pairs)) else None

    def corrections(self) -> Iterator[Pair]:
        """Each old one is marked, and hands the mark on, so that restoring one version takes the other out."""
        for old, new, is_edit in filter(self._corrects, self._pairs(self._change.gone)):
            yield Pair(replace(old, extra={VERSIONS: old.id, **old.extra}), new, is_edit)

    def _corrects(self, pair: Pair) -> bool:
        return pair.is_edit or (bool(pair.old.prompt_key) and not self._holds_runs)

    def _could_come_again(self) -> bool:
        kept, _, _, dated, day = self._change
        older = islice((each.id for each in kept if day and each.day != day and each.id not in dated), _SAMPLE)
        found = list(filter(None, map(self._load, older)))
        return bool(found) and not any(sameness.is_unrepeatable(each.answer) for each in found)

    def _pairs(self, gone: Sequence[Facts]) -> Iterator[Pair]:
        """Edits come first, so that no other answer to its prompt takes an edited one's place."""
        waiting = defaultdict[object, dict[str, Facts]](dict)
        for each in self._change.new:
            for key in self._keys(each):
                waiting[key][each.id] = each
        unpaired = {each.id: each for each in gone}
        for are_edits in (True, False):
            for facts in list(unpaired.values()):
                keys = self._keys(facts)
                if facts.id in self._change.dated and facts.day in self._days_gone:
                    keys = keys[:2]  # its words under a later date are a later run
                near = chain.from_iterable(islice(waiting[key].values(), _CANDIDATES) for key in keys)
                if not (candidates := list(near)) or not (old := self._load(facts.id)):
                    continue
                for each in candidates:
                    is_asked_alike = self._keys(each)[0] == keys[0]
                    new = self._load(each.id)
                    if new and (_is_edit(old, new, is_asked_alike) if are_edits else is_asked_alike):
                        del unpaired[facts.id]
                        for key in self._keys(each):
                            del waiting[key][each.id]
                        yield Pair(old, new, are_edits)
                        break

    def _keys(self, facts: Facts) -> list[object]:
        """What was asked and when; and its opening, since the prompt, the engine or the date may be what was edited."""
        asked = *_asked(facts), facts.at if facts.id in self._change.dated else None
        return [asked, (facts.opening, facts.day), facts.opening] if facts.opening else [asked]


def _asked(facts: Facts) -> tuple[str | None, str]:
    return facts.group if facts.prompt else None, facts.engine


def _is_edit(old: Observation, new: Observation, is_asked_alike: bool) -> bool:
    first, second = letters(old.answer.text), letters(new.answer.text)
    if not first or not second:
        return False
    if not is_asked_alike:
        return first == second and old.pages == new.pages
    return first.startswith(second) or second.startswith(first) or sameness.reads_the_same(old.answer, new.answer)
