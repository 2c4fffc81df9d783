"""BART's blocks over packed tokens, with low-rank adapters beside the frozen weights.

Nothing here changes the pretrained modules, so any number of models can share them. Tokens are never padded: a tensor
is [tokens, width], and attention is told which tokens belong together.
"""

from collections.abc import Sequence
from typing import Any, TypeVar, cast

import torch
from torch import Tensor, nn
from torch.nn import functional as F

DROPOUT = 0.1
Module = TypeVar("Module", bound=nn.Module)


class Adapted(nn.Module):
    """y = x (W + B A)^T + b, with W and b frozen (Hu et al., 2022)."""

    def __init__(self, frozen: nn.Linear, rank: int) -> None:
        super().__init__()
        self.weight, self.bias = frozen.weight.data, frozen.bias.data  # plain tensors: neither trained nor saved
        self.down = nn.Linear(frozen.in_features, rank, bias=False) if rank else None
        self.up = nn.Parameter(torch.zeros(rank, frozen.out_features)) if rank else None

    def forward(self, x: Tensor) -> Tensor:
        x = x.to(self.weight.dtype)
        if self.weight.is_mkldnn:
            return torch.ops.mkldnn._linear_pointwise(x, self.weight, self.bias, "none", [], "")
        y = F.linear(x, self.weight, self.bias)
        return y if self.down is None or self.up is None else torch.addmm(y, self.down(x), self.up)

    @torch.no_grad()
    def merge(self) -> None:
        """Fold the adapter into a private copy of the weight, once training is over."""
        if self.down is not None and self.up is not None:
            self.weight = torch.addmm(self.weight.float(), self.up.T, self.down.weight).to(self.weight.dtype)
            self.down = self.up = None
        if self.weight.is_cpu and self.weight.dtype == torch.bfloat16:
            # Otherwise oneDNN lays the weight out anew in every call, which is half of a decoder step.
            self.weight = torch.ops.mkldnn._reorder_linear_weight(self.weight, None)


def for_prediction(model: Module) -> Module:
    """Merge every adapter. The model can no longer be trained."""
    for module in list(model.modules()):
        if isinstance(module, Adapted):
            module.merge()
    return model.eval()


class AddNorm(nn.Module):
    """LayerNorm(x + dropout(change)), with a frozen norm."""

    def __init__(self, frozen: nn.LayerNorm) -> None:
        super().__init__()
        self.weight, self.bias = frozen.weight.data, frozen.bias.data

    def forward(self, x: Tensor, change: Tensor) -> Tensor:
        return F.layer_norm(x + F.dropout(change, DROPOUT, self.training), self.weight.shape, self.weight, self.bias)


class Attention(nn.Module):
    """Multi-head attention, then add and norm."""

    def __init__(self, frozen: Any, norm: nn.LayerNorm, rank: int) -> None:
        super().__init__()
        self.heads: int = frozen.num_heads
        self.q, self.k, self.v, self.out = (
            Adapted(linear, rank) for linear in (frozen.q_proj, frozen.k_proj, frozen.v_proj, frozen.out_proj)
        )
        self.norm = AddNorm(norm)

    def _split(self, x: Tensor) -> Tensor:
        return x.unflatten(1, (self.heads, -1)).transpose(0, 1)[None]

    def memory(self, x: Tensor) -> tuple[Tensor, Tensor]:
        """Keys and values, each [1, heads, tokens, width / heads]."""
        return self._split(self.k(x)), self._split(self.v(x))

    def forward(self, x: Tensor, memory: tuple[Tensor, Tensor], bias: Tensor) -> Tensor:
        """`bias` is added to the scores; it is [queries, keys] or [heads, queries, keys]."""
        query = self._split(self.q(x))
        return self._finish(x, F.scaled_dot_product_attention(query, *memory, bias.to(query.dtype)[None]))

    def within(self, x: Tensor, lengths: Sequence[int]) -> Tensor:
        """Self-attention inside each run of `lengths` tokens."""
        runs = (part.split(list(lengths), 2) for part in (self._split(self.q(x)), *self.memory(x)))
        mixed = [F.scaled_dot_product_attention(*run) for run in zip(*runs, strict=True)]
        return self._finish(x, torch.cat(mixed, 2) if len(mixed) > 1 else mixed[0])

    def _finish(self, x: Tensor, mixed: Tensor) -> Tensor:
        return self.norm(x, self.out(mixed[0].transpose(0, 1).flatten(1)))


class FeedForward(nn.Module):
    def __init__(self, frozen_layer: Any, rank: int) -> None:
        super().__init__()
        self.fc1, self.fc2 = Adapted(frozen_layer.fc1, rank), Adapted(frozen_layer.fc2, rank)
        self.norm = AddNorm(frozen_layer.final_layer_norm)

    def forward(self, x: Tensor) -> Tensor:
        return self.norm(x, self.fc2(F.gelu(self.fc1(x))))


class EncoderLayers(nn.Module):
    """A run of BART's encoder layers."""

    TOKENS_AT_ONCE = 1500  # bounds the memory that a long article takes

    def __init__(self, frozen_layers: Sequence[Any], rank: int) -> None:
        super().__init__()
        self.attention = nn.ModuleList(Attention(x.self_attn, x.self_attn_layer_norm, rank) for x in frozen_layers)
        self.feed_forward = nn.ModuleList(FeedForward(layer, rank) for layer in frozen_layers)

    def forward(self, hidden: Tensor, lengths: Sequence[int]) -> Tensor:
        groups: list[list[int]] = [[]]
        for length in lengths:
            if groups[-1] and sum(groups[-1]) + length > self.TOKENS_AT_ONCE:
                groups.append([])
            groups[-1].append(length)
        outputs = []
        for group, x in zip(groups, hidden.split([sum(group) for group in groups]), strict=True):
            for attention, feed_forward in zip(self.attention, self.feed_forward, strict=True):
                x = feed_forward(cast(Attention, attention).within(x, group))
            outputs.append(x)
        return torch.cat(outputs)
