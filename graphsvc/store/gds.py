"""Neo4j's Graph Data Science library on graphsvc's database."""

from collections.abc import Iterator
from contextlib import contextmanager

from graphdatascience import GraphDataScience

from graphsvc.store.database import Database, connect


@contextmanager
def gds() -> Iterator[GraphDataScience]:
    """A `graphdatascience` client. Unlike `query`, it may write."""
    with connect() as database:
        yield client(database)


def client(database: Database) -> GraphDataScience:
    return GraphDataScience(database.driver, database=database.name, arrow=False, show_progress=False)
