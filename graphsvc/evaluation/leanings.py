"""The call behind `graphsvc evaluate khan`."""

import logging
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np

from graphsvc.errors import InputError
from graphsvc.evaluation.intervals import interval
from graphsvc.khan import baseline, metrics, splits, training
from graphsvc.khan.config import DEFAULT, MOST_WORDINGS, PER_OUTLET, KhanConfig, Schedule
from graphsvc.khan.corpus import Corpus, encoded_corpus, read_wordings
from graphsvc.khan.model import Khan
from graphsvc.store.corpus import Listing
from graphsvc.store.database import Database, Row, connect
from graphsvc.training import (
    current_knowledge,
    default_test_split,
    labelled,
    labels_of,
    training_articles,
    wording_articles,
)

log = logging.getLogger(__name__)


def evaluate_khan(
    model: str | Path | None = None,
    *,
    collection: str = "allsides",
    split: str | None = None,
    folds: int | None = None,
    without_outlets: Sequence[str] = (),
) -> list[Row]:
    """Score a model on a split (by default the test split), or with `folds` train its design anew on each fold.

    A collection that has no splits gets ten folds, since the shipped model has seen all of SemEval.
    `without_outlets` adds a row that leaves out the outlets whose names hold any of these words.
    """
    with connect() as database:
        listings = labelled(database, collection, split)
        name = "hyperpartisan" if any(listing.leaning == "hyperpartisan" for listing in listings) else "khan"
        loaded = Khan.load(Path(model) if model else None, name)
        split = split or (None if folds else default_test_split(listings))
        listings = [listing for listing in listings if split is None or split in listing.splits]
        if folds or not split:
            check_folds(listings, folds or 10)
        elif unknown := {listing.leaning for listing in listings} - set(loaded.config.labels):
            raise InputError(f"The model knows the labels {list(loaded.config.labels)}, and not {list(unknown)}.")
        with encoded_corpus(database, listings, loaded.config, loaded.knowledge, training=False) as corpus:
            if folds or not split:
                return cross_validate(database, loaded.config, corpus, Schedule(), folds or 10)
            ours = training.probabilities_of(loaded, corpus)
        train = wording_articles(training_articles(database, collection, split), split)
        plain = _baseline(database, train, listings, loaded.config.labels)
    gold = splits.gold(listings, loaded.config.labels)
    rows = [{"split": split} | _row(listings, gold, ours, plain)]
    words = [word.casefold() for word in without_outlets]
    kept = [at for at, x in enumerate(listings) if not any(word in (x.outlet or "").casefold() for word in words)]
    if words and kept:
        about = {"split": f"{split} without {', '.join(without_outlets)}"}
        rest = [listings[at] for at in kept]
        rows.append(about | _row(rest, gold[kept], ours[kept], None if plain is None else plain[kept]))
    return rows


def cross_validate_khan(
    config: KhanConfig = DEFAULT,
    schedule: Schedule = Schedule(),  # noqa: B008 (it is frozen)
    *,
    collection: str,
    folds: int = 10,
    per_outlet: int = PER_OUTLET,
    method: str | None = None,
) -> list[Row]:
    """Train on all folds but one in turn, and score what was left out."""
    with connect() as database:
        listings = splits.capped(labelled(database, collection), per_outlet)
        check_folds(listings, folds)
        with encoded_corpus(database, listings, config, current_knowledge(database, method), training=False) as corpus:
            return cross_validate(database, config, corpus, schedule, folds)


def _baseline(
    database: Database, train: Sequence[Listing], test: Sequence[Listing], labels: Sequence[str]
) -> np.ndarray | None:
    if {listing.leaning for listing in train} != set(labels):
        return None
    texts, tests = (list(baseline.texts_of(database, some, some is train)) for some in (train, test))
    return baseline.tf_idf_scores(texts, train, labels, tests)


def _row(listings: Sequence[Listing], gold: np.ndarray, ours: np.ndarray, plain: np.ndarray | None) -> Row:
    """The interval resamples outlets, or articles where they have none."""
    groups = splits.groups(listings, by_outlet=True)
    spread = interval("macro_f1", groups, lambda at: metrics.score(ours[at], gold[at]).macro_f1)
    peer = None if plain is None else metrics.score(plain, gold)
    beside = {"tf_idf_accuracy": peer and peer.accuracy, "tf_idf_macro_f1": peer and peer.macro_f1}
    return {"articles": len(gold)} | asdict(metrics.score(ours, gold)) | spread | beside


def check_folds(listings: Sequence[Listing], count: int) -> None:
    labels_of(listings)
    if not 2 <= count <= len({listing.digest for listing in listings}):
        raise InputError(f"--folds is {count}; it must lie between 2 and the number of articles.")


def cross_validate(database: Database, design: KhanConfig, corpus: Corpus, schedule: Schedule, count: int) -> list[Row]:
    listings = corpus.listings
    config = replace(
        design, labels=labels_of(listings), attention_share=DEFAULT.attention_share, temperature=1.0, offsets=()
    )
    gold, wordings = splits.gold(listings, config.labels), read_wordings(database, listings, config)
    texts = list(baseline.texts_of(database, listings, training=False)) if len(listings) <= MOST_WORDINGS else []
    clean, peeked, plain = (np.zeros((len(gold), len(config.labels))) for _ in range(3))
    for number, fold in enumerate(filter(None, splits.folds(listings, count, seed=0)), 1):
        log.info("Fold %d of %d.", number, count)
        others = splits.without(len(corpus), fold)
        test, rest, epochs = corpus.subset(fold), corpus.subset(others), list[np.ndarray]()

        def watch(model: Khan, test: Corpus = test, epochs: list[np.ndarray] = epochs) -> None:
            epochs.append(training.probabilities_of(model, test))

        own = {listing: wordings[listing] for listing in rest.listings if wordings}
        model, _ = training.train(config, rest, own, schedule, watch)
        clean[fold] = training.probabilities_of(model, test)
        peeked[fold] = max([clean[fold], *epochs], key=lambda found: (found.argmax(1) == gold[fold]).sum())
        if texts and {listing.leaning for listing in rest.listings} == set(config.labels):
            seen, unseen = ([texts[at] for at in part] for part in (others, fold))
            plain[fold] = baseline.tf_idf_scores(seen, rest.listings, config.labels, unseen)
    peer = plain if plain.any(1).all() else None
    return [
        {"epoch_chosen_on": "validation"} | _row(listings, gold, clean, peer),
        {"epoch_chosen_on": "the test fold, as in KHAN's code"} | _row(listings, gold, peeked, peer),
    ]
