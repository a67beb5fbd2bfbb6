"""Find the source lists of a text, and tell them from the lists in its prose."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from citelens.addresses import sites
from citelens.addresses.written import unescape
from citelens.readers.text.entries import Entry, Style, is_link_line, read_entry
from citelens.readers.text.scan import Link, find_markers
from citelens.readers.text.sources import Sources
from citelens.readers.text.wrapping import is_address_tail

_SOURCES = (
    r"sources?|citations?|references?|works cited|bibliography|footnotes|endnotes|learn more|quellen|literatur"
    r"|quellenverzeichnis|quellenangaben|referenzen|fuentes|citas|referencias|obras citadas|bibliograf[ií]a|fontes"
    r"|referências|citações|références|fonti|riferimenti|bronnen|geciteerd werk|källor|kilder|lähteet|źródła"
    r"|zdroje|kaynaklar|kaynakça|sumber|referensi|nguồn|tài liệu tham khảo|источники|ссылки|джерела|المصادر"
    r"|מקורות|स्रोत|参考(?:文献|资料|資料|来源|链接)?|參考(?:文獻|資料)?|来源|來源|引用(?:文献|的著作|元)?|出典|情報源"
    r"|출처|참고 ?(?:자료|문헌)|인용"
)
_HEADING = re.compile(
    rf"\W{{0,12}}(?:[0-9ivx]{{1,4}}\\?\. )?(?:(?:key|main|web|cited|all|list of) )?(?:{_SOURCES})"
    rf"(?: (?:used|cited|consulted|list|citées|citadas|(?:and|&) [\w ]{{4,20}}|\([0-9]+\)))?[\W_]{{0,8}}",
    re.IGNORECASE,
)
_COPILOT_HEADING = re.compile(
    r"[^:：]{1,12}[:：].{0,30}\b(?:Bing|Copilot).{0,20}?[0-9]{1,4}[-/.] ?[0-9]{1,2}[-/.].{1,12}"
)
_ANY_HEADING = re.compile(r"#{1,6} .{1,60}|\*\*[^*.!?。]{1,40}\*\*:?|(?:\w{1,20} ){0,2}\w{1,20} ?[:：]")
_SUBHEADING = re.compile(r"(#{1,6} |\*\*|\*|_|)[^\W_][^\[\].!?。:：]{0,50}+(?:[:：]?[*_]{0,2}[:：]?)")
_SUGGESTIONS = re.compile(r"further|related|see also|read more|recommend|resources|next steps", re.IGNORECASE)
_UNBRACKETED_MARKER = re.compile(r"[¹²³⁴-⁹]|<sup>[0-9]|\w \([0-9]{1,2}\)[.,;]|\]\(\^[0-9]")
_DEFINED_MARKER = re.compile(r"\[\^[0-9_]{1,9}\]|[^0-9\]]\]\[[0-9]{1,3}\][),]")
_RUN_IN_LIST = re.compile(r"(?m)^(?:(?P<heading>[\w *#]{1,20}[:：]\*{0,2}) ?)?(?P<items>(?:\[1\]:?|1\.) .*+)")
_RUN_IN_BREAK = re.compile(
    r"[,;]? (?=(?:\[[0-9]{1,3}\]:?|[0-9]{1,3}\.) (?:https?://|www\.|[a-z0-9.-]{4,60}+/\w|\[[^\[\]]{1,300}+\]\(http))"
)
_OPENS_WITH_ADDRESS = re.compile(r"\[1\]:? (?:http|[a-z0-9.-]{4,60}+/)")
_NUMBERED_ADDRESS = re.compile(r"\W{0,3}[0-9]{1,3}\W{1,4}(?:\w{1,8}: )?\W?https?://")
_SITE = re.compile(r"(?:[a-z0-9-]++\.)++[a-z]{2,}+")
_LONGEST_ENTRY = 8  # lines
_LONGEST_WRAPPED = 2000  # characters


@dataclass
class SourceList:
    """`lines[start:end]` is the list with its heading."""

    start: int
    end: int
    entries: list[Entry]
    heading: str = ""
    subheading: str | None = None  # the marks that open its subheadings, if it has any

    @property
    def style(self) -> Style:
        return self.entries[0].style

    def is_named(self) -> bool:
        return bool(_HEADING.fullmatch(self.heading) or _COPILOT_HEADING.fullmatch(self.heading))

    def engine(self) -> str | None:
        if _COPILOT_HEADING.fullmatch(self.heading):
            return "copilot"
        if self.style != "number":
            return None
        # Gemini's heading is translated, but keeps its level.
        is_headed = self.heading.startswith("#### **") or "works cited" in self.heading.lower()
        fits = (entry.access_note() is not None or (is_headed and entry.ends_in_address()) for entry in self.entries)
        return "gemini" if any(fits) or self.heading == "#### **Works cited**" else None

    def sources(self) -> Sources:
        sources = Sources(engine=self.engine())
        written = {key for entry in self.entries for key in entry.keys}
        # Markdown lets every item be "1.", and a list can have no numbers at all.
        by_slot = not written or (self.style == "number" and written == {"1"})
        is_countable = True
        for slot, entry in enumerate(self.entries, 1):
            references = entry.references()
            is_countable = is_countable and not (not written and entry.may_be_group())
            keys = [str(slot)] if by_slot else entry.keys
            if entry.style == "definition" and keys[0][0] != "^":
                references = references if entry.links else []
                sources.defined.update(keys if references else ())
            cited = references if keys[0][0] == "^" and not entry.article() else references[:1]
            for key in keys if cited else ():
                sources.enter(key, cited if is_countable else ())
            sources.others += references
        return sources


def find_source_lists(lines: Sequence[str], visible: Sequence[str]) -> list[SourceList]:
    """`visible` is `lines` with code masked."""
    candidates = [each for each in _candidates(lines, visible) if _could_be_sources(each)]
    # A "Source:" under each item of an answer is the answer's own prose, unless markers point at it.
    is_alone = sum(each.style == "bullet" and each.is_named() for each in candidates) == 1
    last_definitions = max((each.start for each in candidates if each.style == "definition"), default=-1)
    lists: list[SourceList] = []
    numbers: set[int] = set()
    done = 0
    unbracketed = needs_definitions = False
    for index, candidate in enumerate(candidates):
        before = "\n".join(visible[done : candidate.start])
        numbers.update(number for marker in find_markers(before) for number in marker.numbers)
        unbracketed = unbracketed or bool(_UNBRACKETED_MARKER.search(before))
        needs_definitions = needs_definitions or bool(_DEFINED_MARKER.search(before))
        done = candidate.start
        following = candidates[index + 1] if index + 1 < len(candidates) else None
        after = "\n".join(visible[candidate.end : following.start if following else None])
        # A model can write a bibliography of its own, numbered apart from the list that the engine appends.
        if candidate.style != "definition" and needs_definitions and candidate.start < last_definitions:
            continue
        if following and _is_appended(following, candidate, after, max(numbers, default=0)):
            continue
        if following and following.engine() == "gemini" and not (candidate.engine() or numbers):
            continue
        if (
            (_is_certain(candidate) and (candidate.style != "bullet" or is_alone or numbers))
            or (lists and _resumes(lists[-1], candidate) and not numbers)
            or ((numbers or unbracketed) and _is_pointed_at(candidate, numbers, after, is_last=not following))
        ):
            lists.append(candidate)
            numbers, unbracketed, needs_definitions, done = set(), False, False, candidate.end
    return lists


def bibliography_start(text: str, links: Sequence[Link]) -> int:
    """Where a list starts that the model wrote just above the engine's own. Without one, the text's length."""
    starts = [link.start for link in links if link.is_source and link.marker is None]
    start = at = len(text)
    addressed = others = 0
    for line in reversed(text.split("\n")):
        at -= len(line)
        if _HEADING.fullmatch(line.strip()):
            return at if addressed and addressed >= others else start
        if bisect_left(starts, at) < bisect_left(starts, at + len(line)) and len(line) < _LONGEST_WRAPPED:
            addressed += 1
            # With no heading, only a run of numbered addresses is plainly a list.
            start = at if addressed >= 3 and not others and _NUMBERED_ADDRESS.match(line) else start
        elif line.strip():
            others += 1
            if line.startswith("#") or others > addressed + 3:
                break
        at -= 1
    return start


def names_only_sites(visible: str) -> bool:
    """Whether a list of sources shows each one's site on a line of its own, as cards do when copied without links."""
    lines = [line.strip() for line in visible[-5000:].split("\n")]
    start = next((index for index, line in enumerate(lines) if _HEADING.fullmatch(line)), len(lines))
    return any(_SITE.fullmatch(line) and sites.as_host(line) for line in lines[start:])


