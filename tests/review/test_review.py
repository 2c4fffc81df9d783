import contextlib
import csv
import json
from dataclasses import replace

import openpyxl
import pytest
import samples
from hypothesis import given, settings
from hypothesis import strategies as st

import graphsvc
from graphsvc import make_article
from graphsvc.annotation.annotator import annotate
from graphsvc.article import Stance
from graphsvc.e2e.config import FAST, Schedule
from graphsvc.errors import InputError
from graphsvc.knowledge import Knowledge
from graphsvc.prediction import Leaning, Prediction
from graphsvc.store.articles import save_prediction
from graphsvc.store.database import connect
from graphsvc.training import corrected_examples

ATTACK = ("Ted Cruz", "NEG", "Joe Biden")


@pytest.fixture
def reviewed(cypher):
    return lambda: cypher(
        "MATCH (a)-[s:STANCE]->(b) WHERE s.superseded IS NULL "
        "RETURN [split(s.article, '/')[1], a.name, s.polarity, b.name, s.origin] AS row ORDER BY row"
    )


def predicted(database, text, stances, model, replace=False):
    document = annotate(make_article(text, id="a"))
    save_prediction(
        database, "default", Prediction(document, Leaning(None, {}), None, stances, (), model), 0.2, replace
    )


def test_a_merge_holds_for_stored_and_later_articles_and_can_be_undone(say, reviewed, cli):
    say("Rosa Trevino", "POS", "Joe Biden", id="a")
    say("Rosie Trevino", "NEG", "Ted Cruz", id="b")
    assert cli("review", "merge", "Rosie Trevino", "Rosa Trevino").status == 0
    say("Rosie Trevino", "POS", "Joe Biden", id="c")
    assert {row[1] for row in reviewed()} == {"Rosa Trevino"}
    assert [row["count"] for row in graphsvc.neighbours("Rosie Trevino")] == [2, 1]
    (prediction,) = graphsvc.predict(make_article("Rosie Trevino denounced Ted Cruz."), collection="other")
    assert prediction.stances[0].source == prediction.record()["entities"][0]["name"] == "Rosa Trevino"
    assert graphsvc.undo()[0]["from"] == "Rosie Trevino"
    assert [row[1] for row in reviewed() if row[0] in "abc"] == ["Rosa Trevino", "Rosie Trevino", "Rosie Trevino"]


def test_rename_split_and_an_alias_sheet(say, reviewed, write):
    for name in "ab":
        say("Rosa Trevino", "POS", "Joe Biden", id=name)
    say("Ostrow", "NEG", "Joe Biden", id="c")
    with pytest.raises(InputError, match="review merge"):
        graphsvc.merge_entities("Rosa Trevino", "Joe Biden", rename=True)
    graphsvc.split_entity("Rosa Trevino", "Rosa Trevino (judge)", ["b"])
    graphsvc.merge_entities("Rosa Trevino", "Rosa M. Trevino", rename=True)
    graphsvc.merge_from_sheet(write("a.csv", "Alias;Name\nOstrow;G. Ostrow\nG. Ostrow;Glen Ostrow\n"))
    assert [row[1] for row in reviewed()] == ["Rosa M. Trevino", "Rosa Trevino", "Glen Ostrow"]
    assert graphsvc.neighbours("Rosa Trevino (judge)")[0]["article"] == "default/b"
    with pytest.raises(InputError, match="alias of itself"):
        graphsvc.merge_from_sheet(write("b.csv", "alias,name\nA b,C d\nC d,A b\n"))


def test_corrections_outlive_a_new_model_and_a_new_version(database, reviewed, cli):
    text = "Ted Cruz attacked Joe Biden. Rand Paul praised the bill. Joe Biden met Ted Cruz."
    wrong = Stance(0, *ATTACK, 0.6), Stance(1, "Rand Paul", "NEG", "bill", 0.4), Stance(2, *ATTACK, 0.3)
    predicted(database, text, wrong, "old")
    for step in (
        ("confirm", "a", 0, "Cruz", "neg", "Biden"),
        ("fix", "a", 1, "Rand Paul", "NEG", "bill", "--polarity", "POS"),
        ("reject", "a", 2, *ATTACK),
        ("add", "a", 0, "author", "NEG", "Ted Cruz"),
    ):
        assert cli("review", *step).status == 0
    wanted = [["a", "<Author>", "NEG", "Ted Cruz"], ["a", "Rand Paul", "POS", "bill"], ["a", *ATTACK]]
    wanted = [[*row, "correction"] for row in wanted]
    assert reviewed() == wanted
    predicted(database, text, wrong[1:], "new")
    assert reviewed() == wanted
    moved = tuple(replace(stance, sentence=stance.sentence + 1) for stance in wrong)
    predicted(database, f"This was updated. {text}", moved, "new", replace=True)
    assert reviewed() == wanted
    assert len(graphsvc.query("evidence", {"entity": "cruz", "other": "biden", "origin": "model"})) == 2
    log = json.loads(cli("review", "log", "--format", "json").out)
    assert [row["action"] for row in log] == ["confirm", "fix", "reject", "add"]
    (example,) = corrected_examples(database, "default", Knowledge({}))
    assert (example.targets, sorted(example.gold)) == ([1, 2, 3], [1, 2])
    graphsvc.remove_articles(["a"])
    assert graphsvc.corrections() == []


