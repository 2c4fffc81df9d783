"""The attention block of the word and sentence layers (equations 2 and 3), over groups laid end to end."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F


class GroupAttention(nn.Module):
    """Multi-head self-attention inside each group, then a feed-forward layer, each with a residual connection.

    Groups are packed into rows of `longest` places, so that little is padding. A longer group is attended to in parts.
    """

    def __init__(self, dim: int, heads: int, longest: int) -> None:
        super().__init__()
        self.heads, self.longest = heads, longest
        self.attention_norm = nn.LayerNorm(dim)
        self.qkv, self.out = nn.Linear(dim, 3 * dim), nn.Linear(dim, dim)
        self.feed_forward = nn.Sequential(
            nn.LayerNorm(dim), nn.Linear(dim, 2 * dim), nn.GELU(), nn.Linear(2 * dim, dim)
        )

    def forward(self, x: Tensor, group: Tensor) -> Tensor:
        """`x` is [items, dim]; `group` is [items] and never decreases."""
        width = min(self.longest, len(x))
        place, rows = _pack(group, width)
        qkv = self.qkv(self.attention_norm(x)).float()
        packed = qkv.new_zeros(rows * width, qkv.shape[1]).index_copy(0, place, qkv)
        q, k, v = packed.view(rows, width, 3, self.heads, -1).permute(2, 0, 3, 1, 4)
        owner = group.new_full((rows * width,), -1).index_copy(0, place, group).view(rows, 1, width)
        with torch.autocast(x.device.type, enabled=False):  # on a CPU its gradient is far slower in bf16
            mixed = F.scaled_dot_product_attention(q, k, v, owner[..., None] == owner[:, :, None])
        x = x + self.out(mixed.transpose(1, 2).reshape(rows * width, -1).index_select(0, place))
        return x + self.feed_forward(x)


def _pack(group: Tensor, width: int) -> tuple[Tensor, int]:
    """Each item's place, and the number of rows. A group starts a new row if it does not fit into the rest of one."""
    sizes = group.unique_consecutive(return_counts=True)[1]
    shifts, used, items = [], 0, 0
    for size in sizes.tolist():
        if size > -used % width:
            used += -used % width
        shifts.append(used - items)
        used, items = used + size, items + size
    shift = torch.tensor(shifts, device=group.device).repeat_interleave(sizes)
    return torch.arange(len(group), device=group.device) + shift, -(-used // width)
