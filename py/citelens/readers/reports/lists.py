"""Find the lists of sources that close a report's answers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from citelens.addresses.written import is_web
from citelens.readers.reports.chip_lists import KEY, find_chip_list
from citelens.readers.reports.document import Block, Run, without_start, words_of
from citelens.readers.reports.prose import line_of
from citelens.readers.text.entries import Entry
from citelens.readers.text.scan import find_links
from citelens.readers.text.source_lists import SourceList
from citelens.readers.text.sources import Sources

ORNAMENT = "⁂"  # closes each of Perplexity's answers

_PRINTED = re.compile(r"https?://(?:[!-~]++\n)*+[!-~]*+(?=\s*+\Z)")
_YEAR = re.compile(r"(?<![0-9])(?:19|20)[0-9]{2}(?![0-9])")
_MARKER = re.compile(r"\[\^?[0-9]{1,3}[-–, 0-9]{0,20}\]")
_LINKED_TITLE = re.compile(r"\x00++(?: [-–] |$)")
_LONGEST_BREAK = 3  # blocks between two items of a list


@dataclass
class Listing:
    """`blocks[start:end]` is the list with its heading. `is_plain` if it only names web pages, as an engine's does."""

    start: int
    end: int
    sources: Sources
    is_plain: bool


def find_lists(blocks: Sequence[Block]) -> list[Listing]:
    if chips := find_chip_list(blocks):
        return [Listing(*chips, is_plain=True)]
    found = [listing for start, end, items in _numbered(blocks) if (listing := _listing(blocks, start, end, items))]
    # The model can write a bibliography of its own, numbered apart from the list that the engine appends.
    return [each for each in found if each.sources.engine] or found


def entry_of(runs: Sequence[Run], *numbers: int) -> Entry:
    """Without a link, as in a flattened print, the address is the printed one."""
    if not any(run.link for run in runs) and (printed := _PRINTED.search(words := words_of(runs)[-2000:])):
        runs = [Run(words[: printed.start()] + printed[0].replace("\n", ""))]
    prose = line_of(runs)
    links = [link for link in prose.links if link.is_source] or find_links(prose.text)
    links = [replace(link, label=None) if link.form == "bare_url" else link for link in links if link.is_source]
    return Entry("number", [str(number) for number in numbers], prose.text, links)


def are_plain(entries: Sequence[Entry]) -> bool:
    """A person's references give authors and years. An engine's give a title and an address."""
    plain = (each.links and (_LINKED_TITLE.match(each.prose()) or not _YEAR.search(each.prose())) for each in entries)
    return bool(entries) and sum(map(bool, plain)) >= 0.8 * len(entries)


def _numbered(blocks: Sequence[Block]) -> Iterator[tuple[int, int, list[tuple[int, list[Run]]]]]:
    """Runs of items whose numbers follow on, each with what a page break or a line break cut from it."""
    items: list[tuple[int, list[Run]]] = []
    start = end = 0
    for index, block in enumerate(blocks):
        number, runs = _item(block)
        if number is None:
            if items and end == index and _completes(items[-1][1], block):
                items[-1][1].extend([Run("\n"), *block.runs])
                end += 1
            continue
        between = blocks[end:index] if index - end <= _LONGEST_BREAK else None
        if items and _follows(items[-1], number) and between is not None and all(b.kind != "heading" for b in between):
            items[-1][1].extend(run for each in between for run in (Run("\n"), *each.runs))
        else:
            if items:
                yield start, end, items
            start, items = index, []
        items.append((number, list(runs)))
        end = index + 1
    if items:
        yield start, end, items


def _follows(item: tuple[int, list[Run]], number: int) -> bool:
    """The numbers between them can be run into the item."""
    return number == item[0] + 1 or (number > item[0] and f" {number - 1}." in words_of(item[1][-50:]))


def _item(block: Block) -> tuple[int | None, list[Run]]:
    if block.kind == "paragraph" and (key := KEY.match(words := words_of(block.runs))) and key[1]:
        return (int(key[1]), without_start(block.runs, key.end())) if words[key.end() :].strip() else (None, [])
    return block.number, block.runs


def _completes(item: Sequence[Run], block: Block) -> bool:
    """Whether the block is the item's address, or the rest of it."""
    links = [run.link for run in block.runs if run.link and is_web(run.link)]
    own = next((run.link for run in reversed(item[-50:]) if run.link), None)
    if block.kind != "paragraph" or (own and links[:1] != [own]):
        return False
    return bool(own) or ("://" in block.text and (not links or "://" not in words_of(item[-50:])))


def _listing(blocks: Sequence[Block], start: int, end: int, items: list[tuple[int, list[Run]]]) -> Listing | None:
    heading = blocks[start - 1] if start and len(blocks[start - 1].text) < 60 else Block("paragraph")
    entries = [entry_of(runs, number) for number, runs in _unfolded(items)]
    found = SourceList(start, end, entries, heading.text)
    addressed = [entry for entry in entries if entry.links]
    # Gemini's entries end in their addresses, under a heading that is translated. An upload's has none.
    is_headed = heading.text.lower() == "works cited" or heading.level == 4
    fitting = sum(each.access_note() is not None or (is_headed and each.ends_in_address()) for each in addressed)
    is_geminis = 2 * fitting > len(addressed) or (
        not addressed and heading.text == "Works cited" and heading.level == 4
    )
    is_closing = heading.text == ORNAMENT or found.is_named()
    # A report can also end in numbered advice, each item with its citation.
    is_closing = is_closing or (end == len(blocks) and _has_markers(blocks[:start]) and not _has_chips(items))
    if not is_geminis and not (is_closing and (2 * len(addressed) >= len(entries) or heading.text == ORNAMENT)):
        return None
    if is_geminis and not items[0][0] <= 1 and is_headed:
        # Word can number the list on from an earlier one, while the markers stay as they were written.
        found.entries = [replace(entry, keys=[str(slot)]) for slot, entry in enumerate(entries, 1)]
    sources = found.sources()
    sources.engine = "gemini" if is_geminis else None
    is_heading = found.is_named() or (heading.text != ORNAMENT and (is_geminis or heading.kind == "heading"))
    return Listing(start - bool(is_heading and heading.text), end, sources, is_geminis or are_plain(entries))


def _has_markers(blocks: Sequence[Block]) -> bool:
    """Those that need a list, having no address of their own."""
    lines = ([run for run in runs if not is_web(run.link or "")] for b in blocks for runs in (b.runs, *b.cells))
    return any(any(run.is_raised for run in runs) or _MARKER.search(words_of(runs)) for runs in lines)


def _has_chips(items: list[tuple[int, list[Run]]]) -> bool:
    linked = [run for _, runs in items for run in runs if run.link and run.text.strip()]
    return 2 * sum(bool(run.is_raised or _MARKER.fullmatch(run.text.strip())) for run in linked) > len(linked)


def _unfolded(items: list[tuple[int, list[Run]]]) -> list[tuple[int, list[Run]]]:
    """Gemini's print on a phone runs its entries together, so only some of their numbers start a line."""
    if any(run.link for _, runs in items for run in runs):
        return items
    unfolded = []
    for number, runs in items:
        words, done = words_of(runs), 0
        for found in re.finditer(r"\s([0-9]{1,3})\.(?=\s)", words):
            if int(found[1]) == number + 1 and "://" in words[done : found.start()]:
                unfolded.append((number, [Run(words[done : found.start()])]))
                number, done = number + 1, found.end()
        unfolded.append((number, [Run(words[done:])]))
    return unfolded
