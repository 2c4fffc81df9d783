"""The calls behind `graphsvc review`. Each is one step of the log, made whole or not at all."""

from collections.abc import Callable, Sequence
from pathlib import Path

from graphsvc.article import POLARITIES
from graphsvc.document import Document
from graphsvc.errors import InputError
from graphsvc.names import AUTHOR, SOMEONE, entity_id, fold
from graphsvc.queries.lookup import find_corrected
from graphsvc.readers.limits import MAX_FIELD
from graphsvc.readers.rows import sheet
from graphsvc.readers.text import one_line
from graphsvc.review.applying import LOCAL, apply_corrections, portable, read_corrections
from graphsvc.review.names import Names, read_names
from graphsvc.store.corpus import read_documents
from graphsvc.store.database import Database, Row, Transaction, connect, run

Triplet = tuple[str, str, str]  # source, polarity, target
ALIAS_COLUMNS = {"alias": ("alias", "variant", "old", "from"), "name": ("name", "canonical", "entity", "new", "to")}


def merge_entities(old: str, new: str, *, rename: bool = False) -> Row:
    with connect() as database:
        was = _stored(database, old)
        if rename and database.read("names/exact", id=_name(new)):
            raise InputError(f"An entity is already named {new!r}. To make the two one, use `review merge`.")
        now = _name(new) if rename else find_corrected(database, new)
        if was == now:
            raise InputError(f"{old!r} and {new!r} are already one entity, {now}.")
        return _record(database, [{"article": "", "old": was, "new": now}])


def merge_from_sheet(path: str | Path) -> Row:
    """Names are taken as they are spelt, and need not be stored yet."""
    rules: dict[str, str] = {}
    for place, row in sheet(Path(path), ALIAS_COLUMNS, ("alias", "name")):
        try:
            old, new = _name(row["alias"]), _name(row["name"])
            if rules.setdefault(old, new) != new:
                raise InputError(f"{old!r} is also given as an alias of {rules[old]!r}.")
        except InputError as error:
            raise InputError(f"{path}{place}: {error} Nothing was changed.") from error
    if not (rules := {old: new for old, new in rules.items() if old != new}):
        raise InputError(f"{path}: holds no alias.")

    def final(name: str) -> str:
        """An alias of an alias."""
        for _ in range(len(rules) + 1):
            if name not in rules:
                return name
            name = rules[name]
        raise InputError(f"{path}: {name!r} is an alias of itself, by way of other rows. Nothing was changed.")

    with connect() as database:
        return _record(database, [{"article": "", "old": old, "new": final(old)} for old in rules])


def split_entity(old: str, new: str, articles: Sequence[str], collection: str = "default") -> Row:
    with connect() as database:
        was, keys = _stored(database, old), [f"{collection}/{article}" for article in dict.fromkeys(articles)]
        mentioning = {row["key"] for row in database.stream("review/affected", names=[was])}
        if not keys or (missing := [key for key in keys if key not in mentioning]):
            raise InputError(f"{was} is not in the article {missing[0]!r}." if keys else "Name an article.")
        return _record(database, [{"article": key, "old": was, "new": _name(new)} for key in keys])


def correct_stance(
    article: str, sentence: int, found: Triplet | None, right: Triplet | None, collection: str = "default"
) -> Row:
    """Replace the stance `found` with `right`. With no `right` it is rejected; with no `found`, `right` is added."""
    if not (found or right) or any(stance[1] not in POLARITIES for stance in (found, right) if stance):
        raise InputError("Give a stance as source, POS or NEG, and target.")
    key = f"{collection}/{article}"
    with connect() as database:
        if not (stored := list(read_documents(database, [key]))):
            raise InputError(f"The collection {collection!r} has no article {article!r}.")
        document = stored[0][0]
        if not 0 <= sentence < len(document.sentences) or not document.text_of(document.sentences[sentence]):
            raise InputError(
                f"The article has no sentence {sentence}; its indexes run from 0 to {len(document.sentences) - 1}."
            )
        end = end_finder(document, key, read_names(database, [key]))
        span = document.sentences[sentence]
        correction: Row = {"article": key, "start": span.start, "end": span.end, "text": document.text_of(span)}
        if found:
            correction["wrong"] = _standing(database, key, sentence, found, end)
        if right:
            kept = dict(zip(found, correction["wrong"], strict=True)) if found else {}
            correction["right"] = [kept.get(right[0]) or end(right[0]), right[1], kept.get(right[2]) or end(right[2])]
            if correction["right"][0] == correction["right"][2]:
                raise InputError("A stance needs two different parties.")
        return _record(database, [correction])


