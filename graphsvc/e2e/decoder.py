"""BART's decoder with cross-attention to text and graph, and the fusion of the two (section 4.3).

All target sentences of a passage are decoded together. Their steps are packed into one sequence, and each step knows
its `row` (which target it belongs to). Learned biases by distance tell a row which sentence is its own.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, cast

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from graphsvc.backbone.bart import Backbone
from graphsvc.backbone.layers import Attention, FeedForward, Memory
from graphsvc.e2e.config import E2EConfig
from graphsvc.e2e.graph_encoder import Reading
from graphsvc.e2e.passages import FAR, Passage
from graphsvc.hardware import matmul_dtype

BIAS_SCALE = 10  # biases are stored smaller, so that they learn as fast as the weights do


@dataclass
class LayerState:
    text: Memory
    text_bias: Tensor  # [heads, rows, tokens]
    graph: Memory | None = None
    graph_bias: Tensor | None = None
    steps: Memory | None = None


@dataclass
class DecoderState:
    """What decoding has computed so far: it is filled in one call in training, and step by step in prediction."""

    layers: list[LayerState]
    rows: Tensor
    positions: Tensor

    def drop(self, steps: Tensor) -> None:
        """Hide these of the latest steps (a mask) from all later ones."""
        self.rows[len(self.rows) - len(steps) :][steps] = -1


class DistanceBias(nn.Module):
    def __init__(self, heads: int) -> None:
        super().__init__()
        # Some heads start out reading only their own sentence, and others its surroundings too.
        apart = torch.arange(-FAR, FAR + 1).abs().float()
        self.table = nn.Parameter(-torch.linspace(1, 5, heads)[:, None] * apart.sqrt() / BIAS_SCALE)

    def forward(self, distance: Tensor) -> Tensor:
        """`distance` is one-hot, [rows, keys, distances]."""
        return ((self.table * BIAS_SCALE) @ distance.flatten(0, 1).T).unflatten(1, distance.shape[:2])


class GatedFusion(nn.Module):
    """Equations 4 to 6, with each weight matrix a product of two narrow ones."""

    def __init__(self, width: int, rank: int) -> None:
        super().__init__()
        self.both = nn.Sequential(nn.Linear(2 * width, rank, bias=False), nn.Linear(rank, 2 * width))

    def forward(self, text: Tensor, graph: Tensor) -> Tensor:
        fused, gate = self.both(torch.cat((text, graph), 1)).chunk(2, 1)
        return gate.sigmoid() * F.gelu(fused) + (1 - gate.sigmoid()) * text


class DecoderLayer(nn.Module):
    def __init__(self, frozen: Any, config: E2EConfig) -> None:
        super().__init__()
        rank, cross = config.decoder_rank, (frozen.encoder_attn, frozen.encoder_attn_layer_norm)
        self.sequential = config.attention == "sequential"
        self.steps = Attention(frozen.self_attn, frozen.self_attn_layer_norm, rank)
        self.text = Attention(*cross, rank)
        self.text_bias = DistanceBias(self.text.heads)
        # Attention to the graph starts from BART's own cross-attention and has adapters of its own.
        self.graph = Attention(*cross, rank) if config.graph else None
        self.graph_bias = DistanceBias(self.text.heads) if config.graph else None
        self.gate = GatedFusion(frozen.embed_dim, 2 * rank) if config.graph and config.fusion == "gate" else None
        self.feed_forward = FeedForward(frozen, rank)

    def forward(self, z: Tensor, rows: Tensor, mask: Tensor, state: LayerState) -> Tensor:
        keys, values = self.steps.memory(shared := self.steps.q.prepared(z))
        if state.steps:
            keys, values = torch.cat((state.steps[0], keys), 1), torch.cat((state.steps[1], values), 1)
        state.steps = keys, values
        z = self.steps(z, state.steps, mask, shared)
        shared = self.text.q.prepared(z)
        fused = text = self.text(z, state.text, state.text_bias.index_select(1, rows), shared)  # equation 2
        if self.graph and state.graph_bias is not None:
            bias = state.graph_bias.index_select(1, rows)
            if self.sequential:
                fused = self.graph(text, state.graph, bias)
            else:
                graph = self.graph(z, state.graph, bias, shared)  # equation 3
                # Halved, because the frozen layers above expect the scale of one normed vector.
                fused = self.gate(text, graph) if self.gate else (text + graph) / 2
        return self.feed_forward(fused)


class Decoder(nn.Module):
    def __init__(self, backbone: Backbone, frozen_layers: Sequence[Any], config: E2EConfig) -> None:
        super().__init__()
        self.backbone, self.context = backbone, config.context
        self.layers = nn.ModuleList(DecoderLayer(layer, config) for layer in frozen_layers)

    def begin(self, reading: Reading, passage: Passage) -> DecoderState:
        beyond = (passage.token_distance - FAR).abs() > self.context
        hidden = torch.where(beyond, -torch.inf, 0.0).to(matmul_dtype())
        tokens, nodes = (
            F.one_hot(x, 2 * FAR + 1).to(matmul_dtype()) for x in (passage.token_distance, _node_distance(passage))
        )
        layers, states = cast(list[DecoderLayer], self.layers), []
        text, graph = map(layers[0].text.k.prepared, (reading.tokens, reading.nodes))
        for layer in layers:
            state = LayerState(layer.text.memory(text), layer.text_bias(tokens) + hidden)
            if layer.graph and layer.graph_bias:
                state.graph, state.graph_bias = layer.graph.memory(graph), layer.graph_bias(nodes)
            states.append(state)
        return DecoderState(states, passage.tokens[:0], passage.tokens[:0])

    def forward(self, inputs: Tensor, rows: Tensor, positions: Tensor, state: DecoderState) -> Tensor:
        """Take further steps: `inputs` is [steps, width], and `rows` and `positions` are [steps]."""
        state.rows, state.positions = torch.cat((state.rows, rows)), torch.cat((state.positions, positions))
        visible = (rows[:, None] == state.rows) & (positions[:, None] > state.positions)
        visible.diagonal(len(state.rows) - len(rows)).fill_(True)  # steps at one position are alternatives
        mask = torch.where(visible, 0.0, -torch.inf)[None]
        frozen = self.backbone.bart.decoder
        z = frozen.layernorm_embedding(
            inputs + frozen.embed_positions.weight[positions + frozen.embed_positions.offset]
        )
        for layer, layer_state in zip(self.layers, state.layers, strict=True):
            z = layer(z, rows, mask, layer_state)
        return z


def _node_distance(passage: Passage) -> Tensor:
    """For each target and node, the distance to its nearest mention. A knowledge node lies where its entity does."""
    rows, total = len(passage.sentences), len(passage.node_type)
    apart = passage.span_distance - FAR
    order = 2 * apart.abs() + (apart > 0)  # of two as near, the earlier wins
    nearest = order.new_zeros(rows, total)
    nearest.scatter_reduce_(1, passage.span_node.expand(rows, -1), order, "amin", include_self=False)
    knowledge, entity = passage.edges[:, passage.edges.shape[1] - len(passage.knowledge) :]
    nearest[:, knowledge] = nearest[:, entity]
    return FAR + torch.where(nearest % 2 == 1, nearest // 2, -(nearest // 2))
