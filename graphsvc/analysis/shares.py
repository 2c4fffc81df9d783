"""Shares and means with 95% intervals. Statements of one article are not independent, so articles are the unit."""

from collections.abc import Sequence
from typing import Any

import numpy as np

Z = 1.96
Values = Sequence[Any] | np.ndarray


def share(hits: Values, articles: Values | None = None) -> dict[str, Any]:
    """Wilson's interval, on the number of independent statements that would vary as much."""
    found, total = np.asarray(hits, float), len(hits)
    if not total:
        return {"count": 0, "of": 0, "percent": None, "low": None, "high": None}
    groups = np.arange(total) if articles is None else np.unique(np.asarray(articles), return_inverse=True)[1]
    p, clusters = found.mean(), groups.max() + 1
    variance = (np.bincount(groups, found - p) ** 2).sum() / total**2
    n = min(total, p * (1 - p) / variance) if variance > 1e-12 else clusters
    centre, half = p + Z**2 / (2 * n), Z * np.sqrt(p * (1 - p) / n + Z**2 / (4 * n**2))
    low, high = (round(float(100 * abs(centre + sign * half) / (1 + Z**2 / n)), 1) for sign in (-1, 1))
    return {"count": int(found.sum()), "of": total, "percent": round(float(100 * p), 1), "low": low, "high": high}


def mean(values: Values) -> dict[str, float | None]:
    found = np.asarray(values, float)
    if len(found) < 2:
        return {"mean": float(found[0]) if len(found) else None, "low": None, "high": None}
    centre, half = float(found.mean()), float(Z * found.std(ddof=1) / np.sqrt(len(found)))
    return {"mean": round(centre, 2), "low": round(max(0, centre - half), 2), "high": round(centre + half, 2)}
