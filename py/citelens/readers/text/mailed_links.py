"""Links as mail and chat programs write them in plain text, put back into Markdown."""

import re
from collections.abc import Iterable, Iterator

from citelens.addresses import redirects, urls
from citelens.addresses.written import is_web, unfiltered
from citelens.readers.text.verbatim import masked, verbatim_spans
from citelens.text.plain import letters

_Change = tuple[int, int, str]

_ANGLED = re.compile(
    r"<(?:(?P<url>https?://[^\s<>|]++)|(?:mailto|tel):[^\s<>|]++)(?:\|(?P<label>[^<>\n]{1,500}+))?>", re.IGNORECASE
)
_NUMBER = re.compile(r"(\[[0-9]{1,3}\])\Z|(?:(?<=[^\W\d][.!?])|(?<=[。！？])|\A) ?([0-9]{1,3})\Z")
_IN_PARENTHESES = re.compile(r"(?:(?<=\()|(?<=\A[,;] ))[^\s()][^()\n]{0,60}\Z")
_AFTER_SENTENCE = re.compile(r"(?:(?<=[^\W\d][.!?] )|(?<=\A ))(?:\S*[^\s.!?] ){0,3}\S++\Z")
# A number alone would pass for a marker: "Formula 1".
_WORD = re.compile(r"(?:\w++ (?=[0-9]++\Z))?[^\s()\[\]*\"“]*\w\Z")
_ITEM = re.compile(r"[ \t>]*+(?:[-*•]|\[?[0-9]{1,3}[.)\]])")
_LIST_OPENING = re.compile(r"[ \t>*•-]*+(?:[^:\n]{1,20}: *+)?\[1\]|[ \t>*•-]*+\[[0-9]{1,3}\] *+[^<\s]")
_REACH = 80  # characters of a label that is not an address


def as_markdown(text: str) -> str:
    text = unfiltered(text)
    return _changed(text, _links(text)) if _ANGLED.search(text) else text


def _changed(text: str, changes: Iterable[_Change]) -> str:
    pieces, done = [], 0
    for start, end, words in changes:
        pieces += [text[done:start], words]
        done = end
    return "".join(pieces) + text[done:]


def _links(text: str) -> Iterator[_Change]:
    visible = masked(text, verbatim_spans(text))
    done = line = 0
    for found in _ANGLED.finditer(visible):
        url, label, (start, end) = found["url"], found["label"] and text[slice(*found.span("label"))], found.span()
        line = text.rfind("\n", done, start) + 1 or line
        before = text[done:start]
        if not url:
            if label or before[-1:].strip():
                yield start, end, label or ""
        elif label:
            yield start, end, f"<{url}>" if _shows(label, url) else _link(label, url)
        elif _shows(shown := (before.rsplit(None, 1) or [""])[-1].rpartition("(")[2], url):
            yield done + before.rindex(shown), end, f"<{url}>"
        elif change := _labelled(found, done, line):
            yield change
        done = end


def _labelled(found: re.Match[str], done: int, line: int) -> _Change | None:
    """Outlook writes `label<url>`, and others `label <url>`. Neither shows where the label starts."""
    text, url, (start, end) = found.string, found["url"], found.span()
    is_spaced = text[start - 1 : start] in (" ", "\n")
    stop = start - is_spaced
    floor = max(done, stop - _REACH)
    # Where a pattern looks for the start, it means the link before this one.
    before = ("" if floor == done > line else "\n") + text[floor:stop]
    if is_spaced and _LIST_OPENING.match(text, line):
        return None
    if number := _NUMBER.search(before):
        is_entry = not before[: number.start()].rpartition("\n")[2].strip(" \t>*•-") and done <= line
        is_alone = is_spaced or text[end : end + 1] in "\n"
        if is_entry and is_alone:
            return stop, end, f" <{url}>"
        return stop - len(number[0]), end, _link(number[1] or number[2], url)
    chip = _IN_PARENTHESES.search(before) if text.startswith((")", ",", ";"), end) else None
    name = chip or _AFTER_SENTENCE.search(before)
    if name and ((chip and not is_spaced) or _names_its_site(name[0], url)):
        return stop - len(name[0]), end, _link(name[0], url)
    if is_spaced or not (word := _WORD.search(before)):
        return None
    if _ITEM.match(text, line) and text[end : end + 1] in "\n":  # all of it can be a source's title
        return start, start, " "
    return stop - len(word[0]), end, _link(word[0], url)


def _shows(label: str, url: str) -> bool:
    """Whether the label is the address itself, which Slack shortens. A site's name alone is a chip."""
    shown = label.partition("…")[0].rstrip("/.")
    return "/" in shown and "." in shown and (shown in url or (is_web(shown) and redirects.is_opaque(url)))


def _names_its_site(label: str, url: str) -> bool:
    name = letters(label.partition("+")[0]).lower()
    host = urls.host(url) or ""
    return name in (letters(host), *map(letters, host.split(".")[:-1]))


def _link(label: str, url: str) -> str:
    if label.count("[") != label.count("]"):
        label = label.replace("[", "").replace("]", "")
    return f"[{label}](<{url}>)"
