"""Reading a generator's reply: which sources it cites, and where."""

import re
from collections.abc import Collection

from citelens.readers.text.scan import Marker, find_markers

_THINKING = re.compile(r"<think>.*?(?:</think>|\Z)", re.DOTALL)
_BRACKETS = r"\[\d[\d, –-]{0,40}\]"
_LEAD = re.compile(
    rf"\baccording to (?:sources? )?{_BRACKETS}(?:,? ?(?:and )?{_BRACKETS}){{0,9}}+[,:]? (?=[\w\"“])", re.IGNORECASE
)


def spoken(text: str) -> str:
    """Without the thinking that some servers leave in, whose markers cite nothing."""
    return _THINKING.sub("", text).strip()


def cited_numbers(text: str, offered: Collection[int]) -> tuple[list[int], list[int]]:
    """The numbers that name a source and those that name none, each in the order of its first marker."""
    numbers = dict.fromkeys(number for marker in find_markers(spoken(text)) for number in marker.numbers)
    return [each for each in numbers if each in offered], [each for each in numbers if each not in offered]


def without_markers(text: str) -> tuple[str, list[tuple[int, Marker]]]:
    """The prose, and each marker with its place in it. "According to [1]," goes whole, and marks what it opens."""
    markers = find_markers(text)
    leads = [found.span() for found in _LEAD.finditer(text)]
    prose, done, places = "", 0, []
    for marker in markers:
        lead = next(((start, end) for start, end in leads if start <= marker.start < end), None)
        if lead is None:
            prose, done = prose + text[done : marker.start].rstrip(" "), marker.end
        elif done < lead[1]:
            # One letter in, the place belongs to this sentence and not to the one before.
            opening = text[lead[1] : lead[1] + 1]
            prose += text[done : lead[0]] + (opening.upper() if text[lead[0]].isupper() else opening)
            done = lead[1] + 1
        places.append((len(prose), marker))
    return prose + text[done:], places
