"""The selected statements as a table, and the signed network that they make."""

from collections.abc import Mapping

import pandas as pd

from graphsvc.store.database import Database

COLUMNS = (
    "collection article sentence source polarity target confidence origin date outlet url source_type target_type "
    "copy_of model title text"
).split()


def read_statements(database: Database, parameters: Mapping[str, object], text: bool = False) -> pd.DataFrame:
    articles = database.stream("analysis/statements", **parameters, text=text)
    frame = pd.DataFrame([row for article in articles for row in article["statements"]], columns=COLUMNS)
    frame = frame.sort_values(["collection", "article", "sentence", "source", "target", "polarity"], ignore_index=True)
    return frame if text else frame.drop(columns=["title", "text"])


def with_keys(frame: pd.DataFrame) -> pd.DataFrame:
    """Adds each statement's article `key`, and whether it is `negative`."""
    return frame.assign(
        key=frame["collection"].astype(str) + "/" + frame["article"].astype(str), negative=frame["polarity"] == "NEG"
    )


def ties(frame: pd.DataFrame) -> pd.DataFrame:
    """For each ordered pair of entities: `support`, `opposition` and `articles`. Ends that are local are left out."""
    shared = frame[
        (frame["source_type"] != "local") & (frame["target_type"] != "local") & (frame["source"] != frame["target"])
    ]
    counts = shared.groupby(["source", "target"], as_index=False).agg(
        opposition=("negative", "sum"), statements=("negative", "size"), articles=("key", "nunique")
    )
    return counts.assign(support=counts["statements"] - counts["opposition"])
