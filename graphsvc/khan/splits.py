"""Which articles to train and validate on, and how much each counts."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from graphsvc.store.corpus import Listing

FEWEST_OUTLETS = 5  # of each label, to hold whole outlets out
FULL_OUTLET = 40  # articles; an outlet with fewer counts for less, and one with more for no more


def weights(listings: Sequence[Listing]) -> np.ndarray:
    """Each label counts alike, and inside it each outlet. The mean is 1."""
    sizes = Counter((listing.leaning, listing.outlet) for listing in listings)
    each = np.array([min(1, FULL_OUTLET / sizes[x.leaning, x.outlet]) if x.outlet else 1 for x in listings], float)
    labels = np.unique([listing.leaning or "" for listing in listings], return_inverse=True)[1]
    each /= np.bincount(labels, each)[labels]
    return each / each.mean()


def gold(listings: Sequence[Listing], labels: Sequence[str]) -> np.ndarray:
    return np.array([labels.index(listing.leaning or "") for listing in listings])


def _publisher(outlet: str) -> str:
    """One name for all hosts of a site: blogs.wsj.com and wsj.com."""
    host = re.fullmatch(r"(?:[a-z\d-]+\.)*?([a-z\d-]+(?:\.com?|\.org|\.net)?\.[a-z]+)", outlet)
    return host[1] if host else outlet


def has_outlets(listings: Sequence[Listing]) -> bool:
    """Whether each label has enough outlets to hold whole ones out."""
    outlets = Counter(label for label, _ in {(x.leaning, _publisher(x.outlet or "")) for x in listings})
    return min(outlets.values()) >= FEWEST_OUTLETS


def groups(listings: Sequence[Listing], by_outlet: bool) -> list[list[int]]:
    """Articles that must stay together: those of one outlet, or else of one text."""
    found: dict[str, list[int]] = defaultdict(list)
    for index, listing in enumerate(listings):
        found[_publisher(listing.outlet) if by_outlet and listing.outlet else listing.digest].append(index)
    return list(found.values())


def folds(listings: Sequence[Listing], count: int, seed: int) -> list[list[int]]:
    """Stratified folds. Where each label has enough outlets, an outlet lies in one fold; so does a repeated text."""
    shuffled = groups(listings, has_outlets(listings))
    random.Random(seed).shuffle(shuffled)
    result: list[list[int]] = [[] for _ in range(count)]
    filled: Counter[tuple[int, str | None]] = Counter()
    for group in sorted(shuffled, key=len, reverse=True):
        label = listings[group[0]].leaning
        fold = min(range(count), key=lambda number: (filled[number, label], len(result[number])))
        filled[fold, label] += len(group)
        result[fold] += group
    return [sorted(fold) for fold in result]


def capped(listings: Sequence[Listing], limit: int, total: int | None = None) -> list[Listing]:
    """A fair sample of at most `limit` articles of each outlet, and of `total` in all."""
    seen: Counter[str | None] = Counter()
    kept = []
    for listing in sorted(listings, key=lambda listing: listing.digest):
        seen[listing.outlet] += 1
        if not listing.outlet or seen[listing.outlet] <= limit:
            kept.append(listing)
    return kept[:total]


def without(total: int, fold: Sequence[int]) -> list[int]:
    return sorted(set(range(total)) - set(fold))
