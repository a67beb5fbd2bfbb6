"""The options that the library's commands share."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from citelens.cli.options import as_failure, as_wrong_option
from citelens.native.terminal import printable
from citelens.record.errors import InputError

if TYPE_CHECKING:
    from citelens.library.metrics.selection import Selection
    from citelens.library.observations import Labels
    from citelens.native.library import Library


class OriginKind(StrEnum):
    PAGE = "page"
    TEXT = "text"
    API = "api"


class Period(StrEnum):
    DAY = "day"
    WEEK = "week"
    MONTH = "month"


class Listing(StrEnum):
    TABLE = "table"
    JSONL = "jsonl"


LibraryPath = Annotated[
    Path, typer.Option("--library", "-l", envvar="CITELENS_LIBRARY", metavar="PATH", help="The library's file.")
]
Engines = Annotated[
    list[str] | None, typer.Option("--engine", metavar="NAME", help="Only this engine. Can be repeated.")
]
Origin = Annotated[OriginKind | None, typer.Option(help="Only pages, copied text or API replies.")]
InProject = Annotated[str | None, typer.Option("--project", metavar="NAME", help="Only this project.")]
WithTag = Annotated[str | None, typer.Option("--tag", metavar="NAME", help="Only answers with this tag.")]
Since = Annotated[str | None, typer.Option(metavar="DAY", help="The first day, as 2026-12-01, in UTC.")]
Until = Annotated[str | None, typer.Option(metavar="DAY", help="The last day.")]
Links = Annotated[bool, typer.Option("--links", help="Count ordinary links as citations.")]
Projects = Annotated[list[str] | None, typer.Option("--project", metavar="NAME", help="A project. Can be repeated.")]
Tags = Annotated[list[str] | None, typer.Option("--tag", metavar="NAME", help="A tag. Can be repeated.")]
Own = Annotated[list[str] | None, typer.Option(metavar="SITE", help="One of your own sites. Can be repeated.")]
Rivals = Annotated[list[str] | None, typer.Option("--rival", metavar="SITE", help="A rival's site. Can be repeated.")]
Ids = Annotated[
    list[str], typer.Argument(metavar="ID...", help="As `list` shows them; - reads them from standard input.")
]
ListFormat = Annotated[Listing, typer.Option("--format", "-f", case_sensitive=False)]


@contextmanager
def opened(path: Path, output: Path | None = None, *, create: bool = False) -> Iterator[Library]:
    from citelens.cli.overwriting import refuse_to_replace
    from citelens.native.library_file import open_library

    with as_wrong_option():
        refuse_to_replace(output, ())
    if output and output.exists() and path.exists() and output.samefile(path):
        raise typer.BadParameter(printable(f"{output} is the library, and writing to it would destroy it."))
    try:
        with as_failure(path), open_library(path, create=create) as library:
            try:
                yield library
            finally:
                for name, cause in library.damaged.items():
                    print(printable(f"citelens: {path}: {name} is damaged, and was left out. {cause}"), file=sys.stderr)
        if library.damaged:
            raise typer.Exit(1)
    except BrokenPipeError:
        raise
    except OSError as error:
        print(printable(f"citelens: {output or path}: It cannot be written: {error.strerror}."), file=sys.stderr)
        raise typer.Exit(1) from None


def spare_inputs(library: Library, output: Path | None) -> None:
    from citelens.native.library_inputs import was_added

    if output and was_added(library, str(output)):
        raise typer.BadParameter(printable(f"{output} holds answers that were added. Writing to it would destroy it."))


def selected(cites: str | None = None, **filters: object) -> Selection:
    from citelens.library.metrics.selection import selection_from, subject_named
    from citelens.library.observations import label

    with as_wrong_option():
        subject = subject_named(cites) if cites else None
        if cites and subject is None:
            raise InputError(f"{cites!r} is neither a site, such as example.com, nor a page's address.")
        names = {key: label(str(filters[key])) for key in ("project", "tag") if filters.get(key)}
        return selection_from({**filters, **names, **(subject.to_dict() if subject else {})})


def labels_of(projects: list[str] | None, tags: list[str] | None) -> Labels:
    from citelens.library.observations import Labels

    with as_wrong_option():
        return Labels.of(projects, tags)


def checked_engine(name: str) -> str:
    from citelens.record.names import ENGINE_NAMES

    if name not in ENGINE_NAMES:
        raise typer.BadParameter(printable(f"{name!r} is not an engine. Choose from {', '.join(ENGINE_NAMES)}."))
    return name
