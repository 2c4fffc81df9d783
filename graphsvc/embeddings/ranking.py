"""Filtered link-prediction ranks in both directions, as PyKEEN's evaluator defines them."""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor

from graphsvc.ragged import spread

SCORES_AT_ONCE = 1 << 21  # small enough to stay in the processor's cache


@dataclass(frozen=True)
class RankMetrics:
    mr: float
    mrr: float
    hits_at_1: float
    hits_at_3: float
    hits_at_10: float


def both_ways(triples: Tensor) -> Tensor:
    """Each fact as two questions about a tail. As in PyKEEN, relation r becomes 2r and its inverse 2r + 1."""
    h, r, t = triples.T
    return torch.cat((torch.stack((h, 2 * r, t), 1), torch.stack((t, 2 * r + 1, h), 1)))


class Ranker:
    """Ranks answers, passing over the other answers among the `known` facts."""

    def __init__(self, known: Tensor, entities: int) -> None:
        questions = both_ways(known)
        self.entities = entities
        self.keys, order = self._keys(questions).sort()
        self.answers = questions[order, 2]

    def _keys(self, questions: Tensor) -> Tensor:
        return questions[:, 1] * self.entities + questions[:, 0]

    @torch.no_grad()
    def metrics(self, score_tails: Callable[[Tensor], Tensor], triples: Tensor) -> RankMetrics:
        """`score_tails` maps [n, 2] heads and relations to [n, entities]. Ties share their mean rank."""
        ranks = []
        for batch in both_ways(triples).split(max(128, SCORES_AT_ONCE // self.entities)):
            scores = score_tails(batch[:, :2])
            own = scores.gather(1, batch[:, 2:])
            keys = self._keys(batch)
            rows, positions = spread(*(torch.searchsorted(self.keys, keys, right=end) for end in (False, True)))
            scores[rows, self.answers[positions]] = -torch.inf
            # The signs add up to better - worse, so half of that plus all entities is better + tied / 2.
            ranks.append((scores.sub_(own).sign_().sum(1) + self.entities) / 2 + 1)
        rank = torch.cat(ranks).double()
        means = (rank, 1 / rank, rank <= 1, rank <= 3, rank <= 10)
        return RankMetrics(*(round(values.double().mean().item(), 4) for values in means))
