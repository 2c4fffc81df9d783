"""The pre-processing layer (section 3.2): an article as sentences of words, each with its knowledge."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch_geometric.data import HeteroData

from graphsvc.backbone.layout import TITLE, Layout
from graphsvc.backbone.linear import quantised
from graphsvc.document import Document
from graphsvc.khan.boilerplate import is_furniture, outlet_marks
from graphsvc.loaders.documents import MENTION_KINDS
from graphsvc.ragged import spread

NAME = MENTION_KINDS.index("name")
TOKEN_FIELDS = ("ids", "vectors", "sentence", "entity", "term")
STEPS = 127  # word vectors are kept as bytes, each scaled to its largest value


class Words(NamedTuple):
    """An article's tokens. `entity` and `term` index the knowledge rows, and are -1 for a word with none."""

    ids: Tensor  # [tokens]
    vectors: Tensor  # [tokens, width], int8; the width is 0 for a model that learns its own
    sentence: Tensor  # [tokens], TITLE for the title
    entity: Tensor  # [tokens]
    term: Tensor  # [tokens]
    common: Tensor  # K^com, [entities, width]
    lib: Tensor  # K^lib, [terms, width]
    con: Tensor  # K^con

    def unit_vectors(self) -> Tensor:
        """`vectors`, each scaled to a root mean square of 1."""
        x = self.vectors.float()
        return x.mul_(x.shape[1] ** 0.5 / x.norm(dim=1, keepdim=True).clamp(min=1))

    def only(self, tokens: Tensor) -> "Words":
        return self._replace(**{name: getattr(self, name)[tokens] for name in TOKEN_FIELDS})


def words_of(
    document: Document,
    graph: HeteroData,
    layout: Layout,
    hidden: Tensor | None,
    is_boilerplate: Callable[[str], bool] = is_furniture,
) -> Words:
    """`hidden` is the backbone's encoding of `layout`. Boilerplate is left out, unless there is nothing else."""
    count = len(layout.keep)
    vectors = torch.zeros(count, 0, dtype=torch.int8)
    if hidden is not None:
        vectors = torch.cat([quantised(hidden[some], STEPS).values for some in layout.keep.split(4096)]).cpu()

    mention, word = graph["mention"], graph["word"]
    row = torch.full((graph["entity"].num_nodes,), -1)
    described, entity = graph["knowledge", "describes", "entity"].edge_index
    row[entity] = described
    named = mention.kind == NAME
    words = Words(
        layout.ids[layout.keep],
        vectors,
        layout.sentence,
        _painted(layout, mention.span[named], row[mention.entity[named]]),
        _painted(layout, word.span, word.term),
        graph["knowledge"].x,
        graph["term"].lib,
        graph["term"].con,
    )
    cuts = []
    for sentence in document.sentences:
        text = document.text_of(sentence)
        spans = [(0, len(text))] if text and is_boilerplate(text) else outlet_marks(text)
        cuts += [(sentence.start + start, sentence.start + end) for start, end in spans]
    wanted = _painted(layout, torch.tensor(cuts, dtype=torch.long).view(-1, 2), torch.zeros(len(cuts)).long()) < 0
    return words.only(wanted) if (wanted & (layout.sentence != TITLE)).any() else words


def _painted(layout: Layout, spans: Tensor, values: Tensor) -> Tensor:
    """For each token, the value of the last character span that covers it, or -1."""
    inside = spans[:, 0] < layout.ends[-1]  # the layout may stop short of the article's end
    values, (first, end) = values[inside], layout.token_spans(spans[inside]).T
    owner, tokens = spread(first, end)
    last = torch.full((len(layout.keep),), -1).scatter_reduce(0, tokens, owner, "amax")
    return torch.cat((values, torch.tensor([-1])))[last]


class Batch(NamedTuple):
    """Articles end to end. In `words.sentence`, sentences and titles are numbered through the whole batch."""

    words: Words
    article: Tensor  # [sentences], which article each belongs to
    number: Tensor  # [sentences], its number in the article, or TITLE
    size: int


def collate(articles: Sequence[Words], device: torch.device) -> Batch:
    parts, numbers = [], []
    sentences = entities = terms = 0
    for words in articles:
        present, sentence = words.sentence.unique_consecutive(return_inverse=True)
        entity, term = (
            torch.where(x < 0, x, x + shift) for x, shift in ((words.entity, entities), (words.term, terms))
        )
        parts.append(words._replace(sentence=sentence + sentences, entity=entity, term=term))
        numbers.append(present)
        sentences, entities, terms = sentences + len(present), entities + len(words.common), terms + len(words.lib)
    owner = torch.repeat_interleave(torch.tensor([len(present) for present in numbers]))
    joined = Words(*(torch.cat(column).to(device) for column in zip(*parts, strict=True)))
    return Batch(joined, owner.to(device), torch.cat(numbers).to(device), len(articles))
