"""How strongly a paragraph looks like the start of a second answer. No sign shows it alone, so they add up.

Each sign's points are about twice the logarithm of its odds, in real answers that were joined in pairs or left single.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from citelens.readers.text.scan import Marker
from citelens.readers.text.sources import Sources

_MOST_PARAGRAPHS = 150  # each is compared with all the others
_LONGEST = 100_000  # characters
_FEWEST_STEMS = 8
_CLAIM = 200  # characters before a marker

_PARAGRAPH = re.compile(r"\n[ \t]*+\n\s*+|(?<=[.!?\]。])\n(?=[^\W\da-z])")
_STEM = re.compile(r"(?<![^\W\d_])[^\W\d_]{5}")
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u9fff\uac00-\ud7af]")  # five letters are no word there
_SUMS_UP = (
    r"[#*\s]*+(?:in (?:summary|short|conclusion)|summary|conclusion|overall|bottom line|tl;?dr|key takeaways?|to sum)\b"
)
GOES_ON = re.compile(rf"[-*_=~\s]*+(?:#{{2,6}} |\||{_SUMS_UP})", re.IGNORECASE)
_CONCLUDES = re.compile(rf"[.\]]\s{_SUMS_UP}", re.IGNORECASE)
_ITEM_OR_HEADING = re.compile(r"[-*+•>|]\s|\d++[.)] |\*\*[^*\n]++\*\*:?(?:\n|\Z)|[^\n.!?。\[]{1,80}(?:\n|\Z)")
_REFERS_BACK = re.compile(
    r"(?:however|also|additional|in addition|moreover|furthermore|final|last|first|second|third|next|then|another|other"
    r"|th(?:is|ese|at|ose)|they|he|she|its|it(?! is| depends| seems|['’]s)|such|but|and|so|thus|therefore|similar"
    r"|meanwhile|for (?:example|instance)|on the other|in contrast|despite|besides)(?:ly)?\b",
    re.IGNORECASE,
)
_GREETS = re.compile(r"\**+(?:yes|no|sure|certainly|hello|hi|(?:great|good) question|short answer)[,.!:]", re.I)
_TAKES_LEAVE = re.compile(
    r"(?:hope (?:this|that)|let me know|would you like|do you want|if you(?:['’]d| would)? (?:like|want), I"
    r"|anything else|feel free to)[^\n\[]{0,200}+\Z",
    re.IGNORECASE,
)


class Border(NamedTuple):
    points: int
    start: int


class _Stretch(NamedTuple):
    numbers: list[int]  # in the order of their first use
    stems: set[str]
    styles: Counter[str]
    fitting: set[int]  # the numbers whose claim has a word that only their entry of the list has


def borders(visible: str, markers: Sequence[Marker], sources: Sources, listed: int) -> Iterator[Border]:
    """Each paragraph that has markers both above it and from it on. `listed` is the list's last number."""
    starts = [0, *(each.end() for each in _PARAGRAPH.finditer(visible))]
    if not 1 < len(starts) <= _MOST_PARAGRAPHS or len(visible) > _LONGEST:
        return
    names = _names(sources)
    entries = Counter(stem for each in names.values() for stem in each)
    own = {key: {stem for stem in each if entries[stem] == 1} for key, each in names.items()}
    spans = list(pairwise([*starts, len(visible)]))
    paragraphs = [_stretch(visible, start, end, markers, own) for start, end in spans]
    for index in range(1, len(spans)):
        above, below = _joined(paragraphs[:index]), _joined(paragraphs[index:])
        if above.numbers and below.numbers:
            before, following = visible[: starts[index]].rstrip()[-600:], visible[slice(*spans[index])].strip()
            signs = (
                *_of_numbers(above.numbers, below.numbers, listed),
                *_of_subject(above, below, set(entries)),
                *_of_manner(above, below, before, following),
            )
            yield Border(sum(points for points, holds in signs if holds), starts[index])


def counts_from_one(numbers: Sequence[int]) -> bool:
    return list(numbers) == list(range(1, len(numbers) + 1))


