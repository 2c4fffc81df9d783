"""Let a running `graphsvc serve` answer for the command line, which then needs to load no model.

The service leaves its address and a secret in a file of `GRAPHSVC_HOME` that only its user can read.
"""

import http.client
import json
import os
import secrets
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict, replace
from importlib.metadata import version
from itertools import chain, islice
from pathlib import Path
from typing import Any

import psutil

from graphsvc import settings
from graphsvc.article import Article
from graphsvc.pipeline.job import Item, Job, Tally
from graphsvc.readers.records import Skipped

Record = dict[str, Any]
ROUTE, HEADER = "/handover", "X-Graphsvc-Secret"
MOST_ARTICLES, MOST_CHARACTERS = 20, 200_000  # more would keep the service's own users waiting
PATIENCE = 60  # seconds


def _notice() -> Path:
    return settings.home() / "service.json"


def _identity(model: str | Path | None) -> list[str | None]:
    """What must be alike for the service to give the same answers and store them in the same place."""
    database = [os.environ.get(f"NEO4J_{name}") for name in ("URI", "USERNAME", "DATABASE")]
    return [version("graphsvc"), str(Path(model).resolve()) if model else None, *database]


@contextmanager
def announced(host: str, port: int, model: Path | None) -> Iterator[str]:
    """Offer this process to the command line, and give the secret that it will send."""
    about: Record = {"host": {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host), "port": port, "pid": os.getpid()}
    about |= {"started": psutil.Process().create_time(), "identity": _identity(model), "secret": secrets.token_hex(24)}
    path = _notice()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    path.touch(mode=0o600)
    path.write_text(json.dumps(about), encoding="utf-8")
    try:
        yield about["secret"]
    finally:
        with suppress(OSError):
            if about["secret"] in path.read_text(encoding="utf-8"):  # a later service may have taken over
                path.unlink()


def records(job: Job, items: Iterable[Item], ray: str | None = None) -> Iterator[Record | Skipped]:
    """The results of the job as records: from the service if it can take the job, else from this process."""
    rest = iter(items)
    first = list(islice(rest, MOST_ARTICLES + 1))
    articles, tally = [item for item in first if isinstance(item, Article)], Tally()
    small = len(first) <= MOST_ARTICLES and 0 < sum(len(article.text) for article in articles) <= MOST_CHARACTERS
    if small and not ray and (answer := _ask(job, articles)):
        tally = Tally(answer["tally"])
        tally["skipped"] += len(first) - len(articles)
        yield from (item for item in first if isinstance(item, Skipped))
        yield from chain(answer["records"], map(Skipped, answer["problems"]))
    else:
        from graphsvc.pipeline.predicting import run_job

        for result in run_job(job, chain(first, rest), tally, ray):
            yield result if isinstance(result, Skipped) else result.record()
    job.report(tally)


def _ask(job: Job, articles: Sequence[Article]) -> Record | None:
    try:
        about = json.loads(_notice().read_text(encoding="utf-8"))
        # After a crash, another program may hold the port, and must not be sent the text.
        if psutil.Process(about["pid"]).create_time() != about["started"] or about["identity"] != _identity(job.model):
            return None
        body = json.dumps({"job": asdict(replace(job, model=None)), "articles": [*map(asdict, articles)]}, default=str)
        with closing(http.client.HTTPConnection(about["host"], about["port"], timeout=PATIENCE)) as connection:
            connection.request("POST", ROUTE, body, {"Content-Type": "application/json", HEADER: about["secret"]})
            response = connection.getresponse()
            return json.load(response) if response.status == http.client.OK else None
    except (OSError, ValueError, KeyError, psutil.Error, http.client.HTTPException):
        return None
