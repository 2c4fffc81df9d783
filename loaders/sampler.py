"""A neighbour sampler in plain torch. PyG's own needs compiled extensions that have no usable wheels."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch_geometric.data import GraphStore
from torch_geometric.sampler import BaseSampler, EdgeSamplerInput, NegativeSampling, NodeSamplerInput, SamplerOutput


class CappedSampler(BaseSampler):
    """Follows edges in both directions, at most `fan_out[hop]` from a node.

    A hub's neighbours are taken at even steps through its list, so the same graph always gives the same sample.
    Edges in the output point from the neighbour to the node that it was reached from, and seeds come first.
    """

    def __init__(self, store: GraphStore, fan_out: Sequence[int]) -> None:
        attr = store.get_all_edge_attrs()[0]
        heads, tails = store.get_edge_index(attr)
        self.size, self.fan_out = attr.size[0], fan_out
        pairs = torch.cat((heads * self.size + tails, tails * self.size + heads)).unique()
        self.neighbours = pairs % self.size
        self.degrees = torch.bincount(pairs // self.size, minlength=self.size)
        self.starts = self.degrees.cumsum(0) - self.degrees

    def sample_from_nodes(self, index: NodeSamplerInput, **_: object) -> SamplerOutput:
        position = torch.full((self.size,), -1)
        nodes = frontier = index.node
        position[nodes] = torch.arange(len(nodes))
        rows, cols = [], []
        for cap in self.fan_out:
            origins, reached = self._step(frontier, cap)
            frontier = reached[position[reached] < 0].unique()
            position[frontier] = torch.arange(len(nodes), len(nodes) + len(frontier))
            nodes = torch.cat((nodes, frontier))
            rows.append(position[reached])
            cols.append(position[origins])
        return SamplerOutput(nodes, torch.cat(rows), torch.cat(cols), None, metadata=(index.input_id, index.time))

    def _step(self, frontier: Tensor, cap: int) -> tuple[Tensor, Tensor]:
        counts = self.degrees[frontier].clamp(max=cap)
        owner = torch.repeat_interleave(counts)
        nth = torch.arange(len(owner)) - (counts.cumsum(0) - counts)[owner]
        origins = frontier[owner]
        return origins, self.neighbours[self.starts[origins] + nth * self.degrees[origins] // counts[owner]]

    def sample_from_edges(self, index: EdgeSamplerInput, neg_sampling: NegativeSampling | None = None) -> SamplerOutput:
        raise TypeError("CappedSampler starts from nodes. Use it with NodeLoader, not LinkLoader.")
