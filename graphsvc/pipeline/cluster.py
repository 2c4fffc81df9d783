"""`predict --ray`: the same stages on Ray Data, with each worker saving to the one Neo4j.

An article is saved in one transaction under its own key, so a share that Ray runs again loses and doubles nothing.
"""

import logging
import os
import pickle
import re
import socket
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import Any

from graphsvc.article import Article
from graphsvc.batching import batched
from graphsvc.errors import GraphsvcError, InputError
from graphsvc.pipeline.job import Item, Job, Result, Tally
from graphsvc.pipeline.predictor import Predictor
from graphsvc.pipeline.saver import Saver
from graphsvc.pipeline.stages import load_predictor, predicted
from graphsvc.prediction import Prediction
from graphsvc.store.database import Login

try:
    import ray
    import ray.data
except ImportError as error:
    raise InputError("--ray needs Ray. Install graphsvc with its extra: pip install 'graphsvc[ray]'.") from error

SHARE = 8  # articles that a worker takes at once
SHARES_FOR_A_CORE = 32  # in one round; only a round's articles are in memory
WORKER_BYTES = 2_500_000_000
GPU_SHARE = 0.25  # parsing keeps a core busy long before the models fill a GPU


@dataclass(frozen=True)
class Worker:
    job: Job
    fingerprint: str
    login: Login | None

    def __call__(self, row: dict[str, Any]) -> dict[str, Any]:
        try:
            return row | {"item": pickle.dumps(self._predict(pickle.loads(row["item"])))}
        except GraphsvcError as error:  # Ray would bury it in a traceback
            return row | {"item": pickle.dumps(type(error)(f"On a worker: {error}"))}

    def _predict(self, items: Sequence[Item]) -> tuple[list[Result], Tally]:
        predictor = load_predictor(self.job.model, self.job.min_confidence)
        if predictor.fingerprint != self.fingerprint:
            raise InputError("its models are not this machine's. Give all the same graphsvc and --model folder.")
        with Saver(self.job, self.login) if self.login else nullcontext() as saver:
            results = list(predicted(self.job, predictor, items, saver))
            if saver and saver.failure:
                raise saver.failure
            return results, saver.outcomes if saver else Tally()


def predicted_on(address: str, job: Job, items: Iterable[Item], saver: Saver | None) -> Iterator[Result]:
    """As `predicted`. What all workers need is stored first, and the caller's `saver` finishes for them."""
    with _connected(address):
        if saver and not os.environ.get("NEO4J_URI") and _has_other_machines():
            raise InputError("Other machines cannot reach this one's Neo4j. Set NEO4J_URI to a server that all can.")
        job = replace(job, model=job.model and Path(job.model).resolve())
        predictor = load_predictor(job.model, job.min_confidence)
        worker = Worker(job, predictor.fingerprint, saver.prepared(predictor).login if saver else None)
        for some in batched(items, SHARE * SHARES_FOR_A_CORE * max(1, int(ray.cluster_resources().get("CPU", 1)))):
            yield from _round(worker, predictor, some, saver)


def _round(worker: Worker, predictor: Predictor, items: Sequence[Item], saver: Saver | None) -> Iterator[Result]:
    parts = list(_parts(worker.job, items))
    shares = [{"number": n, "item": pickle.dumps(part)} for n, (is_repeat, part) in enumerate(parts) if not is_repeat]
    dataset = ray.data.from_items(shares, override_num_blocks=len(shares))
    dataset.context.enable_progress_bars = False
    gpus = GPU_SHARE if ray.cluster_resources().get("GPU") else 0
    # They are put in order here. Under Ray's `preserve_order`, a share that must run again can wait for ever.
    rows, early = iter(dataset.map(worker, num_cpus=1, num_gpus=gpus, memory=WORKER_BYTES).iter_rows()), {}
    for number, (is_repeat, part) in enumerate(parts):
        if is_repeat:
            yield from predicted(worker.job, predictor, part, saver)
            continue
        while number not in early:
            row = next(rows)
            early[row["number"]] = row["item"]
        if isinstance(answer := pickle.loads(early.pop(number)), GraphsvcError):
            raise answer
        if saver:
            saver.include([result for result in answer[0] if isinstance(result, Prediction)], answer[1])
        yield from answer[0]


def _parts(job: Job, items: Sequence[Item]) -> Iterator[tuple[bool, list[Item]]]:
    """Shares in order. An article with the id or address of an earlier one must wait for it, so it stays here."""
    seen: set[str] = set()

    def is_repeat(item: Item) -> bool:
        if not job.save or not isinstance(item, Article):
            return False
        marks = {item.id, item.url} if job.replace and item.url else {item.id}
        found = not seen.isdisjoint(marks)
        seen.update(marks)
        return found

    for repeats, run in groupby(items, is_repeat):
        yield from ((repeats, share) for share in batched(run, SHARE))


def _has_other_machines() -> bool:
    return len({node["NodeManagerHostname"] for node in ray.nodes() if node["Alive"]} | {socket.gethostname()}) > 1


@contextmanager
def _connected(address: str) -> Iterator[None]:
    """A connection that the caller's program has made already is used and left open."""
    if ray.is_initialized():
        yield
        return
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    logging.getLogger("ray.data").setLevel(logging.ERROR)
    try:
        if given := re.fullmatch(r"(?:ray://)?(.+):(\d{1,5})", address):  # Ray itself would try for minutes
            socket.create_connection((given[1], int(given[2])), timeout=10).close()
        ray.init(address, include_dashboard=False, log_to_driver=False, logging_level=logging.ERROR)
    except (OSError, OverflowError, ValueError) as error:
        raise InputError(f"No Ray cluster answers at {address!r}. Give its head's HOST:PORT, auto or local.") from error
    try:
        yield
    finally:
        ray.shutdown()
