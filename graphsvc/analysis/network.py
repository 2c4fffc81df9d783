"""Influence, coalitions and similar entities, by Neo4j's Graph Data Science plugin.

Its algorithms know no signs. So each entity has a second node, "against it": support leads to the entity, and
opposition to that node. Those who oppose the same people then lie close together, and far from whom they oppose.
"""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd
from graphdatascience import GraphDataScience

from graphsvc.analysis.shares import share
from graphsvc.errors import DatabaseError
from graphsvc.store.database import Database, Row
from graphsvc.store.gds import client

SMALLEST_COALITION = 3


class Signed:
    def __init__(self, database: Database, ties: pd.DataFrame) -> None:
        ends, self.names = pd.factorize(pd.concat((ties["source"], ties["target"])), sort=True)
        self.database, self.ties, (self.source, self.target) = database, ties, ends.reshape(2, -1)

    @contextmanager
    def _projected(
        self, weights: Any, negative: Any, undirected: bool = False, asked: int = -1
    ) -> Iterator[tuple[GraphDataScience, Any]]:
        """A graph in the server's memory, dropped after use. Ties of no weight are left out."""
        targets = self.target + len(self.names) * np.asarray(negative, int)
        edges = pd.DataFrame(
            {"sourceNodeId": self.source, "targetNodeId": targets, "weight": np.asarray(weights, float)}
        )
        edges = edges[edges["weight"] > 0].assign(relationshipType="TIE")
        nodes = pd.DataFrame({"nodeId": np.union1d(edges["sourceNodeId"], edges["targetNodeId"])})
        nodes["labels"] = np.where(nodes["nodeId"] == asked, "Asked", "Other")
        if not self.database.read("analysis/has_gds"):
            raise DatabaseError("This analysis needs the Graph Data Science plugin, which the server lacks.")
        gds, types = client(self.database), ["TIE"] if undirected else None
        with gds.graph.construct(
            f"graphsvc-{uuid.uuid4().hex}", nodes, edges, undirected_relationship_types=types
        ) as graph:
            yield gds, graph

    def influence(self, limit: int) -> list[Row]:
        """PageRank over support alone, and over opposition alone. Each has a mean of 1."""
        table = pd.DataFrame({"entity": self.names})
        for kind, score in (("support", "standing"), ("opposition", "notoriety")):
            ranks = np.zeros(len(self.names))
            if self.ties[kind].any():
                with self._projected(np.log1p(self.ties[kind]), False) as (gds, graph):
                    found = gds.page_rank.stream(graph, relationship_weight_property="weight", log_progress=False)
                ranks[found["nodeId"]] = found["score"] / found["score"].mean()
            table[score], table[kind] = (
                ranks.round(2),
                np.bincount(self.target, self.ties[kind], len(ranks)).astype(int),
            )
        order = (-table["standing"] - table["notoriety"]).argsort(kind="stable")
        return table.iloc[order[:limit]].to_dict("records")

    def coalitions(self, frame: pd.DataFrame, limit: int) -> Iterator[Row]:
        """Leiden communities of net ties, each with what it opposes and the share of negative stances inside it."""
        net = self.ties["support"] - self.ties["opposition"]
        if not net.any():
            return
        with self._projected(np.log1p(net.abs()), net < 0, undirected=True) as (gds, graph):
            found = gds.leiden.stream(
                graph, relationship_weight_property="weight", random_seed=0, concurrency=1, log_progress=False
            )
        size = len(self.names)
        activity = np.bincount(np.r_[self.source, self.target], np.tile(self.ties["statements"], 2), size)
        groups = [
            sorted(nodes, key=lambda node: (-activity[node % size], node))
            for _, nodes in found.groupby("communityId")["nodeId"]
        ]
        sides = [
            ([self.names[n] for n in nodes if n < size], [self.names[n - size] for n in nodes if n >= size])
            for nodes in groups
        ]
        large = sorted(
            (side for side in sides if len(side[0]) >= SMALLEST_COALITION), key=lambda side: (-len(side[0]), side)
        )
        for number, (members, against) in enumerate(large, 1):
            inside = frame[frame["source"].isin(members) & frame["target"].isin(members)]
            against = [name for name in against if name not in members]
            discord = share(inside["negative"], inside["key"])
            about = {"coalition": number, "size": len(members), "members": members[:limit], "against": against[:limit]}
            yield about | {"negative": discord.pop("count")} | discord

    def similar(self, entity: str, limit: int) -> Iterator[Row]:
        """Those who support and oppose the same parties as the entity: the cosine of their net ties."""
        net = (self.ties["support"] - self.ties["opposition"]).to_numpy()
        if entity not in self.names or not net[self.source == (asked := self.names.get_loc(entity))].any():
            return
        with self._projected(np.log1p(abs(net)), net < 0, asked=asked) as (gds, graph):
            found = gds.node_similarity.filtered.stream(
                graph, "Asked", "Other", top_k=limit, similarity_metric="COSINE", relationship_weight_property="weight"
            )
        stands = (self.target + len(self.names) * (net < 0))[net != 0]
        holder = self.source[net != 0]
        for other, similarity in sorted(
            zip(found["node2"], found["similarity"], strict=True), key=lambda x: (-x[1], x[0])
        ):
            shared = np.intersect1d(stands[holder == asked], stands[holder == other]) < len(self.names)
            both = {"both_support": int(shared.sum()), "both_oppose": int((~shared).sum())}
            yield {"entity": self.names[other], "similarity": round(similarity, 2)} | both
