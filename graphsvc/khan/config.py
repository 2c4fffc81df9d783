"""KHAN's options. `DEFAULT` is what ships; `PAPER` and its options cover the paper's Table 5 and Figure 4."""

from dataclasses import dataclass, replace
from typing import Literal

from graphsvc.errors import InputError

Layers = Literal["W", "WS", "WST", "All"]
PER_OUTLET = 100  # training articles; more of one outlet teach its style and little else
WORDINGS_PER_OUTLET, MOST_WORDINGS = 400, 30_000  # for the wording path and the baseline, which are fitted in memory


@dataclass(frozen=True)
class KhanConfig:
    # `backbone` takes word vectors from the encoding that the E2E model needs anyway; `learned` starts from nothing.
    words: Literal["backbone", "learned"] = "backbone"
    layers: Layers = "All"  # word, sentence and title attention; `All` adds knowledge
    linear: bool = True  # the linear paths beside the attention; they need `backbone` words
    dim: int = 128
    heads: int = 4
    alpha: float = 0.2  # the weight of common knowledge in Algorithm 1
    beta: float = 0.2  # and of political knowledge
    dropout: float = 0.2
    backbone: str = "facebook/bart-base"
    # Set by training.
    labels: tuple[str, ...] = ()
    attention_share: float = 0.4  # of the logits, where there are linear paths too
    temperature: float = 1.0
    offsets: tuple[float, ...] = ()  # added to the logits, to calibrate them for balanced classes

    def __post_init__(self) -> None:
        if self.linear and self.words != "backbone":
            raise InputError("--linear needs the backbone's words, so it cannot go with --config paper.")
        if self.dim % self.heads:
            raise InputError(f"--dim is {self.dim}; it must be a multiple of the {self.heads} attention heads.")


DEFAULT = KhanConfig()
PAPER = replace(DEFAULT, words="learned", linear=False, dropout=0.3)


@dataclass(frozen=True)
class Schedule:
    epochs: int | None = None  # by default 2 for thousands of articles, and up to 30 for few
    learning_rate: float = 4e-4
    weight_decay: float = 0.05
    seed: int = 0
