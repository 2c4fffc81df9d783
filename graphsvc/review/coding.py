"""Check the model on the user's own corpus: a blind sample for coders, and what their answers show."""

import csv
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, combinations
from pathlib import Path
from random import Random

from graphsvc.analysis.shares import share
from graphsvc.errors import InputError
from graphsvc.names import fold
from graphsvc.queries.lookup import choose_collections
from graphsvc.readers.rows import sheet
from graphsvc.review.corrections import Triplet, end_finder
from graphsvc.review.names import read_names
from graphsvc.store.corpus import read_documents
from graphsvc.store.database import Database, Row, connect
from graphsvc.writing import as_cell, new_file

HEADINGS = ("item", "before", "sentence", "source", "polarity", "target")
POLARITIES = dict.fromkeys(("pos", "positive", "support", "supports", "for"), "POS")
POLARITIES |= dict.fromkeys(("neg", "negative", "oppose", "opposes", "against"), "NEG")
GUIDE = (
    "For each sentence, write who supports (POS) or opposes (NEG) whom or what. The text before it is only context.",
    "For a further stance, add a row under it and leave its item empty. If there is none, write none under polarity.",
    "Write Author for the article's writer, and Someone for a party that is not named.",
)
CONTEXT = 3  # sentences
Item = tuple[str, int]  # an article's key and a sentence's index
Answers = dict[Item, set[Triplet]]


def coding_sample(
    path: str | Path, size: int = 200, *, collections: Sequence[str] = (), seed: int = 0, overwrite: bool = False
) -> Row:
    """Sentences are drawn evenly from all predicted articles, with or without a stance, so that recall can be told."""
    with new_file(path, (".xlsx", ".csv"), overwrite) as draft, connect() as database:
        articles = database.read("review/sentence_counts", collections=choose_collections(database, collections))
        starts = list(accumulate((row["sentences"] for row in articles), initial=0))
        if not starts[-1]:
            raise InputError("No article there has a prediction. Run `graphsvc predict` first.")
        drawn = Random(seed).sample(range(starts[-1]), min(size, starts[-1]))
        items = [(articles[at]["key"], n - starts[at]) for n in drawn for at in [bisect_right(starts, n) - 1]]
        keys = sorted({key for key, _ in items})
        texts = {
            key: [document.text_of(sentence) for sentence in document.sentences]
            for key, (document, _) in zip(keys, read_documents(database, keys), strict=True)
        }
        rows = [(f"{key}#{n}", " ".join(texts[key][max(0, n - CONTEXT) : n]), texts[key][n]) for key, n in items]
        (_workbook if draft.suffix == ".xlsx" else _csv)(draft, rows)
    return {"file": str(path), "sentences": len(rows), "of": starts[-1]}


def _csv(path: Path, rows: Sequence[Sequence[str]]) -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([HEADINGS, *([*map(as_cell, row), "", "", ""] for row in rows)])


def _workbook(path: Path, rows: Sequence[Sequence[str]]) -> None:
    from openpyxl import Workbook
    from openpyxl.styles import Alignment

    book = Workbook()
    page, guide = book.worksheets[0], book.create_sheet("How to code")
    for row in (HEADINGS, *rows):
        page.append(list(row))
    for cell in (cell for row in page.iter_rows(max_col=3) for cell in row):
        cell.data_type, cell.alignment = "s", Alignment(wrap_text=True, vertical="top")  # "s": never a formula
    for column, width in zip("ABCDEF", (14, 60, 60, 24, 10, 24), strict=True):
        page.column_dimensions[column].width = width
    page.freeze_panes = "A2"
    for line in GUIDE:
        guide.append([line])
    book.save(path)


