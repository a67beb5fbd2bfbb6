"""Markers without brackets: Copilot's superscripts, and the digits that Gemini's lose on export.

Both look like ordinary numbers, so they are read only beside a source list that nothing else points at.
"""

import re
from collections.abc import Iterator

from citelens.readers.text.digits import before, gemini_edits, glued_edits
from citelens.readers.text.doubts import uncertain
from citelens.readers.text.edits import Edit, unresolved
from citelens.readers.text.numbered import numbers_edit
from citelens.readers.text.scan import SUPERSCRIPTS
from citelens.readers.text.sources import Sources

_RAISED = re.compile(r"(?<![⁰¹²³⁴-⁹⁻⁺])[¹²³⁴-⁹][⁰¹²³⁴-⁹]*+|<sup>([0-9]{1,3}(?:, ?[0-9]{1,3}){0,20})</sup>")
_POWER_BASE = re.compile(r"(?:(?<![\w'’])(?:[A-Za-zα-ω]|[0-9]{1,2})|(?<![A-Za-z])(?:[kcmdµμn]?m|ft|mi|yd|mc|sin|cos))$")
# A letter or a number that stands as a word, as in "Gen Z" and "Windows 11", and not in a formula or as a unit.
_LONE_WORD = re.compile(r"[^\W\d_][,*]* \**(?:[A-QS-Za-ln-z]|(?!10)[0-9]{1,2})$|[A-Z]\w++ 10$")
_FORMULA_GOES_ON = re.compile(r" ?[=+×·/<>≈≤≥−]| [-*] ")
_IN_PARENTHESES = re.compile(r"(?<=\S )\(([0-9]{1,2})\)(?=[.,;]|$)", re.MULTILINE)
_LONGEST_RUN = 12


def bare_number_edits(visible: str, sources: Sources, engine: str, marked: int) -> list[Edit]:
    """`marked` is how many citations of the turn were plain to see."""
    last = max((int(key) for key in sources.entries if key.isdecimal() and len(key) < 4), default=0)
    if not last or sources.defined or (marked and not sources.engine):
        return []
    raised = list(_superscript_edits(visible, sources, last))
    if sources.engine == "gemini":
        edits = max(list(gemini_edits(visible, sources, last)), raised, key=len)
        return edits if len(edits) > marked else []
    if raised or marked:
        return raised
    found = [each for each in _IN_PARENTHESES.finditer(visible) if each[1] in sources.entries]
    edits = [numbers_edit(*each.span(), [int(each[1])], sources) for each in found]
    if engine == "copilot":
        edits += glued_edits(visible, sources, last)
    return edits


def _superscript_edits(visible: str, sources: Sources, last: int) -> Iterator[Edit]:
    for found in _RAISED.finditer(visible):
        digits = found[0].translate(SUPERSCRIPTS)
        # A raised number before a word is an isotope, and after a unit or a variable it is a power.
        is_isotope = not before(found)[-1:].strip() and visible[found.end() : found.end() + 1].isalpha()
        if is_isotope:
            continue
        if is_power(before(found), found[1] or digits):
            if (found[1] or digits) in sources.entries and may_be_marker(visible, *found.span()):
                yield Edit(*found.span(), found[0], gaps=[uncertain(found[0])])
            continue
        if found[1]:
            yield numbers_edit(*found.span(), map(int, found[1].split(",")), sources)
            continue
        readings = _readings(digits, last, ()) if len(digits) <= _LONGEST_RUN else []
        if len(readings) == 1:
            yield numbers_edit(*found.span(), readings[0], sources)
        elif not readings and last < 10 and "0" not in digits and len(set(digits)) == len(digits):
            yield numbers_edit(*found.span(), map(int, digits), sources)
        else:
            why = " (can be read in more than one way)" if readings else ""
            yield Edit(*found.span(), gaps=[unresolved(found[0] + why)])


def is_power(words: str, digits: str) -> bool:
    """Whether raised `digits` are an exponent of the `words` before them."""
    base = _POWER_BASE.search(words)
    return bool(base and (base[0] == "10" or digits in ("2", "3")))


def may_be_marker(text: str, start: int, end: int) -> bool:
    """Of raised digits that are read as a power."""
    return bool(_LONE_WORD.search(text, max(start - 34, 0), start)) and not _FORMULA_GOES_ON.match(text, end)


def _readings(digits: str, last: int, taken: tuple[int, ...]) -> list[tuple[int, ...]]:
    """The ways to read `digits` as different numbers of the list: `12` is 1 and 2, or 12."""
    if not digits:
        return [taken]
    heads = {int(digits[:size]): digits[size:] for size in (1, 2) if digits[0] != "0"}
    return [
        reading
        for number, rest in heads.items()
        if number <= last and number not in taken
        for reading in _readings(rest, last, (*taken, number))
    ]
