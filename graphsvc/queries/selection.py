"""Which statements a query, an analysis or an export works on."""

import datetime
import logging
from collections.abc import Sequence
from dataclasses import dataclass, fields

from graphsvc.choices import ORIGINS
from graphsvc.errors import InputError
from graphsvc.queries.lookup import choose_collections
from graphsvc.readers.dates import parse_date
from graphsvc.store.database import Database, Row

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Selection:
    """`reviewed` is the predictions with the user's corrections applied. `once` leaves copies of a story out."""

    collections: Sequence[str] = ()
    origin: str | None = None
    since: datetime.date | str | None = None
    until: datetime.date | str | None = None
    outlet: str | None = None
    min_confidence: float | str = 0.0
    once: bool | str = False

    def parameters(self, database: Database, origin: str | None = None) -> Row:
        """As Cypher wants them. With no origin here or given: `reviewed`, or `label` where nothing is predicted."""
        if self.origin not in (None, *ORIGINS):
            raise InputError(f"The origin is {self.origin!r}. Choose from {', '.join(ORIGINS)}.")
        try:
            least = float(self.min_confidence)
        except ValueError:
            least = -1
        if not 0 <= least <= 1:
            raise InputError(f"min_confidence is {self.min_confidence!r}; it must lie between 0 and 1.")
        if (once := str(self.once).lower()) not in ("true", "false"):
            raise InputError(f"once is {self.once!r}; it must be true or false.")
        since, until = (day and str(parse_date(str(day))) for day in (self.since, self.until))
        collections = choose_collections(database, self.collections)
        if not (origin := self.origin or origin):
            predicted = database.read("articles/predicted", collections=collections)[0]["found"]
            origin = "reviewed" if predicted or not collections else "label"
            if origin == "label":
                log.info("Nothing is predicted there, so the data set's labels are used.")
        chosen = {"collections": collections, "origin": origin, "since": since or None, "until": until or None}
        return chosen | {"outlet": self.outlet or None, "min_confidence": least, "once": once == "true"}


FILTERS = tuple(field.name for field in fields(Selection))
