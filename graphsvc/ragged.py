"""Ranges of different lengths, laid end to end."""

import torch
from torch import Tensor


def spread(first: Tensor, end: Tensor) -> tuple[Tensor, Tensor]:
    """For each number in each range(first, end): which range it is in, and the number."""
    owner = torch.repeat_interleave(end - first)
    return owner, torch.arange(len(owner), device=owner.device) + (end - (end - first).cumsum(0))[owner]
