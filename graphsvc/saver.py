"""Save predictions in the background."""

from collections import Counter
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING

from graphsvc.article import Article
from graphsvc.errors import GraphsvcError, InputError
from graphsvc.prediction import Prediction
from graphsvc.readers.records import Skipped
from graphsvc.review.names import read_names
from graphsvc.store.articles import article_key, save_prediction
from graphsvc.store.database import Database, connect
from graphsvc.store.predictions import read_prediction

if TYPE_CHECKING:
    from graphsvc.predictor import Predictor

ENTITIES_AT_ONCE = 5000


class Saver:
    """Starts the database while the models load, and writes while they work. Once it fails, it saves no more."""

    def __init__(self, collection: str, replace: bool) -> None:
        self.collection, self.replace, self.failed = collection, replace, False
        self.outcomes: Counter[str] = Counter()
        self.entities: set[str] = set()
        self.pool = ThreadPoolExecutor(1)
        self.connecting: Future[Database] = self.pool.submit(connect)
        self.writing: list[Future[Skipped | None]] = []  # one at most

    def __enter__(self) -> "Saver":
        return self

    def __exit__(self, *_: object) -> None:
        self.pool.shutdown()
        if self.connecting.exception() is None:
            self.connecting.result().close()

    def stored(self, article: Article, predictor: "Predictor") -> Prediction | None:
        """What these models said of the article in an earlier run."""
        if self.failed:
            return None
        try:
            database = self.connecting.result()
            return read_prediction(database, self.collection, article, predictor.fingerprint, predictor.threshold)
        except GraphsvcError:  # saving will report it
            return None

    def corrected(self, prediction: Prediction) -> Prediction:
        """With the names that the user's merges, renames and splits give."""
        if self.failed:
            return prediction
        key = article_key(self.collection, prediction.document.article)
        try:
            names = read_names(self.connecting.result(), [key])
        except GraphsvcError:  # saving will report it
            return prediction
        return names.renamed(prediction, key) if names.rules else prediction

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
            outcome = save_prediction(database, self.collection, prediction, predictor.threshold, self.replace)
            self.outcomes[outcome] += 1
            self.entities |= {entity.id for entity in prediction.document.entities if entity.id}
            if len(self.entities) >= ENTITIES_AT_ONCE:
                self._connect_entities()
        except InputError as error:
            return Skipped(f"Not saved: {error}")
        except GraphsvcError as error:
            return self._fail(prediction.document.article, error)
        return None

    def finish(self) -> Iterator[Skipped]:
        from graphsvc.store.copies import group_copies

        yield from self._wait()
        try:
            if self.outcomes and not self.failed:
                self._connect_entities()
                group_copies(self.connecting.result(), self.collection)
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
