"""Labelled articles as KHAN reads them, kept on disk so that memory stays flat and the backbone runs once."""

import shutil
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from safetensors.torch import load_file, save_file

from graphsvc.backbone.bart import load_backbone
from graphsvc.checkpoints import Checkpoint
from graphsvc.khan.boilerplate import is_furniture
from graphsvc.khan.config import KhanConfig
from graphsvc.khan.inputs import Words, words_of
from graphsvc.knowledge import Knowledge
from graphsvc.loaders.documents import load_documents
from graphsvc.progress import track
from graphsvc.store.corpus import Listing, read_documents
from graphsvc.store.database import Database

REPEATS = 4  # a sentence that one outlet prints in this many articles is its boilerplate
SLOTS = 1 << 26
TRAINING_WINDOWS = 2  # some 700 words; the time is better spent on more articles


class Corpus(Sequence[Words]):
    """`folder` is scratch space. Articles that are there already are not encoded again."""

    def __init__(self, folder: Path, listings: Sequence[Listing]) -> None:
        self.folder, self.listings = folder, listings

    def __len__(self) -> int:
        return len(self.listings)

    def __getitem__(self, index: int) -> Words:  # type: ignore[override]
        return Words(**load_file(self._path(self.listings[index])))

    def _path(self, listing: Listing) -> Path:
        return self.folder / listing.digest[:2] / f"{listing.digest}.safetensors"

    def subset(self, indexes: Sequence[int]) -> "Corpus":
        return Corpus(self.folder, [self.listings[index] for index in indexes])

    def encode(self, database: Database, config: KhanConfig, knowledge: Knowledge, training: bool) -> None:
        """For `training`, long articles are cut and outlets' repeated lines dropped. A test reads as `predict` does."""
        missing = [listing for listing in self.listings if not self._path(listing).exists()]
        repeats = np.zeros(SLOTS, np.uint8)
        if missing and training:
            for slots in self._slots(database):
                repeats[slots] = np.minimum(repeats[slots], REPEATS) + 1
        backbone = load_backbone(config.backbone)
        documents = load_documents(database, (listing.key for listing in missing), knowledge)
        for listing, (document, graph, _) in zip(track(missing, "encoding"), documents, strict=True):

            def is_boilerplate(sentence: str, outlet: str | None = listing.outlet) -> bool:
                return repeats[_slot(outlet, sentence)] >= REPEATS or is_furniture(sentence)

            layout = backbone.article_layout(document, TRAINING_WINDOWS if training else None)
            hidden = backbone.encode(layout).hidden if config.words == "backbone" else None
            path = self._path(listing)
            path.parent.mkdir(parents=True, exist_ok=True)
            save_file(words_of(document, graph, layout, hidden, is_boilerplate)._asdict(), path.with_suffix(".part"))
            path.with_suffix(".part").replace(path)

    def _slots(self, database: Database) -> Iterator[list[int]]:
        for document, _ in read_documents(database, (listing.key for listing in self.listings if listing.outlet)):
            yield [_slot(document.article.outlet, document.text_of(sentence)) for sentence in document.sentences]


@contextmanager
def encoded_corpus(
    database: Database, listings: Sequence[Listing], config: KhanConfig, knowledge: Knowledge, training: bool
) -> Iterator[Corpus]:
    """The files are deleted after use, and kept after an interruption for the next run to go on with."""
    identity = [config.backbone, config.words, knowledge.fingerprint, training, [x.digest for x in listings]]
    corpus = Corpus(Checkpoint("words", repr(identity)).path.with_suffix(""), listings)
    corpus.encode(database, config, knowledge, training)
    yield corpus
    shutil.rmtree(corpus.folder)


def _slot(outlet: str | None, sentence: str) -> int:
    return zlib.crc32(f"{outlet} {sentence}".encode()) % SLOTS
