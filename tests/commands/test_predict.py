"""`predict` with the shipped models."""

import csv
import io
import json
import random
import subprocess
import sys
import textwrap
from dataclasses import replace

import pytest
import samples
from samples import EXAMPLE

import graphsvc
from graphsvc.khan.config import DEFAULT, Schedule
from graphsvc.model_files import shipped_knowledge
from graphsvc.settings import SHIPPED
from graphsvc.store.vectors import read_frozen

RECIPE = (
    "Heat the oven and butter a deep dish. Slice the apples thinly, toss them with sugar and cinnamon, and lay "
    "them in the dish. Rub the butter into the flour by hand until it looks like crumbs. Spread this over the "
    "fruit and bake for forty minutes, until the top is golden. Serve it warm with cream."
)
GERMAN = (
    "Der Bundestag hat am Donnerstag nach langer Debatte den Haushalt beschlossen. Die Opposition warf der Regierung "
    "vor, zu viele Schulden zu machen, und kündigte eine Klage in Karlsruhe an."
)


@pytest.fixture(scope="module")
def record():
    return graphsvc.predict(EXAMPLE, save=False)[0].record()


def triplets(text):
    return {stance.triplet for stance in graphsvc.predict(graphsvc.make_article(text), save=False)[0].stances}


def test_the_record_has_the_documented_shape_and_true_offsets(record):
    keys = ["id", "title", "outlet", "date", "leaning", "hyperpartisan", "sentences", "entities", "stances", "notes"]
    assert list(record) == keys
    assert list(record["leaning"]["scores"]) == ["left", "center", "right"]
    assert sum(record["leaning"]["scores"].values()) == pytest.approx(1, abs=0.01)
    text = graphsvc.make_article(EXAMPLE.read_text()).text
    spans = record["sentences"] + [mention for entity in record["entities"] for mention in entity["mentions"]]
    assert all(text[span["start"] : span["end"]] == span["text"] for span in spans)
    names = {entity["name"] for entity in record["entities"]} | {"<Author>", "<Someone>"}
    assert {stance[end] for stance in record["stances"] for end in ("source", "target")} <= names
    found = {(stance["source"], stance["polarity"], stance["target"]) for stance in record["stances"]}
    assert {("Joe Biden", "POS", "Nancy Pelosi"), ("Mitch McConnell", "NEG", "Joe Biden")} <= found


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Chuck Schumer was sharply criticized by Ted Cruz.", {("Ted Cruz", "NEG", "Chuck Schumer")}),
        ("Mayor Ines Okafor praised Governor Tom Lindqvist.", {("Ines Okafor", "POS", "Tom Lindqvist")}),
        ("The committee meets again on Tuesday at noon.", set()),
    ],
)
def test_plain_sentences_are_read_rightly(text, expected):
    assert triplets(text) == expected


def test_saving_changes_no_answer_and_the_same_article_is_stored_once(record, cli, cypher, database, write):
    result = cli("predict", EXAMPLE, "--format", "json")
    assert (result.status, json.loads(result.out)) == (0, [record])
    assert cypher("MATCH ()-[s:STANCE {origin: 'model', collection: 'default'}]->() RETURN count(s)") == [
        len(record["stances"])
    ]
    assert "Nancy Pelosi" in cli("neighbours", "biden").out
    fingerprint = shipped_knowledge().fingerprint
    assert read_frozen(database, fingerprint).fingerprint == fingerprint
    counts = "RETURN COUNT { () }, COUNT { ()-->() }"
    before = cypher(counts)
    wrapped = "\r\n\r\n".join(textwrap.fill(part, 70) for part in EXAMPLE.read_text().split("\n\n"))
    assert "1 already stored" in cli("predict", write("again.txt", wrapped.encode("utf-16"))).err
    assert cypher(counts) == before


def test_the_result_is_printed_when_the_database_cannot_start(record, cli, write, monkeypatch):
    monkeypatch.setenv("GRAPHSVC_HOME", str(write("a file", "in the way")))
    result = cli("predict", EXAMPLE, "--format", "jsonl")
    assert (result.status, json.loads(result.out)) == (1, record)
    assert "GRAPHSVC_HOME" in result.err
    assert "--no-save" in result.err


