"""A PyKEEN model that scores all tails with one matrix product."""

from typing import Any, cast

import torch
from pykeen.models import ERModel
from pykeen.nn import Representation
from pykeen.triples import KGInfo
from torch import Tensor, nn
from torch.nn import functional as F

from graphsvc.embeddings.interactions import INTERACTIONS, Distance


class Entities(Representation):
    """With `sparse` gradients, a step costs the same however many entities there are."""

    def __init__(self, count: int, dim: int, sparse: bool) -> None:
        super().__init__(max_id=count, shape=(dim,), unique=False)
        self.weight, self.sparse = nn.Parameter(0.05 * torch.randn(count, dim)), sparse

    def _plain_forward(self, indices: Tensor | None = None) -> Tensor:
        return self.weight if indices is None else F.embedding(indices, self.weight, sparse=self.sparse)


class Relations(Representation):
    """A relation is the typical one of its direction plus an offset, so a rare one has something to fall back on."""

    def __init__(self, count: int, typical: Tensor) -> None:
        super().__init__(max_id=count, shape=tuple(typical.shape), unique=False)
        self.typical = nn.Parameter(typical.repeat(2, 1))
        self.offsets = nn.Parameter(torch.zeros(count, len(typical)))

    def _plain_forward(self, indices: Tensor | None = None) -> Tensor:
        indices = torch.arange(self.max_id, device=self.offsets.device) if indices is None else indices
        return F.embedding(indices % 2, self.typical) + F.embedding(indices, self.offsets)


class DistanceModel(ERModel[Tensor, Tensor, Tensor]):
    """score(h, r, t) = interaction(h, r, t) + b_t. Heads are predicted as tails of the inverse relation.

    The bias b_t lets a popular answer be likely without lying near every query.
    """

    interaction: Distance

    def __init__(
        self, entities: int, relations: int, method: str, dim: int, sparse: bool = False, seed: int = 0
    ) -> None:
        torch.manual_seed(seed)
        interaction = INTERACTIONS[method]()
        super().__init__(
            triples_factory=KGInfo(entities, relations, create_inverse_triples=True),
            interaction=interaction,
            entity_representations=Entities(entities, dim, sparse),
            relation_representations=Relations(2 * relations, interaction.typical_relation(dim)),
            random_seed=seed,
        )
        self.popularity = nn.Parameter(torch.zeros(entities))

    @property
    def entities(self) -> Entities:
        return cast(Entities, self.entity_representations[0])

    @property
    def relations(self) -> Relations:
        return cast(Relations, self.relation_representations[0])

    def queries(self, hr_batch: Tensor) -> Tensor:
        return self.interaction.query(self.entities(hr_batch[:, 0]), self.relations(hr_batch[:, 1]))

    def logits(self, queries: Tensor, tails: Tensor | None = None) -> Tensor:
        """Scores [queries, tails], less the -|q|^2 that is the same for all tails of a query.

        What is learned is b_t - |p(t)|^2 as one number, which keeps the length of a vector out of its popularity.
        """
        points = self.interaction.point(self.entities(tails))
        return torch.addmm(self.popularity if tails is None else self.popularity[tails], 2 * queries, points.T)

    def bias(self, tails: Tensor) -> Tensor:
        return self.popularity[tails] + self.interaction.point(self.entities(tails)).square().sum(-1)

    def score_hrt(self, hrt_batch: Tensor, **options: Any) -> Tensor:
        return super().score_hrt(hrt_batch, **options) + self.bias(hrt_batch[:, 2:])

    def score_t(self, hr_batch: Tensor, *, tails: Tensor | None = None, **_: Any) -> Tensor:
        queries = self.queries(hr_batch)
        return self.logits(queries, tails) - queries.square().sum(1, keepdim=True)
