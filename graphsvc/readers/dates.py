"""Dates as people write them. One that could be read two ways, or lacks a part, is refused."""

import datetime
import re

from dateutil import parser

from graphsvc.errors import InputError


def parse_date(value: str) -> datetime.date:
    year_first = bool(re.match(r"\s*\d{4}", value))
    # Reading it under opposite assumptions shows whether the text alone settles the date.
    assumptions = [(False, datetime.datetime(2000, 1, 1)), (not year_first, datetime.datetime(2004, 3, 3))]
    try:
        one, other = (
            parser.parse(value, dayfirst=day, default=rest, ignoretz=True).date() for day, rest in assumptions
        )
    except (ValueError, OverflowError) as error:
        raise InputError(f"{value[:40]!r} is not a date. Write it as YYYY-MM-DD.") from error
    if one != other:
        raise InputError(f"the date {value!r} is incomplete or could be read two ways. Write it as YYYY-MM-DD.")
    return one
