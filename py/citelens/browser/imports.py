"""The calls for a file that is given to the library: its own export, or anything that the panel reads."""

import codecs
import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Literal, TypedDict

from citelens.browser.calls import Payload, call
from citelens.browser.library import Incoming, incoming_of
from citelens.browser.readings import SavedPage, saved_page
from citelens.browser.stored import contents_in, whole_in
from citelens.library import observations, rewriting, transfer
from citelens.library.metrics import facts
from citelens.library.non_answers import why_no_answer
from citelens.readers.decoding import encoding_of
from citelens.readers.gaps import describe_gap
from citelens.readers.intake import Html, read_records
from citelens.readers.table_choices import QuestionError
from citelens.record import times
from citelens.views.table_form import TableForm, choices_in, form_of

if TYPE_CHECKING:
    from citelens.library.rows import Row

_QUOTED = 100  # characters


class Arrivals(TypedDict):
    kind: Literal["arrivals"]
    incoming: list[Incoming]
    leftOut: list[str]
    isTable: bool


class Corrections(TypedDict):
    rows: "list[Row]"
    replaced: list[str]
    remark: str | None


@call("imports.encoding")
def export_encoding(start: Payload) -> str | None:
    """For the first bytes of a library's export, their encoding as TextDecoder names it. Null for any other file."""
    data = start if isinstance(start, bytes) else start.encode(errors="replace")
    encoding = encoding_of(data, "utf-8")
    if not encoding or not transfer.is_export(data.decode(encoding, "replace")):
        return None
    # Python's name leaves the order of the bytes to their mark.
    encoding = "utf-16-be" if data.startswith(codecs.BOM_UTF16_BE) else encoding
    return {"utf-16": "utf-16le", "utf-16-le": "utf-16le", "utf-16-be": "utf-16be"}.get(encoding, "utf-8")


@call("imports.read")
def read(data: Payload, *, name: str, said: Mapping[str, str] | None = None) -> Arrivals | SavedPage | TableForm:
    """A table's columns are shown before anything is stored. `said` is what came back from that form."""
    try:
        found = read_records(data, choices=choices_in(said or {}, review=said is None))
    except QuestionError as error:
        return form_of(error, said or {})
    if isinstance(found, Html):
        return saved_page(found)
    kept: list[observations.Observation] = []
    left_out: list[str] = []
    for record in found:
        reasons = [why_no_answer(record, each, name, is_vouched_for=False) for each in record.answers]
        answers = tuple(each for each, reason in zip(record.answers, reasons, strict=True) if not reason)
        kept += observations.observe(replace(record, answers=answers), observations.Labels(), times.now())
        # What follows a reason's first sentence is advice for the command line.
        left_out += (f"{reason.partition('. ')[0].rstrip('.')}." for reason in reasons if reason)
        left_out += map(describe_gap, record.gaps)
    is_table = any(each.origin.columns for each in found)
    return {"kind": "arrivals", "incoming": incoming_of(kept), "leftOut": left_out, "isTable": is_table}


@call("imports.suspects")
def suspects(contents: Payload, *, kept: Sequence[str], added: Sequence[str]) -> list[str]:
    """After a table of which some rows were there: the observations that `corrections` needs, if any."""
    change = rewriting.change_by_table(contents_in(contents).facts, set(kept), set(added))
    return [each.id for each in (*change.gone, *change.new)] if change.gone else []


@call("imports.corrections")
def corrections(stored: Payload, *, kept: int, added: Sequence[str], confirmed: bool = False) -> Corrections:
    """A few edited rows take the place of their earlier versions. Once the user has `confirmed` it, all do."""
    from citelens.library.rows import row_of

    found = {each.id: each for each in whole_in(json.loads(stored))}
    change = rewriting.change_by_table(facts.from_json(row_of(x).facts for x in found.values()), set(), set(added))
    pairs = rewriting.Rewriting(change, found.get).corrections()
    edits = [each for each in pairs if each.is_edit and each.old.record.origin.columns]
    sure = [each for each in edits if confirmed or (each.is_surely_corrected() and len(edits) <= kept)]
    doubted = [each.new.answer.prompt for each in edits if not confirmed and each not in sure]
    first = f"the answer to “{doubted[0][:_QUOTED]}”" if doubted and doubted[0] else "one answer"
    remark = (
        f"Nearly the same as before: {first}{f' and {len(doubted) - 1:,} more' * (len(doubted) > 1)}. "
        "A second run counts beside the first, but a correction should replace it."
    )
    return {
        "rows": [row_of(version) for each in sure for version in (each.old, each.corrected(states_date=False))],
        "replaced": [each.old.id for each in sure],
        "remark": remark if doubted else None,
    }
