"""Train KHAN, keeping the epoch that is best on validation articles, and calibrate it on them."""

import logging
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from graphsvc.backbone.layout import TITLE
from graphsvc.batching import batched
from graphsvc.checkpoints import Checkpoint
from graphsvc.hardware import device, mixed_precision
from graphsvc.khan import splits
from graphsvc.khan.config import KhanConfig, Schedule
from graphsvc.khan.corpus import Corpus
from graphsvc.khan.inputs import Words, collate
from graphsvc.khan.metrics import Scores, score
from graphsvc.khan.model import Khan
from graphsvc.knowledge import Knowledge
from graphsvc.progress import track

log = logging.getLogger(__name__)
Watcher = Callable[[Khan], None]  # called after each epoch
BATCH = 16
DRAWS = 4000  # articles in a default run. Much more teaches the outlets' styles, and harms unseen outlets.
VALIDATION_FOLDS = 6  # one of them is held out
SENTENCES_IN_A_STEP = 12  # drawn anew each time, which is both faster and a regulariser


def gold_of(model: Khan, corpus: Corpus) -> np.ndarray:
    return np.array([model.config.labels.index(listing.leaning or "") for listing in corpus.listings])


def logits_of(model: Khan, corpus: Corpus) -> Tensor:
    return torch.cat([model.eval().logits(articles) for articles in batched(corpus, BATCH)])


def train(
    config: KhanConfig, knowledge: Knowledge, corpus: Corpus, schedule: Schedule, watch: Watcher | None = None
) -> tuple[Khan, Scores]:
    """A model and its scores on the part of `corpus` that it validated on, with labels and outlets weighted equally."""
    held_out = splits.folds(corpus.listings, VALIDATION_FOLDS, schedule.seed)[0]
    torch.manual_seed(schedule.seed)
    model = Khan(config, knowledge)
    return model, _fit(
        model, corpus.subset(splits.without(len(corpus), held_out)), corpus.subset(held_out), schedule, watch
    )


def _fit(model: Khan, train: Corpus, valid: Corpus, schedule: Schedule, watch: Watcher | None) -> Scores:
    listed = [(listing.digest, listing.leaning) for listing in train.listings]
    checkpoint = Checkpoint("khan", repr([model.config, schedule, model.knowledge.fingerprint, listed]))
    optimiser = torch.optim.AdamW(
        model.parameters(), schedule.learning_rate, weight_decay=schedule.weight_decay, fused=True
    )
    state = checkpoint.load() or {"epoch": 0, "best_loss": float("inf")}
    if state["epoch"]:
        log.info("Resuming after epoch %d.", state["epoch"])
        model.load_state_dict(state["weights"])
        optimiser.load_state_dict(state["optimiser"])
    gold, chance = torch.from_numpy(gold_of(model, train)), torch.from_numpy(splits.weights(train.listings))
    epochs = schedule.epochs or max(2, min(30, DRAWS // len(train)))
    for epoch in range(state["epoch"], epochs):
        torch.manual_seed(schedule.seed * 100_003 + epoch)
        steps = torch.multinomial(chance, len(train), replacement=True).split(BATCH)
        model.train()
        for number, step in enumerate(track(steps, f"epoch {epoch + 1}")):
            progress = (epoch + (number + 1) / len(steps)) / epochs
            optimiser.param_groups[0]["lr"] = schedule.learning_rate * min(progress / 0.05, 1.02 - progress)
            batch = collate([_some_sentences(train[index]) for index in step.tolist()], device())
            with mixed_precision():
                logits = model(batch)
            F.cross_entropy(logits, gold[step].to(device()), label_smoothing=0.1).backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimiser.step()
            optimiser.zero_grad()
        _, loss, scores = _calibrate(model, valid)
        log.info("Epoch %d: validation loss %.3f, macro-F1 %.1f", epoch + 1, loss, scores.macro_f1)
        if loss < state["best_loss"]:
            state |= {"best_loss": loss, "best": {name: value.clone() for name, value in model.state_dict().items()}}
        if watch:
            watch(model)
        checkpoint.save(
            **state | {"epoch": epoch + 1, "weights": model.state_dict(), "optimiser": optimiser.state_dict()}
        )
    model.load_state_dict(state["best"])
    model.config, _, scores = _calibrate(model, valid)
    checkpoint.remove()
    return scores


def _some_sentences(words: Words) -> Words:
    present = words.sentence[words.sentence != TITLE].unique_consecutive()
    chosen = present[torch.randperm(len(present))[:SENTENCES_IN_A_STEP]]
    return words.only(torch.isin(words.sentence, chosen) | (words.sentence == TITLE))


def _calibrate(model: Khan, valid: Corpus) -> tuple[KhanConfig, float, Scores]:
    """Fit a temperature and an offset for each label. Both are held near neutral, for a small validation set."""
    logits, gold = logits_of(model, valid).clone(), torch.from_numpy(gold_of(model, valid))
    weights = torch.from_numpy(splits.weights(valid.listings)).float()
    values = torch.zeros(1 + logits.shape[1], requires_grad=True)
    optimiser = torch.optim.LBFGS([values], max_iter=50, line_search_fn="strong_wolfe")

    def adjusted() -> Tensor:
        return logits / values[0].exp() + values[1:]

    def loss() -> Tensor:
        optimiser.zero_grad()
        total = (F.cross_entropy(adjusted(), gold, reduction="none") @ weights + values.square().sum()) / len(gold)
        total.backward()
        return total

    optimiser.step(loss)
    log_temperature, *offsets = (round(value, 4) for value in values.tolist())
    config = replace(model.config, temperature=round(float(np.exp(log_temperature)), 4), offsets=tuple(offsets))
    return config, loss().item(), score(adjusted().detach().softmax(1).numpy(), gold.numpy(), weights.numpy())
