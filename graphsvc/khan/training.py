"""Train KHAN, keeping the epoch that is best on validation articles, and calibrate it on them."""

import logging
import zlib
from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from graphsvc.backbone.layout import TITLE
from graphsvc.batching import batched
from graphsvc.checkpoints import Checkpoint
from graphsvc.hardware import device, mixed_precision
from graphsvc.khan import ridge, splits
from graphsvc.khan.calibration import Mixture, fit_mixture
from graphsvc.khan.config import KhanConfig, Schedule
from graphsvc.khan.corpus import Corpus
from graphsvc.khan.inputs import Words, collate
from graphsvc.khan.linear_paths import Wording
from graphsvc.khan.metrics import Scores, score
from graphsvc.khan.model import Khan
from graphsvc.progress import track
from graphsvc.store.corpus import Listing

log = logging.getLogger(__name__)
Watcher = Callable[[Khan], None]  # called after each epoch
BATCH = 16
DRAWS = 4000  # articles in a default run. Much more teaches the outlets' styles, and harms unseen outlets.
VALIDATION_FOLDS = 6  # one of them is held out
SHARE_ACROSS_OUTLETS = 0.15  # the attention's; cross-validation over all of AllSides' training outlets gives 0.1 to 0.2
SENTENCES_IN_A_STEP = 12  # drawn anew each time, which is both faster and a regulariser


def probabilities_of(model: Khan, corpus: Corpus) -> np.ndarray:
    return torch.cat([model.eval().probabilities(articles) for articles in batched(corpus, BATCH)]).numpy()


def train(
    config: KhanConfig,
    corpus: Corpus,
    wordings: Mapping[Listing, Wording],
    schedule: Schedule,
    watch: Watcher | None = None,
) -> tuple[Khan, Scores]:
    """A model and its scores on the part of `corpus` that it validated on, with labels and outlets weighted equally."""
    held_out = splits.folds(corpus.listings, VALIDATION_FOLDS, schedule.seed)[0]
    torch.manual_seed(schedule.seed)
    model, valid, linear = Khan(config, corpus.knowledge), corpus.subset(held_out), None
    if model.linear:
        sample = [at for at, listing in enumerate(corpus.listings) if listing in wordings]
        unseen = np.zeros((len(corpus), len(config.labels)), np.float32)
        unseen[sample] = ridge.fit(model.linear, corpus.subset(sample), wordings, config.labels, VALIDATION_FOLDS)
        linear = torch.from_numpy(unseen[held_out])
    logits = _fit(model, corpus.subset(splits.without(len(corpus), held_out)), valid, schedule, watch)
    if model.linear and splits.has_outlets(corpus.listings):
        # A dozen outlets are too few to calibrate on, whereas the linear paths were calibrated on all.
        model.config = replace(model.config, attention_share=SHARE_ACROSS_OUTLETS, temperature=1.0, offsets=())
    gold, weights = splits.gold(valid.listings, config.labels), splits.weights(valid.listings)
    return model, score(model.mixed(logits, linear).numpy(), gold, weights)


def _fit(model: Khan, train: Corpus, valid: Corpus, schedule: Schedule, watch: Watcher | None) -> Tensor:
    """Train and calibrate the attention, and return its logits for `valid`."""
    listed = zlib.crc32("".join(f"{listing.digest}{listing.leaning}" for listing in train.listings).encode())
    checkpoint = Checkpoint("khan", repr([model.config, schedule, model.knowledge.fingerprint, listed]))
    optimiser = torch.optim.AdamW(
        model.parameters(), schedule.learning_rate, weight_decay=schedule.weight_decay, fused=True
    )
    state = checkpoint.load() or {"epoch": 0, "best_loss": float("inf")}
    if state["epoch"]:
        log.info("Resuming after epoch %d.", state["epoch"])
        model.load_state_dict(state["weights"])
        optimiser.load_state_dict(state["optimiser"])
    epochs = schedule.epochs or max(2, min(30, DRAWS // len(train)))
    for epoch in range(state["epoch"], epochs):
        torch.manual_seed(schedule.seed * 100_003 + epoch)

        def rate(done: float, epoch: int = epoch) -> float:
            progress = (epoch + done) / epochs
            return schedule.learning_rate * min(progress / 0.05, 1.02 - progress)

        run_epoch(model, optimiser, train, rate)
        loss = float(_calibrate(model, valid)[1].loss)
        log.info("Epoch %d: validation loss %.3f", epoch + 1, loss)
        if loss < state["best_loss"]:
            state |= {"best_loss": loss, "best": {name: value.clone() for name, value in model.state_dict().items()}}
        if watch:
            watch(model)
        checkpoint.save(
            **state | {"epoch": epoch + 1, "weights": model.state_dict(), "optimiser": optimiser.state_dict()}
        )
    model.load_state_dict(state["best"])
    logits, mixture = _calibrate(model, valid)
    temperature, offsets = round(1 / float(mixture.scales[0]), 4), tuple(mixture.offsets.round(4).tolist())
    model.config = replace(model.config, temperature=temperature, offsets=offsets)
    checkpoint.remove()
    return logits


def run_epoch(model: Khan, optimiser: torch.optim.Optimizer, corpus: Corpus, rate: Callable[[float], float]) -> None:
    """Draw as many articles as there are, by their weights. `rate` takes the share of the epoch that is done."""
    gold = torch.from_numpy(splits.gold(corpus.listings, model.config.labels))
    steps = torch.multinomial(torch.from_numpy(splits.weights(corpus.listings)), len(corpus), True).split(BATCH)
    model.train()
    for number, step in enumerate(track(steps, "training"), 1):
        optimiser.param_groups[0]["lr"] = rate(number / len(steps))
        batch = collate([_some_sentences(corpus[index]) for index in step.tolist()], device())
        with mixed_precision():
            logits = model(batch)
        F.cross_entropy(logits, gold[step].to(device()), label_smoothing=0.1).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()


def _some_sentences(words: Words) -> Words:
    present = words.sentence[words.sentence != TITLE].unique_consecutive()
    chosen = present[torch.randperm(len(present))[:SENTENCES_IN_A_STEP]]
    return words.only(torch.isin(words.sentence, chosen) | (words.sentence == TITLE))


def _calibrate(model: Khan, valid: Corpus) -> tuple[Tensor, Mixture]:
    logits = torch.cat([model.eval().logits(articles) for articles in batched(valid, BATCH)])
    gold = splits.gold(valid.listings, model.config.labels)
    return logits, fit_mixture(logits.numpy()[None], gold, splits.weights(valid.listings))
