import csv
import json

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

import graphsvc
from graphsvc.analysis.analyze import OF_ONE_ENTITY
from graphsvc.analysis.ideology import Network
from graphsvc.analysis.shares import share
from graphsvc.choices import ANALYSES
from graphsvc.errors import InputError

LEFT, RIGHT = ["Joe Biden", "Nancy Pelosi", "Chuck Schumer"], ["Donald Trump", "Ted Cruz", "Rand Paul"]


@pytest.fixture
def camps(say, write):
    for camp, foe, outlet, date in ((LEFT, RIGHT[0], "Daily", "2021-01-04"), (RIGHT, LEFT[0], "Weekly", "2021-01-18")):
        for source, ally in zip(camp, camp[1:] + camp[:1], strict=True):
            say(source, "POS", ally, outlet=outlet, date=date)
            say(source, "NEG", foe, outlet=outlet, date=date)
    say("Rosa Trevino", "POS", "Ted Cruz")
    graphsvc.ingest_ratings(write("ratings.csv", "Source;Rating\nDAILY;Lean Left\nWeekly;right\nOther;Mixed\n"))


def table(kind, *columns, **options):
    return [tuple(row[column] for column in columns) for row in graphsvc.analyze(kind, **options)]


def test_the_papers_analyses(camps):
    assert table("parties", "source", "target", "negative", "of") == [
        ("D", "D", 0, 3),
        ("D", "R", 3, 3),
        ("R", "D", 3, 3),
        ("R", "R", 0, 3),
    ]
    assert table("quotes", "outlets", "party", "articles", "mean")[:3] == [
        ("left", "D", 6, 1),
        ("left", "R", 6, 0),
        ("center", "D", 0, None),
    ]
    assert table("treatment", "target", "polarity", "percent")[:4] == [
        ("D", "POS", 50),
        ("D", "NEG", 0),
        ("R", "POS", 0),
        ("R", "NEG", 50),
    ]
    assert table("ideology", "entity", "leans") == [("Rosa Trevino", "R")]
    assert table("masking", "masked", "method", "percent")[:2] == [(10, "vote", 100), (10, "spread", 100)]


def test_an_empty_week_is_empty_and_not_neutral(camps):
    weeks = table("timeline", "start", "of", "percent", entity="trump")
    assert weeks == [("2021-01-04", 3, 100), ("2021-01-11", 0, None), ("2021-01-18", 1, 0)]


def test_gds_tells_support_from_opposition_and_leaves_no_graph_behind(camps, cypher):
    found = {
        frozenset(members) - {"Rosa Trevino"}: against for members, against in table("coalitions", "members", "against")
    }
    assert found == {frozenset(LEFT): ["Donald Trump"], frozenset(RIGHT): ["Joe Biden"]}
    assert {name for (name,) in table("influence", "entity", limit=2)} == {"Joe Biden", "Donald Trump"}
    assert set(table("similar", "entity", "both_oppose", entity="pelosi")) == {("Joe Biden", 1), ("Chuck Schumer", 1)}
    assert cypher("CALL gds.graph.list()") == []


def test_each_analysis_is_drawn_and_is_json(camps, cli, tmp_path):
    for kind in ANALYSES:
        entity = ["--entity", "biden"] * (kind in OF_ONE_ENTITY)
        result = cli("analyze", kind, *entity, "--plot", tmp_path / f"{kind}.svg", "--format", "json")
        assert json.loads(result.out), kind
        assert "<svg" in (tmp_path / f"{kind}.svg").read_text()


def test_an_empty_selection_gives_no_figure(camps, tmp_path):
    nothing = graphsvc.Selection(since="2030-01-01")
    assert table("parties", "percent", selection=nothing) == [(None,)] * 4
    for kind in ("masking", "influence", "timeline", "outlets"):
        assert (
            graphsvc.analyze(kind, nothing, entity="biden" if kind in OF_ONE_ENTITY else None, plot=tmp_path / "a.png")
            == []
        )
    assert graphsvc.export_network(tmp_path / "a.gexf", nothing)["edges"] == 0
    with pytest.raises(InputError, match="ingest ratings"):
        graphsvc.analyze("quotes", nothing)


def test_spreading_reaches_through_a_topic_where_the_vote_cannot():
    ties = pd.DataFrame({"source": ["known", "asked"], "target": "tax bill", "support": 2, "opposition": 0})
    network = Network(ties, {"known": "R"})
    asked = network.names.get_loc("asked")
    assert network.vote(network.party)[asked] == 0 < network.spread(network.party)[asked]


@given(st.lists(st.booleans(), min_size=1, max_size=60))
def test_the_interval_is_wilsons_and_repeats_in_one_article_do_not_narrow_it(hits):
    found, wilson = share(hits), binomtest(sum(hits), len(hits)).proportion_ci(method="wilson")
    assert (found["low"], found["high"]) == pytest.approx((100 * wilson.low, 100 * wilson.high), abs=0.11)
    repeated = share(np.repeat(hits, 5), np.repeat(range(len(hits)), 5))
    assert (repeated["low"], repeated["high"]) == pytest.approx((found["low"], found["high"]), abs=0.11)


@pytest.mark.parametrize(("name", "read"), [("a.gexf", nx.read_gexf), ("a.graphml", nx.read_graphml)])
def test_an_even_split_is_still_an_edge(say, tmp_path, name, read):
    say("Ted Cruz", "POS", "José Núñez")
    say("Ted Cruz", "NEG", "José Núñez", confidence=0.9)
    graphsvc.export_network(tmp_path / name)
    graph = read(tmp_path / name)
    edge = graph["Ted Cruz"]["José Núñez"]
    assert [edge[key] for key in ("weight", "support", "opposition", "sign")] == [2, 1, 1, "MIXED"]
    assert (graph.is_directed(), graph.nodes["Ted Cruz"]["party"], edge["evidence"]) == (
        True,
        "R",
        "Ted Cruz attacked José Núñez.",
    )
    assert "&quot;models&quot;: [&quot;m&quot;]" in (tmp_path / name).read_text().replace('"', "&quot;")


def test_statements_are_exported_with_versions_and_text_stays_text(say, tmp_path, cli):
    say("Ted Cruz", "NEG", "Joe Biden", title="=SUM(A1)", id="a")
    assert cli("export", "stances", tmp_path / "a.csv").status == 0
    (row,) = csv.DictReader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines())
    assert (row["title"], row["text"], row["model"], bool(row["graphsvc"])) == (
        "'=SUM(A1)",
        "Ted Cruz attacked Joe Biden.",
        "m",
        True,
    )
    assert "--overwrite" in cli("export", "stances", tmp_path / "a.csv").err
    for name in ("a.parquet", "a.gexf"):
        assert cli("export", "stances" if "parquet" in name else "network", tmp_path / name, "--no-text").status == 0
    frame = pd.read_parquet(tmp_path / "a.parquet")
    assert ("text" in frame, frame["target"].tolist(), frame.attrs["models"]) == (False, ["Joe Biden"], ["m"])
    assert "attacked" not in (tmp_path / "a.gexf").read_text()
