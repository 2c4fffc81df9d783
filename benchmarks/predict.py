"""`predict` through Python and the command line, on SEESAW's validation articles, against the paper's design."""

import json
from itertools import islice

import torch
from harness import command, data, report, scratch_server, timed

import graphsvc
from graphsvc.article import Article
from graphsvc.backbone.bart import DEFAULT
from graphsvc.hardware import device, matmul_dtype
from graphsvc.readers.datasets import read_seesaw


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


def main() -> None:
    seesaw = read_seesaw(data() / "seesaw" / "SEESAW.tar.xz")
    articles = list(islice((article for article, labels in seesaw if "valid" in labels.splits), 61))
    warm_up, articles = articles[0], articles[1:]
    with scratch_server() as (_, scratch):
        graphsvc.predict(warm_up)
        rates = {
            "predict, saved": len(articles) / timed(graphsvc.predict, articles)[0],
            "predict, not saved": len(articles) / timed(graphsvc.predict, articles, save=False)[0],
            "the paper's design, generation alone": len(articles[::6]) / paper_design(articles[::6]),
        }
        slowest = min(rates.values())
        report("A warm process", [{"case": k, "articles_a_second": v, "ratio": v / slowest} for k, v in rates.items()])

        (one := scratch / "one.txt").write_text(articles[0].text, encoding="utf-8")
        (many := scratch / "many.jsonl").write_text("".join(json.dumps({"text": a.text}) + "\n" for a in articles))
        (long := scratch / "long.txt").write_text("\n\n".join(a.text for a in articles), encoding="utf-8")
        runs = {
            "--help": ["--help"],
            "predict, one article": ["predict", one],
            "predict, 60 articles": ["predict", many],
            "predict, the 60 as one article": ["predict", long],
            "neighbours trump": ["neighbours", "trump"],
        }
        rows = [dict(zip(("command", "seconds", "peak_mb"), (k, *command(*v)), strict=True)) for k, v in runs.items()]
        report("The command line, with the database running", rows)


if __name__ == "__main__":
    main()
