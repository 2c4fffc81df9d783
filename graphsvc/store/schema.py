"""Create or migrate the schema on first use, and refuse a database that this release must not write to."""

import time
from contextlib import suppress

from graphsvc.cypher import names_in
from graphsvc.errors import DatabaseError
from graphsvc.store.database import Database

VERSION = 2
ATTEMPTS = 5


def ensure(database: Database) -> None:
    found = database.read("schema/version")[0]
    if found["version"] == VERSION:
        return
    if (found["version"] or 0) > VERSION:
        raise DatabaseError(
            f"The database has format {found['version']}, from a newer graphsvc; this release reads format {VERSION}. "
            "Upgrade graphsvc. Nothing was changed."
        )
    if found["clash"]:
        raise DatabaseError(
            f"The database at {database.uri} already holds (:{found['clash']}) nodes that graphsvc did not make. "
            "Give graphsvc a database of its own with NEO4J_DATABASE, or unset NEO4J_URI. Nothing was changed."
        )
    for version in range((found["version"] or 0) + 1, VERSION + 1):
        for name in names_in(f"schema/{version}"):
            _create(database, f"schema/{version}/{name}")
    database.read("schema/await_indexes")
    database.write("schema/set_version", version=VERSION)


def _create(database: Database, name: str) -> None:
    """`IF NOT EXISTS` still fails while another command is creating the same thing, so it is tried again.

    Each statement commits by itself, which lets a migration work in batches.
    """
    for _ in range(ATTEMPTS - 1):
        with suppress(DatabaseError):
            database.read(name)
            return
        time.sleep(0.3)
    database.read(name)
