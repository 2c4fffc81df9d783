import json
import random
from dataclasses import asdict, replace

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
from graphsvc.e2e.alignment import align, node_finder
from graphsvc.e2e.augmentation import swap_names
from graphsvc.e2e.config import FAST, PAPER, Schedule
from graphsvc.e2e.constructions import constructions
from graphsvc.e2e.model import E2EModel, Example
from graphsvc.hardware import mixed_precision
from graphsvc.knowledge import Knowledge, Table
from graphsvc.loaders.documents import document_graph
from graphsvc.model_files import save_model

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
    files = "--predictions", tmp_path / "p.jsonl", "--details", tmp_path / "d.json"
    result = cli("evaluate", "e2e", "--model", tmp_path / "m", *files, "--format", "json")
    figures = json.loads((tmp_path / "d.json").read_text())
    assert (figures["expressible"]["exact"], figures["entities"]["rated"]) == (100, 2)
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


def test_a_label_is_aligned_with_what_it_is_about_and_never_with_its_opposite():
    document = annotate(graphsvc.make_article("Joe Biden has a tax plan. Voters want to end the war. Trump left."))
    node_for = node_finder(document)
    assert document.entities[node_for("Biden's plan to tax the rich", 0)].name == "tax plan"
    assert [node_for(name, 0) for name in ("ending the war", "impeaching Trump", "Trump's wall")] == [None] * 3


def test_invented_passages_name_their_parties():
    passages = constructions(150, random.Random(0))
    assert len(passages) > 135
    assert {bool(stances) for _, stances in passages} == {True, False}
    for document, stances in passages:
        assert "{" not in document.article.text
        assert all(s.target.casefold() in document.article.text.casefold() for s in stances)


def test_rivals_do_not_disturb_the_likeliest_triplet(tiny_bart):
    narrow, wide = (build(replace(FAST, rivals=rivals), tiny_bart).generate(example()) for rivals in (1, 3))
    chances = {(g.sentence, g.source, g.target): g.probability for g in wide}
    assert 0 < len(narrow) < len(wide)
    assert all(chances[g.sentence, g.source, g.target] > 0.9 * g.probability for g in narrow)


def test_a_model_of_format_1_still_opens_and_answers_alike(tiny_bart, tmp_path):
    model = build(replace(FAST, rivals=1, calibration=(0.7, 0.9, 0.1, *[0] * 6)), tiny_bart)
    model.graph_encoder.prominence.data.zero_()
    save_model(tmp_path / "new", "e2e", asdict(model.config), model.state_dict(), model.knowledge)
    config = {key: value for key, value in asdict(model.config).items() if key not in ("rivals", "overview")}
    weights = {key: value for key, value in model.state_dict().items() if "prominence" not in key}
    save_model(tmp_path / "old", "e2e", config | {"calibration": (0.7, 0.9, 0.1)}, weights, model.knowledge)
    about = tmp_path / "old" / "e2e.json"
    about.write_text(json.dumps(json.loads(about.read_text()) | {"format": 1}))
    old, new = (E2EModel.load(tmp_path / name) for name in ("old", "new"))
    assert old.stances(old.generate(example()), 0) == new.stances(new.generate(example()), 0) != []
    assert len(old.views(example(), [])) == len(example().document.entities)


def test_task_b_picks_direction_and_polarity(database, write, tmp_path):
    rows = (
        "[Ted Cruz] attacked [Joe Biden].\tTed Cruz\tJoe Biden\t3\n[Iran] was praised by [Russia].\tIran\tRussia\t2\n"
    )
    for split in ("train", "valid", "test"):
        write(f"{split}.txt", rows + "[Ann Lee] met [Bob Ray].\tAnn Lee\tBob Ray\t0\n")
    graphsvc.ingest_dataset("directed-sentiment", tmp_path)
    (row,) = graphsvc.evaluate_e2e(task="b")
    assert (row["count"], row["accuracy"]) == (2, 100)
