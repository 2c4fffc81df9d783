"""A graph's facts as integer arrays: compact enough to hold tens of millions, and what embeddings train on."""

from array import array
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np


class Numbering(dict[str, int]):
    """Numbers names as they appear. Spellings that `canonical` maps together share a number."""

    def __init__(self, names: Iterable[str] = (), canonical: Callable[[str], str] = str) -> None:
        self.numbers = {name: number for number, name in enumerate(names)}
        self.canonical = canonical
        super().__init__()

    def __missing__(self, spelling: str) -> int:
        number = self[spelling] = self.numbers.setdefault(self.canonical(spelling), len(self.numbers))
        return number


@dataclass(frozen=True)
class Facts:
    """`triples` is [facts, 3]: head, relation and tail as indexes into `nodes` and `relations`; distinct and sorted."""

    nodes: list[str]
    relations: list[str]
    triples: np.ndarray

    @staticmethod
    def collect(triples: Iterable[tuple[str, str, str]], node_id: Callable[[str], str] = str) -> "Facts":
        nodes, relations, numbers = Numbering(canonical=node_id), Numbering(), array("i")
        for head, relation, tail in triples:
            numbers.extend((nodes[head], relations[relation], nodes[tail]))
        # Sorted names make the numbering, and so training, independent of the order of arrival.
        node_names, node_rank = _sorted(list(nodes.numbers))
        relation_names, relation_rank = _sorted(list(relations.numbers))
        h, r, t = np.frombuffer(numbers, dtype=np.int32).reshape(-1, 3).T
        shape = (max(len(node_names), 1), max(len(relation_names), 1), max(len(node_names), 1))
        keys = np.sort(np.ravel_multi_index((node_rank[h], relation_rank[r], node_rank[t]), shape))
        keys = keys[np.diff(keys, prepend=-1) > 0]
        return Facts(node_names, relation_names, np.stack(np.unravel_index(keys, shape), 1))

    def __len__(self) -> int:
        return len(self.triples)

    def renumbered(self, other: "Facts") -> np.ndarray:
        """The triples of `other` in this numbering, less those with a name that is unknown here."""
        nodes = {name: number for number, name in enumerate(self.nodes)}
        relations = {name: number for number, name in enumerate(self.relations)}
        node = np.array([nodes.get(name, -1) for name in other.nodes], dtype=np.int64)
        relation = np.array([relations.get(name, -1) for name in other.relations], dtype=np.int64)
        h, r, t = other.triples.T
        triples = np.stack((node[h], relation[r], node[t]), 1)
        return triples[(triples >= 0).all(1)]

    def without(self, other: "Facts") -> np.ndarray:
        """The triples that `other` lacks."""
        known = self.renumbered(other)
        if not len(known):
            return self.triples
        shape = (len(self.nodes), len(self.relations), len(self.nodes))
        mine, theirs = (np.ravel_multi_index(tuple(triples.T), shape) for triples in (self.triples, known))
        return self.triples[~np.isin(mine, theirs, assume_unique=True)]


def _sorted(names: list[str]) -> tuple[list[str], np.ndarray]:
    order = sorted(range(len(names)), key=names.__getitem__)
    return [names[number] for number in order], np.argsort(np.array(order, dtype=np.int64))
