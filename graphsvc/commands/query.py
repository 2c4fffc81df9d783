"""`graphsvc neighbours` and `graphsvc query`."""

import json
import logging
import sys
from importlib import import_module
from itertools import groupby
from typing import Annotated, Any

import typer

import graphsvc
from graphsvc.choices import MOST_HOPS
from graphsvc.commands import filters
from graphsvc.commands.output import Format, FormatOption, console, print_rows, shown
from graphsvc.commands.reading import pairs

log = logging.getLogger(__name__)
ORIGINS = {"model": "predicted", "label": "labelled", "correction": "corrected", "reviewed": "reviewed"}


def neighbours(
    entity: Annotated[str, typer.Argument(help="A name, an alias or a surname.")],
    hops: Annotated[int, typer.Option(min=1, max=MOST_HOPS)] = 1,
    since: filters.Since = None,
    until: filters.Until = None,
    outlet: filters.Outlet = None,
    collections: filters.Collections = None,
    min_confidence: filters.Least = 0.0,
    origin: filters.Origin = None,
    once: filters.Once = False,
    limit: Annotated[int, typer.Option(min=1, help="Neighbours of each kind, the most frequent first.")] = 10,
    form: FormatOption = Format.table,
) -> None:
    """Show whom an entity supports and opposes, and who supports and opposes it."""
    from rich.padding import Padding
    from rich.text import Text

    _import_bare_driver()
    rows = graphsvc.neighbours(
        entity,
        hops=hops,
        since=since,
        until=until,
        outlet=outlet,
        collections=collections or (),
        limit=limit,
        min_confidence=min_confidence,
        origin=origin,
        once=once,
    )
    if form is not Format.table:
        print_rows(rows, form)
        return
    screen = console()
    for (name, relation, kind), group in groupby(rows, lambda row: (row["entity"], row["relation"], row["origin"])):
        verb = f"is {relation}" if relation.endswith(" by") else relation
        screen.print(Text.assemble((shown(f"{name} {verb}"), "bold"), f" ({ORIGINS[kind]})"))
        for row in group:
            screen.print(shown(f"{row['count']:>5}  {row['neighbour']}"))
            screen.print(Padding(Text(shown(row["evidence"]), "dim"), (0, 0, 0, 9), expand=False))
        screen.print()


def query(
    text: Annotated[str | None, typer.Argument(help="A name or Cypher. Leave it out to list the names.")] = None,
    param: Annotated[list[str] | None, typer.Option(help="Repeatable.", metavar="KEY=VALUE")] = None,
    collections: filters.Collections = None,
    limit: Annotated[int, typer.Option(min=1, help="At most so many rows.")] = 10_000,
    timeout: Annotated[float, typer.Option(min=0.001, max=86_400, help="Seconds.")] = 30,
    form: FormatOption = Format.table,
) -> None:
    """Run a named query or read-only Cypher."""
    _import_bare_driver()
    from graphsvc.queries.named import named_queries

    given = pairs(param, "--param")
    if text is None:
        print_rows(named_queries(), form)
        return
    parameters = {key: value if text.isidentifier() else _value(value) for key, value in given.items()}
    rows = graphsvc.query(text, parameters, collections=collections or (), limit=limit, timeout=timeout)
    if not rows:
        log.info("No rows. %s", next((row["gives"] for row in named_queries() if row["name"] == text), ""))
    print_rows(rows, form)


def _import_bare_driver() -> None:
    """Neo4j's driver imports these if it can, to send their types, which takes half of a short command's time."""
    unwanted = {"numpy", "pandas", "pyarrow"} - sys.modules.keys()
    sys.modules.update(dict.fromkeys(unwanted))  # type: ignore[arg-type]
    try:
        import_module("neo4j")
    finally:
        for name in unwanted:
            del sys.modules[name]


def _value(text: str) -> Any:
    """For a user's own Cypher: JSON where it is JSON, else the text."""
    try:
        return json.loads(text, parse_int=lambda digits: int(digits) if len(digits) < 19 else digits)
    except ValueError:
        return text
