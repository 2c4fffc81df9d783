"""Run a model over labelled articles, and judge or calibrate what it generated."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from graphsvc.e2e.config import E2EConfig
from graphsvc.e2e.metrics import Scored, Triplet, score, triplet
from graphsvc.e2e.model import E2EModel, Example
from graphsvc.e2e.triplets import Generated

THRESHOLDS = [step / 100 for step in range(8, 62, 2)]
FEWEST_TO_CALIBRATE = 20  # right triplets, and wrong ones


@dataclass(frozen=True)
class Outcome:
    """One sentence: what was generated for it, best first, and its gold triplets."""

    article: str
    sentence: int
    generated: list[Generated]
    gold: set[Triplet]


def outcomes(model: E2EModel, examples: Iterable[Example]) -> list[Outcome]:
    results = []
    for example in examples:
        generated = sorted(model.generate(example, at_least_one=True), key=lambda g: -g.probability)
        for number in range(len(example.document.sentences)):
            gold = {triplet(*item.stance.triplet) for item in example.gold.get(number, ())}
            results.append(
                Outcome(example.document.article.id, number, [g for g in generated if g.sentence == number], gold)
            )
    return results


def key(generated: Generated) -> Triplet:
    return triplet(generated.source, generated.polarity, generated.target)


def given_a_stance(outcome: Outcome, further: float) -> list[Generated]:
    """The paper's protocol: the sentence is known to hold a stance, so the best triplet always counts."""
    return [g for rank, g in enumerate(outcome.generated) if rank == 0 or g.probability >= further]


def paper_protocol(results: Sequence[Outcome], further: float) -> list[Scored]:
    return [(set(map(key, given_a_stance(outcome, further))), outcome.gold) for outcome in results if outcome.gold]


def all_sentences(model: E2EModel, results: Sequence[Outcome], threshold: float) -> list[Scored]:
    return [({key(g) for g in o.generated if model.confidence(g) >= threshold}, o.gold) for o in results]


def calibrated(model: E2EModel, results: Sequence[Outcome]) -> E2EConfig:
    """The model's config with its confidence and thresholds fitted to validation results."""
    from sklearn.linear_model import LogisticRegression

    features = np.log([(g.any_stance, max(g.probability, 1e-9)) for outcome in results for g in outcome.generated])
    right = [key(g) in outcome.gold for outcome in results for g in outcome.generated]
    if min(sum(right), len(right) - sum(right)) < FEWEST_TO_CALIBRATE:
        return model.config
    fit = LogisticRegression(C=100).fit(features, right)
    a, b, c = (round(float(value), 4) for value in (*fit.coef_[0], fit.intercept_[0]))
    model.config = replace(model.config, calibration=(a, b, c))
    return replace(
        model.config,
        threshold=max(THRESHOLDS, key=lambda least: score(all_sentences(model, results, least)).f1),
        further_threshold=max(THRESHOLDS, key=lambda least: score(paper_protocol(results, least)).f1),
    )
