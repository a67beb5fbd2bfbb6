"""Gemini's markers, which are bare digits once exported as Markdown, and have to be told from numbers."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator

from citelens.readers.text.edits import Edit
from citelens.readers.text.numbered import numbers_edit
from citelens.readers.text.sources import Sources
from citelens.record import Gap

_CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_NUMBER = re.compile(rf"(?<![0-9])[1-9][0-9]{{0,2}}+(?=[\s|,;:)，。；：、）{_CJK}]|\\?\.(?![0-9])|\*\*|$)")
_AFTER_STOP = re.compile(
    r"(?:(?:[^\s0-9.]|[0-9]\\)[.!?]|[^\s0-9][,;:]|[。！？])[\"”’»)*_」]{0,4}$|[^\W\d_][\"”’)]{1,2}$"
)
_ABBREVIATION = re.compile(r"\b(?:no|nos|fig|vol|p|pp|v|ver|ch|art|sec|eq|rs|rev|pt)\.$|\bv?[0-9]*\.[xX]\.$", re.I)
_AFTER_YEAR = re.compile(r"(?<![\w.,$€£])(?:19|20)[0-9]{2}\.$")
_NEW_SENTENCE = re.compile(r" *+(?:$|\n)| [*\"“]*+[A-Z][a-z ]")
_BREAK = re.compile(rf"[\s|]|$|\*\*(?:\s|$)|(?<=[。！？][0-9])[{_CJK}]|(?<=[。！？][0-9]{{2}})[{_CJK}]")
_CLAUSE_END = re.compile(
    r"[,;:](?![0-9]| [0-9])|\)|[，。；：、）]| *+(?:\||\n|$)| (?:(?:and|or|but|which|while) |[和或与及])(?! ?[0-9])"
)
_SPACED_WORD = re.compile(rf"(?:(?<![\w-])([^\W\d_][\w'’-]{{0,30}})|[)\"”%*\x00]) $|([{_CJK}）”]) ?$")
_GLUED_WORD = re.compile(r"(?<![\w./-])[a-zà-ÿ]{4,}$")
_GLUED_END = re.compile(r"\\?[.,;:](?![0-9])|[，。；：]| *+(?:\||\n|$)")
_GLUED_MARK = re.compile(r"(?:[^\s*]\*{1,3}|[)\]%\"”’\x00]|(?<![\w./-])[a-zà-ÿ]{3,}|[a-zà-ÿ]-[a-zà-ÿ]{3,})$")
_GLUED_NAME = re.compile(r"(?<![\w./])[^\W\d_]{2,}+$")
_NAME = re.compile(r"\w++")
_PLURAL = re.compile(r"[A-Z]{2,}s")
_CAPITAL = re.compile(r" [A-Z]\.$")
_AFTER_SPACED_STOP = re.compile(r"[^\W\d_][)\"”*]{0,3}[.!?][)\"”*]{0,3} $")
_AFTER_SENTENCE = re.compile(r"[^\W\d_]{2}[)%\"”*]{0,3}[.!?][)\"”*]{0,3} ?$")
_CELL_END = re.compile(r" *+(?:\||\n|$)")
_AFTER_AUTHORS = re.compile(r"[,;:)](?! ?[0-9])| *+(?:\||\n|$)")
_AFTER_FIGURE = re.compile(r"(?<![0-9.])(?P<figure>[0-9][0-9,]*+(?:\.[0-9]++)?)\.$")
_BEFORE_VERSION = re.compile(
    r"(?:\b(?:v|version|section|chapter|table|figure|clause|article|§)s?\.? ?|[=<>^~@/])$", re.I
)
_AFTER_NAME = re.compile(r"\b[A-Z][\w.+#]*+[*]{0,2}[ -]$")
_HAS_SENTENCE = re.compile(r"[a-z]{2}[.!?][0-9]{0,3} [A-Z]")
_OPENERS = (
    r" \**(?:The|This|That|These|Those|It|Its|They|Their|There|An?|In|On|At|For|By|With|As|If|When|While|Although|But"
    r"|However|Such|Each|Both|Furthermore|Moreover|Additionally|Similarly|Conversely|Consequently|Therefore|Thus|Despite"
    r"|To|From|After|Since|Because|Other|Another|Some|Most|Many)[ ,]"
)
_OPENER = re.compile(_OPENERS)
_OPENER_OR_END = re.compile(rf"{_OPENERS}| *+(?:\||\n|$)")
_BEFORE_VERB = re.compile(r" (?:is|are|was|were|will|would|can|could|may|might|must|should|has|have|had) ")
_TABLE = re.compile(r"(?m)^(?:\|.*+\n?)++")
_ROW = re.compile(r".++")
_CELL = re.compile(r"(?:\\\||[^|\n])++")
_SOURCE_COLUMN = re.compile(
    r"(?<![\w-])(?<!open )(?:source|citation|reference|ref|snippet|evidence|quelle|fuente|fonte|источник)"
    r"(?:[sn]|и|\\?\([sn]\\?\))?\.?(?: (?:snippet|id|no\.|number|material|cited)(?:s|\\?\(s\\?\))?)?\)?$"
    r"|(?:来源|來源|出典|引用|参考文献|출처)$",
    re.IGNORECASE,
)
_COUNT_COLUMN = re.compile(r"#|\b(?:number|no|count|total|avg|average|per|of)\b|数", re.IGNORECASE)
_TAKES_A_NUMBER = frozenset(
    re.findall(
        r"\S+",
        "a an the of to by and or than at is are was were be been in on from for with about around over under only "
        "just as between up all least most nearly approximately roughly reached reaches equals exceeds plus minus "
        "top bottom first last next "
        "step phase stage version level tier type class grade group figure table section chapter part page number "
        "option case item rule age aged day week month year round rank size score scope layer zone article value "
        "january february march april may june july august september october november december "
        "de du en et y e und von bis auf um à на до из и в с 第 图 圖 表 为 為 是 到 至 约 約 了 于 於 段 级 版 は が",
    )
)
# Gemini numbers sources as it first uses them, a few at a time.
_LONGEST_LEAP = 6
_COMMON_IN_NAMES = 5
_NEAR = 1200  # characters, about a paragraph
_HABIT = 3


def gemini_edits(visible: str, sources: Sources, last: int) -> Iterator[Edit]:
    numbers = list(_NUMBER.finditer(visible))
    certain = {found.start() for found in numbers if _follows_stop(found)}
    glued = {found.start() for found in numbers if _is_glued(found, last)}
    # Some reports put every marker before the stop. In the others, "python3," is a name.
    is_glued_style = len(glued) > max(len(certain), 2)
    if is_glued_style:
        certain |= glued
        certain.update(found.start() for found in numbers if _is_glued_to_a_mark(found, last))
    certain.update(_in_source_columns(visible))
    places: dict[int, list[int]] = {}
    for found in numbers:
        if found.start() in certain:
            places.setdefault(int(found[0]), []).append(found.start())
    names = Counter(_NAME.findall(visible))
    highest = 0
    for found in numbers:
        number = int(found[0])
        if found.start() not in certain:
            if number > last:
                continue
            is_in_order = number in places or number <= highest + _LONGEST_LEAP
            is_near = _is_near(found.start(), places.get(number, []))
            word, is_marker = _after_number(found) or _in_clause(found, names, is_near, is_glued_style) or ("", None)
            if is_marker is None or (not is_marker and not is_in_order):
                continue
            if not (is_marker and is_in_order):
                yield Edit(*found.span(), found[0], gaps=[_uncertain(word, number)])
                continue
        yield _edit(found, sources)
        if number <= last:
            highest = max(highest, number)


def glued_edits(visible: str, sources: Sources, last: int) -> Iterator[Edit]:
    return (_edit(found, sources) for found in _NUMBER.finditer(visible) if _is_glued(found, last))


def source_column_edits(visible: str, sources: Sources) -> Iterator[Edit]:
    starts = set(_in_source_columns(visible))
    return (_edit(found, sources) for found in _NUMBER.finditer(visible if starts else "") if found.start() in starts)


def unlisted_edits(visible: str) -> list[Edit]:
    """The markers of a text whose list is gone. Only a habit shows them: one such number is a slip of the keys."""
    numbers = [found for found in _NUMBER.finditer(visible) if _NEW_SENTENCE.match(visible, found.end())]
    stopped = [
        found
        for found in numbers
        if _AFTER_SENTENCE.search(before(found)) and not _ABBREVIATION.search(before(found).rstrip())
    ]
    close = [found for found in stopped if visible[found.start() - 1] != " "]
    if len(close) >= _HABIT:
        return [
            _edit(found, Sources())
            for found in _NUMBER.finditer(visible)
            if _follows_stop(found) and _ends_sentence(found)
        ]
    glued = [found for found in _NUMBER.finditer(visible) if _is_glued(found, 999) and visible[found.end()] == "."]
    # "python3." recurs, while markers follow all kinds of words.
    is_glued_style = len({before(found).split()[-1] for found in glued}) >= 2 * _HABIT
    doubtful = glued if is_glued_style else stopped if len(stopped) > 1 and stopped[0][0] == "1" else []
    return [Edit(*found.span(), found[0], gaps=[_uncertain(before(found)[-12:], found[0])]) for found in doubtful]


def _ends_sentence(found: re.Match[str]) -> bool:
    return before(found).rstrip('"”’»)*_」').endswith(tuple(".!?。！？"))


def _is_near(at: int, places: list[int]) -> bool:
    index = bisect_left(places, at)
    return any(abs(place - at) < _NEAR for place in places[max(index - 1, 0) : index + 1])


def _after_number(found: re.Match[str]) -> tuple[str, bool] | None:
    """Where a sentence ends in a figure, as in "was 1.58.30 This": the figure, and whether this surely is a marker."""
    figure = _AFTER_FIGURE.search(before(found))
    if not figure or not _NEW_SENTENCE.match(found.string, found.end()):
        return None
    text, start = found.string, found.start() - len(figure["figure"]) - 1
    line = text[max(start - 200, 0) : start].rpartition("\n")[2]
    if not any(map(str.isalpha, line)) or _BEFORE_VERSION.search(line) or line.startswith("#"):
        return None
    opens_sentence = bool(_OPENER.match(text, found.end()))
    ends_line = not text[found.end() : found.end() + 3].partition("\n")[0].strip()
    if "." in figure["figure"]:
        # After a name, three numbers can be its version.
        return figure[0], opens_sentence or not _AFTER_NAME.search(line)
    # Otherwise the marker could be a decimal, unless the sentence would then lack its stop.
    if opens_sentence or (ends_line and not line.startswith("|") and _HAS_SENTENCE.search(line)):
        return figure[0], True
    return (figure[0], False) if ends_line and len(line) > 60 else None


def _in_clause(
    found: re.Match[str], names: Counter[str], is_near: bool, is_glued_style: bool
) -> tuple[str, bool] | None:
    """Inside a sentence: the word before the number, and whether it surely is a marker. None if it surely is not."""
    if is_glued_style:
        name = _GLUED_NAME.search(before(found)) if _GLUED_END.match(found.string, found.end()) else None
        if name:
            # "Pier1." is a marker where "Web3." is a name, which has its number wherever it stands.
            is_word = len(name[0]) > 3 and name[0][1:].islower()
            return name[0], names[name[0]] > 0 or (is_word and names[name[0] + found[0]] == 1)
    word = _word_before_clause_end(found)
    if word is None:
        # Its own source is cited around it, and a verb follows: "the premium 9 will exhaust".
        spaced = _SPACED_WORD.search(before(found)) if _BEFORE_VERB.match(found.string, found.end()) else None
        subject = spaced[1] if spaced else None
        return (f"{subject} ", subject.islower()) if subject and subject.lower() not in _TAKES_A_NUMBER else None
    if not word[:1].isupper():
        return f"{word} ", True
    # After a name, as in "Windows 11,", the number must be cited nearby or the name be a plural.
    is_believable = (is_near and int(found[0]) > _COMMON_IN_NAMES) or _PLURAL.fullmatch(word)
    return f"{word} ", bool(is_believable)


def _uncertain(word: str, number: int | str) -> Gap:
    words = f"{word}{number}".strip()
    return Gap(kind="uncertain_marker", count=1, detail=f"The number in “{words}” may be a marker. It was not counted.")


def _in_source_columns(visible: str) -> Iterator[int]:
    """Where the numbers start in the cells of a table's "Source" column."""
    for table in _TABLE.finditer(visible):
        header, *rows = _ROW.finditer(visible, *table.span())
        headings = enumerate(cell.strip(" *")[-60:] for cell in _CELL.findall(header[0]))
        columns = {index for index, cell in headings if _SOURCE_COLUMN.search(cell) and not _COUNT_COLUMN.search(cell)}
        for row in rows if columns else ():
            for index, cell in enumerate(_CELL.finditer(visible, *row.span())):
                if index in columns and not cell[0].strip(" ,0123456789"):
                    yield from (number.start() for number in _NUMBER.finditer(visible, *cell.span()))


