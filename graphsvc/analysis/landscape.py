"""Sections 6.1 and 6.3 of the E2E paper, and one entity's treatment over time and by outlet."""

from collections.abc import Iterator, Mapping
from itertools import product

import pandas as pd

from graphsvc.analysis.shares import mean, share
from graphsvc.analysis.sides import PARTIES, SIDES
from graphsvc.store.database import Row

Sides = Mapping[str, str | None]
FREQUENCIES = {"day": "D", "week": "W", "month": "M", "quarter": "Q", "year": "Y"}


def quotes(frame: pd.DataFrame, sides: Sides, parties: Mapping[str, str]) -> Iterator[Row]:
    """Figure 4: how many different politicians of each party an article has as sources."""
    for side, party in product(SIDES, PARTIES):
        keys = [key for key, found in sides.items() if found == side]
        counts = (
            frame[frame["source"].map(parties) == party].groupby("key")["source"].nunique().reindex(keys, fill_value=0)
        )
        yield {"outlets": side, "party": party, "articles": len(keys), "sources": int(counts.sum())} | mean(counts)


def treatment(frame: pd.DataFrame, sides: Sides, parties: Mapping[str, str]) -> Iterator[Row]:
    """Figure 5: of a side's stances towards politicians and parties, the share that praises or blames each party."""
    aimed = frame.assign(party=frame["target"].map(parties), side=frame["key"].map(sides)).dropna(subset="party")
    for side, party, polarity in product(SIDES, PARTIES, ("POS", "NEG")):
        own = aimed[aimed["side"] == side]
        hits = (own["party"] == party) & (own["polarity"] == polarity)
        yield {"outlets": side, "target": party, "polarity": polarity} | share(hits, own["key"])


def between_parties(frame: pd.DataFrame, parties: Mapping[str, str]) -> Iterator[Row]:
    """Section 6.3: the share of negative stances within and between the parties."""
    for source, target in product(PARTIES, PARTIES):
        own = frame[(frame["source"].map(parties) == source) & (frame["target"].map(parties) == target)]
        yield {"source": source, "target": target} | _negative(own)


def timeline(frame: pd.DataFrame, period: str) -> Iterator[Row]:
    dated = frame.dropna(subset="date")
    periods = pd.PeriodIndex(dated["date"], freq=FREQUENCIES[period])
    groups = dict(list(dated.groupby(periods)))
    for each in pd.period_range(periods.min(), periods.max()) if groups else ():
        yield {"start": each.asfreq("D", "start").strftime("%Y-%m-%d")} | _negative(groups.get(each, dated[:0]))


def outlets(frame: pd.DataFrame) -> list[Row]:
    groups = frame.groupby(frame["outlet"].fillna(""))
    return sorted(({"outlet": name or None} | _negative(own) for name, own in groups), key=lambda row: -row["of"])


def _negative(frame: pd.DataFrame) -> Row:
    found = share(frame["negative"], frame["key"])
    return {"negative": found.pop("count")} | found
