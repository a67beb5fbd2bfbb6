"""Bookmarks, a reading list or a source list on its own: links with their titles, and no sentence that cites them."""

import re
from typing import Literal

from citelens.addresses.written import bare_url_end

_MOST_LINES = 1000
_LONGEST_TITLE, _LONGEST_HEADING, _LONGEST_ASIDE = 20, 6, 4  # words

_BULLET = re.compile(r"\A(?:[-*+•]\s++(?:\[[ x]\] )?|\d{1,4}[.)]\s|\[\^?\d{1,4}\]:?)\s*+")
_LINK = re.compile(r"\[(?:[^\[\]]|\[[^\[\]]*+\]){1,300}+\]\(<?https?://(?:[^()]|\([^()]*+\))++\)")
_SCHEME = re.compile(r"https?://")
_WORD = re.compile(r"[\u0e00-\u0e7f]{1,5}|[\u3040-\u9fff]{1,2}|[^\W_][^\s\u3040-\u9fff]*+")
_EDGES = " \t*_<>()|:：,-–—"
_STOP = re.compile(r"[^\W\d_]{3}[.!]\s|[^.][.!]\Z|[。！【<]|\[\^?\d")
_OF_A_WORK = re.compile(r"\A[^.]{1,40}, [A-Z]\..{0,200}\((?:19|20)\d\d[^()]{0,20}\)\. ")  # its authors and year
_OF_SOURCES = re.compile(r"\W*+(?:sources|references|citations|works cited|bibliography)\W*+", re.IGNORECASE)


def kind_of(text: str) -> Literal["titles", "notes"] | None:
    """With notes after its links, it may also be an answer that has no opening sentence."""
    lines = [line for each in text.splitlines() if _WORD.search(line := each.strip())][:_MOST_LINES]
    links = loose = 0
    has_notes = False
    is_of_sources = bool(lines and _OF_SOURCES.fullmatch(lines[0]))
    for above, whole, following in zip(["", *lines], lines, [*lines[1:], ""], strict=False):
        line = _BULLET.sub("", whole)
        if (around := _around_link(line)) is None:
            is_its_title = _is_title(line) and not whole.endswith((":", "：")) and _SCHEME.match(following.lstrip("<"))
            loose += not whole.startswith("#")
            is_named = is_its_title or whole.startswith("#") or (line == whole and _is_heading(line))
            is_note = not is_named and _SCHEME.match(above) and " " not in above
            if loose > 2 or not (is_named or is_note):
                return None
            has_notes = has_notes or bool(is_note)
            continue
        before, after, is_titled = around
        links, loose = links + 1, 0
        if (is_of_sources and line != whole) or _OF_A_WORK.match(line):
            continue
        if is_titled and before:
            return None
        if is_titled and (_count(after) > _LONGEST_ASIDE or _STOP.search(after)):
            has_notes = True
        elif not is_titled and not (_is_title(before or after) and _count(before and after) <= _LONGEST_ASIDE):
            return None
    return None if links < 2 else "notes" if has_notes else "titles"


def _around_link(line: str) -> tuple[str, str, bool] | None:
    """The words before and after its first link, and whether the link has words of its own."""
    if found := _LINK.search(line):
        start, end = found.span()
    elif scheme := _SCHEME.search(line):
        start, end = scheme.start(), bare_url_end(line, scheme.start())
    else:
        return None
    return line[:start].strip(_EDGES), line[end:].strip(_EDGES), found is not None


def _count(words: str) -> int:
    return len(_WORD.findall(words))


def _is_title(words: str) -> bool:
    return _count(words) <= _LONGEST_TITLE and not _STOP.search(words)


def _is_heading(line: str) -> bool:
    """Not "Here are three good guides:", with which an answer opens."""
    most = _LONGEST_HEADING // 2 if line.rstrip("*").endswith((":", "：")) else _LONGEST_HEADING
    return _count(line) <= most and not _STOP.search(line)
