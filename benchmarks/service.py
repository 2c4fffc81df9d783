"""`graphsvc serve` under 16 clients for a minute: four predict without pause, and twelve ask for neighbourhoods."""

import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import numpy as np
import requests
from harness import dataset, report, scratch_server, serving, timed

import graphsvc

SECONDS, PREDICTING, ASKING, STORED = 60, 4, 12, 60
PAUSE = 1.0  # between one client's neighbourhoods; a reader at the page asks less often


def main() -> None:
    articles = [article for article, labels in dataset("seesaw") if "test" not in labels.splits]
    with scratch_server(), serving() as (api, server):
        numbers = count()

        def predict() -> requests.Response:
            article = articles[next(numbers) % len(articles)]
            return requests.post(f"{api}/predict", json={"text": article.text, "title": article.title})

        for _ in range(STORED):
            predict()
        entities = [row["entity"] for row in graphsvc.query("search")]
        deadline, memory = time.monotonic() + SECONDS, []

        def client(number: int) -> list[tuple[float, requests.Response]]:
            answers = []
            time.sleep(PAUSE * number / (PREDICTING + ASKING))
            while time.monotonic() < deadline:
                if number < PREDICTING:
                    answers.append(timed(predict))
                    memory.append(server.memory_info().rss // 10**6)
                else:
                    entity = entities[(number + len(answers)) % len(entities)]
                    answers.append(timed(requests.get, f"{api}/neighbours", {"entity": entity}))
                    time.sleep(PAUSE)
            return answers

        with ThreadPoolExecutor(PREDICTING + ASKING) as pool:
            results = list(pool.map(client, range(PREDICTING + ASKING)))
    rows = []
    for name, own in (("predict", results[:PREDICTING]), ("neighbours", results[PREDICTING:])):
        seconds, answers = zip(*(answer for answers in own for answer in answers), strict=True)
        figures = dict(
            zip(("median s", "99% s", "slowest s"), np.percentile(seconds, [50, 99, 100]).tolist(), strict=True)
        )
        rows.append({"request": name, "count": len(seconds), "errors": sum(not x.ok for x in answers)} | figures)
    report("Under load", rows)
    half = len(memory) // 2
    report(
        "The server",
        [{"first half, MB": max(memory[:half]), "second half, MB": max(memory[half:])}],
    )


if __name__ == "__main__":
    main()
