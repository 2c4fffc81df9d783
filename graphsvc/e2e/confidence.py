"""Confidence: the chance that an annotator would write exactly this triplet, by logistic regression."""

import math
from collections.abc import Sequence
from dataclasses import replace

from graphsvc.document import Document
from graphsvc.e2e.triplets import Generated
from graphsvc.names import AUTHOR, SOMEONE


def described(triplets: Sequence[Generated], document: Document) -> list[Generated]:
    """Add what the article shows of each triplet's ends."""
    topics = {entity.name for entity in document.entities if entity.type == "topic"}
    places = {(e.name, mention.sentence) for e in document.entities if e.type != "phrase" for mention in e.mentions}

    def is_elsewhere(name: str, sentence: int) -> bool:
        return name not in (AUTHOR, SOMEONE) and (name, sentence) not in places

    return [
        replace(
            triplet,
            topics=(triplet.source in topics) + (triplet.target in topics),
            elsewhere=(is_elsewhere(triplet.source, triplet.sentence), is_elsewhere(triplet.target, triplet.sentence)),
        )
        for triplet in triplets
    ]


def evidence(triplet: Generated) -> list[float]:
    """What confidence is fitted on. A topic has many names, so the model's own probability overrates it."""
    any_stance, probability = math.log(triplet.any_stance), math.log(max(triplet.probability, 1e-9))
    ends = triplet.source == AUTHOR, triplet.source == SOMEONE, triplet.target == SOMEONE
    return [any_stance, probability, 1.0, *map(float, (*ends, triplet.topics, *triplet.elsewhere))]


def confidence(weights: Sequence[float] | None, triplet: Generated) -> float:
    if weights is None:
        return round(triplet.any_stance * triplet.probability, 3)
    logit = sum(weight * value for weight, value in zip(weights, evidence(triplet), strict=True))
    return round((1 + math.tanh(logit / 2)) / 2, 3)
