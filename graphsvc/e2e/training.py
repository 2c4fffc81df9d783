"""Train the E2E model on labelled articles, keeping the epoch that is best on validation data."""

import logging
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

import torch

from graphsvc.article import Stance
from graphsvc.batching import batched
from graphsvc.checkpoints import Checkpoint
from graphsvc.document import Document
from graphsvc.e2e import scoring
from graphsvc.e2e.augmentation import bundle, swap_names
from graphsvc.e2e.config import Schedule
from graphsvc.e2e.constructions import constructions
from graphsvc.e2e.metrics import score
from graphsvc.e2e.model import E2EModel, Example
from graphsvc.hardware import mixed_precision
from graphsvc.loaders.documents import document_graph
from graphsvc.progress import track

log = logging.getLogger(__name__)
BUNDLE = 24  # single sentences in one step
PAPER_BATCH = 4  # sentences in one step of the paper's configuration
TYPICAL_SENTENCES = 28  # scales the loss, so that every sentence counts alike
EXTRA_SHARE = 0.5  # of the extra sentences in each epoch
INVENTED_SHARE = 0.08  # invented passages in each epoch, for each sentence of the articles
CACHED = 3_000_000  # characters whose encoding is kept, which takes about 1 GB
AVERAGING = 0.996  # the weights that are kept are a moving average of the steps'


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
    train, valid = _encoded(model, train), _encoded(model, valid)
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
                swap = rng.random() < schedule.swap_share
                total += _learn(model, _swapped(model, example, rng) if swap else example)
            torch.nn.utils.clip_grad_norm_(model.parameters(), 5.0)
            optimiser.step()
            optimiser.zero_grad()
            state["steps"] += 1
            pace = max(1 - AVERAGING, 9 / (state["steps"] + 8))
            torch._foreach_lerp_(list(average.values()), list(weights.values()), pace)
        state["weights"] = {name: value.clone() for name, value in weights.items()}
        model.eval().load_state_dict(average)
        f1 = _f1(model, scoring.run(model, valid))
        log.info("Epoch %d: loss %.3f, validation F1 %.2f", epoch + 1, total / len(steps), f1)
        if f1 >= state["best_f1"]:
            state |= {"best_f1": f1, "best": {name: value.clone() for name, value in average.items()}}
        model.load_state_dict(state["weights"])
        checkpoint.save(**state | {"epoch": epoch + 1, "optimiser": optimiser.state_dict(), "average": average})
    model.eval().load_state_dict(state["best"])
    model.config = scoring.calibrated(model.config, results := scoring.run(model, valid))
    checkpoint.remove()
    return _f1(model, results)


def _f1(model: E2EModel, results: Sequence[scoring.Result]) -> float:
    return score(scoring.paper_protocol(model.config, scoring.outcomes(results))).f1


def _steps(model: E2EModel, train: Sequence[Example], extra: Extra, rng: random.Random) -> Iterator[list[Example]]:
    examples = list(train)
    sampled = rng.sample(list(extra), round(len(extra) * EXTRA_SHARE))
    examples += [bundled(model, items, closed=False) for items in batched(sampled, BUNDLE)]
    if model.config.style == "fast":
        invented = constructions(round(INVENTED_SHARE * sum(len(e.document.sentences) for e in train)), rng)
        examples += [bundled(model, items, closed=True) for items in batched(invented, BUNDLE)]
        yield from ([example] for example in examples)
        return
    single = [
        replace(e, targets=[n])
        for e in examples
        for n, s in enumerate(e.document.sentences)
        if s.end > s.start and (e.targets is None or n in e.targets)
    ]
    yield from batched(rng.sample(single, len(single)), PAPER_BATCH)


def bundled(model: E2EModel, items: Extra, closed: bool) -> Example:
    document, gold = bundle(items)
    return Example(document, document_graph(document, model.knowledge), gold, closed, bundled=True)


def _encoded(model: E2EModel, examples: Sequence[Example]) -> list[Example]:
    """Keep the shared layers' work for as many articles as fit, since it is the same in every epoch."""
    sizes = accumulate(len(example.document.article.text) for example in examples)
    return [
        replace(example, encoded=model.encode(example)) if size < CACHED and model.config.style == "fast" else example
        for example, size in zip(track(examples, "encoding"), sizes, strict=True)
    ]


def _swapped(model: E2EModel, example: Example, rng: random.Random) -> Example:
    if model.config.style != "fast":  # spelled-out names must stay those of the text
        return example
    document = swap_names(example.document, rng)
    return replace(example, document=document, graph=document_graph(document, model.knowledge), encoded=None)


def _learn(model: E2EModel, example: Example) -> float:
    """Add the gradient of L_stance + L_node."""
    sentences = TYPICAL_SENTENCES if model.config.style == "fast" else PAPER_BATCH
    with mixed_precision():
        loss = torch.stack(
            [nodes - stances.sum() / sentences for stances, nodes in model.log_likelihoods(example)]
        ).sum()
    loss.backward()
    return loss.item()
