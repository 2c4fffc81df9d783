import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import graphsvc
from graphsvc.cypher import names_in, statement
from graphsvc.errors import GraphsvcError, InputError
from graphsvc.queries.named import NamedQuery
from graphsvc.store.copies import group_copies


@pytest.fixture
def network(say):
    say("Joe Biden", "NEG", "Donald Trump", date="2020-01-01", outlet="Daily", id="weak")
    say("Joe Biden", "NEG", "Donald Trump", date="2021-01-01", outlet="Weekly", id="sure", confidence=0.9)
    say("Nancy Pelosi", "POS", "Joe Biden", date="2021-06-01")
    say("Donald Trump", "POS", "José Núñez")
    say("Hunter Biden", "POS", "Nancy Pelosi", "other")


def brief(*arguments, **options):
    return [
        (r["entity"], r["relation"], r["neighbour"], r["count"]) for r in graphsvc.neighbours(*arguments, **options)
    ]


@pytest.mark.parametrize("name", ["Joe Biden", "biden", "Biden", "joe_biden ", "JOE BIDEN"])
def test_a_neighbourhood_has_counts_and_the_surest_evidence(network, name):
    assert brief(name) == [
        ("Joe Biden", "opposes", "Donald Trump", 2),
        ("Joe Biden", "supported by", "Nancy Pelosi", 1),
    ]
    row = graphsvc.neighbours(name)[0]
    assert (row["evidence"], row["article"]) == ("Joe Biden attacked Donald Trump.", "default/sure")


def test_filters_and_hops(network):
    assert [row[2:] for row in brief("biden", until="2020-12-31")] == [("Donald Trump", 1)]
    assert [row[2:] for row in brief("biden", since="2 January 2021")] == [("Nancy Pelosi", 1)]
    assert [row[2:] for row in brief("biden", outlet="weekly")] == [("Donald Trump", 1)]
    assert brief("biden", hops=2)[2:] == [("Donald Trump", "supports", "José Núñez", 1)]
    assert brief("biden", collections=["other"]) == [("Hunter Biden", "supports", "Nancy Pelosi", 1)]
    assert brief("jose nunez") == [("José Núñez", "supported by", "Donald Trump", 1)]


def test_labels_and_predictions_are_never_added_up(say):
    say("Joe Biden", "NEG", "Donald Trump")
    say("Joe Biden", "NEG", "Donald Trump", label=True)
    assert [(row["origin"], row["count"]) for row in graphsvc.neighbours("biden")] == [("label", 1), ("model", 1)]


def test_a_label_that_uses_a_surname_reaches_the_person(say):
    say("Biden", "NEG", "Trump", label=True)
    assert brief("Joe Biden") == [("Joe Biden", "opposes", "Donald Trump", 1)]


def test_someone_is_not_a_hub(say):
    say("<Someone>", "NEG", "Joe Biden")
    say("<Someone>", "NEG", "Donald Trump")
    assert brief("Joe Biden", hops=3) == [("Joe Biden", "opposed by", "<Someone>", 1)]


def test_an_unknown_name_gets_suggestions(network, cli):
    result = cli("neighbours", "Bidden")
    assert (result.status, result.out) == (1, "")
    assert "Did you mean Joe Biden" in result.err


def test_an_empty_result_says_where_to_look(network, cli):
    assert "only in: other" in cli("neighbours", "Hunter Biden").err


def test_the_two_partisan_graphs_stand_side_by_side(say, write):
    say("Joe Biden", "NEG", "Donald Trump")
    graphsvc.ingest_graph([write("l.tsv", "trump\ttell\tlie\ntrump\trepeat\tlie\nvoter\treject\ttrump\n")], "lib")
    graphsvc.ingest_graph([write("c.tsv", "trump\tbuild\twall\n")], "con")
    for name in ("Donald Trump", "trump"):
        rows = graphsvc.query("partisan", {"entity": name})
        assert [(row["left_word"], row["right_examples"]) for row in rows] == [
            ("lie", ["trump build wall"]),
            ("voter", None),
        ]


def test_every_named_query_runs(network, write, cli):
    graphsvc.ingest_vectors(write("v.txt", "ENTITY/Joe Biden\t1 2\n"))
    listed = json.loads(cli("query", "--format", "json").out)
    assert len(listed) >= 8
    for row in listed:
        values = {"entity": "biden", "other": "pelosi", "article": "sure"}
        given = [f"--param={name}={value}" for name, value in values.items() if name in row["parameters"]]
        assert cli("query", row["name"], *given).status == 0, row["name"]


