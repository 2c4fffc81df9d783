"""The call behind `graphsvc analyze`."""

import logging
from collections.abc import Iterable, Sequence
from pathlib import Path

import pandas as pd

from graphsvc.analysis import ideology, landscape
from graphsvc.analysis.sides import BUILT_IN, article_sides, known_parties
from graphsvc.analysis.statements import read_statements, ties, with_keys
from graphsvc.choices import ANALYSES, PERIODS
from graphsvc.errors import InputError
from graphsvc.queries.lookup import find_corrected
from graphsvc.queries.selection import Selection
from graphsvc.store.database import Database, Row, connect
from graphsvc.writing import new_file

log = logging.getLogger(__name__)
OF_ONE_ENTITY = ("timeline", "outlets", "similar")


def analyze(
    kind: str,
    selection: Selection | None = None,
    *,
    entity: str | None = None,
    period: str = "week",
    parties: Sequence[str | Path] = (),
    limit: int = 20,
    plot: str | Path | None = None,
) -> list[Row]:
    """One analysis of the selected statements, as rows. `plot` also draws them."""
    if kind not in ANALYSES or period not in PERIODS:
        raise InputError(f"Choose an analysis from {', '.join(ANALYSES)}, and a period from {', '.join(PERIODS)}.")
    if bool(entity) != (kind in OF_ONE_ENTITY):
        raise InputError(f"`analyze {kind}` {'takes no' if entity else 'needs'} --entity.")
    if plot:
        from graphsvc.analysis.plots import ENDINGS, draw

        with new_file(plot, ENDINGS, overwrite=True) as draft:
            drawn = analyze(kind, selection, entity=entity, period=period, parties=parties, limit=limit)
            draw(kind, drawn, entity, draft)
        return drawn
    party = known_parties(parties or [BUILT_IN])
    with connect() as database:
        parameters = (selection or Selection()).parameters(database)
        entity = entity and find_corrected(database, entity, parameters["collections"])
        frame = with_keys(read_statements(database, parameters))
        rows: Iterable[Row]
        if kind in ("quotes", "treatment"):
            sides = _rated(article_sides(database, parameters))
            rows = (landscape.quotes if kind == "quotes" else landscape.treatment)(frame, sides, party)
        elif kind == "parties":
            rows = landscape.between_parties(frame, party)
        elif kind in ("timeline", "outlets"):
            own = frame[(frame["target"] == entity) & (frame["target_type"] != "local")]
            if kind == "timeline" and (undated := own["date"].isna().sum()):
                log.info("%d stances have no date and are left out.", undated)
            rows = landscape.timeline(own, period) if kind == "timeline" else landscape.outlets(own)
        else:
            rows = _of_network(database, kind, frame, party, entity or "", limit)
        return list(rows)


def _rated(sides: dict[str, str | None]) -> dict[str, str | None]:
    if not any(sides.values()):
        raise InputError("No selected article has a rated outlet. Load ratings with `graphsvc ingest ratings FILE`.")
    if unrated := list(sides.values()).count(None):
        log.info("%d of %d articles have no rated outlet and are left out.", unrated, len(sides))
    return sides


def _of_network(
    database: Database, kind: str, frame: pd.DataFrame, party: dict[str, str], entity: str, limit: int
) -> Iterable[Row]:
    if (found := ties(frame)).empty:
        return []
    if kind in ("ideology", "masking"):
        network = ideology.Network(found, party)
        return ideology.masking(network) if kind == "masking" else ideology.ideology(network, limit)
    from graphsvc.analysis.network import Signed

    signed = Signed(database, found)
    if kind == "influence":
        return signed.influence(limit)
    return signed.coalitions(frame, limit) if kind == "coalitions" else signed.similar(entity, limit)
