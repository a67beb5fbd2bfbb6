"""The commands that run a judge by itself."""

from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def judge(
    pairs: Annotated[str, typer.Argument(metavar="PAIRS.jsonl", help="A file; - reads standard input.")],
) -> None:
    """Judge rows {id, claim, source} and print rows {id, verdict, evidence, confidence, reason}.

    A source is a text or a list of sentences. Exit code 1: some row could not be read; the rest were judged.
    """
    from citelens.cli.judge import judge_file

    raise typer.Exit(judge_file(pairs))
