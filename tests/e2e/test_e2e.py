import json
import random
from dataclasses import replace

import numpy as np
import pytest
import samples
import torch

import graphsvc
from graphsvc.annotation.annotator import annotate
from graphsvc.article import Stance
from graphsvc.backbone.bart import load_backbone
from graphsvc.backbone.layers import EncoderLayers
from graphsvc.e2e import metrics
from graphsvc.e2e.alignment import align
from graphsvc.e2e.augmentation import swap_names
from graphsvc.e2e.config import FAST, PAPER, Schedule
from graphsvc.e2e.model import E2EModel, Example
from graphsvc.hardware import mixed_precision
from graphsvc.knowledge import Knowledge, Table
from graphsvc.loaders.documents import document_graph

TEXT = "Joe Biden attacked Donald Trump. It rained. Nancy Pelosi praised Joe Biden."
GOLD = [Stance(0, "Joe Biden", "NEG", "Donald Trump"), Stance(2, "Nancy Pelosi", "POS", "Joe Biden")]
VARIANTS = {
    "fast": FAST,
    "fast without graph": replace(FAST, graph=False),
    "sentence": replace(PAPER, context=0, entity_list=False, graph=False),
    "context": replace(PAPER, entity_list=False, graph=False),
    "entities": replace(PAPER, graph=False),
    "graph": replace(PAPER, wiki=False, salience=False),
    "sequential": replace(PAPER, attention="sequential"),
    "gate": replace(PAPER, fusion="gate"),
    "pipeline": replace(PAPER, pipeline=True),
    "oracle": replace(PAPER, oracle=True),
}


def knowledge(seed=0):
    rows = np.random.default_rng(seed).normal(size=(2, 6)).astype(np.float16)
    return Knowledge({"wikipedia2vec": Table(["Donald Trump", "Joe Biden"], rows)})


def example(seed=0):
    document = annotate(graphsvc.make_article(TEXT))
    return Example(document, document_graph(document, knowledge(seed)), align(document, GOLD))


def build(config, backbone):
    torch.manual_seed(0)
    return E2EModel(replace(config, backbone=backbone, graph_width=32), knowledge()).eval()


def loss(model, item):
    with mixed_precision():
        return sum(nodes - stances.sum() for stances, nodes in model.log_likelihoods(item))


@pytest.mark.parametrize("name", VARIANTS)
def test_each_variant_learns_stances_and_that_a_sentence_can_hold_none(tiny_bart, name):
    model, item = build(VARIANTS[name], tiny_bart), example()
    optimiser = torch.optim.Adam(model.parameters(), 0.01)
    for step in range(150):
        optimiser.zero_grad()
        loss(model, item).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimiser.step()
        if step % 10 == 9 and _found(model, item) == GOLD:
            break
    assert _found(model, item) == GOLD


def _found(model, item):
    likely = [g for g in model.generate(item) if g.any_stance > 0.5]
    best = {g.sentence: g for g in sorted(likely, key=lambda g: g.probability)}
    return [Stance(g.sentence, g.source, g.polarity, g.target) for _, g in sorted(best.items())]


@pytest.mark.parametrize("config", [FAST, PAPER])
def test_the_graph_and_the_wiki_nodes_change_the_output(tiny_bart, config):
    model, plain, unlinked = build(config, tiny_bart), example(), example()
    torch.nn.init.normal_(model.graph_encoder.up.weight)
    unlinked.graph["entity", "subject_of", "predicate"].edge_index = torch.zeros(2, 0, dtype=torch.long)
    assert len({loss(model, item).item() for item in (plain, unlinked, example(seed=1))}) == 3
    without_wiki = build(replace(config, wiki=False), tiny_bart)
    assert loss(without_wiki, plain) == loss(without_wiki, example(seed=1))


def test_packed_layers_compute_what_barts_own_encoder_does():
    from transformers import BartModel

    from graphsvc.backbone.bart import DEFAULT, _folder

    backbone = load_backbone()
    layout = backbone.article_layout(example().document)
    with torch.no_grad():
        upper = EncoderLayers(backbone.bart.encoder.layers[backbone.shared_layers :], rank=0).eval()
        ours = upper(backbone.encode(layout).hidden, layout.lengths)
        theirs = BartModel.from_pretrained(_folder(DEFAULT)).encoder(layout.ids[None]).last_hidden_state[0]
    assert torch.cosine_similarity(ours.float().cpu(), theirs).min() > 0.99


def test_train_and_evaluate_run_from_neo4j(database, tmp_path, tiny_bart, cli):
    graphsvc.ingest_dataset("seesaw", samples.seesaw(tmp_path / "data", stories=28))
    config = replace(FAST, backbone=tiny_bart, graph_width=32)
    report = graphsvc.train_e2e(tmp_path / "m", config, Schedule(epochs=8, learning_rate=0.005))
    assert report.validation > 30  # chance is under 5
    result = cli(
        "evaluate", "e2e", "--model", tmp_path / "m", "--predictions", tmp_path / "p.jsonl", "--format", "json"
    )
    assert [(row["sentences"], row["count"]) for row in json.loads(result.out)] == [("with a stance", 8), ("all", 10)]
    lines = [json.loads(line) for line in (tmp_path / "p.jsonl").read_text().splitlines()]
    assert (len(lines), lines[0].keys()) == (8, {"article", "sentence", "stances"})


def test_swapped_names_keep_their_offsets():
    swapped = swap_names(example().document, random.Random(0))
    assert "Biden" not in swapped.article.text
    assert [swapped.text_of(predicate) for predicate in swapped.predicates] == ["attacked", "praised"]
    assert all(swapped.text_of(m) == e.name for e in swapped.entities if e.type == "person" for m in e.mentions)


def test_the_measures_are_those_of_the_paper():
    a, b, flipped = ("x", "POS", "y"), ("x", "NEG", "z"), ("x", "NEG", "y")
    found = metrics.score([({a}, {a}), ({a}, {a, b}), ({flipped}, {a}), (set(), {b})])
    assert (found.accuracy, found.accuracy_any, found.source_target, found.source_sentiment) == (25, 50, 75, 50)
    assert found.f1 == pytest.approx(100 * 2 * 2 / (3 + 5))
