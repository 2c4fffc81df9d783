"""Work on several articles at once, each in a thread with a share of the cores.

Torch lets go of Python's lock while it computes, so one article's parsing overlaps another's matrix products, with one
copy of the models. No tensor holds two articles, so none can change another's result.
"""

import operator
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from itertools import chain, islice
from typing import TypeVar, cast

import torch

T = TypeVar("T")
R = TypeVar("R")
LANE = "graphsvc-lane"
MOST_LANES = 4  # more would wait for Python's lock
AHEAD = 4  # articles in hand for each lane, so that a long one does not hold the others up


def share_the_lock() -> None:
    """Python passes its lock on every 5 ms, which a thread would wait for after each of its short calls into C."""
    sys.setswitchinterval(min(sys.getswitchinterval(), 1e-4))


@cache
def _pool(lanes: int, cores: int) -> ThreadPoolExecutor:
    """The threads are kept, since torch keeps memory for each that it has run on."""
    share_the_lock()
    pool, all_started = ThreadPoolExecutor(lanes, LANE), threading.Barrier(lanes)

    def take_share(_: int) -> None:
        torch.get_num_threads()  # a thread's first call sets it to the default, which must not come later
        torch.set_num_threads(max(1, cores // lanes))
        all_started.wait()

    list(pool.map(take_share, range(lanes)))
    torch.set_num_threads(cores)  # it is also the default for other new threads
    return pool


def in_lanes(work: Callable[[T], R], items: Iterable[T], is_large: Callable[[T], bool]) -> Iterator[R]:
    """`map(work, items)`. An only item gets all cores, and so does a large one, which bounds the memory."""
    cores, rest = torch.get_num_threads(), iter(items)
    lanes = 1 if threading.current_thread().name.startswith(LANE) else min(cores, MOST_LANES)
    first = list(islice(rest, 2))
    pending: deque[Future[R]] = deque()
    try:
        for item in chain(first, rest):
            alone = lanes == 1 or len(first) == 1 or is_large(item)
            while pending and (alone or pending[0].done() or len(pending) >= AHEAD * lanes):
                yield pending.popleft().result()
            if alone:
                yield work(item)
            else:
                pending.append(_pool(lanes, cores).submit(work, item))
        while pending:
            yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()


def both(first: Callable[[], T], second: Callable[[], R]) -> tuple[T, R]:
    """Side by side, unless the lanes are in use already."""
    return cast(tuple[T, R], tuple(in_lanes(operator.call, [first, second], lambda _: False)))
