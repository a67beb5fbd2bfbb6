"""The command's arguments as a lazy sequence of things to read, so that memory does not grow with a batch."""

import json
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import BinaryIO, NamedTuple

from citelens.native import tables
from citelens.readers import copied, exports, replies
from citelens.readers.api.wire import looks_like_sse
from citelens.readers.formats import FORMATS
from citelens.readers.intake import MAX_INPUT, is_json
from citelens.readers.json_text import has_rows
from citelens.readers.table_choices import NO_CHOICES, Choices
from citelens.record.errors import InputError

SUFFIXES = frozenset(suffix for each in FORMATS for suffix in each.suffixes)
_OPENS_JSON = re.compile(rb'[\s\xef\xbb\xbf]*(?:\[\s*)?\{\s*"')
# A line of indented JSON, of server-sent events, or of a heading that the readers pass over.
_PART_OF_A_WHOLE = re.compile(
    rb"(?:\xef\xbb\xbf)?[\r\n]*(?:[ \t\]}]|[\[{]\s*$|\[\s*\{|(?:data|event|id|retry)?:|#|//|```|HTTP/)"
)
# Where a browser puts a saved page's images and frames, in each language that Windows and Firefox name it in.
_ASSETS = re.compile(
    r"(.+)[-_. ](?:files?|Dateien|fichiers|archivos|arquivos|ficheiros|bestanden|filer|pliki|soubory|súbory|elemei"
    r"|tiedostot|dosyalar|datoteke|fajlovi|fitxers|fitxategiak|failid|fails|bylos|fișiere|αρχεία|файлы|файли|ファイル)"
)
_MOST_BAD_OPENING_LINES = 20
_MAY_AWAIT = re.compile(rb'"(?:pause_turn|page_token|role|additional_kwargs|kwargs)"')
_MOST_JOINED = 100
_MARKED = 8000  # bytes
_PADDING = b"\x1a\0 \t\r\n"
_LONGEST_SNIFFED_LINE = 20_000_000


class Task(NamedTuple):
    """`content` is None for an input that has already failed, for the reason in `fault`."""

    name: str
    content: Path | bytes | None
    fault: str | None = None
    choices: Choices = NO_CHOICES


class Skipped(NamedTuple):
    """A file of another kind, the folder of a saved page's images and frames, or an export of ours."""

    path: str
    is_assets: bool = False
    is_export: bool = False


class Piped(NamedTuple):
    """A reply that is still streaming into standard input."""

    chunks: Iterable[bytes]
    name: str = "-"


def files(arguments: Iterable[str], output: Path | None, skipped: list[Skipped]) -> Iterator[Path | Task | str]:
    """Each file in turn, "-" for standard input, and a failed task for an argument that gives none.

    What else a folder holds is added to `skipped`.
    """
    for argument in arguments:
        path = Path(argument)
        if argument == "-":
            yield argument
        elif os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises for a name that is too long
            yield from _folder(path, output, skipped)
        elif argument.startswith(("http://", "https://")):
            yield Task(argument, None, "Citelens does not fetch answers. Save the page, or use the extension on it.")
        else:
            yield path


def tasks(source: Path | Task | str, choices: Choices = NO_CHOICES) -> Iterator[Task | Piped]:
    if isinstance(source, Task):
        yield source
    elif isinstance(source, str):
        yield from _opened("-", sys.stdin.buffer, None, choices)
    else:
        try:
            with source.open("rb") as file:
                yield from _opened(str(source), file, source if source.is_file() else None, choices)
        except OSError as error:
            yield Task(str(source), None, f"The file cannot be read: {error.strerror or error}.")


def _folder(folder: Path, output: Path | None, skipped: list[Skipped]) -> Iterator[Path | Task]:
    faults: list[OSError] = []
    found = False
    exported: list[Path] = []
    written = output.resolve() if output else None
    for parent, folders, names in os.walk(folder, onerror=faults.append):
        stems = {Path(name).stem for name in names} if folders else set()
        assets = {name for name in folders if (page := _ASSETS.fullmatch(name)) and page[1] in stems}
        skipped += (Skipped(os.path.join(parent, name), is_assets=True) for name in sorted(assets))  # noqa: PTH118
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name not in assets)
        for name in sorted(names):
            path = Path(parent, name)
            if name.startswith(".") or path.resolve() == written:
                continue
            if path.suffix.lower() not in SUFFIXES or _is_list(path):
                skipped.append(Skipped(str(path)))
            elif _is_result(path):
                exported.append(path)
            else:
                found = True
                yield path
    # Beside the answers that they were made from, exports would count each of them again.
    skipped += (Skipped(str(path), is_export=True) for path in exported if found)
    yield from () if found else exported
    for fault in faults:
        yield Task(str(fault.filename), None, f"The folder cannot be read: {fault.strerror}.")
    if not found and not faults and not exported:
        yield Task(str(folder), None, f"The folder holds no file that ends in {', '.join(sorted(SUFFIXES))}.")


