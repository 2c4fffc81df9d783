"""The calls behind `graphsvc train`: read labelled articles and knowledge from Neo4j, train, and save the model."""

import logging
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import neo4j
import torch

from graphsvc import settings
from graphsvc.article import Stance
from graphsvc.document import Document
from graphsvc.e2e import config as e2e_config
from graphsvc.e2e import training as e2e_training
from graphsvc.e2e.alignment import align
from graphsvc.e2e.augmentation import with_names
from graphsvc.e2e.model import E2EModel, Example
from graphsvc.errors import InputError
from graphsvc.khan import config as khan_config
from graphsvc.khan import splits
from graphsvc.khan import training as khan_training
from graphsvc.khan.corpus import encoded_corpus, read_wordings
from graphsvc.knowledge import Knowledge
from graphsvc.loaders.documents import load_documents
from graphsvc.loaders.knowledge import freeze
from graphsvc.model_files import save_model, shipped_knowledge
from graphsvc.names import PARTISAN, fold
from graphsvc.prediction import in_spectrum_order
from graphsvc.store.corpus import Listing, list_articles, read_documents
from graphsvc.store.database import Database, connect
from graphsvc.store.graphs import stored_graphs
from graphsvc.store.vectors import vector_sets

log = logging.getLogger(__name__)
NEUTRAL_SHARE = 0.15  # extra sentences without a stance, for each one with
TEST_SPLITS = ("media/test", "test")
FEWEST_OF_A_LABEL = 6


@dataclass(frozen=True)
class TrainReport:
    model: str  # the folder
    knowledge: str
    articles: int
    measure: str
    validation: float


def train_e2e(
    output: str | Path | None = None,
    config: e2e_config.E2EConfig = e2e_config.FAST,
    schedule: e2e_config.Schedule = e2e_config.Schedule(),  # noqa: B008 (it is frozen)
    *,
    collection: str = "seesaw",
    extra: str | None = None,
    corrections: str | None = None,
    method: str | None = None,
    overwrite: bool = False,
) -> TrainReport:
    """Train on the collection's `train` split, and on the collections `extra` (single sentences) and `corrections`."""
    folder = _output(output, "e2e", overwrite)
    with connect() as database:
        list_articles(database, collection, "train")  # refuses a wrong collection before knowledge is frozen
        knowledge = current_knowledge(database, method)
        train, valid = (list(stance_examples(database, collection, split, knowledge)) for split in ("train", "valid"))
        train += corrected_examples(database, corrections, knowledge) if corrections else []
        keys = [listing.key for listing in list_articles(database, extra, "train")] if extra else []
        sentences = list(marked_sentences(database, keys))
    with_stance, neutral = ([item for item in sentences if bool(item[1]) == wanted] for wanted in (True, False))
    random.Random(schedule.seed).shuffle(neutral)
    torch.manual_seed(schedule.seed)
    model = E2EModel(config, knowledge)
    f1 = e2e_training.fit(model, train, valid, with_stance + neutral[: int(NEUTRAL_SHARE * len(with_stance))], schedule)
    save_model(folder, "e2e", asdict(model.config), model.state_dict(), knowledge)
    return TrainReport(str(folder), knowledge.fingerprint, len(train), "Task A F1", f1)


def train_khan(
    output: str | Path | None = None,
    config: khan_config.KhanConfig = khan_config.DEFAULT,
    schedule: khan_config.Schedule = khan_config.Schedule(),  # noqa: B008 (it is frozen)
    *,
    collection: str = "allsides",
    test_split: str | None = None,
    per_outlet: int = khan_config.PER_OUTLET,
    method: str | None = None,
    overwrite: bool = False,
) -> TrainReport:
    """Train on the collection's labelled articles outside `test_split` (by default `media/test` or `test`).

    Labels that include `hyperpartisan` make the model behind that score; any others make the leaning model.
    """
    with connect() as database:
        available = training_articles(database, collection, test_split)
        listings = splits.capped(available, per_outlet)
        config = replace(config, labels=labels_of(listings))
        name = "hyperpartisan" if "hyperpartisan" in config.labels else "khan"
        folder = _output(output, name, overwrite)
        knowledge = current_knowledge(database, method)
        wordings = read_wordings(database, wording_articles(available, test_split, per_outlet), config)
        with encoded_corpus(database, listings, config, knowledge, training=True) as corpus:
            if _outlets_recur(test_split):  # like the test, training then neither balances outlets nor holds them out
                corpus = replace(corpus, listings=[replace(listing, outlet=None) for listing in listings])
                wordings = {replace(listing, outlet=None): wording for listing, wording in wordings.items()}
            model, scores = khan_training.train(config, corpus, wordings, schedule)
    save_model(folder, name, asdict(model.config), model.state_dict(), knowledge)
    return TrainReport(str(folder), knowledge.fingerprint, len(listings), "macro-F1", scores.macro_f1)


