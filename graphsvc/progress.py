"""Progress bars on standard error for work that turns out to be long."""

import sys
from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")


def track(items: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
    """Yield `items`, drawing a bar once two seconds have passed (in a log, a line every half minute)."""
    live = sys.stderr.isatty()
    return tqdm(items, desc=label, total=total, leave=False, delay=2 if live else 10, mininterval=0.2 if live else 30)
