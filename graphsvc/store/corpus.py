"""Read stored articles back, with their semantic graphs and labels."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

import neo4j

from graphsvc.article import Article, EntityLabel, Labels, Stance
from graphsvc.batching import batched
from graphsvc.document import Document, Entity, Mention, Predicate, Sentence
from graphsvc.errors import InputError
from graphsvc.store.database import Database

BATCH = 64
EXTRA = "extra_"  # before the heading of a user's own column, to make its property


@dataclass(frozen=True, slots=True)
class Listing:
    """All that training keeps in memory of an article."""

    key: str
    digest: str
    outlet: str | None
    splits: tuple[str, ...]
    story: str | None
    leaning: str | None


def list_articles(database: Database, collection: str, split: str | None = None) -> list[Listing]:
    shared: Callable[[Any], Any] = cache(lambda value: value)  # one copy of each value that many articles have
    listings = [
        Listing(x["key"], x["digest"], *map(shared, (x["outlet"], tuple(x["splits"]), x["story"], x["leaning"])))
        for x in database.stream("articles/list", collection=collection)
    ]
    if not listings:
        raise InputError(
            f"The collection {collection!r} is empty. Load it with `graphsvc ingest dataset {collection}`."
        )
    chosen = [listing for listing in listings if split is None or split in listing.splits]
    if not chosen:
        known = ", ".join(sorted({name for listing in listings for name in listing.splits})) or "none"
        raise InputError(f"The collection {collection!r} has no split {split!r}. Its splits: {known}.")
    return chosen


def read_documents(database: Database, keys: Iterable[str]) -> Iterator[tuple[Document, Labels]]:
    for batch in batched(keys, BATCH):
        for row in database.read("articles/read", keys=batch):
            stances = tuple(Stance(*stance) for stance in row["stances"])
            splits, story = tuple(row["article"].get("splits", ())), row["article"].get("story")
            rated = zip(*(row["article"].get(f"rated_{x}", ()) for x in ("names", "main", "sentiments")), strict=True)
            entities = tuple(EntityLabel(name, main, sentiment or None) for name, main, sentiment in rated)
            yield _document(row), Labels(splits, row["leaning"], stances, story, entities)


def _document(row: neo4j.Record) -> Document:
    stored = row["article"]
    sentences = tuple(Sentence(*sentence) for sentence in row["sentences"])
    article = Article(
        stored["text"],
        stored.get("title"),
        stored["id"],
        row["outlet"],
        stored["date"].to_native() if "date" in stored else None,
        stored.get("url"),
        tuple((sentence.start, sentence.end) for sentence in sentences) if stored["presplit"] else None,
        tuple(sorted((key.removeprefix(EXTRA), value) for key, value in stored.items() if key.startswith(EXTRA))),
    )
    entities = tuple(
        Entity(name, kind, identifier, tuple(map(Mention, *columns)))
        for name, kind, identifier, *columns in row["entities"]
    )
    predicates = tuple(
        Predicate(start, end, sentence, tuple(sorted(subjects)), tuple(sorted(objects)))
        for start, end, sentence, subjects, objects in row["predicates"]
    )
    return Document(article, sentences, entities, predicates, stored["parsed"])
