"""The call behind `graphsvc predict`: read articles, predict, and save each in one transaction."""

import logging
from collections.abc import Iterable, Iterator, Mapping
from contextlib import nullcontext
from itertools import chain
from pathlib import Path
from typing import Any

from graphsvc.article import Article
from graphsvc.errors import InputError
from graphsvc.pipeline.job import Item, Job, Result, Tally
from graphsvc.pipeline.saver import Saver
from graphsvc.pipeline.stages import load_predictor, predicted
from graphsvc.prediction import Prediction
from graphsvc.progress import track
from graphsvc.readers.articles import Source, read_articles
from graphsvc.readers.dates import DateOrder
from graphsvc.readers.records import Naming, Skipped

log = logging.getLogger(__name__)


def predict(sources: Source | Iterable[Source], **options: Any) -> list[Prediction]:
    """Predict on files, folders, URLs and `Article`s, with the options of `predict_each`.

    One that cannot be read or saved is logged and does not end the run. If nothing could be read, the first problem is
    raised.
    """
    results = list(predict_each([sources] if isinstance(sources, Source) else sources, **options))
    predictions = [result for result in results if isinstance(result, Prediction)]
    for problem in (result for result in results if isinstance(result, Skipped)):
        if not predictions:
            raise InputError(problem.reason)
        log.warning("%s", problem.reason)
    return predictions


def predict_each(
    sources: Iterable[Source],
    *,
    save: bool = True,
    collection: str = "default",
    model: str | Path | None = None,
    min_confidence: float | None = None,
    explain: bool = False,
    replace: bool = False,
    columns: Mapping[str, str] | None = None,
    date_order: DateOrder | None = None,
    ray: str | None = None,
) -> Iterator[Result]:
    """As `predict`, in flat memory: the predictions in order, and a `Skipped` for each problem."""
    job, tally = Job(save, collection, model, min_confidence, explain, replace), Tally()
    yield from run_job(job, read_articles(sources, Naming(columns or {}, date_order)), tally, ray)
    job.report(tally)


def run_job(job: Job, items: Iterable[Item], tally: Tally, ray: str | None = None) -> Iterator[Result]:
    """Fills `tally` on the way. `ray` is the address of a cluster."""
    rest = _counted(items, tally)
    for first in rest:
        if isinstance(first, Article):
            break
        yield first
    else:  # nothing is loaded for bad files, so that they are refused at once
        return
    with Saver(job) if job.save else nullcontext() as saver:
        if ray:
            from graphsvc.pipeline.cluster import predicted_on

            results = predicted_on(ray, job, chain([first], rest), saver)
        else:
            results = predicted(job, load_predictor(job.model, job.min_confidence), chain([first], rest), saver)
        yield from track(results, "articles")
        if saver:
            yield from saver.finish()
            tally["skipped"] += tally.pop("predicted") - saver.outcomes.total()
            tally.update({"new": 0, **saver.outcomes})


def _counted(items: Iterable[Item], tally: Tally) -> Iterator[Item]:
    for item in items:
        tally["predicted" if isinstance(item, Article) else "skipped"] += 1
        yield item
