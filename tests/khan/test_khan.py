import json
import random
from dataclasses import asdict, replace

import numpy as np
import pytest
import samples
import torch
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import f1_score

import graphsvc
from graphsvc.annotation.annotator import annotate
from graphsvc.errors import InputError
from graphsvc.khan import metrics, splits
from graphsvc.khan.attention import GroupAttention
from graphsvc.khan.config import DEFAULT, PAPER, Schedule
from graphsvc.khan.inputs import words_of
from graphsvc.khan.linear_paths import wording_of
from graphsvc.khan.model import Khan
from graphsvc.knowledge import Knowledge, Table
from graphsvc.loaders.documents import document_graph
from graphsvc.model_files import save_model
from graphsvc.store.corpus import Listing

ROWS = np.random.default_rng(0).normal(size=(3, 1, 6)).astype(np.float16)
KNOWLEDGE = Knowledge(
    {"yago": Table(["Joe Biden"], ROWS[0]), "lib": Table(["lib:tax"], ROWS[1]), "con": Table(["con:tax"], ROWS[2])}
)


@pytest.fixture
def model(tiny_bart):
    torch.manual_seed(0)
    return Khan(replace(DEFAULT, backbone=tiny_bart, dim=16, labels=("left", "right")), KNOWLEDGE).eval()


def words(model, text):
    document = annotate(graphsvc.make_article(text))
    encoded = model.backbone.encode(model.backbone.article_layout(document))
    return words_of(document, document_graph(document, KNOWLEDGE), encoded.layout, encoded.hidden)


def test_knowledge_is_injected_as_in_algorithm_1_at_every_token_of_a_name(model):
    article, layer = words(model, "Joe Biden cut the tax today."), model.injection
    assert model.backbone.tokenizer.decode(article.ids[article.entity >= 0].tolist()) == " Joe Biden"
    e = torch.randn(len(article.ids), 16)
    for at, found in enumerate(layer(e, article)):
        common, lib, con = (torch.from_numpy(row[0]).float() for row in ROWS)
        is_name, is_term = article.entity[at] >= 0, article.term[at] >= 0
        e_com = 0.8 * e[at] + 0.2 * layer.common(common) * is_name
        e_lib, e_con = (0.8 * e_com + 0.2 * side * is_term for side in (layer.lib(lib), layer.con(con)))
        torch.testing.assert_close(found, layer.fuse(torch.cat((e_lib, e_con))) + e[at])


@given(st.lists(st.integers(1, 8), min_size=1, max_size=8))
def test_packed_attention_equals_attention_over_each_group_alone(sizes):
    layer, x = GroupAttention(8, 2, longest=8), torch.randn(sum(sizes), 8)
    alone = [layer(part, torch.zeros(len(part), dtype=torch.long)) for part in x.split(sizes)]
    torch.testing.assert_close(layer(x, torch.repeat_interleave(torch.tensor(sizes))), torch.cat(alone))


def test_an_article_does_not_depend_on_the_others_in_its_batch(model):
    articles = [
        words(model, text) for text in ("A title\n\nJoe Biden cut the tax. It hurt.", "No title. A tax on Joe Biden.")
    ]
    torch.testing.assert_close(model.logits(articles), torch.cat([model.logits([article]) for article in articles]))


def test_datelines_outlets_and_sign_offs_are_left_out(model):
    text = "WASHINGTON (AP) — Biden told Fox News no. Ann Lee contributed to this report. Click here for more."
    assert model.backbone.tokenizer.decode(words(model, text).ids.tolist()) == " Biden told no."


@pytest.mark.parametrize(
    "config", [PAPER, DEFAULT, *(replace(DEFAULT, layers=layers, linear=False) for layers in ("W", "WS", "WST", "All"))]
)
def test_each_variant_learns_a_users_own_labels(database, write, tmp_path, tiny_bart, config):
    graphsvc.ingest_dataset("mine", write("mine.csv", samples.labelled_csv()))
    config = replace(config, backbone=tiny_bart, dim=16)
    report = graphsvc.train_khan(tmp_path / "m", config, Schedule(epochs=25, learning_rate=0.01), collection="mine")
    assert report.validation > 85
    assert Khan.load(tmp_path / "m").config.labels == ("left", "right")
    with pytest.raises(InputError, match="--overwrite"):
        graphsvc.train_khan(tmp_path / "m", config, collection="mine")


