"""The call behind `graphsvc predict`: read articles, predict, and save each in one transaction."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from graphsvc.errors import InputError
from graphsvc.prediction import Prediction
from graphsvc.progress import track
from graphsvc.readers.articles import Source, read_articles
from graphsvc.readers.dates import DateOrder
from graphsvc.readers.records import Naming, Skipped
from graphsvc.saver import Saver
from graphsvc.store.articles import check_collection

if TYPE_CHECKING:
    from graphsvc.predictor import Predictor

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
) -> Iterator[Prediction | Skipped]:
    """As `predict`, in flat memory: each prediction as it is made, and a `Skipped` for each problem."""
    check_collection(collection)
    saver = predictor = None
    counts: Counter[str] = Counter()
    with ExitStack() as stack:
        for item in track(read_articles(sources, Naming(columns or {}, date_order)), "articles"):
            counts["skipped" if isinstance(item, Skipped) else "predicted"] += 1
            if isinstance(item, Skipped):
                yield item
                continue
            if save and saver is None:  # only now, so that a bad file is refused at once
                saver = stack.enter_context(Saver(collection, replace))
            predictor = predictor or load_predictor(model, min_confidence)
            stored = saver.stored(item, predictor) if saver and not explain else None
            prediction = stored or predictor(item, explain)
            if saver:
                yield from saver.submit(prediction, predictor)
            yield saver.corrected(prediction) if saver else prediction
        if saver:
            yield from saver.finish()
            counts["skipped"] += counts.pop("predicted") - saver.outcomes.total()
            counts.update(saver.outcomes)
    if saver or counts.total() > 1:
        kinds = ("new", "updated", "already stored", "skipped") if saver else ("predicted", "skipped")
        where = f" into the collection {collection!r}" if saver else ""
        log.info("Read %d%s: %s.", counts.total(), where, ", ".join(f"{counts[kind]} {kind}" for kind in kinds))


def load_predictor(model: str | Path | None = None, min_confidence: float | None = None) -> "Predictor":
    """The last one is kept, until a model in its folder is trained again."""
    version = tuple(path.stat().st_mtime_ns for path in sorted(Path(model).glob("*.json"))) if model else ()
    return _predictor(model, version).at(min_confidence)


@lru_cache(maxsize=1)
def _predictor(model: str | Path | None, version: tuple[int, ...]) -> "Predictor":
    from graphsvc.predictor import Predictor

    return Predictor(model)
