"""Write an article, its semantic graph and what was found in it, all in one transaction."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from graphsvc.article import Article, EntityLabel, Labels, Stance
from graphsvc.document import Document, Entity
from graphsvc.errors import InputError
from graphsvc.names import AUTHOR, SOMEONE, entity_id, fold
from graphsvc.prediction import Prediction
from graphsvc.review.applying import apply_corrections, read_corrections
from graphsvc.store.corpus import EXTRA
from graphsvc.store.database import Database, Row, Transaction, run
from graphsvc.store.graphs import merge_entities

Outcome = Literal["new", "updated", "already stored"]


@dataclass(frozen=True)
class _Findings:
    origin: Literal["model", "label"]
    model: str | None
    marks: Row  # properties of the article; if it has them already, these findings are stored
    leaning: Row | None
    stances: Sequence[Stance]
    views: Sequence[EntityLabel] = ()  # of each entity node


def article_key(collection: str, article: Article) -> str:
    return f"{collection}/{article.id}"


def already_stored(database: Database, collection: str, articles: Sequence[Article], **marks: bool) -> list[bool]:
    """For each article, whether its text is stored with every true one of `marks` (`parsed`, `labelled`)."""
    keys = [article_key(collection, article) for article in articles]
    rows = database.read("articles/stored", keys=keys)
    whole = {row["key"]: row["digest"] for row in rows if all(row[mark] for mark in marks if marks[mark])}
    return [whole.get(key) == article.digest for key, article in zip(keys, articles, strict=True)]


def save_document(
    database: Database, collection: str, document: Document, labels: Labels | None = None, replace: bool = False
) -> Outcome:
    findings = None
    if labels:
        marks: Row = {"labelled": True, "splits": list(labels.splits), "story": labels.story}
        marks["rated_names"] = [entity.name for entity in labels.entities]
        marks["rated_main"] = [entity.main for entity in labels.entities]
        marks["rated_sentiments"] = [entity.sentiment or "" for entity in labels.entities]
        findings = _Findings(
            "label", None, marks, {"label": labels.leaning} if labels.leaning else None, labels.stances
        )
    return database.transact(lambda transaction: _save(transaction, collection, document, findings, replace))


def prediction_mark(model: str, threshold: float) -> str:
    return f"{model} at {threshold}"


def save_prediction(
    database: Database, collection: str, prediction: Prediction, threshold: float, replace: bool = False
) -> Outcome:
    leaning = {
        "label": prediction.leaning.label,
        "hyperpartisan": prediction.hyperpartisan,
        "notes": list(prediction.notes),
        **{f"score_{label}": score for label, score in prediction.leaning.scores.items()},
    }
    marks = {"prediction": prediction_mark(prediction.model, threshold)}
    findings = _Findings("model", prediction.model, marks, leaning, prediction.stances, prediction.entities)
    return database.transact(lambda transaction: _save(transaction, collection, prediction.document, findings, replace))


def delete_articles(transaction: Transaction, keys: Sequence[str], successor: str | None = None) -> None:
    """A `successor` inherits their corrections."""
    run(transaction, "review/move", keys=keys, key=successor)
    touched = run(transaction, "removal/articles", keys=keys)[0]["touched"]
    run(transaction, "removal/orphans", touched=touched)


def _save(
    transaction: Transaction, collection: str, document: Document, findings: _Findings | None, replace: bool
) -> Outcome:
    article = document.article
    key, older = article_key(collection, article), []
    if replace:
        url = None if article.given_id else article.url
        versions = run(transaction, "removal/versions", key=key, collection=collection, url=url)
        if older := [row["key"] for row in versions if (row["key"], row["digest"]) != (key, article.digest)]:
            delete_articles(transaction, older, key)
    stored = dict(run(transaction, "articles/open", key=key, collection=collection, id=article.id)[0])
    is_new = stored["digest"] is None
    if not is_new:
        if stored["digest"] != article.digest:
            raise InputError(
                f"The id {article.id!r} is already in the collection {collection!r} with other text, which was kept. "
                "Give this article another id or another --collection, or pass --replace."
            )
        same_findings = not findings or all(
            stored[mark] == findings.marks[mark] for mark in stored.keys() & findings.marks
        )
        if same_findings and stored["parsed"] >= document.parsed:
            return "already stored"
        others = stored["prediction" if findings and findings.origin == "label" else "labelled"]
        if others and stored["sentences"] != len(document.sentences):
            raise InputError(
                f"{article.id!r} is already in the collection {collection!r}, split into other sentences that stored "
                "stances point to. Use another --collection."
            )
    stances = findings.stances if findings else ()
    ends = _stance_ends(key, document, stances)
    shared = {end.id: end.type for end in ends.values() if not end.local}
    shared |= {entity.id: entity.type for entity in document.entities if entity.id and entity.is_named}
    merge_entities(transaction, shared)
    if is_new or document.parsed >= stored["parsed"]:
        if not is_new:
            run(transaction, "articles/clear_graph", key=key)
        linked = [index for index, entity in enumerate(document.entities) if entity.id in shared]
        run(transaction, "articles/write_graph", key=key, linked=linked, **_graph_rows(document))
    if findings:
        run(
            transaction,
            "articles/write_findings",
            key=key,
            origin=findings.origin,
            model=findings.model,
            properties=findings.marks,
            leaning=[findings.leaning] if findings.leaning else [],
            views=[[view.sentiment, view.main] for view in findings.views],
            locals=[{"id": end.id, "name": end.name} for end in ends.values() if end.local],
            stances=[_stance_row(stance, ends) for stance in stances],
        )
    if corrections := read_corrections(transaction, [key]):
        apply_corrections(transaction, key, corrections)
    return "new" if is_new and not older else "updated"


@dataclass(frozen=True)
class _End:
    """The node at one end of a stance: an `(:Entity)`, or a `(:Local)` of the article."""

    id: str
    name: str
    type: str | None = None
    local: bool = False


def _stance_ends(key: str, document: Document, stances: Sequence[Stance]) -> dict[str, _End]:
    candidates = [entity for entity in reversed(document.entities) if entity.type != "phrase"]
    # A label may use any name that the article does: "Trump" for Donald Trump.
    entities = {fold(document.text_of(m)): e for e in candidates for m in e.mentions if m.kind == "name"}
    entities |= {fold(entity.name): entity for entity in candidates} | {entity.name: entity for entity in candidates}
    ends = {}
    for name in {name for stance in stances for name in (stance.source, stance.target)}:
        entity = entities.get(name) or entities.get(fold(name))
        if name in (AUTHOR, SOMEONE) or (entity and entity.id is None):
            ends[name] = _End(f"{key}#{name}", name, local=True)
        else:  # a label may name an entity that the linker did not find
            ends[name] = _End(entity.id, name, entity.type) if entity and entity.id else _End(entity_id(name), name)
    return ends


def _stance_row(stance: Stance, ends: dict[str, _End]) -> Row:
    properties = {
        "sentence": stance.sentence,
        "polarity": stance.polarity,
        "confidence": stance.confidence,
        "source_name": stance.source,
        "target_name": stance.target,
    }
    return {"source": ends[stance.source].id, "target": ends[stance.target].id, "properties": properties}


def _graph_rows(document: Document) -> dict[str, Any]:
    article = document.article
    return {
        "properties": {
            "title": article.title,
            "date": article.date,
            "url": article.url,
            "text": article.text,
            "digest": article.digest,
            "presplit": article.given_sentences is not None,
            "parsed": document.parsed,
            **{EXTRA + heading: value for heading, value in article.extra},
        },
        "outlet": article.outlet,
        "sentences": [
            {"index": index, "text": document.text_of(sentence), **vars(sentence)}
            for index, sentence in enumerate(document.sentences)
        ],
        "entities": [_entity_row(index, entity) for index, entity in enumerate(document.entities)],
        "predicates": [
            {
                "properties": {
                    "index": index,
                    "text": document.text_of(predicate),
                    "start": predicate.start,
                    "end": predicate.end,
                    "sentence": predicate.sentence,
                },
                "subjects": list(predicate.subjects),
                "objects": list(predicate.objects),
            }
            for index, predicate in enumerate(document.predicates)
        ],
    }


def _entity_row(index: int, entity: Entity) -> Row:
    return {
        "index": index,
        "name": entity.name,
        "type": entity.type,
        "entity": entity.id,
        "starts": [mention.start for mention in entity.mentions],
        "ends": [mention.end for mention in entity.mentions],
        "sentences": [mention.sentence for mention in entity.mentions],
        "kinds": [mention.kind for mention in entity.mentions],
    }
