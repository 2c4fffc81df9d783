"""`graphsvc ingest`."""

from pathlib import Path
from typing import Annotated, Any

import typer

import graphsvc
from graphsvc.commands import reading
from graphsvc.commands.output import Format, FormatOption, print_reports, print_rows

app = typer.Typer()
Files = Annotated[list[Path], typer.Argument(help="Files, plain or compressed.")]


@app.callback(invoke_without_command=True)
def standard(context: typer.Context, form: FormatOption = Format.table) -> None:
    """Load knowledge or articles. Alone: YAGO, Wikidata politics, KG-lib, KG-con and the politicians."""
    if context.invoked_subcommand is None:
        print_reports(graphsvc.ingest(), form)


@app.command()
def graph(
    paths: Files,
    name: Annotated[str, typer.Option(help="yago, lib, con, or a name of your own.")],
    terms: Annotated[
        bool, typer.Option("--terms", help="Its nodes are words, as lib's and con's, not entities.")
    ] = False,
    relation: Annotated[list[str] | None, typer.Option(help="Keep only this relation. Repeatable.")] = None,
    around: Annotated[list[str] | None, typer.Option(help="Keep only this entity's neighbourhood. Repeatable.")] = None,
    hops: Annotated[int, typer.Option(min=1, max=10, help="How far --around reaches.")] = 1,
    form: FormatOption = Format.table,
) -> None:
    """Add triples to a graph: TSV, CSV, YAGO's formats, N-Triples, Turtle, or the politicians' files."""
    report = graphsvc.ingest_graph(paths, name, terms=terms, relations=relation or (), around=around or (), hops=hops)
    print_reports([report], form)


@app.command()
def posts(
    paths: Files,
    name: Annotated[str, typer.Option(help="The graph of words to add to.")],
    form: FormatOption = Format.table,
) -> None:
    """Build a partisan graph from tables of raw posts."""
    print_reports([graphsvc.ingest_posts(paths, name)], form)


@app.command()
def vectors(
    path: Annotated[Path, typer.Argument(help="A Wikipedia2Vec file, or a .npy file with --graph.")],
    graph: Annotated[str | None, typer.Option(help="The graph that a .npy file belongs to.")] = None,
    names: Annotated[Path | None, typer.Option(help="The names of its rows, such as KHAN's entities.dict.")] = None,
    method: Annotated[str, typer.Option(help="rotate, mode or hake, to replace that method's vectors.")] = "imported",
    form: FormatOption = Format.table,
) -> None:
    """Store pretrained vectors on their entities."""
    print_reports([graphsvc.ingest_vectors(path, graph=graph, names=names, method=method)], form)


@app.command()
def articles(
    paths: reading.Paths,
    collection: reading.Collection = "default",
    replace: reading.Replace = False,
    column: reading.Columns = None,
    date_order: reading.DateOrder = None,
    form: FormatOption = Format.table,
) -> None:
    """Store articles and their semantic graphs, without predicting."""
    columns = reading.pairs(column, "--column")
    _finish(graphsvc.ingest_articles(paths, collection, replace=replace, columns=columns, date_order=date_order), form)


@app.command()
def dataset(
    name: Annotated[
        str, typer.Argument(help="seesaw, semeval, allsides, directed-sentiment, or a name for your own CSV.")
    ],
    path: Annotated[
        Path | None, typer.Argument(help="Your copy. By default it is looked for in GRAPHSVC_DATA.")
    ] = None,
    per_outlet: Annotated[
        int | None, typer.Option(min=1, help="Keep so many of each outlet, and all test articles.")
    ] = None,
    syntax: Annotated[
        bool | None, typer.Option(help="Parse the articles. By default only data with stances is.")
    ] = None,
    form: FormatOption = Format.table,
) -> None:
    """Store labelled articles in a collection of that name."""
    _finish(graphsvc.ingest_dataset(name, path, per_outlet=per_outlet, syntax=syntax), form)


@app.command()
def ratings(
    path: Annotated[Path, typer.Argument(help="A table with the columns outlet and side (left, center or right).")],
    form: FormatOption = Format.table,
) -> None:
    """Store outlets' sides, for `analyze`."""
    print_rows([graphsvc.ingest_ratings(path)], form)


def _finish(report: Any, form: Format) -> None:
    print_reports([report], form)
    raise typer.Exit(1 if report.skipped else 0)
