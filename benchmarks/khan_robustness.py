"""On AllSides' media test: how often another outlet's name changes the label, and how often an article is declined."""

import random
from dataclasses import replace

from harness import dataset, report

from graphsvc.annotation.annotator import annotate
from graphsvc.article import Article
from graphsvc.khan.inputs import words_of
from graphsvc.khan.model import Khan
from graphsvc.loaders.documents import document_graph
from graphsvc.pipeline import scope
from graphsvc.progress import track

EVERY = 4  # of the test articles, one in so many is read twice
OUTLETS = ["Fox News", "CNN", "Breitbart", "The Guardian", "Reuters", "The Federalist", "Jacobin", "The Ohio Ledger"]
MARKS = [
    "{text}\n\nJane Miller is a reporter for {outlet}. Follow her on Twitter.",
    "{text}\n\n{outlet}'s Tom Reyes contributed to this report.",
    "{text}\n\nCopyright 2020 {outlet}. All rights reserved.",
    "WASHINGTON ({outlet}) — {text}",
    "{outlet}\n\n{text}",
]


def label(model: Khan, article: Article) -> int:
    document = annotate(article, syntax=False)
    encoded = model.backbone.encode(model.backbone.article_layout(document))
    words = words_of(document, document_graph(document, model.knowledge), encoded.layout, encoded.hidden)
    return int(model.probabilities([words]).argmax())


def main() -> None:
    test = [article for article, labels in dataset("allsides") if "media/test" in labels.splits]
    documents = (annotate(article, syntax=False) for article in test)
    declined = sum(not scope.is_english(d.article) or bool(scope.why_no_leaning(d)) for d in documents)
    model, rng, changed = Khan.load(), random.Random(0), 0
    for article in track(sample := test[::EVERY], "articles"):
        marked = rng.choice(MARKS).format(text=article.text, outlet=rng.choice(OUTLETS))
        changed += label(model, article) != label(model, replace(article, text=marked))
    figures = ("declined", declined, len(test)), ("label changed", changed, len(sample))
    report("Robustness", [{"what": what, "articles": n, "of": of, "percent": 100 * n / of} for what, n, of in figures])


if __name__ == "__main__":
    main()
