"""Figures beyond Table 2: is confidence true, are the parties treated alike, and do totals come out right?"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from graphsvc.annotation.lexicon import shipped_lexicon
from graphsvc.e2e import overview, scoring
from graphsvc.e2e.confidence import confidence
from graphsvc.e2e.config import E2EConfig
from graphsvc.e2e.metrics import Scored, Triplet, score, share
from graphsvc.e2e.scoring import Outcome, Result
from graphsvc.names import AUTHOR, SOMEONE

Figures = dict[str, Any]
FEWEST_FOR_BALANCE = 10  # gold stances towards an entity


def details(config: E2EConfig, overview_weights: overview.Weights, results: Sequence[Result]) -> Figures:
    found = scoring.outcomes(results)
    scored = scoring.all_sentences(config, found)
    return {
        "expressible": expressible(results),
        "thresholds": [_at(replace(config, threshold=least), found) for least in sorted({config.threshold, 0.3, 0.5})],
        "calibration": _calibration(config, found),
        "parties": _parties(results, scored),
        "balance": _balance(scored),
        "entities": _entities(overview_weights, results),
    }


def expressible(results: Sequence[Result]) -> Figures:
    """The share of gold triplets whose two ends the linker offers: by the exact name, and by any name."""
    counts: Counter[str] = Counter()
    for result in results:
        names = {entity.name for entity in result.document.entities if entity.type != "phrase"} | {AUTHOR, SOMEONE}
        names = {name.casefold() for name in names}
        for outcome in result.sentences:
            for kind, gold in (("exact", outcome.gold), ("any_name", outcome.linked)):
                counts.update({kind: sum({s, t} <= names for s, _, t in gold), f"all {kind}": len(gold)})
    return {kind: share(counts[kind], counts[f"all {kind}"]) for kind in ("exact", "any_name")}


def _at(config: E2EConfig, found: Sequence[Outcome]) -> Figures:
    exact, lenient = (score(scoring.all_sentences(config, found, any_name)) for any_name in (False, True))
    return {
        "threshold": config.threshold,
        "precision": exact.precision,
        "recall": exact.recall,
        "precision_any_name": lenient.precision,
        "recall_any_name": lenient.recall,
    }


def _calibration(config: E2EConfig, found: Sequence[Outcome]) -> list[Figures]:
    """For each fifth of the scale, the stances' mean confidence and the share of them that is right."""
    pairs = [(confidence(config.calibration, g), scoring.key(g) in o.gold) for o in found for g in o.generated]
    bins = ([p for p in pairs if p[0] >= config.threshold and min(4, int(5 * p[0])) == n] for n in range(5))
    return [
        dict(zip(("confidence", "right"), np.mean(some, 0).round(3).tolist(), strict=True)) | {"stances": len(some)}
        for some in bins
        if some
    ]


def _parties(results: Sequence[Result], scored: Sequence[Scored]) -> list[Figures]:
    known = shipped_lexicon().entries
    party = {e.name.casefold(): known[e.id].party for r in results for e in r.document.entities if e.id in known}

    def towards(triplets: set[Triplet], side: str) -> set[Triplet]:
        return {t for t in triplets if party.get(t[2]) == side}

    rows = []
    for side in ("D", "R"):
        own = [(towards(given, side), towards(gold, side)) for given, gold in scored]
        paired = [t in gold for given, gold in own for t in given if any(t[::2] == g[::2] for g in gold)]
        given, gold = ([t[1] == "NEG" for pair in own for t in pair[at]] for at in range(2))
        rows.append(
            {
                "target": side,
                "gold": len(gold),
                "precision": score(own).precision,
                "recall": score(own).recall,
                "wrong_polarity": share(paired.count(False), len(paired)),
                "negative_predicted": share(sum(given), len(given)),
                "negative_gold": share(sum(gold), len(gold)),
            }
        )
    return rows


def _balance(scored: Sequence[Scored]) -> Figures:
    """An entity's balance is (for - against) / all, over the stances towards it."""
    given, gold = (Counter(t[1:] for pair in scored for t in pair[at] if t[2] != SOMEONE.casefold()) for at in range(2))
    pairs = [
        [(side["POS", name] - side["NEG", name]) / (side["POS", name] + side["NEG", name]) for side in (given, gold)]
        for name in {name for _, name in given}
        if gold["POS", name] + gold["NEG", name] >= FEWEST_FOR_BALANCE
    ]
    if len(pairs) < 3:
        return {"entities": len(pairs)}
    ours, theirs = np.array(pairs).T
    return {
        "entities": len(pairs),
        "correlation": round(float(np.corrcoef(ours, theirs)[0, 1]), 2),
        "mean_absolute_error": round(float(np.abs(ours - theirs).mean()), 2),
        "mean_error": round(float((ours - theirs).mean()), 2),
    }


def _entities(weights: overview.Weights, results: Sequence[Result]) -> Figures:
    """A labelled entity that has no node counts as not main and neutral."""
    from sklearn.metrics import accuracy_score, f1_score

    main: list[tuple[set[Any], set[Any]]] = []
    rated = []
    for result in (result for result in results if result.entities):
        ours = overview.overview(weights, result.document, result.features)
        gold = {label.name if node is None else node for node, label in result.entities if label.main}
        main.append(({node for node, label in enumerate(ours) if label.main}, gold))
        rated += [
            (label.sentiment, "neutral" if node is None else ours[node].sentiment)
            for node, label in result.entities
            if label.sentiment
        ]
    if not rated:
        return {}
    hits, (given, wanted) = sum(len(a & b) for a, b in main), (sum(len(pair[at]) for pair in main) for at in range(2))
    figures: Figures = {"main_precision": share(hits, given), "main_recall": share(hits, wanted), "rated": len(rated)}
    truth, predicted = zip(*rated, strict=True)
    for name, answers in (("sentiment", predicted), ("always_neutral", ["neutral"] * len(truth))):
        figures[f"{name}_accuracy"] = round(100 * accuracy_score(truth, answers), 2)
        figures[f"{name}_macro_f1"] = round(100 * float(f1_score(truth, answers, average="macro")), 2)
    return figures