def test_cross_validation_reports_both_protocols(database, write, tmp_path, tiny_bart):
    graphsvc.ingest_dataset("mine", write("mine.csv", samples.labelled_csv()))
    graphsvc.train_khan(
        tmp_path / "m", replace(DEFAULT, backbone=tiny_bart, dim=16), Schedule(epochs=1), collection="mine"
    )
    clean, peeked = graphsvc.evaluate_khan(tmp_path / "m", collection="mine", folds=2)
    assert (clean["epoch_chosen_on"], clean["articles"], peeked["articles"]) == ("validation", 48, 48)
    assert clean["macro_f1_low"] <= clean["macro_f1"] <= clean["macro_f1_high"]


@given(st.integers(0, 1000))
def test_folds_keep_each_outlet_together_and_weights_balance_the_labels(seed):
    rng = random.Random(seed)
    outlets = [outlet for outlet in range(15) for _ in range(rng.randint(1, 60))]
    listings = [Listing(f"k{n}", f"d{n}", f"o{o}", (), None, f"l{o % 3}") for n, o in enumerate(outlets)]
    folds = splits.folds(listings, 4, seed)
    assert sorted(index for fold in folds for index in fold) == list(range(len(listings)))
    assert sum(len({outlets[index] for index in fold}) for fold in folds) == 15
    np.testing.assert_allclose(np.bincount(np.array(outlets) % 3, splits.weights(listings)), len(listings) / 3)


def test_macro_f1_agrees_with_scikit_learn():
    rng = np.random.default_rng(0)
    probabilities, gold = rng.dirichlet([1, 1, 1], 200), rng.integers(3, size=200)
    expected = 100 * f1_score(gold, probabilities.argmax(1), average="macro")
    assert metrics.score(probabilities, gold).macro_f1 == pytest.approx(expected, abs=0.01)


def test_the_wording_path_tells_the_writers_words_from_quoted_ones(model):
    own, quoted = (
        set(wording_of(words(model, text), model.backbone.tokenizer).slots)
        for text in ("He said Liberty matters.", 'He said "liberty matters."')
    )
    (slot,) = wording_of(words(model, "liberty"), model.backbone.tokenizer).slots
    assert (slot in own, slot in quoted) == (True, False)


def test_hosts_of_one_site_are_one_outlet():
    outlets = ["wsj.com", "blogs.wsj.com", "dailymail.co.uk", "bbc.co.uk", "The Daily"]
    listings = [Listing(name, name, name, (), None, "left") for name in outlets]
    assert splits.groups(listings, by_outlet=True) == [[0, 1], [2], [3], [4]]


def test_train_can_cross_validate_its_options_beside_tf_idf(database, write, tiny_bart, cli):
    graphsvc.ingest_dataset("mine", write("mine.csv", samples.labelled_csv()))
    options = "--collection", "mine", "--backbone", tiny_bart, "--dim", 8, "--epochs", 1, "--format", "json"
    clean, _ = json.loads(cli("train", "khan", "--folds", 3, *options).out)
    assert min(clean["accuracy"], clean["tf_idf_accuracy"]) > 85


def test_a_model_of_format_1_still_opens(model, tmp_path):
    config = {key: value for key, value in asdict(model.config).items() if key != "linear"}
    weights = {key: value for key, value in model.state_dict().items() if not key.startswith("linear.")}
    save_model(tmp_path, "khan", config, weights, KNOWLEDGE)
    about = tmp_path / "khan.json"
    about.write_text(json.dumps(json.loads(about.read_text()) | {"format": 1}))
    article = [words(model, "Joe Biden cut the tax.")]
    expected = model.logits(article).softmax(1)
    torch.testing.assert_close(Khan.load(tmp_path).probabilities(article), expected, atol=0.01, rtol=0)


def test_an_explanation_names_sentences_whose_removal_lowers_the_score():
    text = samples.EXAMPLE.read_text()
    (prediction,) = graphsvc.predict(graphsvc.make_article(text), save=False, explain=True)
    why, document = prediction.leaning.explanation, prediction.document
    assert "Joe Biden" in why.entities
    assert list(why.sentences) == sorted(why.sentences, key=lambda pair: -pair[1])
    shorter = text
    for number, _ in why.sentences[:2]:
        shorter = shorter.replace(document.text_of(document.sentences[number]), "")
    assert len(shorter) < len(text)
    (without,) = graphsvc.predict(graphsvc.make_article(shorter), save=False)
    label = prediction.leaning.label
    assert without.leaning.scores[label] < prediction.leaning.scores[label]


def test_a_long_article_is_read_to_its_end(model):
    text = "Congress met on the tax again today. " * 400 + "The last word is zebra."
    assert model.backbone.tokenizer.decode(words(model, text).ids.tolist()).endswith("zebra.")
