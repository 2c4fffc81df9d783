"""The command line. Modules here import nothing heavy until a command runs, so that `--help` is quick."""

import atexit
import errno
import logging
import os
import sys
from typing import Annotated

import typer

from graphsvc.commands import analyze, db, embed, evaluate, export, ingest, predict, query, remove, review, serve, train
from graphsvc.errors import GraphsvcError

log = logging.getLogger("graphsvc")
app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.command()(predict.predict)
app.command()(query.neighbours)
app.command()(query.query)
app.command()(analyze.analyze)
app.command()(serve.serve)
app.command()(embed.embed)
for name, group in {
    "ingest": ingest.app,
    "train": train.app,
    "evaluate": evaluate.app,
    "export": export.app,
    "review": review.app,
    "remove": remove.app,
    "db": db.app,
}.items():
    app.add_typer(group, name=name)


def _version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"graphsvc {version('graphsvc')}")
        raise typer.Exit


@app.callback()
def about(version: Annotated[bool, typer.Option("--version", callback=_version, is_eager=True)] = False) -> None:
    """Which way a news article leans, and who supports or opposes whom in it, kept in Neo4j."""


def main() -> None:
    log.handlers = [logging.StreamHandler()]
    log.setLevel(logging.INFO)
    logging.getLogger("neo4j").setLevel(logging.CRITICAL)  # it warns of each retry; what matters is raised
    sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    try:
        app(prog_name="graphsvc")
    except GraphsvcError as error:
        log.error("%s", error)
        sys.exit(1)
    except OSError as error:
        full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        advice = " Free some space and run this again; what was saved is whole." if full else ""
        log.error("%s%s.%s", f"{error.filename}: " if error.filename else "", error.strerror or error, advice)
        sys.exit(1)


def launch() -> None:
    """`main` as a process of its own, which leaves without the second that Python takes to dismantle torch."""
    status: list[int] = []

    @atexit.register  # the first to be registered runs last
    def leave() -> None:
        if status and "torch" in sys.modules:
            sys.stdout.flush()
            sys.stderr.flush()
            os._exit(status[0])

    try:
        main()
    except SystemExit as stop:
        status += [stop.code] if isinstance(stop.code, int) else []
        raise
