"""The knowledge that every database starts from: the standard graphs, and what the shipped models know."""

import logging
from functools import partial
from pathlib import Path

from graphsvc import settings
from graphsvc.annotation.lexicon import shipped_lexicon
from graphsvc.batching import batched
from graphsvc.errors import DownloadError, InputError
from graphsvc.ingestion.graphs import GraphReport, ingest_graph
from graphsvc.ingestion.newcomers import connect_newcomers
from graphsvc.knowledge import Knowledge
from graphsvc.names import PARTISAN
from graphsvc.store import graphs, vectors
from graphsvc.store.database import Database

log = logging.getLogger(__name__)
# Each graph's files in a folder named by GRAPHSVC_DATA.
LOCAL = {
    "lib": ("kg-lib/train.txt", "kg-lib/test.txt"),
    "con": ("kg-con/train.txt", "kg-con/test.txt"),
    "politicians": ("politicians/*.yaml", "politicians/*.json"),
    "wikidata": ("wikidata/politics.tsv*",),
    "yago": ("yago/yago3-*.tsv*", "yago/yago3-10-*.txt"),
}


def ingest() -> list[GraphReport]:
    """Load the standard graphs from `GRAPHSVC_DATA`, or download them. A failed download does not stop the others."""
    reports, failures = [], []
    for name in LOCAL:
        try:
            reports.append(ingest_graph(_files(name), name))
            log.info("%s: %s facts.", name, f"{reports[-1].facts:,}")
        except DownloadError as error:
            failures.append(f"{name} was not loaded. {error}")
    if failures:
        raise DownloadError("\n".join(failures))
    return reports


def _files(name: str) -> list[Path]:
    if (data := settings.data()) is None:
        from graphsvc.ingestion.origins import download

        return download(name)
    if files := [path for pattern in LOCAL[name] for path in sorted(data.glob(pattern))]:
        return files
    raise InputError(f"GRAPHSVC_DATA is {data}, which has no {LOCAL[name][0]}. Correct it, or unset it to download.")


def load_knowledge(database: Database, knowledge: Knowledge) -> None:
    """Store a model's entities, their aliases and its frozen vectors, unless the database has them."""
    if vectors.is_frozen(database, knowledge.fingerprint):
        return
    log.info("Loading the model's entities and vectors into Neo4j (first use only).")
    known = shipped_lexicon().entries
    entities = sorted({node for table in knowledge.common_tables for node in table.ids} | set(known))
    for batch in batched(entities, graphs.BATCH):
        types = {node: known[node].type if node in known else None for node in batch}
        database.transact(partial(graphs.merge_entities, types=types))
    graphs.write_aliases(database, ((node, alias) for node in known for alias in known[node].aliases), create=False)
    for side in knowledge.tables.keys() & PARTISAN:
        graphs.merge_nodes(database, graphs.Graph(side, terms=True), knowledge.tables[side].ids)
    connect_newcomers(database)
    vectors.write_frozen(database, knowledge)
