"""Confidence: the chance that an annotator would write exactly this triplet, by logistic regression."""

import math
from collections.abc import Sequence

from graphsvc.e2e.triplets import Generated
from graphsvc.names import AUTHOR, SOMEONE


def evidence(triplet: Generated) -> list[float]:
    """What confidence is fitted on. A topic has many names, so the model's own probability overrates it."""
    any_stance, probability = math.log(triplet.any_stance), math.log(max(triplet.probability, 1e-9))
    ends = triplet.source == AUTHOR, triplet.source == SOMEONE, triplet.target == SOMEONE
    return [any_stance, probability, 1.0, *map(float, (*ends, triplet.topics))]


def confidence(weights: Sequence[float] | None, triplet: Generated) -> float:
    if weights is None:
        return round(triplet.any_stance * triplet.probability, 3)
    logit = sum(weight * value for weight, value in zip(weights, evidence(triplet), strict=True))
    return round((1 + math.tanh(logit / 2)) / 2, 3)
