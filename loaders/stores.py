"""PyG's feature and graph stores over Neo4j. Both are read-only, and fetch each thing once."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch_geometric.data import EdgeAttr, FeatureStore, GraphStore, TensorAttr

from graphsvc.facts import Facts
from graphsvc.store.database import Database
from graphsvc.store.graphs import read_facts
from graphsvc.store.vectors import VectorSet, read_vectors


def _read_only(*_: Any) -> bool:
    raise TypeError("This store is read-only. `graphsvc ingest` and `graphsvc embed` write to Neo4j.")


class Neo4jGraphStore(GraphStore):
    """The `FACT` edges of one graph. `STANCE` edges hold labels, so no loader ever reads them."""

    _put_edge_index = _remove_edge_index = _read_only

    def __init__(self, database: Database, graph: str) -> None:
        super().__init__()
        self.__dict__.update(database=database, graph=graph)

    @cached_property
    def facts(self) -> Facts:
        return read_facts(self.database, self.graph)

    def get_all_edge_attrs(self) -> list[EdgeAttr]:
        return [EdgeAttr(None, "coo", size=(len(self.facts.nodes),) * 2)]

    def _get_edge_index(self, edge_attr: EdgeAttr) -> tuple[Tensor, Tensor]:
        heads, _, tails = torch.from_numpy(self.facts.triples).T
        return heads, tails


class Neo4jFeatureStore(FeatureStore):
    """A vector property as the feature `x`, for nodes numbered as in `ids`. A node without it gets zeros."""

    _put_tensor = _remove_tensor = _read_only

    def __init__(self, database: Database, ids: Sequence[str], vectors: VectorSet) -> None:
        super().__init__()
        self.database, self.ids, self.vectors = database, ids, vectors
        self.values = torch.zeros(len(ids), vectors.dim)
        self.fetched = torch.zeros(len(ids), dtype=torch.bool)

    def get_all_tensor_attrs(self) -> list[TensorAttr]:
        return [TensorAttr(None, "x")]

    def _get_tensor_size(self, attr: TensorAttr) -> tuple[int, ...]:
        return tuple(self.values.shape)

    def _get_tensor(self, attr: TensorAttr) -> Tensor:
        index = torch.arange(len(self.ids)) if attr.index is None else torch.as_tensor(attr.index)
        if missing := {self.ids[node]: node for node in index[~self.fetched[index]].tolist()}:
            if found := read_vectors(self.database, self.vectors.property, list(missing)):
                self.values[[missing[name] for name in found]] = torch.from_numpy(np.stack(list(found.values())))
            self.fetched[index] = True
        return self.values[index]