def with_lists_unfolded(text: str) -> str:
    """Give back its line breaks to a list such as "Citations: [1] https://… [2] https://…"."""
    return _RUN_IN_LIST.sub(_unfolded, text)


def _unfolded(line: re.Match[str]) -> str:
    heading, items = line["heading"] or "", " ".join(line["items"].split())
    if "/" not in items or not (_HEADING.fullmatch(heading) or _OPENS_WITH_ADDRESS.match(items)):
        return line[0]
    return heading + "\n" * bool(heading) + _RUN_IN_BREAK.sub("\n", items)


def _candidates(lines: Sequence[str], visible: Sequence[str]) -> Iterator[SourceList]:
    """Runs of items of one style. A run ends where its numbers start again."""
    current: SourceList | None = None
    floor = 0
    resumes_at = None
    for index, line in enumerate(lines):
        if not line.strip(" \t>"):
            continue
        entry = None if visible[index].lstrip().startswith("\x00") else read_entry(line)
        if entry:
            entry.indent = _indent(line)
        if current and entry and index == resumes_at:
            current.entries.append(entry)
        elif current and not entry and _is_wrapped(current, lines, index):
            current.entries[-1].mend_address(line)
        elif current and _is_nested(current, line, entry, index):
            current.entries[-1].nest(line)
        elif current and _continues(current, line, entry, index):
            current.entries[-1].extend(line)
        elif current and not entry and (resumes_at := _after_subheading(current, lines, index)):
            continue
        elif current and entry and _follows(current.entries, entry):
            current.entries.append(entry)
        else:
            if current:
                floor = current.end
                yield current
            current = _opened(lines, index, floor, entry) if entry else None
        if current:
            current.end = index + 1
    if current:
        yield current


