"""What the two ways of generating triplets have in common."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from graphsvc.article import Polarity
from graphsvc.hardware import device
from graphsvc.ragged import spread

MOST_TRIPLETS = 4  # a sentence; 99% of SEESAW's have no more
NEGLIGIBLE = 0.03  # decoding stops where the chance of a further triplet is below this


@dataclass(frozen=True)
class Generated:
    sentence: int
    source: str
    polarity: Polarity
    target: str
    any_stance: float  # P(the sentence holds a stance)
    probability: float  # P(this triplet | it does)
    topics: int = 0  # how many of its two ends are topics
    elsewhere: tuple[bool, bool] = False, False  # whether the source, and the target, is only in other sentences


def packed(lengths: Sequence[int]) -> tuple[Tensor, Tensor]:
    """The row and the position of each step, for sequences of these lengths laid end to end."""
    counts = torch.tensor(lengths, device=device())
    return spread(torch.zeros_like(counts), counts)
