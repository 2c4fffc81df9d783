"""Bring one article's stances into line with the log of corrections.

What the model or a data set said is never lost: an edge that was moved remembers its first ends, and one that was
overruled is only marked `superseded`. So applying the log again after deleting a step undoes it.
"""

from collections.abc import Sequence
from typing import Any

from graphsvc.names import AUTHOR, SOMEONE, display_name
from graphsvc.review.names import Names
from graphsvc.store.database import Row, Transaction, run
from graphsvc.store.graphs import merge_entities

Edge = tuple[str, str, Row]  # the ids of its ends, and its properties
LOCAL = "#"  # before a name that means something only in its article


def read_corrections(transaction: Transaction, keys: Sequence[str]) -> list[Row]:
    return [row["correction"] for row in run(transaction, "review/read", keys=keys)]


def portable(node: str, key: str) -> str:
    """A node's id without its article's key, which a new version of the article may not share."""
    return node.removeprefix(key) if node.startswith(key + LOCAL) else node


def apply_corrections(
    transaction: Transaction, key: str, corrections: Sequence[Row], names: Names | None = None
) -> None:
    if not (found := run(transaction, "review/state", key=key)):
        return
    state, names = found[0], names or Names(corrections)

    def node(end: str, after: int = 0) -> str:
        name = (end := portable(end, key)).removeprefix(LOCAL)
        new = name if name in (AUTHOR, SOMEONE) else names.resolve(name, key, after)
        return new if new != name else key + end if end.startswith(LOCAL) else end

    struck: set[tuple[int, str, str, str]] = set()
    given: dict[tuple[int, str, str], Edge] = {}
    for correction in corrections:
        sentence = _anchor(correction, state["sentences"]) if correction["article"] == key else None
        if sentence is None:
            continue
        if wrong := correction.get("wrong"):
            source, target = (node(end, correction["step"]) for end in wrong[::2])
            struck.add((sentence, source, wrong[1], target))
            given.pop((sentence, source, target), None)
        if right := correction.get("right"):
            source, target = (node(end, correction["step"]) for end in right[::2])
            spelt = {
                f"{role}_name": display_name(end.removeprefix(LOCAL))
                for role, end in zip(("source", "target"), right[::2], strict=True)
            }
            about = {"sentence": sentence, "polarity": right[1], "confidence": 1.0, "origin": "correction"}
            given[sentence, source, target] = source, target, about | spelt

    old, new, seen = [], [edge for edge in given.values() if edge[0] != edge[1]], set(given)
    for was_from, was_to, properties, element in sorted(
        state["stances"], key=lambda edge: (-edge[2]["confidence"], str(edge[2].get("first_ends", edge[:2])))
    ):
        if properties["origin"] == "correction":
            old.append(element)
            continue
        first = properties.get("first_ends", [was_from, was_to])
        source, target = map(node, first)
        place, wanted = (properties["sentence"], source, target), properties | {"superseded": None, "first_ends": None}
        if [source, target] != first:
            wanted["first_ends"] = first
        if properties["origin"] == "model":
            if source == target or place in seen or (place[0], source, properties["polarity"], target) in struck:
                wanted["superseded"] = True
            else:
                seen.add(place)
        wanted = {name: value for name, value in wanted.items() if value is not None}
        if (source, target, wanted) != (was_from, was_to, properties):
            old.append(element)
            new.append((source, target, wanted))
    links = [[element, node(first), kind] for element, first, now, kind in state["links"] if node(first) != now]
    if old or new or links:
        ends = {end for edge in new for end in edge[:2]}
        own = {end: portable(end, key).removeprefix(LOCAL) for end in ends if portable(end, key) != end}
        merge_entities(transaction, dict.fromkeys(ends - set(own)) | {entity: kind for _, entity, kind in links})
        run(transaction, "review/rewrite", key=key, old=old, stances=new, locals=list(own.items()), links=links)


def _anchor(correction: Row, sentences: Sequence[Sequence[Any]]) -> int | None:
    """The sentence that holds the corrected words, or is the greater part of them; of several, the nearest."""
    if not (text := correction.get("text")):
        return None
    matches = [
        n for n, (_, _, own) in enumerate(sentences) if text in own or (own in text and 2 * len(own) > len(text))
    ]
    return min(matches, key=lambda n: abs(sentences[n][0] - correction["start"]), default=None)
