"""What lies among saved answers and is none. Any text can be read as an answer, and would then dilute every share."""

import re
from contextlib import suppress

from citelens.readers.text.errors import is_error_message
from citelens.record import TYPED_FORMS, Answer, Record
from citelens.record.errors import InputError

_DOCUMENT = re.compile(
    r"(?:read[-_ ]?me|lies[-_ ]?mich|lisez[-_ ]?moi|l[eé]eme|licen[cs]e|copying|change[-_]?log|contributing|to[-_]?do"
    r"|notes?|requirements|instructions|prompts|keywords|queries|questions)(?:[-_. ](?:[a-z]{2}|first|dev))?\.\w+",
    re.IGNORECASE,
)
_ONLY_ADDRESSES = re.compile(r"\s*+(?:https?://\S++\s*+)++")
_LEAST_PROMPTS = 3
_LONGEST_NOTE = 200  # characters; a longer cell beside a prompt may be its answer
_NO_SIGN = "Nothing shows it to be an answer: it has {}. If it is one, give --engine."
PROMPT_LIST = "It is a list of prompts, not an answer. `citelens library project --prompts` takes one."


def why_no_answer(record: Record, answer: Answer, file_name: str, *, is_vouched_for: bool) -> str | None:
    """None for an answer. The user vouches for a plain text by naming its engine or its prompt."""
    if any(each.form not in TYPED_FORMS for each in answer.citations):
        return None
    if _is_error(answer):
        return "It is an error message, not an answer."
    if record.origin.kind != "text" or answer.prompt:
        return None
    if _is_prompt_list(answer):
        return PROMPT_LIST
    if _DOCUMENT.fullmatch(file_name):
        return "By its name it is a document, not an answer. Rename it if it is one."
    if _ONLY_ADDRESSES.fullmatch(answer.text):
        return "It is a list of addresses, not an answer."
    if is_vouched_for or answer.engine != "unknown" or answer.gaps:
        return None
    if answer.sources:
        # Any document has links. A list of sources is another matter.
        is_listed = {each.id for each in answer.sources} - {each.source for each in answer.citations}
        return None if is_listed else _NO_SIGN.format("only ordinary links, and no prompt or engine")
    return _NO_SIGN.format("no source, prompt or engine")


def is_prompt_table(content: bytes) -> bool:
    """Whether it has a column of prompts, and beside it nothing that could be an answer or a source."""
    from citelens.readers.tables.headings import roles_in
    from citelens.readers.tables.reader import sheets_of

    with suppress(InputError):
        sheets = sheets_of(content)
        roles = roles_in([heading for sheet in sheets for heading in sheet.headings])
        cells = (str(cell) for sheet in sheets for row in sheet.rows for cell in row.cells.values())
        if "prompt" in roles and not roles & {"answer", "sources", "site", "shown"}:
            return not any(len(cell) > _LONGEST_NOTE or "://" in cell for cell in cells)
    return False


def _is_error(answer: Answer) -> bool:
    text = answer.text.strip()
    if not text:
        return not answer.sources and any(gap.kind == "failed_reply" for gap in answer.gaps)
    return is_error_message(text)


def _is_prompt_list(answer: Answer) -> bool:
    lines = [line for each in answer.text.splitlines() if (line := each.strip())]
    questions = sum(line.endswith(("?", "？", "؟")) for line in lines)
    return not answer.sources and questions >= _LEAST_PROMPTS and 3 * questions >= 2 * len(lines)
