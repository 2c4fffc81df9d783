"""Save predictions in the background."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING

from graphsvc.article import Article
from graphsvc.errors import GraphsvcError, InputError
from graphsvc.pipeline.job import Job, Tally
from graphsvc.prediction import Prediction
from graphsvc.readers.records import Skipped
from graphsvc.review.names import read_names
from graphsvc.store.articles import article_key, save_prediction
from graphsvc.store.database import Database, Login, connect
from graphsvc.store.predictions import read_prediction

if TYPE_CHECKING:
    from graphsvc.pipeline.predictor import Predictor

ENTITIES_AT_ONCE = 5000


class Saver:
    """Starts the database while the models load, and writes while they work. Once it fails, it saves no more."""

    def __init__(self, job: Job, login: Login | None = None) -> None:
        self.job, self.outcomes, self.has_knowledge = job, Tally(), False
        self.failure: GraphsvcError | None = None
        self.entities: set[str] = set()
        self.pool = ThreadPoolExecutor(1)
        self.connecting: Future[Database] = self.pool.submit(connect, login)
        self.writing: Future[Skipped | None] | None = None

    def __enter__(self) -> "Saver":
        return self

    def __exit__(self, *_: object) -> None:
        self.pool.shutdown()
        if self.connecting.exception() is None:
            self.connecting.result().close()

    def stored(self, article: Article, predictor: "Predictor") -> Prediction | None:
        """What these models said of the article in an earlier run."""
        if self.failure:
            return None
        try:
            database = self.connecting.result()
            return read_prediction(database, self.job.collection, article, predictor.fingerprint, predictor.threshold)
        except GraphsvcError:  # saving will report it
            return None

    def corrected(self, prediction: Prediction) -> Prediction:
        """With the names that the user's merges, renames and splits give."""
        if self.failure:
            return prediction
        key = article_key(self.job.collection, prediction.document.article)
        try:
            names = read_names(self.connecting.result(), [key])
        except GraphsvcError:  # saving will report it
            return prediction
        return names.renamed(prediction, key) if names.rules else prediction

    def submit(self, prediction: Prediction, predictor: "Predictor") -> list[Skipped]:
        """Start saving this one, and return what went wrong with the one before."""
        problems = self.wait()
        self.writing = self.pool.submit(self._save, prediction, predictor)
        return problems

    def wait(self) -> list[Skipped]:
        problem, self.writing = self.writing and self.writing.result(), None
        return [problem] if problem else []

    def prepared(self, predictor: "Predictor") -> Database:
        """The database, with the models' entities and vectors in it."""
        from graphsvc.ingestion.standard import load_knowledge

        for knowledge in () if self.has_knowledge else predictor.knowledge.values():
            load_knowledge(self.connecting.result(), knowledge)
        self.has_knowledge = True
        return self.connecting.result()

    def _save(self, prediction: Prediction, predictor: "Predictor") -> Skipped | None:
        if self.failure:
            return None
        try:
            database, job = self.prepared(predictor), self.job
            outcome = save_prediction(database, job.collection, prediction, predictor.threshold, job.replace)
            self.include([prediction], Tally([outcome]))
        except InputError as error:
            return Skipped(f"Not saved: {error}")
        except GraphsvcError as error:
            self.failure = error
            which = f"Not saved from {prediction.document.article.id} on" if self.outcomes else "Not saved"
            return Skipped(f"{which}: {error} Then run this again, or pass --no-save.")
        return None

    def include(self, predictions: Sequence[Prediction], outcomes: Tally) -> None:
        """Note what was saved, here or by a worker."""
        self.outcomes += outcomes
        self.entities |= {entity.id for each in predictions for entity in each.document.entities if entity.id}
        if len(self.entities) >= ENTITIES_AT_ONCE:
            self._connect_entities()

    def finish(self) -> Iterator[Skipped]:
        from graphsvc.store.copies import group_copies

        try:
            if self.outcomes and not self.failure:
                self._connect_entities()
                group_copies(self.connecting.result(), self.job.collection)
        except GraphsvcError as error:
            yield Skipped(f"{error} The articles are saved; run this again to link their new entities.")

    def _connect_entities(self) -> None:
        from graphsvc.ingestion.newcomers import connect_newcomers

        connect_newcomers(self.connecting.result(), sorted(self.entities))
        self.entities.clear()
