"""How strongly a paragraph looks like the start of a second answer. No sign shows it alone, so they add up.

Each sign's points are about twice the logarithm of its odds, in real answers that were joined in pairs or left single.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from citelens.readers.text.scan import Marker
from citelens.readers.text.sources import Sources

_MOST_PARAGRAPHS = 2000
_LONGEST = 400_000  # characters
_FEWEST_STEMS = 8
_CLAIM = 200  # characters before a marker

_PARAGRAPH = re.compile(r"\n[ \t]*+\n\s*+|(?<=[.!?\]。])\n(?=[^\W\da-z])")
_UNSPACED = "\u0e00-\u0e7f\u3040-\u9fff\uac00-\ud7af"  # two letters are about a word there
_STEM = re.compile(rf"(?<![^\W\d_{_UNSPACED}])[^\W\d_{_UNSPACED}]{{5}}|[{_UNSPACED}]{{2}}")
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
    contrast: float  # of the words on its two sides, which settles a tie
    start: int


class _Stretch(NamedTuple):
    """One paragraph, or all on one side of a border."""

    numbers: tuple[int, ...]  # in the order of their first use
    styles: Counter[str]
    fitting: frozenset[int]  # the numbers whose claim has a word that only their entry of the list has
    stems: int  # how many
    named: int  # of them, those in the list's titles and paths

    def then(self, later: "_Stretch") -> "_Stretch":
        numbers = tuple(dict.fromkeys(self.numbers + later.numbers))
        return _Stretch(
            numbers,
            self.styles + later.styles,
            self.fitting | later.fitting,
            self.stems + later.stems,
            self.named + later.named,
        )


def borders(visible: str, markers: Sequence[Marker], sources: Sources, listed: int) -> Iterator[Border]:
    """Each paragraph that has markers both above it and from it on. `listed` is the list's last number."""
    starts = [0, *(each.end() for each in _PARAGRAPH.finditer(visible))]
    if not 1 < len(starts) <= _MOST_PARAGRAPHS or len(visible) > _LONGEST:
        return
    names = _names(sources)
    entries = Counter(stem for each in names.values() for stem in each)
    own = {key: {stem for stem in each if entries[stem] == 1} for key, each in names.items()}
    spans = list(pairwise([*starts, len(visible)]))
    stems = [_STEM.findall(visible[start:end].lower()) for start, end in spans]
    firsts = [bisect_left(markers, start, key=lambda marker: marker.start) for start in (*starts, len(visible))]
    paragraphs = [
        _stretch(visible, start, markers[first:last], own, len(words), sum(each in entries for each in words))
        for start, (first, last), words in zip(starts, pairwise(firsts), stems, strict=True)
    ]
    has_few_titles = f"\n{visible}".count("\n# ") < 3  # more are the headings of sections
    aboves = accumulate(paragraphs, _Stretch.then)
    belows = [*accumulate(paragraphs[:0:-1], lambda later, each: each.then(later))][::-1]
    for (start, end), above, below, overlap in zip(spans[1:], aboves, belows, _overlaps(stems), strict=False):
        if above.numbers and below.numbers:
            before, following = visible[max(start - 600, 0) : start].rstrip(), visible[start:end].strip()
            signs = (
                *_of_numbers(above.numbers, below.numbers, listed),
                *_of_subject(above, below, overlap),
                *_of_manner(above, below, before, following),
                (7, has_few_titles and following.startswith("# ")),
            )
            yield Border(sum(points for points, holds in signs if holds), 1 - overlap, start)


def _overlaps(paragraphs: Sequence[Sequence[str]]) -> Iterator[float]:
    """Morisita's index at each border: how often words recur across it, to how often on one side, at any length."""
    above, below = Counter[str](), Counter(stem for each in paragraphs for stem in each)
    upper, lower = 0, below.total()
    in_upper, across, in_lower = 0, 0, sum(count * (count - 1) for count in below.values())
    for stems in paragraphs:
        for stem in stems:
            below[stem] -= 1
            in_upper += 2 * above[stem]
            across += below[stem] - above[stem]
            in_lower -= 2 * below[stem]
            above[stem] += 1
        upper, lower = upper + len(stems), lower - len(stems)
        if min(upper, lower) < _FEWEST_STEMS or not in_upper + in_lower:
            yield 0.2 if min(upper, lower) > 2 and not across else 1  # too few words to tell more
        else:
            within = in_upper / (upper * (upper - 1)) + in_lower / (lower * (lower - 1))
            yield 2 * across / (upper * lower) / within


def counts_from_one(numbers: Sequence[int]) -> bool:
    return list(numbers) == list(range(1, len(numbers) + 1))


def stems_of(words: str) -> set[str]:
    return set(_STEM.findall(words.lower()))


def _of_numbers(above: Sequence[int], below: Sequence[int], listed: int) -> Iterator[tuple[int, object]]:
    beyond = [number for number in above if number > listed]
    yield 8, max(below) <= listed and (len(beyond) > 1 or beyond == [listed + 1])  # a lone stray number shows nothing
    yield 4, len(below) >= listed > 1
    yield 3, below[0] == 1
    afresh = min(len(above), len(below)) * (counts_from_one(above) and counts_from_one(below))
    yield 2, afresh > 1
    yield 2, afresh > 2
    # One answer cites its first sources again, and then counts on.
    yield -4, afresh < 3 and max(below) > max(above) and counts_from_one(list(dict.fromkeys((*above, *below))))
    yield -1, set(above).isdisjoint(below)


def _of_subject(above: _Stretch, below: _Stretch, overlap: float) -> Iterator[tuple[int, object]]:
    yield 3, overlap < 0.5
    yield 3, overlap < 0.25
    yield 3, overlap < 0.1
    # The list's words are twice as dense below.
    yield 3, below.named and 2 * (above.named + 0.5) * (below.stems + 1) < (below.named + 0.5) * (above.stems + 1)
    yield -4, len(above.fitting) > 1 and 2 * len(above.fitting) >= len(above.numbers)
    yield 3, len(below.fitting) > 1 and len(above.numbers) > 1 and not above.fitting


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


def _stretch(
    visible: str, done: int, markers: Sequence[Marker], own: Mapping[str, set[str]], stems: int, named: int
) -> _Stretch:
    styles, fitting, claim = Counter[str](), set[int](), set[str]()
    for marker in markers:
        before = visible[max(done, marker.start - _CLAIM) : marker.start]
        if words := before.rstrip(" ,|"):
            claim = stems_of(words)
            # An engine keeps to one of "word[1].", "word [1].", "word.[1]" and "word. [1]".
            styles[("stop" if words.rstrip('*"”)')[-1:] in ".!?。" else "word") + before[len(words) :][:1]] += 1
        fitting.update(number for number in marker.numbers if claim & own.get(str(number), set()))
        done = marker.end
    numbers = dict.fromkeys(number for marker in markers for number in marker.numbers)
    return _Stretch(tuple(numbers), styles, frozenset(fitting), stems, named)
