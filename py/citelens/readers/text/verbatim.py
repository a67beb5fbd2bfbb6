"""Code and maths, where brackets and addresses are not citations."""

import re
from collections.abc import Iterable, Iterator

from citelens.text.sentences import Span

MASK = "\x00"

_LINE = re.compile(r"[^\r\n]+")
_FENCE = re.compile(r"[ \t\xa0>]*+(?:(?:[-*+]|[0-9]{1,3}[.)])[ \t]++)?(`{3,}+|~{3,}+)")
# Engines put markers straight after a closing fence, which strict Markdown would not close.
_AFTER_CLOSING_FENCE = re.compile(r"\s*+(?:$|[\[(<:.【\ue200\u200b])")
_LIST_ITEM = re.compile(r"\s*+(?:[-*+•]|[0-9]{1,3}[.)]|\[\^?[0-9_]++\]:?|\([0-9]++\))\s")
_INDENT = re.compile(r" {4}|\t")
_BLANK_LINE = re.compile(r"(?:\r\n?+|\n)[ \t\xa0]*+[\r\n]")
_STATEMENT = re.compile(r"\s[-+*/:]?=\s|\w\(\S*\)|[;{}]\s*$|^\s*(?:\$|>>>|curl|wget|git|pip|npm) ")
_SENTENCE_END = re.compile(r"[.!?。](?:\s?\[[^\[\]]{1,20}\])*+\s*$|\]\(http")

# An address is matched only to step over the dollar signs and escaped brackets in it.
_OPENER = re.compile(r"https?://[!-_a-~]*+|\\[\\`$]|`++|\$\$?|\\[(\[]|<(?:code|pre)(?:\s[^<>]{0,200})?>")
_CLOSERS = {"$$": "$$", "\\(": "\\)", "\\[": "\\]", "<cod": "</code>", "<pre": "</pre>"}
_BACKTICKS = re.compile(r"`++")
_DOLLAR_MATHS = re.compile(r"\$(?!\s)((?:\\.|[^$\\\r\n]){1,300}+)(?<![\s(])\$(?![0-9A-Za-z])")
_LONGEST_FORMULA = 2000
_TEX = re.compile(r"\\[A-Za-z]|[_^][{\w]|[={]")
_PROSE = re.compile(r"[^\W\d_]{3}\s++[^\W\d_]{2}|\]\s++[^\W\d_]{2}|[\u3000-\u9fff\uac00-\ud7af]|^[0-9].*\[")
_NEVER_MATHS = re.compile(r"://|[†\ue200]|\[\^[0-9]|oaicite")
_ESCAPED_MARKER = re.compile(r"(?:\^|[a-z_]++:)?[0-9][0-9\s,;_\\–-]*+")


def verbatim_spans(text: str, *, unclosed_fence: bool = True) -> list[Span]:
    """The spans of code and maths, delimiters included, in order and disjoint.

    A fence that is never closed runs to the end, as in a stream, unless `unclosed_fence` is false.
    """
    spans: list[Span] = []
    done = 0
    for start, end in _code_blocks(text, unclosed_fence):
        spans += _inline_spans(text, done, start)
        spans.append((start, end))
        done = end
    return spans + list(_inline_spans(text, done, len(text)))


def masked(text: str, spans: Iterable[Span]) -> str:
    """`text` with each of the ordered, disjoint `spans` overwritten, so that a search skips them and offsets hold."""
    pieces = []
    done = 0
    for start, end in spans:
        pieces += [text[done:start], MASK * (end - start)]
        done = end
    return "".join(pieces) + text[done:] if pieces else text


def _code_blocks(text: str, unclosed_fence: bool) -> Iterator[Span]:
    fence, opened = "", 0
    in_list = in_indented_code = False
    previous_end = 0
    for line in _LINE.finditer(text):
        words = line[0]
        if words.isspace():
            continue
        marks = _FENCE.match(words)
        if fence:
            if marks and marks[1].startswith(fence) and _AFTER_CLOSING_FENCE.match(words, marks.end()):
                fence = ""
                yield opened, line.start() + marks.end()
        elif marks and marks[1][0] not in words[marks.end() :]:
            fence, opened = marks[1], line.start() + marks.start(1)
        elif _LIST_ITEM.match(words) or not _INDENT.match(words):
            in_list, in_indented_code = bool(_LIST_ITEM.match(words)), False
        elif not in_list and not _SENTENCE_END.search(words[-200:]):
            # Pasting indents prose too, so an indented block must also look like code.
            follows_blank = _BLANK_LINE.search(text, previous_end, line.start())
            in_indented_code = in_indented_code or bool(follows_blank and _STATEMENT.search(words[:200]))
            if in_indented_code:
                yield line.span()
        previous_end = line.end()
    if fence and unclosed_fence:
        yield opened, len(text)


def _inline_spans(text: str, start: int, end: int) -> Iterator[Span]:
    code_ends = _backtick_pairs(text, start, end)
    closers: dict[str, int] = {}
    while opener := _OPENER.search(text, start, end):
        mark, start = opener[0], opener.end()
        stop = None
        if mark[0] == "`":
            stop = code_ends.get(opener.start())
        elif mark == "$":
            formula = _DOLLAR_MATHS.match(text, opener.start(), end)
            stop = formula.end() if formula and _is_formula(formula[1]) else None
        elif closer := _CLOSERS.get(mark[:4]):
            # Remembering where the closer is keeps a run of openers linear.
            if closers.get(closer, -1) < start:
                found = text.find(closer, start, end)
                closers[closer] = end if found < 0 else found
            at = closers[closer]
            if at < end and (mark[0] == "<" or (at - start <= _LONGEST_FORMULA and _is_formula(text[start:at], mark))):
                stop = at + len(closer)
        if stop:
            yield opener.start(), stop
            start = stop


def _backtick_pairs(text: str, start: int, end: int) -> dict[int, int]:
    """Where each run of backticks is closed. Only on its own line, so that a stray one hides little."""
    ends: dict[int, int] = {}
    for line in _LINE.finditer(text, start, end):
        latest: dict[str, int] = {}
        for run in _BACKTICKS.finditer(text, *line.span()):
            if run[0] in latest:
                ends[latest[run[0]]] = run.end()
            latest[run[0]] = run.start()
    return ends


def _is_left_open(inside: str, opener: str) -> bool:
    """An escaped bracket with no partner: the closer that was found is a later bracket's, or a later paragraph's."""
    unescaped = inside.replace("\\\\", "")
    if opener in unescaped or unescaped.endswith("\\"):
        return True
    return bool(inside.partition("\n")[0].strip() and _BLANK_LINE.search(inside.rstrip()))


def _is_formula(inside: str, opener: str = "$") -> bool:
    """Prices also come in pairs of dollar signs, and converters escape ordinary brackets."""
    if _NEVER_MATHS.search(inside) or (opener == "\\[" and _ESCAPED_MARKER.fullmatch(inside)):
        return False
    if opener[0] == "\\" and _is_left_open(inside, opener):
        return False
    return bool(_TEX.search(inside)) or not _PROSE.search(inside)
