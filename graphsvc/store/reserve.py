"""All entity vectors of a Wikipedia2Vec file, in SQLite beside the database.

Neo4j gets only the vectors of entities that it holds. One that arrives later is looked up here in microseconds, where
reading the user's file again would take minutes and need it to stay in place.
"""

import hashlib
import sqlite3
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from graphsvc import settings
from graphsvc.errors import DatabaseError


def _path(fingerprint: str) -> Path:
    return settings.home() / "vectors" / f"{fingerprint}.sqlite"


@dataclass(frozen=True)
class Reserve:
    fingerprint: str

    @staticmethod
    def find(fingerprint: str) -> "Reserve | None":
        """None where the vectors were ingested from another machine."""
        return Reserve(fingerprint) if _path(fingerprint).exists() else None

    @staticmethod
    def fill(rows: Iterable[tuple[str, np.ndarray]]) -> tuple["Reserve", int, int]:
        """A new reserve, its number of entities and its dimension. Of two rows with one id, the first counts."""
        digest, dim, folder = hashlib.sha256(), 0, _path("").parent

        def encoded() -> Iterator[tuple[str, bytes]]:
            nonlocal dim
            for identifier, vector in rows:
                dim, content = len(vector), vector.astype("<f4").tobytes()
                digest.update(identifier.encode() + content)
                yield identifier, content

        try:
            folder.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=folder) as scratch:
                with closing(sqlite3.connect(draft := Path(scratch) / "draft")) as file, file:
                    file.executescript("PRAGMA journal_mode = OFF; CREATE TABLE vectors (id TEXT UNIQUE, vector BLOB)")
                    count = file.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", encoded()).rowcount
                reserve = Reserve(digest.hexdigest()[:12])
                draft.replace(_path(reserve.fingerprint))
        except (OSError, sqlite3.Error) as error:
            raise DatabaseError(f"Cannot keep the vectors in {folder}: {error}. Is the disk full?") from error
        return reserve, count, dim

    def lookup(self, ids: Iterable[str]) -> Iterator[tuple[str, np.ndarray]]:
        with closing(sqlite3.connect(_path(self.fingerprint))) as file:
            for identifier in ids:
                if row := file.execute("SELECT vector FROM vectors WHERE id = ?", (identifier,)).fetchone():
                    yield identifier, np.frombuffer(row[0], "<f4")

    def remove(self) -> None:
        _path(self.fingerprint).unlink(missing_ok=True)