def stems_of(words: str) -> set[str]:
    return set() if _UNSPACED.search(words) else set(_STEM.findall(words.lower()))


def _of_numbers(above: list[int], below: list[int], listed: int) -> Iterator[tuple[int, object]]:
    beyond = [number for number in above if number > listed]
    yield 8, max(below) <= listed and (len(beyond) > 1 or beyond == [listed + 1])  # a lone stray number shows nothing
    yield 4, len(below) >= listed > 1
    yield 4, below[0] == 1
    afresh = min(len(above), len(below)) * (counts_from_one(above) and counts_from_one(below))
    yield 2, afresh > 1
    yield 2, afresh > 2
    # One answer cites its first sources again, and then counts on.
    yield -3, afresh < 3 and max(below) > max(above) and counts_from_one(list(dict.fromkeys(above + below)))
    yield -2, set(above).isdisjoint(below)


def _of_subject(above: _Stretch, below: _Stretch, named: set[str]) -> Iterator[tuple[int, object]]:
    """`named` has the words of the list's titles and paths."""
    lower, upper = named & (below.stems - above.stems), named & above.stems
    shared = len(above.stems & below.stems) / max(len(above.stems) * len(below.stems), 1) ** 0.5
    yield 3, lower and not upper
    yield 3, lower and not upper and above.stems and not shared
    yield 1, above.stems and below.stems and shared < 0.07
    if min(len(above.stems), len(below.stems)) >= _FEWEST_STEMS:
        yield 3, shared < 0.13
        yield 4, len(lower) > max(1, 2 * len(upper))
    yield -4, len(above.fitting) > 1 and 2 * len(above.fitting) >= len(above.numbers)
    yield 2, len(below.fitting) > 1 and len(above.numbers) > 1 and not above.fitting


def _of_manner(above: _Stretch, below: _Stretch, before: str, following: str) -> Iterator[tuple[int, object]]:
    yield 6, above.styles.keys().isdisjoint(below.styles) and min(above.styles.total(), below.styles.total()) > 1
    yield 5, _TAKES_LEAVE.search(before)
    yield 3, any("\n" not in before[each.end() :] for each in _CONCLUDES.finditer(before))
    yield 3, _GREETS.match(following)
    is_announced = before[-1:].isalpha() or before.endswith((":", "**")) or before.rpartition("\n")[2].startswith("#")
    yield -3, is_announced or any(each.match(following) for each in (GOES_ON, _ITEM_OR_HEADING, _REFERS_BACK))


def _names(sources: Sources) -> dict[str, set[str]]:
    return {
        key: stems_of(" ".join(f"{each.title or ''} {(each.url or '').split('/', 3)[-1]}" for each in references))
        for key, references in sources.entries.items()
    }


def _stretch(visible: str, start: int, end: int, markers: Sequence[Marker], own: Mapping[str, set[str]]) -> _Stretch:
    stretch = _Stretch([], stems_of(visible[start:end]), Counter(), set())
    done, claim = start, set[str]()
    for marker in (each for each in markers if start <= each.start < end):
        before = visible[max(done, marker.start - _CLAIM) : marker.start]
        if words := before.rstrip(" ,|"):
            claim = stems_of(words)
            # An engine keeps to one of "word[1].", "word [1].", "word.[1]" and "word. [1]".
            stretch.styles[("stop" if words.rstrip('*"”)')[-1:] in ".!?。" else "word") + before[len(words) :][:1]] += 1
        stretch.numbers.extend(marker.numbers)
        stretch.fitting.update(number for number in marker.numbers if claim & own.get(str(number), set()))
        done = marker.end
    return stretch


def _joined(stretches: Sequence[_Stretch]) -> _Stretch:
    whole = _Stretch([], set(), Counter(), set())
    for each in stretches:
        whole.numbers.extend(each.numbers)
        whole.stems.update(each.stems)
        whole.styles.update(each.styles)
        whole.fitting.update(each.fitting)
    return whole._replace(numbers=list(dict.fromkeys(whole.numbers)))
