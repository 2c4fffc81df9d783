"""Make the order of arrival irrelevant: give new nodes what they would have had if they had come first."""

from graphsvc.names import WIKIPEDIA2VEC
from graphsvc.store import graphs, vectors
from graphsvc.store.database import Database
from graphsvc.store.reserve import Reserve


def connect_newcomers(database: Database, entities: list[str] | None = None) -> None:
    """Link terms to these entities, or to all, and give them their Wikipedia2Vec vectors."""
    graphs.link_terms(database, entities)
    for found in vectors.vector_sets(database):
        if found.graph == WIKIPEDIA2VEC and (reserve := Reserve.find(found.fingerprint or "")):
            ids = vectors.lacking(database, found.property) if entities is None else entities
            vectors.add_vectors(database, found, reserve.lookup(ids))
