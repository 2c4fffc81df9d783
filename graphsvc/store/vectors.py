"""Vectors as node properties: the current set of each graph and method, and the frozen sets that models read."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from graphsvc.batching import batched
from graphsvc.knowledge import Knowledge, Table
from graphsvc.names import WIKIPEDIA2VEC
from graphsvc.progress import track
from graphsvc.store.database import Database

BATCH = 2000
LARGEST_INDEXED = 4096  # dimensions that a Neo4j vector index takes
UNCHANGED = "Existing models keep their own vectors: `predict` is unchanged until you `train` and pass --model."


@dataclass(frozen=True)
class VectorSet:
    graph: str
    method: str
    dim: int
    fingerprint: str | None = None

    @property
    def property(self) -> str:
        return self.graph if self.graph == WIKIPEDIA2VEC else f"{self.graph}_{self.method}"


def vector_sets(database: Database) -> list[VectorSet]:
    return [VectorSet(**row) for row in database.read("vectors/sets")]


def replace_vectors(
    database: Database, target: VectorSet, rows: Iterable[tuple[str, np.ndarray]], fingerprint: str | None = None
) -> str:
    """Replace a set and return its fingerprint. Until the last vector is written, the set counts as absent."""
    about = {"graph": target.graph, "method": target.method, "dim": target.dim}
    database.write("vectors/open_set", property=target.property, **about)
    database.read("vectors/clear", property=target.property)
    written = add_vectors(database, target, rows)
    fingerprint = fingerprint or written
    database.write("vectors/close_set", property=target.property, fingerprint=fingerprint)
    return fingerprint


def add_vectors(database: Database, target: VectorSet, rows: Iterable[tuple[str, np.ndarray]]) -> str:
    digest = hashlib.sha256()
    for batch in batched(rows, BATCH):
        ids, vectors = [identifier for identifier, _ in batch], np.stack([vector for _, vector in batch])
        digest.update("\n".join(ids).encode() + vectors.tobytes())
        database.write("vectors/write", property=target.property, ids=ids, vectors=vectors.tolist())
    return digest.hexdigest()[:12]


def read_vectors(database: Database, name: str, ids: Sequence[str]) -> dict[str, np.ndarray]:
    """The property `name` of those nodes that have it, whether it is a list of floats or frozen bytes."""
    return {
        identifier: np.frombuffer(value, "<f2") if isinstance(value, bytes) else np.array(value, np.float32)
        for batch in batched(ids, 10 * BATCH)
        for identifier, value in database.stream("vectors/read", property=name, ids=batch)
    }


def holders(database: Database, name: str) -> list[str]:
    return [row["id"] for row in database.stream("vectors/holders", property=name)]


def lacking(database: Database, name: str) -> Iterator[str]:
    return (row["id"] for row in database.stream("vectors/lacking", property=name))


def frozen_property(fingerprint: str, table: str) -> str:
    return f"frozen_{fingerprint}_{table}"


def is_frozen(database: Database, fingerprint: str) -> bool:
    return bool(database.read("vectors/frozen_set", fingerprint=fingerprint))


def write_frozen(database: Database, knowledge: Knowledge) -> None:
    for name, table in knowledge.tables.items():
        for start in track(range(0, len(table.ids), BATCH), f"{name}: vectors"):
            database.write(
                "vectors/write_frozen",
                property=frozen_property(knowledge.fingerprint, name),
                ids=table.ids[start : start + BATCH],
                vectors=[row.astype("<f2").tobytes() for row in table.vectors[start : start + BATCH]],
            )
    database.write("vectors/close_frozen_set", fingerprint=knowledge.fingerprint, tables=sorted(knowledge.tables))


def read_frozen(database: Database, fingerprint: str) -> Knowledge:
    tables = {}
    for name in database.read("vectors/frozen_set", fingerprint=fingerprint)[0]["tables"]:
        stored = frozen_property(fingerprint, name)
        vectors = read_vectors(database, stored, holders(database, stored))
        ids = sorted(vectors)
        tables[name] = Table(ids, np.stack([vectors[identifier] for identifier in ids]))
    return Knowledge(tables)