def start_of(path: Path) -> str:
    """As Citelens writes, in UTF-8. Empty if it can't be read."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(_MARKED).decode("utf-8-sig", "replace")
    return ""


def _is_list(path: Path) -> bool:
    """Of addresses, as is often kept beside the answers. Of a long file, the reader tells."""
    start = start_of(path) if path.suffix.lower() == ".txt" else ""
    return 0 < len(start.encode()) < _MARKED // 2 and copied.bare_list(start) is not None


def _is_result(path: Path) -> bool:
    """An earlier run's export, or the file that the shell sends this run's to."""
    start = start_of(path)
    with suppress(OSError, ValueError):
        if not start:
            return os.path.samestat(path.stat(), os.fstat(sys.stdout.fileno()))
    return exports.is_own(start) and not start.startswith("[citelens]")  # its Markdown is whole answers


def _opened(name: str, file: BinaryIO, path: Path | None, choices: Choices) -> Iterator[Task | Piped]:
    """`path` is None for a pipe, which can be read only once."""
    head = _first_line(file)
    text = head.decode(errors="replace").lstrip("\ufeff")
    value = _object(text)
    if path is None and (
        text.lstrip().startswith(("event:", "data:", ":")) or (value and replies.is_stream_event(value))
    ):
        yield from _piped(name, head, file, sure=bool(value))
        return
    read, is_lines = [head], False
    if value and not replies.is_stream_event(value) and not exports.LIBRARY.opens(text):
        read.append(_first_line(file))
        is_lines = bool(read[-1].strip())
    elif value is None and (_OPENS_JSON.match(head) or name.lower().endswith((".jsonl", ".ndjson"))):
        is_lines = _whole_lines_follow(read, file)
    if is_lines:
        is_table = has_rows((_object(each.decode(errors="replace").lstrip("\ufeff")) for each in read), choices)
    else:
        read += (file.read(tables.SNIFFED), file.readline(tables.SNIFFED))
        is_table = tables.is_table(b"".join(read), path)
    if is_table:
        yield from _rows(name, b"".join(read), file, choices, can_seek=path is not None)
    elif is_lines:
        lines = chain(*(each.splitlines() for each in read), file)
        yield from _joined(
            _line(f"{name}:{number}", line) for number, line in enumerate(lines, 1) if line.strip(_PADDING)
        )
    else:
        yield Task(name, path or b"".join(read) + file.read(MAX_INPUT + 1), choices=choices)


def _rows(name: str, start: bytes, file: BinaryIO, choices: Choices, *, can_seek: bool) -> Iterator[Task]:
    """A task for each answer of a table, named by its first row."""
    try:
        for part in tables.parts_in(file, choices) if can_seek else tables.piped_parts(start, file, choices):
            yield Task(f"{name}:{part.place}", part.group, part.fault)
    except InputError as error:
        yield Task(name, None, str(error))


def _whole_lines_follow(read: list[bytes], file: BinaryIO) -> bool:
    """Whether these are JSON Lines that open badly. Two whole objects in a row show it. `read` gets what was read."""
    was_whole = False
    while len(read) <= _MOST_BAD_OPENING_LINES + 1 and read[-1].endswith(b"\n"):
        if _PART_OF_A_WHOLE.match(read[-1]):
            break
        read.append(_first_line(file))
        value = _object(read[-1].decode(errors="replace"))
        is_whole = bool(value) and not replies.is_stream_event(value)
        if was_whole and is_whole:
            return True
        was_whole = is_whole
    return False


def _line(name: str, line: bytes) -> Task:
    """A script's message amid JSON Lines would be read as copied text, and count as an answer that cites nothing."""
    return Task(name, line) if _OPENS_JSON.match(line) else Task(name, None, "The line is not a JSON object.")


def _joined(lines: Iterable[Task]) -> Iterator[Task]:
    """A prompt or a paused reply goes with the line that follows it."""
    name, held = "", list[bytes]()
    for line in lines:
        content = line.content if isinstance(line.content, bytes) else b""
        value = (
            _object(content.decode(errors="replace").lstrip("\ufeff")) if held or _MAY_AWAIT.search(content) else None
        )
        if value:
            name = name if held else line.name
            held.append(content)
        if held and not (value and replies.awaits_more(value) and len(held) < _MOST_JOINED):
            yield Task(name, b"\n".join(held))
            held = []
        if not value:
            yield line
    if held:
        yield Task(name, b"\n".join(held))


def _piped(name: str, head: bytes, file: BinaryIO, *, sure: bool) -> Iterator[Task | Piped]:
    for _ in range(20):
        if sure or looks_like_sse(head.decode(errors="replace")):
            yield Piped(chain([head], file))
            return
        head += file.readline(_LONGEST_SNIFFED_LINE)
    yield Task(name, head + file.read(MAX_INPUT + 1))


def _first_line(file: BinaryIO) -> bytes:
    """Up to the end of the next line that is not blank."""
    lines = [file.readline(_LONGEST_SNIFFED_LINE)]
    while lines[-1].isspace() and len(lines) < 1000:
        lines.append(file.readline(_LONGEST_SNIFFED_LINE))
    return b"".join(lines)


def _object(line: str) -> dict[str, object] | None:
    try:
        value = json.loads(line) if is_json(line) else None
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None
