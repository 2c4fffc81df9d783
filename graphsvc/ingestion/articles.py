"""Load articles and labelled data sets with their semantic graphs, without predicting."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from graphsvc import settings
from graphsvc.annotation.annotator import build_document
from graphsvc.annotation.parser import parse
from graphsvc.article import Article, Labels
from graphsvc.batching import batched
from graphsvc.errors import InputError
from graphsvc.ingestion.newcomers import connect_newcomers
from graphsvc.names import check_collection
from graphsvc.progress import track
from graphsvc.readers.articles import Source, read_articles
from graphsvc.readers.datasets import DATASETS, Labelled, read_labelled_table
from graphsvc.readers.dates import DateOrder
from graphsvc.readers.records import Naming, Skipped
from graphsvc.store.articles import already_stored, save_document
from graphsvc.store.copies import group_copies
from graphsvc.store.database import connect

log = logging.getLogger(__name__)
WITH_STANCES = ("seesaw", "directed-sentiment")


@dataclass(frozen=True)
class ArticleReport:
    collection: str
    read: int
    new: int
    updated: int
    already_stored: int
    skipped: int


def ingest_articles(
    sources: Iterable[Source],
    collection: str = "default",
    *,
    replace: bool = False,
    columns: Mapping[str, str] | None = None,
    date_order: DateOrder | None = None,
) -> ArticleReport:
    found = read_articles(sources, Naming(columns or {}, date_order))
    items = (item if isinstance(item, Skipped) else (item, None) for item in found)
    return _ingest(items, collection, syntax=True, labelled=False, replace=replace)


def ingest_dataset(
    name: str, path: str | Path | None = None, *, per_outlet: int | None = None, syntax: bool | None = None
) -> ArticleReport:
    """Load a labelled data set into the collection `name`. Any other name than the known ones takes a labelled CSV.

    `per_outlet` keeps that many articles of each outlet, and every test article. Only data sets with stances are parsed
    unless `syntax` says otherwise; for the rest, which only KHAN reads, sentences and names are enough.
    """
    reader, place = DATASETS.get(name, (read_labelled_table, None))
    if path is None:
        if place is None:
            raise InputError(f"No data set is named {name!r}. Choose from {', '.join(DATASETS)}, or give a CSV file.")
        if (data := settings.data()) is None:
            raise InputError(
                f"Give the path of your copy of {name}, or set GRAPHSVC_DATA. docs/data.md says where it is."
            )
        path = data / place
    if not Path(path).exists():
        raise InputError(f"{path}: no such file or folder.")
    items = _capped(reader(Path(path)), per_outlet) if per_outlet else reader(Path(path))
    report = _ingest(items, name, name in WITH_STANCES if syntax is None else syntax, labelled=True)
    if not report.read:
        raise InputError(f"{path}: holds nothing in the layout of {name}.")
    return report


def _capped(items: Iterable[Labelled | Skipped], limit: int) -> Iterator[Labelled | Skipped]:
    counts: Counter[str | None] = Counter()
    for item in items:
        if not isinstance(item, Skipped) and not any(split.endswith("test") for split in item[1].splits):
            counts[item[0].outlet] += 1
            if counts[item[0].outlet] > limit:
                continue
        yield item


def _ingest(
    items: Iterable[tuple[Article, Labels | None] | Skipped],
    collection: str,
    syntax: bool,
    labelled: bool,
    replace: bool = False,
) -> ArticleReport:
    check_collection(collection)
    outcomes: Counter[str] = Counter()

    def skip(reason: str) -> None:
        log.warning("%s", reason)
        outcomes["skipped"] += 1

    with connect() as database:
        for batch in batched(track(items, collection), 64):
            for item in batch:
                if isinstance(item, Skipped):
                    skip(item.reason)
            good: Sequence[tuple[Article, Labels | None]] = [item for item in batch if not isinstance(item, Skipped)]
            stored = already_stored(database, collection, [a for a, _ in good], parsed=syntax, labelled=labelled)
            outcomes["already stored"] += sum(stored)
            wanted = [item for item, is_stored in zip(good, stored, strict=True) if not is_stored]
            for (article, labels), sentences in zip(wanted, parse([a for a, _ in wanted], syntax), strict=True):
                try:
                    outcomes[
                        save_document(database, collection, build_document(article, sentences, syntax), labels, replace)
                    ] += 1
                except InputError as error:
                    skip(str(error))
        connect_newcomers(database)
        group_copies(database, collection)
    counts = (outcomes[outcome] for outcome in ("new", "updated", "already stored", "skipped"))
    return ArticleReport(collection, outcomes.total(), *counts)
