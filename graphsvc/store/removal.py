"""The calls behind `graphsvc remove`. With `dry_run`, each only says what it would delete."""

import re
from collections.abc import Sequence
from functools import partial

from graphsvc.batching import batched
from graphsvc.document import Document
from graphsvc.errors import InputError
from graphsvc.queries.lookup import choose_collections, find_corrected
from graphsvc.review.names import read_names
from graphsvc.store.articles import delete_articles
from graphsvc.store.copies import group_copies, sketch
from graphsvc.store.corpus import EXTRA, list_articles, read_documents
from graphsvc.store.database import Database, Row, Transaction, connect, run

BLANK = "█"


def remove_articles(ids: Sequence[str], collection: str = "default", *, dry_run: bool = False) -> Row:
    with connect() as database:
        keys = [f"{collection}/{each}" for each in dict.fromkeys(ids)]
        stored = {row["key"] for row in database.read("articles/stored", keys=keys)}
        if missing := [key.partition("/")[2] for key in keys if key not in stored]:
            raise InputError(f"The collection {collection!r} has no article {missing[0]!r}. Nothing was removed.")
        return _remove(database, collection, keys, dry_run)


def remove_collection(collection: str, *, dry_run: bool = False) -> Row:
    with connect() as database:
        choose_collections(database, [collection])
        return _remove(database, collection, [x.key for x in list_articles(database, collection)], dry_run)


def _remove(database: Database, collection: str, keys: Sequence[str], dry_run: bool) -> Row:
    if not dry_run:
        for batch in batched(keys, 50):
            database.transact(partial(delete_articles, keys=batch))
        group_copies(database, collection)
    return {"collection": collection, "articles": len(keys)}


def remove_person(name: str, *, dry_run: bool = False) -> Row:
    """Delete the entity, and in all collections blank each sentence and field that mentions it."""
    with connect() as database:
        entity = find_corrected(database, name)
        rules = read_names(database)
        merged = rules.leading_to(entity)
        about = database.read("removal/entity", id=entity)[0]
        names = [about["names"][0], *(each for each in (*about["names"], *merged) if " " in each)]
        keys = [row["key"] for row in database.read("removal/mentioning", id=entity, names=[n.lower() for n in names])]
        articles = sentences = 0
        for key, (document, labels) in zip(keys, read_documents(database, keys), strict=True):
            own = [e for e in document.entities if entity in (e.id, rules.resolve(e.id or e.name, key))]
            spellings = {*names, *(document.text_of(m) for e in own for m in e.mentions if m.kind == "name")}
            short = {names[0].split()[-1]} if own and about["type"] == "person" else set()
            blanked = {m.sentence for e in own for m in e.mentions}
            blanked |= {n for n, s in enumerate(document.sentences) if _any_of(set(names)).search(document.text_of(s))}
            blanked |= {
                n
                for n, s in enumerate(document.sentences)
                if s.speaker is not None and document.entities[s.speaker] in own
            }
            blanked |= {s.sentence for s in labels.stances if {s.source, s.target} & spellings}
            pattern = _any_of(spellings | short)
            changes = _redacted(document, blanked, pattern)
            if any(pattern.search(label.name) for label in labels.entities):
                changes["rated_names"] = [BLANK if pattern.search(x.name) else x.name for x in labels.entities]
            articles, sentences = articles + bool(changes), sentences + len(blanked)
            if changes and not dry_run:
                database.transact(partial(_redact, key=key, document=document, blanked=blanked, changes=changes))
        if not dry_run:  # last, so that an interrupted run can be repeated
            for each in (*sorted(merged), entity):
                database.write("removal/delete_entity", id=each)
            database.write("review/forget", names=[entity, *merged], key=None, sentences=[])
    return {
        "entity": entity,
        "articles": articles,
        "sentences": sentences,
        "stances": about["stances"],
        "facts": about["facts"],
    }


def _any_of(names: set[str]) -> re.Pattern[str]:
    """Also as a URL spells them."""
    spelt = ("[ _+-]".join(map(re.escape, name.split())) for name in names)
    return re.compile(rf"(?<![^\W_])(?:{'|'.join(spelt)})(?![^\W_])", re.IGNORECASE)


def _redacted(document: Document, blanked: set[int], pattern: re.Pattern[str]) -> Row:
    article = document.article
    fields = {"title": article.title, "url": article.url} | {EXTRA + key: value for key, value in article.extra}
    changes: Row = {name: None for name, value in fields.items() if value and pattern.search(value)}
    if blanked:
        text = list(article.text)
        for sentence in (document.sentences[number] for number in blanked):
            text[sentence.start : sentence.end] = BLANK * (sentence.end - sentence.start)
        changes |= {"text": "".join(text), "sketch": sketch("".join(text))}
    return changes


def _redact(transaction: Transaction, key: str, document: Document, blanked: set[int], changes: Row) -> None:
    nodes = [at for at, e in enumerate(document.entities) if all(m.sentence in blanked for m in e.mentions)]
    done = run(transaction, "removal/redact", key=key, properties=changes, sentences=sorted(blanked), nodes=nodes)
    texts = [document.text_of(document.sentences[number]) for number in blanked]
    run(transaction, "review/forget", names=[], key=key, sentences=texts)
    run(transaction, "removal/orphans", touched=done[0]["touched"])
