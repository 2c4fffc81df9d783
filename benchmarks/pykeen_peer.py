"""`embed`'s training and evaluation against PyKEEN's stock RotatE on KG-lib, both with 128 real numbers an entity.

`--tune` runs the grid that chose the peer's settings, on the same validation facts that `embed` stops on.
"""

import itertools
import logging
import os
import sys
import tempfile
import time
from collections.abc import Iterator
from typing import Any

import torch
from harness import data, report, timed
from link_prediction import khan_split

from graphsvc.embeddings.ranking import Ranker
from graphsvc.embeddings.training import Recipe, fit, hold_out

# isort: split
from pykeen.evaluation import RankBasedEvaluator
from pykeen.losses import CrossEntropyLoss, NSSALoss
from pykeen.models import RotatE
from pykeen.training import SLCWATrainingLoop
from pykeen.triples import CoreTriplesFactory

GRID = {"loss": ["nssa 3", "nssa 6", "cross-entropy"], "rate": [0.01, 0.03, 0.1, 0.3]}
TUNED = {"loss": "cross-entropy", "rate": 0.03}
EPOCHS, EVERY, NEGATIVES = 30, 3, 32

logging.disable(logging.WARNING)
facts, known, test = khan_split(data() / "kg-lib")
train, valid = hold_out(known, seed=0)
sizes = len(facts.nodes), len(facts.relations)


def stock(loss: str, rate: float, epochs: int) -> Iterator[tuple[float, float, RotatE]]:
    """Training seconds so far and validation MRR, every few epochs. Evaluating is not counted."""
    triples = CoreTriplesFactory.create(train, *sizes)
    objective = NSSALoss(margin=float(loss.split()[1])) if loss.startswith("nssa") else CrossEntropyLoss()
    model = RotatE(triples_factory=triples, embedding_dim=64, loss=objective, random_seed=0)
    loop = SLCWATrainingLoop(
        model=model,
        triples_factory=triples,
        optimizer=torch.optim.Adam(model.parameters(), rate),
        negative_sampler_kwargs={"num_negs_per_pos": NEGATIVES},
        automatic_memory_optimization=False,
    )
    spent = 0.0
    for epoch in range(EVERY, epochs + 1, EVERY):
        spent += timed(
            loop.train, triples, epoch, 1024, continue_training=epoch > EVERY, use_tqdm=False, pin_memory=False
        )[0]
        yield spent, validation_mrr(model), model


def validation_mrr(model: RotatE) -> float:
    """Through our ranker, which the tests hold to PyKEEN's, since the stock evaluator would take most of the run."""
    entities, relations = model.entity_representations[0]().detach(), model.relation_representations[0]().detach()
    turns = torch.stack((relations, relations.conj()), 1).flatten(0, 1)

    def scores(questions: torch.Tensor) -> torch.Tensor:
        queries = entities[questions[:, 0]] * turns[questions[:, 1]]
        return -torch.cdist(torch.view_as_real(queries).flatten(1), torch.view_as_real(entities).flatten(1))

    return Ranker(known, sizes[0]).metrics(scores, valid).mrr


def tune() -> None:
    for values in itertools.product(*GRID.values()):
        chosen: dict[str, Any] = dict(zip(GRID, values, strict=True))
        print(chosen, [(round(seconds), mrr) for seconds, mrr, _ in stock(**chosen, epochs=9)], flush=True)


def compare() -> None:
    curve = list(stock(**TUNED, epochs=EPOCHS))
    their_seconds, their_best, their_model = max(curve, key=lambda point: point[1])
    ranker, ours, excluded = Ranker(known, sizes[0]), [], 0.0

    def watch(model: Any) -> None:
        nonlocal excluded
        reached = time.perf_counter() - started - excluded
        seconds, found = timed(ranker.metrics, model.score_t, valid)
        excluded += seconds
        ours.append((reached, found.mrr))

    started = time.perf_counter()
    model = fit(known, *sizes, Recipe(), watch).model
    our_seconds = next(seconds for seconds, mrr in ours if mrr >= their_best)
    evaluator = RankBasedEvaluator()
    their_test, theirs = timed(
        evaluator.evaluate, their_model, test, 32, additional_filter_triples=[known], use_tqdm=False
    )
    our_test, found = timed(lambda: Ranker(torch.cat((known, test)), sizes[0]).metrics(model.score_t, test))
    steps = {
        f"train to validation MRR {their_best}": (their_seconds, our_seconds),
        "evaluate the test facts": (their_test, our_test),
    }
    report("Seconds", [{"step": step, "pykeen": a, "graphsvc": b, "ratio": a / b} for step, (a, b) in steps.items()])
    report("Test MRR", [{"pykeen": theirs.get_metric("mrr"), "graphsvc": found.mrr}])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["GRAPHSVC_HOME"]:
        tune() if "--tune" in sys.argv else compare()
