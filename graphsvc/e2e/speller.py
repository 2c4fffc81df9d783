"""Generate triplets as text, token by token, as the paper does: ` | source | target | positive` for each.

The separator stands for the paper's <ENT> and <STANCE>, since a frozen vocabulary cannot take new tokens.
"""

import math
from collections.abc import Mapping, Sequence

import torch
from torch import Tensor, nn

from graphsvc.article import Polarity
from graphsvc.backbone.bart import Backbone
from graphsvc.backbone.layout import END
from graphsvc.e2e.alignment import Aligned
from graphsvc.e2e.decoder import Decoder
from graphsvc.e2e.graph_encoder import Reading
from graphsvc.e2e.passages import Passage
from graphsvc.e2e.triplets import MOST_TRIPLETS, NEGLIGIBLE, Generated, packed
from graphsvc.hardware import matmul_dtype

SEPARATOR = " |"
WORDS: dict[str, Polarity] = {"positive": "POS", "negative": "NEG"}
LONGEST_OUTPUT = 24 * MOST_TRIPLETS


class Speller(nn.Module):
    """Works on passages of one target sentence."""

    def __init__(self, backbone: Backbone) -> None:
        super().__init__()
        self.backbone = backbone
        self.vocabulary = backbone.bart.shared.weight.data.to(matmul_dtype())

    def _ids(self, text: str) -> list[int]:
        return self.backbone.tokenizer.encode(text, add_special_tokens=False).ids

    def _embed(self, ids: Tensor) -> Tensor:
        return self.backbone.bart.decoder.embed_tokens(ids)

    def log_likelihood(
        self, decoder: Decoder, reading: Reading, passage: Passage, gold: Mapping[int, Sequence[Aligned]], closed: bool
    ) -> Tensor:
        """Equation 7, negated."""
        word = {polarity: text for text, polarity in WORDS.items()}
        stances = [item.stance for item in gold.get(passage.sentences[0], ())]
        text = "".join(f"{SEPARATOR} {part}" for s in stances for part in (s.source, s.target, word[s.polarity]))
        ids = [END, *self._ids(text)[: 4 * LONGEST_OUTPUT], *([END] if closed or not stances else [])]
        rows, positions = packed([len(ids) - 1])
        sequence = torch.tensor(ids, device=rows.device)
        z = decoder(self._embed(sequence[:-1]), rows, positions, decoder.begin(reading, passage))
        return (z @ self.vocabulary.T).float().log_softmax(1).gather(1, sequence[1:, None]).sum(0)

    def generate(self, decoder: Decoder, reading: Reading, passage: Passage, at_least_one: bool) -> list[Generated]:
        state, (row, _) = decoder.begin(reading, passage), packed([1])
        ids, chances, any_stance = [END], [], 1.0
        while len(ids) <= LONGEST_OUTPUT:
            z = decoder(self._embed(row + ids[-1]), row, row + len(ids) - 1, state)
            p = (z @ self.vocabulary.T)[0].float().softmax(0)
            if len(ids) == 1:
                any_stance = max(1 - p[END].item(), 1e-6)
                if any_stance < NEGLIGIBLE and not at_least_one:
                    return []
                p[END] = 0
                p /= p.sum()
            if (token := int(p.argmax())) == END:
                break
            ids.append(token)
            chances.append(p[token].item())
        found: dict[tuple[str, str], Generated] = {}
        start = 0
        for stop in range(1, len(ids)):
            parts = self.backbone.tokenizer.decode(ids[start + 1 : stop + 1]).split(SEPARATOR)
            if len(parts) == 4 and parts[3].strip() in WORDS:
                source, target, polarity = parts[1].strip(), parts[2].strip(), WORDS[parts[3].strip()]
                probability = math.prod(chances[start:stop])
                if source and target:
                    triplet = Generated(passage.sentences[0], source, polarity, target, any_stance, probability)
                    found.setdefault((source, target), triplet)
                start = stop
        return list(found.values())
