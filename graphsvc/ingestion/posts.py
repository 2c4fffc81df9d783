"""Build a partisan graph from raw posts."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from graphsvc.annotation.parser import parse
from graphsvc.annotation.partisan_facts import partisan_facts
from graphsvc.batching import batched
from graphsvc.errors import InputError
from graphsvc.facts import Facts
from graphsvc.ingestion.graphs import GraphReport, open_graph, store_facts
from graphsvc.ingestion.newcomers import connect_newcomers
from graphsvc.progress import track
from graphsvc.readers.posts import read_posts
from graphsvc.readers.triples import Triple
from graphsvc.store.database import connect


def ingest_posts(paths: Sequence[str | Path], name: str) -> GraphReport:
    """Add the posts' facts to the graph of words `name`. All files are read before anything is written."""

    def triples() -> Iterator[Triple]:
        for path in map(Path, paths):
            for posts in batched(track(read_posts(path), path.name), 256):
                for post, sentences in zip(posts, parse(posts), strict=True):
                    yield from partisan_facts(post, sentences)

    with connect() as database:
        graph = open_graph(database, name, terms=True)
        facts = Facts.collect(triples(), graph.node_id)
        if not len(facts):
            raise InputError(
                f"{', '.join(map(str, paths))}: no post states anything about a name, so nothing was added."
            )
        report = store_facts(database, graph, facts)
        connect_newcomers(database)
    return report
