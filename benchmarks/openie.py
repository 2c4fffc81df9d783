"""OpenIE on CaRB dev, beside OpenIE5's published output, by CaRB's measure (Bhardwaj et al., 2019).

Tune on the first half only.
"""

import re
from collections import Counter, defaultdict

import numpy as np
from harness import data

from graphsvc.annotation import openie
from graphsvc.annotation.parser import parse
from graphsvc.readers.records import make_article

Tuple = tuple[str, str, str]  # relation, subject, and the other arguments
SAYING = ("said", "told", "added", "adds", "says")


def _match(gold: Tuple, given: Tuple) -> tuple[float, float]:
    """Precision and recall by the words that each part shares. The relations must share one."""
    if not given[2] and gold[2]:
        return 0, 0
    pairs = [(Counter(a.split()), Counter(b.split())) for a, b in zip(gold, given, strict=True) if a]
    shared = [(a & b).total() for a, b in pairs]
    if not shared or not shared[0]:
        return 0, 0
    return sum(shared) / sum(b.total() for _, b in pairs), sum(shared) / sum(a.total() for a, _ in pairs)


def match(gold: Tuple, given: Tuple) -> tuple[float, float]:
    reverse = _match(gold, (given[0], given[2], given[1])) if any(word in gold[0] for word in SAYING) else (0, 0)
    return max(_match(gold, given), reverse)


def score(gold: dict[str, list[Tuple]], given: dict[str, list[Tuple]]) -> tuple[float, float, float]:
    """Recall takes each gold tuple's best match; precision pairs tuples one to one, best first."""
    precision = recall = 0.0
    for sentence, wanted in gold.items():
        if found := given.get(sentence):
            table = np.array([[match(a, b) for b in found] for a in wanted], float)
            recall += table[..., 1].max(1).sum()
            free = table[..., 0]
            for _ in range(min(free.shape)):
                row, column = np.unravel_index(free.argmax(), free.shape)
                precision += free[row, column]
                free[row], free[:, column] = -1, -1
    precision /= max(1, sum(len(given.get(sentence, ())) for sentence in gold))
    recall /= sum(map(len, gold.values()))
    return 100 * precision, 100 * recall, 200 * precision * recall / max(precision + recall, 1e-9)


def ours(sentences: list[str]) -> dict[str, list[Tuple]]:
    """CaRB's sentences are tokenised, and its words are counted between spaces, so they are put back as it has them."""
    plain = [re.sub(r" (?=[,.;:?!%)]|'s\b|n't\b)|(?<=[($]) ", "", re.sub(r"`` | ''", '"', s)) for s in sentences]
    result = {}
    for sentence, (parsed,) in zip(sentences, parse([make_article(sentences=[s]) for s in plain]), strict=True):
        own = set(sentence.split())

        def spaced(text: str, own: set[str] = own) -> str:
            return " ".join(w if w in own else re.sub(r"([,;:%()$\"]|'s\b|n't\b)", r" \1 ", w) for w in text.split())

        clauses = (clause.words() for clause in openie.extract(parsed.span))
        result[sentence] = [(spaced(relation), spaced(subject), spaced(rest)) for subject, relation, rest in clauses]
    return result


def openie5(lines: list[str], least: float) -> dict[str, list[Tuple]]:
    def text(cell: str) -> str:
        return " ".join(re.findall(r"\w+\((.*?),List\(", cell))

    result = defaultdict(list)
    for confidence, context, subject, relation, rest, sentence in (line.split("\t") for line in lines):
        if rest and float(confidence) >= least:
            context, subject, relation = text(context), text(subject), text(relation)
            context = "" if f"{subject} {relation}".startswith(context) else context
            result[sentence].append((relation, f"{context} {subject}", text(rest)))
    return result


def main() -> None:
    folder = data() / "carb"
    gold = defaultdict(list)
    for line in (folder / "dev.tsv").read_text(encoding="utf-8").splitlines():
        sentence, relation, *arguments = line.strip().split("\t")
        subject, *rest = [argument for argument in arguments if "C: " not in argument] or [""]
        gold[sentence].append((relation, subject, " ".join(rest)))
    lines = (folder / "dev-openie5-output.txt").read_text(encoding="utf-8").splitlines()
    found, outputs = ours(list(gold)), [openie5(lines, least / 20) for least in range(20)]
    for name, start in (("tuning half", 0), ("held-out half", 1)):
        half = dict(list(gold.items())[start::2])
        peer = max((score(half, output) for output in outputs), key=lambda figures: figures[2])
        for system, figures in (("graphsvc", score(half, found)), ("OpenIE5 at its best threshold", peer)):
            print("{}, {}: precision {:.1f}, recall {:.1f}, F1 {:.1f}".format(name, system, *figures))


if __name__ == "__main__":
    main()
