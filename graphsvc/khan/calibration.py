"""Turn held-out scores into probabilities for equally common labels."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax


@dataclass(frozen=True)
class Mixture:
    """logits = the sum of each part times its scale, plus an offset for each label"""

    scales: np.ndarray
    offsets: np.ndarray
    logits: np.ndarray
    loss: float


def fit_mixture(parts: np.ndarray, gold: np.ndarray, weights: np.ndarray, start: float = 1.0) -> Mixture:
    """`parts` is [parts, articles, labels]. Scales are held near `start` and offsets near 0, for a small sample."""

    def mixed(values: np.ndarray) -> Mixture:
        scales, offsets = start * np.exp(values[: len(parts)]), values[len(parts) :]
        logits = np.tensordot(scales, parts, 1) + offsets
        loss = values @ values - weights @ log_softmax(logits, 1)[np.arange(len(gold)), gold]
        return Mixture(scales, offsets, logits, loss / len(gold))

    return mixed(minimize(lambda values: mixed(values).loss, np.zeros(len(parts) + parts.shape[2])).x)
