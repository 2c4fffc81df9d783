"""Ingest against a plain batched MERGE, memory on large files, and the loader against one query for each seed.

`--rate` stops after the first.
"""

import random
import sys
from pathlib import Path

import numpy as np
from harness import command, data, report, scratch_server, timed

import graphsvc
from graphsvc.batching import batched
from graphsvc.loaders.knowledge import KnowledgeLoader
from graphsvc.readers.triples import read_triples
from graphsvc.store.database import Database
from graphsvc.store.vectors import VectorSet, replace_vectors

MERGE = """
UNWIND $rows AS row
MERGE (h:Entity {id: row[0]}) MERGE (t:Entity {id: row[2]}) MERGE (h)-[:FACT {graph: 'plain', relation: row[1]}]->(t)
"""
PER_SEED = """
MATCH (seed:Entity {id: $id})
CALL (seed) { MATCH (seed)-[:FACT {graph: 'yago'}]-(near) RETURN DISTINCT near LIMIT 16 }
CALL (near) { MATCH (near)-[:FACT {graph: 'yago'}]-(far) RETURN DISTINCT far LIMIT 8 }
WITH seed, collect([near.id, far.id]) AS edges, collect(DISTINCT near) + collect(DISTINCT far) AS nodes
RETURN edges, [node IN nodes + seed | [node.id, node.yago_rotate]]
"""


def plain_merge(database: Database, path: Path) -> None:
    with database.session() as session:
        for rows in batched(([f"plain {h}", r, f"plain {t}"] for h, r, t in read_triples(path)), 10_000):
            session.run(MERGE, rows=rows).consume()


def per_seed(database: Database, seeds: list[str]) -> None:
    with database.session() as session:
        for seed in seeds:
            for _, nodes in session.run(PER_SEED, id=seed):
                np.array([vector for _, vector in nodes], np.float32)


def loaders(database: Database) -> None:
    source, rng = VectorSet("yago", "rotate", 128), np.random.default_rng(0)
    ids = KnowledgeLoader(database, source).ids
    replace_vectors(database, source, zip(ids, rng.normal(size=(len(ids), 128)).astype(np.float32), strict=True))
    seeds = random.Random(0).sample(ids, 2560)
    per_seed(database, seeds[:256])  # so that the server has compiled it
    plain = timed(per_seed, database, seeds)[0] / len(seeds) * 256
    opening, loader = timed(KnowledgeLoader, database, source)
    first, again = (timed(lambda: sum(1 for _ in loader))[0] for _ in range(2))
    passes = {"first pass over all nodes, with opening": opening + first, "later passes": again}
    rows = [
        {"case": case, "per_seed_ms": 1e3 * plain, "loader_ms": 1e3 * s / len(loader)} for case, s in passes.items()
    ]
    report(
        "A two-hop batch of 256 seeds with vectors", [r | {"ratio": r["per_seed_ms"] / r["loader_ms"]} for r in rows]
    )


def main() -> None:
    yago, wikidata = data() / "yago" / "yago3-subset.tsv.gz", data() / "wikidata" / "politics.tsv.gz"
    with scratch_server() as (database, scratch):
        graphsvc.ingest_graph([wikidata], "wikidata")  # both ways get a warm server
        plain_merge(database, wikidata)
        ours, found = timed(graphsvc.ingest_graph, [yago], "yago")
        plain = timed(plain_merge, database, yago)[0]
        rates = {"graphsvc": found.new / ours, "plain MERGE": found.new / plain, "ratio": plain / ours}
        report("Facts a second, the YAGO subset", [rates])
        if "--rate" in sys.argv:
            return
        loaders(database)

        with (large := scratch / "large.tsv").open("w", encoding="utf-8") as file:
            for h, r, t in read_triples(yago):
                file.writelines(f"{h}_{copy}\t{r}\t{t}_{copy}\n" for copy in range(10))
        with (vectors := scratch / "vectors.txt").open("w", encoding="utf-8") as file:
            numbers = " ".join(f"{value:.3f}" for value in np.random.default_rng(0).normal(size=300))
            names = [*KnowledgeLoader(database, VectorSet("wikidata", "none", 1)).ids, *map(str, range(500_000))]
            file.writelines(f"ENTITY/{name}\t{numbers}\nword{n}\t{numbers}\n" for n, name in enumerate(names))
        runs = {
            "ten times the YAGO subset": ("graph", large, "--name", "large"),
            "Wikipedia2Vec text": ("vectors", vectors),
        }
        rows = []
        for name, arguments in runs.items():
            seconds, peak = command("ingest", *arguments)
            rows.append(
                {"input": name, "file_mb": arguments[1].stat().st_size // 10**6, "seconds": seconds, "peak_mb": peak}
            )
        report("Large files through the command line", rows)


if __name__ == "__main__":
    main()
