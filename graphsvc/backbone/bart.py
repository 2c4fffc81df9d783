"""Load BART and run the lower encoder layers, whose output both models share."""

import logging
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import torch
from tokenizers import Tokenizer
from torch import Tensor

from graphsvc.backbone.layers import EncoderLayers
from graphsvc.backbone.layout import Layout, in_windows, lay_out, tokenise
from graphsvc.backbone.linear import for_prediction
from graphsvc.document import Document
from graphsvc.errors import DownloadError
from graphsvc.hardware import device, matmul_dtype

log = logging.getLogger(__name__)
DEFAULT = "facebook/bart-base"
FILES = ["config.json", "model.safetensors", "tokenizer.json"]


@dataclass(frozen=True)
class Encoded:
    layout: Layout
    hidden: Tensor  # [all tokens, width], after the shared layers


class Backbone:
    """The lower half of the encoder is shared and never adapted, so retraining one model cannot change the other."""

    def __init__(self, name: str) -> None:
        self.folder = _folder(name)
        self.tokenizer = Tokenizer.from_file(str(self.folder / "tokenizer.json"))
        self.bart = self.opened()
        self.width: int = self.bart.config.d_model
        self.shared_layers = len(self.bart.encoder.layers) // 2
        self.lower = for_prediction(EncoderLayers(self.opened().encoder.layers[: self.shared_layers], rank=0))

    def opened(self) -> Any:
        """BART, mapped from its file anew. What is read of it stays in memory only as long as some tensor of it."""
        from transformers import BartModel
        from transformers.utils import logging as transformers_logging

        transformers_logging.disable_progress_bar()
        return BartModel.from_pretrained(self.folder, dtype=torch.float32).requires_grad_(False).to(device())

    def embed(self, layout: Layout, extra: Tensor | float = 0.0) -> Tensor:
        encoder = self.bart.encoder
        x = encoder.embed_tokens(layout.ids.to(device()))
        x += encoder.embed_positions.weight[layout.positions + encoder.embed_positions.offset]
        x += extra
        return encoder.layernorm_embedding(x).to(matmul_dtype())

    def article_layout(self, document: Document, windows: int | None = None) -> Layout:
        """The whole article, or its first `windows`."""
        title, sentences = tokenise(self.tokenizer, document)
        return lay_out(in_windows([title, *sentences])[:windows])

    @torch.no_grad()
    def encode(self, layout: Layout) -> Encoded:
        return Encoded(layout, self.lower(self.embed(layout), layout.lengths))


@cache
def load_backbone(name: str = DEFAULT) -> Backbone:
    """`name` is a model on huggingface.co or a folder."""
    return Backbone(name)


def _folder(name: str) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if Path(name).is_dir():
        return Path(name)
    for file in FILES:
        if not isinstance(path := try_to_load_from_cache(name, file), str):
            log.info("Downloading %s of %s (first use only).", file, name)
            try:
                path = hf_hub_download(name, file)
            except Exception as error:  # the hub's errors share no other base class
                raise DownloadError(f"Could not download {name} from huggingface.co. Check the network.") from error
    return Path(str(path)).parent
