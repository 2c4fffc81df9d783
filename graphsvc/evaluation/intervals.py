"""Intervals for a figure whose items are not independent: sentences of one story, articles of one outlet."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

T = TypeVar("T")
RESAMPLES = 500


def interval(name: str, groups: Sequence[list[T]], measure: Callable[[list[T]], float]) -> dict[str, float]:
    """The middle 95% of the measure when whole groups are drawn with replacement."""
    draws = np.random.default_rng(0).integers(len(groups), size=(RESAMPLES, len(groups)))
    low, high = np.percentile([measure([item for at in draw for item in groups[at]]) for draw in draws], [2.5, 97.5])
    return {f"{name}_low": round(float(low), 2), f"{name}_high": round(float(high), 2)}
