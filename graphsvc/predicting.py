"""The call behind `graphsvc predict`: read articles, predict, and save each in one transaction."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from graphsvc.article import Article
from graphsvc.errors import GraphsvcError, InputError
from graphsvc.prediction import Prediction
from graphsvc.progress import track
from graphsvc.readers.articles import Skipped, Source, read_articles
from graphsvc.store.articles import check_collection, save_prediction
from graphsvc.store.database import Database, connect

if TYPE_CHECKING:
    from graphsvc.predictor import Predictor

log = logging.getLogger(__name__)
ENTITIES_AT_ONCE = 5000


def predict(
    sources: Source | Iterable[Source],
    *,
    save: bool = True,
    collection: str = "default",
    model: str | Path | None = None,
    min_confidence: float | None = None,
    explain: bool = False,
) -> list[Prediction]:
    """Predict on files, folders and `Article`s. One that cannot be read or saved is logged and does not end the run.

    If nothing could be read, the first problem is raised.
    """
    sources = [sources] if isinstance(sources, Source) else sources
    results = list(
        predict_each(
            sources, save=save, collection=collection, model=model, min_confidence=min_confidence, explain=explain
        )
    )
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
) -> Iterator[Prediction | Skipped]:
    """As `predict`, in flat memory: each prediction as it is made, and a `Skipped` for each problem."""
    check_collection(collection)
    saver = predictor = None
    with ExitStack() as stack:
        for item in track(read_articles(sources), "articles"):
            if isinstance(item, Skipped):
                yield item
                continue
            if save and saver is None:  # only now, so that a bad file is refused at once
                saver = stack.enter_context(_Saver(collection))
            predictor = predictor or _predictor(model, min_confidence, _version(model))
            prediction = predictor(item, explain)
            if saver:
                yield from saver.submit(prediction, predictor)
            yield prediction
        if saver:
            yield from saver.finish()


def _version(model: str | Path | None) -> tuple[int, ...]:
    """Changes when a model in the folder is trained again."""
    return tuple(path.stat().st_mtime_ns for path in sorted(Path(model).glob("*.json"))) if model else ()


@lru_cache(maxsize=1)
def _predictor(model: str | Path | None, min_confidence: float | None, version: tuple[int, ...]) -> "Predictor":
    from graphsvc.predictor import Predictor

    return Predictor(model, min_confidence)


class _Saver:
    """Starts the database while the models load, and writes while they work. Once it fails, it saves no more."""

    def __init__(self, collection: str) -> None:
        self.collection, self.failed = collection, False
        self.outcomes: Counter[str] = Counter()
        self.entities: set[str] = set()
        self.pool = ThreadPoolExecutor(1)
        self.connecting: Future[Database] = self.pool.submit(connect)
        self.writing: list[Future[Skipped | None]] = []  # one at most

    def __enter__(self) -> "_Saver":
        return self

    def __exit__(self, *_: object) -> None:
        self.pool.shutdown()
        if self.connecting.exception() is None:
            self.connecting.result().close()

    def submit(self, prediction: Prediction, predictor: "Predictor") -> list[Skipped]:
        """Start saving this one, and return what went wrong with the one before."""
        problems = self._wait()
        self.writing = [self.pool.submit(self._save, prediction, predictor)]
        return problems

    def _wait(self) -> list[Skipped]:
        return [problem for write in self.writing if (problem := write.result())]

    def _save(self, prediction: Prediction, predictor: "Predictor") -> Skipped | None:
        from graphsvc.ingestion.standard import load_knowledge

        if self.failed:
            return None
        try:
            database = self.connecting.result()
            for knowledge in () if self.outcomes else predictor.knowledge.values():
                load_knowledge(database, knowledge)
            self.outcomes[save_prediction(database, self.collection, prediction, predictor.threshold)] += 1
            self.entities |= {entity.id for entity in prediction.document.entities if entity.id}
            if len(self.entities) >= ENTITIES_AT_ONCE:
                self._connect_entities()
        except InputError as error:
            return Skipped(f"Not saved: {error}")
        except GraphsvcError as error:
            return self._fail(prediction.document.article, error)
        return None

    def finish(self) -> Iterator[Skipped]:
        yield from self._wait()
        if self.outcomes:
            counts = ", ".join(f"{count} {outcome}" for outcome, count in self.outcomes.items())
            log.info("In the collection %r: %s.", self.collection, counts)
        try:
            if self.entities and not self.failed:
                self._connect_entities()
        except GraphsvcError as error:
            yield Skipped(f"{error} The articles are saved; run this again to link their new entities.")

    def _connect_entities(self) -> None:
        from graphsvc.ingestion.newcomers import connect_newcomers

        connect_newcomers(self.connecting.result(), sorted(self.entities))
        self.entities.clear()

    def _fail(self, article: Article, error: GraphsvcError) -> Skipped:
        self.failed = True
        which = f"Not saved from {article.id} on" if self.outcomes else "Not saved"
        return Skipped(f"{which}: {error} Then run this again, or pass --no-save.")
