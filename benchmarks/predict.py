"""`predict` through each interface, on SEESAW articles, against the paper's design."""

import json
from pathlib import Path
from statistics import mean, median

import requests
import torch
from harness import command, dataset, report, scratch_server, serving, timed

import graphsvc
from graphsvc.article import Article
from graphsvc.backbone.bart import DEFAULT
from graphsvc.backbone.linear import Adapted, Rows, for_prediction
from graphsvc.hardware import device, matmul_dtype

ARTICLES, SAMPLE = 150, 15  # the peer runs on one in so many, of all lengths, before and after


def paper_design(articles: list[Article]) -> float:
    """Seconds for stock BART-base alone: each sentence with three on either side, 12 tokens generated."""
    from transformers import AutoTokenizer, BartForConditionalGeneration

    tokenizer = AutoTokenizer.from_pretrained(DEFAULT)
    model = BartForConditionalGeneration.from_pretrained(DEFAULT, dtype=matmul_dtype()).to(device()).eval()

    def run() -> None:
        for article in articles:
            sentences = [article.text[start:end] for start, end in article.given_sentences or ()]
            windows = [" ".join(sentences[max(0, at - 3) : at + 4]) for at in range(len(sentences))]
            for at in range(0, len(windows), 16):
                batch = tokenizer(windows[at : at + 16], padding=True, truncation=True, return_tensors="pt")
                model.generate(**batch.to(device()), min_new_tokens=12, max_new_tokens=12, num_beams=1)

    with torch.inference_mode():
        return timed(run)[0]


def peak_rate() -> float:
    """Operations a second of one large product, in the arithmetic that `predict` uses here."""
    layer = for_prediction(Adapted(torch.nn.Linear(768, 3072).to(device()), rank=0))
    x = layer.prepared(torch.randn(2048, 768, device=device()))
    with torch.inference_mode():
        return 2 * 2048 * 768 * 3072 / min(timed(lambda: layer(x)[0, 0].item())[0] for _ in range(30))


def operations(articles: list[Article]) -> float:
    """Of BART's linear maps, for an article on average."""
    counts = []

    def count(module: torch.nn.Module, given: tuple, y: torch.Tensor) -> None:
        if isinstance(module, Adapted):
            x = given[0].values if isinstance(given[0], Rows) else given[0]
            counts.append(2 * y.numel() * x.shape[1])

    with torch.nn.modules.module.register_module_forward_hook(count):
        graphsvc.predict(articles, save=False)
    return sum(counts) / len(articles)


def corpus(articles: list[Article], scratch: Path) -> None:
    (path := scratch / "corpus.jsonl").write_text("".join(json.dumps(row(article)) + "\n" for article in articles))
    sample = sorted(articles, key=lambda article: len(article.text))[SAMPLE // 2 :: SAMPLE]
    before = paper_design(sample)
    seconds = {
        "Python, saved": timed(graphsvc.predict, articles, collection="python")[0] / len(articles),
        "Python, not saved": timed(graphsvc.predict, articles, save=False)[0] / len(articles),
        "command line, saved, with its start": command("predict", path, "--collection", "cli")[0] / len(articles),
        "the paper's design": (peer := (before + paper_design(sample)) / 2 / len(sample)),
    }
    peak, needed = peak_rate(), operations(sample)
    rows = [
        {"case": case, "articles_a_second": 1 / s, "ratio": peer / s, "share_of_peak": needed / peak / s}
        for case, s in seconds.items()
    ]
    rows[-1]["share_of_peak"] = None
    report(
        f"{len(articles)} articles of {needed / 1e9:.0f} G operations, at a peak of {peak / 1e9:.0f} G a second", rows
    )


def single(articles: list[Article], scratch: Path) -> None:
    files = [scratch / f"{number}.json" for number in range(len(articles))]
    for file, article in zip(files, articles, strict=True):
        file.write_text(json.dumps([row(article)]), encoding="utf-8")
    times = {
        "Python, not saved": [timed(graphsvc.predict, article, save=False)[0] for article in articles],
        "Python": [timed(graphsvc.predict, article, collection="one")[0] for article in articles],
        "command line, cold": [command("predict", file, "--collection", "cold")[0] for file in files[::5]],
        "the paper's design": [paper_design([article]) for article in articles[::5]],
    }
    with serving() as (api, _):
        times["HTTP"] = [timed(requests.post, f"{api}/predict", json=row(article))[0] for article in articles]
        times["command line, with serve"] = [command("predict", file, "--collection", "served")[0] for file in files]
    report("One article, seconds", [{"case": k, "median": median(v), "mean": mean(v)} for k, v in times.items()])


def row(article: Article) -> dict[str, object]:
    return {"title": article.title, "sentences": [article.text[a:b] for a, b in article.given_sentences or ()]}


def main() -> None:
    articles = [article for article, labels in dataset("seesaw") if "train" in labels.splits][: ARTICLES + 5]
    warm_up, articles = articles[:5], articles[5:]
    with scratch_server() as (_, scratch):
        graphsvc.predict(warm_up)
        corpus(articles, scratch)
        single(sorted(articles, key=lambda article: len(article.text))[5::10], scratch)
        (long := scratch / "long.txt").write_text("\n\n".join(a.text for a in articles[:60]), encoding="utf-8")
        seconds, peak = command("predict", long)
        report("Sixty articles as one", [{"characters": long.stat().st_size, "seconds": seconds, "peak_mb": peak}])


if __name__ == "__main__":
    main()
