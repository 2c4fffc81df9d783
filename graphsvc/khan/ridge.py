"""Fit the linear paths, and weigh them by what they predict for outlets that they were not fitted on."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from scipy import sparse
from sklearn.linear_model import Ridge

from graphsvc.khan import splits
from graphsvc.khan.calibration import fit_mixture
from graphsvc.khan.corpus import Corpus
from graphsvc.khan.linear_paths import SLOTS, TITLE_WEIGHT, LinearPaths, Wording, mean_vectors, tf_idf
from graphsvc.store.corpus import Listing

WORDING_PENALTIES, VECTOR_PENALTIES = (2.0, 0.5), (0.5, 1.0, 2.0, 4.0, 8.0)
FEWEST_USERS = 6  # outlets, or articles with none, that must share a feature; a rarer one only tells its outlet


def fit(
    paths: LinearPaths, corpus: Corpus, wordings: Mapping[Listing, Wording], labels: Sequence[str], folds: int
) -> np.ndarray:
    """Returns logits for `corpus` from fits that had not seen each article. `wordings` covers `corpus` and more."""
    wide, rarity = list(wordings), _rarity(wordings)
    fold_of = {wide[at]: n for n, fold in enumerate(splits.folds(wide, folds, 0)) for at in fold}
    rows = sparse.csr_array(
        (
            np.concatenate([tf_idf(wording, rarity) for wording in wordings.values()]),
            np.concatenate([wording.slots for wording in wordings.values()]),
            np.cumsum([0, *(len(wording.slots) for wording in wordings.values())], dtype=np.int32),
        ),
        shape=(len(wide), SLOTS),
    )
    used = np.flatnonzero(rarity)
    rows, judged = rows[:, used], (splits.gold(wide, labels), splits.weights(wide))
    penalties = WORDING_PENALTIES[:1] if splits.has_outlets(wide) else WORDING_PENALTIES  # across outlets, the firmer
    by_wording, unseen = min(
        (_ridge(rows, wide, labels, fold_of, penalty) for penalty in penalties),
        key=lambda pair: fit_mixture(pair[1][None], *judged, start=2.0).loss,
    )
    place = {listing: at for at, listing in enumerate(wide)}
    unseen = unseen[[place[listing] for listing in corpus.listings]]

    means = torch.stack([mean_vectors(words) for words in corpus])
    scale = torch.tensor([1, TITLE_WEIGHT]).repeat_interleave(means.shape[1] // 2)
    paths.centre, paths.scale = means.mean(0), scale / scale.norm() / means.std(0).clamp(min=0.01)
    standard = ((means - paths.centre) * paths.scale).numpy()
    gold, weights = splits.gold(corpus.listings, labels), splits.weights(corpus.listings)
    tries = []
    for penalty in VECTOR_PENALTIES:
        by_vectors, guesses = _ridge(standard, corpus.listings, labels, fold_of, penalty)
        tries.append((fit_mixture(np.stack((unseen, guesses)), gold, weights, start=2.0), by_vectors))
    mixture, by_vectors = min(tries, key=lambda pair: pair[0].loss)
    first, second = mixture.scales
    paths.rarity = torch.from_numpy(rarity)
    paths.wording[used] = torch.from_numpy(first * by_wording.coef_.T).float()
    paths.vectors = torch.from_numpy(second * by_vectors.coef_.T).float()
    paths.bias = torch.from_numpy(
        first * by_wording.intercept_ + second * by_vectors.intercept_ + mixture.offsets
    ).float()
    return mixture.logits


def _rarity(wordings: Mapping[Listing, Wording]) -> np.ndarray:
    """Each slot's inverse document frequency, or zero if too few use it."""
    articles, users = np.zeros(SLOTS), np.zeros(SLOTS)
    groups = splits.groups(list(wordings), splits.has_outlets(list(wordings)))
    slots = [wording.slots for wording in wordings.values()]
    for group in groups:
        found, counts = np.unique(np.concatenate([slots[at] for at in group]), return_counts=True)
        articles[found] += counts
        users[found] += 1
    shared = users >= min(FEWEST_USERS, max(2, len(groups) // 8))
    return (shared * (1 + np.log(len(slots) / articles.clip(min=1)))).astype(np.float32)


def _ridge(
    x: Any, listings: Sequence[Listing], labels: Sequence[str], fold_of: Mapping[Listing, int], penalty: float
) -> tuple[Ridge, np.ndarray]:
    """A fit on all rows, and each row's scores from a fit without its fold."""
    targets = np.eye(len(labels), dtype=np.float32)[splits.gold(listings, labels)]
    folds = np.array([fold_of[listing] for listing in listings])

    def fitted(rows: np.ndarray) -> Ridge:
        return Ridge(penalty, tol=1e-2).fit(x[rows], targets[rows], splits.weights([listings[at] for at in rows]))

    unseen = np.zeros_like(targets)
    for fold in np.unique(folds):
        unseen[folds == fold] = fitted(np.flatnonzero(folds != fold)).predict(x[np.flatnonzero(folds == fold)])
    return fitted(np.arange(len(folds))), unseen