def end_finder(document: Document, key: str, names: Names) -> Callable[[str], str]:
    """From any name that the article uses for a party to its id, as corrected so far."""
    entities = [entity for entity in reversed(document.entities) if entity.type != "phrase"]
    spellings = {fold(e.name.split()[-1]): e for e in entities if e.type == "person"}
    spellings |= {fold(document.text_of(m)): e for e in entities for m in e.mentions if m.kind in ("name", "phrase")}
    spellings |= {fold(name): entity for entity in entities for name in (entity.name, entity.id) if name}

    def end(name: str) -> str:
        if special := {"author": AUTHOR, "someone": SOMEONE}.get(fold(name)):
            return LOCAL + special
        entity = spellings.get(fold(name)) or spellings.get(fold(name).removeprefix("the "))
        first = (entity.id or entity.name) if entity else _name(name)
        now = names.resolve(first, key)
        return LOCAL + now if entity and not entity.id and now == first else now

    return end


def _standing(database: Database, key: str, sentence: int, stance: Triplet, end: Callable[[str], str]) -> list[str]:
    state = database.write("review/state", key=key)[0]
    here = [
        [portable(source, key), about["polarity"], portable(target, key)]
        for source, target, about, _ in state["stances"]
        if about["sentence"] == sentence and about["origin"] != "label" and "superseded" not in about
    ]
    for wanted in ([end(stance[0]), stance[1], end(stance[2])], list(stance)):
        if wanted in here:
            return wanted
    listed = "; ".join(_shown(triplet) or "" for triplet in here) or "none"
    raise InputError(f"Sentence {sentence} has no such predicted stance. It has: {listed}.")


def corrections() -> list[Row]:
    with connect() as database:
        return [_described(row["correction"]) for row in database.stream("review/log")]


def undo(step: int | None = None) -> list[Row]:
    """Delete a step, by default the last, and give its corrections."""

    def work(transaction: Transaction) -> list[Row]:
        run(transaction, "review/lock")
        if not (undone := [row["correction"] for row in run(transaction, "review/delete", step=step)]):
            raise InputError(f"There is no step {step}." if step else "There is nothing to undo.")
        _apply(transaction, undone)
        return [_described(correction) for correction in undone]

    with connect() as database:
        return database.transact(work)


def _record(database: Database, rows: list[Row]) -> Row:
    def work(transaction: Transaction) -> Row:
        step = run(transaction, "review/lock")[0]["step"]
        run(transaction, "review/add", step=step, rows=rows)
        return {"step": step, "corrections": len(rows), "articles": _apply(transaction, rows)}

    return database.transact(work)


def _apply(transaction: Transaction, changed: Sequence[Row]) -> int:
    """Apply the log anew wherever these corrections bear, and count those articles."""
    keys = {correction["article"] for correction in changed} - {""}
    if general := [correction for correction in changed if not correction["article"]]:
        rules = Names([row["correction"] for row in run(transaction, "review/log")]).rules
        names = {correction["old"] for correction in general}
        fresh = {correction["new"] for correction in general if "step" in correction}  # where an undone one had led
        while fresh := fresh - names:
            names |= fresh
            fresh = {rule[2] for name in fresh for rule in rules.get(name, ())}
        keys |= {row["key"] for row in run(transaction, "review/affected", names=sorted(names))}
    log = read_corrections(transaction, sorted(keys))
    own: dict[str, list[Row]] = {}
    for correction in log:
        own.setdefault(correction["article"], []).append(correction)
    resolver = Names(log)
    for key in sorted(keys):
        apply_corrections(transaction, key, own.get(key, []), resolver)
    return len(keys)


def _name(text: str) -> str:
    name = entity_id(one_line(text))
    if not fold(name) or len(name) > MAX_FIELD or name in (AUTHOR, SOMEONE) or name.startswith(LOCAL):
        raise InputError(f"{text[:50]!r} cannot name an entity.")
    return name


def _stored(database: Database, name: str) -> str:
    """An entity, or a name such as a bare surname that articles hold for themselves."""
    exact = _name(name)
    return exact if database.read("review/affected", names=[exact]) else find_corrected(database, name)


def _shown(triplet: Sequence[str] | None) -> str | None:
    return " ".join(part.removeprefix(LOCAL) for part in triplet) if triplet else None


def _described(correction: Row) -> Row:
    wrong, right = correction.get("wrong"), correction.get("right")
    if "old" in correction:
        action = "split" if correction["article"] else "merge"
    else:
        action = "confirm" if wrong == right else "fix" if wrong and right else "reject" if wrong else "add"
    return {
        "step": correction["step"],
        "action": action,
        "from": correction.get("old") or _shown(wrong),
        "to": correction.get("new") or _shown(right),
        "article": correction["article"] or None,
        "text": correction.get("text"),
        "made": correction["made"].iso_format()[:19],
    }
