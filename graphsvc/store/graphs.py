"""Knowledge graphs in Neo4j: entities or terms, joined by `FACT`."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass
from functools import partial

import numpy as np

from graphsvc.batching import batched
from graphsvc.errors import InputError
from graphsvc.facts import Facts
from graphsvc.names import WIKIPEDIA2VEC, display_name, entity_id, term_id
from graphsvc.progress import track
from graphsvc.readers.politicians import Politician
from graphsvc.store.database import Database, Transaction, run

BATCH = 20_000


@dataclass(frozen=True)
class Graph:
    name: str
    terms: bool  # its nodes are words of its own, not entities
    facts: int = 0

    def __post_init__(self) -> None:
        if self.name == WIKIPEDIA2VEC:
            raise InputError(f"The name {self.name} is kept for `ingest vectors`. Choose another --name.")
        if not re.fullmatch(r"[a-z][a-z0-9_]{0,39}", self.name):
            raise InputError(
                f"{self.name!r} cannot name a graph, since the name becomes part of property names. "
                "Use up to 40 lower-case letters, digits and underscores, a letter first."
            )

    def node_id(self, spelling: str) -> str:
        return term_id(self.name, spelling.lower()) if self.terms else entity_id(spelling) or spelling

    def node_name(self, identifier: str) -> str:
        return identifier.removeprefix(term_id(self.name, "")) if self.terms else display_name(identifier)


def stored_graphs(database: Database) -> dict[str, Graph]:
    return {row["name"]: Graph(**row) for row in database.read("facts/graphs")}


def find_graph(database: Database, name: str) -> Graph:
    graphs = stored_graphs(database)
    if name not in graphs:
        known = f"There are: {', '.join(graphs)}." if graphs else "Run `graphsvc ingest` first."
        raise InputError(f"No graph is named {name!r}. {known}")
    return graphs[name]


def read_facts(database: Database, graph: str) -> Facts:
    def triples() -> Iterator[tuple[str, str, str]]:
        for head, relations, tails in database.stream("facts/read", graph=graph):
            for relation, tail in zip(relations, tails, strict=True):
                yield head, relation, tail

    return Facts.collect(triples())


def write_facts(database: Database, graph: Graph, facts: Facts) -> int:
    """Add the facts that the graph lacks and return how many those were.

    `CREATE` between known nodes is much faster than `MERGE`, so the missing facts are worked out here. Each batch
    checks the graph's count of facts first; if another writer has changed it, the missing ones are worked out anew.
    """
    database.write("facts/open_graph", graph=graph.name, terms=graph.terms)
    elements = np.empty(len(facts.nodes), dtype=object)
    relations = np.array(facts.relations, dtype=object)
    added = 0
    while True:
        count = find_graph(database, graph.name).facts
        missing = facts.without(read_facts(database, graph.name)) if count else facts.triples
        needed = np.flatnonzero(np.bincount(missing[:, ::2].ravel()))
        for start in track(range(0, len(needed), BATCH), f"{graph.name}: nodes"):
            numbers = needed[start : start + BATCH]
            elements[numbers] = merge_nodes(database, graph, [facts.nodes[number] for number in numbers])
        for start in track(range(0, len(missing), BATCH), f"{graph.name}: facts"):
            h, r, t = missing[start : start + BATCH].T
            columns = {"heads": elements[h].tolist(), "relations": relations[r].tolist(), "tails": elements[t].tolist()}
            if not database.transact(partial(_create, graph=graph.name, expected=count + start, columns=columns)):
                break
            added += len(h)
        else:
            return added


def _create(transaction: Transaction, graph: str, expected: int, columns: dict[str, list[str]]) -> bool:
    if not run(transaction, "facts/claim", graph=graph, expected=expected, count=len(columns["heads"])):
        return False
    run(transaction, "facts/create", graph=graph, **columns)
    return True


def merge_nodes(database: Database, graph: Graph, ids: list[str]) -> list[str]:
    """Make sure that the nodes exist, and return their element ids."""
    name = "facts/merge_terms" if graph.terms else "facts/merge_entities"
    return database.write(name, graph=graph.name, ids=ids, names=[graph.node_name(node) for node in ids])[0][0]


def merge_entities(transaction: Transaction, types: Mapping[str, str | None]) -> None:
    """Make sure that the entities exist, and give a type to those that have none."""
    rows = [[identifier, display_name(identifier), kind] for identifier, kind in sorted(types.items())]
    run(transaction, "articles/merge_entities", entities=rows)


def write_aliases(database: Database, aliases: Iterable[tuple[str, str]], create: bool) -> None:
    """Add `(entity id, alias)` pairs. Without `create`, those of entities that are not stored are passed over."""
    for batch in batched(aliases, BATCH):
        grouped: dict[str, list[str]] = {}
        for identifier, alias in batch:
            grouped.setdefault(identifier, []).append(alias)
        if create:
            merge_nodes(database, Graph("labels", terms=False), sorted(grouped))
        database.write("facts/add_aliases", rows=sorted(grouped.items()))


def write_politicians(database: Database, graph: str, people: list[Politician]) -> None:
    write_aliases(database, ((person.id, alias) for person in people for alias in person.aliases), create=True)
    database.write("facts/set_politicians", graph=graph, people=[asdict(person) for person in people])


def link_terms(database: Database, entities: list[str] | None) -> None:
    database.read("facts/link_terms", ids=entities)