def _follows_stop(found: re.Match[str]) -> bool:
    words = before(found)
    if _AFTER_YEAR.search(words):
        return bool(_NEW_SENTENCE.match(found.string, found.end()))
    if words.endswith(" et al. "):
        return bool(_AFTER_AUTHORS.match(found.string, found.end()))
    if _AFTER_SPACED_STOP.search(words):
        return bool(_CELL_END.match(found.string, found.end())) and not _ABBREVIATION.search(words.rstrip())
    is_apart = _BREAK.match(found.string, found.end()) or words[-1:] in tuple('"”’)')
    # "Gen X." and "type V." end sentences, though "v.2" and "3.x.1" do not.
    is_short = _ABBREVIATION.search(words) and not (
        _CAPITAL.search(words) and _OPENER_OR_END.match(found.string, found.end())
    )
    return bool(is_apart and _AFTER_STOP.search(words[-8:]) and not is_short)


def _word_before_clause_end(found: re.Match[str]) -> str | None:
    """Inside a sentence a marker closes a clause, as in "the benchmarks 4:". None where it can only be a number."""
    if not _CLAUSE_END.match(found.string, found.end()):
        return None
    words = before(found)
    word = _SPACED_WORD.search(words)
    if not word or words.rstrip(" *").endswith((":", "\n")) or not words.strip(" *"):
        return None
    name = word[1] or word[2] or ""
    name = name[-1] if re.search(f"[{_CJK}]$", name) else name
    return None if name.lower() in _TAKES_A_NUMBER else name


def _is_glued(found: re.Match[str], last: int) -> bool:
    ends = found.string.startswith((".", ",", ";", "\\."), found.end())
    return ends and int(found[0]) <= last and bool(_GLUED_WORD.search(before(found)))


def _is_glued_to_a_mark(found: re.Match[str], last: int) -> bool:
    """In a report of that style, also after bold text, a bracket, a formula or a short word, and before a colon."""
    return int(found[0]) <= last and bool(
        _GLUED_END.match(found.string, found.end()) and _GLUED_MARK.search(before(found))
    )


def before(found: re.Match[str]) -> str:
    return found.string[max(found.start() - 34, 0) : found.start()]


def _edit(found: re.Match[str], sources: Sources) -> Edit:
    return numbers_edit(*found.span(), [int(found[0])], sources)
