"""The six measures of the paper's Table 2 (section 5.3), as percentages."""

from collections.abc import Sequence
from dataclasses import dataclass

Triplet = tuple[str, str, str]
Scored = tuple[set[Triplet], set[Triplet]]  # one sentence: predicted, gold


@dataclass(frozen=True)
class TaskA:
    accuracy: float
    f1: float
    accuracy_any: float
    source_sentiment: float
    sentiment_target: float
    source_target: float
    precision: float
    recall: float


def triplet(source: str, polarity: str, target: str) -> Triplet:
    """Names must match exactly but for case: SEESAW lower-cases those that have no Wikipedia page."""
    return source.casefold(), polarity, target.casefold()


def share(hits: int, total: int) -> float:
    return round(100 * hits / max(total, 1), 2)


def _counts(sentences: Sequence[Scored]) -> tuple[int, int, int]:
    """Triplets that are correct, predicted and gold."""
    correct = sum(len(predicted & gold) for predicted, gold in sentences)
    return correct, sum(len(predicted) for predicted, _ in sentences), sum(len(gold) for _, gold in sentences)


def f1(sentences: Sequence[Scored]) -> float:
    correct, given, wanted = _counts(sentences)
    return share(2 * correct, given + wanted)


def score(sentences: Sequence[Scored]) -> TaskA:
    def any_match(*parts: int) -> float:
        views = ([{tuple(t[part] for part in parts) for t in side} for side in pair] for pair in sentences)
        return share(sum(bool(predicted & gold) for predicted, gold in views), len(sentences))

    correct, given, wanted = _counts(sentences)
    return TaskA(
        share(sum(predicted == gold for predicted, gold in sentences), len(sentences)),
        f1(sentences),
        any_match(0, 1, 2),
        any_match(0, 1),
        any_match(1, 2),
        any_match(0, 2),
        share(correct, given),
        share(correct, wanted),
    )
