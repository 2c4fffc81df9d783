"""Where tensors live and how precisely they are multiplied."""

import os
from functools import cache

import torch

# oneDNN and torch each keep a kernel for every shape seen, up to 1,024, and each article brings new ones.
for variable in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
    os.environ.setdefault(variable, "96")


@cache
def device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


@cache
def matmul_dtype() -> torch.dtype:
    """bfloat16 where the hardware has it; emulated, it is slower than float32."""
    if device().type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native else torch.float32


@cache
def weight_steps() -> int | None:
    """The largest int8 weight in prediction, or None where whole numbers are no faster.

    Without VNNI, x86 adds pairs of products in 16 bits, which only seven-bit weights cannot overflow.
    """
    has = torch.cpu.get_capabilities().get
    if device().type != "cpu" or not has("avx2") or not torch.backends.mkldnn.is_available():
        return None
    return 127 if has("avx512_vnni") or has("avx_vnni") else 63


def mixed_precision() -> torch.autocast:
    return torch.autocast(device().type, torch.bfloat16, enabled=matmul_dtype() == torch.bfloat16)
