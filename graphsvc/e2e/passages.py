"""Cut an article's graph into passages: target sentences, the tokens around them, and the nodes mentioned there."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch_geometric.data import HeteroData

from graphsvc.backbone.layout import OTHER, Layout
from graphsvc.document import Document
from graphsvc.hardware import device
from graphsvc.loaders.documents import ENTITY_TYPES

PHRASE = ENTITY_TYPES.index("phrase")
PREDICATE, GLOBAL, KNOWLEDGE = range(len(ENTITY_TYPES), len(ENTITY_TYPES) + 3)
NODE_TYPES = KNOWLEDGE + 1
FAR = 5  # distances between sentences are counted up to this


@dataclass(frozen=True)
class Passage:
    """Nodes are numbered entities first, then predicates, one global node for each target sentence, and knowledge.

    Spans are the entities' mentions, then the predicates, then the target sentences. A distance is the other
    sentence's number less the target's, clamped to FAR and shifted to start at 0.
    """

    sentences: list[int]  # the targets
    entities: list[int]  # the document's index of each entity node
    names: list[str]
    tokens: Tensor  # [tokens], indexes into the layout's kept tokens
    token_distance: Tensor  # [targets, tokens]
    spans: Tensor  # [spans, 2], in this passage's tokens
    span_node: Tensor  # [spans]
    span_distance: Tensor  # [targets, spans]
    mention_kind: Tensor  # [mentions]
    speaker: Tensor  # [targets], the entity node that is quoted, or -1
    prominence: Tensor  # [entities, PROMINENCE]
    node_type: Tensor  # [nodes]
    edges: Tensor  # [2, edges], one way; the graph encoder adds the reverse ones
    knowledge: Tensor  # [knowledge nodes, width]

    @property
    def global_nodes(self) -> Tensor:
        return self.span_node[-len(self.sentences) :]


def cut(
    document: Document,
    graph: HeteroData,
    layout: Layout,
    targets: Sequence[int],
    reach: int,
    *,
    wiki: bool,
    only: Collection[int] | None = None,
) -> Passage:
    """The passage for `targets`, with `reach` sentences on either side. `only` limits the entity nodes."""
    low, high = max(0, targets[0] - reach), targets[-1] + reach
    target = torch.tensor(targets)

    def inside(sentence: Tensor) -> Tensor:
        return (sentence >= low) & (sentence <= high)

    def distance(sentence: Tensor) -> Tensor:
        apart = (sentence[None] - target[:, None]).clamp(-FAR, FAR)
        return torch.where(sentence == OTHER, 0, apart) + FAR

    tokens = (inside(layout.sentence) | (layout.sentence == OTHER)).nonzero()[:, 0]
    mention, predicate = graph["mention"], graph["predicate"]
    mentioned = inside(mention.sentence)
    if only is not None:
        mentioned &= torch.isin(mention.entity, torch.tensor(list(only), dtype=torch.long))
    entities, mention_node = mention.entity[mentioned].unique(return_inverse=True)
    predicates = inside(predicate.sentence).nonzero()[:, 0]
    entity_node = _numbering(entities, graph["entity"].num_nodes, 0)
    predicate_node = _numbering(predicates, predicate.num_nodes, len(entities))
    global_node = torch.arange(len(targets)) + len(entities) + len(predicates)

    described = entity_node[graph["knowledge", "describes", "entity"].edge_index[1]]
    has_knowledge = (described >= 0) & wiki
    knowledge_node = torch.arange(int(has_knowledge.sum())) + global_node[-1] + 1

    whole = torch.tensor([(document.sentences[n].start, document.sentences[n].end) for n in targets])
    spans = layout.token_spans(torch.cat((mention.span[mentioned], predicate.span[predicates], whole)))
    first = torch.searchsorted(tokens, spans[:, 0].contiguous()).clamp(max=len(tokens) - 1)
    span_distance = distance(torch.cat((mention.sentence[mentioned], predicate.sentence[predicates], target)))

    # Alone, a target's global node joins every entity, as in the paper. Among many, it joins those of its sentence.
    joined = (span_distance[:, : len(mention_node)] == FAR) | (len(targets) == 1)
    row, column = joined.nonzero().T
    subject, its = graph["entity", "subject_of", "predicate"].edge_index
    patient, of = graph["entity", "object_of", "predicate"].edge_index
    edges = torch.stack(
        (
            torch.cat((entity_node[subject], predicate_node[of], global_node[row], knowledge_node)),
            torch.cat((predicate_node[its], entity_node[patient], mention_node[column], described[has_knowledge])),
        )
    )
    speakers = [document.sentences[number].speaker for number in targets]
    counts = torch.tensor([len(predicates), len(targets), len(knowledge_node)])
    tensors = {
        "tokens": tokens,
        "token_distance": distance(layout.sentence[tokens]),
        "spans": torch.stack((first, first + spans[:, 1] - spans[:, 0]), 1),
        "span_node": torch.cat((mention_node, predicate_node[predicates], global_node)),
        "span_distance": span_distance,
        "mention_kind": mention.kind[mentioned],
        "speaker": torch.tensor([-1 if speaker is None else int(entity_node[speaker]) for speaker in speakers]),
        "prominence": graph["entity"].prominence[entities],
        "node_type": torch.cat(
            (graph["entity"].type[entities], torch.tensor([PREDICATE, GLOBAL, KNOWLEDGE]).repeat_interleave(counts))
        ),
        "edges": edges[:, (edges >= 0).all(0)],
        "knowledge": graph["knowledge"].x[has_knowledge],
    }
    names = [document.entities[index].name for index in entities.tolist()]
    return Passage(list(targets), entities.tolist(), names, **{key: x.to(device()) for key, x in tensors.items()})


def _numbering(chosen: Tensor, total: int, start: int) -> Tensor:
    numbers = torch.full((total,), -1)
    numbers[chosen] = torch.arange(start, start + len(chosen))
    return numbers
