"""Why an article got its leaning."""

import torch
from torch_geometric.data import HeteroData

from graphsvc.backbone.layout import TITLE
from graphsvc.document import Document
from graphsvc.khan.inputs import Words
from graphsvc.khan.model import Khan
from graphsvc.prediction import Explanation

CHECKED, SHOWN = 10, 5  # sentences


def explain(model: Khan, document: Document, graph: HeteroData, words: Words) -> Explanation:
    """Sentences are shortlisted by their score when read alone, and ranked by what the article loses without them."""
    whole = model.probabilities([words])[0]
    label = int(whole.argmax())
    numbers, sizes = words.sentence.unique_consecutive(return_counts=True)
    parts = zip(numbers.tolist(), torch.arange(len(words.ids)).split(sizes.tolist()), strict=True)
    body = {number: tokens for number, tokens in parts if number != TITLE}
    pull = {
        n: float(model.probabilities([words.only(at)])[0, label] - whole[label]) * len(at) for n, at in body.items()
    }
    effects = {
        number: round(float(whole[label] - model.probabilities([words.only(words.sentence != number)])[0, label]), 3)
        for number in sorted(pull, key=pull.__getitem__, reverse=True)[: CHECKED if len(body) > 1 else 0]
    }
    ranked = sorted(((n, effect) for n, effect in effects.items() if effect > 0), key=lambda pair: -pair[1])
    described = graph["knowledge", "describes", "entity"].edge_index[1]
    used = described[words.entity[words.entity >= 0].unique()].tolist() if model.injection else []
    return Explanation(tuple(ranked[:SHOWN]), tuple(document.entities[node].name for node in used))