@pytest.mark.parametrize(
    "text",
    [
        "CREATE (:Entity {id: 'x'})",
        "MATCH (n) DETACH DELETE n",
        "DROP CONSTRAINT graphsvc_entity",
        "CREATE USER someone SET PASSWORD 'abcdefghi'",
        "LOAD CSV FROM 'file:///absent.csv' AS row RETURN row",
        "RETURN CASE WHEN rand() < 2 THEN EXISTS { LOAD CSV FROM 'file:///absent.csv' AS row RETURN row } END",
        "CALL gds.graph.export('absent', {dbName: 'copy'})",
        "CALL () { CALL `gds`.graph . drop('absent') YIELD graphName RETURN graphName } RETURN 1",
        "RETURN CASE WHEN rand() < 2 THEN COUNT { CALL gds.graph.drop('absent') YIELD graphName RETURN 1 } END",
        "MATCH (a)-->(b) RETURN gds.graph.project('mine', a, b)",
        "TERMINATE TRANSACTIONS 'neo4j-transaction-0'",
    ],
)
def test_cypher_that_does_more_than_read_is_refused(network, snapshot, text):
    before = snapshot()
    with pytest.raises(InputError, match="only reads"):
        graphsvc.query(text)
    assert snapshot() == before


@pytest.mark.parametrize(
    "text",
    [
        "SHOW INDEXES",
        "CALL db.labels()",
        "MATCH p = (:Entity)-[:STANCE]->() RETURN p;",
        "RETURN date.truncate('month', date('2020-02-03')), 0.0 / 0, 'gds.graph.drop(x)' AS text",
    ],
)
def test_reading_cypher_runs_and_gives_json(network, text):
    assert json.dumps(graphsvc.query(text), allow_nan=False) != "[]"


def test_limits_on_rows_and_time_say_when_they_cut(database, cli):
    result = cli(
        "query", "UNWIND range(1, $n) AS i RETURN i", "--param", "n=100000000", "--limit", 3, "--format", "jsonl"
    )
    assert (len(result.out.splitlines()), "Cut at 3 rows" in result.err) == (3, True)
    with pytest.raises(InputError, match=r"over 0\.5 s"):
        graphsvc.query("UNWIND range(1, 100000) AS a UNWIND range(1, 100000) AS b RETURN sum(a + b)", timeout=0.5)


def test_text_stays_text_in_a_spreadsheet_and_a_terminal(database, cli):
    out = cli("query", "RETURN $a AS a, -1 AS b", "--param", "a==SUM(A1)", "--format", "csv").out
    assert list(csv.reader(io.StringIO(out))) == [["a", "b"], ["'=SUM(A1)", "-1"]]
    out = cli("query", "RETURN $a AS a", "--param", "a=[bold]x\x1b[2J").out
    assert "[bold]x" in out
    assert "\x1b" not in out


@given(st.text(max_size=30))
def test_any_name_is_looked_up_as_text(network, name):
    try:
        assert isinstance(graphsvc.neighbours(name), list)
    except GraphsvcError as error:
        assert isinstance(error, InputError)


def ask(name, **parameters):
    return [tuple(row.values()) for row in graphsvc.query(name, parameters)]


def test_allies_opponents_and_paths_follow_net_support(network, say):
    say("Nancy Pelosi", "NEG", "Donald Trump")
    assert ask("allies", entity="biden") == [("Nancy Pelosi", 1, 0, 1)]
    assert ask("opponents", entity="trump") == [("Joe Biden", 0, 2, 2), ("Nancy Pelosi", 0, 1, 1)]
    assert ask("opponents", entity="trump", min_confidence="0.8") == [("Joe Biden", 0, 1, 1)]
    assert ask("shared_opponents", entity="biden", other="pelosi") == [("Donald Trump", 2, 1)]
    assert ask("paths", entity="pelosi", other="biden") == [
        (["Nancy Pelosi", "Joe Biden"], 1, [1], [1]),
        (["Nancy Pelosi", "Donald Trump", "Joe Biden"], 1, [-1, -2], [1, 2]),
    ]


def test_evidence_treatment_and_the_semantic_graph(network):
    assert [row["article"] for row in graphsvc.query("evidence", {"entity": "trump", "other": "biden"})] == [
        "sure",
        "weak",
    ]
    assert ask("outlets", entity="trump") == [("Daily", 0, 1, 1), ("Weekly", 0, 1, 1)]
    quarters = ask("timeline", entity="trump", period="quarter")
    assert (quarters[0], quarters[1], len(quarters)) == (("2020-01-01", 0, 1, 1), ("2020-04-01", 0, 0, 0), 5)
    assert ask("timeline", entity="pelosi") == []
    assert ("default", 1, "Joe Biden", "attacked", "Donald Trump") in ask("semantic_graph", article="sure")


def test_a_wire_story_can_count_once(network, database):
    group_copies(database, "default")
    assert [ask("opponents", entity="trump", once=once)[0][2] for once in ("false", "true")] == [2, 1]


def test_every_query_filters_in_the_same_words():
    lines = statement("queries/allies").partition("WHERE s.collection")[2].splitlines()[:4]
    for name in [f"queries/{name}" for name in names_in("queries") if NamedQuery(name).is_filtered]:
        assert all(
            line in statement(name) or (name == "queries/neighbours" and at % 2) for at, line in enumerate(lines)
        )
