"""The E2E model's options. `FAST` is what ships; `PAPER` and its options cover Table 2 of the paper."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal


@dataclass(frozen=True)
class E2EConfig:
    # `fast` encodes an article once and points at its nodes; `paper` encodes each sentence anew and spells names out.
    style: Literal["fast", "paper"] = "fast"
    context: int = 3  # sentences on either side that the decoder reads
    entity_list: bool = False  # `paper` only: append the entities' names to the text
    graph: bool = True
    wiki: bool = True
    attention: Literal["parallel", "sequential"] = "parallel"
    fusion: Literal["addition", "gate"] = "addition"
    salience: bool = True  # the auxiliary objective of section 4.4
    pipeline: bool = False  # weigh nodes by their predicted salience before the graph encoder
    oracle: bool = False  # give the model the gold entities; for comparison only
    backbone: str = "facebook/bart-base"
    encoder_rank: int = 32
    decoder_rank: int = 16
    graph_width: int = 256
    rivals: int = 3  # `fast` only: sources that are tried at each turn, and targets for each
    # Fitted on validation data after training; see `confidence` and `overview`.
    calibration: tuple[float, ...] | None = None
    overview: Sequence[Sequence[float]] | None = None
    threshold: float = 0.2  # the default --min-confidence
    further_threshold: float = 0.2  # the confidence of a second stance in a sentence known to hold one


FAST = E2EConfig()
PAPER = replace(FAST, style="paper", entity_list=True)


@dataclass(frozen=True)
class Schedule:
    epochs: int = 4
    learning_rate: float = 6e-4
    swap_share: float = 0.35  # of articles whose names are swapped in an epoch
    seed: int = 0
