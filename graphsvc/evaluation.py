"""The calls behind `graphsvc evaluate`."""

import json
import logging
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import TypeVar

import numpy as np

from graphsvc.e2e import metrics as e2e_metrics
from graphsvc.e2e import scoring
from graphsvc.e2e.model import E2EModel
from graphsvc.errors import InputError
from graphsvc.khan import metrics as khan_metrics
from graphsvc.khan import splits
from graphsvc.khan import training as khan_training
from graphsvc.khan.config import Schedule
from graphsvc.khan.corpus import Corpus, encoded_corpus
from graphsvc.khan.model import Khan
from graphsvc.progress import track
from graphsvc.store.corpus import Listing, list_articles
from graphsvc.store.database import Row, connect
from graphsvc.training import default_test_split, labelled, labels_of, stance_examples

log = logging.getLogger(__name__)
T = TypeVar("T")
RESAMPLES = 500


def evaluate_e2e(
    model: str | Path | None = None,
    *,
    collection: str = "seesaw",
    split: str = "valid",
    predictions: str | Path | None = None,
) -> list[Row]:
    """Task A by the paper's protocol, and over all sentences as `predict` gives them. Intervals resample stories."""
    if predictions and not Path(predictions).parent.is_dir():
        raise InputError(f"{predictions}: its folder does not exist.")
    loaded = E2EModel.load(Path(model) if model else None)
    with connect() as database:
        story = {x.key.partition("/")[2]: x.story or x.key for x in list_articles(database, collection, split)}
        examples = stance_examples(database, collection, split, loaded.knowledge)
        outcomes = scoring.outcomes(loaded, track(examples, split, len(story)))
    further, rows = loaded.config.further_threshold, []
    stories: dict[str, list[scoring.Outcome]] = defaultdict(list)
    for outcome in outcomes:
        stories[story[outcome.article]].append(outcome)
    protocols: dict[str, Callable[[list[scoring.Outcome]], list[e2e_metrics.Scored]]] = {
        "with a stance": lambda some: scoring.paper_protocol(some, further),
        "all": lambda some: scoring.all_sentences(loaded, some, loaded.config.threshold),
    }
    for name, protocol in protocols.items():
        groups = [protocol(some) for some in stories.values()]
        scored = [sentence for group in groups for sentence in group]
        about = {"split": split, "sentences": name, "count": len(scored)}
        rows.append(about | asdict(e2e_metrics.score(scored)) | _interval("f1", groups, e2e_metrics.f1))
    if predictions:
        with Path(predictions).open("w", encoding="utf-8") as file:
            for outcome in (outcome for outcome in outcomes if outcome.gold):
                stances = [[g.source, g.polarity, g.target] for g in scoring.given_a_stance(outcome, further)]
                print(
                    json.dumps({"article": outcome.article, "sentence": outcome.sentence, "stances": stances}),
                    file=file,
                )
    return rows


def evaluate_khan(
    model: str | Path | None = None, *, collection: str = "allsides", split: str | None = None, folds: int | None = None
) -> list[Row]:
    """Score a model on a split (by default the test split), or with `folds` train its design anew on each fold.

    A collection that has no splits gets ten folds, since the shipped model has seen all of SemEval.
    """
    with connect() as database:
        listings = labelled(database, collection, split)
        name = "hyperpartisan" if any(listing.leaning == "hyperpartisan" for listing in listings) else "khan"
        loaded = Khan.load(Path(model) if model else None, name)
        split = split or (None if folds else default_test_split(listings))
        listings = [listing for listing in listings if split is None or split in listing.splits]
        folds = folds or (None if split else 10)
        if folds:
            labels_of(listings)
            if not 2 <= folds <= len({listing.digest for listing in listings}):
                raise InputError(f"--folds is {folds}; it must lie between 2 and the number of articles.")
        elif unknown := {listing.leaning for listing in listings} - set(loaded.config.labels):
            raise InputError(f"The model knows the labels {list(loaded.config.labels)}, and not {list(unknown)}.")
        with encoded_corpus(database, listings, loaded.config, loaded.knowledge, training=False) as corpus:
            return _cross_validate(loaded, corpus, folds) if folds else [{"split": split} | _scores(loaded, corpus)]


def _scores(model: Khan, corpus: Corpus) -> Row:
    probabilities = model.calibrated(khan_training.logits_of(model, corpus)).numpy()
    return _row(corpus.listings, probabilities, khan_training.gold_of(model, corpus))


def _row(listings: Sequence[Listing], probabilities: np.ndarray, gold: np.ndarray) -> Row:
    """The interval resamples outlets, or articles where they have none."""
    groups = defaultdict(list)
    for index, listing in enumerate(listings):
        groups[listing.outlet or listing.key].append(index)
    interval = _interval(
        "macro_f1", list(groups.values()), lambda at: khan_metrics.score(probabilities[at], gold[at]).macro_f1
    )
    return {"articles": len(gold)} | asdict(khan_metrics.score(probabilities, gold)) | interval


def _cross_validate(design: Khan, corpus: Corpus, count: int) -> list[Row]:
    config = replace(design.config, labels=labels_of(corpus.listings), temperature=1.0, offsets=())
    gold = np.array([config.labels.index(listing.leaning or "") for listing in corpus.listings])
    clean, peeked = (np.zeros((len(gold), len(config.labels))) for _ in range(2))
    for number, fold in enumerate(filter(None, splits.folds(corpus.listings, count, seed=0)), 1):
        log.info("Fold %d of %d.", number, count)
        test, epochs = corpus.subset(fold), list[np.ndarray]()

        def watch(model: Khan, test: Corpus = test, epochs: list[np.ndarray] = epochs) -> None:
            epochs.append(khan_training.logits_of(model, test).softmax(1).numpy())

        rest = corpus.subset(splits.without(len(corpus), fold))
        model, _ = khan_training.train(config, design.knowledge, rest, Schedule(), watch)
        clean[fold] = model.calibrated(khan_training.logits_of(model, test)).numpy()
        peeked[fold] = max(epochs, key=lambda found: (found.argmax(1) == gold[fold]).sum(), default=clean[fold])
    return [
        {"epoch_chosen_on": "validation"} | _row(corpus.listings, clean, gold),
        {"epoch_chosen_on": "the test fold, as in KHAN's code"} | _row(corpus.listings, peeked, gold),
    ]


def _interval(name: str, groups: Sequence[list[T]], measure: Callable[[list[T]], float]) -> Row:
    """The middle 95% of the measure when whole groups are drawn with replacement."""
    draws = np.random.default_rng(0).integers(len(groups), size=(RESAMPLES, len(groups)))
    low, high = np.percentile([measure([item for at in draw for item in groups[at]]) for draw in draws], [2.5, 97.5])
    return {f"{name}_low": round(float(low), 2), f"{name}_high": round(float(high), 2)}
