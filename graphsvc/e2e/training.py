"""Train the E2E model on labelled articles, keeping the epoch that is best on validation data."""

import logging
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

import torch

from graphsvc.article import Stance
from graphsvc.backbone.layout import lay_out, tokenise
from graphsvc.batching import batched
from graphsvc.checkpoints import Checkpoint
from graphsvc.document import Document
from graphsvc.e2e import scoring
from graphsvc.e2e.augmentation import bundle, swap_names
from graphsvc.e2e.config import Schedule
from graphsvc.e2e.metrics import score
from graphsvc.e2e.model import E2EModel, Example
from graphsvc.hardware import mixed_precision
from graphsvc.loaders.documents import document_graph
from graphsvc.progress import track

log = logging.getLogger(__name__)
BUNDLE = 24  # single sentences in one step
PAPER_BATCH = 4  # sentences in one step of the paper's configuration
TYPICAL_SENTENCES = 28  # scales the loss, so that every sentence counts alike
EXTRA_SHARE = 0.3  # of the extra sentences in each epoch
AVERAGING = 0.997  # the weights that are kept are a moving average of the steps'


Extra = Sequence[tuple[Document, Sequence[Stance]]]


def fit(model: E2EModel, train: Sequence[Example], valid: Sequence[Example], extra: Extra, schedule: Schedule) -> float:
    """Train `model` in place and return its validation F1. `extra` holds single, partly labelled sentences."""
    identity = [
        model.config,
        schedule,
        model.knowledge.fingerprint,
        len(extra),
        [e.document.article.digest for e in train],
    ]
    checkpoint = Checkpoint("e2e", repr(identity))
    optimiser = torch.optim.AdamW(
        model.parameters(), schedule.learning_rate, (0.9, 0.98), weight_decay=0.05, fused=True
    )
    weights = model.state_dict()
    average = {name: value.clone() for name, value in weights.items()}
    state = checkpoint.load() or {"epoch": 0, "steps": 0, "best_f1": -1.0}
    if state["epoch"]:
        log.info("Resuming after epoch %d.", state["epoch"])
        model.load_state_dict(state["weights"])
        optimiser.load_state_dict(state["optimiser"])
        average = {name: value.to(weights[name].device) for name, value in state["average"].items()}
    for epoch in range(state["epoch"], schedule.epochs):
        rng = random.Random(f"{schedule.seed} {epoch}")
        torch.manual_seed(rng.getrandbits(32))
        steps = list(_steps(model, train, extra, rng))
        rng.shuffle(steps)
        model.train()
        total = 0.0
        for number, step in enumerate(track(steps, f"epoch {epoch + 1}")):
            progress = (epoch + (number + 1) / len(steps)) / schedule.epochs
            optimiser.param_groups[0]["lr"] = schedule.learning_rate * min(progress / 0.03, 1.05 - progress)
            for example in step:
                total += _learn(model, _augmented(model, example, rng.random() < schedule.swap_share, rng))
            torch.nn.utils.clip_grad_norm_(model.parameters(), 5.0)
            optimiser.step()
            optimiser.zero_grad()
            state["steps"] += 1
            pace = max(1 - AVERAGING, 9 / (state["steps"] + 8))
            torch._foreach_lerp_(list(average.values()), list(weights.values()), pace)
        state["weights"] = {name: value.clone() for name, value in weights.items()}
        model.eval().load_state_dict(average)
        f1 = score(scoring.paper_protocol(scoring.outcomes(model, valid), model.config.further_threshold)).f1
        log.info("Epoch %d: loss %.3f, validation F1 %.2f", epoch + 1, total / len(steps), f1)
        if f1 >= state["best_f1"]:
            state |= {"best_f1": f1, "best": {name: value.clone() for name, value in average.items()}}
        model.load_state_dict(state["weights"])
        checkpoint.save(**state | {"epoch": epoch + 1, "optimiser": optimiser.state_dict(), "average": average})
    model.eval().load_state_dict(state["best"])
    model.config = scoring.calibrated(model, results := scoring.outcomes(model, valid))
    checkpoint.remove()
    return score(scoring.paper_protocol(results, model.config.further_threshold)).f1


def _steps(model: E2EModel, train: Sequence[Example], extra: Extra, rng: random.Random) -> Iterator[list[Example]]:
    examples = list(train)
    for items in batched(rng.sample(list(extra), round(len(extra) * EXTRA_SHARE)), BUNDLE):
        document, gold = bundle(items)
        examples.append(Example(document, document_graph(document, model.knowledge), gold, closed=False))
    if model.config.style == "fast":
        yield from ([example] for example in examples)
        return
    single = [replace(e, targets=[n]) for e in examples for n, s in enumerate(e.document.sentences) if s.end > s.start]
    yield from batched(rng.sample(single, len(single)), PAPER_BATCH)


def _augmented(model: E2EModel, example: Example, swap: bool, rng: random.Random) -> Example:
    if model.config.style != "fast":  # spelled-out names must stay those of the text
        return example
    if swap:
        document = swap_names(example.document, rng)
        example = replace(example, document=document, graph=document_graph(document, model.knowledge))
    if not example.closed:  # a bundle: each sentence gets a window of its own
        _, pieces = tokenise(model.backbone.tokenizer, example.document)
        layout = lay_out([([], [piece]) for piece in pieces if piece.ids])
        example = replace(example, encoded=model.backbone.encode(layout))
    return example


def _learn(model: E2EModel, example: Example) -> float:
    """Add the gradient of L_stance + L_node."""
    sentences = TYPICAL_SENTENCES if model.config.style == "fast" else PAPER_BATCH
    with mixed_precision():
        loss = torch.stack(
            [nodes - stances.sum() / sentences for stances, nodes in model.log_likelihoods(example)]
        ).sum()
    loss.backward()
    return loss.item()
