"""Run a model over labelled articles, and judge or calibrate what it generated."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from graphsvc.article import EntityLabel
from graphsvc.document import Document
from graphsvc.e2e import overview
from graphsvc.e2e.alignment import Aligned, node_finder
from graphsvc.e2e.confidence import confidence, evidence
from graphsvc.e2e.config import E2EConfig
from graphsvc.e2e.metrics import Scored, Triplet, f1, triplet
from graphsvc.e2e.model import E2EModel, Example
from graphsvc.e2e.triplets import Generated

THRESHOLDS = [step / 100 for step in range(8, 62, 2)]
FEWEST_TO_CALIBRATE = 20  # right triplets, and wrong ones
NEAR_BEST = 0.5  # of the thresholds that lose no more F1 than this, the default is the most precise


@dataclass(frozen=True)
class Outcome:
    """One sentence: what was generated for it, and its gold triplets."""

    article: str
    sentence: int
    generated: list[Generated]
    gold: set[Triplet]
    linked: set[Triplet]  # the gold ones, under the names that the linker gives their referents


@dataclass(frozen=True)
class Result:
    """One article. `entities` holds its labelled entities, each with its node if it has one."""

    document: Document
    sentences: list[Outcome]
    features: np.ndarray
    entities: list[tuple[int | None, EntityLabel]]


def run(model: E2EModel, examples: Iterable[Example]) -> list[Result]:
    results = []
    for example in examples:
        document, generated = example.document, model.generate(example, at_least_one=True)
        by_sentence = defaultdict(list)
        for item in generated:
            by_sentence[item.sentence].append(item)
        sentences = [
            Outcome(
                document.article.id,
                number,
                by_sentence[number],
                {triplet(*item.stance.triplet) for item in example.gold.get(number, ())},
                {_linked(document, item) for item in example.gold.get(number, ())},
            )
            for number in range(len(document.sentences))
        ]
        node_for = node_finder(document)
        entities = [(node_for(label.name, 0), label) for label in example.entities]
        results.append(Result(document, sentences, overview.features(document, example.graph, generated), entities))
    return results


def _linked(document: Document, item: Aligned) -> Triplet:
    ends = (item.stance.source, item.source), (item.stance.target, item.target)
    source, target = (name if node is None else document.entities[node].name for name, node in ends)
    return triplet(source, item.stance.polarity, target)


def outcomes(results: Iterable[Result]) -> list[Outcome]:
    return [outcome for result in results for outcome in result.sentences]


def key(generated: Generated) -> Triplet:
    return triplet(generated.source, generated.polarity, generated.target)


def given_a_stance(config: E2EConfig, outcome: Outcome) -> list[Generated]:
    """The paper's protocol: the sentence is known to hold a stance, so the best triplet always counts."""
    ranked = sorted(((confidence(config.calibration, g), g) for g in outcome.generated), key=lambda pair: -pair[0])
    return [
        g
        for rank, (_, g) in enumerate(ranked)
        if rank == 0 or confidence(config.calibration, replace(g, any_stance=1.0)) >= config.further_threshold
    ]


def paper_protocol(config: E2EConfig, found: Sequence[Outcome], any_name: bool = False) -> list[Scored]:
    return [(set(map(key, given_a_stance(config, o))), o.linked if any_name else o.gold) for o in found if o.gold]


def all_sentences(config: E2EConfig, found: Sequence[Outcome], any_name: bool = False) -> list[Scored]:
    def kept(outcome: Outcome) -> set[Triplet]:
        return {key(g) for g in outcome.generated if confidence(config.calibration, g) >= config.threshold}

    return [(kept(outcome), outcome.linked if any_name else outcome.gold) for outcome in found]


def calibrated(config: E2EConfig, results: Sequence[Result]) -> E2EConfig:
    """The config with its confidence, thresholds and overview fitted to validation results."""
    from sklearn.linear_model import LogisticRegression

    labelled = [(r.features, {node: label for node, label in r.entities if node is not None}) for r in results]
    config, found = replace(config, overview=overview.fit(labelled)), outcomes(results)
    right = [key(g) in outcome.gold for outcome in found for g in outcome.generated]
    if min(sum(right), len(right) - sum(right)) < FEWEST_TO_CALIBRATE:
        return config
    rows = [evidence(g) for outcome in found for g in outcome.generated]
    fit = LogisticRegression(C=100, fit_intercept=False, max_iter=1000).fit(rows, right)
    config = replace(config, calibration=tuple(fit.coef_[0].round(4).tolist()))
    overall = {least: f1(all_sentences(replace(config, threshold=least), found)) for least in THRESHOLDS}
    further = {least: f1(paper_protocol(replace(config, further_threshold=least), found)) for least in THRESHOLDS}
    threshold, further_threshold = (
        max(least for least, value in curve.items() if value >= max(curve.values()) - NEAR_BEST)
        for curve in (overall, further)
    )
    return replace(config, threshold=threshold, further_threshold=further_threshold)
