"""Fit a model by cross-entropy over tails, stopping early on facts that are held out."""

import copy
import hashlib
import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional as F

from graphsvc.checkpoints import Checkpoint
from graphsvc.embeddings.model import DistanceModel
from graphsvc.embeddings.ranking import Ranker, RankMetrics, both_ways
from graphsvc.hardware import device, mixed_precision
from graphsvc.progress import track

log = logging.getLogger(__name__)
BATCH = 1024
LEARNING_RATE = 0.2
ALL_TAILS_UP_TO = 8192  # entities; a larger graph scores a sample of them
SAMPLED_TAILS = 1024
# Chosen on validation facts of KG-lib and KG-con. An offset is held back less the more facts its relation has.
ENTITY_PENALTY, OFFSET_PENALTY, OFFSET_RELIEF = 0.03, 4.0, 0.9
DROPOUT = 0.45  # of a query's coordinates. A large graph gets too few epochs to need it.
AVERAGINGS, PACE = 8, 0.13  # the weights that are kept move this far towards the trained ones, so often in an epoch
MOST_HELD_OUT, FEWEST_HELD_OUT = 1500, 50
PATIENCE, LEAST_GAIN = 6, 0.001
EPOCHS_ON_ALL = 3  # after the stop, so that the held-out facts are in the vectors too
QUESTIONS = 9_000_000  # bounds a large graph's run when no number of epochs is given
MOST_EPOCHS = 40


@dataclass(frozen=True)
class Recipe:
    method: str = "rotate"
    dim: int = 128
    epochs: int | None = None
    seed: int = 0


@dataclass(frozen=True)
class Fitted:
    model: DistanceModel
    epochs: int
    held_out: int
    validation: RankMetrics | None  # None if the graph is too small or sparse to hold facts out


def hold_out(triples: Tensor, seed: int) -> tuple[Tensor, Tensor]:
    """Training and validation facts. Every entity keeps a training fact."""
    triples = triples[torch.randperm(len(triples), generator=torch.Generator().manual_seed(seed))]
    size = min(MOST_HELD_OUT, len(triples) // 10)
    trained = torch.isin(triples[:size, ::2], triples[size:, ::2].unique()).all(1)
    if trained.sum() < FEWEST_HELD_OUT:
        return triples, triples[:0]
    return torch.cat((triples[size:], triples[:size][~trained])), triples[:size][trained]


def fit(
    triples: Tensor, entities: int, relations: int, recipe: Recipe, watch: Callable[[DistanceModel], None] | None = None
) -> Fitted:
    """`watch` is called after each epoch. A run that was interrupted resumes."""
    checkpoint = Checkpoint("embed", f"{recipe} {entities} {hashlib.sha256(triples.numpy().tobytes()).hexdigest()}")
    train, valid = (part.to(device()) for part in hold_out(triples, recipe.seed))
    triples = triples.to(device())
    model = DistanceModel(entities, relations, recipe.method, recipe.dim, entities > ALL_TAILS_UP_TO, recipe.seed)
    model.to(device())
    optimiser = torch.optim.Adagrad(model.parameters(), LEARNING_RATE, initial_accumulator_value=1e-3)
    ranker, average = Ranker(triples, entities), copy.deepcopy(model).requires_grad_(False).eval()
    limit = recipe.epochs or max(2, min(MOST_EPOCHS, QUESTIONS // (2 * len(triples))))
    state = checkpoint.load() or {"epoch": 0, "best": 0.0, "best_epoch": 0}
    if state["epoch"]:
        log.info("Resuming after epoch %d.", state["epoch"])
        model.load_state_dict(state["weights"])
        average.load_state_dict(state["average"])
        optimiser.load_state_dict(state["optimiser"])

    def run_epoch(facts: Tensor, number: int) -> None:
        torch.manual_seed(recipe.seed * 100_003 + number)
        for _ in _epoch(model, optimiser, both_ways(facts)):
            for kept, trained in zip(average.parameters(), model.parameters(), strict=True):
                kept.lerp_(trained.detach(), PACE if number else 1.0)
        if watch:
            watch(average)

    for epoch in track(range(state["epoch"], limit), "epochs"):
        if len(valid) and epoch - state["best_epoch"] >= PATIENCE:
            break
        run_epoch(train, epoch)
        state["epoch"] = epoch + 1
        if len(valid) and (mrr := ranker.metrics(average.score_t, valid).mrr) > state["best"] + LEAST_GAIN:
            state |= {"best": mrr, "best_epoch": epoch + 1}
        state |= {"weights": model.state_dict(), "average": average.state_dict(), "optimiser": optimiser.state_dict()}
        checkpoint.save(**state)
    validation = ranker.metrics(average.score_t, valid) if len(valid) else None
    # The held-out facts come twice, to catch up. In a large graph they are not worth whole epochs, hence the sample.
    for number in range(EPOCHS_ON_ALL if len(valid) else 0):
        run_epoch(torch.cat((valid, valid, train[torch.randperm(len(train))[: 20 * len(valid)]])), limit + number)
    checkpoint.remove()
    return Fitted(average, state["epoch"], len(valid), validation)


def _epoch(model: DistanceModel, optimiser: torch.optim.Optimizer, questions: Tensor) -> Iterator[None]:
    """Train on each question once, pausing up to `AVERAGINGS` times."""
    count = model.num_entities
    restraint = OFFSET_PENALTY * torch.bincount(questions[:, 1]).clamp(min=1) ** -OFFSET_RELIEF
    # A sampled tail's score is corrected by its chance of being in the sample, which is higher for a frequent answer.
    expected = torch.bincount(questions[:, 2], minlength=count) * BATCH / len(questions) + SAMPLED_TAILS / count
    log_chance = (-torch.expm1(-expected)).log()
    batches = questions[torch.randperm(len(questions))].split(BATCH)
    for number, batch in enumerate(batches):
        _, r, t = batch.T
        tails, answers = None, t
        if model.entities.sparse:
            drawn = torch.randint(count, (SAMPLED_TAILS,), device=t.device)
            tails, answers = torch.cat((t, drawn)).unique(return_inverse=True)
        queries = F.dropout(model.queries(batch), DROPOUT, training=tails is None)
        with mixed_precision():
            logits = model.logits(queries, tails)
        if tails is not None:
            logits = logits - log_chance[tails].to(logits.dtype)
        # The gradient of the cross-entropy, written out: autograd takes three more passes over this largest tensor.
        error = logits.detach().softmax(1)
        error[torch.arange(len(t)), answers[: len(t)]] -= 1
        penalty = ENTITY_PENALTY * model.entities(batch[:, ::2]).square().sum()
        penalty = penalty + (F.embedding(r, model.relations.offsets).square().sum(1) * restraint[r]).sum()
        optimiser.zero_grad()
        torch.autograd.backward([logits, penalty], [error, None])
        with torch.sparse.check_sparse_tensor_invariants(False):  # torch warns unless it is told either way
            optimiser.step()
        if (number + 1) * AVERAGINGS // len(batches) > number * AVERAGINGS // len(batches):
            yield
