"""Read a prediction back, so that a run that is repeated does no finished work again."""

from collections.abc import Sequence
from dataclasses import replace

from graphsvc.article import Article, EntityLabel, Stance, in_order
from graphsvc.prediction import Leaning, Prediction
from graphsvc.store.articles import article_key, prediction_mark
from graphsvc.store.corpus import read_documents
from graphsvc.store.database import Database


def read_prediction(
    database: Database, collection: str, article: Article, model: str, threshold: float, labels: Sequence[str]
) -> Prediction | None:
    """None unless the very same article is stored, with a prediction of this model at this threshold."""
    key = article_key(collection, article)
    for row in database.read("articles/read_prediction", key=key, mark=prediction_mark(model, threshold)):
        for document, _ in read_documents(database, [key]):
            if document.article != replace(article, given_id=article.id):
                return None
            found = row["leaning"]
            scores = {label: found[f"score_{label}"] for label in labels if "label" in found}
            return Prediction(
                replace(document, article=article),
                Leaning(found.get("label"), scores),
                found.get("hyperpartisan"),
                tuple(in_order(Stance(*stance) for stance in row["stances"])),
                tuple(found["notes"]),
                model,
                tuple(EntityLabel(name, bool(main), sentiment) for name, main, sentiment in row["views"]),
            )
    return None
