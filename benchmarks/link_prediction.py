"""Filtered MRR on KHAN's own split, beside the paper and two counting baselines, and on a sample of YAGO."""

import random
from collections.abc import Callable
from pathlib import Path

import torch
from harness import data, report, scratch_server, timed
from torch import Tensor

import graphsvc
from graphsvc.embeddings.ranking import Ranker, both_ways
from graphsvc.facts import Facts
from graphsvc.readers.triples import read_triples

PAPER = {  # Tables 6 to 8, d = 128
    "lib": {"rotate": 0.1312, "mode": 0.1312, "hake": 0.1474},
    "con": {"rotate": 0.1079, "mode": 0.1128, "hake": 0.1311},
}


def khan_split(folder: Path) -> tuple[Facts, Tensor, Tensor]:
    """All facts, the training triples and the test triples."""
    facts = Facts.collect(triple for name in ("train.txt", "test.txt") for triple in read_triples(folder / name))
    test = Facts.collect(read_triples(folder / "test.txt"))
    return facts, torch.from_numpy(facts.without(test)), torch.from_numpy(facts.renumbered(test))


def counting(facts: Facts, train: Tensor, linked_first: bool) -> Callable[[Tensor], Tensor]:
    """Answers by how often they answer the relation, then any relation in that direction."""
    h, r, t = both_ways(train).T
    size = len(facts.nodes)
    counts = torch.zeros(2 * len(facts.relations), size).index_put((r, t), torch.ones(len(t)), accumulate=True)
    for direction in (counts[0::2], counts[1::2]):
        direction += direction.sum(0) / (len(t) + 1)
    linked = torch.zeros(size, size, dtype=torch.bool).index_put((h, t), torch.tensor(linked_first))
    return lambda questions: counts[questions[:, 1]].double() + len(t) * linked[questions[:, 0]]


def main() -> None:
    with scratch_server() as (_, scratch):
        for name, paper in PAPER.items():
            folder, rows = data() / f"kg-{name}", []
            facts, train, test = khan_split(folder)
            ranker = Ranker(torch.cat((train, test)), len(facts.nodes))
            for label, linked in (("most frequent answer", False), ("linked entities first", True)):
                found = ranker.metrics(counting(facts, train, linked), test)
                rows.append(
                    {"method": label, "mrr": found.mrr, "hits_at_10": found.hits_at_10, "paper": None, "seconds": None}
                )
            graphsvc.ingest_graph([folder / "train.txt", folder / "test.txt"], name)
            for method, published in paper.items():
                seconds, (run,) = timed(graphsvc.embed, [name], method, test=folder / "test.txt")
                rows.append(
                    {
                        "method": method,
                        "mrr": run.mrr,
                        "hits_at_10": run.hits_at_10,
                        "paper": published,
                        "seconds": seconds,
                    }
                )
            report(f"KG-{name}, d = 128", rows)

        yago, sample = data() / "yago" / "yago3-subset.tsv.gz", scratch / "held-out.tsv"
        held = random.Random(0).sample(list(read_triples(yago)), 3000)
        sample.write_text("".join("\t".join(triple) + "\n" for triple in held), encoding="utf-8")
        graphsvc.ingest_graph([yago], "yago")
        seconds, (run,) = timed(graphsvc.embed, ["yago"], test=sample)
        report(
            "The YAGO subset, 3,000 facts held out",
            [{"mrr": run.mrr, "hits_at_10": run.hits_at_10, "seconds": seconds}],
        )


if __name__ == "__main__":
    main()
