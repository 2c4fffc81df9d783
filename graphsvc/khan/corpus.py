"""Labelled articles as KHAN reads them, kept on disk so that memory stays flat and the backbone runs once."""

import json
import shutil
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
from safetensors import safe_open
from safetensors.torch import save_file

from graphsvc.backbone.bart import load_backbone
from graphsvc.checkpoints import Checkpoint
from graphsvc.khan.boilerplate import is_furniture
from graphsvc.khan.config import KhanConfig
from graphsvc.khan.inputs import TOKEN_FIELDS, Words, words_of
from graphsvc.khan.linear_paths import Wording, wording_of
from graphsvc.knowledge import Knowledge
from graphsvc.loaders.documents import knowledge_rows, load_documents
from graphsvc.progress import track
from graphsvc.store.corpus import Listing, read_documents
from graphsvc.store.database import Database

REPEATS = 4  # a sentence that one outlet prints in this many articles is its boilerplate
SLOTS = 1 << 26
TRAINING_WINDOWS = 2  # that the backbone encodes, some 700 words; the time is better spent on more articles
BoilerplateTest = Callable[[str | None, str], bool]  # of an outlet and a sentence


@dataclass(frozen=True)
class Corpus(Sequence[Words]):
    """`folder` is scratch space."""

    folder: Path
    listings: Sequence[Listing]
    knowledge: Knowledge

    def __len__(self) -> int:
        return len(self.listings)

    def __getitem__(self, index: int) -> Words:  # type: ignore[override]
        with safe_open(self._path(self.listings[index]), "pt") as file:
            ids, vectors, *rest = map(file.get_tensor, TOKEN_FIELDS)
            rows = knowledge_rows(self.knowledge, *json.loads(file.metadata()["names"]))
        return Words(ids.long(), vectors, *(x.long() for x in rest), *rows)

    def _path(self, listing: Listing) -> Path:
        return self.folder / listing.digest[:2] / f"{listing.digest}.safetensors"

    def subset(self, indexes: Sequence[int]) -> "Corpus":
        return replace(self, listings=[self.listings[index] for index in indexes])

    def encode(self, database: Database, config: KhanConfig, training: bool) -> None:
        """For `training`, long articles are cut and outlets' repeated lines dropped. A test reads as `predict` does.

        Articles that are in the folder already are not encoded again.
        """
        missing = [listing for listing in self.listings if not self._path(listing).exists()]
        is_boilerplate = boilerplate_test(database, self.listings if missing and training else [])
        backbone, encodes = load_backbone(config.backbone), config.words == "backbone"
        documents = load_documents(database, (listing.key for listing in missing), self.knowledge)
        for listing, (document, graph, _) in zip(track(missing, "encoding"), documents, strict=True):
            layout = backbone.article_layout(document, TRAINING_WINDOWS if training and encodes else None)
            hidden = backbone.encode(layout).hidden if encodes else None
            words = words_of(document, graph, layout, hidden, partial(is_boilerplate, listing.outlet))
            tensors = {name: x if name == "vectors" else x.int() for name, x in zip(TOKEN_FIELDS, words, strict=False)}
            path = self._path(listing)
            path.parent.mkdir(parents=True, exist_ok=True)
            names = json.dumps([graph["knowledge"].names, graph["term"].names])  # their rows are ten times the size
            save_file(tensors, path.with_suffix(".part"), {"names": names})
            path.with_suffix(".part").replace(path)


@contextmanager
def encoded_corpus(
    database: Database, listings: Sequence[Listing], config: KhanConfig, knowledge: Knowledge, training: bool
) -> Iterator[Corpus]:
    """The files are deleted after use, and kept after an interruption for the next run to go on with."""
    digests = zlib.crc32("".join(listing.digest for listing in listings).encode())
    identity = [config.backbone, config.words, knowledge.fingerprint, training, len(listings), digests]
    corpus = Corpus(Checkpoint("tokens", repr(identity)).path.with_suffix(""), listings, knowledge)
    corpus.encode(database, config, training)
    yield corpus
    shutil.rmtree(corpus.folder)


def read_wordings(database: Database, listings: Sequence[Listing], config: KhanConfig) -> dict[Listing, Wording]:
    """What the wording path learns from: whole articles, which need no encoding."""
    if not config.linear:
        return {}
    backbone, is_boilerplate = load_backbone(config.backbone), boilerplate_test(database, listings)
    documents = load_documents(database, (listing.key for listing in listings), Knowledge({}))
    wordings = {}
    for listing, (document, graph, _) in zip(track(listings, "wording"), documents, strict=True):
        words = words_of(
            document, graph, backbone.article_layout(document), None, partial(is_boilerplate, listing.outlet)
        )
        wordings[listing] = wording_of(words, backbone.tokenizer)
    return wordings


def boilerplate_test(database: Database, listings: Sequence[Listing]) -> BoilerplateTest:
    """Furniture, and the lines that an outlet repeats among `listings`."""
    repeats = np.zeros(SLOTS, np.uint8)
    for document, _ in read_documents(database, (listing.key for listing in listings if listing.outlet)):
        slots = [_slot(document.article.outlet, document.text_of(sentence)) for sentence in document.sentences]
        repeats[slots] = np.minimum(repeats[slots], REPEATS) + 1
    return lambda outlet, sentence: repeats[_slot(outlet, sentence)] >= REPEATS or is_furniture(sentence)


def _slot(outlet: str | None, sentence: str) -> int:
    return zlib.crc32(f"{outlet} {sentence}".encode()) % SLOTS
