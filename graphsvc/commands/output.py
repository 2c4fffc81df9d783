"""Print rows in the format that the user asked for. Users' text stays text in a terminal and in a spreadsheet."""

import csv
import json
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any, TextIO

import typer

from graphsvc.writing import as_cell

if TYPE_CHECKING:
    from rich.console import Console

Rows = Iterable[Mapping[str, Any]]
LONGEST_LIST = 12  # items of a list that a table shows
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class Format(StrEnum):
    table = "table"
    json = "json"
    jsonl = "jsonl"
    csv = "csv"


FormatOption = Annotated[Format, typer.Option("--format", help="How to print the result.", case_sensitive=False)]


def print_reports(reports: Iterable[Any], form: Format) -> None:
    print_rows([asdict(report) for report in reports], form)


def print_rows(rows: Rows, form: Format, columns: Sequence[str] = (), out: TextIO | None = None) -> None:
    """All formats but the table stream. `columns` gives a CSV its header even when there is no row."""
    out = out or sys.stdout
    if form is Format.jsonl:
        for row in rows:
            print(json.dumps(row, ensure_ascii=False), file=out, flush=True)
    elif form is Format.json:
        opening = "["
        for row in rows:
            print(opening, json.dumps(row, ensure_ascii=False), sep="\n", end="", file=out)
            opening = ","
        print("[]" if opening == "[" else "\n]", file=out)
    elif form is Format.csv:
        writer = csv.writer(out)
        writer.writerows([map(as_cell, columns)] if columns else [])
        for number, row in enumerate(rows):
            writer.writerows([map(as_cell, row)] if number == 0 and not columns else [])
            writer.writerow(map(as_cell, row.values()))
    else:
        _table(list(rows))


def console(out: TextIO | None = None) -> "Console":
    from rich.console import Console

    width = None if (out or sys.stdout).isatty() else 200
    return Console(file=out, markup=False, emoji=False, highlight=False, width=width)


def shown(value: Any) -> str:
    if isinstance(value, list):
        more = [f"... ({len(value)} in all)"] if len(value) > LONGEST_LIST else []
        return "; ".join([*map(shown, value[:LONGEST_LIST]), *more])
    if isinstance(value, dict):
        return "{" + ", ".join(f"{shown(key)}: {shown(item)}" for key, item in value.items()) + "}"
    return "" if value is None else _CONTROL.sub(" ", str(value))


def _table(rows: list[Mapping[str, Any]]) -> None:
    from rich import box
    from rich.table import Table

    if not rows:
        return
    screen, table = console(), Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    cells = [[shown(key) for key in rows[0]], *([shown(value) for value in row.values()] for row in rows)]
    numeric = [isinstance(value, int | float) for value in rows[0].values()]
    if len(rows) <= 5 and sum(min(30, max(map(len, column))) + 3 for column in zip(*cells, strict=True)) > screen.width:
        cells = [list(column) for column in zip(*cells, strict=True)]  # a few wide rows read better on their side
        numeric = [False] * len(cells[0])
    for heading, is_number in zip(cells[0], numeric, strict=True):
        table.add_column(heading, justify="right" if is_number else "left", overflow="fold")
    for row in cells[1:]:
        table.add_row(*row)
    screen.print(table)
