"""`graphsvc review`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

import graphsvc
from graphsvc.commands import filters
from graphsvc.commands.output import Format, FormatOption, print_rows

app = typer.Typer(help="Correct names and stances, and check the model against your coders.", no_args_is_help=True)
Article = Annotated[str, typer.Argument(help="The article's id.")]
Sentence = Annotated[int, typer.Argument(min=0, help="The sentence's index, from 0.")]
Polarity = Annotated[Literal["POS", "NEG"], typer.Argument(case_sensitive=False)]
Collection = Annotated[str, typer.Option(help="The article's collection.")]


@app.command("merge", help="Count OLD as NEW everywhere, now and in later articles.")
@app.command("rename", help="Give OLD a name that no entity has yet.")
def merge(context: typer.Context, old: str, new: str, form: FormatOption = Format.table) -> None:
    print_rows([graphsvc.merge_entities(old, new, rename=context.info_name == "rename")], form)


@app.command()
def aliases(
    path: Annotated[Path, typer.Argument(help="A table with the columns alias and name.")],
    form: FormatOption = Format.table,
) -> None:
    """Merge each alias into its name, as one step."""
    print_rows([graphsvc.merge_from_sheet(path)], form)


@app.command()
def split(
    old: str,
    new: str,
    article: Annotated[list[str], typer.Option(help="An article in which OLD is really NEW. Repeatable.")],
    collection: Collection = "default",
    form: FormatOption = Format.table,
) -> None:
    """Tell two namesakes apart."""
    print_rows([graphsvc.split_entity(old, new, article, collection)], form)


@app.command("confirm", help="Keep a stance, whatever later models say.")
@app.command("reject", help="Strike a stance, also if a later model finds it again.")
@app.command("add", help="Add a stance that the model missed.")
def judge(
    context: typer.Context,
    article: Article,
    sentence: Sentence,
    source: str,
    polarity: Polarity,
    target: str,
    collection: Collection = "default",
    form: FormatOption = Format.table,
) -> None:
    stance, verb = (source, polarity, target), context.info_name
    found, right = (None if verb == "add" else stance), (None if verb == "reject" else stance)
    print_rows([graphsvc.correct_stance(article, sentence, found, right, collection)], form)


@app.command()
def fix(
    article: Article,
    sentence: Sentence,
    source: str,
    polarity: Polarity,
    target: str,
    new_source: Annotated[str | None, typer.Option("--source")] = None,
    new_polarity: Annotated[Literal["POS", "NEG"] | None, typer.Option("--polarity", case_sensitive=False)] = None,
    new_target: Annotated[str | None, typer.Option("--target")] = None,
    collection: Collection = "default",
    form: FormatOption = Format.table,
) -> None:
    """Change a stance's source, polarity or target."""
    if not (new_source or new_polarity or new_target):
        raise typer.BadParameter("Say what to change, with --source, --polarity or --target.")
    right = new_source or source, new_polarity or polarity, new_target or target
    print_rows([graphsvc.correct_stance(article, sentence, (source, polarity, target), right, collection)], form)


@app.command()
def log(form: FormatOption = Format.table) -> None:
    """List the corrections."""
    print_rows(graphsvc.corrections(), form)


@app.command()
def undo(
    step: Annotated[
        int | None, typer.Argument(min=1, max=2**62, help="As `review log` numbers it. By default the last.")
    ] = None,
    form: FormatOption = Format.table,
) -> None:
    """Take one step back."""
    print_rows(graphsvc.undo(step), form)


@app.command()
def sample(
    path: Annotated[Path, typer.Argument(help="The .xlsx or .csv file to write.")],
    size: Annotated[int, typer.Option(min=1, help="Sentences.")] = 200,
    seed: int = 0,
    collections: filters.Collections = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace that file.")] = False,
    form: FormatOption = Format.table,
) -> None:
    """Write random sentences for coders, without the model's answers."""
    print_rows(
        [graphsvc.coding_sample(path, size, collections=collections or (), seed=seed, overwrite=overwrite)], form
    )


@app.command()
def agreement(
    paths: Annotated[list[Path], typer.Argument(help="One filled-in sample for each coder.")],
    form: FormatOption = Format.table,
) -> None:
    """How well the coders agree, and the model's precision and recall against them."""
    print_rows(graphsvc.agreement(paths), form)