def test_a_wrong_address_changes_nothing_and_says_what_is_there(say, cli):
    say(*ATTACK, id="a")
    assert "It has: Ted Cruz NEG Joe Biden" in cli("review", "reject", "a", 1, "Ted Cruz", "POS", "Joe Biden").err
    assert "from 0 to 1" in cli("review", "reject", "a", 5, *ATTACK).err
    assert "nothing to undo" in cli("review", "undo").err


NAMES = st.sampled_from(["Ted Cruz", "Joe Biden", "Rand Paul"])


def test_undoing_any_steps_in_any_order_restores_the_stances(say, cypher):
    say(*ATTACK, id="a")
    say("Rand Paul", "POS", "Ted Cruz", id="b")
    edges = "MATCH (a)-[s:STANCE|REFERS_TO]->(b) RETURN [a.name, b.id, s.superseded, s.first_ends] AS row ORDER BY row"
    before = cypher(edges)

    @settings(max_examples=6)
    @given(st.lists(st.tuples(st.booleans(), NAMES, NAMES), max_size=4), st.randoms())
    def check(steps, rng):
        for merges, one, other in steps:
            with contextlib.suppress(InputError):
                if merges:
                    graphsvc.merge_entities(one, other)
                else:
                    graphsvc.correct_stance("a", 1, None, (one, "POS", other))
        made = [row["step"] for row in graphsvc.corrections()]
        for step in rng.sample(made, len(made)):
            graphsvc.undo(step)
        assert cypher(edges) == before

    check()


def test_train_learns_from_corrections(say, tmp_path, tiny_bart):
    graphsvc.ingest_dataset("seesaw", samples.seesaw(tmp_path / "data", stories=6))
    say(*ATTACK, id="a")
    graphsvc.correct_stance("a", 1, ATTACK, ATTACK)
    config = replace(FAST, backbone=tiny_bart, graph_width=32)
    assert graphsvc.train_e2e(tmp_path / "m", config, Schedule(epochs=1), corrections="default").articles == 3


def test_a_blind_sample_gives_agreement_precision_and_recall(say, tmp_path, write):
    say(*ATTACK, id="a")
    say("Rand Paul", "POS", "Joe Biden", id="b")
    graphsvc.coding_sample(tmp_path / "ann.xlsx")
    graphsvc.coding_sample(tmp_path / "bob.csv")
    book = openpyxl.load_workbook(tmp_path / "ann.xlsx")
    assert {cell.value for row in book.active["D2:F5"] for cell in row} == {None}
    answers = {"default/a#1": ["Cruz", "opposes", "biden"], "default/b#1": ["Rand Paul", "POS", "Joe Biden"]}
    for row in book.active["A2:F5"]:
        for cell, value in zip(row[3:], answers.get(row[0].value, ["", "none", ""]), strict=True):
            cell.value = value
    book.save(tmp_path / "ann.xlsx")
    rows = list(csv.reader((tmp_path / "bob.csv").read_text("utf-8-sig").splitlines()))
    filled = [rows[0], *([*row[:3], *(ATTACK if row[0] == "default/a#1" else ["", "None", ""])] for row in rows[1:])]
    write("bob.csv", "\n".join(map(";".join, filled)))
    coders, ann, bob, _ = graphsvc.agreement([tmp_path / "ann.xlsx", tmp_path / "bob.csv"])
    assert (coders["sentences"], coders["kappa"]) == (4, 0.5)
    assert [(row["precision"], row["recall"]) for row in (ann, bob)] == [(100, 100), (50, 100)]


def test_a_database_of_format_1_is_migrated_and_keeps_everything(say, cypher, snapshot):
    say(*ATTACK, id="a")
    before = snapshot()
    for index in ("correction", "stance_source", "stance_target"):
        cypher(f"DROP INDEX graphsvc_{index}")
    cypher("MATCH ()-[s:STANCE]->() REMOVE s.source, s.target")
    cypher("MATCH (s:GraphsvcSchema) SET s.version = 1")
    connect().close()
    assert (snapshot(), len(cypher("SHOW INDEXES WHERE name = 'graphsvc_correction'"))) == (before, 1)
