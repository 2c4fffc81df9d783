"""Draw an analysis. A value that is missing leaves a gap."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from graphsvc.store.database import Row

ENDINGS = (".png", ".svg", ".pdf")
MOST_BARS = 25
COLOURS = {
    "D": "#2166ac",
    "R": "#b2182b",
    "D POS": "#92c5de",
    "D NEG": "#2166ac",
    "R POS": "#f4a582",
    "R NEG": "#b2182b",
}


@dataclass(frozen=True)
class Chart:
    title: str
    along: str  # the column that names a place on the axis
    values: tuple[str, ...]
    unit: str
    series: tuple[str, ...] = ()
    line: bool = False


NEGATIVE = "percent of stances that are negative"
CHARTS = {
    "quotes": Chart("Who is quoted", "outlets", ("mean",), "politicians as sources in an article", ("party",)),
    "treatment": Chart("Praise and blame", "outlets", ("percent",), "percent of stances", ("target", "polarity")),
    "parties": Chart("Stances of each party towards each", "source", ("percent",), NEGATIVE, ("target",)),
    "ideology": Chart("Ideology from neighbours", "entity", ("score",), "-1 is Democratic, 1 is Republican"),
    "masking": Chart("Party from neighbours", "masked", ("percent",), "accuracy", ("method",), line=True),
    "timeline": Chart("Over time", "start", ("percent",), NEGATIVE, line=True),
    "outlets": Chart("By outlet", "outlet", ("percent",), NEGATIVE),
    "influence": Chart("Influence", "entity", ("standing", "notoriety"), "PageRank; the mean is 1"),
    "coalitions": Chart("Coalitions", "members", ("size",), "members"),
    "similar": Chart("Similar stances", "entity", ("similarity",), "cosine"),
}


def draw(kind: str, rows: Sequence[Row], entity: str | None, path: Path) -> None:
    chart, frame = CHARTS[kind], pd.DataFrame(rows)
    with matplotlib.rc_context({"text.parse_math": False, "axes.spines.top": False, "axes.spines.right": False}):
        figure = Figure((8, 5), layout="constrained")
        axes = figure.subplots()
        axes.set(title=f"{entity}: {chart.title.lower()}" if entity else chart.title)
        axes.set(**{"xlabel": chart.along, "ylabel": chart.unit} if chart.line else {"xlabel": chart.unit})
        if rows:
            labels = frame[chart.along].map(lambda x: ", ".join(x[:3]) if isinstance(x, list) else str(x)[:50])
            frame["place"], names = pd.factorize(labels)
            parts = (
                [(" ".join(key), part) for key, part in frame.groupby(list(chart.series))]
                if chart.series
                else [("", frame)]
            )
            series = [(name or value, part, value) for name, part in parts for value in chart.values]
            for number, (name, part, value) in enumerate(series):
                y = part[value].to_numpy(float)
                spread = np.abs(part[["low", "high"]].to_numpy(float).T - y) if value in ("percent", "mean") else None
                if chart.line:
                    x = pd.to_datetime(part["start"]) if kind == "timeline" else part[chart.along]
                    axes.errorbar(x, y, spread, marker="o", markersize=3, elinewidth=0.6, label=name)
                else:
                    at = part["place"] + (number + 0.5) * 0.8 / len(series) - 0.4
                    axes.barh(at, y, 0.8 / len(series), xerr=spread, label=name, color=COLOURS.get(name))
            if not chart.line:
                axes.set_yticks(range(len(names)), names)
                axes.set_ylim(min(len(names), MOST_BARS) - 0.5, -0.5)
            if len(series) > 1:
                axes.legend(frameon=False)
        figure.savefig(path, dpi=150)
