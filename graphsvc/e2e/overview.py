"""The article's overall view of each entity: its sentiment towards it, and whether it is a main entity.

Both are linear in the stances that the model expects the entity to give and receive, and `main` in its prominence too.
"""

from collections.abc import Sequence
from typing import get_args

import numpy as np
from torch_geometric.data import HeteroData

from graphsvc.article import EntityLabel, Sentiment
from graphsvc.document import Document
from graphsvc.e2e.triplets import Generated
from graphsvc.names import AUTHOR

SENTIMENTS: tuple[Sentiment, ...] = get_args(Sentiment)
STANCE_FEATURES = 6
FEWEST_TO_FIT = 20  # entities of each class
Weights = Sequence[Sequence[float]]  # a row for being main, then one for each sentiment


def features(document: Document, graph: HeteroData, generated: Sequence[Generated]) -> np.ndarray:
    """[entities, features]"""
    entities = document.entities
    node = {entity.name: at for at, entity in enumerate(entities) if entity.type != "phrase"}
    mass = np.zeros((len(entities), 3, 2))  # given, received, received from the author; for and against
    for g in generated:
        for role, name in enumerate((g.source, g.target, g.target if g.source == AUTHOR else "")):
            if name in node:
                mass[node[name], role, int(g.polarity == "NEG")] += g.any_stance * g.probability
    mass *= 30 / max(30, len(document.sentences))  # a long article has more of everything
    mentions = np.array([len(entity.mentions) for entity in entities], float)
    involved = mass[:, :2].sum((1, 2))
    columns = (
        np.sqrt(mass.reshape(-1, STANCE_FEATURES)),
        np.sqrt(involved / involved.max(initial=1e-6)),
        np.sqrt(mentions / mentions.max(initial=1)),
        np.log(mentions.clip(max=40)),
        graph["entity"].prominence.numpy(),
        *([entity.type == kind for entity in entities] for kind in ("person", "topic", "place")),
        np.ones(len(entities)),
    )
    return np.column_stack(columns)


def overview(weights: Weights, document: Document, x: np.ndarray) -> list[EntityLabel]:
    """One label for each of the document's entities."""
    scores = x @ np.array(weights).T
    return [
        EntityLabel(entity.name, bool(row[0] > 0) and entity.type != "phrase", SENTIMENTS[row[1:].argmax()])
        for entity, row in zip(document.entities, scores, strict=True)
    ]


def fit(articles: Sequence[tuple[np.ndarray, dict[int, EntityLabel]]]) -> Weights | None:
    """`articles` holds features, and the labels of some nodes. The others are not main, and their sentiment is unknown.

    Rare classes are weighted up halfway, which is best for F1.
    """
    from sklearn.linear_model import LogisticRegression

    # Sentiment rests on the stances alone, so that an entity with none is neutral however prominent it is.
    by_stances = np.r_[np.ones(STANCE_FEATURES), np.zeros(articles[0][0].shape[1] - STANCE_FEATURES - 1), 1]
    rated = [
        (x[at] * by_stances, SENTIMENTS.index(e.sentiment))
        for x, gold in articles
        for at, e in gold.items()
        if e.sentiment
    ]
    main = [(row, int(at in gold and gold[at].main)) for x, gold in articles if gold for at, row in enumerate(x)]
    rows = []
    for items, classes, power in ((main, 2, 0.2), (rated, len(SENTIMENTS), 0.6)):
        counts = np.bincount(np.array([label for _, label in items], int), minlength=classes)
        if counts.min() < FEWEST_TO_FIT:
            return None
        weights = dict(enumerate((counts.mean() / counts) ** power))
        model = LogisticRegression(C=3, fit_intercept=False, class_weight=weights, max_iter=1000)
        rows += model.fit(*zip(*items, strict=True)).coef_.round(4).tolist()
    return rows
