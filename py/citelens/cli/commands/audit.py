"""The command that sets a page beside the pages that an answer cites."""

from enum import StrEnum
from typing import Annotated

import typer

from citelens.cli.options import AllowPrivate, OutputFile, Supply, as_wrong_option

app = typer.Typer()


class AuditOutput(StrEnum):
    TABLE = "table"
    JSON = "json"
    MARKDOWN = "markdown"
    HTML = "html"


@app.command()
def audit(
    page: Annotated[
        str,
        typer.Argument(metavar="URL_OR_FILE", help="Your page: an address, or an HTML, PDF, Markdown or text file."),
    ],
    against: Annotated[
        str,
        typer.Option(metavar="ANSWER", help="A file that extract reads; - reads standard input.", show_default=False),
    ],
    answer: Annotated[
        str | None, typer.Option(metavar="NUMBER", help="Which answer of a thread: its number, from 1, or its id.")
    ] = None,
    prompt: Annotated[str | None, typer.Option(metavar="WORDS", help="The prompt, if the answer lacks it.")] = None,
    output_format: Annotated[
        AuditOutput | None,
        typer.Option("--format", "-f", case_sensitive=False, help="Default: by the --output suffix, else a table."),
    ] = None,
    output: OutputFile = None,
    allow_private: AllowPrivate = False,
    supply: Supply = None,
) -> None:
    """Set your page beside the pages that an answer cites, factor by factor.

    The exit code is 0 whatever the findings, 1 if your page, the answer or every cited page could not be read, and 2
    for a wrong option.
    """
    from citelens.cli.audit import Request, output_name, run_audit
    from citelens.cli.check import supplied_files

    with as_wrong_option():
        files = supplied_files(supply or [])
        name = output_name(output_format and output_format.value, output, [page, against, *map(str, files.values())])
    raise typer.Exit(run_audit(Request(page, against, answer, prompt, allow_private, files), name, output))
