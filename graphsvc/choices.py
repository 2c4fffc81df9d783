"""The values of options that the command line, the API and the Python calls share."""

from typing import Literal, get_args

Origin = Literal["reviewed", "model", "label", "correction"]
Period = Literal["day", "week", "month", "quarter", "year"]
Analysis = Literal[
    "quotes", "treatment", "parties", "ideology", "masking", "influence", "coalitions", "timeline", "outlets", "similar"
]
ORIGINS: tuple[str, ...] = get_args(Origin)
PERIODS: tuple[str, ...] = get_args(Period)
ANALYSES: tuple[str, ...] = get_args(Analysis)
MOST_HOPS = 4
