"""The six measures of the paper's Table 2 (section 5.3), as percentages."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

Triplet = tuple[str, str, str]
Scored = tuple[Collection[Triplet], Collection[Triplet]]  # one sentence: predicted, gold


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


def score(sentences: Sequence[Scored]) -> TaskA:
    def share(hits: int, total: int) -> float:
        return round(100 * hits / max(total, 1), 2)

    def any_match(*parts: int) -> float:
        views = ([{tuple(t[part] for part in parts) for t in side} for side in pair] for pair in sentences)
        return share(sum(bool(predicted & gold) for predicted, gold in views), len(sentences))

    correct = sum(len(set(predicted) & set(gold)) for predicted, gold in sentences)
    given, wanted = (sum(len(pair[side]) for pair in sentences) for side in (0, 1))
    return TaskA(
        share(sum(set(predicted) == set(gold) for predicted, gold in sentences), len(sentences)),
        share(2 * correct, given + wanted),
        any_match(0, 1, 2),
        any_match(0, 1),
        any_match(1, 2),
        any_match(0, 2),
        share(correct, given),
        share(correct, wanted),
    )
