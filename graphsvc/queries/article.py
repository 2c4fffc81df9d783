"""One stored article, as the record that `predict` gives and with the user's corrections applied."""

from dataclasses import replace

from graphsvc.article import Stance
from graphsvc.errors import NotFoundError
from graphsvc.review.names import read_names
from graphsvc.store.corpus import read_documents
from graphsvc.store.database import Row, connect
from graphsvc.store.predictions import as_prediction


def stored_article(id: str, collection: str = "default") -> Row:
    """Each stance also has its `origin` and its ends' ids. With no prediction, the data set's labels are given."""
    key = f"{collection}/{id}"
    with connect() as database:
        found = list(
            zip(read_documents(database, [key]), database.read("articles/read_findings", key=key), strict=False)
        )
        names = read_names(database, [key])
    if not found:
        raise NotFoundError(f"The collection {collection!r} has no article {id!r}.")
    ((document, _), row), *_ = found
    stances = [Stance(s["sentence"], s["source"], s["polarity"], s["target"]) for s in row["stances"]]
    prediction = names.renamed(as_prediction(document, row["leaning"] or {}, [], row["views"], ""), key)
    return replace(prediction, stances=tuple(stances)).record() | {"collection": collection, "stances": row["stances"]}
