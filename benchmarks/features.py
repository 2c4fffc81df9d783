"""Every feature that reads or changes a study, through each interface, on a small and a large generated graph.

The peer is what a researcher would write without graphsvc's queries: pandas or networkx over an exported Parquet file.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import networkx as nx
import pandas as pd
import requests
from harness import command, report, scratch_server, serving, timed
from neighbourhood import fill

import graphsvc
from graphsvc.store.database import Database

SIZES = (2000, 200_000)  # stances
HUB, OTHER = "Person 0", "Person 1"


@dataclass(frozen=True)
class Feature:
    name: str
    python: Callable[[], object]
    arguments: tuple[object, ...]
    route: str | None = None
    peer: Callable[[pd.DataFrame], object] | None = None


def network(frame: pd.DataFrame) -> nx.DiGraph:
    ties = frame.groupby(["source", "target"], as_index=False).size().rename(columns={"size": "weight"})
    return nx.from_pandas_edgelist(ties, edge_attr="weight", create_using=nx.DiGraph)


def named(name: str, route: str | None, peer: Callable[[pd.DataFrame], object] | None, **given: str) -> Feature:
    arguments = ("query", name, *(f"--param={key}={value}" for key, value in given.items()))
    address = route and f"{route}?{'&'.join(f'{key}={value}' for key, value in given.items())}"
    return Feature(f"query {name}", lambda: graphsvc.query(name, given), arguments, address, peer)


def features(scratch: Path) -> list[Feature]:
    def towards(frame: pd.DataFrame) -> pd.DataFrame:
        return frame[frame["target"] == HUB]

    def around(frame: pd.DataFrame) -> pd.DataFrame:
        own = frame[(frame["source"] == HUB) | (frame["target"] == HUB)].sort_values("confidence")
        return own.groupby(["source", "target", "polarity"])["text"].agg(["size", "last"]).nlargest(40, "size")

    table, graph, sheet = scratch / "out.csv", scratch / "out.gexf", scratch / "sample.csv"
    return [
        Feature(
            "neighbours", lambda: graphsvc.neighbours(HUB), ("neighbours", HUB), f"neighbours?entity={HUB}", around
        ),
        named(
            "timeline",
            "timeline",
            lambda f: towards(f).groupby([pd.PeriodIndex(towards(f)["date"], freq="W"), "polarity"]).size(),
            entity=HUB,
        ),
        named("outlets", "outlets", lambda f: towards(f).groupby(["outlet", "polarity"]).size(), entity=HUB),
        named(
            "evidence",
            "evidence",
            lambda f: f[f["source"].isin([HUB, OTHER]) & f["target"].isin([HUB, OTHER])].nlargest(100, "confidence"),
            entity=HUB,
            other=OTHER,
        ),
        named(
            "search",
            "entities",
            lambda f: f["target"][f["target"].str.contains("son 12")].value_counts(),
            text="son 12",
        ),
        Feature(
            "analyze influence",
            lambda: graphsvc.analyze("influence"),
            ("analyze", "influence"),
            peer=lambda f: [nx.pagerank(network(part)) for _, part in f.groupby("polarity")],
        ),
        Feature(
            "analyze coalitions",
            lambda: graphsvc.analyze("coalitions"),
            ("analyze", "coalitions"),
            peer=lambda f: nx.community.louvain_communities(network(f).to_undirected(), seed=0),
        ),
        Feature(
            "export stances",
            lambda: graphsvc.export_stances(table, overwrite=True),
            ("export", "stances", table, "--overwrite"),
            peer=lambda f: f.to_csv(table),
        ),
        Feature(
            "export network",
            lambda: graphsvc.export_network(graph, overwrite=True),
            ("export", "network", graph, "--overwrite"),
            peer=lambda f: nx.write_gexf(network(f), graph),
        ),
        Feature(
            "review sample",
            lambda: graphsvc.coding_sample(sheet, overwrite=True),
            ("review", "sample", sheet, "--overwrite"),
            peer=lambda f: f.sample(200).to_csv(sheet),
        ),
    ]


def typical(work: Callable[[], object]) -> float:
    """The median of five runs after a first one. Work that takes seconds runs once."""
    first = timed(work)[0]
    return first if first > 2 else median(timed(work)[0] for _ in range(5))


def measure(database: Database, scratch: Path, size: int) -> None:
    fill(database, size)
    graphsvc.export_stances(exported := scratch / "stances.parquet")
    rows = []
    with serving() as (api, _):
        for each in features(scratch):
            python = typical(each.python)
            peer = each.peer and typical(lambda each=each: each.peer(pd.read_parquet(exported)))
            http = each.route and typical(lambda each=each: requests.get(f"{api}/{each.route}").raise_for_status())
            times = {"python": python, "http": http, "command": command(*each.arguments)[0], "peer": peer}
            rows.append({"feature": each.name} | times | {"ratio": peer and peer / python})
    changes = {
        "review merge": (
            lambda: graphsvc.merge_entities("Person 8", "Person 9"),
            ("review", "merge", "Person 6", "Person 7"),
        ),
        "review undo": (graphsvc.undo, ("review", "undo")),
        "remove article": (lambda: graphsvc.remove_articles(["1"]), ("remove", "article", "2", "--yes")),
        "db backup": (lambda: graphsvc.backup(scratch / "a.zip"), ("db", "backup", scratch / "b.zip")),
    }
    for name, (work, arguments) in changes.items():
        times = {"python": timed(work)[0], "http": None, "command": command(*arguments)[0]}
        rows.append({"feature": name} | times | {"peer": None, "ratio": None})
    report(f"{size:,} stances, seconds", rows)


if __name__ == "__main__":
    for size in SIZES:
        with scratch_server() as (database, scratch):
            measure(database, scratch, size)
