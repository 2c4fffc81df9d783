"""BART's linear maps: frozen with a low-rank adapter for training, and merged into one fast product for prediction."""

from functools import cached_property
from typing import NamedTuple, TypeVar

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from graphsvc.hardware import matmul_dtype, weight_steps

Module = TypeVar("Module", bound=nn.Module)
INPUT_STEPS = 127
_OFFSET, _NO_OFFSET = 128, torch.zeros(1, dtype=torch.long)


class Rows(NamedTuple):
    """A matrix as bytes: `values * scale`, with a scale for each row, so that no row depends on another."""

    values: Tensor
    scale: Tensor


def quantised(x: Tensor, steps: int) -> Rows:
    x = x.float()
    scale = torch.maximum(x.amax(1, keepdim=True), -x.amin(1, keepdim=True)).clamp_(min=1e-9).div_(steps)
    return Rows((x * scale.reciprocal()).round_().to(torch.int8), scale)


class Adapted(nn.Module):
    """y = x (W + B A)^T + b, with W and b frozen (Hu et al., 2022)."""

    def __init__(self, frozen: nn.Linear, rank: int) -> None:
        super().__init__()
        self.weight, self.bias = frozen.weight.data, frozen.bias.data.clone()  # neither trained nor saved
        self.down = nn.Linear(frozen.in_features, rank, bias=False) if rank else None
        self.up = nn.Parameter(torch.zeros(rank, frozen.out_features)) if rank else None
        self.packed: Rows | None = None

    @cached_property
    def _frozen(self) -> tuple[Tensor, Tensor]:
        with torch.inference_mode(False):  # training may follow
            return self.weight.to(matmul_dtype()), self.bias.to(matmul_dtype())

    def prepared(self, x: Tensor | Rows) -> Tensor | Rows:
        """`x` in the form that `forward` multiplies. Maps of one model that read the same input can share it."""
        if isinstance(x, Rows):
            return x
        if self.packed is None:
            return x.to(matmul_dtype())
        values, scale = quantised(x, INPUT_STEPS)
        return Rows(values.view(torch.uint8).bitwise_xor_(_OFFSET), scale)  # oneDNN is only fast on unsigned inputs

    def forward(self, x: Tensor | Rows) -> Tensor:
        if isinstance(x := self.prepared(x), Rows):
            assert self.packed is not None
            y = torch.ops.onednn.qlinear_pointwise.default(
                x.values, 1.0, _OFFSET, *self.packed, _NO_OFFSET, None, 1.0, 0, torch.float32, "none", [], ""
            )
            return torch.addcmul(self.bias, y, x.scale, out=y)
        y = F.linear(x, *self._frozen)
        return y if self.down is None or self.up is None else torch.addmm(y, self.down(x), self.up)

    @torch.no_grad()
    def merge(self) -> None:
        """Fold the adapter into a private copy of the weight, once training is over."""
        weight, self.weight = self.weight, torch.empty(0)  # lets go of the backbone's file
        if self.down is not None and self.up is not None:
            weight = torch.addmm(weight, self.up.T, self.down.weight)
            self.down = self.up = None
        if steps := weight_steps():
            values, scale = quantised(weight, steps)
            self.packed = Rows(torch.ops.onednn.qlinear_prepack(values, None), scale[:, 0])
        else:
            self._frozen = weight.to(matmul_dtype(), copy=True), self.bias.to(matmul_dtype())


def for_prediction(model: Module) -> Module:
    """Merge every adapter. The model can no longer be trained."""
    for module in list(model.modules()):
        if isinstance(module, Adapted):
            module.merge()
    return model.eval()