def training_articles(database: Database, collection: str, test_split: str | None) -> list[Listing]:
    """With `media/test` held out, only other `media/` splits count: AllSides' rest comes from the test outlets."""
    listings = labelled(database, collection)
    if test_split:
        list_articles(database, collection, test_split)  # refuses a split that does not exist
    if held_out := test_split or default_test_split(listings):
        family = held_out[: held_out.rfind("/") + 1]
        barred = {held_out, f"{family}test"}
        listings = [x for x in listings if barred.isdisjoint(x.splits) and any(s.startswith(family) for s in x.splits)]
    taken = _stance_test_articles(database, collection)
    return [listing for listing in listings if listing.key not in taken]


def wording_articles(available: Sequence[Listing], test_split: str | None, per_outlet: int = 0) -> list[Listing]:
    """The sample that the wording path and the baseline learn from."""
    most = len(available) if _outlets_recur(test_split) else max(per_outlet, khan_config.WORDINGS_PER_OUTLET)
    return splits.capped(available, most, khan_config.MOST_WORDINGS)


def _outlets_recur(test_split: str | None) -> bool:
    return (test_split or "").startswith("random/")


def default_test_split(listings: Sequence[Listing]) -> str | None:
    return next((split for split in TEST_SPLITS if any(split in listing.splits for listing in listings)), None)


def labelled(database: Database, collection: str, split: str | None = None) -> list[Listing]:
    if listings := [listing for listing in list_articles(database, collection, split) if listing.leaning]:
        return listings
    raise InputError(
        f"The collection {collection!r} has no labels. Load a labelled CSV with `graphsvc ingest dataset`."
    )


def labels_of(listings: Sequence[Listing]) -> tuple[str, ...]:
    counts = Counter(listing.leaning or "" for listing in listings)
    if len(counts) < 2 or min(counts.values()) < FEWEST_OF_A_LABEL:
        found = dict(counts.most_common()[-5:])
        raise InputError(
            f"Training needs two labels or more, each on at least {FEWEST_OF_A_LABEL} articles; found {found}."
        )
    return in_spectrum_order(counts)


def _stance_test_articles(database: Database, collection: str) -> set[str]:
    """The keys of those that SEESAW, where it is stored, validates and tests on under another id."""

    def marks(row: neo4j.Record) -> set[str]:
        return {fold(mark) for mark in (row["title"], row["url"]) if mark}

    seesaw = database.stream("articles/list", collection="seesaw")
    held = {mark for row in seesaw if "train" not in row["splits"] for mark in marks(row)}
    rows = database.stream("articles/list", collection=collection) if held else ()
    return {row["key"] for row in rows if held & marks(row)}


def stance_examples(database: Database, collection: str, split: str, knowledge: Knowledge) -> Iterator[Example]:
    keys = [listing.key for listing in list_articles(database, collection, split)]
    for document, graph, labels in load_documents(database, keys, knowledge):
        yield Example(document, graph, align(document, labels.stances), entities=labels.entities)


def corrected_examples(database: Database, collection: str, knowledge: Knowledge) -> list[Example]:
    """Only corrected sentences are learnt from. One whose every stance was rejected counts as holding none."""
    if not (rows := database.read("review/corrected", collection=collection)):
        raise InputError(f"The collection {collection!r} has no corrected stances. `graphsvc review` makes them.")
    documents = load_documents(database, [row["key"] for row in rows], knowledge)
    return [
        Example(document, graph, align(document, [Stance(*s) for s in row["stances"]]), False, row["sentences"])
        for row, (document, graph, _) in zip(rows, documents, strict=True)
    ]


def marked_sentences(database: Database, keys: Sequence[str]) -> Iterator[tuple[Document, Sequence[Stance]]]:
    """Sentences that are labelled for one marked pair, with a node for both of its names."""
    for document, labels in read_documents(database, keys):
        yield with_names(document, labels.stances), labels.stances


def current_knowledge(database: Database, method: str | None = None) -> Knowledge:
    """Freeze each graph's newest vectors, or those of `method`. With none stored, the shipped ones serve."""
    graphs, stored = stored_graphs(database), vector_sets(database)
    sets = {
        found.graph: found
        for found in stored
        if found.graph not in graphs
        or (method in (None, found.method) and (found.graph in PARTISAN or not graphs[found.graph].terms))
    }
    if method and not any(found.method == method for found in stored):
        raise InputError(f"No graph has {method} vectors. Run `graphsvc embed --method {method}` first.")
    if not sets:
        log.info("No vectors are stored, so the shipped ones are used. `graphsvc embed` makes your own.")
        return shipped_knowledge()
    log.info("Knowledge: %s.", ", ".join(sorted(found.property for found in sets.values())))
    return freeze(database, list(sets.values()))


def _output(output: str | Path | None, name: str, overwrite: bool) -> Path:
    folder = Path(output) if output else settings.home() / "models" / "default"
    if (folder / f"{name}.json").exists() and not overwrite:
        raise InputError(f"{folder} already holds a {name} model. Choose another --output, or pass --overwrite.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: cannot be created ({error.strerror}).") from error
    return folder
