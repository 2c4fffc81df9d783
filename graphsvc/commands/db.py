"""`graphsvc db`."""

import logging
import os
from pathlib import Path
from typing import Annotated

import typer

import graphsvc
from graphsvc.commands.output import Format, FormatOption, print_rows

log = logging.getLogger(__name__)
app = typer.Typer(help="Manage the Neo4j server.", no_args_is_help=True)


@app.command()
def start(form: FormatOption = Format.table) -> None:
    """Start the server, installing it first if need be. Other commands do this themselves."""
    from graphsvc.store.database import connect

    connect().close()
    status(form)


@app.command()
def stop() -> None:
    """Stop graphsvc's own server. The data stays."""
    from graphsvc.server import process

    log.info("Stopped Neo4j." if process.stop() else "graphsvc's own Neo4j is not running.")
    if os.environ.get("NEO4J_URI"):
        log.info("The server at NEO4J_URI is yours and was left alone.")


@app.command()
def status(form: FormatOption = Format.table) -> None:
    """Say whether the server runs, and where. This never starts it."""
    from graphsvc.store.status import server_status

    print_rows([server_status()], form)


@app.command()
def backup(
    path: Annotated[Path, typer.Argument(help="The file to write, such as backup.zip.")],
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace that file.")] = False,
    form: FormatOption = Format.table,
) -> None:
    """Write the database, your models and your vectors to one file."""
    print_rows([graphsvc.backup(path, overwrite=overwrite)], form)


@app.command()
def restore(
    path: Annotated[Path, typer.Argument(help="A file that `db backup` wrote.")],
    replace: Annotated[bool, typer.Option("--replace", help="Discard what the database holds now.")] = False,
    form: FormatOption = Format.table,
) -> None:
    """Bring a backup back."""
    print_rows([graphsvc.restore(path, replace=replace)], form)
