"""The options of every command that reads articles."""

from typing import Annotated, Literal

import typer

Paths = Annotated[list[str], typer.Argument(help="Files, folders, ZIP files, URLs, or - for standard input.")]
Collection = Annotated[str, typer.Option(help="The collection to store them in.")]
Columns = Annotated[
    list[str] | None,
    typer.Option(
        "--column", metavar="FIELD=HEADING", help="Where text, title, id, outlet, date or url is. Repeatable."
    ),
]
DateOrder = Annotated[Literal["dmy", "mdy"] | None, typer.Option(help="How to read a date such as 03/04/2021.")]
Replace = Annotated[bool, typer.Option("--replace", help="Replace a stored article that has the same id or URL.")]


def pairs(given: list[str] | None, option: str) -> dict[str, str]:
    parts = [pair.partition("=") for pair in given or ()]
    if wrong := [key for key, sign, _ in parts if not sign]:
        raise typer.BadParameter(f"{wrong[0]!r} is not KEY=VALUE.", param_hint=option)
    return {key: value for key, _, value in parts}
