"""The knowledge loader: neighbourhoods of entities and terms from Neo4j, and the frozen set made from them."""

from collections.abc import Iterable, Sequence

import numpy as np
import torch
from torch.nn.functional import normalize
from torch_geometric.loader import NodeLoader
from torch_geometric.utils import scatter

from graphsvc.knowledge import Knowledge, Table
from graphsvc.loaders.sampler import CappedSampler
from graphsvc.loaders.stores import Neo4jFeatureStore, Neo4jGraphStore
from graphsvc.names import PARTISAN
from graphsvc.store import vectors
from graphsvc.store.database import Database
from graphsvc.store.graphs import stored_graphs
from graphsvc.store.vectors import VectorSet

SUMMARY_FAN_OUT = 32


class KnowledgeLoader(NodeLoader):
    """Batches of subgraphs around `seeds` (node ids; all nodes if None). `ids[batch.n_id[i]]` names row i."""

    def __init__(
        self,
        database: Database,
        source: VectorSet,
        seeds: Iterable[str] | None = None,
        fan_out: Sequence[int] = (16, 8),
        batch_size: int = 256,
    ) -> None:
        graph = Neo4jGraphStore(database, source.graph)
        self.ids = graph.facts.nodes
        wanted = set(self.ids if seeds is None else seeds)
        nodes = torch.tensor([node for node, name in enumerate(self.ids) if name in wanted], dtype=torch.long)
        stores = Neo4jFeatureStore(database, self.ids, source), graph
        super().__init__(stores, CappedSampler(graph, fan_out), nodes, batch_size=batch_size, filter_per_worker=False)


def freeze(database: Database, sources: Sequence[VectorSet]) -> Knowledge:
    """Summarise the terms, and the entities that occur in news, and store the result under its fingerprint."""
    graphs = stored_graphs(database)
    in_news = [row["id"] for row in database.stream("vectors/in_news")]
    tables = {}
    for source in sources:
        if source.graph in graphs:
            table = _summarise(database, source, None if source.graph in PARTISAN else in_news)
        else:  # Wikipedia2Vec has vectors but no edges
            found = vectors.read_vectors(database, source.property, in_news)
            table = _table(list(found), [normalize(torch.from_numpy(vector)[None]) for vector in found.values()])
        if table:
            tables[source.graph] = table
    knowledge = Knowledge(tables)
    if not vectors.is_frozen(database, knowledge.fingerprint):
        vectors.write_frozen(database, knowledge)
    return vectors.read_frozen(database, knowledge.fingerprint)


def _summarise(database: Database, source: VectorSet, seeds: list[str] | None) -> Table | None:
    loader = KnowledgeLoader(database, source, seeds, (SUMMARY_FAN_OUT,), batch_size=2048)
    ids, rows = [], []
    for batch in loader:
        x, (neighbour, seed) = normalize(batch.x), batch.edge_index
        around = scatter(x[neighbour], seed, dim_size=batch.batch_size, reduce="mean")
        rows.append(torch.cat((x[: batch.batch_size], normalize(around)), 1))
        ids += [loader.ids[node] for node in batch.n_id[: batch.batch_size].tolist()]
    return _table(ids, rows)


def _table(ids: list[str], rows: list[torch.Tensor]) -> Table | None:
    if not ids:
        return None
    order = sorted(range(len(ids)), key=ids.__getitem__)
    return Table(sorted(ids), torch.cat(rows)[order].numpy().astype(np.float16))
