"""The tables of a library's file, and how an earlier version's become them."""

import sqlite3

VERSION = 3
GONE = "gone"  # in place of an input's settings, once its file has been seen without it
CORRECTED = 0  # in place of its number, once another file has corrected it
TABLES = {
    # The checksum lets an export vouch for a row without reading it.
    "observations": "(id TEXT PRIMARY KEY, words TEXT NOT NULL, observation TEXT NOT NULL, checksum INTEGER)",
    "facts": "(id TEXT PRIMARY KEY, facts TEXT NOT NULL)",
    "keys": "(key TEXT, turn INTEGER, id TEXT, PRIMARY KEY (key, turn, id)) WITHOUT ROWID",
    "projects": "(name TEXT PRIMARY KEY, project TEXT NOT NULL)",
    "samples": "(name TEXT PRIMARY KEY, sample TEXT NOT NULL)",
    "bin": "(id TEXT NOT NULL, deletion INTEGER NOT NULL, observation TEXT NOT NULL)",
    "files": "(file TEXT PRIMARY KEY, path BLOB NOT NULL, stamp TEXT)",
    "inputs": """(digest TEXT, file TEXT, place INTEGER, id TEXT NOT NULL, day TEXT, states_date INTEGER,
        twins TEXT, number INTEGER, settings TEXT, PRIMARY KEY (digest, file, place)) WITHOUT ROWID""",
    # The observations whose input is not known: those of an earlier version, or of an export.
    "unclaimed": "(likeness TEXT, id TEXT, PRIMARY KEY (likeness, id)) WITHOUT ROWID",
    "failures": "(input TEXT PRIMARY KEY, reason TEXT NOT NULL, at TEXT NOT NULL)",
}
_INDEXES = {
    "inputs_by_twins": "inputs (twins, number) WHERE twins IS NOT NULL",
    "unclaimed_by_id": "unclaimed (id)",
}


def create(database: sqlite3.Connection) -> None:
    for name, columns in TABLES.items():
        database.execute(f"CREATE TABLE IF NOT EXISTS {name} {columns}")
    for name, columns in _INDEXES.items():
        database.execute(f"CREATE INDEX {name} ON {columns}")
    database.execute(f"PRAGMA user_version = {VERSION}")


def upgrade(database: sqlite3.Connection) -> None:
    """From version 1 or 2. What is derived from the observations must then be derived again."""
    database.execute("DROP TABLE keys")
    database.execute("DROP TABLE inputs")
    database.execute("ALTER TABLE observations ADD COLUMN checksum INTEGER")
    create(database)
    its_id = "iif(json_valid(observation), json_extract(observation, '$.id'), NULL)"
    database.execute(f"INSERT INTO bin SELECT coalesce({its_id}, 'damaged'), 1, observation FROM deleted")
    database.execute("DROP TABLE deleted")
