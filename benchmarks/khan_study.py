"""KHAN's ablation, convergence and alpha-beta grid on SemEval, without the linear paths. Draws docs/khan-study.png."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from harness import data, report, scratch_server
from matplotlib.figure import Figure

import graphsvc
from graphsvc.khan import splits, training
from graphsvc.khan.config import DEFAULT, KhanConfig, Schedule
from graphsvc.khan.corpus import Corpus, encoded_corpus
from graphsvc.khan.model import Khan
from graphsvc.model_files import shipped_knowledge
from graphsvc.training import labelled, labels_of

FOLDS, EPOCHS, WEIGHTS = 3, 6, (0.2, 0.6)
LAYERS = ("W", "WS", "WST", "All")


def run(config: KhanConfig, corpus: Corpus, curve: bool) -> tuple[float, np.ndarray]:
    """Accuracy with the epoch chosen on validation articles and, for a `curve`, after each epoch."""
    gold, right, by_epoch = splits.gold(corpus.listings, config.labels), 0, []
    for fold in splits.folds(corpus.listings, FOLDS, seed=0):

        def hits(model: Khan, fold: list[int] = fold) -> int:
            return (training.probabilities_of(model, corpus.subset(fold)).argmax(1) == gold[fold]).sum()

        watch = (lambda model: by_epoch.append(hits(model))) if curve else None
        rest = corpus.subset(splits.without(len(corpus), fold))
        right += hits(training.train(config, rest, {}, Schedule(EPOCHS), watch)[0])
    return 100 * right / len(gold), 100 * np.reshape(by_epoch, (FOLDS, -1)).sum(0) / len(gold)


def study(corpus: Corpus) -> None:
    base = replace(DEFAULT, linear=False, labels=labels_of(corpus.listings))
    layers = {name: run(replace(base, layers=name), corpus, curve=True) for name in LAYERS}
    configs = [[replace(base, alpha=alpha, beta=beta) for beta in WEIGHTS] for alpha in WEIGHTS]
    grid = np.array([[layers["All"][0] if c == base else run(c, corpus, False)[0] for c in row] for row in configs])
    report("Layers", [{"layers": name, "accuracy": float(found[0])} for name, found in layers.items()])
    report(
        "Knowledge",
        [
            {"alpha": a} | {f"beta {b}": float(x) for b, x in zip(WEIGHTS, row, strict=True)}
            for a, row in zip(WEIGHTS, grid, strict=True)
        ],
    )

    figure = Figure((12, 3.4), layout="constrained")
    bars, curves, cells = figure.subplots(1, 3)
    scores = np.array([found[0] for found in layers.values()])
    bars.errorbar(LAYERS, scores, 1.96 * np.sqrt(scores * (100 - scores) / len(corpus)), fmt="o", capsize=4)
    bars.set(title="Ablation", ylabel="accuracy, with its 95% interval")
    for name, (_, curve) in layers.items():
        curves.plot(range(1, EPOCHS + 1), curve, marker=".", label=name)
    curves.set(title="Convergence", xlabel="epoch", ylabel="accuracy on the test folds")
    curves.legend()
    cells.imshow(grid, cmap="Blues", vmin=70, vmax=100)
    for (row, column), value in np.ndenumerate(grid):
        cells.text(column, row, f"{value:.1f}", ha="center", va="center")
    ticks = {
        "xticks": range(len(WEIGHTS)),
        "yticks": range(len(WEIGHTS)),
        "xticklabels": WEIGHTS,
        "yticklabels": WEIGHTS,
    }
    cells.set(title="Weights of knowledge", xlabel="beta", ylabel="alpha", **ticks)
    figure.savefig(Path(__file__).parents[1] / "docs" / "khan-study.png", dpi=80)


if __name__ == "__main__":
    with scratch_server() as (database, _):
        graphsvc.ingest_dataset("semeval", data() / "semeval")
        with encoded_corpus(database, labelled(database, "semeval"), DEFAULT, shipped_knowledge(), True) as corpus:
            study(corpus)
