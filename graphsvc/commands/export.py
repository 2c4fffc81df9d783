"""`graphsvc export`."""

from pathlib import Path
from typing import Annotated

import typer

import graphsvc
from graphsvc.commands import filters
from graphsvc.commands.output import Format, FormatOption, print_reports, print_rows

app = typer.Typer(help="Write stored things to files.", no_args_is_help=True)


@app.command("stances", help="One row for each statement, as .csv or .parquet.")
@app.command("network", help="The signed, directed network, as .gexf or .graphml.")
def selected(
    context: typer.Context,
    path: Annotated[Path, typer.Argument(help="The file to write. Its ending gives the format.")],
    text: Annotated[bool, typer.Option(help="Include sentences and titles, which may be licensed.")] = True,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace that file.")] = False,
    collections: filters.Collections = None,
    origin: filters.Origin = None,
    since: filters.Since = None,
    until: filters.Until = None,
    outlet: filters.Outlet = None,
    min_confidence: filters.Least = 0.0,
    once: filters.Once = False,
    form: FormatOption = Format.table,
) -> None:
    write = graphsvc.export_stances if context.info_name == "stances" else graphsvc.export_network
    selection = graphsvc.Selection(collections or (), origin, since, until, outlet, min_confidence, once)
    print_rows([write(path, selection, text=text, overwrite=overwrite)], form)


@app.command()
def vectors(
    path: Annotated[Path, typer.Argument(help="A new .npy file. The rows' names go beside it, in a .dict file.")],
    graph: Annotated[str, typer.Option(help="A graph's name, or wikipedia2vec.")],
    method: Annotated[str | None, typer.Option(help="By default the graph's newest vectors.")] = None,
    form: FormatOption = Format.table,
) -> None:
    """Write a graph's vectors in KHAN's layout."""
    print_reports([graphsvc.export_vectors(path, graph, method)], form)
