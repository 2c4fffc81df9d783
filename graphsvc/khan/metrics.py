"""Accuracy, macro-F1 and calibration of a classifier, as percentages where that is usual."""

from dataclasses import dataclass

import numpy as np

BINS = 10


@dataclass(frozen=True)
class Scores:
    accuracy: float
    macro_f1: float
    calibration_error: float


def score(probabilities: np.ndarray, gold: np.ndarray, weights: np.ndarray | None = None) -> Scores:
    """`probabilities` is [articles, labels]. The calibration error is the expected one, over ten equal bins."""
    weights = np.ones(len(gold)) if weights is None else weights
    labels, predicted, confidence = probabilities.shape[1], probabilities.argmax(1), probabilities.max(1)
    right = predicted == gold
    hits = np.bincount(gold, weights * right, labels)
    both = np.bincount(gold, weights, labels) + np.bincount(predicted, weights, labels)
    gaps = np.bincount((confidence * BINS).astype(int).clip(max=BINS - 1), weights * (right - confidence))
    return Scores(
        round(float(100 * hits.sum() / weights.sum()), 2),
        round(float(100 * np.mean(2 * hits[both > 0] / both[both > 0])), 2),
        round(float(np.abs(gaps).sum() / weights.sum()), 3),
    )
