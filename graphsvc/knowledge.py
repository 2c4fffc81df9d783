"""A frozen set of knowledge: what the loaders gave for each entity and term when a model was trained.

Vectors of two `embed` runs lie in different spaces, and graphs grow, so a model reads only the set that it was trained
with. A set is named by a fingerprint of its contents.
"""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save

from graphsvc.names import PARTISAN, term_id


@dataclass(frozen=True)
class Table:
    """One graph's share. A row is a node's vector followed by the mean of its neighbours'."""

    ids: list[str]
    vectors: np.ndarray  # [ids, width], float16

    @cached_property
    def rows(self) -> dict[str, int]:
        return {identifier: row for row, identifier in enumerate(self.ids)}

    def lookup(self, ids: Sequence[str]) -> np.ndarray:
        """Zeros stand for a node that has no vector."""
        rows = np.array([self.rows.get(identifier, -1) for identifier in ids], dtype=np.int64)
        found = np.zeros((len(ids), self.vectors.shape[1]), dtype=np.float32)
        found[rows >= 0] = self.vectors[rows[rows >= 0]]
        return found


@dataclass(frozen=True)
class Knowledge:
    tables: Mapping[str, Table]

    @cached_property
    def fingerprint(self) -> str:
        digest = hashlib.sha256()
        for name, table in sorted(self.tables.items()):
            digest.update(json.dumps([name, table.ids]).encode() + table.vectors.tobytes())
        return digest.hexdigest()[:12]

    @cached_property
    def common_tables(self) -> list[Table]:
        return [table for name, table in sorted(self.tables.items()) if name not in PARTISAN]

    def knows(self, entity: str | None) -> bool:
        return any(entity in table.rows for table in self.common_tables)

    def common(self, entities: Sequence[str]) -> np.ndarray:
        """KHAN's K^com and the E2E model's wiki nodes: all entity tables side by side."""
        parts = [table.lookup(entities) for table in self.common_tables]
        return np.concatenate(parts, 1) if parts else np.zeros((len(entities), 1), dtype=np.float32)

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(i.partition(":")[2] for side in PARTISAN if side in self.tables for i in self.tables[side].ids)

    def partisan(self, side: str, words: Sequence[str]) -> np.ndarray:
        """KHAN's K^lib or K^con."""
        if side not in self.tables:
            return np.zeros((len(words), 1), dtype=np.float32)
        return self.tables[side].lookup([term_id(side, word) for word in words])

    def save(self, path: Path) -> None:
        ids = json.dumps({name: table.ids for name, table in self.tables.items()})
        path.write_bytes(save({name: table.vectors for name, table in self.tables.items()}, metadata={"ids": ids}))

    @staticmethod
    def load(path: Path) -> "Knowledge":
        with safe_open(path, "numpy") as file:
            ids = json.loads(file.metadata()["ids"])
            return Knowledge({name: Table(ids[name], file.get_tensor(name)) for name in ids})
