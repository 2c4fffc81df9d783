"""Dates as people write them. One that could be read two ways, or lacks a part, is refused."""

import datetime
import re
from typing import Literal

from dateutil import parser

from graphsvc.errors import InputError

DateOrder = Literal["dmy", "mdy"]


def parse_date(value: str, order: DateOrder | None = None) -> datetime.date:
    if re.fullmatch(r"1\d{9}(?:\d{3})?", value):  # seconds or milliseconds since 1970, as pandas writes to JSON
        return datetime.datetime.fromtimestamp(int(value[:10]), datetime.UTC).date()
    year_first = bool(re.match(r"\s*\d{4}", value))
    # Reading it under opposite assumptions shows whether the text alone settles the date.
    days = (False, False) if year_first else (order == "dmy", order != "mdy")
    rests = datetime.datetime(2000, 1, 1), datetime.datetime(2004, 3, 3)
    try:
        one, other = (
            parser.parse(value[:100], dayfirst=day, default=rest, ignoretz=True).date()
            for day, rest in zip(days, rests, strict=True)
        )
    except (ValueError, ArithmeticError) as error:
        raise InputError(f"{value[:40]!r} is not a date. Write it as YYYY-MM-DD.") from error
    if (one.year, one.month, one.day) == (other.year, other.day, other.month) and one != other:
        raise InputError(f"the date {value!r} could be read two ways. Write it as YYYY-MM-DD, or pass --date-order.")
    if one != other:
        raise InputError(f"the date {value!r} is incomplete. Write it as YYYY-MM-DD, or leave it out.")
    return one
