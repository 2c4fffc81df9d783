"""The three scoring functions that KHAN compares, as PyKEEN interactions.

Each is written as a squared Euclidean distance between a query q(h, r) and a point p(t). The papers take the distance
itself, and for HAKE's phases the L1 norm; squared, every entity is scored by one matrix product.
`dim` always counts real numbers, so RotatE has dim / 2 complex ones.
"""

import math
from abc import abstractmethod

import torch
from pykeen.nn.modules import Interaction
from torch import Tensor


class Distance(Interaction[Tensor, Tensor, Tensor]):
    """score(h, r, t) = -|q(h, r) - p(t)|^2"""

    relation_shape = ("e",)

    @abstractmethod
    def query(self, h: Tensor, r: Tensor) -> Tensor: ...

    def point(self, t: Tensor) -> Tensor:
        return t

    @abstractmethod
    def typical_relation(self, dim: int) -> Tensor:
        """Where all relations start."""

    def forward(self, h: Tensor, r: Tensor, t: Tensor) -> Tensor:
        return -(self.query(h, r) - self.point(t)).square().sum(-1)


def _half_turned(size: int) -> Tensor:
    """Angles that turn half of the coordinates around. With none turned, each entity is its own best answer."""
    return math.pi * (torch.arange(size) < size / 2)


class RotatE(Distance):
    """-|h * exp(i r) - t|^2 (Sun et al., 2019). h, t: real parts, then imaginary parts; r: [dim / 2] angles."""

    def query(self, h: Tensor, r: Tensor) -> Tensor:
        (real, imaginary), cos, sin = h.chunk(2, -1), r.cos(), r.sin()
        return torch.cat((real * cos - imaginary * sin, real * sin + imaginary * cos), -1)

    def typical_relation(self, dim: int) -> Tensor:
        return _half_turned(dim // 2)


class ModE(Distance):
    """-|h * r - t|^2 (Zhang et al., 2020). h, r, t: [dim]."""

    def query(self, h: Tensor, r: Tensor) -> Tensor:
        return h * r

    def typical_relation(self, dim: int) -> Tensor:
        return _half_turned(dim).cos()


class HAKE(Distance):
    """-|h_m * r_m - t_m|^2 - |sin((h_p + r_p - t_p) / 2)|^2 (Zhang et al., 2020), with lambda = 1.

    h, r, t: moduli, then phases. Two points on a circle of radius 1/2 lie |sin(angle / 2)| apart.
    """

    def query(self, h: Tensor, r: Tensor) -> Tensor:
        (h_m, h_p), (r_m, r_p) = h.chunk(2, -1), r.chunk(2, -1)
        return self.point(torch.cat((h_m * r_m, h_p + r_p), -1))

    def point(self, t: Tensor) -> Tensor:
        modulus, phase = t.chunk(2, -1)
        return torch.cat((modulus, phase.cos() / 2, phase.sin() / 2), -1)

    def typical_relation(self, dim: int) -> Tensor:
        return torch.cat((_half_turned(dim // 2).cos(), _half_turned(dim // 2)))


INTERACTIONS: dict[str, type[Distance]] = {"rotate": RotatE, "mode": ModE, "hake": HAKE}
