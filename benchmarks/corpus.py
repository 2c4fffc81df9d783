"""`graphsvc predict` on 5,000 articles: whether time and memory stay flat, and what a far larger corpus would need."""

import json
import random
import subprocess
import time
from collections import defaultdict
from itertools import count
from pathlib import Path

import numpy as np
import psutil
from harness import ALLSIDES_L, GRAPHSVC, dataset, report, scratch_server, timed

from graphsvc.server import process
from graphsvc.store.copies import group_copies

ARTICLES, BLOCK = 5000, 500
OPENING = 2500  # characters of each article, to keep the run under half an hour


def write_corpus(path: Path) -> tuple[float, float]:
    """Openings of AllSides' training articles. Gives their mean length, and that of whole articles."""
    articles = [article for article, labels in dataset("allsides") if "media/train" in labels.splits]
    turns: defaultdict[str | None, count[int]] = defaultdict(count)  # outlets take turns
    sample = sorted(articles, key=lambda article: next(turns[article.outlet]))[:ARTICLES]
    random.Random(0).shuffle(sample)
    texts = [article.text[:OPENING].rpartition(". ")[0] or article.text[:OPENING] for article in sample]
    rows = (
        {"id": a.id, "title": a.title, "outlet": a.outlet, "text": text} for a, text in zip(sample, texts, strict=True)
    )
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return float(np.mean([len(text) for text in texts])), float(np.mean([len(a.text) for a in articles]))


def main() -> None:
    with scratch_server() as (database, scratch):
        length, whole = write_corpus(path := scratch / "corpus.jsonl")
        server, marks = psutil.Process(process.start().pid), []
        with psutil.Popen([GRAPHSVC, "predict", path, "--format", "jsonl"], stdout=subprocess.PIPE) as child:
            peak = 0
            for number, _ in enumerate(child.stdout):
                peak = max(peak, child.memory_info().rss) if number < ARTICLES - 1 else peak
                if number % BLOCK == 0 or number == ARTICLES - 1:
                    marks.append((time.perf_counter(), sum(server.cpu_times()[:2]), peak // 10**6))
                    peak = 0
        seconds, busy = np.diff(np.array(marks)[:, :2], axis=0).T / BLOCK
        rows = [
            {"articles": BLOCK * (at + 1), "seconds_each": seconds[at], "neo4j_core_seconds": busy[at], "peak_mb": mb}
            for at, (*_, mb) in enumerate(marks[1:])
        ]
        report(f"Openings of {length:.0f} characters", rows)
        copies, _ = timed(group_copies, database, "default")
        process.stop()
        stored = sum(file.stat().st_size for file in (process.folder() / "data" / "databases").rglob("*.db*"))
    scale = ALLSIDES_L * whole / length
    estimate = {
        "core_hours": seconds[1:].mean() * psutil.cpu_count() * scale / 3600,
        "neo4j_core_hours": busy[1:].mean() * scale / 3600,
        "disk_gb": stored / ARTICLES * scale / 1e9,
        "seconds_to_group_copies": copies * ALLSIDES_L / ARTICLES,
    }
    report(f"In proportion, {ALLSIDES_L:,} articles of {whole:.0f} characters", [estimate])


if __name__ == "__main__":
    main()
