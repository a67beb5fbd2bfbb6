"""The user's pages and documents, read as `check` reads a source."""

from pathlib import Path

from citelens import times
from citelens.checking.documents import Document
from citelens.checking.visits import Response
from citelens.errors import InputError
from citelens.native.checking import read_response
from citelens.native.reading import file_bytes


def read_document(path: Path) -> Document:
    """HTML, MHTML, PDF or plain text."""
    try:
        result = read_response(Response("", times.now(), "file", body=file_bytes(path)))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    if result.document is None:
        raise InputError(f"{path}: {result.visit.detail}")
    return result.document