def _indent(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip(" \t>"))].expandtabs(4))


def _is_wrapped(current: SourceList, lines: Sequence[str], index: int) -> bool:
    words = current.entries[-1].words
    if current.end != index or len(words) > _LONGEST_WRAPPED or not words.strip() or not lines[index].strip():
        return False
    return is_address_tail(words.split()[-1], lines[index], len(lines[index - 1]))


def _is_nested(current: SourceList, line: str, entry: Entry | None, index: int) -> bool:
    """Whether the line is part of a sub-item, which takes no slot."""
    last = current.entries[-1]
    if _indent(line) < last.indent + 2 or last.style == "definition":
        return False
    if entry is None:
        return last.notes_at is not None and current.end == index and not line.lstrip().startswith(("```", "~~~"))
    if entry.keys:
        return entry.style == "number" and last.has_address() and (entry.keys == ["1"] or last.notes_at is not None)
    return last.style == "bullet" or not is_link_line(line) or last.notes_at is not None


def _subheading(line: str) -> str | None:
    """The marks that open the line, if it could head a part of a source list."""
    found = _SUBHEADING.fullmatch(line.strip())
    return found[1] if found and len(line.split()) <= 6 and not _SUGGESTIONS.search(line) else None


def _after_subheading(current: SourceList, lines: Sequence[str], index: int) -> int | None:
    """The line at which the list goes on, if this one is another of its subheadings."""
    if current.subheading is None or _subheading(lines[index]) != current.subheading:
        return None
    below = next((at for at in range(index + 1, min(index + 4, len(lines))) if lines[at].strip()), None)
    entry = None if below is None else read_entry(lines[below])
    if not entry or entry.style != current.style:
        return None
    return below if entry.has_address() or entry.keys not in ([], ["1"]) else None


def _continues(current: SourceList, line: str, entry: Entry | None, index: int) -> bool:
    last = current.entries[-1]
    if (entry and entry.keys) or last.words.count("\n") >= _LONGEST_ENTRY or line.lstrip().startswith(("```", "~~~")):
        return False
    # Deep research gives the address again where the title is that address too.
    if last.key_links and last.key_links[0].url.partition("#")[0][:40] in unescape(line) and len(line.split()) == 1:
        return True
    if is_link_line(line) and not last.links:
        return bool(last.keys) or line[0] in " \t"
    return current.end == index and line[0] in " \t" and (entry is None or bool(last.keys))


def _follows(entries: Sequence[Entry], entry: Entry) -> bool:
    last = entries[-1]
    if entry.style != last.style:
        return False
    if entry.style == "definition" and entry.keys[0].partition("_")[0] != last.keys[0].partition("_")[0]:
        return not re.fullmatch(r"\^[0-9]+_[0-9]+", entry.keys[0])
    is_restart = entry.keys == entries[0].keys and entry.keys in (["1"], ["^1"])
    return not is_restart or (entry.style == "number" and last.keys == ["1"])


