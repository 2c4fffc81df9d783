"""`graphsvc embed`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

import graphsvc
from graphsvc.commands.output import Format, FormatOption, print_reports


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
