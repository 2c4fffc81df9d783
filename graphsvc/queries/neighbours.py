"""The call behind `graphsvc neighbours`."""

import datetime
import logging
from collections import Counter
from collections.abc import Sequence

from graphsvc.choices import MOST_HOPS
from graphsvc.errors import InputError
from graphsvc.queries.lookup import collections_of
from graphsvc.queries.named import NamedQuery
from graphsvc.store.database import Database, Row, connect

log = logging.getLogger(__name__)
FOLLOWED = 10  # the strongest neighbours of a hop lead to the next


def neighbours(
    entity: str,
    *,
    hops: int = 1,
    since: datetime.date | str | None = None,
    until: datetime.date | str | None = None,
    outlet: str | None = None,
    collections: Sequence[str] = (),
    limit: int = 10,
    min_confidence: float = 0.0,
    origin: str | None = None,
    once: bool = False,
) -> list[Row]:
    """The entity's stance neighbourhood: up to `limit` neighbours of each kind, for each entity that is reached."""
    if not 1 <= hops <= MOST_HOPS:
        raise InputError(f"--hops is {hops}; it must lie between 1 and {MOST_HOPS}.")
    given: Row = {"entity": entity, "since": since, "until": until, "outlet": outlet, "limit": limit}
    given |= {"min_confidence": min_confidence, "origin": origin, "once": once}
    rows: list[Row] = []
    with connect() as database:
        arguments = NamedQuery("neighbours").arguments(database, given, collections)
        frontier, seen = [arguments["entity"]], set()
        for hop in range(1, hops + 1):
            strength: Counter[str] = Counter()
            for source in frontier:
                seen.add(source)
                for row in map(dict, database.stream("queries/neighbours", **arguments | {"entity": source})):
                    if row["shared"]:
                        if row["neighbour"] in seen:  # it is listed already, from the other end
                            continue
                        strength[row["neighbour"]] += row["count"]
                    rows.append({"hop": hop} | row)
            frontier = [name for name, _ in strength.most_common() if name not in seen][:FOLLOWED]
        if not rows:
            log.info("%s", _why_empty(database, arguments))
    return rows


def _why_empty(database: Database, arguments: Row) -> str:
    entity = arguments["entity"]
    elsewhere = collections_of(database, entity)
    if set(elsewhere) & set(arguments["collections"]):
        return f"No stance of {entity} passes the filters. An article with no date or outlet passes none on them."
    if elsewhere:
        return f"{entity} has stances only in: {', '.join(sorted(elsewhere))}. Name one with --collection."
    return f"No stance involves {entity} yet."
