"""The call behind `graphsvc embed`: read a graph from Neo4j, train, and write the vectors to its nodes."""

import logging
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import torch

from graphsvc.embeddings.interactions import INTERACTIONS
from graphsvc.embeddings.ranking import Ranker
from graphsvc.embeddings.training import Recipe, fit
from graphsvc.errors import InputError
from graphsvc.facts import Facts
from graphsvc.hardware import device
from graphsvc.readers.triples import LABEL, read_triples
from graphsvc.store.database import Database, connect
from graphsvc.store.graphs import Graph, find_graph, read_facts, stored_graphs
from graphsvc.store.vectors import UNCHANGED, VectorSet, replace_vectors

log = logging.getLogger(__name__)
LARGEST_DIM = 4096


@dataclass(frozen=True)
class EmbedReport:
    graph: str
    method: str
    dim: int
    nodes: int
    facts: int  # trained on
    epochs: int
    seconds: float
    fingerprint: str
    scored_on: str | None  # "test", "validation", or None if the graph is too small to hold facts out
    scored: int
    mr: float | None = None
    mrr: float | None = None
    hits_at_1: float | None = None
    hits_at_3: float | None = None
    hits_at_10: float | None = None


def embed(
    graphs: Sequence[str] = (),
    method: str = "rotate",
    dim: int = 128,
    *,
    test: str | Path | None = None,
    epochs: int | None = None,
    seed: int = 0,
) -> list[EmbedReport]:
    """Embed the named graphs, or all. The facts in the file `test` are left out of training and scored."""
    if method not in INTERACTIONS:
        raise InputError(f"No method is named {method!r}. Choose from {', '.join(INTERACTIONS)}.")
    if not 2 <= dim <= LARGEST_DIM or (dim % 2 and method != "mode"):
        raise InputError(f"--dim is {dim}; it must lie between 2 and {LARGEST_DIM}, and be even for rotate and hake.")
    if test and len(graphs) != 1:
        raise InputError("--test needs exactly one --graph.")
    with connect() as database:
        chosen = [find_graph(database, name) for name in graphs] or [
            g for g in stored_graphs(database).values() if g.facts
        ]
        if not chosen:
            raise InputError("The database holds no graph. Run `graphsvc ingest` first.")
        reports = [_embed(database, graph, Recipe(method, dim, epochs, seed), test) for graph in chosen]
    log.info(UNCHANGED)
    return reports


def _embed(database: Database, graph: Graph, recipe: Recipe, test_file: str | Path | None) -> EmbedReport:
    started = time.perf_counter()
    facts = read_facts(database, graph.name)
    train, test = torch.from_numpy(facts.triples), None
    if test_file:
        held = Facts.collect((t for t in read_triples(Path(test_file)) if t[1] is not LABEL), graph.node_id)
        train, test = torch.from_numpy(facts.without(held)), torch.from_numpy(facts.renumbered(held))
        if not len(test):
            raise InputError(f"{test_file}: none of its facts is made of {graph.name}'s names.")
        if len(test) < len(held):
            log.warning(
                "%d test facts have names that %s lacks, and are not scored.", len(held) - len(test), graph.name
            )
    if not len(train):
        raise InputError(f"{graph.name} has no facts left to train on.")
    log.info("Embedding %s: %s facts on %s nodes.", graph.name, f"{len(train):,}", f"{len(facts.nodes):,}")
    fitted = fit(train, len(facts.nodes), len(facts.relations), recipe)
    metrics, scored_on, scored = fitted.validation, "validation" if fitted.validation else None, fitted.held_out
    if test is not None:
        ranker = Ranker(torch.cat((train, test)).to(device()), len(facts.nodes))
        metrics, scored_on, scored = ranker.metrics(fitted.model.score_t, test.to(device())), "test", len(test)
    elif metrics is None:
        log.info("%s is too small or sparse to hold facts out, so it was trained on all and not scored.", graph.name)
    rows = zip(facts.nodes, fitted.model.entities.weight.detach().cpu().numpy(), strict=True)
    fingerprint = replace_vectors(database, VectorSet(graph.name, recipe.method, recipe.dim), rows)
    seconds = round(time.perf_counter() - started, 1)
    sizes = len(facts.nodes), len(train), fitted.epochs, seconds
    measures = asdict(metrics) if metrics else {}
    return EmbedReport(graph.name, recipe.method, recipe.dim, *sizes, fingerprint, scored_on, scored, **measures)
