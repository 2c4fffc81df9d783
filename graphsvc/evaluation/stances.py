"""The call behind `graphsvc evaluate e2e`."""

import json
from collections import defaultdict
from dataclasses import asdict
from pathlib import Path
from typing import Literal

import numpy as np

from graphsvc.e2e import diagnostics, metrics, pairs, scoring
from graphsvc.e2e.model import E2EModel
from graphsvc.errors import InputError
from graphsvc.evaluation.intervals import interval
from graphsvc.khan import metrics as class_metrics
from graphsvc.progress import track
from graphsvc.store.corpus import list_articles
from graphsvc.store.database import Row, connect
from graphsvc.training import marked_sentences, stance_examples


def evaluate_e2e(
    model: str | Path | None = None,
    *,
    collection: str | None = None,
    split: str = "valid",
    predictions: str | Path | None = None,
    details: str | Path | None = None,
    task: Literal["a", "b"] = "a",
) -> list[Row]:
    """Task A by the paper's protocol and over all sentences, with intervals that resample stories; or Task B."""
    for path in filter(None, (predictions, details)):
        if task == "b":
            raise InputError("--predictions and --details belong to Task A.")
        if not Path(path).parent.is_dir():
            raise InputError(f"{path}: its folder does not exist.")
    loaded = E2EModel.load(Path(model) if model else None)
    if task == "b":
        return [_task_b(loaded, collection or "directed-sentiment", split)]
    config, collection = loaded.config, collection or "seesaw"
    with connect() as database:
        story = {x.key.partition("/")[2]: x.story or x.key for x in list_articles(database, collection, split)}
        examples = stance_examples(database, collection, split, loaded.knowledge)
        results = scoring.run(loaded, track(examples, split, len(story)))
    outcomes, rows = scoring.outcomes(results), []
    stories: dict[str, list[scoring.Outcome]] = defaultdict(list)
    for outcome in outcomes:
        stories[story[outcome.article]].append(outcome)
    for name, protocol in (("with a stance", scoring.paper_protocol), ("all", scoring.all_sentences)):
        groups = [protocol(config, some) for some in stories.values()]
        scored = [sentence for group in groups for sentence in group]
        about = {"split": split, "sentences": name, "count": len(scored)}
        lenient = {"f1_any_name": metrics.f1(protocol(config, outcomes, any_name=True))}
        rows.append(about | asdict(metrics.score(scored)) | interval("f1", groups, metrics.f1) | lenient)
    if predictions:
        with Path(predictions).open("w", encoding="utf-8") as file:
            for outcome in (outcome for outcome in outcomes if outcome.gold):
                stances = [[g.source, g.polarity, g.target] for g in scoring.given_a_stance(config, outcome)]
                line = {"article": outcome.article, "sentence": outcome.sentence, "stances": stances}
                print(json.dumps(line), file=file)
    if details:
        figures = diagnostics.details(config, loaded.overview_weights, results)
        Path(details).write_text(json.dumps(figures, indent=2) + "\n", encoding="utf-8")
    return rows


def _task_b(model: E2EModel, collection: str, split: str) -> Row:
    with connect() as database:
        keys = [listing.key for listing in list_articles(database, collection, split)]
        sentences = [(document, s) for document, stances in marked_sentences(database, keys) for s in stances]
    if not sentences:
        raise InputError(f"The split {split!r} of {collection!r} has no stances.")
    answers = [pairs.choose(model, *sentence) for sentence in track(sentences, split)]
    chances, gold = (np.array(column) for column in zip(*answers, strict=True))
    scores = class_metrics.score(chances, gold)
    spread = interval(
        "accuracy", [[at] for at in range(len(gold))], lambda at: class_metrics.score(chances[at], gold[at]).accuracy
    )
    return {"split": split, "count": len(gold), "accuracy": scores.accuracy, "macro_f1": scores.macro_f1} | spread