def _opened(lines: Sequence[str], index: int, floor: int, entry: Entry) -> SourceList:
    above = next((at for at in range(index - 1, floor - 1, -1) if lines[at].strip(" \t>-=")), None)
    if entry.style == "row" and above is not None:
        rows = (at for at in range(above, max(floor, above - 6) - 1, -1) if lines[at].strip()[:1] not in ("", "|"))
        above = next(rows, None)
    heading = "" if above is None else lines[above].strip()
    opened = SourceList(index, index + 1, [entry], heading)
    is_heading = _ANY_HEADING.fullmatch(heading) and "[" not in heading and "://" not in heading
    # Definitions need no heading, so a short last line above them is the answer's.
    if above is not None and (opened.is_named() or (is_heading and (entry.style != "definition" or heading[0] == "#"))):
        opened.start = above
    if above is not None and (marks := _subheading(heading)) is not None:
        top = next((at for at in range(above - 1, floor - 1, -1) if lines[at].strip(" \t>-=")), None)
        if top is not None and _HEADING.fullmatch(lines[top].strip()) and _is_under(marks, lines[top]):
            return SourceList(top, index + 1, [entry], lines[top].strip(), marks)
    return opened


def _is_under(marks: str, heading: str) -> bool:
    return not 0 < marks.count("#") <= heading.count("#")


def _could_be_sources(candidate: SourceList) -> bool:
    entries = candidate.entries
    if candidate.style == "definition" or candidate.engine():
        return True
    if candidate.style == "bracket" and all(entry.has_address() for entry in entries):
        return True
    # An item that cites something is prose. A title can hold a bracketed number, but few do.
    if 2 * sum(bool(find_markers(entry.prose())) for entry in entries) >= len(entries):
        return False
    if candidate.style == "row":
        return candidate.is_named()
    if candidate.style == "bullet":
        is_plain = all(entry.is_address_only() for entry in entries) and not _SUGGESTIONS.search(candidate.heading)
        return is_plain or (candidate.is_named() and _mostly_addresses(entries))
    if candidate.style == "bracket":
        return _mostly_addresses(entries) or candidate.is_named() or entries[0].keys == ["1"] != entries[-1].keys
    return candidate.is_named() or all(entry.has_address() for entry in entries)


def _is_certain(candidate: SourceList) -> bool:
    entries = candidate.entries
    if candidate.style == "definition" or candidate.engine():
        return True
    if candidate.is_named():
        return _mostly_addresses(entries)
    return candidate.style == "bracket" and 2 * sum(
        bool(entry.links or "://" in entry.words) for entry in entries
    ) > len(entries)


def _is_appended(later: SourceList, earlier: SourceList, between: str, highest: int) -> bool:
    """Whether `later` is the engine's list for the same answer: it follows at once, or only it is long enough."""
    if between.strip(" \n-") and not len(earlier.entries) < highest <= len(later.entries):
        return False
    is_engines = later.style == "bracket" and all(entry.is_address_only() for entry in later.entries)
    return is_engines and later.entries[0].keys == ["1"] and earlier.style in ("number", "bullet", "row")


def _resumes(earlier: SourceList, candidate: SourceList) -> bool:
    """Whether the numbers carry on from the last list, as they do under a subheading."""
    last, first = earlier.entries[-1].keys[-1:], candidate.entries[0].keys[:1]
    return (
        all(keys and keys[0].isdecimal() and len(keys[0]) < 4 for keys in (last, first))
        and int(first[0]) == int(last[0]) + 1
    )


def _is_pointed_at(candidate: SourceList, numbers: set[int], after: str, *, is_last: bool) -> bool:
    """Whether the markers before a list that could also be prose are meant for it."""
    entries = candidate.entries
    if _SUGGESTIONS.search(candidate.heading) and not candidate.is_named():
        return False
    covers = max(numbers, default=0) <= len(entries)
    is_plain = all(entry.is_address_only() for entry in entries)
    introduced = candidate.heading.endswith((":", "：")) and not _ANY_HEADING.fullmatch(candidate.heading)
    if is_last and not find_markers(after):
        return (covers or candidate.style != "bullet") and (is_plain or candidate.is_named() or not introduced)
    # More markers or another list follow, so this one must look like the end of an answer.
    closes = is_plain or after.lstrip().startswith(("---", "# "))
    return covers and closes and not introduced and candidate.style != "bullet" and bool(find_markers(after))


def _mostly_addresses(entries: Sequence[Entry]) -> bool:
    return 2 * sum(entry.has_address() for entry in entries) >= len(entries)
