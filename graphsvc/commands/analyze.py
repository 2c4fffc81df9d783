"""`graphsvc analyze`."""

import logging
from pathlib import Path
from typing import Annotated

import typer

import graphsvc
from graphsvc.choices import Analysis, Period
from graphsvc.commands import filters
from graphsvc.commands.output import Format, FormatOption, print_rows

log = logging.getLogger(__name__)


def analyze(
    kind: Annotated[Analysis, typer.Argument(help="docs/analysis.md describes each.")],
    entity: Annotated[str | None, typer.Option(help="For timeline, outlets and similar.")] = None,
    period: Annotated[Period, typer.Option(help="For timeline.")] = "week",
    parties: Annotated[
        list[str] | None, typer.Option(help="A file of people's parties, or `known`. Repeatable.")
    ] = None,
    limit: Annotated[int, typer.Option(min=1, help="Entities to list, or members of each coalition.")] = 20,
    plot: Annotated[Path | None, typer.Option(help="Also draw it, to a .png, .svg or .pdf file.")] = None,
    collections: filters.Collections = None,
    origin: filters.Origin = None,
    since: filters.Since = None,
    until: filters.Until = None,
    outlet: filters.Outlet = None,
    min_confidence: filters.Least = 0.0,
    once: filters.Once = False,
    form: FormatOption = Format.table,
) -> None:
    """Findings from a corpus: who is quoted, praised and blamed, ideology, influence and coalitions."""
    selection = graphsvc.Selection(collections or (), origin, since, until, outlet, min_confidence, once)
    rows = graphsvc.analyze(
        kind, selection, entity=entity, period=period, parties=parties or (), limit=limit, plot=plot
    )
    if not rows:
        log.info("No rows: the selected stances hold nothing of this kind.")
    print_rows(rows, form)
