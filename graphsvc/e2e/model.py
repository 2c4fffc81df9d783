"""The E2E model: BART's encoder, the graph encoder, the fused decoder, and a head that generates triplets."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch_geometric.data import HeteroData

from graphsvc.article import EntityLabel, Stance, in_order
from graphsvc.backbone.bart import Encoded, load_backbone
from graphsvc.backbone.layers import EncoderLayers
from graphsvc.backbone.layout import END, OTHER, START, Layout, Piece, lay_out, tokenise
from graphsvc.backbone.linear import for_prediction
from graphsvc.batching import batched
from graphsvc.document import Document
from graphsvc.e2e import overview
from graphsvc.e2e.alignment import Aligned
from graphsvc.e2e.confidence import confidence, described
from graphsvc.e2e.config import E2EConfig
from graphsvc.e2e.decoder import Decoder
from graphsvc.e2e.graph_encoder import GraphEncoder, Reading
from graphsvc.e2e.passages import PHRASE, Passage, cut
from graphsvc.e2e.pointer import Pointer
from graphsvc.e2e.speller import SEPARATOR, Speller
from graphsvc.e2e.triplets import Generated
from graphsvc.hardware import device, mixed_precision
from graphsvc.knowledge import Knowledge
from graphsvc.model_files import load_model, shipped_config

PASSAGE_SENTENCES = 64  # targets that are decoded together; this keeps a long article's cost linear
PASSAGE_REACH = 8  # sentences beyond a passage whose entities it may still point at
PAPER_TOKENS = 1000  # BART has 1,024 positions
SALIENT_WEIGHT = 3.0  # w in equation 9
BEFORE, TARGET, AFTER, NAMES = range(4)  # the paper's token types


@dataclass(frozen=True)
class Example:
    """An article to read. `gold` is for training and for the oracle; `encoded` is work that is done already."""

    document: Document
    graph: HeteroData
    gold: Mapping[int, Sequence[Aligned]] = field(default_factory=dict)
    closed: bool = True  # whether a sentence's gold stances are all that it holds
    targets: Sequence[int] | None = None  # the sentences to decode; all by default
    encoded: Encoded | None = None
    bundled: bool = False  # whether empty sentences part it into unrelated texts
    entities: Sequence[EntityLabel] = ()  # gold


class E2EModel(nn.Module):
    def __init__(self, config: E2EConfig, knowledge: Knowledge) -> None:
        super().__init__()
        self.config, self.knowledge, self.fingerprint = config, knowledge, "unsaved"
        self.backbone = backbone = load_backbone(config.backbone)
        fast, bart = config.style == "fast", backbone.opened()
        layers = bart.encoder.layers[backbone.shared_layers if fast else 0 :]
        self.token_type = None if fast else nn.Parameter(0.01 * torch.randn(NAMES + 1, backbone.width))
        self.encoder = EncoderLayers(layers, config.encoder_rank)
        self.graph_encoder = GraphEncoder(config, backbone.width, knowledge.common([]).shape[1])
        self.decoder = Decoder(backbone, bart.decoder.layers, config)
        self.head = Pointer(backbone.width, config.graph_width, config.rivals) if fast else Speller(backbone)
        self.to(device())

    @staticmethod
    def load(folder: Path | None = None) -> "E2EModel":
        """A model for prediction, with its adapters merged."""
        saved = load_model(folder, "e2e")
        model = E2EModel(E2EConfig(**saved.config), saved.knowledge)
        model.load_state_dict(saved.weights)
        model.fingerprint = saved.fingerprint
        return for_prediction(model)

    def log_likelihoods(self, example: Example) -> Iterator[tuple[Tensor, Tensor]]:
        """For each passage: log p(gold) of its sentences, and the node-salience loss (equation 9)."""
        for reading, passage in self._read(example):
            stances = self.head.log_likelihood(self.decoder, reading, passage, example.gold, example.closed)
            yield stances, self._salience_loss(reading, passage, example)

    @torch.inference_mode()
    def generate(self, example: Example, at_least_one: bool = False) -> list[Generated]:
        with mixed_precision():
            found = [
                triplet
                for reading, passage in self._read(example)
                for triplet in self.head.generate(self.decoder, reading, passage, at_least_one)
            ]
        return described(found, example.document)

    @torch.inference_mode()
    def compare(self, example: Example, options: Sequence[Aligned]) -> Tensor:
        """log p of each option as the first stance of the example's one target sentence."""
        with mixed_precision():
            reading, passage = next(self._read(example))
            golds = ({option.stance.sentence: [option]} for option in options)
            return torch.cat([self.head.log_likelihood(self.decoder, reading, passage, g, False) for g in golds]).cpu()

    def stances(self, generated: Sequence[Generated], threshold: float | None = None) -> list[Stance]:
        """The triplets whose calibrated confidence reaches the threshold, in the order of the text."""
        least, weights = self.config.threshold if threshold is None else threshold, self.config.calibration
        stances = (Stance(g.sentence, g.source, g.polarity, g.target, confidence(weights, g)) for g in generated)
        return in_order(stance for stance in stances if stance.confidence >= least)

    @cached_property
    def overview_weights(self) -> overview.Weights:
        """A model whose data rated no entities borrows the shipped one's, which need only its triplets."""
        return self.config.overview or shipped_config("e2e")["overview"]

    def views(self, example: Example, generated: Sequence[Generated]) -> list[EntityLabel]:
        features = overview.features(example.document, example.graph, generated)
        return overview.overview(self.overview_weights, example.document, features)

    def encode(self, example: Example) -> Encoded:
        """The shared layers' work, which training cannot change."""
        if example.encoded:
            return example.encoded
        if not example.bundled:
            return self.backbone.encode(self.backbone.article_layout(example.document))
        _, pieces = tokenise(self.backbone.tokenizer, example.document)
        texts = groupby(pieces, lambda piece: bool(piece.ids))
        return self.backbone.encode(lay_out([([], list(text)) for has_words, text in texts if has_words]))

    def _read(self, example: Example) -> Iterator[tuple[Reading, Passage]]:
        document, config = example.document, self.config
        chosen = range(len(document.sentences)) if example.targets is None else example.targets
        targets = [number for number in chosen if document.sentences[number].end > document.sentences[number].start]
        wiki = config.wiki and config.graph
        if config.style == "fast":
            encoded = self.encode(example)
            tokens = self.encoder(encoded.hidden, encoded.layout.lengths)[encoded.layout.keep]
            passages = math.ceil(len(targets) / PASSAGE_SENTENCES)
            for group in batched(targets, math.ceil(len(targets) / max(1, passages))):
                only = _gold_nodes(example, group) if config.oracle else None
                passage = cut(document, example.graph, encoded.layout, group, PASSAGE_REACH, wiki=wiki, only=only)
                yield self.graph_encoder(tokens[passage.tokens], passage), passage
            return
        _, pieces = tokenise(self.backbone.tokenizer, document)
        for target in targets:
            layout, types = self._paper_layout(example, pieces, target)
            assert self.token_type is not None
            hidden = self.encoder(self.backbone.embed(layout, self.token_type[types]), layout.lengths)
            only = _gold_nodes(example, [target]) if config.oracle else None
            passage = cut(document, example.graph, layout, [target], config.context, wiki=wiki, only=only)
            yield self.graph_encoder(hidden[layout.keep][passage.tokens], passage), passage

    def _paper_layout(self, example: Example, pieces: list[Piece], target: int) -> tuple[Layout, Tensor]:
        """`<s> before <s> target </s> after </s> names` (appendix B.2), and each token's type."""
        tokenizer, reach = self.backbone.tokenizer, self.config.context
        before, after = pieces[max(0, target - reach) : target], pieces[target + 1 : target + 1 + reach]
        if self.config.oracle:
            stances = [item.stance for item in example.gold.get(target, ())]
            names = sorted({name for stance in stances for name in (stance.source, stance.target)})
        else:
            names = [entity.name for entity in example.document.entities if entity.is_named]
        listed = "".join(f"{SEPARATOR} {name}" for name in names[:100]) if self.config.entity_list else ""
        opening, closing = (Piece(OTHER, [mark], [0]) for mark in (START, END))
        share = (PAPER_TOKENS * 3 // 4 - len(pieces[target].ids)) // max(1, 2 * reach)
        before, after = ([replace(p, ids=p.ids[:share], ends=p.ends[:share]) for p in side] for side in (before, after))
        ids = tokenizer.encode(listed, add_special_tokens=False).ids[: PAPER_TOKENS // 4]
        parts = [before, [opening, pieces[target], closing], [*after, closing], [Piece(OTHER, ids, [0] * len(ids))]]
        types = [kind for kind, part in enumerate(parts) for piece in part for _ in piece.ids]
        layout = lay_out([([], [piece for part in parts for piece in part])])
        return layout, torch.tensor([BEFORE, *types, NAMES], device=device())

    def _salience_loss(self, reading: Reading, passage: Passage, example: Example) -> Tensor:
        candidates = passage.node_type[: len(passage.entities)] != PHRASE
        if reading.salience is None or not example.closed or not candidates.any():
            return reading.nodes.new_zeros(())
        salient = _gold_nodes(example, passage.sentences)
        wanted = reading.salience.new_tensor([entity in salient for entity in passage.entities])
        weight = wanted.new_tensor(SALIENT_WEIGHT)
        return F.binary_cross_entropy_with_logits(reading.salience[candidates], wanted[candidates], pos_weight=weight)


def _gold_nodes(example: Example, sentences: Sequence[int]) -> set[int]:
    ends = (end for number in sentences for item in example.gold.get(number, ()) for end in (item.source, item.target))
    return {end for end in ends if end is not None}
