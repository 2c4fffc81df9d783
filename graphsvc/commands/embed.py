"""`graphsvc embed` and `graphsvc export vectors`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

import graphsvc
from graphsvc.commands.output import Format, FormatOption, print_reports

export = typer.Typer(help="Write stored things to files.", no_args_is_help=True)


def embed(
    graph: Annotated[list[str] | None, typer.Option(help="A graph's name. Repeatable; by default all.")] = None,
    method: Annotated[Literal["rotate", "mode", "hake"], typer.Option(case_sensitive=False)] = "rotate",
    dim: Annotated[int, typer.Option(help="Real numbers in an entity's vector.")] = 128,
    test: Annotated[Path | None, typer.Option(help="Triples to leave out of training and to score.")] = None,
    epochs: Annotated[int | None, typer.Option(min=1, help="At most so many.")] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**31)] = 0,
    form: FormatOption = Format.table,
) -> None:
    """Train knowledge-graph embeddings and write them to the nodes."""
    print_reports(graphsvc.embed(graph or (), method, dim, test=test, epochs=epochs, seed=seed), form)


@export.command()
def vectors(
    path: Annotated[Path, typer.Argument(help="A new .npy file. The rows' names go beside it, in a .dict file.")],
    graph: Annotated[str, typer.Option(help="A graph's name, or wikipedia2vec.")],
    method: Annotated[str | None, typer.Option(help="By default the graph's newest vectors.")] = None,
    form: FormatOption = Format.table,
) -> None:
    """Write a graph's vectors in KHAN's layout."""
    print_reports([graphsvc.export_vectors(path, graph, method)], form)
