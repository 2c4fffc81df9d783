"""`graphsvc serve`."""

from pathlib import Path
from typing import Annotated

import typer

import graphsvc


def serve(
    host: Annotated[str, typer.Option(help="Any other than loopback needs GRAPHSVC_TOKEN.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8421,
    model: Annotated[Path | None, typer.Option(help="A folder that `train` wrote.")] = None,
) -> None:
    """Keep the models warm behind an HTTP API, and serve the page."""
    graphsvc.serve(host, port, model)
