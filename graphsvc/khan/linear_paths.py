"""Two linear paths beside KHAN's attention: one over the article's wording, one over its mean word vector.

With some seventy outlets to learn from, attention alone learns their styles. Ridge regression can be held back far
more firmly, and the wording needs no encoding, so it learns from more articles.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from graphsvc.backbone.layout import TITLE
from graphsvc.khan.inputs import Words

SLOTS = 1 << 19
# The writer's own words and pairs of words, all pairs (quotations too), and the title's words. Each kind has unit
# length before it is weighted.
KINDS = (1.0, 0.7, 1.0, 0.4)
TITLE_WEIGHT = 0.5


class Wording(NamedTuple):
    slots: np.ndarray  # hashed features; a slot's remainder by 4 is its kind
    counts: np.ndarray


@cache
def _vocabulary(tokenizer: Tokenizer) -> tuple[np.ndarray, np.ndarray]:
    """For each token: one id for all of its spellings by case and spacing, and whether it is a quotation mark."""
    tokens = sorted(tokenizer.get_vocab().items(), key=lambda item: item[1])
    first: dict[str, int] = {}
    plain = [first.setdefault(text.removeprefix("Ġ").lower(), number) for text, number in tokens]
    return np.array(plain), np.array(['"' in text for text, _ in tokens])


def wording_of(words: Words, tokenizer: Tokenizer) -> Wording:
    plain, is_mark = _vocabulary(tokenizer)
    ids, sentence = words.ids.numpy(), words.sentence.numpy()
    word, mark = plain[ids], is_mark[ids]
    opens = np.r_[True, sentence[1:] != sentence[:-1]]
    marks = mark.cumsum()
    own = ((marks - np.maximum.accumulate(np.where(opens, marks - mark, 0))) % 2 == 0) & (sentence != TITLE)
    pairs, joined = (word[:-1] * 1_000_003 + word[1:] * 7919) % 131_071, ~opens[1:]
    kinds = word[own], pairs[joined & own[1:] & own[:-1]], pairs[joined], word[sentence == TITLE]
    slots, counts = np.unique(np.concatenate([4 * x + kind for kind, x in enumerate(kinds)]), return_counts=True)
    return Wording(slots.astype(np.int32), counts.astype(np.float32))


def tf_idf(wording: Wording, rarity: np.ndarray) -> np.ndarray:
    values, kind = (1 + np.log(wording.counts)) * rarity[wording.slots], wording.slots % 4
    lengths = np.sqrt(np.bincount(kind, values**2, len(KINDS))).clip(min=1e-6)
    return (values * (np.array(KINDS) / np.linalg.norm(KINDS) / lengths)[kind]).astype(np.float32)


def mean_vectors(words: Words) -> Tensor:
    """The article's and its title's. Without a title, the first sentence stands in."""
    vectors = words.unit_vectors()
    return torch.cat((vectors.mean(0), vectors[words.sentence == words.sentence[0]].mean(0)))


class LinearPaths(nn.Module):
    """logits = tf_idf W_wording + ((mean_vectors - centre) * scale) W_vectors + bias. `ridge.fit` sets the weights."""

    rarity: Tensor
    wording: Tensor
    centre: Tensor
    scale: Tensor
    vectors: Tensor
    bias: Tensor

    def __init__(self, tokenizer: Tokenizer, width: int, labels: int) -> None:
        super().__init__()
        self.tokenizer = tokenizer
        shapes = {"rarity": [SLOTS], "wording": [SLOTS, labels], "centre": [2 * width], "scale": [2 * width]}
        for name, shape in (shapes | {"vectors": [2 * width, labels], "bias": [labels]}).items():
            self.register_buffer(name, torch.zeros(shape))

    def forward(self, words: Words) -> Tensor:
        wording = wording_of(words, self.tokenizer)
        values, slots = torch.from_numpy(tf_idf(wording, self.rarity.numpy())), torch.from_numpy(wording.slots)
        standard = (mean_vectors(words) - self.centre) * self.scale
        return values @ self.wording[slots] + standard @ self.vectors + self.bias
