"""Copies, new versions and removal."""

import json
import random

import pytest
from samples import EXAMPLE

import graphsvc
from graphsvc import make_article
from graphsvc.annotation.annotator import annotate
from graphsvc.article import Labels, Stance
from graphsvc.errors import InputError
from graphsvc.store.articles import save_document
from graphsvc.store.corpus import read_documents

STORY = make_article(EXAMPLE.read_text()).text


def store(database, text, *stances, collection="default", **about):
    save_document(database, collection, annotate(make_article(text, **about)), Labels(stances=stances))


@pytest.mark.parametrize("seed", range(3))
def test_copies_of_a_wire_story_are_grouped_in_any_order(cypher, seed):
    cut = "WASHINGTON (AP) — " + STORY.rpartition("\n\n")[0]
    other = " ".join(sorted(STORY.split()))
    texts = {"wire": STORY, "cut": cut, "signed": f"{STORY}\n\nAnn Lee contributed.", "other": other}
    articles = [
        make_article(text, id=name, title=name, date=f"2021-03-1{n}") for n, (name, text) in enumerate(texts.items())
    ]
    for article in random.Random(seed).sample(articles, 4):
        graphsvc.ingest_articles([article])
    originals = dict(cypher("MATCH (a:Article) RETURN a.id, a.original"))
    assert originals == dict.fromkeys(texts, "default/wire") | {"other": "default/other"}
    graphsvc.remove_articles(["wire"])
    assert cypher("MATCH (a:Article {id: 'signed'}) RETURN a.original") == ["default/cut"]


def test_an_edited_article_replaces_its_old_version_only_when_asked(cypher):
    def version(text):
        return [make_article(text, id="1"), make_article(text, url="https://example.org/a")]

    graphsvc.ingest_articles(version("Ann Okafor spoke."))
    assert graphsvc.ingest_articles(version("Bob Lindqvist spoke.")[:1]).skipped == 1
    assert graphsvc.ingest_articles(version("Bob Lindqvist spoke."), replace=True).updated == 2
    assert cypher("MATCH (a:Article) RETURN a.text") == ["Bob Lindqvist spoke."] * 2
    assert cypher("MATCH (e:Entity) RETURN e.id") == ["Bob Lindqvist"]


def test_a_users_own_columns_are_stored_and_read_back(database, cypher):
    article = make_article("It rained.", id="a", extra={"desk`} name": "US"})
    graphsvc.ingest_articles([article])
    assert next(read_documents(database, ["default/a"]))[0].article == article


def test_removing_leaves_the_graph_as_if_it_had_never_come_and_others_data_alone(database, cypher, snapshot, cli):
    graphsvc.ingest_articles([make_article("Joe Biden met Ann Okafor.", outlet="Daily")])
    cypher("CREATE (:Customer {name: 'Bob Lindqvist'})-[:KNOWS]->(:Customer {name: 'Cy'})")
    before = snapshot()
    stances = Stance(0, "Bob Lindqvist", "NEG", "Joe Biden"), Stance(0, "<Author>", "POS", "Nobody Linked")
    for collection in ("default", "other"):
        store(database, "Bob Lindqvist attacked Joe Biden.", *stances, id="x", outlet="Weekly", collection=collection)
    whole = snapshot()
    assert (cli("remove", "collection", "other").status, snapshot()) == (1, whole)
    with pytest.raises(InputError, match="no article 'y'"):
        graphsvc.remove_articles(["x", "y"])
    assert cli("remove", "collection", "other", "--yes").status == cli("remove", "article", "x", "--yes").status == 0
    assert snapshot() == before


def test_removing_a_person_leaves_no_trace_of_them_and_keeps_the_rest(database, snapshot, cypher, cli):
    text = "Ann Okafor attacked Joe Biden. She has asthma. Ted Cruz praised Rand Paul. The Okafor campaign is broke."
    stances = Stance(0, "Ann Okafor", "NEG", "Joe Biden"), Stance(2, "Ted Cruz", "POS", "Rand Paul")
    store(database, text, *stances, id="a", title="Okafor speaks", url="https://example.org/ann-okafor-speaks")
    store(database, "Bo Okafor left.", id="b", extra={"byline": "Ann Okafor"}, collection="other")
    (report,) = json.loads(cli("remove", "person", "Ann Okafor", "--yes", "--format", "json").out)
    assert (report["articles"], report["sentences"], report["stances"]) == (2, 3, 1)
    left = " ".join(snapshot()).replace("Bo Okafor", "").lower()
    assert [word for word in ("okafor", "asthma") if word in left] == []
    ((document, labels),) = read_documents(database, ["default/a"])
    assert (document.text_of(document.sentences[2]), labels.stances) == ("Ted Cruz praised Rand Paul.", stances[1:])
