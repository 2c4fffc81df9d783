import json

import pytest
import torch
from samples import clubs, tsv

import graphsvc
from graphsvc.embeddings import training
from graphsvc.errors import InputError
from graphsvc.facts import Facts


@pytest.fixture
def graph(database, write):
    graphsvc.ingest_graph([write("all.tsv", tsv(clubs()))], "clubs")


@pytest.mark.parametrize("method", ["rotate", "mode", "hake"])
def test_held_out_facts_are_predicted_and_vectors_reach_the_nodes(graph, write, cli, cypher, method):
    test = write("test.tsv", tsv(clubs()[::20]))
    result = cli("embed", "--graph", "clubs", "--method", method, "--dim", 32, "--test", test, "--format", "json")
    (row,) = json.loads(result.out)
    assert (row["facts"], row["scored"], row["scored_on"]) == (1080 - 54, 54, "test")
    assert row["mrr"] > 0.4  # chance is 0.05
    assert row["epochs"] < training.MOST_EPOCHS
    assert cypher("MATCH (e:Entity) RETURN DISTINCT size(e[$name])", name=f"clubs_{method}") == [32]
    assert "`predict` is unchanged" in result.err


def test_a_graph_with_many_entities_is_learned_from_sampled_tails(graph, monkeypatch):
    monkeypatch.setattr(training, "ALL_TAILS_UP_TO", 10)
    monkeypatch.setattr(training, "SAMPLED_TAILS", 16)
    assert graphsvc.embed(dim=32)[0].mrr > 0.4


@pytest.mark.parametrize(
    "facts", [[("a", "r", "b")], [(f"a{n}", "r", f"b{n}") for n in range(700)]], ids=["small", "sparse"]
)
def test_a_graph_that_cannot_be_split_is_still_embedded(database, write, cypher, facts):
    graphsvc.ingest_graph([write("a.tsv", tsv(facts))], "mine")
    assert graphsvc.embed(dim=4, epochs=2)[0].mrr is None
    assert cypher("MATCH (e:Entity) RETURN count(e.mine_rotate)") == [2 * len(facts)]


def test_an_interrupted_run_resumes_and_ends_with_the_same_vectors():
    facts, epochs = Facts.collect(clubs()), []
    arguments = torch.from_numpy(facts.triples), len(facts.nodes), 1, training.Recipe(dim=8, epochs=4)

    def interrupt(_):
        epochs.append(1)
        if len(epochs) == 3:
            raise KeyboardInterrupt

    whole = training.fit(*arguments)
    with pytest.raises(KeyboardInterrupt):
        training.fit(*arguments, interrupt)
    resumed = training.fit(*arguments, interrupt)
    assert len(epochs) == 4 + 1 + training.EPOCHS_ON_ALL
    torch.testing.assert_close(resumed.model.entities.weight, whole.model.entities.weight)


def test_a_fingerprint_follows_the_vectors(graph):
    first, again, other = (graphsvc.embed(dim=8, epochs=1, seed=seed)[0].fingerprint for seed in (0, 0, 1))
    assert first == again != other


@pytest.mark.parametrize(("options", "cause"), [({"graphs": ["nope"]}, "There are: clubs"), ({"dim": 7}, "even")])
def test_a_wrong_option_is_explained(graph, options, cause):
    with pytest.raises(InputError, match=cause):
        graphsvc.embed(**options)
