"""What one run of `predict` is asked to do, and the account that it gives."""

import logging
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from graphsvc.article import Article
from graphsvc.names import check_collection
from graphsvc.prediction import Prediction
from graphsvc.readers.records import Skipped

log = logging.getLogger(__name__)
Item = Article | Skipped
Result = Prediction | Skipped
Tally = Counter[str]  # articles by what became of them


@dataclass(frozen=True)
class Job:
    save: bool = True
    collection: str = "default"
    model: str | Path | None = None
    min_confidence: float | None = None
    explain: bool = False
    replace: bool = False

    def __post_init__(self) -> None:
        check_collection(self.collection)

    def report(self, tally: Tally) -> None:
        saving = "new" in tally
        if saving or tally.total() > 1:
            kinds = ("new", "updated", "already stored", "skipped") if saving else ("predicted", "skipped")
            where = f" into the collection {self.collection!r}" if saving else ""
            log.info("Read %d%s: %s.", tally.total(), where, ", ".join(f"{tally[kind]} {kind}" for kind in kinds))
