"""The document loader: an article's semantic graph with its knowledge, as the PyG graph that both models read."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import get_args

import torch
from torch import Tensor
from torch_geometric.data import HeteroData

from graphsvc.article import Labels
from graphsvc.document import Document, EntityType, MentionKind
from graphsvc.knowledge import Knowledge
from graphsvc.names import PARTISAN, fold
from graphsvc.store.corpus import read_documents
from graphsvc.store.database import Database

ENTITY_TYPES: tuple[str, ...] = get_args(EntityType)
MENTION_KINDS: tuple[str, ...] = get_args(MentionKind)
PROMINENCE = 3
_WORD = re.compile(r"[^\W\d_]{3,}")


def load_documents(
    database: Database, keys: Iterable[str], knowledge: Knowledge
) -> Iterator[tuple[Document, HeteroData, Labels]]:
    """Stored articles from Neo4j, through the same code as new ones."""
    for document, labels in read_documents(database, keys):
        yield document, document_graph(document, knowledge), labels


def document_graph(document: Document, knowledge: Knowledge) -> HeteroData:
    """Spans are [n, 2] character offsets.

    | nodes | attributes | edges |
    | --- | --- | --- |
    | entity | type, prominence | subject_of a predicate, object_of a predicate |
    | predicate | span, sentence | |
    | mention | span, sentence, kind, entity | |
    | knowledge | names, x: common knowledge | describes an entity |
    | term | names, lib, con: political knowledge | |
    | word | span, term | |
    """
    graph = HeteroData()
    entities, predicates = document.entities, document.predicates
    graph["entity"].type = _tensor([ENTITY_TYPES.index(entity.type) for entity in entities])
    graph["entity"].prominence = _prominence(document)
    graph["entity"].num_nodes = len(entities)

    rows = _tensor([(p.start, p.end, p.sentence) for p in predicates], 3)
    graph["predicate"].update({"span": rows[:, :2], "sentence": rows[:, 2], "num_nodes": len(rows)})
    for relation, role in (("subject_of", "subjects"), ("object_of", "objects")):
        pairs = [(entity, node) for node, predicate in enumerate(predicates) for entity in getattr(predicate, role)]
        graph["entity", relation, "predicate"].edge_index = _tensor(pairs, 2).T

    mentions = [
        (mention.start, mention.end, mention.sentence, MENTION_KINDS.index(mention.kind), node)
        for node, entity in enumerate(entities)
        for mention in entity.mentions
    ]
    rows = _tensor(mentions, 5)
    graph["mention"].update(
        {"span": rows[:, :2], "sentence": rows[:, 2], "kind": rows[:, 3], "entity": rows[:, 4], "num_nodes": len(rows)}
    )

    known = {node: entity.id for node, entity in enumerate(entities) if entity.id and knowledge.knows(entity.id)}
    graph["knowledge", "describes", "entity"].edge_index = _tensor(list(enumerate(known)), 2).T

    terms: dict[str, int] = {}
    rows = _tensor([(*span, terms.setdefault(term, len(terms))) for span, term in _words(document, knowledge)], 3)
    graph["word"].update({"span": rows[:, :2], "term": rows[:, 2], "num_nodes": len(rows)})
    common, lib, con = knowledge_rows(knowledge, list(known.values()), list(terms))
    graph["knowledge"].update({"x": common, "names": list(known.values())})
    graph["term"].update({"lib": lib, "con": con, "names": list(terms), "num_nodes": len(terms)})
    return graph


def knowledge_rows(knowledge: Knowledge, entities: Sequence[str], terms: Sequence[str]) -> list[Tensor]:
    """K^com of the entities, then K^lib and K^con of the terms."""
    rows = knowledge.common(entities), *(knowledge.partisan(side, terms) for side in PARTISAN)
    return [torch.from_numpy(each) for each in rows]


def _prominence(document: Document) -> Tensor:
    """[entities, 3]: the share of its words in the title, whether the last is there, and how early it comes."""
    title = {word.removesuffix("s") for word in fold(document.article.title or "").split()}
    rows = []
    for entity in document.entities:
        held = [word.removesuffix("s") in title for word in fold(entity.name).split()] or [False]
        rows.append((sum(held) / len(held), held[-1], 2 / (2 + entity.mentions[0].sentence) if title else 0))
    return torch.tensor(rows, dtype=torch.float32).view(-1, PROMINENCE)


def _words(document: Document, knowledge: Knowledge) -> Iterator[tuple[tuple[int, int], str]]:
    """Spans that are terms of KG-lib or KG-con. A person's whole name counts as the surname, and comes last to win."""
    for match in _WORD.finditer(document.article.text):
        word = match[0].lower()
        if word in knowledge.words or (word := word.removesuffix("s")) in knowledge.words:
            yield match.span(), word
    for entity in document.entities:
        if entity.type == "person" and (surname := entity.name.split()[-1].lower()) in knowledge.words:
            yield from (((m.start, m.end), surname) for m in entity.mentions if m.kind == "name")


def _tensor(rows: Sequence[object], width: int | None = None) -> Tensor:
    values = torch.tensor(rows, dtype=torch.long)
    return values.view(-1, width) if width else values
