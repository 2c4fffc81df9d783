"""BART's blocks over packed tokens, with low-rank adapters beside the frozen weights.

Nothing here changes the pretrained modules, so any number of models can share them. Tokens are never padded: a tensor
is [tokens, width], and attention is told which tokens belong together.
"""

from collections.abc import Sequence
from typing import Any, cast

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from graphsvc.backbone.linear import Adapted, Rows
from graphsvc.batching import batched_by_size
from graphsvc.hardware import matmul_dtype

DROPOUT = 0.1
CPU_TOKENS, GPU_TOKENS = 600, 16_000  # encoded at once; a CPU is fastest on what fits into its cache
FEW_KEYS = 200  # below this, making a kernel for a new shape costs more than it saves
Memory = tuple[Tensor, Tensor]  # keys and values, each [heads, tokens, width / heads]


def attend(query: Tensor, keys: Tensor, values: Tensor, bias: Tensor | None = None) -> Tensor:
    """softmax(Q K^T / sqrt(d) + bias) V, for each head."""
    if torch.is_grad_enabled() or not query.is_cpu or query.dtype != torch.bfloat16 or keys.shape[1] < FEW_KEYS:
        return F.scaled_dot_product_attention(
            query[None], keys[None], values[None], bias if bias is None else bias[None]
        )[0]
    scores = torch.bmm(query * query.shape[2] ** -0.5, keys.mT)  # twice as fast as the CPU's fused kernel in bf16
    return torch.bmm((scores if bias is None else scores.add_(bias)).softmax(2), values)


class AddNorm(nn.Module):
    """LayerNorm(x + dropout(change)), with a frozen norm."""

    def __init__(self, frozen: nn.LayerNorm) -> None:
        super().__init__()
        self.weight, self.bias = frozen.weight.data.clone(), frozen.bias.data.clone()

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
        return (
            x.unflatten(1, (self.heads, -1)).transpose(0, 1).to(matmul_dtype(), memory_format=torch.contiguous_format)
        )

    def memory(self, x: Tensor | Rows) -> Memory:
        x = self.k.prepared(x)
        return self._split(self.k(x)), self._split(self.v(x))

    def forward(self, x: Tensor, memory: Memory, bias: Tensor, prepared: Tensor | Rows | None = None) -> Tensor:
        """`bias` is added to the scores; it is [heads or 1, queries, keys]. `prepared` is `x`, if that is at hand."""
        query = self._split(self.q(x if prepared is None else prepared))
        return self._finish(x, attend(query, *memory, bias.to(matmul_dtype())))

    def within(self, x: Tensor, lengths: Sequence[int]) -> Tensor:
        """Self-attention inside each run of `lengths` tokens."""
        shared = self.q.prepared(x)
        runs = (part.split(list(lengths), 1) for part in (self._split(self.q(shared)), *self.memory(shared)))
        mixed = [attend(*run) for run in zip(*runs, strict=True)]
        return self._finish(x, torch.cat(mixed, 1) if len(mixed) > 1 else mixed[0])

    def _finish(self, x: Tensor, mixed: Tensor) -> Tensor:
        return self.norm(x, self.out(mixed.transpose(0, 1).flatten(1)))


class FeedForward(nn.Module):
    def __init__(self, frozen_layer: Any, rank: int) -> None:
        super().__init__()
        self.fc1, self.fc2 = Adapted(frozen_layer.fc1, rank), Adapted(frozen_layer.fc2, rank)
        self.norm = AddNorm(frozen_layer.final_layer_norm)

    def forward(self, x: Tensor) -> Tensor:
        return self.norm(x, self.fc2(F.gelu(self.fc1(x))))


class EncoderLayers(nn.Module):
    """A run of BART's encoder layers."""

    def __init__(self, frozen_layers: Sequence[Any], rank: int) -> None:
        super().__init__()
        self.attention = nn.ModuleList(Attention(x.self_attn, x.self_attn_layer_norm, rank) for x in frozen_layers)
        self.feed_forward = nn.ModuleList(FeedForward(layer, rank) for layer in frozen_layers)

    def forward(self, hidden: Tensor, lengths: Sequence[int]) -> Tensor:
        groups = list(batched_by_size(lengths, int, CPU_TOKENS if hidden.is_cpu else GPU_TOKENS))
        outputs = []
        for group, x in zip(groups, hidden.split([sum(group) for group in groups]), strict=True):
            for attention, feed_forward in zip(self.attention, self.feed_forward, strict=True):
                x = feed_forward(cast(Attention, attention).within(x, group))
            outputs.append(x.to(hidden.dtype))
        return torch.cat(outputs)
