"""The options of every command that selects statements."""

from typing import Annotated

import typer

from graphsvc import choices

Collections = Annotated[
    list[str] | None, typer.Option("--collection", help="Repeatable. By default `default`, or all if that is empty.")
]
Origin = Annotated[
    choices.Origin | None, typer.Option(help="`reviewed` is the predictions with your corrections applied.")
]
Since = Annotated[str | None, typer.Option(help="The first day.", metavar="DATE")]
Until = Annotated[str | None, typer.Option(help="The last day.", metavar="DATE")]
Outlet = Annotated[str | None, typer.Option(help="Only this outlet's articles.")]
Least = Annotated[float, typer.Option(min=0, max=1, help="Only stances from this confidence up.")]
Once = Annotated[bool, typer.Option("--once", help="Of the copies of a wire story, count only the oldest.")]
