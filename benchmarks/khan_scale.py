"""Peak memory of loading and training on a file laid out like AllSides-L, at two sizes and in proportion."""

import csv
import random

from harness import ALLSIDES_L, command, report, scratch_server

SIZES = (3000, 30_000)
LABELS = ("left", "lean left", "center", "lean right", "right")
WORDS = "Biden Trump Congress taxes borders unions climate voters said wants opposes the a new old plan bill".split()


def main() -> None:
    rng, peaks = random.Random(0), []
    with scratch_server() as (_, scratch):
        for size in SIZES:
            with (path := scratch / f"{size}.csv").open("w", encoding="utf-8", newline="") as file:
                texts = ("<SEP>".join(" ".join(rng.choices(WORDS, k=8)) for _ in range(2)) for _ in range(size))
                csv.writer(file).writerows([("text", "label"), *((text, rng.choice(LABELS)) for text in texts)])
            options = "--collection", size, "--config", "paper", "--epochs", 1, "--output", scratch / str(size)
            peaks.append((command("ingest", "dataset", size, path)[1], command("train", "khan", *options)[1]))
    reach = (ALLSIDES_L - SIZES[0]) / (SIZES[1] - SIZES[0])
    peaks.append(tuple(round(small + (large - small) * reach) for small, large in zip(*peaks, strict=True)))
    rows = zip((*SIZES, f"{ALLSIDES_L}, in proportion"), peaks, strict=True)
    report("Peak MB", [{"articles": size, "ingest": ingest, "train": train} for size, (ingest, train) in rows])


if __name__ == "__main__":
    main()
