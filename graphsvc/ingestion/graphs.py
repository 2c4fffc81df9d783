"""Load knowledge graphs from files."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from graphsvc.errors import InputError
from graphsvc.facts import Facts
from graphsvc.ingestion.newcomers import connect_newcomers
from graphsvc.names import PARTISAN, fold
from graphsvc.progress import track
from graphsvc.readers import politicians
from graphsvc.readers.files import suffix
from graphsvc.readers.triples import LABEL, MAX_NAME, Triple, read_triples
from graphsvc.store import graphs
from graphsvc.store.database import Database, connect
from graphsvc.store.graphs import Graph


@dataclass(frozen=True)
class GraphReport:
    graph: str
    read: int  # distinct facts in the input
    new: int
    facts: int  # now stored


def ingest_graph(
    paths: Sequence[str | Path],
    name: str,
    *,
    terms: bool = False,
    relations: Collection[str] = (),
    around: Collection[str] = (),
    hops: int = 1,
) -> GraphReport:
    """Add the files' facts to the graph `name`. All files are checked before anything is written.

    `terms` makes a new graph's nodes words of its own, as `lib`'s and `con`'s always are. `relations` keeps only those
    relations, and `around` only what lies within `hops` of those entities.
    """
    files = [Path(path) for path in paths]
    Graph(name, terms)  # refuse a bad name before starting a server
    people = [p for path in files if suffix(path) in politicians.SUFFIXES for p in politicians.read_politicians(path)]
    triple_files = [path for path in files if suffix(path) not in politicians.SUFFIXES]
    labelled: set[Path] = set()

    def triples() -> Iterator[Triple]:
        for path in triple_files:
            for triple in track(read_triples(path), path.name):
                if triple[1] is LABEL:
                    labelled.add(path)
                elif not relations or triple[1] in relations:
                    if len(triple[0]) > MAX_NAME or len(triple[2]) > MAX_NAME:
                        raise InputError(f"{path}: a name near {triple[0][:60]!r} is over {MAX_NAME} characters.")
                    yield triple
        yield from (fact for person in people for fact in person.facts() if not relations or fact[1] in relations)

    with connect() as database:
        graph = open_graph(database, name, terms)
        if people and graph.terms:
            raise InputError(f"{name} is a graph of words, and politicians are entities. Choose another --name.")
        facts = Facts.collect(_neighbourhood(triples, graph, around, hops) if around else triples(), graph.node_id)
        filtered = bool(relations or around)
        if not len(facts) and (filtered or not labelled):
            hint = " Check the spelling of --relation and --around." if filtered else ""
            raise InputError(f"{', '.join(map(str, files))}: no facts to load.{hint}")
        report = store_facts(database, graph, facts)
        if not graph.terms:
            labels = (t for t in chain.from_iterable(map(read_triples, sorted(labelled))) if t[1] is LABEL)
            aliases = ((graph.node_id(head), label) for head, _, label in labels if len(head) <= MAX_NAME)
            graphs.write_aliases(database, aliases, create=not filtered)
            kept = set(facts.nodes) if people else set()
            graphs.write_politicians(database, name, [person for person in people if person.id in kept])
        connect_newcomers(database)
    return report


def open_graph(database: Database, name: str, terms: bool) -> Graph:
    graph = graphs.stored_graphs(database).get(name) or Graph(name, terms or name in PARTISAN)
    if terms and not graph.terms:
        raise InputError(f"{name} is a graph of entities, so words cannot be added to it. Choose another --name.")
    return graph


def store_facts(database: Database, graph: Graph, facts: Facts) -> GraphReport:
    new = graphs.write_facts(database, graph, facts)
    return GraphReport(graph.name, len(facts), new, graphs.find_graph(database, graph.name).facts)


def _neighbourhood(
    triples: Callable[[], Iterable[Triple]], graph: Graph, seeds: Collection[str], hops: int
) -> Iterator[Triple]:
    """The facts within `hops` of the seeds. One pass over the files a hop keeps memory to the size of the result."""
    wanted = {fold(graph.node_id(seed)) for seed in seeds}
    reached: set[str] = set()

    def near(name: str) -> bool:
        return name in reached or (not reached and fold(graph.node_id(name)) in wanted)

    for _ in range(hops - 1):
        reached = {name for head, _, tail in triples() if near(head) or near(tail) for name in (head, tail)}
    return (triple for triple in triples() if near(triple[0]) or near(triple[2]))
