"""From what a user types to an entity's id and a list of collections."""

import logging
from collections.abc import Sequence

from graphsvc.errors import InputError, NotFoundError
from graphsvc.names import display_name, entity_id, fold
from graphsvc.review.names import read_names
from graphsvc.store.database import Database

log = logging.getLogger(__name__)
NOT_PEOPLE = ("place", "organization", "event", "group", "topic", "other")
SUGGESTIONS, LEAST_LIKENESS = 5, 75


def choose_collections(database: Database, named: Sequence[str]) -> list[str]:
    """Those that are named. With none named: `default`, or all if nothing was ever stored there."""
    stored = [row["name"] for row in database.stream("articles/collections")]
    if unknown := [name for name in named if name not in stored]:
        raise NotFoundError(f"No collection is named {unknown[0]!r}. There are: {', '.join(stored) or 'none'}.")
    if named or "default" in stored:
        return list(named) or ["default"]
    if stored:
        log.info("Collections: %s.", ", ".join(stored))
    return stored


def collections_of(database: Database, entity: str) -> list[str]:
    return database.read("names/collections", id=entity)[0]["collections"]


def find_entity(database: Database, name: str, collections: Sequence[str] = ()) -> str:
    """The entity with this name, alias or surname. Of several, the one with most stances; the rest are logged."""
    typed, key = entity_id(name), fold(name)
    if not key:
        raise InputError("Give the name of an entity, such as 'Joe Biden'.")
    exact = database.read("names/exact", id=typed)
    # "Jordan" is the country where that has stances, but a stray "Trump" must not hide Donald Trump.
    if exact and (
        " " in typed or (exact[0]["type"] in NOT_PEOPLE and set(collections_of(database, typed)) & set(collections))
    ):
        return typed
    rows = database.read("names/candidates", text=typed.lower(), collections=list(collections))
    matches = [row for row in rows if key in _keys(row["id"], row["type"], row["aliases"])]
    ids = [row["id"] for row in sorted(matches, key=lambda row: (-row["stances"], -row["links"], row["id"]))]
    if not ids:
        known = database.read("names/prominent")[0]["ids"]
        # Cypher cannot ignore accents and punctuation.
        ids = [other for other in known if key in _keys(other, None if other.isascii() else "person", ())]
        if not ids:
            raise NotFoundError(f"No entity is named {name!r}. {_suggestions(name, known)}")
    if ids[0] != typed:
        others = f" It could also mean {', '.join(ids[1:4])}." if ids[1:] else ""
        log.info("Taking %r as %s.%s", name, ids[0], others)
    return ids[0]


def find_corrected(database: Database, name: str, collections: Sequence[str] = ()) -> str:
    """As `find_entity`, but a name that the user merged into another leads there."""
    rules = read_names(database, [])
    typed = entity_id(name)
    if rules.resolve(typed) != typed and database.read("names/exact", id=rules.resolve(typed)):
        return rules.resolve(typed)
    found = find_entity(database, name, collections)
    return rules.resolve(found) if database.read("names/exact", id=rules.resolve(found)) else found


def _keys(identifier: str, kind: str | None, aliases: Sequence[str]) -> set[str]:
    name = display_name(identifier)
    surname = name.split()[-1:] if kind == "person" else []
    return {fold(spelling) for spelling in (identifier, name, *aliases, *surname)}


def _suggestions(name: str, known: list[str]) -> str:
    from rapidfuzz import fuzz, process

    if not known:
        return "The database is empty: run `graphsvc predict article.txt` first."
    words = len(name.split())
    # A misspelt surname is compared with surnames. Ties keep the order of `known`, which is that of prominence.
    endings = [fold(" ".join(display_name(other).split()[-words:])) for other in known]
    near = process.extract(fold(name), endings, scorer=fuzz.ratio, limit=SUGGESTIONS, score_cutoff=LEAST_LIKENESS)
    return (
        f"Did you mean {', '.join(known[at] for *_, at in near)}?"
        if near
        else f"Known ones include {', '.join(known[:3])}."
    )