def agreement(paths: Sequence[str | Path]) -> list[Row]:
    """Each pair of coders, and the model against each coder and against what any of them wrote."""
    coders = {str(path): _answers(Path(path)) for path in paths}
    with connect() as database:
        model = _linked(database, coders)
    rows = []
    for (one, ours), (other, theirs) in combinations(coders.items(), 2):
        rows.append(_compared(one, ours, other, theirs))
    if len(coders) > 1:
        items = {item for answers in coders.values() for item in answers}
        coders["any coder"] = {item: set().union(*(a.get(item, ()) for a in coders.values())) for item in items}
    return rows + [_compared("model", model, name, answers) for name, answers in coders.items()]


def _answers(path: Path) -> Answers:
    answers: Answers = defaultdict(set)
    item: Item | None = None
    for place, row in sheet(path, {name: (name,) for name in HEADINGS}, ("item", "source", "polarity", "target")):
        if row["item"]:
            key, _, number = row["item"].removeprefix("'").rpartition("#")
            item = (key, int(number)) if number.isdecimal() and key else None
        polarity = {"+": "POS", "-": "NEG"}.get(row["polarity"]) or POLARITIES.get(fold(row["polarity"]))
        if not (row["source"] or row["polarity"] or row["target"]):
            continue
        if item is None:
            raise InputError(f"{path}{place}: the item is missing or was changed.")
        if fold(row["polarity"]) in ("none", "no", "neutral"):
            answers.setdefault(item, set())
        elif polarity and fold(row["source"]) and fold(row["target"]):
            answers[item].add((row["source"], polarity, row["target"]))
        else:
            raise InputError(f"{path}{place}: give a source, POS or NEG, and a target, or write none under polarity.")
    if not answers:
        raise InputError(f"{path}: no sentence is coded yet.")
    return dict(answers)


def _linked(database: Database, coders: Mapping[str, Answers]) -> Answers:
    """Put the coders' names into the linker's, in place, and give the model's answers for the same sentences."""
    items: dict[str, set[int]] = defaultdict(set)
    for key, number in (item for answers in coders.values() for item in answers):
        items[key].add(number)
    stored = {row["key"] for row in database.stream("articles/stored", keys=list(items))}
    if missing := sorted(items.keys() - stored):
        raise InputError(f"The article {missing[0]!r} of the sample is not in the database.")
    model: Answers = {(key, number): set() for key, numbers in items.items() for number in numbers}
    for row in database.stream("review/predicted", keys=list(items)):
        model.get((row["key"], row["sentence"]), set()).add(tuple(row["stance"]))
    names = read_names(database)
    for key, (document, _) in zip(items, read_documents(database, list(items)), strict=True):
        end = end_finder(document, key, names)
        for answers in (model, *coders.values()):
            for item in {(key, number) for number in items[key]} & answers.keys():
                answers[item] = {(fold(end(s)), polarity, fold(end(t))) for s, polarity, t in answers[item]}
    return model


def _compared(one: str, ours: Answers, other: str, theirs: Answers) -> Row:
    """Over the sentences that both coded. Kappa is Cohen's, for whether a sentence holds any stance."""
    items = sorted(ours.keys() & theirs.keys())

    def hits(given: Answers, wanted: Answers) -> Iterator[tuple[str, bool]]:
        return ((item[0], triplet in wanted[item]) for item in items for triplet in given[item])

    row: Row = {"answers": one, "against": other, "sentences": len(items), "kappa": None}
    if items:
        same = sum(bool(ours[item]) == bool(theirs[item]) for item in items) / len(items)
        p, q = (sum(bool(answers[item]) for item in items) / len(items) for answers in (ours, theirs))
        chance = p * q + (1 - p) * (1 - q)
        row["kappa"] = round((same - chance) / (1 - chance), 2) if chance < 1 else None
    for name, pairs in (("precision", list(hits(ours, theirs))), ("recall", list(hits(theirs, ours)))):
        found = share([hit for _, hit in pairs], [key for key, _ in pairs])
        row |= {name: found["percent"], **{f"{name}_{part}": found[part] for part in ("of", "low", "high")}}
    return row
