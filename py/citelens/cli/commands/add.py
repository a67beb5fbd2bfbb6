"""The command that fills a library."""

from typing import Annotated, Literal

import typer

from citelens.cli.library import options as shared
from citelens.cli.options import (
    CapturedAt,
    Columns,
    DayFirst,
    Inputs,
    Jobs,
    SheetName,
    Url,
    as_wrong_option,
    choices_of,
)

app = typer.Typer()


@app.command()
def add(
    inputs: Inputs,
    library: shared.LibraryPath,
    project: shared.Projects = None,
    tag: shared.Tags = None,
    url: Url = None,
    captured_at: CapturedAt = None,
    prompt: Annotated[str | None, typer.Option(help="The prompt, if the input does not say.")] = None,
    engine: Annotated[str | None, typer.Option(metavar="NAME", help="The engine, if the input does not say.")] = None,
    redate: Annotated[bool, typer.Option("--redate", help="Give --captured-at to what was added before, too.")] = False,
    rewritten: Annotated[
        Literal["new-run", "corrected", "continued"] | None,
        typer.Option(help="What it means that answers have changed in a file that was added before."),
    ] = None,
    columns: Columns = None,
    sheet: SheetName = None,
    day_first: DayFirst = None,
    jobs: Jobs = 1,
) -> None:
    """Store answers in a library, from anything that extract reads or from a library's export.

    The library is made if it is not there. A file counts once, however often it is added, so run the same command
    again after an interruption or when a folder has grown. Exit codes are those of extract, or 130 after Ctrl-C.
    """
    from citelens.cli.library.add import add_all
    from citelens.cli.library.arriving import Given
    from citelens.library.rewriting import Meaning
    from citelens.native.reading import checked_url
    from citelens.record import times

    if redate and not captured_at:
        raise typer.BadParameter("--redate goes with --captured-at.")
    with as_wrong_option():
        where, when = checked_url(url) if url else None, times.from_iso(captured_at) if captured_at else None
        given = Given(
            where,
            when,
            prompt,
            engine and shared.checked_engine(engine),
            shared.labels_of(project, tag),
            redate,
            choices_of(columns, sheet, day_first),
            Meaning(rewritten) if rewritten else None,
        )
    with shared.opened(library, create=True) as store:
        raise typer.Exit(add_all(inputs, given, store, jobs))