def test_standard_input_and_each_format(record, cli, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(EXAMPLE.read_bytes())))
    rows = list(csv.DictReader(io.StringIO(cli("predict", "-", "--no-save", "--format", "csv").out)))
    assert [row["source"] for row in rows] == [stance["source"] for stance in record["stances"]]
    table = cli("predict", EXAMPLE, "--no-save").out
    assert f"Leaning: {record['leaning']['label']}" in table
    assert "Joe Biden supports Nancy Pelosi" in table
    sure = json.loads(cli("predict", EXAMPLE, "--no-save", "--min-confidence", 0.6, "--format", "jsonl").out)
    assert sure["stances"] == [stance for stance in record["stances"] if stance["confidence"] >= 0.6]


@pytest.mark.parametrize("content", [None, b"", bytes(range(256)) * 9], ids=["missing", "empty", "binary"])
def test_a_bad_file_gets_one_line_and_the_others_are_predicted(cli, write, tmp_path, content):
    path = tmp_path / "bad.txt" if content is None else write("bad.txt", content)
    result = cli("predict", path, write("good.txt", "It rained."), "--no-save", "--format", "jsonl")
    assert (result.status, len(result.err.splitlines()), len(result.out.splitlines())) == (1, 2, 1)
    assert result.err.endswith("Read 2: 1 predicted, 1 skipped.\n")
    assert result.err.startswith(str(path))


@pytest.mark.parametrize(("text", "cause"), [(RECIPE, "politics"), (GERMAN, "English"), ("Biden spoke.", "too short")])
def test_text_out_of_scope_gets_no_leaning_and_a_reason(text, cause):
    (prediction,) = graphsvc.predict(graphsvc.make_article(text), save=False)
    assert (prediction.leaning.label, prediction.hyperpartisan) == (None, None)
    assert cause in prediction.notes[0]


def test_a_long_article_is_read_to_its_end():
    filler = " ".join(f"The office opened at {hour % 12 + 1} that day." for hour in range(300))
    assert ("Ted Cruz", "NEG", "Joe Biden") in triplets(f"{filler} Ted Cruz denounced Joe Biden.")


def test_vectors_reach_a_prediction_through_train_and_only_through_it(database, write, tmp_path, tiny_bart):
    graphsvc.ingest_dataset("mine", write("mine.csv", samples.labelled_csv()))
    article = graphsvc.make_article(samples.partisan_text("left", random.Random(1)))

    def ingest_vectors(seed):
        rng = random.Random(seed)
        vectors = {name: [rng.gauss(0, 1) for _ in range(5)] for name in samples.PEOPLE}
        graphsvc.ingest_vectors(write("v.txt", samples.vector_lines(vectors)))

    def train(name):
        config = replace(DEFAULT, backbone=tiny_bart, dim=16, alpha=0.9)
        graphsvc.train_khan(tmp_path / name, config, Schedule(epochs=3, learning_rate=0.01), collection="mine")

    def scores(name):
        return graphsvc.predict(article, save=False, model=tmp_path / name)[0].leaning.scores

    ingest_vectors(1)
    train("first")
    first = scores("first")
    ingest_vectors(2)
    train("second")
    assert scores("second") != first
    assert scores("first") == first


def test_a_damaged_model_is_named(cli, write):
    folder = write("m/khan.json", (SHIPPED / "khan.json").read_text()).parent
    result = cli("predict", EXAMPLE, "--no-save", "--model", folder)
    assert (result.status, "damaged" in result.err) == (1, True)


def test_wrong_usage_exits_with_2(cli):
    assert cli("predict").status == cli("predict", EXAMPLE, "--format", "xml").status == 2


def test_light_commands_import_nothing_heavy():
    code = (
        "import sys, graphsvc.commands.app; assert not {'neo4j', 'numpy'} & set(sys.modules); "
        "import graphsvc.queries.neighbours; assert not {'torch', 'spacy'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_the_shipped_files_fit_in_60_mb():
    assert sum(path.stat().st_size for path in SHIPPED.iterdir()) <= 60_000_000
