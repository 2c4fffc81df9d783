"""Read a prediction back, so that a run that is repeated does no finished work again."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from graphsvc.article import Article, EntityLabel, Stance, in_order
from graphsvc.document import Document
from graphsvc.prediction import Leaning, Prediction, in_spectrum_order
from graphsvc.store.articles import article_key, prediction_mark
from graphsvc.store.corpus import read_documents
from graphsvc.store.database import Database, Row


def read_prediction(
    database: Database, collection: str, article: Article, model: str, threshold: float
) -> Prediction | None:
    """None unless the very same article is stored, with a prediction of this model at this threshold."""
    key = article_key(collection, article)
    for row in database.read("articles/read_prediction", key=key, mark=prediction_mark(model, threshold)):
        for document, _ in read_documents(database, [key]):
            if document.article != replace(article, given_id=article.id):
                return None
            stances = [Stance(*stance) for stance in row["stances"]]
            return as_prediction(replace(document, article=article), row["leaning"], stances, row["views"], model)
    return None


def as_prediction(
    document: Document, leaning: Row, stances: Sequence[Stance], views: Sequence[Any], model: str
) -> Prediction:
    labels = in_spectrum_order(key.removeprefix("score_") for key in leaning if key.startswith("score_"))
    return Prediction(
        document,
        Leaning(leaning.get("label"), {label: leaning[f"score_{label}"] for label in labels}),
        leaning.get("hyperpartisan"),
        tuple(in_order(stances)),
        tuple(leaning.get("notes", ())),
        model,
        tuple(EntityLabel(name, bool(main), sentiment) for name, main, sentiment in views),
    )
