from concurrent.futures import ThreadPoolExecutor
from itertools import permutations

import pytest
from samples import POLITICIANS, clubs, tsv

import graphsvc
from graphsvc.errors import InputError
from graphsvc.store import graphs

CHAIN = [("A", "knows", "B"), ("B", "knows", "C"), ("C", "likes", "D"), ("X", "knows", "Y")]
FACTS = "MATCH (h)-[f:FACT]->(t) RETURN h.name, f.relation, t.name ORDER BY h.name"


def test_facts_are_stored_once_however_often_they_come(write, cypher, snapshot):
    path = write("a.tsv", tsv(CHAIN + CHAIN))
    assert graphsvc.ingest_graph([path], "mine").new == 4
    before = snapshot()
    assert graphsvc.ingest_graph([path], "mine").new == 0
    assert snapshot() == before
    assert cypher(FACTS) == CHAIN


@pytest.mark.parametrize(
    ("options", "kept"),
    [({"relations": ["likes"]}, CHAIN[2:3]), ({"around": ["a"]}, CHAIN[:1]), ({"around": ["A"], "hops": 2}, CHAIN[:2])],
)
def test_a_large_graph_can_be_narrowed(write, cypher, options, kept):
    graphsvc.ingest_graph([write("a.tsv", tsv(CHAIN))], "mine", **options)
    assert cypher(FACTS) == kept


def test_labels_become_aliases(write, cypher):
    turtle = 'yago:Joe_Biden schema:spouse yago:Jill_Biden ; rdfs:label "Joseph Biden"@en .'
    graphsvc.ingest_graph([write("a.ttl", turtle)], "yago")
    assert cypher("MATCH (e:Entity {id: 'Joe Biden'}) RETURN e.aliases") == [["Joseph Biden"]]


def test_a_malformed_file_changes_nothing(write, snapshot, cli):
    before = snapshot()
    result = cli(
        "ingest", "graph", write("good.tsv", tsv(CHAIN)), write("bad.tsv", "a\tb\tc\nd\te\n"), "--name", "mine"
    )
    assert (result.status, "bad.tsv, line 2" in result.err) == (1, True)
    assert snapshot() == before


def test_an_interrupted_ingest_ends_with_the_same_graph(write, cypher, monkeypatch):
    path, create, calls = write("a.tsv", tsv(clubs(3))), graphs._create, iter(range(2))

    def create_until_interrupted(*arguments, **options):
        written = create(*arguments, **options)
        if next(calls, None) is None:
            raise KeyboardInterrupt
        return written

    monkeypatch.setattr(graphs, "BATCH", 50)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(graphs, "_create", create_until_interrupted)
        graphsvc.ingest_graph([path], "mine")
    assert len(cypher(FACTS)) == 100
    assert graphsvc.ingest_graph([path], "mine").new == 170
    assert sorted(cypher(FACTS)) == sorted(clubs(3))


def test_writers_at_once_make_no_duplicates(write, cypher, monkeypatch):
    monkeypatch.setattr(graphs, "BATCH", 40)
    path = write("a.tsv", tsv(clubs(3)))
    with ThreadPoolExecutor(3) as pool:
        assert sum(report.new for report in pool.map(lambda _: graphsvc.ingest_graph([path], "mine"), range(3))) == 270
    assert sorted(cypher(FACTS)) == sorted(clubs(3))


def test_one_referent_is_one_entity_in_whatever_order(write, cypher, snapshot):
    steps = [
        lambda: graphsvc.ingest_graph([write("lib.txt", "trump\tfire\tcomey\nkennedy\tbe\tsenator\n")], "lib"),
        lambda: graphsvc.ingest_graph(
            [write("people.yaml", POLITICIANS), write("y.tsv", "Donald_Trump\tin\tOhio\n")], "yago"
        ),
        lambda: graphsvc.ingest_articles([write("a.txt", "President Trump fired James Comey.")]),
    ]
    results = []
    for order in permutations(steps):
        cypher("MATCH (n) WHERE NOT n:GraphsvcSchema DETACH DELETE n")
        for step in order:
            step()
        results.append(snapshot())
    assert all(result == results[0] for result in results)
    assert cypher("MATCH (t:Term)-[:MAY_NAME]->(e) RETURN t.name, e.id ORDER BY t.name, e.id") == [
        ("comey", "James Comey"),
        ("kennedy", "John F. Kennedy"),
        ("kennedy", "John Kennedy (Louisiana politician)"),
        ("trump", "Donald Trump"),
    ]
    assert cypher("MATCH (:EntityNode)-[:REFERS_TO]->(e)-[:FACT]->({id: 'Ohio'}) RETURN e.id") == ["Donald Trump"]
    assert {row["graph"]: row["percent"] for row in graphsvc.query("coverage")} == {"lib": 100, "yago": 50}


def test_politicians_keep_their_dated_terms(write, cypher):
    graphsvc.ingest_graph([write("people.yaml", POLITICIANS)], "politicians")
    assert cypher("MATCH ({id: 'Donald Trump'})-[s:SERVED]->(o) RETURN o.id, toString(s.start), s.party") == [
        ("President of the United States", "2017-01-20", "Republican Party (United States)")
    ]


@pytest.mark.parametrize("name", ["My Graph", "a`b", "", "wikipedia2vec"])
def test_a_name_that_cannot_be_a_property_is_refused(write, name):
    with pytest.raises(InputError, match="name"):
        graphsvc.ingest_graph([write("a.tsv", tsv(CHAIN))], name)


def test_posts_become_a_graph_of_words(write, cypher):
    posts = (
        "created_utc,title,selftext\n"
        "1,Barack Obama signed the budget.,He did not veto **taxes**. [link](http://example.org/a)\n"
        "2,Romney was attacked by Democrats.,[removed]\n"
        "3,Did Obama raise wages?,\n"
        "4,The cat ate a fish.,\n"
        "5,http://example.org/b,\n"
    )
    graphsvc.ingest_posts([write("posts.csv", posts)], "forum")
    assert sorted(cypher("MATCH (h:Term)-[f:FACT {graph: 'forum'}]->(t) RETURN h.name, f.relation, t.name")) == [
        ("democrat", "attack", "romney"),
        ("obama", "not veto", "tax"),
        ("obama", "sign", "budget"),
    ]
