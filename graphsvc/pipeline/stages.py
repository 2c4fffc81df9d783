"""One process's part of `predict`: look an article up, run the models, and save, all three overlapping."""

import gc
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from graphsvc.article import Article
from graphsvc.pipeline.job import Item, Job, Result
from graphsvc.pipeline.saver import Saver
from graphsvc.prediction import Prediction

if TYPE_CHECKING:
    from graphsvc.pipeline.predictor import Predictor

LARGE = 40_000  # characters


def predicted(job: Job, predictor: "Predictor", items: Iterable[Item], saver: Saver | None) -> Iterator[Result]:
    from graphsvc.pipeline.lanes import in_lanes

    def looked_up(item: Item) -> Article | Result:
        stored = saver.stored(item, predictor) if saver and isinstance(item, Article) and not job.explain else None
        return stored or item

    def work(item: Article | Result) -> Result:
        return predictor(item, job.explain) if isinstance(item, Article) else item

    for result in in_lanes(work, map(looked_up, items), lambda x: isinstance(x, Article) and len(x.text) > LARGE):
        if saver and isinstance(result, Prediction):
            yield from saver.submit(result, predictor)
            result = saver.corrected(result)
        yield result
    if saver:
        yield from saver.wait()


def load_predictor(model: str | Path | None = None, min_confidence: float | None = None) -> "Predictor":
    """The last one is kept, until a model in its folder is trained again."""
    version = tuple(path.stat().st_mtime_ns for path in sorted(Path(model).glob("*.json"))) if model else ()
    return _predictor(model, version).at(min_confidence)


@lru_cache(maxsize=1)
def _predictor(model: str | Path | None, version: tuple[int, ...]) -> "Predictor":
    collecting = gc.isenabled()
    gc.disable()  # the libraries make a million objects and no garbage
    try:
        from graphsvc.pipeline.predictor import Predictor

        return Predictor(model)
    finally:
        gc.freeze()
        gc.unfreeze()  # which makes them all old without a look at any
        if collecting:
            gc.enable()
