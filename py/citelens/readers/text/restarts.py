"""Two answers pasted together, of which only the last has its list. The first must not take those sources."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from citelens.readers.text.borders import GOES_ON, borders, counts_from_one, stems_of
from citelens.readers.text.scan import Marker, scan
from citelens.readers.text.sources import Sources
from citelens.readers.text.verbatim import masked
from citelens.record import Gap

_ENGINE = r"(?:chatgpt|claude|perplexity|gemini|copilot|grok|deepseek|google)"
_FLAGS = re.MULTILINE | re.IGNORECASE
# What a person writes above each answer.
_LABEL = re.compile(
    r"^[#*=\- ]{0,8}(?:(?:answer|response|reply) ?#?[0-9A-B]\b|(?:first|second|third) (?:answer|response)\W{0,9}$)"
    rf"|^(?:[\w ’']{{0,30}} )?{_ENGINE}(?:['’]s (?:answer|response)| said| says| answered| wrote)?: *+$"
    r"|^[\w ’']{0,30} (?:first|second|third|other|another) (?:answer|response): *+$",
    _FLAGS,
)
_QUESTION = re.compile(r"^(?<![^\n]\n)\w[^\n.!\[]{5,200}[?？] *+$", re.MULTILINE)
_TITLE = re.compile(r"^# ", re.MULTILINE)
# What opens an answer, where the text opens with the like. It can open a section too.
_OPENINGS = (
    _TITLE,
    re.compile(r"^[#* ]{0,8}(?:question|query|prompt) ?#?[0-9A-B]\b|^(?:Q|Question|Query|Prompt): ", _FLAGS),
    re.compile(rf"^[#* ]{{0,8}}{_ENGINE}[*: ]{{0,4}}$", _FLAGS),
    _QUESTION,
)
# What people put between answers, and models between sections.
_DIVIDERS = (
    re.compile(r"^(?:[-*_=~] ?){3,}+$", re.MULTILINE),
    re.compile(r"(?<=\S)[ \t]*+\n(?:[ \t]*+\n){2,}+"),
    _TITLE,
    _QUESTION,
)
_FEWEST_STEMS = 15
# A border's points: enough to part the text, enough to doubt it, and too few between two borders to choose.
_PARTS, _DOUBTS, _CLOSE = 14, 7, 3
_GUESSED = Gap(
    kind="joined_answers",
    detail="The text seems to hold two answers, and was parted where its words and markers change. "
    "If it is one answer, or the second starts elsewhere, the markers near the cut have the wrong list.",
)


class Restart(NamedTuple):
    start: int = 0  # of the last answer
    doubt: Gap | None = None  # about the text from there on


class _Part(NamedTuple):
    start: int
    numbers: list[int]  # in the order of their first use

    def counts_from_one(self) -> bool:
        return counts_from_one(self.numbers)


def last_restart(text: str, sources: Sources) -> Restart:
    """Where the markers start again, and something else shows a new answer too."""
    listed = max((int(key) for key in sources.entries if key.isdecimal() and len(key) < 4), default=0)
    if not listed or sources.defined or "\n" not in text:
        return Restart()
    found = scan(text)
    visible = masked(text, found.verbatim)
    if start := next(_starts(visible, found.markers, listed), 0):
        return Restart(start)
    every = list(borders(visible, found.markers, sources, listed))
    if not every or (best := max(every)).points < _DOUBTS:
        return Restart()
    if best.points < _PARTS:
        return Restart(0, _doubt(text[best.start :]))
    rivals = [each for each in every if each.start > best.start and each.points >= best.points - _CLOSE]
    return Restart(best.start, _doubt(text[max(rivals).start :]) if rivals else _GUESSED)


def doubt_about(text: str, sources: Sources) -> list[Gap]:
    """For a text that is not parted."""
    start, doubt = last_restart(text, sources)
    return [_doubt(text[start:])] if start else [doubt] if doubt else []


def _doubt(second: str) -> Gap:
    words = " ".join(second[:60].partition("[")[0].split()[:6])
    detail = (
        f"A second answer may start at “{words}…”. If so, the markers above it are not of this source list: "
        "read each answer on its own."
    )
    return Gap(kind="joined_answers", detail=detail)


def _starts(visible: str, markers: Sequence[Marker], listed: int) -> Iterator[int]:
    def cut_at(pattern: re.Pattern[str]) -> list[_Part]:
        return _parts(markers, [each.start() for each in pattern.finditer(visible)])

    if (parts := cut_at(_LABEL)) and _LABEL.match(visible) and _above(parts) & set(parts[-1].numbers):
        yield parts[-1].start
    for opening in (each for each in _OPENINGS if each.match(visible)):
        if (parts := cut_at(opening)) and all(map(_Part.counts_from_one, parts)):
            yield parts[-1].start
    for divider in (_LABEL, *_DIVIDERS):
        if (parts := cut_at(divider)) and not GOES_ON.match(visible, parts[-1].start):
            earlier, later = max(_above(parts)), max(parts[-1].numbers)
            # The list is one answer's if the part above uses it up and the part below does not.
            is_afresh = all(map(_Part.counts_from_one, parts)) and not later < earlier == listed
            is_apart = earlier > listed == later or (1 in _above(parts) and _shares_little(visible, parts[-1].start))
            if is_afresh or (is_apart and 1 in parts[-1].numbers):
                yield parts[-1].start


def _parts(markers: Sequence[Marker], cuts: Sequence[int]) -> list[_Part]:
    """The stretches that hold markers, if there are several."""
    parts: list[_Part] = []
    index = 0
    for start, end in pairwise([0, *cuts, markers[-1].end if markers else 0]):
        numbers: list[int] = []
        while index < len(markers) and markers[index].start < end:
            numbers += markers[index].numbers
            index += 1
        if numbers:
            parts.append(_Part(start, list(dict.fromkeys(numbers))))
    return parts if len(parts) > 1 else []


def _above(parts: Sequence[_Part]) -> set[int]:
    return {number for part in parts[:-1] for number in part.numbers}


def _shares_little(visible: str, cut: int) -> bool:
    """Two parts of one answer share about 38% of their longer words, and two answers 9%. Not so pairs of letters."""
    fewer, more = sorted(map(stems_of, (visible[:cut], visible[cut:])), key=len)
    is_spaced = sum(len(stem) > 2 for stem in fewer) >= max(_FEWEST_STEMS, len(fewer) / 2)
    return is_spaced and len(fewer & more) < 0.15 * len(fewer)
