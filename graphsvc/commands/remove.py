"""`graphsvc remove`."""

import logging
from typing import Annotated, Any

import typer

import graphsvc
from graphsvc.commands.output import Format, FormatOption, print_rows

log = logging.getLogger(__name__)
app = typer.Typer(help="Delete articles, a collection, or all that is stored about a person.", no_args_is_help=True)
Yes = Annotated[bool, typer.Option("--yes", help="Delete. Without it, only say what would go.")]


@app.command()
def article(
    ids: Annotated[list[str], typer.Argument(help="As `query articles` lists them.")],
    collection: str = "default",
    yes: Yes = False,
    form: FormatOption = Format.table,
) -> None:
    """Articles with their sentences, stances and corrections."""
    _report(graphsvc.remove_articles(ids, collection, dry_run=not yes), yes, form)


@app.command()
def collection(name: str, yes: Yes = False, form: FormatOption = Format.table) -> None:
    """Every article of a collection."""
    _report(graphsvc.remove_collection(name, dry_run=not yes), yes, form)


@app.command()
def person(name: str, yes: Yes = False, form: FormatOption = Format.table) -> None:
    """An entity with its facts and stances, and each sentence that mentions it, in all collections."""
    _report(graphsvc.remove_person(name, dry_run=not yes), yes, form)


def _report(row: dict[str, Any], done: bool, form: Format) -> None:
    print_rows([row], form)
    if not done:
        log.error("Nothing was removed. This cannot be undone, so pass --yes to do it.")
        raise typer.Exit(1)
