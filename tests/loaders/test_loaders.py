import numpy as np
import pytest
import torch
from samples import tsv

import graphsvc
from graphsvc.annotation.annotator import annotate
from graphsvc.loaders.documents import document_graph, load_documents
from graphsvc.loaders.knowledge import KnowledgeLoader
from graphsvc.store.vectors import read_frozen, vector_sets
from graphsvc.training import current_knowledge

ARTICLE = graphsvc.make_article("Joe Biden praised the budget. Maria Okafor attacked him.", id="a")


@pytest.fixture
def source(database, write, cypher):
    facts = [("Joe Biden", "in", "Party"), ("Party", "in", "Country"), ("Country", "in", "World")]
    graphsvc.ingest_graph([write("g.tsv", tsv(facts + [(f"Member {n}", "in", "Party") for n in range(50)]))], "mine")
    graphsvc.ingest_graph([write("l.tsv", "biden\tsign\tbudget\n")], "lib")
    graphsvc.ingest_articles([ARTICLE])
    cypher("MATCH (a {id: 'Joe Biden'}), (b {id: 'World'}) CREATE (a)-[:STANCE]->(b)")
    graphsvc.embed(dim=4, epochs=1)
    return next(found for found in vector_sets(database) if found.graph == "mine")


def test_a_subgraph_follows_facts_only_and_carries_the_stored_vectors(database, source, cypher):
    loader = KnowledgeLoader(database, source, ["Joe Biden"], fan_out=(100, 100))
    (batch,) = loader
    names = [loader.ids[node] for node in batch.n_id]
    assert names[0] == "Joe Biden"
    assert set(names) == set(loader.ids) - {"World"}
    stored = dict(cypher("MATCH (e:Entity) RETURN e.id, e.mine_rotate"))
    torch.testing.assert_close(batch.x, torch.tensor([stored[name] for name in names]))
    assert all("Party" in (names[a], names[b]) for a, b in batch.edge_index.T)


def test_fan_out_is_capped_at_a_hub(database, source):
    (batch,) = KnowledgeLoader(database, source, ["Party"], fan_out=(5,))
    assert (batch.num_nodes, batch.num_edges) == (6, 5)


def test_a_stored_article_gives_the_same_graph_as_a_new_one(database, source):
    knowledge = current_knowledge(database)
    ((_, stored, _),) = load_documents(database, ["default/a"], knowledge)
    found, wanted = stored.to_dict(), document_graph(annotate(ARTICLE), knowledge).to_dict()
    assert all(found[kind].pop("names") == wanted[kind].pop("names") for kind in ("knowledge", "term"))
    torch.testing.assert_close(found, wanted)
    assert stored["knowledge"].x.shape == (1, 8)
    assert [ARTICLE.text[start:end] for start, end in stored["word"].span] == ["Biden", "budget", "Joe Biden"]


def test_frozen_knowledge_outlives_a_new_embed(database, source):
    before = current_knowledge(database)
    graphsvc.embed(dim=4, epochs=1, seed=1)
    assert current_knowledge(database).fingerprint != before.fingerprint
    kept = read_frozen(database, before.fingerprint)
    np.testing.assert_array_equal(kept.common(["Joe Biden"]), before.common(["Joe Biden"]))
