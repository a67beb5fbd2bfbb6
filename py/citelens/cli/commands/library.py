"""The commands that look after a library."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from citelens.cli.library import options as shared
from citelens.cli.options import Format, OutputFile, as_failure, as_wrong_option
from citelens.record.errors import InputError

app = typer.Typer()
_library = typer.Typer(no_args_is_help=True, help="Search, label, sample, delete and export a library's answers.")
app.add_typer(_library, name="library")


class AnswerListing(StrEnum):
    TABLE = "table"
    JSONL = "jsonl"
    IDS = "ids"


class Role(StrEnum):
    CITED = "cited"
    FIRST = "first"
    RETRIEVED = "retrieved"
    SEEN = "seen"
    CHECKED = "checked"


class BrandRole(StrEnum):
    MENTIONED = "mentioned"
    FIRST = "first"
    UNCITED = "uncited"
    UNMENTIONED = "unmentioned"
    UNCAPITALISED = "uncapitalised"


class Trait(StrEnum):
    CITATIONS = "citations"
    HIDDEN = "hidden"
    NO_SITE = "no_site"
    NO_PAGE = "no_page"
    INCOMPLETE = "incomplete"
    NO_DATE = "no_date"
    NO_PROMPT = "no_prompt"
    VERDICTS = "verdicts"
    UNCHECKED = "unchecked"
    ORGANIC = "organic"
    NO_ANSWER = "no_answer"


class Verdict(StrEnum):
    SUPPORTED = "supported"
    PARTIAL = "partial"
    CONFLICT = "conflict"
    NOT_FOUND = "not_found"
    UNCLEAR = "unclear"
    UNREADABLE = "unreadable"


class ExportFormat(StrEnum):
    JSONL = "jsonl"
    PARQUET = "parquet"


@_library.command("list")
def list_answers(
    library: shared.LibraryPath,
    search: Annotated[
        str | None, typer.Argument(help='Words or "a phrase" in the prompt, text, sources or labels.')
    ] = None,
    cites: Annotated[str | None, typer.Option(metavar="SITE_OR_PAGE", help="Only answers that cite it.")] = None,
    role: Annotated[
        Role, typer.Option(help="With --cites: it is cited, first, only retrieved, either (seen), or checked.")
    ] = Role.CITED,
    brand: Annotated[str | None, typer.Option(metavar="NAME", help="Only answers that mention this brand.")] = None,
    brand_role: Annotated[
        BrandRole,
        typer.Option(help="With --brand: it is first, its site uncited, or only its site cited (unmentioned)."),
    ] = BrandRole.MENTIONED,
    kind: Annotated[str | None, typer.Option(help="Only answers that cite this kind of source, such as forum.")] = None,
    owner: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only answers that cite this owner's sites.")
    ] = None,
    having: Annotated[Trait | None, typer.Option(help="Only answers with this trait.")] = None,
    verdict: Annotated[Verdict | None, typer.Option(help="Only answers with a citation of this verdict.")] = None,
    prompt: Annotated[str | None, typer.Option(help="Only answers to this prompt.")] = None,
    query: Annotated[str | None, typer.Option(help="Only answers for which the engine ran this search.")] = None,
    engine: shared.Engines = None,
    origin: shared.Origin = None,
    project: shared.InProject = None,
    tag: shared.WithTag = None,
    since: shared.Since = None,
    until: shared.Until = None,
    links: shared.Links = False,
    top: Annotated[int | None, typer.Option(min=0, help="How many; 0 for all. Default: 50 in a table.")] = None,
    output_format: Annotated[AnswerListing, typer.Option("--format", "-f", case_sensitive=False)] = AnswerListing.TABLE,
) -> None:
    """List or search the answers, the latest first."""
    from citelens.cli.library import keeping
    from citelens.library.metrics.names import prompt_key
    from citelens.library.metrics.selection import query_key

    if role != Role.CITED and not cites:
        raise typer.BadParameter("--role goes with --cites.")
    if brand_role != BrandRole.MENTIONED and not brand:
        raise typer.BadParameter("--brand-role goes with --brand.")
    filters = {"engines": engine, "origin": origin, "project": project, "tag": tag, "since": since, "until": until}
    asked = {"prompt": prompt and prompt_key(prompt), "query": query and query_key(query)}
    asked |= {"brand": brand, "brand_role": brand_role, "kind": kind, "owner": owner}
    selection = shared.selected(cites, role=role, having=having, verdict=verdict, links=links, **filters, **asked)
    with shared.opened(library) as store:
        keeping.list_answers(store, selection, search, top, output_format)


@_library.command()
def show(ids: shared.Ids, library: shared.LibraryPath, output_format: Format = None, output: OutputFile = None) -> None:
    """Show answers with their sources, in any format of extract."""
    from citelens.cli.library import keeping
    from citelens.cli.output import format_of

    with as_wrong_option():
        name = output_format.value if output_format else format_of(output)
    with shared.opened(library, output) as store:
        keeping.show(store, keeping.known_ids(store, ids), name, output)


@_library.command()
def claims(
    library: shared.LibraryPath,
    cited: Annotated[
        str | None, typer.Argument(metavar="[SITE_OR_PAGE]", help="As example.com, or a page's address.")
    ] = None,
    brand: Annotated[str | None, typer.Option(metavar="NAME", help="The claims that name this brand instead.")] = None,
    engine: shared.Engines = None,
    project: shared.InProject = None,
    tag: shared.WithTag = None,
    since: shared.Since = None,
    until: shared.Until = None,
    output_format: shared.ListFormat = shared.Listing.TABLE,
) -> None:
    """List every claim that a site or a page was cited for, or that names a brand."""
    from citelens.cli.library import keeping

    if bool(cited) == bool(brand):
        raise typer.BadParameter("Give a site or a page, or --brand.")
    selection = shared.selected(cited, brand=brand, engines=engine, project=project, tag=tag, since=since, until=until)
    with shared.opened(library) as store:
        keeping.list_claims(store, selection, output_format)


@_library.command()
def label(
    ids: shared.Ids,
    library: shared.LibraryPath,
    project: shared.Projects = None,
    tag: shared.Tags = None,
    remove: Annotated[bool, typer.Option("--remove", help="Take these off instead.")] = False,
) -> None:
    """Put answers in projects and give them tags."""
    from citelens.cli.library import keeping
    from citelens.text.plain import plural

    labels, none = shared.labels_of(project, tag), shared.labels_of(None, None)
    if labels == none:
        raise typer.BadParameter("Give a --project or a --tag.")
    with shared.opened(library) as store:
        known = keeping.known_ids(store, ids)
        changed = store.relabel(known, *((none, labels) if remove else (labels, none)))
        if remove and known and not changed:
            raise InputError("None of these answers has that project or tag, so nothing was removed.")
        rest = f" {len(known) - changed:,} {'did not have it' if remove else 'had it already'}."
        print(f"{plural(changed, 'answer')} labelled.{rest * (changed < len(known))}")


@_library.command()
def redate(
    ids: shared.Ids,
    library: shared.LibraryPath,
    to: Annotated[str, typer.Option(metavar="TIME", help="The right date, as 2026-12-01 or 2026-12-01T09:30Z.")],
) -> None:
    """Correct the date of answers."""
    from citelens.cli.library import keeping
    from citelens.record import times
    from citelens.text.plain import plural

    with as_wrong_option():
        when = times.from_iso(to)
    with shared.opened(library) as store:
        print(f"{plural(store.redate(keeping.known_ids(store, ids), when), 'answer')} redated.")


@_library.command()
def delete(
    library: shared.LibraryPath,
    ids: Annotated[
        list[str] | None, typer.Argument(metavar="[ID]...", help="- reads them from standard input.")
    ] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Erase all answers, projects and samples for good.")
    ] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask before --all.")] = False,
) -> None:
    """Move answers to the bin, from which `undo` brings them back."""
    from citelens.cli.library import keeping
    from citelens.text.plain import plural

    if bool(ids) == everything:
        raise typer.BadParameter("Give the answers' ids, or --all.")
    with shared.opened(library) as store:
        if everything:
            if not yes:
                answers = plural(store.count(), "answer")
                typer.confirm(f"Erase {answers} and all projects and samples, with no undo?", abort=True)
            store.erase()
            print("The library is empty.")
        elif known := keeping.known_ids(store, ids or []):
            store.delete(known)
            print(f"{plural(len(known), 'answer')} deleted. `citelens library undo` restores from the bin.")
        else:
            print("Nothing was deleted.")


@_library.command()
def undo(
    library: shared.LibraryPath,
    ids: Annotated[list[str] | None, typer.Argument(metavar="[ID]...", help="As `bin` shows them.")] = None,
) -> None:
    """Bring answers back from the bin: these, or else those of the last deletion that is still in it."""
    from citelens.cli.library import keeping
    from citelens.text.plain import plural

    with shared.opened(library) as store:
        count = store.restore(keeping.given_ids(ids) if ids else None)
        print(f"{plural(count, 'answer')} restored." if count else "There is no deletion to undo.")


@_library.command("bin")
def list_bin(
    library: shared.LibraryPath,
    empty: Annotated[bool, typer.Option("--empty", help="Erase what is in it for good.")] = False,
    output_format: Annotated[AnswerListing, typer.Option("--format", "-f", case_sensitive=False)] = AnswerListing.TABLE,
) -> None:
    """List the deleted answers, the last deleted first. They stay until the bin is emptied."""
    from citelens.cli.library import keeping
    from citelens.text.plain import plural

    with shared.opened(library) as store:
        if empty:
            print(f"{plural(store.empty_bin(), 'answer')} erased.")
        else:
            keeping.list_bin(store, output_format)


@_library.command()
def project(
    library: shared.LibraryPath,
    name: Annotated[str, typer.Argument(help="Without one, the whole library.", show_default=False)] = "",
    prompts: Annotated[Path | None, typer.Option(metavar="FILE", help="A text file or a table of prompts.")] = None,
    engine: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="An engine to put them to. Can be repeated.")
    ] = None,
    own: shared.Own = None,
    rival: shared.Rivals = None,
    brand: Annotated[
        list[str] | None, typer.Option(metavar="NAME=ALIAS,ALIAS", help="Add a brand to look for. Can be repeated.")
    ] = None,
    own_brand: Annotated[
        list[str] | None, typer.Option(metavar="NAME=ALIAS,ALIAS", help="The same, for a brand of your own.")
    ] = None,
    sites: Annotated[Path | None, typer.Option(metavar="FILE", help="A table of site, owner and kind.")] = None,
    agency: Annotated[str | None, typer.Option(metavar="NAME", help="Who the report is from.")] = None,
    period: Annotated[shared.Period | None, typer.Option(help="How often the prompts are asked.")] = None,
    day: Annotated[str | None, typer.Option(metavar="DAY", help="Show this day's period. Default: today's.")] = None,
    output_format: shared.ListFormat = shared.Listing.TABLE,
) -> None:
    """Show which of a project's prompts are captured this period. Each option replaces that setting.

    Brands are added instead. --own "", --rival "" or --brand "" clears that list. In jsonl, each prompt and engine has
    the address that asks it.
    """
    from citelens.cli.library import keeping
    from citelens.library.brands import brand_named
    from citelens.library.metrics.periods import checked_day
    from citelens.library.projects import project_from
    from citelens.library.prompt_lists import read_prompts
    from citelens.library.site_list import read_site_list
    from citelens.native.reading import file_bytes
    from citelens.native.terminal import printable

    engines = [shared.checked_engine(each) for each in engine or ()]
    given: dict[str, object] = {"engines": engines, "own": own, "rivals": rival, "period": period and period.value}
    if prompts:
        with as_failure(prompts):
            listed = read_prompts(file_bytes(prompts), prompts.name)
        given["prompts"] = listed.prompts
        typer.echo(printable(f"Took {listed.taken}."), err=True)
    changes = {key: value for key, value in given.items() if value}
    changes |= {} if agency is None else {"agency": agency}
    if sites:
        with as_failure(sites):
            changes["sites"] = read_site_list(file_bytes(sites))
    with as_wrong_option():
        name, day = project_from({**changes, "name": name}).name, day and checked_day(day)
        named = [(each, False) for each in brand or ()] + [(each, True) for each in own_brand or ()]
        if named:
            changes["brands"] = [brand_named(text, is_own=is_own) if text else None for text, is_own in named]
    with shared.opened(library, create=bool(changes)) as store:
        keeping.set_up_project(store, name, changes, day, output_format == shared.Listing.JSONL)


@_library.command()
def sample(
    library: shared.LibraryPath,
    size: Annotated[
        int | None, typer.Option(min=1, help="How many citations to label, up to 2,000. Default: 100 at first.")
    ] = None,
    seed: Annotated[int | None, typer.Option(min=0, help="For the first draw. Default: 1.")] = None,
    redraw: Annotated[
        bool, typer.Option("--redraw", help="Take in what was added or checked since. Labels are kept.")
    ] = False,
    labels: Annotated[
        bool, typer.Option("--labels", help="Print the labels and their verdicts as JSON Lines.")
    ] = False,
    remove: Annotated[bool, typer.Option("--delete", help="Delete the sample and its labels.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask before --delete.")] = False,
    engine: shared.Engines = None,
    origin: shared.Origin = None,
    project: shared.InProject = None,
    tag: shared.WithTag = None,
    since: shared.Since = None,
    until: shared.Until = None,
    links: shared.Links = False,
) -> None:
    """Label a random sample of checked citations without seeing their verdicts, for a corrected rate.

    Run it again to go on. `report` with the same filters shows the result.
    """
    from citelens.cli.library import sampling

    if labels + remove + bool(size or redraw or seed is not None) > 1:
        raise typer.BadParameter("--labels and --delete each go with the filters alone.")
    selection = shared.selected(
        engines=engine, origin=origin, project=project, tag=tag, since=since, until=until, links=links
    )
    with shared.opened(library) as store:
        if labels:
            sampling.list_labels(store, selection)
        elif remove:
            sampling.delete_sample(store, selection, is_sure=yes)
        else:
            sampling.label_sample(store, sampling.Asked(selection, size, seed, redraw))


@_library.command()
def export(
    library: shared.LibraryPath,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="A file, or for Parquet a folder.")] = None,
    output_format: Annotated[ExportFormat, typer.Option("--format", "-f", case_sensitive=False)] = ExportFormat.JSONL,
    engine: shared.Engines = None,
    project: shared.InProject = None,
    tag: shared.WithTag = None,
    since: shared.Since = None,
    until: shared.Until = None,
) -> None:
    """Write the one file that `add` and the extension import, or Parquet tables."""
    from citelens.cli.library import keeping

    name = ExportFormat.PARQUET if output and output.suffix.lower() == ".parquet" else output_format
    if name == ExportFormat.PARQUET and not output:
        raise typer.BadParameter("Parquet needs a folder to write its tables to: --output FOLDER.")
    if name == ExportFormat.JSONL and output and output.suffix.lower() in (".csv", ".tsv", ".html", ".md", ".xlsx"):
        raise typer.BadParameter(
            "An export is a .jsonl file. `citelens report` and `library show` write other formats."
        )
    selection = shared.selected(engines=engine, project=project, tag=tag, since=since, until=until)
    with shared.opened(library, output) as store:
        shared.spare_inputs(store, output)
        keeping.export(store, selection, output, name)


@_library.command()
def failures(library: shared.LibraryPath, output_format: shared.ListFormat = shared.Listing.TABLE) -> None:
    """List the inputs that `add` could not read, found no answer in, or skipped."""
    from citelens.cli.library import keeping

    with shared.opened(library) as store:
        keeping.list_failures(store, output_format)
