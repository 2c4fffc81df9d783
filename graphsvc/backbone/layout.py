"""How an article's tokens are laid out in encoder windows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from tokenizers import Tokenizer
from torch import Tensor

from graphsvc.document import Document

WINDOW = 448  # a window's own tokens
OVERLAP = 48  # tokens that a window repeats from the one before, as context
LONGEST_SENTENCE = 320
START, END = 0, 2  # <s> and </s> in BART's vocabulary
TITLE, OTHER = -1, -2  # in place of a sentence number


@dataclass(frozen=True)
class Piece:
    """The tokens of one sentence or other text."""

    sentence: int
    ids: list[int]
    ends: list[int]  # each token's end in the article


@dataclass(frozen=True)
class Layout:
    """Windows laid end to end. Each token of the article is kept from exactly one of them."""

    ids: Tensor  # [all]
    positions: Tensor  # [all], inside the window
    lengths: list[int]
    keep: Tensor  # [kept], indexes into all
    sentence: Tensor  # [kept]
    ends: Tensor  # [kept], never decreasing

    def token_spans(self, spans: Tensor) -> Tensor:
        """Character spans [n, 2] as spans of kept tokens, each at least one token long."""
        last = len(self.ends) - 1
        first = torch.searchsorted(self.ends, spans[:, 0].contiguous(), right=True).clamp(max=last)
        final = torch.searchsorted(self.ends, spans[:, 1].contiguous()).clamp(max=last)
        return torch.stack((first, torch.maximum(first, final) + 1), 1)


def tokenise(tokenizer: Tokenizer, document: Document) -> tuple[Piece, list[Piece]]:
    """The title and the sentences. A leading space makes a word the same token wherever it stands."""
    texts = [document.article.title or "", *map(document.text_of, document.sentences)]
    title, *encodings = (tokenizer.encode(f" {text}" if text else "", add_special_tokens=False) for text in texts)
    title_ids = title.ids[:OVERLAP]
    return Piece(TITLE, title_ids, [0] * len(title_ids)), [
        Piece(
            number,
            encoding.ids[:LONGEST_SENTENCE],
            [sentence.start + end - 1 for _, end in encoding.offsets[:LONGEST_SENTENCE]],
        )
        for number, (sentence, encoding) in enumerate(zip(document.sentences, encodings, strict=True))
    ]


def in_windows(pieces: Sequence[Piece]) -> list[tuple[list[int], list[Piece]]]:
    """Whole sentences in windows of even size, each after the last tokens of the one before."""
    total = sum(len(piece.ids) for piece in pieces)
    size = total / max(1, math.ceil(total / WINDOW))
    windows: list[tuple[list[int], list[Piece]]] = [([], [])]
    done = 0
    for piece in pieces:
        if done + len(piece.ids) / 2 > size * len(windows) and windows[-1][1]:
            windows.append(([token for own in windows[-1][1] for token in own.ids][-OVERLAP:], []))
        windows[-1][1].append(piece)
        done += len(piece.ids)
    return windows


def lay_out(windows: Sequence[tuple[list[int], Sequence[Piece]]]) -> Layout:
    """Each window is its context tokens, which are not kept, and its own pieces."""
    ids: list[int] = []
    keep: list[int] = []
    lengths, sentence, ends = [], [], []
    for context, pieces in windows:
        start = len(ids)
        ids += [START, *context]
        for piece in pieces:
            keep += range(len(ids), len(ids) + len(piece.ids))
            ids += piece.ids
            sentence += [piece.sentence] * len(piece.ids)
            ends += piece.ends
        ids.append(END)
        lengths.append(len(ids) - start)
    positions = torch.cat([torch.arange(length) for length in lengths])
    return Layout(
        torch.tensor(ids),
        positions,
        lengths,
        torch.tensor(keep),
        torch.tensor(sentence),
        torch.tensor(ends).cummax(0)[0],
    )
