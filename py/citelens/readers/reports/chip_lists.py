"""ChatGPT's closing list has no heading: each source is its chips' numbers and its title, then its address."""

import re
from collections.abc import Iterator, Sequence

from citelens.addresses.written import is_web
from citelens.readers.references import Reference
from citelens.readers.reports.document import Block, Run
from citelens.readers.reports.prose import Prose, line_of
from citelens.readers.text.sources import Sources, reference

KEY = re.compile(r"\s*+(?:\[\^?([0-9]{1,3})\]:?|([0-9]{1,3})(?![0-9]))")
_PRINTED_PART = re.compile(r"\s*+(?![A-Z][a-z]*+\b\s*$)[!-~]*+\s*+")
_ADDRESS = re.compile(r"[a-z]{3,10}://\S")


def find_chip_list(blocks: Sequence[Block]) -> tuple[int, int, Sources] | None:
    """Where it starts and ends, and its sources."""
    parts = [(index, part) for index, block in enumerate(blocks) for part in _parts(block)]
    found = _chip_list([part for _, part in parts])
    if not found or (found[0] and parts[found[0] - 1][0] == parts[found[0]][0]):
        return None
    return parts[found[0]][0], parts[found[1] - 1][0] + 1, found[2]


def _parts(block: Block) -> Iterator[Block]:
    """A print can run the list's paragraphs together. An address opens one, and so does a chip after that."""
    runs = [run for cell in block.cells for run in (*cell, Run(" "))] or block.runs  # a print's wide gaps
    start = 0
    address: Run | None = None
    for index, run in enumerate(runs):
        is_address = (run.link or runs[index - 1].text == "\n") and _ADDRESS.match(run.text.lstrip())
        is_chip = (
            address and (run.is_raised or run.link not in (None, address.link)) and KEY.fullmatch(run.text.strip())
        )
        if is_address or is_chip:
            if any(each.text.strip() for each in runs[start:index]):
                yield Block("paragraph", runs[start:index])
            start, address = index, run if is_address else None
    yield Block("paragraph", runs[start:])


def _chip_list(blocks: Sequence[Block]) -> tuple[int, int, Sources] | None:
    last = None
    at = 0
    while at < len(blocks):
        start, sources, keys = at, Sources(engine="chatgpt"), []
        while item := _chip_item(blocks, at):
            numbers, source, at = item
            sources.others.append(source)
            keys += numbers
            # A linked chip names its own address, so a bare number like it is the model's.
            for number, link in numbers:
                if not (link and is_web(link)):
                    sources.enter(str(number), [source])
        if keys and (len(keys) > 1 or keys[0][1]) and keys[0][0] == min(number for number, _ in keys):
            is_linked = any(link and "://" in link for _, link in keys)  # a footnote links within the file
            if is_linked or len(keys) > len(sources.others):
                last = start, at, sources
        at = max(at, start + 1)
    return last


def _chip_item(blocks: Sequence[Block], at: int) -> tuple[list[tuple[int, str | None]], Reference, int] | None:
    """Its numbers with their links, its source, and where the next one starts."""
    numbers: list[tuple[int, str | None]] = []
    title = ""
    for index in range(at, min(at + 8, len(blocks))):
        block = blocks[index]
        if index == at and not KEY.match(block.text):
            return None
        prose = line_of(block.runs)
        is_address = _ADDRESS.match(prose.text) and (title or not _opens_with_address(blocks, index + 1))
        if numbers and is_address:
            end, link = index + 1, prose.links[0].url if prose.links else None
            while end < len(blocks) and blocks[end].runs and all(_is_part(run, link) for run in blocks[end].runs):
                end += 1
            printed = "".join(each.text for each in blocks[index:end]).replace(" ", "")
            return numbers, _chip_source(link or printed, title), end
        done = 0
        links = {link.start: link.url for link in prose.links}
        while not title and (key := KEY.match(prose.text, done)):
            start = key.end() - len(key[0].lstrip())
            if not (key[1] or start in links or any(low <= start < high for low, high in prose.raised[:9])):
                break
            numbers.append((int(key[1] or key[2]), links.get(start)))
            done = key.end()
        if not numbers or (title and _opens_with_chip(prose)):
            return None
        title = f"{title} {prose.text[done:]}".strip()
    return None


def _opens_with_chip(prose: Prose) -> bool:
    starts = [link.start for link in prose.links if link.marker] + [start for start, _ in prose.raised]
    return 0 in starts and bool(KEY.match(prose.text))


def _opens_with_address(blocks: Sequence[Block], index: int) -> bool:
    return index < len(blocks) and bool(_ADDRESS.match(blocks[index].text))


def _is_part(run: Run, link: str | None) -> bool:
    """Of an address that wraps."""
    if link is None and not _PRINTED_PART.fullmatch(run.text):
        return False
    return not run.text.strip() or (run.link == link and not run.is_raised and not KEY.fullmatch(run.text))


def _chip_source(address: str, title: str) -> Reference:
    named = None if _ADDRESS.match(title) else title or None
    return (
        reference(address, title=named)
        if is_web(address)
        else Reference(title=named, file_id=address.partition("#")[0])
    )
