"""Knowledge injection (Algorithm 1)."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from graphsvc.khan.config import KhanConfig
from graphsvc.khan.inputs import Words
from graphsvc.knowledge import Knowledge


class KnowledgeInjection(nn.Module):
    """e_com = (1 - alpha) e + alpha K^com;  e_side = (1 - beta) e_com + beta K^side;  W* = Fuse([e_lib, e_con]) + e

    Each kind of knowledge is first mapped to the words' width, so that a graph may be embedded at any dimension.
    """

    def __init__(self, config: KhanConfig, knowledge: Knowledge) -> None:
        super().__init__()
        self.alpha, self.beta = config.alpha, config.beta
        self.common = nn.Linear(knowledge.common([]).shape[1], config.dim, bias=False)
        self.lib = nn.Linear(knowledge.partisan("lib", []).shape[1], config.dim, bias=False)
        self.con = nn.Linear(knowledge.partisan("con", []).shape[1], config.dim, bias=False)
        for linear in (self.common, self.lib, self.con):
            nn.init.normal_(linear.weight, std=0.5)  # rows of knowledge have length near 1, and words near sqrt(dim)
        self.fuse = nn.Linear(2 * config.dim, config.dim)

    def forward(self, e: Tensor, words: Words) -> Tensor:
        common = (1 - self.alpha) * e + self.alpha * _at(self.common(words.common), words.entity)
        lib = (1 - self.beta) * common + self.beta * _at(self.lib(words.lib), words.term)
        con = (1 - self.beta) * common + self.beta * _at(self.con(words.con), words.term)
        return self.fuse(torch.cat((lib, con), 1)) + e


def _at(rows: Tensor, index: Tensor) -> Tensor:
    """Zeros where the index is -1."""
    return F.pad(rows, (0, 0, 1, 0)).index_select(0, index + 1)
