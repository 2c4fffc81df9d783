"""The graph encoder (section 4.2), with wiki nodes (4.5) and node salience (4.4)."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch_geometric.nn import GATConv
from torch_geometric.utils import scatter, to_undirected

from graphsvc.backbone.layers import DROPOUT
from graphsvc.e2e.config import E2EConfig
from graphsvc.e2e.passages import NODE_TYPES, Passage
from graphsvc.loaders.documents import PROMINENCE
from graphsvc.ragged import spread

LAYERS, HEADS = 2, 8


@dataclass(frozen=True)
class Reading:
    """A passage as the encoders read it."""

    tokens: Tensor  # H_T, [tokens, width]
    spans: Tensor  # [spans, width], the mean of each span's tokens
    nodes: Tensor  # H_G, [nodes, width]
    salience: Tensor | None  # logits, [entity nodes]


def mlp(inputs: int, hidden: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.GELU(), nn.Dropout(DROPOUT), nn.Linear(hidden, outputs))


class GraphLayer(nn.Module):
    """Multi-head GAT, then a two-layer MLP, each with a residual connection and a norm."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.attention = GATConv(width, width // HEADS, HEADS, dropout=DROPOUT, add_self_loops=True)
        self.mlp = mlp(width, 2 * width, width)
        self.attention_norm, self.mlp_norm = nn.LayerNorm(width), nn.LayerNorm(width)

    def forward(self, x: Tensor, edges: Tensor) -> Tensor:
        x = self.attention_norm(x + self.attention(x, edges))
        return self.mlp_norm(x + self.mlp(x))


class GraphEncoder(nn.Module):
    """Nodes start as the mean of their mentions. The GAT is narrower than BART, and adds its output to that mean."""

    def __init__(self, config: E2EConfig, width: int, knowledge_width: int) -> None:
        super().__init__()
        self.config = config
        narrow = config.graph_width
        self.down, self.up = nn.Linear(width, narrow), nn.Linear(narrow, width)
        nn.init.normal_(self.up.weight, std=0.003)
        self.node_type = nn.Embedding(NODE_TYPES, narrow)
        self.frequency = nn.Linear(1, narrow)
        nn.init.normal_(self.node_type.weight, std=0.1)
        nn.init.normal_(self.frequency.weight, std=0.1)
        nn.init.zeros_(self.frequency.bias)
        self.prominence = nn.Parameter(0.2 * torch.randn(PROMINENCE, narrow))
        self.wiki = mlp(knowledge_width, narrow // 2, narrow)
        self.layers = nn.ModuleList(GraphLayer(narrow) for _ in range(LAYERS if config.graph else 0))
        self.salience = nn.Linear(narrow, 1) if config.salience or config.pipeline else None

    def forward(self, tokens: Tensor, passage: Passage) -> Reading:
        first, end = passage.spans.T
        span, covered = spread(first, end.clamp(max=len(tokens)))
        spans = scatter(tokens.float()[covered], span, dim_size=len(first), reduce="mean")
        total, entities = len(passage.node_type), len(passage.entities)
        start = scatter(spans, passage.span_node, dim_size=total, reduce="mean")
        mentions = torch.bincount(passage.span_node, minlength=total)[:, None].log1p()
        x = self.down(start) + self.node_type(passage.node_type) + self.frequency(mentions)
        x = x + F.pad(passage.prominence @ self.prominence, (0, 0, 0, total - entities))
        text_nodes = total - len(passage.knowledge)
        x = torch.cat((x[:text_nodes], x[text_nodes:] + self.wiki(passage.knowledge)))

        salience = None
        if self.salience and self.config.pipeline:
            salience = self.salience(x[:entities])[:, 0].float()
            mask = torch.cat((salience.sigmoid(), salience.new_ones(total - entities)))[:, None]
            x, start = x * mask, start * mask
        edges = to_undirected(passage.edges, num_nodes=total)
        for layer in self.layers:
            x = layer(x, edges)
        if self.salience and not self.config.pipeline:
            salience = self.salience(x[:entities])[:, 0].float()  # equation 8
        return Reading(tokens, spans, start + self.up(x), salience)
