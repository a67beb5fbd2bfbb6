"""Find names in prose: as whole words, in spaced and unspaced scripts, and not inside addresses."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from citelens.text.words import HAN, HANGUL, IS_UNSPACED, KATAKANA

# Accents, wide letters and typography, each of which is folded to one character so that places still hold.
_VARIED = re.compile("[\xa0\xc0-\u024f\u02bc\u1e00-\u1eff\u2000-\u2019\u202f\u3000\uff01-\uff5e]")
# Letters as a Mac or a PDF may take them apart, half-width katakana, and ligatures.
_IN_PIECES = re.compile(".[\u0300-\u036f\u1160-\u11ff\u3099\u309a\uff9e\uff9f]+|[\uff66-\uff9d\ufb00-\ufb06]")
_LETTER = re.compile(f"({_IN_PIECES.pattern})|(?s:.)")
_SIGNS = {"’": "'", "‘": "'", "ʼ": "'", "‐": "-", "‑": "-", "–": "-"}
_BETWEEN = r"(?:[ \-*_]{1,5}| ?\n)"  # the words of a name, with any emphasis, or wrapped
_AMPERSAND = r"\\?&(?:amp;)?"  # as Markdown may spell it
_WIDE_STOPS = re.compile("[，；：！？（）【】《》『』“”]")  # these end an address, as their narrow forms need not
_PATH = r"""(?:[^\s<>"()\[\]|`*、。「」]|(?<=_)\([^\s()]*\))*"""  # Wikipedia's have brackets
_ADDRESS = re.compile(
    rf"(?a)(?:\b[a-z]{{2,10}}://|\bwww\.|(?<=\]\()[/#]){_PATH}"
    rf"|(?<![\w.+-])(?P<user>[\w.+-]{{1,64}}@)?(?P<host>(?:[\w-]{{1,63}}\.){{1,8}}[a-z]{{2,24}})\b(?P<path>/{_PATH})?"
)
# A neighbour of the same script would make it part of a longer word, as ターン is of パターン.
_RUNS = tuple(re.compile(f"[{script}]") for script in (KATAKANA, HANGUL))
_HAN = re.compile(f"[{HAN}]")
_THAI_VOWELS = "เแโใไ"  # written before their consonant
_PARTICLES = re.compile(
    "(?:은|는|이|가|을|를|의|에|서|와|과|도|만|로|으로|보다|처럼|부터|까지|나|랑|라는|라고|며|고|다|인|입니다|예요|요|게|들)"
    rf"{{1,4}}(?![{HANGUL}])"
)
_GOES_ON = re.compile(r"_[^\W_]|'t\b")
_SHORT_CAPITALS = 3  # WHO is not "Who", but IKEA is "Ikea"


class Mention(NamedTuple):
    """`is_sure` is false where only the capitals differ, as "the notion that" does from Notion."""

    start: int
    end: int
    which: int
    is_sure: bool


class Names:
    """Each entry is the names of one thing. `is_host` tells a bare address from words with a stop between them."""

    def __init__(self, entries: Sequence[Sequence[str]], is_host: Callable[[str], object]) -> None:
        self._is_host = is_host
        self._names = []
        for which, names in enumerate(entries):
            for name in (unicodedata.normalize("NFKC", each) for each in names):
                words = re.findall(r"[^ \-]+", _folded(name))
                pattern = re.compile(_BETWEEN.join(map(re.escape, words)).replace(re.escape("&"), _AMPERSAND))
                self._names.append((words[0].partition("&")[0], pattern, name, which))

    def find(self, text: str) -> list[Mention]:
        """In order. Where two overlap, the longer stands."""
        if text.isascii() or not _IN_PIECES.search(text):
            return self._find(text)
        letters = [(unicodedata.normalize("NFKC", x[0]) if x[1] else x[0], x.start()) for x in _LETTER.finditer(text)]
        places = [*(start for letter, start in letters for _ in letter), len(text)]
        found = self._find("".join(letter for letter, _ in letters))
        return [each._replace(start=places[each.start], end=places[each.end]) for each in found]

    def _find(self, text: str) -> list[Mention]:
        folded = _folded(text)
        found = [
            Mention(*hit.span(), which, _has_its_capitals(text[hit.start() : hit.end()], name) or self._is_bare(name))
            for first, pattern, name, which in self._names
            if first in folded
            for hit in pattern.finditer(folded)
            if _is_whole(folded, *hit.span())
        ]
        kept: list[Mention] = []
        addresses = list(self._addresses(text)) if found else []
        for each in sorted(found, key=lambda each: (each.start, not each.is_sure, -each.end)):
            is_inside = any(
                start < each.end and each.start < end
                for start, end, is_bare in addresses
                if not (is_bare and each.start <= start and end <= each.end)
            )
            if not is_inside and (not kept or kept[-1].end <= each.start or not kept[-1].is_sure):
                kept.append(each)
        return kept

    def _is_bare(self, name: str) -> bool:
        return "." in name and bool(self._is_host(name))

    def _addresses(self, text: str) -> Iterator[tuple[int, int, bool]]:
        """With whether it is a host alone, which may be a name, like Booking.com."""
        for found in _ADDRESS.finditer(_folded(_WIDE_STOPS.sub(" ", text))):
            if not (host := found["host"]):
                yield *found.span(), False
                continue
            # In "by Tern.It folds", a space is missing.
            is_prose = text[found.start("host") : found.end("host")].rpartition(".")[2].istitle() and not found["path"]
            if found["user"] or (not is_prose and (host.endswith(".example") or self._is_host(host))):
                yield *found.span(), not found["user"] and not found["path"]


def _folded(text: str) -> str:
    return (text if text.isascii() else _VARIED.sub(lambda found: _plain(found[0]), text)).lower()


@cache
def _plain(character: str) -> str:
    return _SIGNS.get(character) or unicodedata.normalize("NFKD", character)[0]


def _has_its_capitals(written: str, name: str) -> bool:
    if name.isupper() and name.isalpha() and len(name) <= _SHORT_CAPITALS:
        return written.isupper()
    words = re.findall(r"[^\W_]+", name)
    could_be_words = not name.islower() and all(
        x.isalpha() and (x.istitle() or x.isupper() or x.islower()) for x in words
    )
    return not (could_be_words and written.islower())


def _is_whole(text: str, start: int, end: int) -> bool:
    before, first, last, after = text[max(start - 1, 0) : start], text[start], text[end - 1], text[end : end + 1]
    if after and unicodedata.category(after)[0] == "M" and after not in "\ufe0e\ufe0f":
        return False
    if _joins(first, before) or (_joins(last, after) and not _PARTICLES.match(text, end)):
        return False
    if end - start == 1 and _HAN.match(first):  # one character is a part of too many words
        return not _HAN.match(before) and not _HAN.match(after)
    is_in_identifier = before == "_" and text[max(start - 2, 0) : start - 1].isalnum()
    return not is_in_identifier and not _GOES_ON.match(text, end) and not (before and before in _THAI_VOWELS)


def _joins(edge: str, neighbour: str) -> bool:
    """Chinese, hiragana and Thai show no word's end, so there any neighbour will do."""
    if IS_UNSPACED.match(edge):
        return any(script.match(edge) and script.match(neighbour) for script in _RUNS)
    return _is_spaced_letter(edge) and _is_spaced_letter(neighbour)


def _is_spaced_letter(character: str) -> bool:
    is_letter = character.isalpha() or character.isdecimal() or unicodedata.category(character or " ") in ("Mn", "Mc")
    return is_letter and not IS_UNSPACED.match(character) and character not in "\ufe0e\ufe0f"
