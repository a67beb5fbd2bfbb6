"""Opening a library's file, and saying in plain words why it can't be used."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from citelens.library import transfer
from citelens.native.library import Library, LibraryError

_PATIENCE = 120  # seconds to wait for another process
_TROUBLES = {
    "SQLITE_FULL": "The disk is full. What was saved before is safe.",
    "SQLITE_IOERR": "The disk could not be read or written; it may be full. What was saved before is safe.",
    "SQLITE_BUSY": f"Another program has held the library for {_PATIENCE} seconds. Try again when it has finished.",
    "SQLITE_READONLY": "The library can't be written: it or its folder is read-only.",
    "SQLITE_CANTOPEN": "The library can't be opened. Check that its folder exists and that you may write to it.",
    "SQLITE_CORRUPT": "The library is damaged. Restore it from a copy or an export.",
    "SQLITE_NOTADB": "The file is not a Citelens library.",
}


@contextmanager
def open_library(path: Path, *, create: bool = False) -> Iterator[Library]:
    _check_file(path, create)
    try:
        with closing(sqlite3.connect(path, timeout=_PATIENCE, isolation_level=None)) as connection:
            yield Library(connection, path)
    except sqlite3.Error as error:
        kind = "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])
        raise LibraryError(_TROUBLES.get(kind, f"The library can't be used: {error}.")) from error


def _check_file(path: Path, create: bool) -> None:
    try:
        if path.is_dir():
            raise LibraryError("That is a folder. A library is one file, such as answers.db.")
        if not path.exists():
            if not create:
                raise LibraryError("There is no library here. `citelens add` makes one.")
            path.parent.mkdir(parents=True, exist_ok=True)
            return
        with path.open("rb") as file:
            start = file.read(100)
    except OSError as error:
        raise LibraryError(f"The library can't be opened: {error.strerror or error}.") from error
    if transfer.is_export(start.decode(errors="replace")):
        raise LibraryError("That is an export. Give it to `citelens add` as an input, with a --library to put it in.")
    # SQLite would take a file of one byte for an empty database, and write over it.
    if start and len(start) < 100:
        raise LibraryError(_TROUBLES["SQLITE_NOTADB"])
